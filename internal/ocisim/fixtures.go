package ocisim

import "github.com/oracle/oci-go-sdk/v65/core"

// Fixture fills an empty tenancy.
type Fixture func(*Sim)

// Tiny is the cheapest useful tenancy. Compartment "app" holds VCN "main" with
// its three defaults, internet gateway "internet" and subnet "web".
func Tiny(s *Sim) {
	c := s.Console().Compartment("app", "The application")
	vcn := c.CreateVCN("main", "10.0.0.0/16", "main")
	gateway := Add(c, &core.InternetGateway{VcnId: vcn.Id, DisplayName: new("internet"), IsEnabled: new(true)})
	Edit(c, *vcn.DefaultRouteTableId, func(t *core.RouteTable) { t.RouteRules = []core.RouteRule{RouteTo(Anywhere, gateway.Id)} })
	c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("web"), CidrBlock: new("10.0.1.0/24"), DnsLabel: new("web")})
}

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
	Edit(c, *vcn.DefaultRouteTableId, func(t *core.RouteTable) {
		t.RouteRules = []core.RouteRule{RouteTo(Anywhere, gateway.Id)}
	})
	c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("web"), CidrBlock: new("10.0.1.0/24"), DnsLabel: new("web")})
}

// Small is Tiny with a server, "web-1", that has user data, a tagged VNIC in NSG
// "web", and the attached volume "data" with a backup assignment.
func Small(s *Sim) {
	Tiny(s)
	subnet := Find[core.Subnet](s.Console(), "web")
	c := s.Console().Beside(subnet)
	nsg := c.CreateNSG(Find[core.Vcn](c, "main"), "web")
	c.AllowTCP(nsg, Anywhere, 443, "HTTPS")
	server := c.Launch(Server{
		Name: "web-1", Subnet: subnet,
		Instance: core.Instance{Metadata: map[string]string{"ssh_authorized_keys": SSHKey, "user_data": UserData()}},
		VNIC: core.Vnic{
			HostnameLabel: new("web-1"), NsgIds: []string{*nsg.Id}, FreeformTags: map[string]string{"zone": "front"},
		},
	})
	volume := c.CreateVolume("data", 1, 100)
	c.AttachVolume(server, volume)
	c.AssignBackupPolicy(volume, c.OracleBackupPolicy("bronze"))
}

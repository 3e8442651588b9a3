package ocisim

import "github.com/oracle/oci-go-sdk/v65/core"

// AcmeTenancy holds the places that each service's part of the acme tenancy builds on.
// Everything else is found by name, with Find.
type AcmeTenancy struct {
	// The compartments: network, security, apps/prod, apps/prod/data and apps/dev.
	Root, Network, Security, Prod, Data, Dev Console

	HubVCN, ProdVCN, DevVCN *core.Vcn
	// PublicSubnet is in the hub VCN, DevSubnet in the dev VCN, the others in the prod VCN.
	PublicSubnet, WebSubnet, AppSubnet, DBSubnet, DevSubnet *core.Subnet
	WebNSG, DBNSG                                           *core.NetworkSecurityGroup
}

// Acme fills the tenancy with a small company's estate: every simulated type,
// along with things that services own and things that were terminated.
func Acme(s *Sim) {
	a := &AcmeTenancy{Root: s.Console()}
	for _, service := range s.services {
		if service.Acme != nil {
			service.Acme(a)
		}
	}
}

func acmeNetwork(a *AcmeTenancy) {
	c := a.Network
	a.HubVCN = c.CreateVCN("hub", "10.0.0.0/16", "hub")
	a.ProdVCN = c.CreateVCN("prod", "10.1.0.0/16", "prod")
	a.DevVCN = a.Dev.CreateVCN("dev", "10.2.0.0/16", "dev")
	a.HubVCN.DefinedTags["Operations"] = map[string]any{"Environment": "shared", "CostCenter": "100"}
	c.Save(a.HubVCN)

	internet := Add(c, &core.InternetGateway{
		VcnId: a.HubVCN.Id, DisplayName: new("hub-internet"), IsEnabled: new(true),
	})
	toDev, toHub := c.Peer(a.HubVCN, a.DevVCN)
	public := c.CreateRouteTable(a.HubVCN, "hub-public",
		RouteTo(Anywhere, internet.Id), RouteTo("10.2.0.0/16", toDev.Id))
	a.PublicSubnet = c.CreateSubnet(a.HubVCN, &core.Subnet{
		DisplayName: new("hub-public"), CidrBlock: new("10.0.0.0/24"), DnsLabel: new("public"), RouteTableId: public.Id,
	})
	a.DevSubnet = a.Dev.CreateSubnet(a.DevVCN, &core.Subnet{
		DisplayName: new("dev"), CidrBlock: new("10.2.0.0/24"), DnsLabel: new("dev"), ProhibitPublicIpOnVnic: new(true),
	})
	Edit(c, *a.DevVCN.DefaultRouteTableId, func(table *core.RouteTable) {
		table.RouteRules = []core.RouteRule{RouteTo("10.0.0.0/16", toHub.Id)}
	})
	acmeProdNetwork(a)
	c.Delete(c.CreateSubnet(a.ProdVCN, &core.Subnet{DisplayName: new("prod-legacy"), CidrBlock: new("10.1.9.0/24")}))
}

func acmeProdNetwork(a *AcmeTenancy) {
	c := a.Network
	vcn := a.ProdVCN
	_, toServices := c.CreateServiceGateway(vcn, "prod-services")
	nat := c.CreateNATGateway(vcn, "prod-nat")
	private := c.CreateRouteTable(vcn, "prod-private", RouteTo(Anywhere, nat.Id), toServices)
	internal := c.CreateSecurityList(vcn, "prod-internal",
		IngressTCP("10.0.0.0/24", 22), IngressTCP("10.1.0.0/16", 8080))
	subnet := func(label, cidr string, options *string) *core.Subnet {
		return c.CreateSubnet(vcn, &core.Subnet{
			DisplayName: new("prod-" + label), CidrBlock: &cidr, DnsLabel: &label, ProhibitPublicIpOnVnic: new(true),
			RouteTableId: private.Id, SecurityListIds: []string{*internal.Id}, DhcpOptionsId: options,
		})
	}
	corporateDNS := Add(c, &core.DhcpOptions{
		VcnId: vcn.Id, DisplayName: new("corporate-dns"), DomainNameType: "CUSTOM_DOMAIN",
		Options: []core.DhcpOption{
			core.DhcpDnsOption{ServerType: "CustomDnsServer", CustomDnsServers: []string{"10.0.0.53", "10.0.0.54"}},
			core.DhcpSearchDomainOption{SearchDomainNames: []string{"acme.internal"}},
		},
	})
	a.WebSubnet = subnet("web", "10.1.1.0/24", nil)
	a.AppSubnet = subnet("app", "10.1.2.0/24", corporateDNS.Id)
	a.DBSubnet = subnet("db", "10.1.3.0/24", nil)

	a.WebNSG = c.CreateNSG(vcn, "web")
	a.DBNSG = c.CreateNSG(vcn, "db")
	c.AllowTCP(a.WebNSG, Anywhere, 443, "HTTPS")
	c.AllowTCP(a.WebNSG, "10.0.0.0/24", 22, "SSH from the hub")
	c.AllowTCP(a.DBNSG, *a.WebNSG.Id, 1521, "SQL from the web servers")
	AddUnder(c, a.WebNSG, &core.SecurityRule{
		Direction: "EGRESS", Protocol: new("all"), IsStateless: new(false), IsValid: new(true),
		Destination: toServices.Destination, DestinationType: "SERVICE_CIDR_BLOCK",
	})
	Add(c, &core.Vlan{
		VcnId: vcn.Id, DisplayName: new("prod-appliances"), CidrBlock: new("10.1.8.0/24"), VlanTag: new(120),
		RouteTableId: private.Id, NsgIds: []string{*a.WebNSG.Id},
	})
}

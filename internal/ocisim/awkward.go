package ocisim

import (
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"
)

// Awkward is a tenancy of hard cases: clashing and unwieldy names, hostile tag
// values, children tagged unlike their parents, values that equal a zero value,
// links that form cycles, and terminated objects with the names of live ones.
// It answers three items a page, with short and empty pages.
func Awkward(s *Sim) {
	s.SetPaging(Paging{Size: 3, Ragged: true})
	root := s.Console()
	root.AddBuiltins()
	namespace := Add(root, &identity.TagNamespace{
		Name: new("Cost-Tracking"), Description: new(`Who pays, in "€" or $`),
	})
	root.CreateTag(namespace, "Note", "Free text")
	root.CreateTag(namespace, "Team", "Owner")

	c := root.Compartment("2024-migration", "Starts with a digit")
	vcn := c.CreateVCN("Réseau Été", "10.0.0.0/16", "ete")
	vcn.FreeformTags = awkwardValues()
	vcn.DefinedTags["Cost-Tracking"] = map[string]any{"Note": `${var.x} and "%{ if }"`, "Team": ""}
	c.Save(vcn)

	// The same names in a second compartment, whose own name a third compartment has too.
	other := c.Compartment("shared", "One of two")
	root.Compartment("shared", "The other of two")
	sameName := other.CreateVCN("Réseau Été", "10.1.0.0/16", "")
	other.CreateSubnet(sameName, &core.Subnet{DisplayName: new("app"), CidrBlock: new("10.1.1.0/24")})

	awkwardGateways(c, vcn, sameName)
	awkwardRules(c, vcn)
	awkwardServers(c, vcn)
	awkwardDRG(c, vcn)

	subnet := c.CreateSubnet(vcn, &core.Subnet{
		DisplayName: new("1st floor / data"), CidrBlock: new("10.0.5.0/24"), DnsLabel: new("data"),
	})
	system, db := c.LaunchDBSystem(subnet, "Données clients", "VM.Standard.E4.Flex", "CLIENTS")
	system.FreeformTags = map[string]string{"tier": "system"}
	db.FreeformTags = map[string]string{"tier": "database", "pii": "yes"}
	db.DefinedTags["Cost-Tracking"] = map[string]any{"Team": "dba"}
	c.Save(system, db)
}

func awkwardValues() map[string]string {
	return map[string]string{
		"interpolation": "${var.secret} and $${twice}",
		"directive":     "%{ if true }yes%{ endif }",
		"quotes":        `say "hello" and 'bye'`,
		"backslashes":   `C:\temp\new\`,
		"padded":        "  spaces around  ",
		"empty":         "",
		"formula":       "=SUM(A1:A9)",
		"separators":    "a=b;c,d::e",
		"shell":         "$(id) `id` <b>&amp;",
		"number":        "007",
		"null":          "null",
		"clé:1":         "naïve 東京",
	}
}

func awkwardGateways(c Console, vcn, sameName *core.Vcn) {
	Add(c, &core.InternetGateway{
		VcnId: vcn.Id, DisplayName: new("switched off"), IsEnabled: new(false),
		FreeformTags: map[string]string{"owner": "edge"},
	})
	nat := c.CreateNATGateway(vcn, "blocked")
	nat.BlockTraffic = new(true)
	c.Save(nat)

	// Each gateway names its peer, and each route table its gateway.
	here, there := c.Peer(vcn, sameName)
	Edit(c, *vcn.DefaultRouteTableId, func(t *core.RouteTable) {
		t.RouteRules = []core.RouteRule{RouteTo(*sameName.CidrBlock, here.Id)}
	})
	Edit(c, *sameName.DefaultRouteTableId, func(t *core.RouteTable) {
		t.RouteRules = []core.RouteRule{RouteTo(*vcn.CidrBlock, there.Id)}
	})
}

func awkwardRules(c Console, vcn *core.Vcn) {
	c.CreateSecurityList(vcn, "icmp", IngressICMP(Anywhere, 3, new(0)), IngressICMP("10.0.0.0/8", 3, nil),
		IngressICMP(Anywhere, 0, new(0)))
	c.CreateSecurityList(vcn, "resource")

	nsg := c.CreateNSG(vcn, "self")
	c.AllowTCP(nsg, *nsg.Id, 7000, `members only: "${gossip}"`)
	for port := 8000; port < 8005; port++ {
		c.AllowTCP(nsg, "10.0.0.0/8", port, "")
	}
	AddUnder(c, nsg, &core.SecurityRule{
		Direction: "INGRESS", Protocol: new("1"), Source: new(Anywhere), SourceType: "CIDR_BLOCK",
		IsStateless: new(true), IsValid: new(true),
		IcmpOptions: &core.IcmpOptions{Type: new(3), Code: new(0)},
	})
}

func awkwardServers(c Console, vcn *core.Vcn) {
	c.Delete(c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("app"), CidrBlock: new("10.0.9.0/24")}))
	first := c.CreateSubnet(vcn, &core.Subnet{
		DisplayName: new("app"), CidrBlock: new("10.0.1.0/24"), DnsLabel: new("app1"),
	})
	second := c.CreateSubnet(vcn, &core.Subnet{
		DisplayName: new("app"), CidrBlock: new("10.0.2.0/24"), DnsLabel: new("app2"),
	})

	c.Terminate(c.Launch(Server{Name: "web server", Subnet: first}))
	c.Launch(Server{
		Name: "web server", Subnet: first, PublicIP: true,
		Instance: core.Instance{
			AgentConfig: Plugins("Vulnerability Scanning", "DISABLED", "Bastion", "ENABLED",
				"Compute Instance Monitoring", "ENABLED"),
			Metadata: map[string]string{
				"ssh_authorized_keys": SSHKey + "\n" + SSHKey + "\n", "user_data": UserData(),
			},
			FreeformTags: map[string]string{"tier": "server"},
		},
		VNIC: core.Vnic{
			DisplayName: new("front door"), FreeformTags: awkwardValues(),
			DefinedTags: Tags("Cost-Tracking", "Team", "network"),
		},
	})
	c.Launch(Server{Name: "web server", Subnet: second, Instance: core.Instance{
		AgentConfig: Plugins("Compute Instance Monitoring", "ENABLED", "Vulnerability Scanning", "DISABLED",
			"Bastion", "ENABLED"),
		FreeformTags: map[string]string{"tier": "server"},
	}})
	c.Launch(Server{
		Name: "3rd-Café", Subnet: second, Instance: core.Instance{LifecycleState: "STOPPED", AgentConfig: Plugins()},
	})

	// The firewall's own subnet routes through it: table, address, server, subnet, table.
	table := c.CreateRouteTable(vcn, "via firewall")
	guarded := c.CreateSubnet(vcn, &core.Subnet{
		DisplayName: new("guarded"), CidrBlock: new("10.0.3.0/24"), RouteTableId: table.Id,
	})
	firewall := c.PrimaryVNIC(c.Launch(Server{
		Name: "firewall", Subnet: guarded, VNIC: core.Vnic{SkipSourceDestCheck: new(true)},
	}))
	table.RouteRules = []core.RouteRule{
		RouteTo("172.16.0.0/12", c.PrimaryIP(firewall).Id),
		RouteTo("192.168.0.0/16", c.AddSecondaryIP(firewall, "firewall floating").Id),
	}
	c.Save(table)
}

// awkwardDRG changes things inside the tables that OCI generated, and accepts all routes.
func awkwardDRG(c Console, vcn *core.Vcn) {
	drg := c.CreateDRG("edge")
	attachment := c.AttachVCN(drg, vcn, "edge", nil)
	generated := Edit(c, *drg.DefaultDrgRouteTables.Vcn, func(t *core.DrgRouteTable) { t.IsEcmpEnabled = new(true) })
	c.AddDRGRoute(generated, "172.16.0.0/12", attachment)
	c.AddStatement(c.CreateDistribution(drg, "everything"), 1)
}

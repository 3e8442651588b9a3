package ocisim

import (
	"fmt"
	"math/rand/v2"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/dns"
)

// Shape is how a generated tenancy spreads its resources.
type Shape string

// The shapes that Generate knows.
const (
	// Mixed has a compartment for each network of about 100 resources: subnets,
	// rules, servers, volumes and buckets.
	Mixed Shape = "mixed"
	// ManyCompartments has a compartment for each network of about 10 resources.
	ManyCompartments Shape = "many-compartments"
	// OneCompartment is Mixed within a single compartment.
	OneCompartment Shape = "one-compartment"
	// ManyRules has nearly everything as rules of one NSG.
	ManyRules Shape = "many-rules"
	// ManyRecords has nearly everything as record sets of one DNS zone.
	ManyRecords Shape = "many-records"
)

// Shapes lists every shape.
func Shapes() []Shape {
	return []Shape{Mixed, ManyCompartments, OneCompartment, ManyRules, ManyRecords}
}

// Generate returns a fixture of so many Terraform resources, or 8 if that is
// more. What a service owns is not counted. One seed always gives one tenancy.
func Generate(shape Shape, resources int, seed uint64) Fixture {
	return func(s *Sim) {
		g := &generator{random: rand.New(rand.NewPCG(seed, 0)), left: resources}
		root := s.Console()
		switch shape {
		case Mixed:
			g.networks(100, func() Console { return g.compartment(root) })
		case ManyCompartments:
			g.networks(10, func() Console { return g.compartment(root) })
		case OneCompartment:
			c := g.compartment(root)
			g.networks(100, func() Console { return c })
		case ManyRules:
			g.network(g.compartment(root))
			for g.left > 0 {
				g.rule()
			}
		case ManyRecords:
			g.records(g.compartment(root))
		default:
			panic(fmt.Sprintf("ocisim: unknown shape %q", shape))
		}
	}
}

type generator struct {
	random *rand.Rand
	// left is the number of resources still to add.
	left   int
	serial int

	// The network being filled.
	console Console
	vcn     *core.Vcn
	subnets []*core.Subnet
	nsg     *core.NetworkSecurityGroup
}

// name counts some resources and returns a new name for them.
func (g *generator) name(prefix string, resources int) string {
	g.left -= resources
	g.serial++
	return fmt.Sprintf("%s-%d", prefix, g.serial)
}

func (g *generator) compartment(root Console) Console {
	return root.Compartment(g.name("team", 1), "A generated team")
}

// networks adds at least one network of about size resources, and more until none are left to add.
func (g *generator) networks(size int, compartment func() Console) {
	const smallest = 8
	for {
		// The last network also takes a remainder that is too small for another.
		stop := g.left - size
		if stop < smallest {
			stop = 0
		}
		g.network(compartment())
		for g.left > stop {
			g.something(g.left - stop)
		}
		if g.left <= 0 {
			return
		}
	}
}

// network starts a VCN of 7 resources.
func (g *generator) network(c Console) {
	g.console = c
	g.subnets = nil
	g.vcn = c.CreateVCN(g.name("vcn", 4), "10.0.0.0/16", "")
	gateway := c.CreateNATGateway(g.vcn, g.name("nat", 1))
	Edit(c, *g.vcn.DefaultRouteTableId, func(t *core.RouteTable) {
		t.RouteRules = []core.RouteRule{RouteTo(Anywhere, gateway.Id)}
	})
	g.nsg = c.CreateNSG(g.vcn, g.name("nsg", 1))
	g.subnet()
}

// something adds at least one resource, and no more than there is room for.
func (g *generator) something(room int) {
	c := g.console
	switch n := g.random.IntN(100); {
	case n < 10 && room >= 3:
		volume := c.CreateVolume(g.name("data", 2), 1, 50<<g.random.IntN(4))
		c.AttachVolume(g.server(), volume)
	case n < 30:
		g.server()
	case n < 45:
		g.subnet()
	case n < 53:
		c.CreateSecurityList(g.vcn, g.name("list", 1), IngressTCP("10.0.0.0/16", 1024+g.random.IntN(9000)),
			IngressTCP("10.0.0.0/24", 22))
	case n < 58:
		defaults := Find[core.RouteTable](c, *g.vcn.DefaultRouteTableId)
		c.CreateRouteTable(g.vcn, g.name("routes", 1), defaults.RouteRules...)
	case n < 65:
		g.nsg = c.CreateNSG(g.vcn, g.name("nsg", 1))
	case n < 72:
		c.CreateBucket(g.name("bucket", 1))
	default:
		g.rule()
	}
}

func (g *generator) subnet() {
	g.subnets = append(g.subnets, g.console.CreateSubnet(g.vcn, &core.Subnet{
		DisplayName: new(g.name("subnet", 1)), CidrBlock: new(fmt.Sprintf("10.0.%d.0/24", len(g.subnets))),
		ProhibitPublicIpOnVnic: new(true),
	}))
}

func (g *generator) server() *core.Instance {
	roles := []string{"web", "app", "batch"}
	return g.console.Launch(Server{
		Name: g.name("server", 1), Subnet: g.subnets[g.random.IntN(len(g.subnets))],
		OCPUs:    float32(1 + g.random.IntN(4)),
		Instance: core.Instance{FreeformTags: map[string]string{"role": roles[g.random.IntN(len(roles))]}},
		VNIC:     core.Vnic{NsgIds: []string{*g.nsg.Id}},
	})
}

func (g *generator) rule() {
	description := g.name("rule", 1)
	g.console.AllowTCP(g.nsg, fmt.Sprintf("10.%d.0.0/16", g.random.IntN(256)), 1024+g.serial%60000, description)
}

func (g *generator) records(c Console) {
	view := Add(c, &dns.View{DisplayName: new(g.name("view", 1))})
	zone := c.CreateZone(g.name("zone", 1)+".internal", view)
	for g.left > 0 {
		c.AddRecords(zone, g.name("host", 1), "A", address("10.0.0.0/16", g.random.IntN(1<<16)))
	}
}

package sync

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// randomRun makes random console changes and local edits.
type randomRun struct {
	folder
	*rand.Rand
	layout       string
	compartments []string
	serial       int
	// edited holds the labels of the volumes whose code has a pending edit.
	edited map[string]bool
}

const editable = 4

// newRandomRun exports a tenancy to work on: in the hcl layout for an even seed, else in tfvars.
func newRandomRun(t *testing.T, seed uint64) *randomRun {
	layout := []string{"hcl", "tfvars"}[seed%2]
	s := &randomRun{Rand: rand.New(rand.NewPCG(seed, 4)), layout: layout, edited: map[string]bool{}}
	s.folder = exported(t, func(sim *ocisim.Sim) {
		ocisim.Small(sim)
		root := sim.Console()
		s.compartments = []string{
			root.Compartment("left", "One").CompartmentID(),
			root.Compartment("right", "Two").CompartmentID(),
		}
		for i := range editable {
			root.CreateVolume(fmt.Sprint("disk-", i), 1, int64(60+i))
		}
	}, "terraform", "--layout", s.layout)
	return s
}

func TestRandomChangesLeaveOnlyLocalEdits(t *testing.T) {
	for seed, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			s := newRandomRun(t, uint64(seed))
			for round := range 4 {
				s.editLocally(round)
				for range 6 {
					s.changeConsole()
				}
				s.run(2, "sync", "--yes")
				s.wantOnlyLocalEdits()
			}
			s.WantUnchangedBy(func() { s.run(2, "sync", "--yes") })
		})
	}
}

func (s *randomRun) storageFile() string {
	return map[string]string{"hcl": "storage.tf", "tfvars": "storage.auto.tfvars"}[s.layout]
}

func (s *randomRun) editLocally(volume int) {
	s.Replace(s.storageFile(), fmt.Sprintf(`= "%d"`, 60+volume), `= "500" # for the year's end`)
	s.edited[fmt.Sprint("disk_", volume)] = true
}

func (s *randomRun) wantOnlyLocalEdits() {
	s.T.Helper()
	var got []string
	for _, action := range testbed.Actions(s.Plan()) {
		verb, address, _ := strings.Cut(action, " ")
		got = append(got, strings.TrimPrefix(change{Kind: verb, Address: address}.short(), "update volume."))
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(maps.Keys(s.edited))) {
		s.T.Fatalf("the plan holds %q, and the local edits are %v", got, s.edited)
	}
	if n := strings.Count(s.code(), `"500" # for the year's end`); n != len(s.edited) {
		s.T.Fatalf("%d of %d local edits are left", n, len(s.edited))
	}
}

func pick[T any](s *randomRun, from []T) T { return from[s.IntN(len(from))] }

func (s *randomRun) name(noun string) string {
	s.serial++
	return fmt.Sprintf("%s %d", noun, s.serial)
}

func (s *randomRun) changeConsole() {
	c := s.Console.In(pick(s, s.compartments))
	vcn := ocisim.Where[core.Vcn](c)[0]
	servers := ocisim.Where[core.Instance](c)
	volume := pick(s, ocisim.Where[core.Volume](c))
	server := pick(s, servers)
	nsg := pick(s, ocisim.Where[core.NetworkSecurityGroup](c))
	actions := []struct {
		name string
		do   func()
	}{
		{"tag a volume", func() { volume.FreeformTags = map[string]string{s.name("key"): "${x}"}; c.Save(volume) }},
		{"clear a volume's tags", func() { volume.FreeformTags = map[string]string{}; c.Save(volume) }},
		{"rename a volume", func() { volume.DisplayName = new(s.name("disk")); c.Save(volume) }},
		{"move a volume", func() { c.Move(volume, c.CompartmentID()) }},
		{"rename a server", func() { server.DisplayName = new(s.name("host")); c.Save(server) }},
		{"move a server", func() { c.MoveServer(server, c.CompartmentID()) }},
		{"change a VNIC's NSGs", func() {
			vnic := c.PrimaryVNIC(server)
			vnic.NsgIds = []string{*nsg.Id}[:s.IntN(2)]
			c.Save(vnic)
		}},
		{"recreate a server", func() {
			c.Beside(server).Recreate(server, func(form *ocisim.Server) { form.OCPUs = float32(1 + s.IntN(4)) })
		}},
		{
			"launch a server",
			func() { c.Launch(ocisim.Server{Name: s.name("host"), Subnet: pick(s, ocisim.Where[core.Subnet](c))}) },
		},
		{"terminate a server", func() {
			if len(servers) > 1 {
				c.Terminate(server)
			}
		}},
		{"add a subnet", func() {
			c.CreateSubnet(vcn,
				&core.Subnet{DisplayName: new(s.name("net")), CidrBlock: new(fmt.Sprintf("10.0.%d.0/24", s.serial+1))})
		}},
		{"add an NSG with a rule", func() { c.AllowTCP(c.CreateNSG(vcn, s.name("group")), *nsg.Id, 80, "") }},
		{"replace an NSG's rules", func() {
			for _, rule := range ocisim.Under[core.SecurityRule](c, nsg) {
				c.Delete(rule)
			}
			c.AllowTCP(nsg, ocisim.Anywhere, pick(s, []int{443, 8443}), s.name("rule"))
		}},
		{"change a security list", func() {
			ocisim.Edit(c, *vcn.DefaultSecurityListId, func(l *core.SecurityList) {
				rules := l.IngressSecurityRules
				l.IngressSecurityRules = append(rules[min(s.IntN(3), len(rules)):],
					ocisim.IngressTCP("10.0.0.0/8", 1000+s.IntN(9000)))
			})
		}},
		{"replace the gateway", func() {
			old := ocisim.Where[core.InternetGateway](c)[0]
			c.Delete(old)
			gateway := ocisim.Add(c, &core.InternetGateway{
				VcnId: vcn.Id, DisplayName: pick(s, []*string{old.DisplayName, new(s.name("gate"))}),
				IsEnabled: new(true),
			})
			ocisim.Edit(c, *vcn.DefaultRouteTableId, func(t *core.RouteTable) {
				t.RouteRules = []core.RouteRule{ocisim.RouteTo(ocisim.Anywhere, gateway.Id)}
			})
		}},
	}
	action := pick(s, actions)
	s.T.Log(action.name)
	action.do()
}

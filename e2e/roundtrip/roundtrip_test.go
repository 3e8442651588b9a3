package roundtrip_test

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/cloudguard"
	oke "github.com/oracle/oci-go-sdk/v65/containerengine"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"
	"github.com/oracle/oci-go-sdk/v65/mysql"
	"github.com/oracle/oci-go-sdk/v65/networkfirewall"

	"github.com/tfsync/tfsync/e2e/roundtrip"
	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

var slow = flag.Bool("slow", false, "keep what the provider sleeps for, however soon it is ready")

// acme is the acme tenancy without what the provider sleeps for: two minutes for
// each change to a firewall, and one before a launch on a dedicated host.
func acme(s *ocisim.Sim) {
	ocisim.Acme(s)
	c := s.Console()
	// Each real cluster has these.
	for _, name := range []string{"CoreDNS", "KubeProxy", "OciVcnIpNative"} {
		ocisim.AddUnder(c, ocisim.Find[oke.Cluster](c, "jobs"), &oke.Addon{Name: &name})
	}
	if *slow {
		return
	}
	c.Purge(ocisim.Find[networkfirewall.NetworkFirewall](c, "perimeter"))
	ocisim.Edit(c, "perimeter", func(p *networkfirewall.NetworkFirewallPolicy) {
		p.AttachedNetworkFirewallCount = new(0)
	})
	ocisim.Edit(c, "erp", func(server *core.Instance) { server.DedicatedVmHostId = nil })
}

func builtins(s *ocisim.Sim) { s.Console().AddBuiltins() }

// outsideAcme adds what acme's code refers to and does not create.
func outsideAcme(s *ocisim.Sim) {
	c := s.Console()
	c.AddBuiltins()
	c.CreateDomain("Default", "DEFAULT")
	ocisim.Add(c, &mysql.Configuration{
		DisplayName: new("MySQL.2.Standalone"), ShapeName: new("MySQL.2"), Type: "DEFAULT",
	})
	ocisim.Add(c, &cloudguard.Configuration{
		ReportingRegion: new(c.Region()), Status: "ENABLED", SelfManageResources: new(false),
	})
	ocisim.Add(c, &cloudguard.ResponderRecipe{DisplayName: new("OCI Responder Recipe"), Owner: "ORACLE"})
	ocisim.Add(c, &cloudguard.DetectorRecipe{
		DisplayName: new("OCI Configuration Detector Recipe"), Owner: "ORACLE", Detector: "IAAS_CONFIGURATION_DETECTOR",
	})
}

// TestRoundTrip exports a tenancy, copies the folder, applies it to an empty one in other
// regions, compares the two, and destroys the copy.
func TestRoundTrip(t *testing.T) {
	for _, tenancy := range []struct {
		name           string
		source, target ocisim.Fixture
	}{
		{"acme", acme, outsideAcme},
		{"awkward", ocisim.Awkward, builtins},
	} {
		for _, layout := range []string{"hcl", "tfvars"} {
			name := tenancy.name + "/" + layout
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				trip := export(t, name, tenancy.source, tenancy.target, layout)
				before := roundtrip.Objects(trip.target.Sim)
				trip.apply()
				trip.checkOrder()
				for _, difference := range roundtrip.Compare(trip.source.Sim, trip.target.Sim) {
					trip.found(difference.String())
				}
				if status := trip.target.Tfsync("status"); status.Code != 0 {
					t.Errorf("status does not agree:\n%s", status)
				}
				trip.destroy(before)
				trip.wantAllFound()
			})
		}
	}
}

// trip is one run of the round trip.
type trip struct {
	t              *testing.T
	source, target *testbed.Bed
	// expected are this run's exceptions, and seen says by index which have occurred.
	expected []exception
	seen     map[int]bool
	// steps are the commands that copy says to run.
	steps []string
}

func export(t *testing.T, name string, from, to ocisim.Fixture, layout string) *trip {
	source := testbed.New(t, from)
	source.Tfsync("export", "--region=all", "--layout="+layout, "--no-import", "--no-verify").Want(0)
	target := testbed.New(t, to,
		testbed.WithSim(ocisim.Options{Name: "copy", Regions: []string{"eu-frankfurt-1", "uk-london-1"}}),
		testbed.WithProviderServices(source.Sim.Packages()...))
	trip := &trip{t: t, source: source, target: target, seen: map[int]bool{}}
	for _, e := range slices.Concat(whatOCIDoes(), furtherSteps()) {
		if strings.HasPrefix(name, e.in) {
			trip.expected = append(trip.expected, e)
		}
	}
	trip.copyFolder()
	return trip
}

// found takes something that went wrong. It fails the test, unless it is an exception.
func (trip *trip) found(finding string) {
	for i, e := range trip.expected {
		if !e.matches(finding) {
			continue
		}
		trip.seen[i] = true
		return
	}
	trip.t.Error(finding)
}

func (trip *trip) wantAllFound() {
	for i, e := range trip.expected {
		if !trip.seen[i] {
			trip.t.Errorf("this no longer occurs, so take it off its list: %s", e.reason)
		}
	}
}

// ownError finds what Terraform or the provider refuses itself. The API's errors start with their status.
var ownError = regexp.MustCompile(`(?m)^Error: (\D.*)$`)

// apply follows the steps that copy gave. Code without faults needs no more; each
// repeat of the last apply is for an exception.
func (trip *trip) apply() {
	trip.target.Follow(trip.steps[:len(trip.steps)-1])
	for run := 1; ; run++ {
		seen := len(trip.seen)
		result := trip.target.TryApply("-refresh=false")
		trip.t.Logf("apply %d: %d writes, %d refused", run, result.Accepted, len(result.Refusals))
		for _, refusal := range result.Refusals {
			trip.found(refusal.Error())
		}
		for _, match := range ownError.FindAllStringSubmatch(result.Stderr, -1) {
			trip.found(match[1])
		}
		if result.Code == 0 {
			return
		}
		if result.Accepted == 0 && len(trip.seen) == seen {
			trip.t.Fatalf("the apply gets no further:\n%s", result.Stderr)
		}
	}
}

func (trip *trip) destroy(before []string) {
	// OCI rightly refuses to delete what is protected.
	for _, system := range ocisim.Where[mysql.DbSystem](trip.target.Console) {
		system.DeletionPolicy.IsDeleteProtected = new(false)
		trip.target.Console.Save(system)
	}
	for _, domain := range ocisim.Where[identity.Domain](trip.target.Console, "type", "SECONDARY") {
		domain.LifecycleState = "INACTIVE"
		trip.target.Console.Save(domain)
	}
	trip.unprotect()
	trip.target.Destroy("-refresh=false")
	for _, title := range roundtrip.Objects(trip.target.Sim) {
		if at := slices.Index(before, title); at >= 0 {
			before = slices.Delete(before, at, at+1)
		} else {
			trip.found(fmt.Sprint(title, ": left after the destroy"))
		}
	}
	for _, title := range before {
		trip.found(fmt.Sprint(title, ": destroyed, though the code did not create it"))
	}
}

package selection

// These tests export a tenancy whose two regions are peered and replicate to each other.

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// peered has the same names in both regions, as a tenancy with a standby site does.
func peered(s *ocisim.Sim) {
	home := s.Console().Compartment("app", "The application")
	ocisim.Add(s.Console(), &identity.Group{Name: new("operators"), Description: new("Operators")})
	ocisim.Add(home, &identity.Policy{Name: new("replication"), Description: new("Replication"), Statements: []string{
		"Allow service objectstorage-" + ocisim.Ashburn + " to manage object-family in compartment app",
	}})
	site := func(c ocisim.Console, cidr, other string) *core.Drg {
		vcn := c.CreateVCN("main", cidr, "main")
		drg := c.CreateDRG("transit")
		c.AttachVCN(drg, vcn, "main", nil)
		ocisim.Edit(c, *vcn.DefaultRouteTableId, func(t *core.RouteTable) {
			t.RouteRules = []core.RouteRule{ocisim.RouteTo(other, drg.Id)}
		})
		return drg
	}
	away := home.InRegion(ocisim.Phoenix)
	east := site(home, "10.0.0.0/16", "10.1.0.0/16")
	west := site(away, "10.1.0.0/16", "10.0.0.0/16")
	_, rpc := home.PeerRegions(east, west)
	attachment := away.AttachmentOf(rpc)
	attachment.DrgRouteTableId = away.CreateDRGRouteTable(west, "from-east", nil).Id
	away.Save(attachment)

	home.Replicate(home.CreateBucket("backups"), ocisim.Phoenix, "backups")
	home.ReplicateFileSystem(home.CreateFileSystem("uploads"), ocisim.Phoenix, "uploads")
	away.ReplicateFileSystem(away.CreateFileSystem("reports"), ocisim.Ashburn, "reports")
}

// identityCalls counts, by operation and region, the calls for what IAM holds.
func identityCalls(sim *ocisim.Sim) func() map[string]int {
	var mu sync.Mutex
	calls := map[string]int{}
	remove := sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		mu.Lock()
		defer mu.Unlock()
		if call.Op == "ListGroups" || call.Op == "GetGroup" || call.Op == "GetPolicy" {
			calls[call.Op+" "+call.Region]++
		}
		return ocisim.Pass
	})
	return func() map[string]int {
		remove()
		mu.Lock()
		defer mu.Unlock()
		return calls
	}
}

func TestTwoRegionsPlanEmpty(t *testing.T) {
	for _, c := range []struct{ layout, tool, profileRegion string }{
		{"hcl", "terraform", ocisim.Ashburn},
		{"tfvars", "tofu", ocisim.Phoenix},
	} {
		t.Run(c.layout+" from "+c.profileRegion, func(t *testing.T) {
			bed := testbed.New(t, peered, testbed.WithTool(c.tool))
			bed.In(bed.Home).Replace(".oci/config", "region="+ocisim.Ashburn, "region="+c.profileRegion)
			calls := identityCalls(bed.Sim)
			bed.Tfsync("export", "--region", "all", "--layout", c.layout, "--no-verify").Want(0)
			once := map[string]int{
				"ListGroups " + ocisim.Ashburn: 1, "GetGroup " + ocisim.Ashburn: 1, "GetPolicy " + ocisim.Ashburn: 1,
			}
			if diff := cmp.Diff(once, calls()); diff != "" {
				t.Errorf("calls for identity (-want +got):\n%s", diff)
			}
			wantLinks(t, bed)

			calls = identityCalls(bed.Sim)
			bed.WantEmptyPlan()
			if n := calls(); n["GetGroup "+ocisim.Ashburn] != 1 || n["GetGroup "+ocisim.Phoenix] != 0 {
				t.Errorf("the plan reads identity with %v, and it can only be changed in the home region", n)
			}
			bed.Tfsync("status").Want(0)
		})
	}
}

// wantLinks checks that what crosses regions is a reference, and that the peering has one direction.
func wantLinks(t *testing.T, bed *testbed.Bed) {
	t.Helper()
	if ids := strings.Count(bed.Read("terraform.tfvars"), "ocid1."); ids != 1 {
		t.Errorf("only the tenancy should be a variable:\n%s", bed.Read("terraform.tfvars"))
	}
	var state struct {
		Resources []struct {
			Type      string
			Instances []struct{ Dependencies []string }
		}
	}
	if err := json.Unmarshal([]byte(bed.Read("terraform.tfstate")), &state); err != nil {
		t.Fatal(err)
	}
	links := map[string]int{}
	for _, r := range state.Resources {
		for _, instance := range r.Instances {
			for _, to := range instance.Dependencies {
				target, _, _ := strings.Cut(to, ".")
				links[r.Type+" "+target]++
			}
		}
	}
	for link, want := range map[string]int{
		"oci_core_remote_peering_connection oci_core_remote_peering_connection": 1,
		"oci_core_drg_attachment_management oci_core_drg_route_table":           1,
		"oci_objectstorage_replication_policy oci_objectstorage_bucket":         2,
		"oci_file_storage_replication oci_file_storage_file_system":             4,
	} {
		if links[link] != want {
			t.Errorf("%d links of the kind %s, want %d", links[link], link, want)
		}
	}
}

// A folder that starts in a region other than the home region later takes in the peer.
func TestAddingTheOtherRegion(t *testing.T) {
	bed := testbed.New(t, peered)
	bed.In(bed.Home).Replace(".oci/config", "region="+ocisim.Ashburn, "region="+ocisim.Phoenix)
	bed.Tfsync("export").Want(0).WantOutput("No changes")
	if !strings.Contains(bed.Read("terraform.tfvars"), "ocid1.remotepeeringconnection.") {
		t.Errorf("the peer in the other region is no variable:\n%s", bed.Read("terraform.tfvars"))
	}
	bed.Tfsync("export", "--region", "all").Want(0).WantOutput("No changes")
	wantLinks(t, bed)
}

func TestTwoRegionsSplitPlanEmpty(t *testing.T) {
	bed := testbed.New(t, peered)
	said := bed.Tfsync("export", "--region", "all", "--split", "service").Want(0).Stdout
	if n := strings.Count(said, "No changes"); n != 3 {
		t.Errorf("want empty plans for identity, network and storage in:\n%s", said)
	}
	if network := bed.Read("network/network.tf"); !strings.Contains(network, "= oci_core_remote_peering_connection.") {
		t.Errorf("the peering is no link in:\n%s", network)
	}
	bed.Tfsync("status").Want(0)
}

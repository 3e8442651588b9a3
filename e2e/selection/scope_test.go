package selection

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// teams is the small tenancy with a second compartment, whose server is on the first one's network.
func teams(s *ocisim.Sim) {
	ocisim.Small(s)
	shop := s.Console().Compartment("Shop", "The shop")
	server := shop.Launch(ocisim.Server{Name: "till", Subnet: ocisim.Find[core.Subnet](shop, "web")})
	server.FreeformTags = map[string]string{"Team": "shop"}
	shop.Save(server)
	shop.AttachVolume(server, shop.CreateVolume("scratch-1", 1, 50))
}

func exported(bed *testbed.Bed, args ...string) (addresses []string) {
	bed.T.Helper()
	var account app.Account
	bed.Tfsync(append([]string{"export", "--json"}, args...)...).Want(0).JSON(&account)
	for _, seen := range account.Resources {
		if seen.Fate == catalog.Wanted {
			addresses = append(addresses, seen.Address)
		}
	}
	slices.Sort(addresses)
	return addresses
}

func TestFilters(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, teams)
	for flags, want := range map[string]string{
		"--compartment /shop": "oci_core_instance.till oci_core_volume.scratch_1 " +
			"oci_core_volume_attachment.till_scratch_1 oci_identity_compartment.shop",
		"--compartment root::Shop --exclude SCRATCH-* --exclude identity " +
			"--exclude oci_core_volume_a*": "oci_core_instance.till",
		"--tag team=shop": "oci_core_instance.till oci_core_volume.scratch_1 oci_core_volume_attachment.till_scratch_1",
		"--service compute --type core_vcn --exclude app": "oci_core_instance.till",
	} {
		got := exported(bed.In(t.TempDir()), append(strings.Fields(flags), "--no-verify")...)
		if strings.Join(got, " ") != want {
			t.Errorf("%s exported %v, want %s", flags, got, want)
		}
	}
}

func TestUserWithOneCompartment(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, teams)
	app := *ocisim.Find[identity.Compartment](bed.Console, "app").Id
	bed.Sim.Deny(bed.Sim.TenancyID())
	bed.Sim.Allow(app)
	got := exported(bed, "--compartment", app)
	if !slices.Contains(got, "oci_core_instance.web_1") || slices.Contains(got, "oci_core_instance.till") {
		t.Errorf("exported %v", got)
	}
	bed.Tfsync("status").Want(0)
}

func TestOutsidersBecomeVariablesUntilTheScopeWidens(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, teams)
	bed.Tfsync("export", "--compartment", "shop").Want(0).WantOutput("No changes")
	if !strings.Contains(bed.Read("compute.tf"), "var.web_subnet_id") {
		t.Errorf("want the subnet as a named variable in:\n%s", bed.Read("compute.tf"))
	}
	ocisim.Edit(bed.Console, "Shop", func(c *identity.Compartment) { c.Name = new("Store") })
	bed.Tfsync("export", "--compartment", "app").Want(0).WantOutput("No changes")
	code := bed.Read("compute.tf")
	if strings.Count(code, "oci_core_subnet.web.id") != 2 ||
		strings.Contains(bed.Read("terraform.tfvars"), "web_subnet_id") {
		t.Errorf("want both servers linked to the subnet in:\n%s", code)
	}
}

func partsOf(bed *testbed.Bed) (parts []string) {
	for _, name := range slices.Sorted(maps.Keys(bed.Files())) {
		if path.Base(name) == "tfsync.lock.json" {
			parts = append(parts, path.Dir(name))
		}
	}
	return parts
}

type changes struct {
	Changes []struct{ Part, Kind, Address string }
}

func (c changes) lines() (lines []string) {
	for _, change := range c.Changes {
		lines = append(lines, change.Part+" "+change.Kind+" "+change.Address)
	}
	return lines
}

func TestSplitByService(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small)
	bed.Tfsync("export", "--split", "service", "--no-verify").Want(0)
	if diff := cmp.Diff([]string{"compute", "identity", "network", "other", "storage"}, partsOf(bed)); diff != "" {
		t.Fatal(diff)
	}

	server := bed.Console.Recreate(ocisim.Find[core.Instance](bed.Console, "web-1"), func(*ocisim.Server) {})
	bed.Console.Beside(server).CreateZone("example.com", nil)
	bed.Tfsync("sync", "--yes", "--no-verify").Want(0)
	if values := bed.Read("storage/terraform.tfvars"); !strings.Contains(values, `web_1_instance_id = "`+*server.Id) {
		t.Errorf("the storage part does not have the new server's ID:\n%s", values)
	}
	if !strings.Contains(bed.Read("other/dns.tf"), "example.com") {
		t.Error("a service that came later is in no part")
	}
	for _, part := range []string{"compute", "storage", "other"} {
		bed.In(part).WantEmptyPlan()
	}
	bed.Tfsync("forget", "--address", "oci_dns_zone.example_com", "--no-verify").Want(0).WantOutput("== other")
	bed.Tfsync("status", "--html", "drift.html").Want(0)
	if !strings.Contains(bed.Read("drift-network.html"), "main") {
		t.Error("the network part has no report of its own")
	}
}

func TestSplitByCompartmentKeepsAnObjectInOneState(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, teams)
	bed.Tfsync("export", "--split", "compartment", "--layout", "tfvars").Want(0).WantOutput("No changes")
	if diff := cmp.Diff([]string{"app", "root", "shop"}, partsOf(bed)); diff != "" {
		t.Fatal(diff)
	}
	bed.Console.Move(ocisim.Find[core.Volume](bed.Console, "scratch-1"),
		*ocisim.Find[identity.Compartment](bed.Console, "app").Id)
	var got changes
	bed.Tfsync("sync", "--yes", "--json", "--no-verify").Want(0).JSON(&got)
	if diff := cmp.Diff([]string{`shop changed oci_core_volume.this["scratch_1"]`}, got.lines()); diff != "" {
		t.Error(diff)
	}
	bed.In("shop").WantEmptyPlan()
	before := bed.Files()
	bed.Tfsync("export", "--split", "compartment", "--no-verify").Want(0)
	if !maps.Equal(before, bed.Files()) {
		t.Error("exporting again changed a file")
	}
}

func TestEditedVariableIsNotGivenToANewResource(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small)
	bed.Tfsync("export", "--no-verify").Want(0)
	bed.Replace("terraform.tfvars", *bed.Console.PlatformImage().Id, "ocid1.image.oc1.iad.newer")
	server := ocisim.Edit(bed.Console, "web-1", func(i *core.Instance) {
		i.FreeformTags = map[string]string{"seen": "again"}
	})
	bed.Console.Beside(server).Launch(ocisim.Server{
		Name: "web-2", Subnet: ocisim.Find[core.Subnet](bed.Console, "web"),
	})
	bed.Tfsync("sync", "--yes", "--no-verify").Want(2)
	bed.WantPlan("update oci_core_instance.web_1")
}

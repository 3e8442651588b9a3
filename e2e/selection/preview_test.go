package selection

import (
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func wantNothingWritten(t *testing.T, bed *testbed.Bed) {
	t.Helper()
	if entries, _ := os.ReadDir(bed.Dir); len(entries) > 0 {
		t.Errorf("a dry run wrote %v", entries)
	}
}

func TestDryRunListsWhatTheExportWrites(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		fixture ocisim.Fixture
		flags   string
	}{
		"tables of every type": {ocisim.Acme, "--layout tfvars"},
		"clashing names":       {ocisim.Awkward, "--name-template {compartment}_{name}"},
		"parts":                {ocisim.Small, "--split compartment --layout tfvars"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, test.fixture)
			flags := append(strings.Fields(test.flags), "out")
			listed := export(withoutTerraform(bed), append(flags, "--dry-run")...)
			wantNothingWritten(t, bed)
			written := export(bed, append(flags, "--no-verify")...)
			if diff := cmp.Diff(written.Account, listed.Account); diff != "" || !listed.ListsOnly {
				t.Errorf("lists only: %t; (-export +dry run):\n%s", listed.ListsOnly, diff)
			}
		})
	}
}

// Only the provider can tell that it refuses an object, so a dry run asks it where it can.
func TestDryRunWithTerraformKnowsWhatTheProviderRefuses(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	ocisim.Add(bed.Console, &core.InstancePool{
		DisplayName: new("unplaced"), PlacementConfigurations: []core.InstancePoolPlacementConfiguration{},
	})
	checked := export(bed, "out", "--dry-run")
	wantNothingWritten(t, bed)
	written := export(bed, "out", "--no-verify")
	if diff := cmp.Diff(written.Account, checked.Account); diff != "" || written.Counts["unsupported"] != 1 {
		t.Errorf("counts %v; (-export +dry run):\n%s", written.Counts, diff)
	}

	// In a folder that has been exported, it shows what a wider export would add.
	bed.Console.CreateVCN("late", "10.5.0.0/16", "late")
	before := bed.Files()
	bed.Tfsync("export", "out", "--dry-run", "--no-verify").Want(0).
		WantOutput("oci_core_vcn.late", "Nothing was written")
	bed.Tfsync("adopt", "taken", "--from", "out", "--dry-run", "--no-verify").Want(0).
		WantOutput("oci_core_subnet.web", "Nothing was written")
	if _, err := os.Stat(bed.Path("taken")); err == nil || !maps.Equal(before, bed.Files()) {
		t.Error("a dry run wrote something")
	}
}

func TestCoverageReport(t *testing.T) {
	t.Parallel()
	bed := withoutTerraform(testbed.New(t, ocisim.Tiny))
	vcn := ocisim.Edit(bed.Console, "main", func(v *core.Vcn) { v.DisplayName = new("<b>main</b>") })
	subnet := ocisim.Find[core.Subnet](bed.Console, "web")
	entry := func(resourceType, name, id string) string {
		return `{"mode": "managed", "type": "` + resourceType + `", "name": "` + name + `",
			"provider": "provider[\"registry.example.com/oracle/oci\"]",
			"instances": [{"attributes": {"id": "` + id + `"}}]}`
	}
	state := func(entries ...string) string {
		return `{"version": 4, "serial": 1, "lineage": "test", "resources": [` + strings.Join(entries, ",") + `]}`
	}
	// The report is asked for from within code of the user's own.
	bed.Write("main.tf", `resource "oci_core_vcn" "net" {}`)
	bed.Write("terraform.tfstate",
		state(entry("oci_core_vcn", "net", *vcn.Id), entry("oci_core_subnet", "a", *subnet.Id)))
	bed.Write("apps.tfstate", state(entry("oci_core_subnet", "b", *subnet.Id)))
	flags := []string{"--dry-run", "--skip-state", ".", "--skip-state", "apps.tfstate"}
	// A state that is named twice counts once.
	flags = append(flags, "--skip-state", "terraform.tfstate")

	c := export(bed, flags...).Coverage
	if want := (app.Share{Total: 7, Managed: 2, Unmanaged: 5}); c.Share != want {
		t.Errorf("coverage is %+v, want %+v", c.Share, want)
	}
	states := []app.StateShare{{State: ".", Managed: 2}, {State: "apps.tfstate", Managed: 1}}
	if diff := cmp.Diff(states, c.States); diff != "" {
		t.Error(diff)
	}
	twice := []app.Holder{
		{State: ".", Address: "oci_core_subnet.a"},
		{State: "apps.tfstate", Address: "oci_core_subnet.b"},
	}
	if len(c.HeldTwice) != 1 || !cmp.Equal(twice, c.HeldTwice[0].Holders) {
		t.Errorf("held twice: %+v", c.HeldTwice)
	}

	page := append([]string{"export", "--html", "coverage.html"}, flags...)
	for range 2 {
		bed.Tfsync(page...).Want(0).
			WantOutput("2 of 7 resources (28%)", "  app (4)\n    oci_core_default_dhcp_options.", "oci_core_subnet.b")
	}
	html := bed.Read("coverage.html")
	if !strings.Contains(html, "&lt;b&gt;main") || strings.Contains(html, "<b>main") {
		t.Errorf("want the VCN's name as text in:\n%s", html)
	}
	bed.Tfsync("export", "--dry-run", "--html", "main.tf").Want(1).WantOutput("is not a tfsync report")
	bed.Tfsync("export", "--html", "other.html").Want(1).WantOutput("add --dry-run")
}

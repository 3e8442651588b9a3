package environment

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// withPolicy adds a text with a link in it.
func withPolicy(s *ocisim.Sim) {
	app := ocisim.Find[identity.Compartment](s.Console(), "app")
	ocisim.Add(s.Console(), &identity.Policy{
		Name: new("ops"), Description: new("Operators"),
		Statements: []string{"Allow any-user to read buckets in compartment id " + *app.Id},
	})
}

func oneServer(s *ocisim.Sim) {
	ocisim.Tiny(s)
	withPolicy(s)
	subnet := ocisim.Find[core.Subnet](s.Console(), "web")
	server := core.Instance{Metadata: map[string]string{"user_data": ocisim.UserData()}}
	s.Console().Beside(subnet).Launch(ocisim.Server{Name: "web-1", Subnet: subnet, Instance: server})
}

func TestExportSyncAndRepair(t *testing.T) {
	for name, c := range map[string]struct {
		tool, layout string
		wrapper      testbed.Wrapper
		remote       bool
	}{
		"1.5.7":         {tool: "terraform-oldest", layout: "tfvars"},
		"1.5.7 wrapped": {tool: "terraform-oldest", layout: "hcl", wrapper: testbed.NoisyWrapper, remote: true},
		"tofu wrapped":  {tool: "tofu-oldest", layout: "hcl", wrapper: testbed.QuietWrapper},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, oneServer, testbed.WithTool(c.tool), testbed.WithWrapper(c.wrapper))
			stepOutputs := filepath.Join(bed.Home, "step-outputs")
			bed.Setenv("GITHUB_OUTPUT", stepOutputs)
			if c.remote {
				bed.UseHTTPBackend()
			}
			bed.Tfsync("export", "--layout", c.layout).Want(0).WantOutput("No changes")
			syncStory(bed)
			repairStory(bed)
			if _, err := os.Stat(stepOutputs); err == nil {
				t.Error("the wrapper stored what Terraform printed")
			}
		})
	}
}

func syncStory(bed *testbed.Bed) {
	bed.T.Log("a console edit is taken, and the user's own edit is not \"No changes\"")
	ocisim.Edit(bed.Console, "ops", func(p *identity.Policy) {
		p.Statements[0] = strings.Replace(p.Statements[0], "read buckets", "read objects", 1)
	})
	file := "network.tf"
	if bed.Files()["network.auto.tfvars"] != "" {
		file = "network.auto.tfvars"
	}
	bed.Replace(file, `"internet"`+"\n", `"outside"`+"\n")
	bed.Tfsync("status").Want(2)
	bed.Tfsync("sync", "--yes").Want(2).
		WantOutput("read objects", "plan is not empty:\n  update oci_core_internet_gateway")
	bed.Replace(file, `"outside"`, `"internet"`)
}

func repairStory(bed *testbed.Bed) {
	bed.T.Log("a server is made again, and bound by repair")
	bed.Console.Recreate(ocisim.Find[core.Instance](bed.Console, "web-1"), nil)
	bed.Tfsync("explain").Want(2).WantOutput("recreated")
	bed.Tfsync("repair", "--yes").Want(0).WantOutput("1 bound", "No changes")
	bed.WantEmptyPlan()
}

// In Terraform 1.5 the result of try is unknown if it so much as names an unknown value.
func TestNewEntryTouchesNothingElseOnTheOldestTerraform(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, oneServer, testbed.WithTool("terraform-oldest"))
	subnet := ocisim.Find[core.Subnet](bed.Console, "web")
	ocisim.Edit(bed.Console, "web-1", func(i *core.Instance) { i.Metadata["note"] = "in " + *subnet.Id })
	bed.Tfsync("export", "--no-verify", "--layout", "tfvars").Want(0)
	const entry = `db = { compartment_id = "compartment.app", vcn_id = "vcn.main", cidr_block = "10.0.2.0/24" }`
	bed.Replace("network.auto.tfvars", "\nsubnets = {", "\nsubnets = {\n"+entry)
	bed.WantPlan(`create oci_core_subnet.this["db"]`)

	t.Log("explain names a destroy that this release leaves out of a failed plan")
	bed.Replace("compute.tf", "lifecycle {", "lifecycle {\nprevent_destroy = true")
	bed.Replace("compute.auto.tfvars", `"subnet.web"`, `"subnet.db"`)
	bed.Tfsync("explain").Want(1).WantOutput(`Why the plan destroys oci_core_instance.this["web_1"]`)
}

// Releases differ in which values they mark as sensitive, and plan an update
// with no visible difference where the state's marks are not theirs.
func TestEveryTypePlansEmptyAcrossReleases(t *testing.T) {
	for name, c := range map[string]struct {
		fixture               ocisim.Fixture
		layout, writer, other string
	}{
		"acme":    {ocisim.Acme, "tfvars", "terraform-oldest", "terraform"},
		"awkward": {ocisim.Awkward, "hcl", "terraform", "terraform-oldest"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, c.fixture, testbed.WithTool(c.writer), testbed.WithoutShortcuts())
			bed.Tfsync("export", "--layout", c.layout, "--region", "all").Want(0).WantOutput("No changes")
			must(t, os.Remove(bed.Path("secrets.auto.tfvars")))
			bed.Release = c.other
			bed.WantEmptyPlan()
		})
	}
}

func twoRegions(s *ocisim.Sim) {
	s.Console().CreateVCN("main", "10.0.0.0/16", "main")
	s.Console().InRegion(ocisim.Phoenix).CreateVCN("standby", "10.1.0.0/16", "standby")
}

func TestImportsAndMovesOnTheOldestTerraformBehindAWrapper(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, twoRegions, testbed.WithTool("terraform-oldest"), testbed.WithWrapper(testbed.NoisyWrapper))
	bed.UseHTTPBackend()
	t.Log("imports that wait on purpose are no difference, under a provider alias too")
	bed.Tfsync("export", "--no-import", "--region", "all", "--type", "oci_core_vcn").Want(0).WantOutput("2 to import")
	bed.Sh("import.sh").Want(0).WantOutput("2 imported")
	bed.Sh("import.sh").Want(0).WantOutput("0 imported, 2 already")
	must(t, os.Remove(bed.Path("imports.tf")))

	t.Log("a move and an output are pending")
	bed.Replace("network.tf", `"oci_core_vcn" "main"`, `"oci_core_vcn" "hub"`)
	bed.Write("mine.tf", `
moved {
  from = oci_core_vcn.main
  to   = oci_core_vcn.hub
}
output "hub" { value = oci_core_vcn.hub.id }
`)
	pending := []string{"move oci_core_vcn.main to oci_core_vcn.hub", "change output.hub"}
	bed.Tfsync("sync", "--yes").Want(2).WantOutput(pending...).WantOutput("changes nothing in the tenancy")
	bed.WantPlan(pending...)
	bed.Terraform("apply", "-auto-approve").Want(0)

	t.Log("the script's backup is a state, and its errors show")
	bed.Replace("import.sh", "\necho \"$imported", "\nback_up\nadopt oci_core_vcn.absent ocid1.vcn.x\necho \"$imported")
	bed.Sh("import.sh").Want(1).WantOutput("does not exist in the configuration")
	var backup struct{ Resources []any }
	bed.Sh("-c", "cat .tfsync/backups/*Z.tfstate").Want(0).JSON(&backup)
	if len(backup.Resources) != 2 {
		t.Errorf("the backup holds %v", backup)
	}
}

func TestFolderWithTemplateStringKeepsSyncing(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	withPolicy(bed.Sim)
	bed.Tfsync("export", "--no-verify", "--layout", "tfvars", "--service", "identity").Want(0)
	const earlier = "templatestring(v, { link = local.policies_links })"
	_, resolver, _ := strings.Cut(bed.Read("identity.tf"), "each.value.statements : ")
	resolver, _, _ = strings.Cut(resolver, "]\n")
	bed.Replace("identity.tf", resolver, earlier)
	bed.Replace("providers.tf", ">= 1.5.7", ">= 1.9.0")

	ocisim.Edit(bed.Console, "ops", func(p *identity.Policy) {
		p.Statements = append(p.Statements, p.Statements[0]+" where target.bucket.name = '${a}%{b}'")
	})
	bed.Tfsync("sync", "--yes").Want(0).WantOutput("No changes")
	if !strings.Contains(bed.Read("identity.tf"), earlier) {
		t.Errorf("the block was rewritten:\n%s", bed.Read("identity.tf"))
	}
}

package repair

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/tf/state"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

const (
	serverAt     = `module.web["web-1"].oci_core_instance.this`
	attachmentAt = `module.web["web-1"].oci_core_volume_attachment.data[0]`
	assignmentAt = `module.web["web-1"].oci_core_volume_backup_policy_assignment.boot`
	groupAt      = "oci_core_network_security_group.web"
	ruleAt       = "oci_core_network_security_group_security_rule.https"
)

type outcome struct {
	Changes []struct {
		Kind, Address, ID, Note string
		OldID                   string `json:"old_id"`
	}
	Bound, Withheld []string
}

// run runs a command with --json, and checks the kind of change at each address.
func run(bed *testbed.Bed, code int, kinds map[string]string, args ...string) (out outcome) {
	bed.T.Helper()
	result := bed.Tfsync(append([]string{"--json"}, args...)...).Want(code)
	result.JSON(&out)
	got := map[string]string{}
	for _, c := range out.Changes {
		got[c.Address] = c.Kind
	}
	if kinds != nil && !maps.Equal(got, kinds) {
		bed.T.Fatalf("%s\n%s", cmp.Diff(kinds, got), result)
	}
	return out
}

func entryAt(bed *testbed.Bed, address string) state.Entry {
	s, err := state.Parse([]byte(bed.Read("terraform.tfstate")))
	must(bed.T, err)
	addr, err := model.ParseAddress(address)
	must(bed.T, err)
	entry, _ := s.Get(addr)
	return entry
}

type estate struct {
	*testbed.Bed
	app    ocisim.Console
	server *core.Instance
}

// handWritten returns a folder of modules with an empty state, and its objects.
func handWritten(t *testing.T, tool string) *estate {
	top := testbed.New(t, ocisim.Tiny, testbed.WithTool(tool))
	top.CopySample("handwritten/repair")
	subnet := ocisim.Find[core.Subnet](top.Console, "web")
	c := top.Console.Beside(subnet)
	e := &estate{Bed: top.In("root"), app: c}
	e.addGroup()
	e.server = c.Launch(ocisim.Server{
		Name: "web-1", Subnet: subnet,
		Instance: core.Instance{Metadata: map[string]string{"user_data": ocisim.UserData()}},
	})
	c.AttachVolume(e.server, c.CreateVolume("data", 1, 100))
	e.backUp()
	c.InRegion(ocisim.Phoenix).CreateVCN("main", "10.0.0.0/16", "main")
	e.Write("terraform.tfvars",
		fmt.Sprintf("compartment_id = %q\ndomain = %q\nimage_id = %q\npolicy_id = %q\nuser_data = %q\n",
			c.CompartmentID(), c.AD(1), *c.PlatformImage().Id, *c.OracleBackupPolicy("bronze").Id, ocisim.UserData()))
	return e
}

func (e *estate) addGroup() {
	vcn := ocisim.Find[core.Vcn](e.app, *ocisim.Find[core.Subnet](e.app, "web").VcnId)
	e.app.AllowTCP(e.app.CreateNSG(vcn, "web"), ocisim.Anywhere, 443, "HTTPS")
}

func (e *estate) backUp() {
	e.app.AssignBackupPolicy(e.app.BootVolumeOf(e.server), e.app.OracleBackupPolicy("bronze"))
}

func (e *estate) recreate(change func(*ocisim.Server)) {
	e.server = e.app.Recreate(e.server, change)
	e.backUp()
}

func TestRepairOfAHandWrittenFolder(t *testing.T) {
	t.Parallel()
	e := handWritten(t, "terraform")
	e.Init()
	e.Terraform("apply", "-auto-approve", "-target=null_resource.other").Want(0)
	other := entryAt(e.Bed, "null_resource.other")

	t.Log("the plan would create duplicates of everything")
	if out := run(e.Bed, 0, nil, "repair", "--yes"); len(out.Bound) != 9 {
		t.Fatalf("bound %v", out.Bound)
	}
	got := entryAt(e.Bed, "oci_core_vcn.standby")
	if !strings.HasSuffix(got.Provider, "].west") || !strings.Contains(model.Text(got.Attributes, "id"), "phx") {
		t.Errorf("the second region's VCN is %s under %s", got.Attributes["id"], got.Provider)
	}
	if got := entryAt(e.Bed, serverAt).Dependencies; !slices.Contains(got, "oci_core_subnet.tier") {
		t.Errorf("the server depends on %v", got)
	}

	t.Log("a server and a security group are made again")
	old := *e.server.Id
	e.recreate(nil)
	e.app.Delete(ocisim.Find[core.NetworkSecurityGroup](e.app, "web"))
	e.addGroup()
	files := e.Files()
	shown := e.Tfsync("repair").Want(2).WantOutput("was "+old, "now "+*e.server.Id, `name "web-1"`, "add --yes")
	if diff := cmp.Diff(files, e.Files()); diff != "" || strings.Contains(shown.String(), ocisim.UserData()) {
		t.Errorf("without --yes it wrote, or printed a secret: %s\n%s", diff, shown)
	}
	run(e.Bed, 0, map[string]string{
		serverAt: "recreated", attachmentAt: "recreated", assignmentAt: "recreated", groupAt: "recreated",
		ruleAt: "recreated",
	}, "repair", "--yes")
	e.WantPlan("change output.kept")
	now := e.Files()
	maps.DeleteFunc(now, func(name, text string) bool {
		return files[name] == text || strings.HasPrefix(name, "terraform.tfstate")
	})
	if diff := cmp.Diff(other, entryAt(e.Bed, "null_resource.other")); diff != "" || len(now) > 0 {
		t.Errorf("repair changed more than it bound: %s %v", diff, slices.Collect(maps.Keys(now)))
	}

	t.Log("a plan that is narrowed, or fails part way, vouches only for what it reaches")
	e.recreate(nil)
	narrowed := e.In(e.Dir)
	narrowed.Setenv("TF_CLI_ARGS_plan", "-target=oci_core_vcn.main")
	if out := run(narrowed, 2, nil, "repair", "--yes"); len(out.Bound) > 0 || len(out.Withheld) != 3 {
		t.Errorf("under -target: %+v", out)
	}
	e.Write("broken.tf",
		"data \"oci_core_vcn\" \"lost\" { vcn_id = \"ocid1.vcn.oc1.iad.lost\" }\noutput \"lost\" { value = "+
			"data.oci_core_vcn.lost.cidr_blocks[0] }\n")
	e.Tfsync("repair", "--yes").Want(2).WantOutput("3 bound", "terraform plan failed: broken.tf")
	must(t, os.Remove(e.Path("broken.tf")))

	t.Log("the new server is in another availability domain")
	e.recreate(func(s *ocisim.Server) { s.AD = 2 })
	held := e.Read("terraform.tfstate")
	e.Tfsync("repair", "--yes").Want(2).
		WantOutput("withheld: Terraform would then replace the live object, over availability_domain",
			"0 bound, 2 withheld", "main.tf:")
	if e.Read("terraform.tfstate") != held {
		t.Error("the state changed although all was withheld")
	}
	e.Replace("../modules/server/main.tf", "  create_vnic_details {",
		"  lifecycle { prevent_destroy = true }\n  create_vnic_details {")
	e.Tfsync("repair", "--yes").Want(2).WantOutput("0 bound", "withheld: ")
	e.Replace("../modules/server/main.tf", "prevent_destroy = true", "")
	run(e.Bed, 2, nil, "repair", "--yes", "--allow-replace", "--no-verify")
	if got := entryAt(e.Bed, serverAt).Attributes["id"]; got != *e.server.Id {
		t.Errorf("under --allow-replace the address holds %s", got)
	}
}

func TestRepairLeavesDoubtsToTheUser(t *testing.T) {
	t.Parallel()
	e := handWritten(t, "tofu")
	e.Write("legacy.tf",
		"module \"legacy\" {\n  source = \"../modules/legacy\"\n  compartment_id = var.compartment_id\n}\n")
	e.app.CreateVCN("legacy", "10.9.0.0/16", "")
	e.Replace("main.tf", `resource "null_resource" "other" {}`, "")
	run(e.Bed, 0, nil, "import")
	got := entryAt(e.Bed, "module.legacy.oci_core_vcn.old").Provider
	if !strings.HasPrefix(got, "provider[") || !strings.Contains(got, "hashicorp/oci") {
		t.Errorf("the old module's entry is under %s", got)
	}
	must(t, os.Remove(e.Path("legacy.tf")))
	e.Terraform("state", "rm", "module.legacy").Want(0)

	t.Log("a new boot source counts as a replacement")
	e.recreate(func(s *ocisim.Server) { s.Instance.ImageId = new(e.app.OCID("image")) })
	e.Tfsync("repair", "--dry-run").Want(2).WantOutput("wipe its boot volume, over source_details[0].source_id")

	t.Log("two servers fit")
	e.recreate(func(s *ocisim.Server) { s.Instance.ImageId = e.app.PlatformImage().Id })
	e.app.Launch(ocisim.Server{Name: "web-1", Subnet: ocisim.Find[core.Subnet](e.app, "web")})
	out := run(e.Bed, 2, map[string]string{serverAt: "ambiguous", attachmentAt: "ambiguous", assignmentAt: "ambiguous"},
		"repair", "--yes")
	if len(out.Bound) > 0 {
		t.Errorf("bound %v", out.Bound)
	}

	t.Log("the user chooses, and runs the steps as a script")
	held := e.Read("terraform.tfstate")
	e.Tfsync("repair", "--bind", serverAt+"="+*e.server.Id, "--emit", "../steps.sh").Want(2).WantOutput("3 to bind")
	if e.Read("terraform.tfstate") != held {
		t.Error("--emit changed the state")
	}
	e.Run(e.Command("shellcheck", "../steps.sh")).Want(0)
	e.Sh("../steps.sh").Want(0).WantOutput("3 imported")
	e.Sh("../steps.sh").Want(0).WantOutput("3 already")
	e.WantEmptyPlan()

	t.Log("what cannot be read is unknown")
	e.Sim.Deny(e.app.CompartmentID())
	held = e.Read("terraform.tfstate")
	for _, c := range run(e.Bed, 3, nil, "repair", "--yes").Changes {
		if c.Kind != "unknown" || e.Read("terraform.tfstate") != held {
			t.Errorf("with the compartment denied: %+v", c)
		}
	}
}

func TestImportAfterExportWithoutState(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small)
	bed.Tfsync("export", "--no-import", "--no-verify", "--layout", "tfvars").Want(0)
	old := ocisim.Find[core.NetworkSecurityGroup](bed.Console, "web")
	c := bed.Console.Beside(old)
	c.Delete(ocisim.Under[core.SecurityRule](c, old)[0])
	rule := c.AllowTCP(old, ocisim.Anywhere, 443, "HTTPS")

	bed.Tfsync("import").Want(0).
		WantOutput("13 bound", "recreated oci_core_network_security_group_security_rule", `"No changes"`)
	files := bed.Files()
	_, left := files["imports.tf"]
	if left || !strings.Contains(files["tfsync.lock.json"], *rule.Id) ||
		!strings.Contains(files["import.sh"], *rule.Id) {
		t.Errorf("imports.tf is left (%v), or the lock file or import.sh lacks the new ID", left)
	}
	bed.Tfsync("import").Want(0).WantOutput("0 bound", "State: unchanged", `"No changes"`)
	if diff := cmp.Diff(files, bed.Files()); diff != "" {
		t.Errorf("a second import changed files: %s", diff)
	}
}

func TestRepairFollowsARecreatedVCNOnARemoteState(t *testing.T) {
	t.Parallel()
	e := handWritten(t, "terraform")
	e.Replace("main.tf", `resource "null_resource" "other" {}`, "")
	e.Replace("main.tf", `toset(["web-1"])`, "toset([])")
	e.Write("default.tf", `resource "oci_core_default_dhcp_options" "main" {
  manage_default_resource_id = oci_core_vcn.main.default_dhcp_options_id
  options {
    type = "DomainNameServer"
    server_type = "VcnLocalPlusInternet"
  }
}
`)
	useHTTP(e.Bed)
	must(t, os.Rename(e.Path("terraform.tfvars"), e.Path("prod.tfvars")))
	e.Tfsync("import").Want(1).WantOutput("No value for required variable", "-var-file")
	run(e.Bed, 0, nil, "import", "--", "-var-file=prod.tfvars")

	e.app.Terminate(e.server)
	e.app.DeleteVCN(ocisim.Find[core.Vcn](e.app, *ocisim.Find[core.Subnet](e.app, "web").VcnId))
	e.app.CreateSubnet(e.app.CreateVCN("main", "10.0.0.0/16", "main"),
		&core.Subnet{DisplayName: new("web"), CidrBlock: new("10.0.1.0/24")})
	e.addGroup()
	run(e.Bed, 0, map[string]string{
		"oci_core_vcn.main": "recreated", "oci_core_subnet.tier[0]": "recreated",
		"oci_core_default_dhcp_options.main": "recreated", groupAt: "recreated", ruleAt: "recreated",
	}, "repair", "--yes", "--", "-var-file=prod.tfvars")
	creates := slices.DeleteFunc(testbed.Actions(e.Plan("-var-file=prod.tfvars")), func(action string) bool {
		return strings.HasPrefix(action, "update")
	})
	if len(creates) > 0 {
		t.Errorf("the plan still has %v", creates)
	}

	t.Log("credentials for another tenancy")
	stranger := testbed.New(t, nil, testbed.WithSim(ocisim.Options{Name: "other"})).In(e.Dir)
	stranger.Tfsync("repair", "--yes").Want(1).WantOutput("no resource in the state lies in a compartment of tenancy")
}

package explain_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/explain"
	"github.com/tfsync/tfsync/internal/explain/explaintest"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

func withBothTools(t *testing.T, test func(t *testing.T, tool string)) {
	for _, tool := range []string{"terraform", "tofu"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			test(t, tool)
		})
	}
}

func summaries(findings []*explain.Finding) (lines []string) {
	for _, f := range findings {
		file, _, _ := strings.Cut(f.Location, ":")
		lines = append(lines, fmt.Sprintf("%s %s: %s", f.Kind, file, strings.Join(f.Affected, " ")))
	}
	return lines
}

// findings runs explain, and wants exactly these findings: "kind file: affected".
func findings(bed *testbed.Bed, args []string, want ...string) (report explain.Report) {
	bed.T.Helper()
	result := bed.Tfsync(append([]string{"explain", "--json"}, args...)...).Want(min(len(want), 1) * 2)
	result.JSON(&report)
	if i := slices.Index(args, "--plan"); i >= 0 && strings.HasSuffix(args[i+1], ".json") {
		wantAllMentioned(bed, args[i+1], result)
	}
	got := summaries(report.Findings)
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		bed.T.Errorf("findings (-want +got):\n%s\n%s", diff, result.Stderr)
	}
	return report
}

// wantAllMentioned wants each change of a plan in a finding or among the user's own edits.
func wantAllMentioned(bed *testbed.Bed, planFile string, result testbed.Result) {
	bed.T.Helper()
	var plan tfjson.Plan
	if err := json.Unmarshal([]byte(bed.Read(planFile)), &plan); err != nil {
		bed.T.Fatal(err)
	}
	if missed := explaintest.Unmentioned(&plan, []byte(result.Stdout)); len(missed) > 0 {
		bed.T.Errorf("explain does not mention %q", missed)
	}
}

// commands returns the command lines in the fix of the first finding of a kind.
func commands(t *testing.T, report explain.Report, kind explain.Kind, tool string) (lines []string) {
	t.Helper()
	for _, f := range report.Findings {
		for line := range strings.SplitSeq(f.Fix, "\n") {
			if command, ok := strings.CutPrefix(line, "  "+tool+" "); ok && f.Kind == kind {
				lines = append(lines, command)
			}
		}
		if lines != nil {
			return lines
		}
	}
	t.Fatalf("no %s finding has a command", kind)
	return nil
}

// editCode makes the edits that spring traps, and some that are simply meant.
func (e *estate) editCode() {
	e.Replace("network.tf", "[22, 443]", "[22, 443, 8443]")
	e.Replace("network.tf", `for_each = ["0.0.0.0/0"]`, `for_each = []`)
	e.Replace("network.tf", `old = "EXACT_MATCH"`, `old = "PREFIX_MATCH"`)
	e.Replace("network.tf", `{ role = "exit" }`, `{ owner = "net" }`)
	e.Replace("servers.tf", `user_data = var.boot_script, motd = "hello" }`,
		`user_data = "${var.boot_script}Cg==", motd = "changed" }

  is_pv_encryption_in_transit_enabled = true`)
}

// useConsole makes the changes outside Terraform.
func (e *estate) useConsole() {
	c := e.app
	e.addImage("golden-2")
	c.Delete(ocisim.Find[core.Subnet](c, "spare"))
	e.ids["spare"] = *e.addSpareSubnet().Id
	ocisim.Edit(c, "cluster", func(list *core.SecurityList) {
		list.IngressSecurityRules = append(list.IngressSecurityRules, ocisim.IngressTCP("10.0.9.0/24", 30080))
	})
	ocisim.Edit(c, "main", func(vcn *core.Vcn) {
		maps.Copy(vcn.DefinedTags, ocisim.Tags("Oracle-Tags", "CreatedBy", "ana"))
	})
	vnic := c.PrimaryVNIC(ocisim.Edit(c, "tuned", func(server *core.Instance) {
		server.AgentConfig = ocisim.Plugins("Vulnerability Scanning", "ENABLED", "Bastion", "DISABLED")
	}))
	vnic.FreeformTags["cost centre"] = "${42}"
	c.Save(vnic)
}

// unsetInState leaves an attribute null, as a create does when the code omits it.
func (e *estate) unsetInState(name, attribute string) {
	var state model.Object
	if err := json.Unmarshal([]byte(e.Read("terraform.tfstate")), &state); err != nil {
		e.T.Fatal(err)
	}
	for _, r := range model.List(state, "resources") {
		if attrs, _ := model.Get(r, "instances.0.attributes").(model.Object); model.Text(r, "name") == name {
			attrs[attribute] = nil
		}
	}
	text, err := json.Marshal(state)
	if err != nil {
		e.T.Fatal(err)
	}
	e.Write("terraform.tfstate", string(text))
}

const (
	held     = `module.held["held-1"].oci_core_instance.this module.held["held-2"].oci_core_instance.this`
	operator = "module.operator.oci_core_instance.this"
	ruleSet  = `oci_load_balancer_rule_set.redirects["old"]`
)

func TestEachTrapIsFoundAndFixed(t *testing.T) {
	withBothTools(t, func(t *testing.T, tool string) {
		e := newEstate(t, tool)
		// The plan is just as empty after a host has been rebuilt.
		findings(e.Bed, nil, "stale-provisioner operator.tf: null_resource.tools",
			"stale-provisioner operator.tf: terraform_data.agent")

		e.editCode()
		e.useConsole()
		e.unsetInState("pinned", "extended_metadata")
		before := e.Files()
		patch := e.Home + "/fix.patch"
		report := findings(e.Bed, []string{"--patch", patch, "--", "-replace=" + operator},
			"deferred-read lookups.tf: "+held+" oci_core_instance.lookup oci_core_volume_attachment.data",
			"moving-input servers.tf: oci_core_instance.bastion",
			"forced servers.tf: oci_core_instance.booted",
			"forced servers.tf: oci_core_instance.booted",
			"replaced modules/server/main.tf: "+operator+" terraform_data.agent terraform_data.follows",
			"lost-setting network.tf: oci_core_security_list.cluster",
			"lost-setting network.tf: oci_core_internet_gateway.internet",
			"lost-setting servers.tf: oci_core_instance.tuned",
			"lost-setting servers.tf: oci_core_instance.tuned",
			"stale-provisioner operator.tf: null_resource.tools",
			"stale-provisioner operator.tf: terraform_data.agent",
			"hidden-change network.tf: "+ruleSet,
			"recreated network.tf: oci_core_subnet.spare",
			"noise network.tf: oci_core_security_list.web",
			"noise network.tf: oci_core_vcn.main",
			"noise servers.tf: oci_core_instance.pinned",
		)
		if diff := cmp.Diff(before, e.Files()); diff != "" {
			t.Errorf("explain changed the folder:\n%s", diff)
		}
		var text strings.Builder
		if err := report.Write(&text); err != nil {
			t.Fatal(err)
		}
		t.Log(text.String())
		for _, want := range []string{
			"lookups.tf:9", "create_vnic_details[0].subnet_id becomes unknown", "items.conditions.operator",
			e.ids["spare"], "tfsync repair", "min = 8443",
		} {
			if !strings.Contains(text.String(), want) {
				t.Errorf("the findings do not say %q", want)
			}
		}
		if strings.Contains(text.String()+e.Read(patch), ocisim.UserData()) {
			t.Error("user_data is printed")
		}
		explainSavedPlan(e, report)
		followFixes(t, e, report, patch)
	})
}

// explainSavedPlan wants the same findings from a saved plan as from the folder,
// less those that it says it skipped.
func explainSavedPlan(e *estate, whole explain.Report) {
	without := func(kinds ...explain.Kind) []string {
		return summaries(slices.DeleteFunc(slices.Clone(whole.Findings),
			func(f *explain.Finding) bool { return slices.Contains(kinds, f.Kind) }))
	}
	saved := e.Home + "/saved"
	e.Terraform("plan", "-out="+saved, "-replace="+operator).Want(0)
	e.Write(saved+".json", e.Terraform("show", "-json", saved).Want(0).Stdout)
	findings(e.Bed, []string{"--plan", saved}, without()...)

	offline := e.In(e.Dir)
	offline.Setenv("OCI_CONFIG_FILE", e.Home+"/absent")
	offline.Setenv("HOME", e.T.TempDir())
	calls := e.Sim.TotalCalls()
	skipped := findings(offline, []string{"--plan", saved + ".json"}, without(explain.Recreated)...).Skipped
	if len(skipped) != 1 || !strings.Contains(skipped[0], "recreated") {
		e.T.Errorf("skipped: %q", skipped)
	}
	offline.In(e.T.TempDir()).Tfsync("explain", "--plan", saved+".json").Want(2).
		WantOutput("Remove the depends_on of module.held", "oci_core_volume_attachment.data", "moving-input",
			"lost-setting", "code is not in this folder")
	if e.Sim.TotalCalls() != calls {
		e.T.Error("the tenancy was called without credentials")
	}
}

// followFixes does what each finding advises. Only the edits that were meant are then left in the plan.
func followFixes(t *testing.T, e *estate, report explain.Report, patch string) {
	e.Run(e.Command("git", "apply", patch)).Want(0)
	e.Tfsync("repair", "--yes").WantOutput(e.ids["spare"])
	// Neither apply writes to the cloud.
	e.Terraform(strings.Fields(commands(t, report, explain.Noise, e.Tool)[0] + " -auto-approve")...).Want(0)
	e.Terraform("apply", "-auto-approve", "-target=null_resource.tools", "-target=terraform_data.agent").Want(0)
	// Another argument of the same block forces the hidden change.
	e.Replace("network.tf", "response_code = 301", `response_code = 301
    description   = each.key == "old" ? "by prefix" : null`)

	rebuilt := []string{operator, "null_resource.tools", "terraform_data.agent", "terraform_data.follows"}
	want := []string{"update oci_core_security_list.web", "update oci_core_security_list.tidy", "update " + ruleSet,
		"update oci_core_instance.booted", "update oci_core_internet_gateway.internet"}
	for _, address := range rebuilt {
		want = append(want, "replace "+address)
	}
	e.Terraform("plan", "-out="+e.Home+"/fixed", "-replace="+operator).Want(0)
	e.Write(e.Home+"/fixed.json", e.Terraform("show", "-json", e.Home+"/fixed").Want(0).Stdout)
	var plan tfjson.Plan
	if err := json.Unmarshal([]byte(e.Read(e.Home+"/fixed.json")), &plan); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), testbed.Actions(&plan)); diff != "" {
		t.Errorf("plan after the fixes (-want +got):\n%s", diff)
	}
	for _, c := range plan.ResourceChanges {
		if c.Address == ruleSet && model.Text(c.Change.After, "items.0.conditions.0.operator") != "PREFIX_MATCH" {
			t.Errorf("the hidden change is still not sent: %v", c.Change.After)
		}
	}
	findings(e.Bed, []string{"--plan", e.Home + "/fixed.json"},
		"replaced modules/server/main.tf: "+strings.Join(rebuilt, " "),
		"noise network.tf: oci_core_security_list.web")
}

func TestEmptyTargetAndPreventDestroy(t *testing.T) {
	t.Parallel()
	e := newEstate(t, "terraform")
	e.Replace("lookups.tf", `name        = "free"`, `name        = "renamed"`)
	report := findings(e.Bed, []string{"--", "-target=oci_core_instance.this", "-target", "oci_core_vcn.main"},
		"empty-target modules/server/main.tf: module.free.oci_core_instance.this "+held+" "+operator)
	e.Sh("-c", "terraform "+commands(t, report, explain.EmptyTarget, e.Tool)[0]+" -no-color").Want(0).
		WantOutput(`"free" -> "renamed"`)

	// A plan that fails over prevent_destroy is explained like any other.
	e.Replace("lookups.tf", `resource "oci_core_instance" "lookup" {`, `resource "oci_core_instance" "lookup" {
  lifecycle { prevent_destroy = true }`)
	e.Replace("network.tf", "[22, 443]", "[22]")
	e.Tfsync("explain", "--", "-target=oci_core_instance.lookup").Want(2).
		WantOutput("deferred-read at lookups.tf", "before it failed")
}

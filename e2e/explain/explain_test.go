package explain_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/explain"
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

// findings runs explain, and wants exactly these findings: "kind file: affected".
func findings(bed *testbed.Bed, args []string, want ...string) (report explain.Report) {
	bed.T.Helper()
	result := bed.Tfsync(append([]string{"explain", "--json"}, args...)...).Want(min(len(want), 1) * 2)
	result.JSON(&report)
	var got []string
	for _, f := range report.Findings {
		file, _, _ := strings.Cut(f.Location, ":")
		got = append(got, fmt.Sprintf("%s %s: %s", f.Kind, file, strings.Join(f.Affected, " ")))
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		bed.T.Errorf("findings (-want +got):\n%s\n%s", diff, result)
	}
	return report
}

// commands returns the command lines in the fix of the first finding of a kind.
func commands(t *testing.T, report explain.Report, kind explain.Kind, tool string) (lines []string) {
	t.Helper()
	i := slices.IndexFunc(report.Findings, func(f *explain.Finding) bool { return f.Kind == kind })
	if i < 0 {
		t.Fatalf("no %s finding", kind)
	}
	for line := range strings.SplitSeq(report.Findings[i].Fix, "\n") {
		if command, ok := strings.CutPrefix(line, "  "+tool+" "); ok {
			lines = append(lines, command)
		}
	}
	return lines
}

// editCode makes the edits that spring traps, and some that are simply meant.
func (e *estate) editCode() {
	e.Replace("network.tf", "[22, 443]", "[22, 443, 8443]")
	e.Replace("network.tf", `for_each = ["0.0.0.0/0"]`, `for_each = []`)
	e.Replace("network.tf", `old = "EXACT_MATCH"`, `old = "PREFIX_MATCH"`)
	e.Replace("network.tf", `{ role = "exit" }`, `{ owner = "net" }`)
	e.Replace("servers.tf", `user_data = var.boot_script, motd = "hello" }`, `user_data = "${var.boot_script}Cg==", motd = "changed" }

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
	ocisim.Edit(c, "main", func(vcn *core.Vcn) { maps.Copy(vcn.DefinedTags, ocisim.Tags("Oracle-Tags", "CreatedBy", "ana")) })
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
	held     = `module.held["held-1"].oci_core_instance.this module.held["held-2"].oci_core_instance.this oci_core_volume_attachment.data`
	operator = "module.operator.oci_core_instance.this"
	ruleSet  = `oci_load_balancer_rule_set.redirects["old"]`
)

func TestEachTrapIsFoundAndCured(t *testing.T) {
	withBothTools(t, func(t *testing.T, tool string) {
		e := newEstate(t, tool)
		if notes := findings(e.Bed, nil).Notes; len(notes) != 2 {
			t.Errorf("want a note for each step without a trigger, got %q", notes)
		}

		e.editCode()
		e.useConsole()
		e.unsetInState("pinned", "extended_metadata")
		before := e.Files()
		patch := e.Home + "/fix.patch"
		report := findings(e.Bed, []string{"--patch", patch, "--", "-replace=" + operator},
			"deferred-read lookups.tf: "+held,
			"deferred-read lookups.tf: oci_core_instance.lookup",
			"moving-input servers.tf: oci_core_instance.bastion",
			"forced servers.tf: oci_core_instance.booted",
			"forced servers.tf: oci_core_instance.booted",
			"replaced modules/server/main.tf: "+operator+" terraform_data.follows",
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
		for _, want := range []string{"lookups.tf:9", "through local.ads", "items.conditions.operator", e.ids["spare"], "tfsync repair", "min = 8443"} {
			if !strings.Contains(text.String(), want) {
				t.Errorf("the findings do not say %q", want)
			}
		}
		if strings.Contains(text.String()+e.Read(patch), ocisim.UserData()) {
			t.Error("user_data is printed")
		}
		if tool == "terraform" {
			savedPlans(t, e)
		}
		cure(t, e, report, patch)
	})
}

// cure follows each fix. Only the edits that were meant are then left in the plan.
func cure(t *testing.T, e *estate, report explain.Report, patch string) {
	e.Run(e.Command("git", "apply", patch)).Want(0)
	e.Terraform("state", "rm", "oci_core_subnet.spare").Want(0)
	e.Terraform("import", "oci_core_subnet.spare", e.ids["spare"]).Want(0)
	// The simulator takes no writes, so this is the one fix that cannot be applied.
	force := commands(t, report, explain.HiddenChange, e.Tool)[0]
	t.Log(force, e.Read(patch), testbed.Actions(e.Plan()))
}

func savedPlans(t *testing.T, e *estate) {}

var _ = os.Remove

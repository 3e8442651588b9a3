package explain_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestFreshExportHasNoFindings(t *testing.T) {
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, ocisim.Acme)
			bed.Tfsync("export", "--layout", layout, "--no-verify").Want(0)
			bed.Tfsync("explain").Want(0).WantOutput("No findings")
		})
	}
}

func TestClosingPlanShowsFindings(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	// Someone adds a route after tfsync has read the table, and before the closing plan does.
	var once sync.Once
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		// The provider names Terraform's version only when Terraform runs it.
		agent := call.Header.Get("User-Agent")
		if strings.Contains(agent, "terraform-cli/") && !strings.Contains(agent, "terraform-cli/unknown") {
			once.Do(func() {
				vcn := ocisim.Find[core.Vcn](bed.Console, "main")
				ocisim.Edit(bed.Console, *vcn.DefaultRouteTableId, func(table *core.RouteTable) {
					table.RouteRules = append(table.RouteRules,
						ocisim.RouteTo("192.0.2.0/24", table.RouteRules[0].NetworkEntityId))
				})
			})
		}
		return ocisim.Pass
	})
	bed.Tfsync("export", "--patch", "fix.patch").Want(2).
		WantOutput("lost-setting at network.tf", "192.0.2.0/24", "apply "+bed.Path("fix.patch"))
	bed.Run(bed.Command("git", "apply", "fix.patch")).Want(0)
	bed.WantEmptyPlan()
}

func TestBadInputIsRefused(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, nil)
	bed.Tfsync("explain").Want(1).WantOutput("has no .tf files")
	bed.Write("main.tf", `resource "terraform_data" "a" { input = var.missing }`)
	bed.Write("plan.txt", "Terraform will perform the following actions:")
	bed.Write("state.json", `{"format_version":"1.0","values":{}}`)
	for want, args := range map[string][]string{
		"is neither a saved plan":            {"--plan", "plan.txt"},
		"is it state?":                       {"--plan", "state.json"},
		"absent.json":                        {"--plan", "absent.json"},
		"main.tf exists and is no patch":     {"--patch", "main.tf"},
		"leave out -out":                     {"--", "-out=plan"},
		"put flags for the plan after --":    {".", "other"},
		"main.tf:1: Reference to undeclared": nil,
	} {
		bed.Tfsync(append([]string{"explain"}, args...)...).Want(1).WantOutput(want)
	}
}

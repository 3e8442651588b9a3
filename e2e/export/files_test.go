package export

import (
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/cloudguard"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/events"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestFortyCompartmentsGiveNoLongFile(t *testing.T) {
	for layout, extension := range map[string]string{"hcl": ".tf", "tfvars": ".auto.tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, ocisim.Generate(ocisim.ManyCompartments, 400, 1))
			bed.Tfsync("export", "--layout", layout, "--no-verify", "--service", "network", "--service", "identity").
				Want(0)
			networks, total := 0, 0
			for name, text := range bed.Files() {
				lines := strings.Count(text, "\n")
				if isCode(name) && lines > 2000 {
					t.Errorf("%s has %d lines", name, lines)
				}
				if strings.HasSuffix(name, "-network"+extension) {
					networks++
					total += lines
				}
			}
			if networks != 40 || total <= 2000 {
				t.Errorf("%d compartments have a network file, with %d lines in all", networks, total)
			}
		})
	}
}

// addRecipe adds JSON whose keys are not sorted, in an argument that the provider compares as JSON.
func addRecipe(c ocisim.Console) {
	const detector = "IAAS_CONFIGURATION_DETECTOR"
	ocisim.Add(c, &cloudguard.DetectorRecipe{
		DisplayName: new("buckets"), Owner: "CUSTOMER", Detector: detector, SystemTags: map[string]map[string]any{},
		SourceDetectorRecipeId: new(c.OCID("cloudguarddetectorrecipe")),
		DetectorRules: []cloudguard.DetectorRecipeDetectorRule{{
			DetectorRuleId: new("BUCKET_IS_PUBLIC"), Detector: detector, ServiceType: new("Storage"),
			ResourceType: new("Bucket"),
			Details: &cloudguard.DetectorDetails{
				IsEnabled: new(true), RiskLevel: "CRITICAL", Condition: regionIs("iad"),
			},
		}},
	})
}

func regionIs(name string) cloudguard.Condition {
	return cloudguard.SimpleCondition{Parameter: new("region"), Operator: "IN", Value: &name, ValueType: "CUSTOM"}
}

// One export and one sync, each with its plan, judge the files and the forms of text together.
func TestFilesByCompartmentPlanEmptyAndGrow(t *testing.T) {
	const note = "costs ${5}\n  %{ or so }\nEOT\n"
	fixture := func(s *ocisim.Sim) {
		ocisim.Small(s)
		vcn := ocisim.Find[core.Vcn](s.Console(), "main")
		ocisim.Edit(s.Console(), "web-1", func(i *core.Instance) {
			i.FreeformTags = map[string]string{"a": note, "b": "x\ny"}
		})
		addRecipe(s.Console().Beside(vcn))
		ocisim.Add(s.Console().Beside(vcn), &events.Rule{
			DisplayName: new("deleted"), IsEnabled: new(true),
			Condition: new(`{"data":{"name":"${x}"},"eventType":["deletevcn"]}`),
			Actions: &events.ActionList{Actions: []events.Action{events.NotificationServiceAction{
				Id: new("ocid1.eventaction.oc1..a"), IsEnabled: new(true), TopicId: new("ocid1.onstopic.oc1..t"),
			}}},
		})
	}
	for _, c := range []struct{ layout, tool, extension, document string }{
		{"hcl", "terraform", ".tf", "condition = jsonencode({"},
		{"tfvars", "terraform-oldest", ".auto.tfvars", "condition = {"},
	} {
		t.Run(c.layout, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, fixture, testbed.WithTool(c.tool))
			wantIn := func(file string, texts ...string) {
				t.Helper()
				for _, text := range texts {
					if !strings.Contains(bed.Read(file), text) {
						t.Errorf("%s lacks %q:\n%s", file, text, bed.Read(file))
					}
				}
			}
			bed.Write(".gitattributes", "*.xlsx binary\n")
			bed.Tfsync("export", "--files", "team").Want(1).WantOutput("use service or compartment")
			bed.Tfsync("export", "--layout", c.layout, "--files", "compartment").Want(0).WantOutput("No changes")
			wantIn("app-compute"+c.extension, "<<-EOT_2\n", "costs $${5}\n")
			wantIn("app-monitoring"+c.extension, c.document)
			wantIn("app-cloudguard"+c.extension, c.document)
			wantIn("README.md", "`<compartment>-<service>"+c.extension+"`")
			wantIn(".gitattributes", "*.xlsx binary\n", "*.tf text eol=lf\n")
			bed.Tfsync("export", "--files", "service").Want(1).WantOutput("cannot have its files by service")

			bed.Sh("-c", "mv app-network"+c.extension+" mine"+c.extension).Want(0)
			bed.Replace("app-monitoring"+c.extension, `["deletevcn"]`, `["deletevcn"] # ask Ann`)
			vcn := ocisim.Find[core.Vcn](bed.Console, "main")
			bed.Console.Beside(vcn).CreateSubnet(vcn,
				&core.Subnet{DisplayName: new("added"), CidrBlock: new("10.0.9.0/24")})
			bed.Console.Compartment("lab", "A new team").CreateVCN("trial", "10.8.0.0/16", "trial")
			ocisim.Edit(bed.Console, "deleted", func(r *events.Rule) {
				r.Condition = new(`{"data":{"name":"y"},"eventType":["deletevcn"]}`)
			})
			ocisim.Edit(bed.Console, "buckets", func(r *cloudguard.DetectorRecipe) {
				r.DetectorRules[0].Details.Condition = regionIs("phx")
			})
			bed.Tfsync("sync", "--yes").Want(0).WantOutput("No changes")
			bed.Tfsync("status").Want(0)
			wantIn("app-cloudguard"+c.extension, `= "phx"`)
			wantIn("mine"+c.extension, "10.0.9.0/24")
			wantIn("lab-network"+c.extension, "10.8.0.0/16")
			wantIn("app-monitoring"+c.extension, `name = "y"`, "# ask Ann")

			if c.layout == "tfvars" {
				bed.Replace("lab-network.auto.tfvars", "trial = {", "main = {")
				bed.Terraform("plan", "-refresh=false").Want(1).WantOutput("Duplicate object key")
			}
		})
	}
}

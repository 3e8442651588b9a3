package explain_test

import (
	"slices"
	"testing"

	"github.com/tfsync/tfsync/internal/explain"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestUnknownKeysAreStagedAndFixed(t *testing.T) {
	withBothTools(t, func(t *testing.T, tool string) {
		bed := testbed.New(t, nil, testbed.WithTool(tool))
		bed.Setenv("TF_VAR_compartment", bed.Sim.TenancyID())
		bed.CopySample("handwritten/keys")
		bed.Init()
		report := findings(bed, []string{"--patch", bed.Home + "/fix.patch"},
			"unknown-for-each modules/rules/main.tf: module.rules.terraform_data.gateway",
			"unknown-for-each modules/rules/main.tf: module.rules.oci_core_route_table.private")

		// The lasting fix needs no stages.
		bed.Run(bed.Command("git", "apply", bed.Home+"/fix.patch")).Want(0)
		findings(bed, nil)
		bed.Run(bed.Command("git", "apply", "--reverse", bed.Home+"/fix.patch")).Want(0)

		stages := commands(t, report, explain.UnknownForEach, tool)
		want := []string{
			"apply -target=module.network.terraform_data.vcn", "apply -target=module.rules.terraform_data.gateway",
			"apply",
		}
		if !slices.Equal(stages, want) {
			t.Fatalf("stages %q, want %q", stages, want)
		}
		for _, stage := range stages[:2] {
			bed.Sh("-c", tool+" "+stage+" -auto-approve").Want(0)
		}
		findings(bed, nil)
	})
}

package explain

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/tf/plan"
)

// Unplanned says which destroys prevent_destroy has stopped and the failed plan
// does not hold, so that their causes cannot be found. Terraform 1.5 leaves them out.
func Unplanned(failed *tfjson.Plan, errors []tfjson.Diagnostic) (skipped []string) {
	changes := plan.Summarize(failed).Changes
	for _, address := range plan.Prevented(errors) {
		if !slices.ContainsFunc(changes, func(c plan.Change) bool { return c.Address == address }) {
			skipped = append(skipped, "Why the plan destroys "+address+": prevent_destroy stops this release "+
				"of Terraform before it records that. Turn it off for one run of explain, which applies nothing.")
		}
	}
	return skipped
}

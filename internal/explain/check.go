package explain

import (
	"errors"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

// Check refuses JSON that reads as a plan but is none. State has the same
// header, and would pass for a plan with nothing to explain.
func Check(plan *tfjson.Plan) error {
	if plan.PlannedValues == nil && plan.ResourceChanges == nil && plan.Config == nil {
		return errors.New("it has no planned values; is it state?")
	}
	if slices.ContainsFunc(slices.Concat(plan.ResourceChanges, plan.ResourceDrift), func(c *tfjson.ResourceChange) bool {
		return c == nil || c.Change == nil || len(c.Change.Actions) == 0
	}) {
		return errors.New("one of its resources has no actions")
	}
	return nil
}

// Declares reports whether a plan can have come from this code: whether the
// code has anything that the plan's root module has.
func (c *Code) Declares(plan *tfjson.Plan) bool {
	if plan.Config == nil || plan.Config.RootModule == nil {
		return true
	}
	root := plan.Config.RootModule
	for name := range root.ModuleCalls {
		if c.root.Calls[name] != nil {
			return true
		}
	}
	return len(root.ModuleCalls)+len(root.Resources) == 0 ||
		slices.ContainsFunc(root.Resources, func(r *tfjson.ConfigResource) bool { return r != nil && c.root.Resources[r.Address] != nil })
}

package explain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Targets returns the -target addresses among a plan's flags. It refuses the
// flags that would write something, or leave no plan to read.
func Targets(flags []string) (targets []string, err error) {
	for i, arg := range flags {
		if !strings.HasPrefix(arg, "-") {
			continue
		}
		switch name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "="); name {
		case "out", "generate-config-out", "json", "json-into":
			return nil, fmt.Errorf("explain writes no file and makes its own plan: leave out -%s", name)
		case "target":
			if !hasValue && i+1 < len(flags) {
				value = flags[i+1]
			}
			if value == "" {
				return nil, errors.New("-target needs an address")
			}
			targets = append(targets, value)
		}
	}
	return targets, nil
}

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

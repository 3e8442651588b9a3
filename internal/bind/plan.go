package bind

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/explain"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/state"
)

const noteUnseen = "it exists, but Terraform does not find it: check the credentials and region in the code's provider block"

// create is an OCI resource that a plan creates. What is unknown is absent from after.
type create struct {
	address model.Address
	after   model.Object
}

func createsIn(plan *tfjson.Plan) (creates []create) {
	for _, rc := range plan.ResourceChanges {
		if !rc.Change.Actions.Create() {
			continue
		}
		if addr, err := model.ParseAddress(rc.Address); err == nil && state.IsOCI(addr) {
			after, _ := rc.Change.After.(model.Object)
			creates = append(creates, create{addr, after})
		}
	}
	return creates
}

// dependenciesIn returns what each resource depends on, as the refresh recorded it.
func dependenciesIn(plan *tfjson.Plan) map[string][]string {
	found := map[string][]string{}
	for _, r := range priorResources(plan) {
		found[r.Address] = r.DependsOn
	}
	return found
}

// priorResources lists the refreshed state that a plan starts from.
func priorResources(plan *tfjson.Plan) (resources []*tfjson.StateResource) {
	if plan.PriorState == nil || plan.PriorState.Values == nil {
		return nil
	}
	for modules := []*tfjson.StateModule{plan.PriorState.Values.RootModule}; len(modules) > 0; modules = modules[1:] {
		if m := modules[0]; m != nil {
			resources, modules = append(resources, m.Resources...), append(modules, m.ChildModules...)
		}
	}
	return resources
}

// withholdUnsafe takes back the bindings that a plan speaks against, and reports
// whether there were any.
func (b *binder) withholdUnsafe(plan *tfjson.Plan, failure *exec.Error) bool {
	was, withheld := len(b.bound), len(b.result.Withheld)
	judged := map[model.Address]bool{}
	for _, rc := range plan.ResourceChanges {
		// A moved block may have taken the entry elsewhere.
		addr, err := model.ParseAddress(rc.PreviousAddress)
		if err != nil {
			addr, _ = model.ParseAddress(rc.Address)
		}
		if _, ok := b.bound[addr]; ok && rc.DeposedKey == "" {
			judged[addr] = true
			b.judge(addr, rc)
		}
	}
	if failure != nil {
		for _, d := range failure.Diagnostics {
			// Such a replacement is an error, and may be missing from the plan.
			name, _, guarded := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(d.Detail, "Resource "), "instance "), " has ")
			if addr, err := model.ParseAddress(name); err == nil && guarded && strings.Contains(d.Detail, "prevent_destroy") {
				b.withhold(addr, "the code would replace it, which its prevent_destroy forbids")
			}
		}
	}
	if len(b.result.Withheld) > withheld && b.result.Evidence == nil {
		b.result.Evidence = plan
	}
	for _, addr := range b.order {
		// It may have failed on the way, or TF_CLI_ARGS may hold a -target.
		if !judged[addr] {
			b.withhold(addr, "the plan does not reach it, so it cannot show that this is safe")
		}
	}
	return len(b.bound) < was
}

func (b *binder) judge(addr model.Address, rc *tfjson.ResourceChange) {
	binding := b.bound[addr]
	switch actions := rc.Change.Actions; {
	case actions.Delete() || actions.Forget():
		b.unbind(addr)
		if delete(b.changes, addr); !binding.optional {
			b.report(merge.Conflict, addr, binding.Live.Object.ID, "the code has no such address, so an apply would destroy the object: add it to the code, or drop the import")
		}
	case actions.Create():
		b.unbind(addr)
		b.report(merge.Unknown, addr, binding.Live.Object.ID, noteUnseen)
	case b.AllowReplace:
	default:
		paths, destroys := explain.Destroys(rc)
		if !destroys {
			return
		}
		names := make([]string, len(paths))
		for i, at := range paths {
			names[i] = at.String()
		}
		why := "Terraform would then replace the live object"
		if !actions.Replace() {
			why = "Terraform would then wipe its boot volume"
		}
		if len(names) > 0 {
			slices.Sort(names)
			why += ", over " + strings.Join(slices.Compact(names), ", ")
		}
		b.withhold(addr, why)
	}
}

func (b *binder) withhold(addr model.Address, why string) {
	if _, ok := b.bound[addr]; !ok {
		return
	}
	b.unbind(addr)
	c := b.changes[addr]
	if c.Note = "withheld: " + why; c.Kind == merge.New {
		c.Kind = merge.Conflict
	}
	b.changes[addr], b.result.Withheld = c, append(b.result.Withheld, addr)
}

// unbind leaves the object spoken for, so that no other address is offered it.
func (b *binder) unbind(addr model.Address) {
	delete(b.bound, addr)
	b.tx.State.Restore(addr, b.tx.Before)
}

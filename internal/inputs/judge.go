package inputs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/plan"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Objection says what a trial plan of a decision holds against its edits, or is "". An edit
// must remove its difference, and add nothing to the plan.
//
// Without is the trial of the same folder without any of the edits.
func (d *Decision) Objection(trial, without bind.Trial, schemas schema.Source) string {
	if trial.Failure != nil {
		return secret.Redact("with the edit, " + trial.Failure.Error())
	}
	earlier := plan.ByAddress(without.Plan)
	for _, change := range trial.Plan.ResourceChanges {
		addr, err := model.ParseAddress(change.Address)
		action := plan.ActionOf(change)
		if err != nil || action == plan.NoOp || action == plan.Read {
			continue
		}
		baseline := earlierChange{change: earlier[cmp.Or(d.formerly[addr], addr)]}
		baseline.unreached = baseline.change == nil && without.Failure != nil
		if why := d.objectionTo(addr, change, baseline, schemas(addr.Type)); why != "" {
			return "the plan would then " + why
		}
	}
	return ""
}

// earlierChange is what the plan without any edits does to an address.
type earlierChange struct {
	change *tfjson.ResourceChange
	// unreached says that the plan failed before it got there, so that only the findings can tell.
	unreached bool
}

func (d *Decision) objectionTo(
	addr model.Address, change *tfjson.ResourceChange, earlier earlierChange, block *schema.Block,
) string {
	was := earlier.change
	unreached := earlier.unreached
	action := plan.ActionOf(change)
	open, isOpen := d.unsettled(addr)
	_, isBound := d.Binding[addr]
	switch {
	case action == plan.Update:
	case !isBound && action == plan.ActionOf(was):
		return ""
	case !isBound && isOpen && unreached && action != plan.Replace:
		return ""
	default:
		return fmt.Sprintf("%s %s", action, addr)
	}
	known := editsIn(was, block)
	for _, edit := range editsIn(change, block) {
		if touches(open, edit.Path[:1]) && (unreached || isBound || d.isRejected(addr)) {
			continue
		}
		isWritten := slices.ContainsFunc(d.written[addr], func(at model.Path) bool { return at.Overlaps(edit.Path) })
		wasThere := slices.ContainsFunc(known, func(old merge.Attribute) bool { return repeats(block, edit, old) })
		if isWritten && !touches(open, edit.Path[:1]) || !wasThere && (!isBound || was == nil) {
			return fmt.Sprintf("change %s of %s", edit.Path, addr)
		}
	}
	return ""
}

// unsettled returns the differences that the findings leave at an address, and reports whether there is any finding.
func (d *Decision) unsettled(addr model.Address) (open []merge.Attribute, isOpen bool) {
	for _, at := range []model.Address{addr, d.formerly[addr]} {
		change := d.Set.Changes[at]
		if change == nil {
			continue
		}
		isOpen = isOpen || change.State.Action == project.Stage
		for _, finding := range change.Findings {
			if finding.Standing != merge.Settled {
				open = append(open, finding.Attributes...)
				isOpen = true
			}
		}
	}
	return open, isOpen
}

func (d *Decision) isRejected(addr model.Address) bool { return slices.Contains(d.rejected, addr) }

// editsIn lists what a plan's entry, which may be nil, does to the arguments of an object that exists.
func editsIn(change *tfjson.ResourceChange, block *schema.Block) []merge.Attribute {
	if plan.ActionOf(change) == plan.NoOp {
		return nil
	}
	before, after := plan.Objects(change)
	if before == nil {
		return nil
	}
	return slices.DeleteFunc(merge.Diff(block, before, after), func(a merge.Attribute) bool {
		if block == nil {
			return false
		}
		// The provider forgets what it computes whenever a neighbour changes.
		f := block.At(a.Path)
		return f != nil && f.Computed && model.IsOpaque(a.New) || isOnlyForm(block, a)
	})
}

// repeats reports whether an edit is one that was planned before. A value that was unknown may have come to be known.
func repeats(block *schema.Block, edit, old merge.Attribute) bool {
	if model.IsOpaque(old.New) {
		return edit.Path.Overlaps(old.Path)
	}
	var f *schema.Field
	if block != nil {
		f = block.At(edit.Path)
	}
	return edit.Path.Pattern() == old.Path.Pattern() && f.Equal(edit.New, old.New) && f.Equal(edit.Old, old.Old)
}

// OutputsIn returns the new values of the outputs that state has, if a plan changes nothing
// but outputs. A refresh would store just those.
func OutputsIn(planned *tfjson.Plan, stored *state.State) map[string]state.Output {
	summary := plan.Summarize(planned)
	if len(summary.Changes) > 0 || planned.PlannedValues == nil {
		return nil
	}
	held := stored.Outputs()
	outputs := map[string]state.Output{}
	for _, name := range summary.Outputs {
		output := planned.PlannedValues.Outputs[name]
		if _, isHeld := held[name]; !isHeld || output == nil || output.Value == nil {
			continue
		}
		// A release that does not tell the type leaves the output to the next apply.
		if output.Type == cty.NilType {
			continue
		}
		if encoded, err := json.Marshal(output.Type); err == nil {
			outputs[name] = state.Output{Value: output.Value, Type: encoded, Sensitive: output.Sensitive}
		}
	}
	return outputs
}

package explain

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/schema/quirks"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// reason is a root cause, with the chain from it to some effect.
type reason struct {
	*Finding
	chain []Step
	// deferral is the argument on this chain that defers a read, if there is one. One
	// pending change can reach its effects through several.
	deferral *deferral
}

func (r reason) then(steps ...Step) reason {
	r.chain = append(slices.Clip(r.chain), steps...)
	return r
}

func (r reason) repeats(other reason) bool {
	sameLine := r.deferral == nil || other.deferral == nil || r.deferral.attr == other.deferral.attr
	return r.Finding == other.Finding && sameLine
}

func followedBy(reasons []reason, steps ...Step) []reason {
	out := make([]reason, len(reasons))
	for i, r := range reasons {
		out[i] = r.then(steps...)
	}
	return out
}

type reasonKey struct {
	r  *resource
	at string
}

// remembered works out a resource's reasons once, and drops repeats.
func (a *analysis) remembered(r *resource, at model.Path, find func() []reason) []reason {
	key := reasonKey{r, at.String()}
	reasons, ok := a.reasons[key]
	if !ok {
		a.reasons[key] = nil
		for _, found := range find() {
			if !slices.ContainsFunc(reasons, found.repeats) {
				reasons = append(reasons, found)
			}
		}
		a.reasons[key] = reasons
	}
	return reasons
}

// findDestroy accounts for every destroy and replacement.
func (a *analysis) findDestroy(r *resource) {
	if !r.destructive() {
		return
	}
	deferred := map[*Finding]bool{}
	for _, why := range a.whyDestroyed(r) {
		a.recordEffect(why, r)
		deferred[why.Finding] = why.deferral != nil
		if at := r.bootSource(); at != nil {
			a.coverWhole(why.Finding, r, at)
		}
	}
	// Once the replacement is fixed, the same cause must not leave an update.
	if slices.ContainsFunc(a.whyDestroyed(r), func(why reason) bool { return why.deferral != nil }) {
		for _, why := range a.whyUnknown(r, nil) {
			if deferred[why.Finding] && why.deferral != nil {
				a.fixDeferral(why.Finding, why.deferral)
			}
		}
	}
}

// recordEffect records that a resource is affected for a reason.
func (a *analysis) recordEffect(why reason, r *resource) {
	why.affect(r, why.chain)
	if why.deferral != nil {
		a.fixDeferral(why.Finding, why.deferral)
	}
}

// findNeedlessUpdate finds an update that no edit asked for: over a deferred
// read, an input that changes by itself, or a resource that Terraform wrongly takes for gone.
func (a *analysis) findNeedlessUpdate(r *resource) {
	if r.action() != plan.Update {
		return
	}
	for _, d := range a.differences(r) {
		var reasons []reason
		if unknownAt(d.New, nil) {
			reasons = a.whyUnknown(r, d.Path)
		} else {
			reasons = a.moving(r, d)
		}
		for _, why := range reasons {
			if why.Kind == MovingInput || why.Kind == Recreated || why.Kind == DeferredRead && !model.IsEmpty(d.Old) {
				a.recordEffect(why.then(a.effect(r, d)), r)
				a.coverWhole(why.Finding, r, d.Path)
			}
		}
	}
}

// differences lists what a change does to values that the code sets, and no finding accounts for yet.
func (a *analysis) differences(r *resource) []merge.Attribute {
	after := maps.Clone(a.intended(r))
	for name := range r.before {
		if _, stays := after[name]; !stays {
			after[name] = nil
		}
	}
	return slices.DeleteFunc(a.diff(r, after), func(d merge.Attribute) bool {
		return model.IsOpaque(d.New) && len(a.argumentsOf(r, d.Path)) == 0
	})
}

// diff compares only the arguments that differ, which are few.
func (a *analysis) diff(r *resource, after model.Object) (diffs []merge.Attribute) {
	for _, name := range sortedKeys(after) {
		old := r.before[name]
		if reflect.DeepEqual(old, after[name]) {
			continue
		}
		if old != nil || !model.IsOpaque(after[name]) || len(a.argumentsOf(r, model.Path{name})) > 0 {
			found := merge.Diff(a.schemaOf(r), model.Object{name: old}, model.Object{name: after[name]})
			diffs = append(diffs, found...)
		}
	}
	return diffs
}

// planned is the object after the change. The provider calls a whole map
// unknown if one value is, so the code says which.
func (a *analysis) planned(r *resource) model.Object {
	after := r.after
	root := a.fieldOf(r)
	model.Walk(r.after, func(at model.Path, leaf any) {
		if !model.IsOpaque(leaf) || root != nil && !root.Block.At(at).Is(schema.Map) {
			return
		}
		if args := a.argumentsOf(r, at); len(args) == 1 {
			if object, ok := args[0].plain().(model.Object); ok && unknownAt(object, nil) {
				after = at.Set(after, object)
			}
		}
	})
	return after
}

func (a *analysis) whyDestroyed(r *resource) []reason {
	return a.remembered(r, nil, func() (reasons []reason) {
		if r.action() == plan.Delete {
			return []reason{a.whyDeleted(r)}
		}
		if r.change.ActionReason == tfjson.ActionReasonReplaceByTriggers {
			reasons = a.whyTriggered(r)
		}
		for _, d := range a.forcing(r) {
			reasons = append(reasons, followedBy(a.whyForced(r, d), a.effect(r, d))...)
		}
		if len(reasons) == 0 {
			return []reason{a.whyReplacedUnchanged(r)}
		}
		return reasons
	})
}

// Destroys reports whether a change destroys an object or its boot volume, and
// returns the paths that the plan blames.
func Destroys(c *tfjson.ResourceChange) ([]model.Path, bool) {
	r := indexPlan(&tfjson.Plan{ResourceChanges: []*tfjson.ResourceChange{c}}).byAddress[c.Address]
	if r == nil {
		return nil, false
	}
	return r.forcingPaths(), r.destructive()
}

func (r *resource) forcingPaths() []model.Path {
	if at := r.bootSource(); at != nil {
		return append([]model.Path{at}, plan.ReplacePaths(r.change)...)
	}
	return plan.ReplacePaths(r.change)
}

// forcing returns the differences that force a replacement, each at its narrowest.
func (a *analysis) forcing(r *resource) (forcing []merge.Attribute) {
	planned := a.planned(r)
	for _, at := range r.forcingPaths() {
		name := eval.TextOf(at, 0)
		found := slices.DeleteFunc(a.diff(r, model.Object{name: planned[name]}), func(d merge.Attribute) bool {
			return !d.Path.HasPrefix(at) && !at.HasPrefix(d.Path) || a.isInPlaceKey(r, d.Path) ||
				model.IsOpaque(d.New) && len(d.Path) > len(at) && len(a.argumentsOf(r, d.Path)) == 0
		})
		if len(found) == 0 && name != "" {
			found = []merge.Attribute{{Path: at, Old: at.Get(r.before), New: at.Get(planned)}}
		}
		forcing = append(forcing, found...)
	}
	return forcing
}

// isInPlaceKey reports whether a path is a key that changes in place, in a map that the plan blames as a whole.
func (a *analysis) isInPlaceKey(r *resource, at model.Path) bool {
	return len(at) == 2 && quirks.Of(r.typ, at[:1]).HasInPlaceKeys && !merge.Replaces(a.schemaOf(r), r.typ, at)
}

// effect is the last step of a chain.
func (a *analysis) effect(r *resource, d merge.Attribute) Step {
	what := "becomes unknown"
	if isMasked(a.masked(r, d.Path, d.Old)) && !model.IsEmpty(d.New) && !model.IsOpaque(d.New) {
		what = "changes"
	} else if !model.IsOpaque(d.New) {
		what = "changes from " + a.show(r, d.Path, d.Old) + " to " + a.show(r, d.Path, d.New)
	}
	text := fmt.Sprintf("%s %s, so %s %s", pathText(a.fieldOf(r), d.Path), what, r.address, r.outcomeText())
	return stepAt(a.rangeOf(r, d.Path), text)
}

func (a *analysis) whyForced(r *resource, d merge.Attribute) []reason {
	var reasons []reason
	if unknownAt(d.New, nil) {
		reasons = a.whyUnknown(r, d.Path)
		if len(reasons) == 0 {
			reasons = a.deferredNearby(r)
		}
		// A lookup of something that really is replaced has to wait for it.
		old, _ := d.Old.(string)
		if target := a.byID[old]; target != nil && target != r && target.pending() && !target.stays() {
			direct := followedBy(a.whyNew(target, nil), Step{What: "its ID is not known until then"})
			if !slices.ContainsFunc(direct, func(why reason) bool { return why.Kind == DeferredRead }) &&
				slices.ContainsFunc(reasons, func(why reason) bool { return why.Kind == DeferredRead }) {
				return direct
			}
		}
	} else {
		reasons = a.moving(r, d)
	}
	if len(reasons) > 0 {
		return reasons
	}
	return []reason{a.whyChanged(r, d)}
}

// whyUnknown explains why the code gives an unknown value at a path.
func (a *analysis) whyUnknown(r *resource, at model.Path) (reasons []reason) {
	for _, s := range a.sourcesOf(r, at, unknownSources) {
		var found []reason
		switch {
		case s.call != "" && !r.isData():
			found = []reason{a.movingSource(r, at, s)}
		case s.r == nil:
		case s.r.isData():
			found = a.whyDeferred(s.r)
		default:
			found = followedBy(a.whyNew(s.r, s.path), stepAt(s.at, s.name()+" is not known until then"))
		}
		reasons = append(reasons, followedBy(found, s.steps()...)...)
	}
	return reasons
}

// whyNew explains why the value at a path of a managed resource is not known yet.
func (a *analysis) whyNew(r *resource, at model.Path) []reason {
	if plan.Deletes(r.change) {
		return a.whyDestroyed(r)
	}
	if why, ok := a.recreated(r); ok {
		return []reason{why}
	}
	at = exactPart(at)
	return a.remembered(r, model.Path{"unknown"}.With(at...), func() []reason {
		if reasons := a.whyUnknown(r, at); len(reasons) > 0 && len(at) > 0 {
			return reasons
		}
		return []reason{a.whyUnsettled(r)}
	})
}

func (a *analysis) whyTriggered(r *resource) (reasons []reason) {
	s, ok := a.siteOf(r)
	if !ok {
		return nil
	}
	for _, entry := range entries(lang.Lifecycle(s.Block, "replace_triggered_by")) {
		for _, from := range a.tracer(s.Env).trace(entry, nil, everySource) {
			if from.r != nil && from.r.pending() {
				step := stepAt(entry.Range(), "replace_triggered_by names it, so "+r.address+" is replaced")
				reasons = append(reasons, followedBy(a.whyNew(from.r, nil), step)...)
			}
		}
	}
	return reasons
}

package inputs

import (
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// This file merges the three sides of one resource.

func (c *Comparison) merge(r *resource) {
	ours := r.code
	if ours == nil {
		// Code that could not be evaluated is taken to say what state does.
		ours = &model.Resource{Address: r.addr, Config: r.before}
	}
	base := r.before
	opts := merge.Options{Prefer: c.prefer}
	switch {
	case r.stateResource == nil:
		base = r.after
	case r.base != nil && r.cleanFingerprint == "":
		if agreed := c.agreed(r); !r.block.AsField().Equal(agreed, r.before) {
			// State has moved since the last sync, by an apply or by a refresh.
			base = merge.Applied(r.block, agreed, r.before, ours, nil)
			disputed := r.base.Fingerprint == project.Disputed
			opts.Stored = map[model.Address]merge.Stored{r.addr: {Config: r.before, Disputed: disputed}}
			r.before = base
		}
	}
	m := merge.Merge(r.block, &model.Resource{Config: base}, &model.Resource{Config: r.after}, ours, opts)
	r.merged = m.Resource.Config
	r.pending = m.Pending
	r.conflicts = m.Conflicts
	r.taken = c.withoutSideEffects(r, m.Taken)
}

// agreed is what the lock file has of a resource. It holds no secret, so for those it goes by state.
func (c *Comparison) agreed(r *resource) model.Object {
	agreed, _ := model.Map(r.base.Cloud, func(at model.Path, leaf any) any {
		if model.IsSecret(leaf) {
			return at.Get(r.before)
		}
		return leaf
	}).(model.Object)
	model.Walk(r.before, func(at model.Path, tag any) {
		if catalog.IsAutomaticTag(eval.TextOf(at, len(at)-1)) {
			agreed = at.Set(agreed, tag)
		}
	})
	return agreed
}

// withoutSideEffects drops the changes that only follow from others. Where the code omits a value, a change
// counts only if an export would write that value.
func (c *Comparison) withoutSideEffects(r *resource, taken []merge.Attribute) []merge.Attribute {
	if len(taken) == 0 {
		return nil
	}
	object := r.object
	if l := r.live(); l != nil {
		object = l.Object
	}
	exported := func(values model.Object) any { return model.Revealed(export.Stored(object, r.block, values).Config) }
	before, _ := exported(r.before).(model.Object)
	after, _ := exported(r.after).(model.Object)
	settings := merge.Diff(r.block, before, after)
	return slices.DeleteFunc(taken, func(a merge.Attribute) bool {
		if c.isLeftToResync(r.addr) && !c.Beside.handsOn(r.addr, a.Path) {
			return true
		}
		if r.code != nil && a.Path.Get(r.code.Config) != nil {
			return false
		}
		return isOnlyForm(r.block, a) || !touches(settings, a.Path) && !r.block.Any(a.Path, isList)
	})
}

// isList is true of a field whose elements an index does not identify.
func isList(f *schema.Field) bool {
	return f.Is(schema.Set) || f.Is(schema.List) && f.IsBlock && f.MaxItems != 1
}

package inputs

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

// reject returns the changes that the next apply undoes, and reports whether that is all of them.
func (d *decider) reject(r *resource) (undone []merge.Attribute, whole bool) {
	if r.code == nil {
		d.report(r, merge.Changed, merge.Unsettled, noteUnevaluated, r.taken)
		return nil, false
	}
	whyNot := cmp.Or(
		choose.WhyUndoReplaces(r.block, r.addr.Type, r.taken),
		choose.WhyIrreversible(r.addr.Type, r.taken),
	)
	if whyNot != "" {
		d.report(r, merge.Changed, merge.Unsettled, whyNot, r.taken)
		return nil, false
	}
	edits := merge.Edits(r.block, r.after, d.editedCode(r), nil)
	var irreversible []merge.Attribute
	for _, a := range r.taken {
		if touches(edits, a.Path) {
			undone = append(undone, merge.Attribute{Path: a.Path, Old: a.New, New: a.Old})
		} else {
			irreversible = append(irreversible, a)
		}
	}
	if len(irreversible) > 0 {
		d.report(r, merge.Changed, merge.Unsettled, noteIrreversible, irreversible)
	}
	return undone, len(irreversible) == 0
}

// asBefore is the code with the old values of what it omits, so that an apply undoes those changes too.
func (r *resource) asBefore() (want model.Object, paths []model.Path) {
	want = r.code.Config
	for _, edit := range r.irreversible() {
		at := edit.Path
		for len(at) > 1 && at[:len(at)-1].Get(r.code.Config) == nil && !r.block.At(at[:len(at)-1]).IsBlock {
			at = at[:len(at)-1]
		}
		old := at.Get(r.before)
		if now, isBool := edit.New.(bool); isBool {
			old = !now
		}
		if old != nil {
			want = at.Set(want, old)
			paths = append(paths, at)
		}
	}
	return r.withSecretsHidden(want), paths
}

// irreversible returns the cloud's changes that no apply of the code as it is would undo.
func (r *resource) irreversible() []merge.Attribute {
	undone := merge.Edits(r.block, r.after, r.code, nil)
	return slices.DeleteFunc(slices.Clone(r.taken), func(a merge.Attribute) bool { return touches(undone, a.Path) })
}

package resync

import (
	"slices"

	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
)

const (
	noteIrreversible = "rejected, but no code can say \"as before\" for a value that was unset: undo it in the console"
	noteSecret       = "rejected, but tfsync keeps no old secret to go back to: undo it in the console"
	noteNoCode       = "rejected, but this code lacks it, so no apply creates it"
)

// rejection is how the next apply is made to undo a change.
type rejection struct {
	kind merge.Kind
	// written are the values that the code gains, each as Old at its path. Most are the old ones of what it omits.
	written []merge.Attribute
	// irreversible are the edits that no code can undo. They stay drift.
	irreversible []merge.Attribute
}

// reject works out the rejection of a finding that this proposal takes, or says why there is none.
func (p *proposal) reject(addr model.Address, finding merge.Change) (r rejection, whyNot string) {
	r.kind = finding.Kind
	m := p.byAddress[addr]
	switch {
	case m == nil || m.code == nil:
		return r, noteNoCode
	case finding.Kind == merge.Deleted:
		return r, ""
	case p.lives[addr] == nil || slices.ContainsFunc(finding.Attributes, isOfSecret):
		return r, noteSecret
	}

	if why := choose.WhyIrreversible(addr.Type, finding.Attributes); why != "" {
		return r, why
	}

	code := *m.code
	var undone []merge.Attribute
	for _, edit := range finding.Attributes {
		// To go back to the old value would replace the object for nothing.
		if finding.Kind == merge.Recreated && catalog.IsMadeUpAtCreation(addr.Type, edit.Path) {
			r.written = append(r.written, merge.Attribute{Path: edit.Path, Old: edit.New})
			continue
		}
		if !p.undoes(&code, edit) {
			old := p.oldValue(&code, edit)
			with := code
			with.Config = old.Path.Set(code.Config, old.Old)
			if old.Old == nil || !p.undoes(&with, edit) {
				r.irreversible = append(r.irreversible, edit)
				continue
			}
			code = with
			r.written = append(r.written, old)
		}
		undone = append(undone, edit)
	}
	return r, choose.WhyUndoReplaces(p.Schemas(addr.Type), addr.Type, undone)
}

func isOfSecret(a merge.Attribute) bool { return model.IsSecret(a.Old) || model.IsSecret(a.New) }

// undoes reports whether some code differs from the cloud where an edit was made.
func (p *proposal) undoes(code *model.Resource, edit merge.Attribute) bool {
	cloud := p.cloud[code.Address]
	pending := merge.Merge(p.Schemas(code.Address.Type), cloud, cloud, code, merge.Options{Resolve: p.resolve}).Pending
	return slices.ContainsFunc(pending, func(a merge.Attribute) bool {
		return a.Path.Overlaps(edit.Path)
	})
}

// oldValue finds the outermost value that the code omits on the way to an edit, and
// what that was before. Old is nil if the code has no way to say it.
func (p *proposal) oldValue(code *model.Resource, edit merge.Attribute) merge.Attribute {
	at := edit.Path
	for len(at) > 1 && at[:len(at)-1].Get(code.Config) == nil {
		at = at[:len(at)-1]
	}
	old := merge.Attribute{Path: at}
	field := p.Schemas(code.Address.Type).At(at)
	agreed := at.Get(p.base[code.Address].Config)
	stored := edit.Path.Get(p.attributes(code.Address))
	switch now, isBool := edit.New.(bool); {
	case field == nil || at.Get(code.Config) != nil:
	case !model.IsEmpty(agreed):
		old.Old = agreed
	case field.Is(schema.Map):
		old.Old = model.Object{}
	case field.Elem != nil && !field.IsBlock:
		old.Old = []any{}
	case isBool:
		old = merge.Attribute{Path: edit.Path, Old: !now}
	case !model.IsEmpty(stored) && p.Schemas(code.Address.Type).At(edit.Path).Elem == nil:
		// A value that OCI chose, and that the code had no need to say.
		old = merge.Attribute{Path: edit.Path, Old: stored}
	}
	return old
}

// keepRejectedCode has the merge find no change in the cloud for a rejected resource.
// All in which its code differs from the cloud is then a pending edit.
func (p *proposal) keepRejectedCode(base, ours *model.Estate, stored map[model.Address]merge.Stored) {
	if len(p.rejected) == 0 {
		return
	}
	agreed := base.ByAddress()
	code := ours.ByAddress()
	for addr, r := range p.rejected {
		cloud := p.cloud[addr]
		if cloud == nil || agreed[addr] == nil {
			continue
		}
		// The lock file keeps the old value of what cannot be undone, so that it is reported again.
		for _, edit := range r.irreversible {
			argument := edit.Path[:1]
			cloud.Config = argument.Set(cloud.Config, argument.Get(agreed[addr].Config))
		}
		agreed[addr].Config = cloud.Config
		for _, old := range r.written {
			code[addr].Config = old.Path.Set(code[addr].Config, old.Old)
		}
		delete(stored, addr)
	}
}

// rejectedInputs names the variables of the code that is kept. They must keep their values too.
func (p *proposal) rejectedInputs() (names []string) {
	for addr := range p.rejected {
		model.Walk(p.byAddress[addr].code.Config, func(_ model.Path, leaf any) {
			if input, isInput := leaf.(model.Input); isInput {
				names = append(names, input.Name)
			}
		})
	}
	return names
}

func (p *proposal) noteRejected(l findingTable) {
	for addr, r := range p.rejected {
		if pending := l[addr][merge.Pending]; pending != nil && r.kind == merge.Deleted {
			pending.Note = choose.NoteRestored
		} else if pending != nil {
			addNote(pending, choose.NoteUndone)
		}
		if recreated := l[addr][merge.Recreated]; recreated != nil {
			addNote(recreated, choose.NoteBoundAnyway)
		}
		if len(r.irreversible) > 0 {
			c := l.at(addr, merge.Changed)
			c.ID = p.lives[addr].Object.ID
			c.Standing = merge.Unsettled
			c.Attributes = append(c.Attributes, r.irreversible...)
			addNote(c, noteIrreversible)
		}
	}
}

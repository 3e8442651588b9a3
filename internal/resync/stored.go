package resync

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// reviewState notes what a resource's state entry says beside its ID.
//
// An edit that was applied and then undone in the console leaves the fingerprint
// as it was. Only state shows it, so an object whose entry differs from the base is read.
func (x *Index) reviewState(m *managedResource) {
	// Most entries are needed only here, so they are not kept.
	entry := x.stateEntry(m.addr)
	m.tainted = entry.Tainted
	if m.stateID == "" {
		return
	}
	// When many objects vanish at once, the observer needs the compartment of each, and no list gives it any more.
	m.claims[0].Compartment = model.Text(entry.Attributes, "compartment_id")
	if m.base == nil || !m.stateMatchesLock() {
		m.stateDiffers = true
		return
	}
	block := x.Schemas(m.addr.Type)
	derived := export.Stored(m.claims[0], block, entry.Attributes)
	m.outdated = m.isOutdated(derived)
	stored := derived.Config
	base := *m.base
	base.Config, _ = model.MapParts(base.Config, x.resolveInState).(model.Object)
	m.stateDiffers = len(merge.Edits(block, stored, &base, nil)) > 0 || m.hasValuesBeyondBase(block, stored)
}

// resolveInState replaces a reference with what state has for it. What state cannot say is no difference.
func (x *Index) resolveInState(_ model.Path, leaf any) any {
	ref, isRef := leaf.(model.Ref)
	if !isRef {
		return leaf
	}
	if to := x.byAddress[ref.To]; to != nil && to.stateID != "" && ref.Attr == "id" {
		return to.stateID
	}
	if v := valueOf(x.attributes(ref.To), ref); v != nil {
		return v
	}
	return model.Opaque{}
}

// hasValuesBeyondBase looks for what state has and the base lacks, such as a first
// tag. To leave that out of the code plans nothing, so it is no edit.
func (m *managedResource) hasValuesBeyondBase(block *schema.Block, stored model.Object) (found bool) {
	leftOut := slices.Concat(m.typ.OnlyLinked, m.typ.Mutual)
	model.Walk(stored, func(at model.Path, leaf any) {
		text, _ := leaf.(string)
		if text == "" || found || m.base.Ignores(at) || slices.Contains(leftOut, at.Pattern()) {
			return
		}
		// A set's elements have no place of their own, and Edits has compared them.
		if set := setAround(block, at); set != nil {
			at = set
		}
		found = model.IsEmpty(at.Get(m.base.Config))
	})
	return found
}

// setAround returns the path of the set that a path leads into, or nil.
func setAround(block *schema.Block, at model.Path) model.Path {
	for n := 1; n <= len(at); n++ {
		if block.At(at[:n]).Is(schema.Set) {
			return at[:n]
		}
	}
	return nil
}

// storedConfig is what state holds for a resource, in the form of a configuration, or nil.
func (x *Index) storedConfig(m *managedResource) model.Object {
	attributes := x.attributes(m.addr)
	if attributes == nil {
		return nil
	}
	return export.Stored(cmp.Or(m.object, m.claims[0]), x.Schemas(m.addr.Type), attributes).Config
}

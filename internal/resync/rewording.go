package resync

import (
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
)

// An earlier release wrote some values that this one leaves out, such as a false for a null,
// and lacked some that only count at creation. The code follows, but the cloud has not changed.

// isRewording reports whether an edit that the merge took from the cloud is of that kind.
func (p *proposal) isRewording(addr model.Address, edit merge.Attribute) bool {
	m, live := p.byAddress[addr], p.lives[addr]
	if m == nil || m.base == nil || live == nil {
		return false
	}
	if edit.New == nil {
		return isStillRead(live, edit)
	}
	sameObject := live.Object.Fingerprint != "" && live.Object.Fingerprint == m.entry.Fingerprint
	return edit.Old == nil && slices.ContainsFunc(live.Ignore, func(entry model.Ignore) bool {
		isNew := edit.Path.HasPrefix(entry.Path) && !m.base.Ignores(entry.Path)
		return isNew && (entry.Reason == secret.ReasonNeverReturned || sameObject && !secret.IsReason(entry))
	})
}

// isStillRead reports whether the provider reads, as it did before, a value that leaves the code.
func isStillRead(live *export.Live, edit merge.Attribute) bool {
	same := true
	model.Walk(edit.Old, func(at model.Path, old any) {
		at = edit.Path.With(at...)
		read := at.Get(live.State)
		same = same && read != nil && live.Schema.At(at).Equal(old, read)
	})
	// An element that has left a list has the index of its successor.
	_, isElement := edit.Path[len(edit.Path)-1].(int)
	return same && (!isElement || edit.Path[:len(edit.Path)-1].Get(live.Config) == nil)
}

// withLeftOut gives a state entry's configuration the base's arguments that the entry
// has too, and that this release leaves out. Their absence is no trace of an apply.
func withLeftOut(config, base, attributes model.Object) model.Object {
	for name, v := range base {
		if config[name] == nil && !model.IsEmpty(attributes[name]) {
			config = model.Path{name}.Set(config, v)
		}
	}
	return config
}

// dropEmptiedLists removes a list that the merge has emptied only because this release
// leaves it out. An empty one would plan the removal of what the object still has.
func (p *proposal) dropEmptiedLists() {
	for i, r := range p.merged.Estate.Resources {
		live := p.lives[r.Address]
		if live == nil {
			continue
		}
		for name, v := range r.Config {
			at := model.Path{name}
			leftOut := live.Config[name] == nil && !model.IsEmpty(live.State[name])
			if !leftOut || !model.IsEmpty(v) || p.base[r.Address] == nil || model.IsEmpty(p.base[r.Address].Config[name]) {
				continue
			}
			without := *p.merged.Estate.Resources[i]
			without.Config = at.Set(without.Config, nil)
			p.merged.Estate.Resources[i] = &without
		}
	}
}

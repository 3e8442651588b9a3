package resync

import (
	"reflect"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// A folder may come from an earlier release of tfsync or of the provider. That wrote some values which this one
// leaves out, such as a false for a null, and lacked some that only count at creation. A sync brings the code
// up to date, and this file keeps those edits from being reported as changes in the cloud.

// isOutdated reports whether an earlier release wrote a resource's base, without what
// it takes to create the object or to keep it safe. The object must then be read again.
func (m *managedResource) isOutdated(stored *export.Live) bool {
	lacks := func(entry model.Ignore) bool {
		forCreation := entry.IsForCreation() || entry.Reason == secret.ReasonNeverReturned
		return forCreation && !m.base.Ignores(entry.Path)
	}
	written := func(status string) bool { return m.base.Config[status] != nil }
	unguarded := m.base.Guards.Gained(m.base.Guards, stored.Guards) != m.base.Guards
	return unguarded || slices.ContainsFunc(stored.Ignore, lacks) || slices.ContainsFunc(m.typ.Statuses(), written)
}

// withoutStatuses returns the base and the code's estate without the statuses that
// an earlier release wrote as arguments. That they go is no change in the cloud.
func (p *proposal) withoutStatuses(base, ours *model.Estate) (*model.Estate, *model.Estate) {
	base = base.Clone()
	ours = ours.Clone()
	agreed := base.ByAddress()
	for _, code := range ours.Resources {
		m := p.byAddress[code.Address]
		if m == nil || m.base == nil || p.lives[m.addr] == nil {
			continue
		}
		for _, status := range m.typ.Statuses() {
			at := model.Path{status}
			if reflect.DeepEqual(at.Get(code.Config), at.Get(m.base.Config)) {
				code.Config = at.Set(code.Config, nil)
			}
			agreed[m.addr].Config = at.Set(agreed[m.addr].Config, nil)
		}
	}
	return base, ours
}

// isUpgradeEdit reports whether an edit that the merge took from the cloud only comes from an upgrade.
func (p *proposal) isUpgradeEdit(addr model.Address, edit merge.Attribute) bool {
	m := p.byAddress[addr]
	live := p.lives[addr]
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

// withRetiredArguments gives a state entry's configuration the base's values for the arguments that an
// upgrade has taken out of configurations. Their absence would otherwise look like an applied removal.
func withRetiredArguments(block *schema.Block, config, base, attributes model.Object) model.Object {
	// The provider has dropped or deprecated these.
	model.Walk(base, func(leaf model.Path, _ any) {
		for n := 1; n <= len(leaf); n++ {
			at := leaf[:n]
			field := block.At(at)
			retired := field == nil || field.Deprecated
			if retired && at.Get(config) == nil && leaf[:n-1].Get(config) != nil {
				config = at.Set(config, at.Get(base))
			}
		}
	})
	// State still has these, but tfsync no longer writes them.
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
			base := p.base[r.Address]
			emptied := model.IsEmpty(v) && base != nil && !model.IsEmpty(base.Config[name])
			if !leftOut || !emptied {
				continue
			}
			without := *p.merged.Estate.Resources[i]
			without.Config = at.Set(without.Config, nil)
			p.merged.Estate.Resources[i] = &without
		}
	}
}

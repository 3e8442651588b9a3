package resync

import (
	"reflect"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
)

// isOutdated reports whether an earlier release wrote a member's base, without what
// it takes to create the object or to keep it safe. The object must then be read again.
func (m *member) isOutdated(stored *export.Live) bool {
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

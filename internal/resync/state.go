package resync

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// editState adds what happens to each address in state and in the import files.
func (p *proposal) editState(
	d *Decision, findings findingTable, next map[model.Address]*model.Resource, hazards map[model.Address]hazard,
) {
	blocked := map[model.Address]bool{}
	for addr, h := range hazards {
		blocked[addr] = true
		if provider := p.State.Provider(p.placed(addr)); h.object != nil && provider != "" {
			slot := bind.Slot{Address: p.placed(addr), Provider: provider}
			d.Withheld = append(d.Withheld, bind.Entry(h.object, slot))
		}
	}
	p.addDependants(blocked)
	waits := p.leftToImportBlocks()

	d.Binding = map[model.Address]*catalog.Object{}
	edit := func(addr model.Address, e project.StateEdit) {
		to := p.placed(addr)
		if held, ok := p.stateAddress[addr]; ok && !p.opts.NoImport {
			e.Held = held
			// A shared state leaves that to the moved block, since the old code knows only the old address.
			e.Move = held != to && !p.Shared
		}
		if e.Action != project.Keep || e.Move {
			d.Set.At(to).State = e
		}
		if e.Action == project.Bind || e.Action == project.Wait {
			d.Binding[to] = p.lives[addr].Object
		}
	}
	for addr := range p.stateAddress {
		_, released := p.released[addr]
		if released && !p.Shared {
			edit(addr, project.StateEdit{Action: project.Remove})
		} else {
			edit(addr, project.StateEdit{})
		}
	}
	for _, m := range slices.Concat(p.managed, p.orphans) {
		switch {
		case m.presence != gone || p.found[m.addr] != nil:
		case next[m.addr] == nil && !p.keepsBase(m):
			edit(m.addr, project.StateEdit{Action: project.Remove})
		default:
			edit(m.addr, project.StateEdit{Action: project.Unbound})
		}
	}
	for addr := range blocked {
		edit(addr, project.StateEdit{Action: project.Unbound})
	}
	for addr := range p.lives {
		switch {
		case blocked[addr] || next[addr] == nil || p.edited.Code.Resource(p.placed(addr)) == nil:
		case waits[addr]:
			edit(addr, project.StateEdit{Action: project.Wait})
		default:
			edit(addr, p.stateEditFor(addr, findings[addr]))
		}
	}
}

// stateEditFor says how an object that was read, and needs no import block, reaches state.
func (p *proposal) stateEditFor(addr model.Address, findings map[merge.Kind]*merge.Change) project.StateEdit {
	switch {
	case p.opts.NoImport:
		return project.StateEdit{}
	case p.binds(addr):
		return project.StateEdit{Action: project.Bind, Entry: bind.Entry(p.lives[addr], p.slot(addr))}
	}
	slot := p.slot(addr)
	// State is the evidence of what was applied, so it does not take sides in a conflict.
	if conflict := findings[merge.Conflict]; conflict != nil {
		for _, a := range conflict.Attributes {
			slot.Carried = append(slot.Carried, a.Path[:1])
		}
	}
	entry := bind.Entry(p.lives[addr], slot)
	if findings[merge.Changed] == nil && !p.isStale(p.byAddress[addr], slot.Old, entry) {
		return project.StateEdit{}
	}
	return project.StateEdit{Action: project.Refresh, Entry: entry}
}

func (p *proposal) slot(addr model.Address) bind.Slot {
	to := p.placed(addr)
	old := p.stateEntry(addr)
	slot := bind.Slot{
		Address:  cmp.Or(old.Address, to),
		Provider: cmp.Or(old.Provider, state.ProviderConfig(p.source, p.edited.Code.Alias(to))),
		Old:      old,
		Resource: p.edited.Code.Resource(to),
		Code:     p.edited.Code,
		Resolve:  p.resolve,
	}
	if m := p.byAddress[addr]; m != nil {
		slot.Base = m.base
	}
	block := p.Schemas(addr.Type)
	for _, at := range p.stateOnlyArguments(addr) {
		if fresh := at.Get(p.lives[addr].State); model.IsEmpty(fresh) || block.At(at).IsDefault(fresh) {
			slot.Carried = append(slot.Carried, at)
		}
	}
	return slot
}

// isStale reports whether a state entry must be rewritten. One that only differs in form, as after an apply, stays.
func (p *proposal) isStale(m *managedResource, old, fresh state.Entry) bool {
	if m.base == nil {
		return false
	}
	// Another version of the provider has read it, or an earlier release of tfsync.
	readByOtherVersion := m.entry.Fingerprint == "" && m.object.Fingerprint != ""
	gainsDependency := slices.ContainsFunc(fresh.Dependencies, func(block string) bool {
		return !slices.Contains(old.Dependencies, block)
	})
	if readByOtherVersion || gainsDependency {
		return true
	}
	block := p.Schemas(m.addr.Type)
	now := &model.Resource{Config: export.Stored(m.object, block, fresh.Attributes).Config}
	was := &model.Resource{Config: p.storedConfig(m)}
	return len(merge.Edits(block, was.Config, now, nil))+len(merge.Edits(block, now.Config, was, nil)) > 0
}

// keptByRefresh lists what state has, and neither the cloud nor the code. The
// provider overwrites a plain value only with another, so the plan would remove these for ever.
func (p *proposal) keptByRefresh(m *managedResource) (kept []merge.Attribute) {
	code := p.edited.Code.Resource(p.placed(m.addr))
	if !m.stateDiffers || m.live == nil || !m.inState || code == nil {
		return nil
	}
	block := p.Schemas(m.addr.Type)
	for _, a := range merge.Edits(block, p.storedConfig(m), code, p.resolve) {
		if len(a.Path) == 1 && block.At(a.Path).Elem == nil && a.New == nil && model.IsEmpty(a.Path.Get(m.live.State)) {
			kept = append(kept, a)
		}
	}
	return kept
}

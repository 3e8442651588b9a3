package resync

import (
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

// hazard is why an object must not be bound to an address.
type hazard struct {
	why        string
	attributes []merge.Attribute
	object     *export.Live
	// heldBack says that it only waits for `tfsync import`.
	heldBack bool
}

// binds reports whether an address has an object that state does not hold.
func (p *proposal) binds(addr model.Address) bool {
	m := p.byAddress[addr]
	return p.lives[addr] != nil && (m == nil || !m.inState || p.found[addr] != nil)
}

// hazards finds the bindings that would give an object a second address, or under
// which the edited code would replace it.
func (p *proposal) hazards() map[model.Address]hazard {
	found := map[model.Address]hazard{}
	var code map[model.Address]*model.Resource
	for _, m := range p.managed {
		if !p.binds(m.addr) {
			continue
		}
		if code == nil {
			code = p.edited.Code.Estate.Renamed(p.unplaced()).ByAddress()
		}
		if code[m.addr] == nil {
			continue
		}
		if h := p.hazardOf(m, code[m.addr]); h.why != "" {
			h.why = "not bound, because " + h.why
			found[m.addr] = h
		}
	}
	p.addImportHazards(found)
	return found
}

func (p *proposal) hazardOf(m *managedResource, code *model.Resource) hazard {
	l := p.lives[m.addr]
	if p.heldElsewhere(m, l.Object) {
		return hazard{why: "its object is " + p.Holders.Why(l.Object)}
	}
	if edits := p.replacing(code); len(edits) > 0 {
		why := "the code's " + merge.PathList(edits) + " would replace the live object; make the code agree with it"
		return hazard{why: why, attributes: edits, object: l}
	}
	_, unknownSecrets := p.secretEdits(code)
	if doubts := merge.OnlyReplacing(p.Schemas(m.addr.Type), m.addr.Type, unknownSecrets); len(doubts) > 0 {
		why := "only a plan can tell whether the code's " + merge.PathList(doubts) +
			" would replace the live object; run `tfsync import`"
		return hazard{why: why, object: l}
	}
	return hazard{why: p.opts.Unsafe[l.Object.Key()], object: l}
}

// replacing lists the arguments by which code would replace the object at its address.
func (p *proposal) replacing(code *model.Resource) []merge.Attribute {
	block := p.Schemas(code.Address.Type)
	actual := p.cloud[code.Address].Config
	edits := merge.Edits(block, actual, code, p.resolve)
	// An import block cannot put state-only arguments into state, and a shared state may have to wait for one.
	if !p.Shared && !p.opts.NoImport {
		edits = slices.DeleteFunc(edits, within(p.stateOnlyArguments(code.Address)...))
	}
	// An expression gave the old object's value, so it is unlikely to give the new one's.
	for _, a := range merge.Diff(block, p.base[code.Address].Config, actual) {
		for n := range len(a.Path) {
			if expr, ok := a.Path[:n+1].Get(code.Config).(model.Opaque); ok && !code.Ignores(a.Path) {
				edits = append(edits, merge.Attribute{Path: a.Path, Old: a.New, New: expr})
			}
		}
	}
	secrets, _ := p.secretEdits(code)
	return merge.OnlyReplacing(block, code.Address.Type, append(edits, secrets...))
}

// leftToImportBlocks returns the bindings that must wait: all in a run that writes no state, and those
// that a shared state cannot take yet. A checkout with the old code would destroy an object that its
// code lacks, and replace one that differs from its code in an argument that forces replacement.
func (p *proposal) leftToImportBlocks() map[model.Address]bool {
	waits := map[model.Address]bool{}
	writesNoState := p.opts.NoImport || p.opts.CodeOnly
	for addr := range p.lives {
		if p.binds(addr) && (writesNoState || p.Shared && !p.isSafeForOldCode(addr)) {
			waits[addr] = true
		}
	}
	p.addDependants(waits)
	return waits
}

func (p *proposal) isSafeForOldCode(addr model.Address) bool {
	if p.found[addr] == nil {
		return false
	}
	m := p.byAddress[addr]
	return m.base != nil && len(p.replacing(m.base))+len(p.replacing(m.code)) == 0
}

// addDependants adds the bindings that refer to those in a set. Without its parent in
// state, an object would be replaced.
func (p *proposal) addDependants(set map[model.Address]bool) {
	if len(set) == 0 {
		return
	}
	for _, r := range (&model.Estate{Resources: slices.Collect(maps.Values(p.cloud))}).InOrder() {
		if p.binds(r.Address) && slices.ContainsFunc(r.References(), func(to model.Address) bool { return set[to] }) {
			set[r.Address] = true
		}
	}
}

package resync

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
)

// A shared state takes new objects from import blocks, whose plan prints their
// secrets. Code without the block would create a duplicate, so such an object gets
// neither until `tfsync import` writes its code and its state entry in one run.

// NoteHeldBack tells such an object from other new ones.
const NoteHeldBack = "held back, because the plan of an import block would print its secrets: " +
	"run `tfsync import` to bring it in"

// HeldBack lists objects as the lock file does.
func HeldBack(lives []*export.Live) (held []project.Unmanaged) {
	for _, l := range lives {
		o := l.Object
		held = append(held, project.Unmanaged{Type: o.Type.Name, Region: o.Region, ID: o.ID, Reason: project.HasSecret})
	}
	slices.SortFunc(held, func(a, b project.Unmanaged) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.ID, b.ID))
	})
	return held
}

func (p *proposal) mustHoldBack(l *export.Live) bool {
	return p.Shared && !p.opts.OnlyHeldBack && l.ImportPrintsSecret()
}

// acceptNew returns the new objects that may join the code, and notes the others.
func (p *proposal) acceptNew(fresh []*export.Live) (joining []*export.Live) {
	for _, l := range fresh {
		switch why := p.opts.Unsafe[l.Object.Key()]; {
		case why != "":
			p.leftOut = append(p.leftOut, findingOf(l, merge.Conflict, merge.Withheld, "not taken, because "+why))
		case p.mustHoldBack(l):
			p.heldBack = append(p.heldBack, l)
			p.leftOut = append(p.leftOut, findingOf(l, merge.New, merge.Settled, NoteHeldBack))
		default:
			joining = append(joining, l)
		}
	}
	return joining
}

// findingOf is about an object that gets no address, and so goes by its name.
func findingOf(l *export.Live, kind merge.Kind, standing merge.Standing, note string) merge.Change {
	o := l.Object
	wish := model.Wish{Name: export.DefaultName(o), Noun: o.Type.Noun()}
	label := model.Labels([]model.Wish{wish}, func(string) bool { return false })[0]
	addr := model.Address{Type: o.Type.Name, Name: label}
	return merge.Change{
		Kind: kind, Standing: standing, Address: addr, Type: addr.Type, ID: o.ID, Note: note, After: l.Config,
	}
}

// addImportHazards holds back the recreated objects that would need an import block.
func (p *proposal) addImportHazards(hazards map[model.Address]hazard) {
	if !p.Shared {
		return
	}
	for addr := range p.leftToImportBlocks() {
		if _, withheld := hazards[addr]; !withheld && p.found[addr] != nil && p.mustHoldBack(p.found[addr]) {
			hazards[addr] = hazard{why: NoteHeldBack, object: p.found[addr], heldBack: true}
		}
	}
}

// heldBackIn lists, for the lock file, the new and the recreated objects that are held back.
func (p *proposal) heldBackIn(hazards map[model.Address]hazard) []project.Unmanaged {
	held := slices.Clone(p.heldBack)
	for _, h := range hazards {
		if h.heldBack {
			held = append(held, h.object)
		}
	}
	return HeldBack(held)
}

// keepOnlyHeldBack has the observed copy of an index forget all that was seen, but for the objects that were held back.
func (x *Index) keepOnlyHeldBack() {
	held := map[catalog.Key]bool{}
	for _, u := range x.Lock.HeldBack {
		held[catalog.KeyOf(u.Type, u.Region, u.ID)] = true
	}
	// A recreated object's children were recreated with it, and wait for it.
	successor := map[string]bool{}
	for _, m := range x.managed {
		successor[m.addr.Type] = successor[m.addr.Type] || m.presence == gone && m.code != nil
	}
	x.unmanaged = slices.DeleteFunc(x.unmanaged, func(o live.Observation) bool {
		return !held[o.Object.Key()] && !successor[o.Object.Type.Name]
	})
	for _, m := range x.managed {
		// One that is unchanged was read for its links, which may lead to what joins now.
		unchanged := m.object != nil && m.object.Fingerprint != "" && m.object.Fingerprint == m.entry.Fingerprint
		if m.inState && m.stateMatchesLock() && m.base != nil && !unchanged {
			m.live = nil
		}
	}
}

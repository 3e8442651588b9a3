package resync

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/secret"
)

// A shared state takes new objects from import blocks, whose plan prints their
// secrets. Code without the block would create a twin, so such an object gets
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

// holdBack returns the new objects that may join the code.
func (p *proposal) holdBack(fresh []*export.Live) (joining []*export.Live) {
	for _, l := range fresh {
		if p.mustHoldBack(l) {
			p.heldBack = append(p.heldBack, l)
		} else {
			joining = append(joining, l)
		}
	}
	return joining
}

// addImportHazards holds back the recreated objects that would need an import block.
func (p *proposal) addImportHazards(hazards map[model.Address]hazard) {
	if !p.Shared {
		return
	}
	for addr := range p.waiting() {
		if _, withheld := hazards[addr]; !withheld && p.found[addr] != nil && p.mustHoldBack(p.found[addr]) {
			hazards[addr] = hazard{why: NoteHeldBack, heldBack: p.found[addr]}
		}
	}
}

func (p *proposal) heldBackChanges() []merge.Change {
	changes := []merge.Change{}
	for _, l := range p.heldBack {
		o := l.Object
		wish := model.Wish{Name: secret.Redact(o.Name), Noun: o.Type.Noun()}
		label := model.Labels([]model.Wish{wish}, func(string) bool { return false })[0]
		addr := model.Address{Type: o.Type.Name, Name: label}
		changes = append(changes, merge.Change{Kind: merge.New, Address: addr, Type: addr.Type, ID: o.ID, Note: NoteHeldBack})
	}
	return changes
}

// keepToHeldBack forgets what the run saw, but for the objects that were held back.
func (r *Run) keepToHeldBack() {
	held := map[catalog.Key]bool{}
	for _, u := range r.Lock.HeldBack {
		held[catalog.KeyOf(u.Type, u.Region, u.ID)] = true
	}
	// A recreated object's children were recreated with it, and wait for it.
	successor := map[string]bool{}
	for _, m := range r.members {
		successor[m.addr.Type] = successor[m.addr.Type] || m.presence == gone && m.code != nil
	}
	r.unmanaged = slices.DeleteFunc(r.unmanaged, func(l *export.Live) bool {
		return !held[l.Object.Key()] && !successor[l.Object.Type.Name]
	})
	for _, m := range r.members {
		// One that is unchanged was read for its links, which may lead to what joins now.
		unchanged := m.object != nil && m.object.Fingerprint != "" && m.object.Fingerprint == m.entry.Fingerprint
		if m.inState && m.agrees() && m.base != nil && !unchanged {
			m.live = nil
		}
	}
}

package resync

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

// Notes that tell a change from others of its kind.
const (
	NoteNotImported = "it exists, but is not in the state yet"
	NoteKept        = "kept by --keep-deleted, so the next apply creates it"
	noteOrphan      = "it is in the state but not in this code, so the next apply destroys it; if another branch has its code, merge that first"
)

// ledger holds at most one change of each kind for an address.
type ledger map[model.Address]map[merge.Kind]*merge.Change

func (l ledger) at(addr model.Address, kind merge.Kind) *merge.Change {
	if l[addr] == nil {
		l[addr] = map[merge.Kind]*merge.Change{}
	}
	if l[addr][kind] == nil {
		l[addr][kind] = &merge.Change{Kind: kind, Address: addr, Type: addr.Type}
	}
	return l[addr][kind]
}

// only replaces all that is said of an address.
func (l ledger) only(addr model.Address, kind merge.Kind, note string) *merge.Change {
	delete(l, addr)
	l.at(addr, kind).Note = note
	return l[addr][kind]
}

// changes turns what the merge found into what the user is told.
func (p *proposal) changes(hazards map[model.Address]hazard) ledger {
	l := ledger{}
	for _, c := range p.merged.Changes {
		// The merge takes a resource of an unsupported type for one that is yet to be created.
		if _, applied := p.inState[c.Address]; applied && p.byAddress[c.Address] == nil {
			continue
		}
		if c.Kind == merge.Pending && len(c.Attributes) > 0 {
			if c.Attributes = slices.DeleteFunc(c.Attributes, within(p.seeds(c.Address)...)); len(c.Attributes) == 0 {
				continue
			}
		}
		into := l.at(c.Address, c.Kind)
		into.ID, into.Note, into.Attributes = c.ID, cmp.Or(into.Note, c.Note), append(into.Attributes, c.Attributes...)
	}
	p.noteSecrets(l)
	for _, addr := range p.orphans {
		l.only(addr, merge.Pending, noteOrphan).ID = p.State.ID(p.inState[addr])
	}
	for _, m := range p.members {
		if h, withheld := hazards[m.addr]; withheld {
			c := l.only(m.addr, merge.Conflict, h.why)
			c.ID, c.OldID, c.Attributes = m.id(), m.stateID, h.attributes
			if candidates := p.doubts[m.addr].Candidates; len(candidates) > 0 {
				c.ID = candidates[0]
			}
		} else if p.binds(m.addr) {
			p.noteBinding(l, m)
		} else {
			p.noteAbsence(l, m)
		}
	}
	return l
}

func (m *member) id() string {
	if m.object == nil {
		return ""
	}
	return m.object.ID
}

func (p *proposal) noteBinding(l ledger, m *member) {
	id, found := p.lives[m.addr].Object.ID, p.found[m.addr] != nil
	switch {
	case found && m.presence == unbound:
		c := l.at(m.addr, merge.New)
		c.ID, c.Evidence, c.Note = id, p.evidence[m.addr], "the code describes it already"
	case found || m.stateID != "":
		c := l.at(m.addr, merge.Recreated)
		if c.ID, c.OldID, c.Evidence = id, m.id(), p.evidence[m.addr]; !found {
			c.OldID, c.Evidence = m.stateID, []string{"the lock file names it, and the state is behind"}
		}
		if changed := l[m.addr][merge.Changed]; changed != nil {
			c.Attributes = changed.Attributes
			delete(l[m.addr], merge.Changed)
		}
	case l[m.addr][merge.Pending] == nil:
		c := l.at(m.addr, merge.Pending)
		c.ID, c.Note = id, NoteNotImported
	}
}

func (p *proposal) noteAbsence(l ledger, m *member) {
	doubt, doubted := p.doubts[m.addr]
	switch {
	case doubted:
		c := l.only(m.addr, merge.Ambiguous, doubt.Reason)
		c.OldID, c.Candidates = m.id(), doubt.Candidates
	case m.presence == unknown:
		if m.base == nil {
			delete(l, m.addr)
		}
		c := l.at(m.addr, merge.Unknown)
		c.ID, c.Note = m.id(), m.why
	case m.presence != gone:
	case m.code == nil:
		l.only(m.addr, merge.Deleted, "").ID = m.id()
	case p.blind(m):
		l.only(m.addr, merge.Unknown, "it is gone, but an object that could not be read may have taken its place").ID = m.id()
	case p.opts.KeepDeleted:
		l.only(m.addr, merge.Deleted, NoteKept).ID = m.id()
	}
}

// noteRefusals makes a conflict of each change that the code could not take, and
// keeps it out of the next base so that it is found again.
func (p *proposal) noteRefusals(l ledger, next map[model.Address]*model.Resource) {
	back := p.unplaced()
	for _, refusal := range p.edited.Refused {
		addr := cmp.Or(back[refusal.Address], refusal.Address)
		note, base := refusal.Location+": "+refusal.Why, p.base[addr]
		if len(refusal.Path) == 0 {
			l.only(addr, merge.Conflict, "deleted in the cloud; "+note).ID = p.byAddress[addr].id()
			next[addr] = base
			continue
		}
		argument := refusal.Path[:1]
		var refused []merge.Attribute
		for _, kind := range []merge.Kind{merge.Changed, merge.Recreated} {
			if c := l[addr][kind]; c != nil {
				refused = append(refused, slices.DeleteFunc(slices.Clone(c.Attributes), func(a merge.Attribute) bool { return !refuses(refusal.Path, a) })...)
				c.Attributes = slices.DeleteFunc(c.Attributes, func(a merge.Attribute) bool { return refuses(refusal.Path, a) })
				if kind == merge.Changed && len(c.Attributes) == 0 {
					delete(l[addr], kind)
				}
			}
		}
		if base == nil || next[addr] == nil || len(refused) == 0 && l[addr][merge.Conflict] == nil {
			continue
		}
		kind := merge.Conflict
		if p.opts.Prefer == merge.Ours {
			kind = merge.Pending
			for i, a := range refused {
				refused[i].Old, refused[i].New = a.New, a.Old
			}
		} else {
			held := *next[addr]
			held.Config = argument.Set(held.Config, argument.Get(base.Config))
			next[addr] = &held
		}
		c := l.at(addr, kind)
		c.ID, c.Note, c.Attributes = next[addr].ID, note, append(c.Attributes, refused...)
	}
}

func refuses(at model.Path, a merge.Attribute) bool {
	return a.Path.HasPrefix(at) || at.HasPrefix(a.Path)
}

// list returns the changes under their final addresses.
func (p *proposal) list(l ledger) []merge.Change {
	changes := p.heldBackChanges()
	for addr, kinds := range l {
		for _, c := range kinds {
			c.Address = p.placed(addr)
			for i, a := range c.Attributes {
				a.Old, a.New, a.Ours = p.placeRefs(a.Old), p.placeRefs(a.New), p.placeRefs(a.Ours)
				c.Attributes[i] = a
			}
			changes = append(changes, *c)
		}
	}
	merge.Sort(changes)
	return changes
}

func (p *proposal) placeRefs(v any) any {
	return model.MapParts(v, func(_ model.Path, leaf any) any {
		if ref, ok := leaf.(model.Ref); ok {
			return model.Ref{To: p.placed(ref.To), Attr: ref.Attr}
		}
		return leaf
	})
}

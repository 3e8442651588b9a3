package resync

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

const (
	noteNotImported = "it exists, but is not in the state yet"
	noteKept        = "kept by --keep-deleted, so the next apply creates it"
	noteOrphan      = "it is in the state but not in this code, so the next apply destroys it; " +
		"if another branch has its code, merge that first"
	noteTainted     = "it is tainted, so the next apply replaces it"
	noteDeposed     = "a replacement has left a deposed object, which the next apply destroys"
	noteStateBehind = "the state has a value that the cloud has lost, and no refresh removes it"
	noteApplied     = "the state has the cloud's value too, so that is from a refresh, " +
		"or from an apply that the code has taken back since"
)

// findingTable holds at most one change of each kind for an address.
type findingTable map[model.Address]map[merge.Kind]*merge.Change

func (l findingTable) at(addr model.Address, kind merge.Kind) *merge.Change {
	if l[addr] == nil {
		l[addr] = map[merge.Kind]*merge.Change{}
	}
	if l[addr][kind] == nil {
		l[addr][kind] = &merge.Change{Kind: kind, Address: addr, Type: addr.Type}
		if slices.Contains([]merge.Kind{merge.Recreated, merge.Deleted, merge.Changed, merge.New}, kind) {
			l[addr][kind].Standing = merge.Settled
		}
	}
	return l[addr][kind]
}

// replaceAll replaces all the findings of an address by one.
func (l findingTable) replaceAll(addr model.Address, kind merge.Kind, note string) *merge.Change {
	delete(l, addr)
	l.at(addr, kind).Note = note
	return l[addr][kind]
}

// findings turns what the merge found into what the user is told.
func (p *proposal) findings(hazards map[model.Address]hazard) findingTable {
	l := findingTable{}
	for _, c := range p.merged.Changes {
		p.noteMerged(l, c)
	}
	p.noteSecrets(l)
	for _, m := range p.managed {
		if h, withheld := hazards[m.addr]; withheld {
			p.noteWithheld(l, m, h)
		} else if p.binds(m.addr) {
			p.noteBinding(l, m)
		} else if m.presence == present {
			p.noteState(l, m)
		} else {
			p.noteAbsence(l, m)
		}
	}
	for _, m := range p.orphans {
		if m.presence == gone {
			l.replaceAll(m.addr, merge.Deleted, "").ID = m.id()
		} else {
			l.replaceAll(m.addr, merge.Pending, noteOrphan).ID = m.stateID
		}
	}
	p.noteRejected(l)
	p.noteStaleEntries(l)
	for _, entry := range p.State.Deposed() {
		c := l.at(entry.Address, merge.Pending)
		c.ID = model.Text(entry.Attributes, "id")
		c.Standing = merge.Unsettled
		addNote(c, noteDeposed)
	}
	return l
}

// noteStaleEntries is for a run that writes no state. Terraform passes over the
// import block of an address that state has, so an apply cannot finish these.
func (p *proposal) noteStaleEntries(l findingTable) {
	for addr, kinds := range l {
		if !p.opts.CodeOnly || !p.binds(addr) || !p.State.Has(p.stateAddress[addr]) {
			continue
		}
		for _, c := range kinds {
			if c.Standing == merge.Settled {
				addNote(c, choose.NoteImportFirst)
			}
		}
	}
}

func (p *proposal) noteMerged(l findingTable, c merge.Change) {
	// The merge takes a resource of an unsupported type for one that is yet to be created.
	if _, applied := p.stateAddress[c.Address]; applied && p.byAddress[c.Address] == nil {
		return
	}
	if len(c.Attributes) > 0 {
		c.Attributes = p.worthReporting(c)
		if len(c.Attributes) == 0 {
			return
		}
	}
	into := l.at(c.Address, c.Kind)
	into.ID = c.ID
	into.Note = cmp.Or(into.Note, c.Note)
	into.Attributes = append(into.Attributes, c.Attributes...)
	if slices.ContainsFunc(c.Attributes, func(a merge.Attribute) bool { return a.TakenBack }) {
		addNote(into, noteApplied)
	}
}

// worthReporting returns the attributes of a change without those that are no real difference.
func (p *proposal) worthReporting(c merge.Change) []merge.Attribute {
	switch c.Kind {
	case merge.Pending:
		return slices.DeleteFunc(c.Attributes, within(p.stateOnlyArguments(c.Address)...))
	case merge.Changed:
		return slices.DeleteFunc(c.Attributes, func(a merge.Attribute) bool { return p.isUpgradeEdit(c.Address, a) })
	}
	return c.Attributes
}

func (p *proposal) noteWithheld(l findingTable, m *managedResource, h hazard) {
	c := l.replaceAll(m.addr, merge.Conflict, h.why)
	c.Standing = merge.Withheld
	c.ID = m.id()
	c.OldID = m.stateID
	c.Attributes = h.attributes
	if h.object != nil {
		c.ID = h.object.Object.ID
	}
}

func (p *proposal) noteBinding(l findingTable, m *managedResource) {
	object := p.lives[m.addr].Object
	found := p.found[m.addr] != nil
	switch {
	case found && m.presence == unbound:
		c := l.at(m.addr, merge.New)
		c.ID = object.ID
		c.Evidence = p.evidence[m.addr]
		c.Note = "the code describes it already"
	case found && m.typ.OCIDIn != "" && object.OCID == model.Text(p.attributes(m.addr), m.typ.OCIDIn):
		// Only its name has changed, of which its ID is made.
		c := l.at(m.addr, merge.Changed)
		c.ID = object.ID
		c.OldID = m.id()
	case found:
		l.recreated(m.addr, m.id(), object.ID, p.evidence[m.addr])
	case m.stateID != "":
		l.recreated(m.addr, m.stateID, object.ID, []string{"the lock file names it, and the state is behind"})
	case l[m.addr][merge.Pending] == nil:
		c := l.at(m.addr, merge.Pending)
		c.ID = object.ID
		c.Note = noteNotImported
		c.Standing = merge.Settled
	}
}

func (l findingTable) recreated(addr model.Address, oldID, id string, evidence []string) {
	c := l.at(addr, merge.Recreated)
	c.ID = id
	c.OldID = oldID
	c.Evidence = evidence
	if changed := l[addr][merge.Changed]; changed != nil {
		c.Attributes = changed.Attributes
		delete(l[addr], merge.Changed)
	}
}

// noteState adds what a plan would show although code and cloud agree.
func (p *proposal) noteState(l findingTable, m *managedResource) {
	if m.tainted && m.code != nil {
		c := l.at(m.addr, merge.Pending)
		c.ID = m.id()
		addNote(c, noteTainted)
	}
	if m.movedRegion() {
		finding := m.regionFinding()
		c := l.at(m.addr, merge.Pending)
		c.ID = m.id()
		c.Attributes = append(c.Attributes, finding.Attributes...)
		addNote(c, finding.Note)
	}
	if kept := p.keptByRefresh(m); len(kept) > 0 && len(l[m.addr]) == 0 {
		c := l.replaceAll(m.addr, merge.Changed, noteStateBehind)
		c.ID = m.id()
		c.Attributes = kept
	}
}

func (p *proposal) noteAbsence(l findingTable, m *managedResource) {
	doubt, doubted := p.doubts[m.addr]
	switch {
	case doubted && !doubt.Unseen:
		c := l.replaceAll(m.addr, merge.Ambiguous, doubt.Reason)
		c.OldID = m.id()
		c.Candidates = doubt.Candidates
	case m.presence == unknown:
		if m.base == nil {
			delete(l, m.addr)
		}
		c := l.at(m.addr, merge.Unknown)
		c.ID = m.id()
		c.Note = m.seen.Why
		c.Candidates = doubt.Candidates
	case doubted:
		c := l.replaceAll(m.addr, merge.Unknown, doubt.Reason)
		c.ID = m.id()
		c.Candidates = doubt.Candidates
	case m.presence != gone:
	case m.code == nil:
		l.replaceAll(m.addr, merge.Deleted, m.seen.Why).ID = m.id()
	case p.opts.KeepDeleted:
		c := l.replaceAll(m.addr, merge.Deleted, noteKept)
		c.ID = m.id()
		c.Standing = merge.Unsettled
		addNote(c, m.seen.Why)
	default:
		for _, c := range l[m.addr] {
			addNote(c, m.seen.Why)
		}
	}
}

// noteRefusals makes a conflict of each change that the code could not take, and
// keeps it out of the next base so that it is found again. It returns their paths.
func (p *proposal) noteRefusals(l findingTable, next map[model.Address]*model.Resource) map[model.Address][]model.Path {
	paths := map[model.Address][]model.Path{}
	back := p.unplaced()
	for _, refusal := range p.edited.Refused {
		addr := cmp.Or(back[refusal.Address], refusal.Address)
		if slices.ContainsFunc(p.opts.Written[addr], refusal.Path.Overlaps) {
			continue
		}
		paths[addr] = append(paths[addr], refusal.Path)
		note := refusal.Location + ": " + refusal.Why
		base := p.base[addr]
		if len(refusal.Path) == 0 {
			l.replaceAll(addr, merge.Conflict, "deleted in the cloud; "+note).ID = p.byAddress[addr].id()
			next[addr] = base
			continue
		}
		refused := l.removeRefused(addr, refusal.Path)
		if base == nil || next[addr] == nil || len(refused) == 0 && l[addr][merge.Conflict] == nil {
			continue
		}
		kind := merge.Conflict
		if p.opts.Prefer == merge.Ours {
			kind = merge.Pending
			for i, a := range refused {
				refused[i] = merge.Attribute{Path: a.Path, Old: a.New, New: a.Old}
			}
		} else {
			argument := refusal.Path[:1]
			held := *next[addr]
			held.Config = argument.Set(held.Config, argument.Get(base.Config))
			next[addr] = &held
		}
		c := l.at(addr, kind)
		c.ID = next[addr].ID
		c.Note = note
		c.Attributes = append(c.Attributes, refused...)
	}
	return paths
}

// removeRefused removes the attributes at a path from the changes that were taken from the cloud, and returns them.
func (l findingTable) removeRefused(addr model.Address, at model.Path) (refused []merge.Attribute) {
	for _, kind := range []merge.Kind{merge.Changed, merge.Recreated} {
		c := l[addr][kind]
		if c == nil {
			continue
		}
		var taken []merge.Attribute
		for _, a := range c.Attributes {
			if a.Path.Overlaps(at) {
				refused = append(refused, a)
			} else {
				taken = append(taken, a)
			}
		}
		c.Attributes = taken
		if kind == merge.Changed && len(taken) == 0 {
			delete(l[addr], kind)
		}
	}
	return refused
}

// list returns the changes under their final addresses.
func (p *proposal) list(l findingTable) []merge.Change {
	changes := slices.Clone(p.leftOut)
	for addr, kinds := range l {
		for _, c := range kinds {
			c.Address = p.placed(addr)
			for i, a := range c.Attributes {
				a.Old = p.placeRefs(a.Old)
				a.New = p.placeRefs(a.New)
				a.Ours = p.placeRefs(a.Ours)
				c.Attributes[i] = a
			}
			c.Before = p.placedValues(p.base[addr])
			c.After = p.placedValues(p.cloud[addr])
			changes = append(changes, *c)
		}
	}
	merge.Sort(changes)
	return changes
}

func (p *proposal) placedValues(r *model.Resource) model.Object {
	if r == nil {
		return nil
	}
	values, _ := p.placeRefs(r.Config).(model.Object)
	return values
}

func (p *proposal) placeRefs(v any) any {
	return model.MapParts(v, func(_ model.Path, leaf any) any {
		if ref, ok := leaf.(model.Ref); ok {
			return model.Ref{To: p.placed(ref.To), Attr: ref.Attr}
		}
		return leaf
	})
}

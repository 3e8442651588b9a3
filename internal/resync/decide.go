package resync

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Decision is what a sync would do. The folder's Lock and State are edited to match.
type Decision struct {
	Changes []merge.Change
	// Code holds the files that change, and the code as it then reads.
	Code *hclgen.Edited
	// Moves are the addresses that the edit changes.
	Moves map[model.Address]model.Address
	// Importable are the resources that have a live object, as the cloud has them.
	Importable *model.Estate
	// Bound are the addresses that get an object in state now, and Waiting those
	// that get it from an import block.
	Bound, Waiting []model.Address
	// Withheld are the objects that the code keeps from their addresses.
	Withheld map[model.Address]*export.Live
	// Warnings are about the secrets file.
	Warnings []string
	// Unfinished holds the entries that the lock file must have, in place of its
	// own, until state is written. With them the next run does what is left.
	Unfinished map[model.Address]*project.Entry
}

// Decide merges the cloud's changes into the code. providerSource is asked for
// the provider's source address only if something was read.
func (r *Run) Decide(opts Options, providerSource func() (string, error)) (*Decision, error) {
	if opts.OnlyHeldBack {
		r.keepToHeldBack()
	}
	hazards, withheld := map[model.Address]hazard{}, map[model.Address]*export.Live{}
	for {
		p, err := r.propose(opts, hazards)
		if err != nil {
			return nil, err
		}
		// A binding that the lock file has already is not the matcher's to withhold.
		found, again := p.hazards(), false
		for addr, h := range found {
			if withheld[p.placed(addr)] = p.lives[addr]; p.found[addr] != nil {
				hazards[addr], again = h, true
			}
		}
		if !again {
			maps.Copy(hazards, found)
			d, err := p.decide(hazards, providerSource)
			if err == nil {
				d.Withheld = withheld
			}
			return d, err
		}
	}
}

func (p *proposal) decide(hazards map[model.Address]hazard, providerSource func() (string, error)) (*Decision, error) {
	l, next := p.changes(hazards), p.merged.Base.ByAddress()
	p.noteRefusals(l, next)
	maps.DeleteFunc(next, func(_ model.Address, r *model.Resource) bool { return r == nil })
	d := &Decision{Code: p.edited, Moves: p.moves, Unfinished: map[model.Address]*project.Entry{}}

	blocked := map[model.Address]bool{}
	for addr := range hazards {
		blocked[addr] = true
	}
	p.spread(blocked)
	w := stateWriter{proposal: p, decision: d, ledger: l, code: p.edited.Code.Estate.ByAddress(), waits: p.waiting(), source: providerSource}
	agreed, importable := *p.merged.Base, *p.merged.Base
	agreed.Resources, importable.Resources = nil, nil
	for _, addr := range slices.SortedFunc(maps.Keys(next), model.Address.Compare) {
		agreed.Resources = append(agreed.Resources, next[addr])
		m := p.byAddress[addr]
		if blocked[addr] || m != nil && m.presence == gone && p.found[addr] == nil {
			continue
		}
		if w.code[p.placed(addr)] != nil {
			importable.Resources = append(importable.Resources, next[addr])
		}
		if err := w.write(addr); err != nil {
			return nil, err
		}
	}
	p.record(&agreed, l)
	p.recordSecrets(hazards)
	d.Warnings = p.secretWarnings()
	if err := w.finish(next); err != nil {
		return nil, err
	}
	d.Changes, d.Importable = p.list(l), renamed(&importable, p.moves)
	return d, nil
}

// record brings the lock file up to date.
func (p *proposal) record(agreed *model.Estate, l ledger) {
	p.Lock.SetCloud(agreed)
	for addr, live := range p.lives {
		if entry := p.Lock.Entries[addr]; entry != nil && entry.ID == live.Object.ID {
			// What is in conflict is not in the base, so it must be read again next time.
			if entry.Fingerprint, entry.StateID = live.Object.Fingerprint, live.StateID(); l[addr][merge.Conflict] != nil {
				entry.Fingerprint = ""
			}
		}
	}
	if len(p.moves) > 0 {
		p.Lock.Rename(p.moves)
	}
}

// stateWriter edits the copy of the state.
type stateWriter struct {
	*proposal
	decision *Decision
	ledger   ledger
	code     map[model.Address]*model.Resource
	waits    map[model.Address]bool
	source   func() (string, error)
	written  []model.Address
}

// write stores what was read for an address, if state needs it.
func (w *stateWriter) write(addr model.Address) error {
	live, code, to := w.lives[addr], w.code[w.placed(addr)], w.placed(addr)
	at, held := w.inState[addr]
	switch {
	case live == nil || code == nil:
		return nil
	case w.waits[addr]:
		// An import block does nothing while its address holds an object.
		if w.decision.Waiting = append(w.decision.Waiting, to); held && !w.opts.NoImport {
			w.State.Remove(at)
		}
		return nil
	case w.opts.NoImport:
		return nil
	}
	old, _ := w.State.Get(at)
	entry := live.Entry(cmp.Or(at, to), old.Provider)
	entry.Dependencies = state.DependenciesOf(code)
	if w.binds(addr) {
		w.decision.Bound = append(w.decision.Bound, to)
	} else if entry.Tainted = old.Tainted; !w.isStale(w.byAddress[addr], old, entry) {
		return nil
	}
	if !held {
		source, err := w.source()
		if err != nil {
			return err
		}
		entry.Provider = state.ProviderConfig(source, w.edited.Code.Alias(to))
	}
	block := w.Schemas(addr.Type)
	for _, path := range w.seeds(addr) {
		if fresh := path.Get(entry.Attributes); model.IsEmpty(fresh) || block.At(path).IsDefault(fresh) {
			entry.Attributes = path.Set(entry.Attributes, path.Get(old.Attributes))
		}
	}
	entry.Sensitive = w.marks(addr, entry, old)
	w.written = append(w.written, to)
	return w.State.Put(entry)
}

// isStale spares the entries that an apply has written, and that only differ in form.
func (w *stateWriter) isStale(m *member, old, fresh state.Entry) bool {
	interrupted := m.base != nil && m.entry.Fingerprint == "" && m.object.Fingerprint != ""
	return interrupted || w.ledger[m.addr][merge.Changed] != nil || w.ledger[m.addr][merge.Conflict] != nil ||
		m.base != nil && slices.ContainsFunc(fresh.Dependencies, func(block string) bool { return !slices.Contains(old.Dependencies, block) })
}

// finish removes what is gone and carries out the moves. A shared state leaves
// those to the moved blocks, since the old code knows only the old addresses.
func (w *stateWriter) finish(next map[model.Address]*model.Resource) error {
	for _, addr := range w.written {
		if entry := w.Lock.Entries[addr]; entry != nil {
			unread := *entry
			unread.Fingerprint = ""
			w.decision.Unfinished[addr] = &unread
		}
	}
	for _, m := range w.members {
		at, held := w.inState[m.addr]
		switch to := w.placed(m.addr); {
		case !held || w.opts.NoImport || !w.State.Has(at):
		case m.presence == gone && next[m.addr] == nil && !w.lingers(m):
			w.State.Remove(at)
			if w.code[to] == nil {
				entry := m.entry
				entry.Workbook, entry.NoRow = nil, true
				w.decision.Unfinished[to] = &entry
			}
		case at != to && !w.Shared:
			if err := w.State.Move(at, to); err != nil {
				return err
			}
		}
	}
	return nil
}

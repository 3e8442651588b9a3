package inputs

import (
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// This file says what happens in state and in the lock file.

// storeAgreed has state and lock file follow an object whose changes are all in the code.
func (d *decider) storeAgreed(r *resource) {
	entry := r.entry
	fingerprint := r.cleanFingerprint
	if l := r.seen.Live; l != nil {
		fingerprint = l.Fingerprint
		if r.isStale() {
			entry = bind.Entry(l, bind.Slot{Address: entry.Address, Provider: entry.Provider, Old: entry})
			entry.Sensitive = slices.DeleteFunc(entry.Sensitive, func(at model.Path) bool {
				return !slices.ContainsFunc(r.entry.Sensitive, at.HasPrefix)
			})
			d.Set.At(d.placeOf(r.addr)).State = project.StateEdit{Action: project.Refresh, Entry: entry}
		}
	}
	d.moveEntry(r, entry)
	if r.block != nil {
		base := &project.Entry{ID: r.object.ID, Fingerprint: fingerprint, Cloud: lockValues(r.block, entry)}
		d.Set.At(d.placeOf(r.addr)).Other = project.To(base)
	}
}

// storeUnsettled keeps the old values. With the new ones in state or in the lock
// file, a change that the code lacks would look like an edit of the user's.
func (d *decider) storeUnsettled(r *resource) {
	d.moveEntry(r, r.entry)
	base := &project.Entry{ID: r.object.ID, Cloud: r.oldBase()}
	if len(r.conflicts) > 0 {
		base.Fingerprint = project.Disputed
	}
	d.Set.At(d.placeOf(r.addr)).Other = project.To(base)
}

// oldBase is what the lock file records of a resource whose changes are not all in the code.
func (r *resource) oldBase() model.Object {
	return withSecretsMasked(r.block, arguments(r.block, r.before, nil), r.sensitivePaths())
}

// moveEntry takes a state entry to the address that a moved block or an edit has given its resource.
func (d *decider) moveEntry(r *resource, entry state.Entry) {
	if r.entry.Address != r.addr {
		text := fmt.Sprintf("state still has %s, which the code moves to %s", r.entry.Address, r.addr)
		d.Other = append(d.Other, merge.Difference{Text: text, Settled: !d.waits()})
	}
	if to := d.placeOf(r.addr); r.entry.Address != to && !d.waits() {
		entry.Address = to
		d.Set.At(to).State = project.StateEdit{Action: project.Refresh, Entry: entry}
		d.vacate(r)
	}
}

// vacate takes an object's entry from the address that it had. Another may move into that.
func (d *decider) vacate(r *resource) {
	if to := d.placeOf(r.addr); to != r.addr {
		d.formerly[to] = r.addr
	}
	d.Set.Vacated = append(d.Set.Vacated, r.entry.Address)
}

// isStale reports whether a state entry differs from its object in more than form.
func (r *resource) isStale() bool {
	differences := merge.Diff(r.block, r.entry.Attributes, r.cloud)
	return slices.ContainsFunc(differences, func(a merge.Attribute) bool { return !isOnlyForm(r.block, a) })
}

// dropEmptyAddresses has state and lock file forget the addresses that hold nothing any more.
func (d *decider) dropEmptyAddresses() {
	waiting := importer.Waiting(d.Code.OnDisk(project.ImportsFile))
	for addr := range d.Base {
		_, stored := d.stored[addr]
		lapsed := !stored && !waiting[addr] || slices.Contains(d.Set.Vacated, addr)
		if change := d.Set.At(addr); lapsed && !change.Other.Made {
			change.Other = project.To[project.Entry](nil)
		}
	}
}

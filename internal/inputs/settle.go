package inputs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// This file says, for each resource, what the user is told.

const (
	noteOrphan       = "it is in the state but not in this code, so the next apply destroys it"
	noteReleased     = "a removed block gives it up, and the next apply takes it out of the state"
	noteTainted      = "it is tainted, so the next apply replaces it"
	noteDeposed      = "a replacement has left a deposed object, which the next apply destroys"
	noteKept         = "kept by --keep-deleted, so the next apply creates it"
	noteUnevaluated  = "its code could not be evaluated, so make the change there by hand"
	noteLeftToOCI    = "the code leaves that to OCI, so only the state follows"
	noteIrreversible = "rejected, but no input can say what it was before: undo it in the console"
	noteNoBase       = "if this is no edit of yours, `tfsync explain --patch FILE` has the code follow the cloud"
)

func (d *decider) placeOf(addr model.Address) model.Address {
	return cmp.Or(d.followed.Moves[addr], addr)
}

func (d *decider) outcomeOf(addr model.Address) origin.Outcome {
	return *cmp.Or(d.followed.Outcomes[addr], &origin.Outcome{})
}

// report adds a finding about a resource.
func (d *decider) report(
	r *resource, kind merge.Kind, standing merge.Standing, note string, attrs []merge.Attribute,
) *merge.Change {
	finding := merge.Change{Kind: kind, Standing: standing, Address: r.addr, Type: r.addr.Type, Note: note}
	marked := func(at model.Path) bool { return slices.ContainsFunc(r.sensitivePaths(), at.HasPrefix) }
	for _, a := range attrs {
		finding.Attributes = append(finding.Attributes, a.Masked(marked))
	}
	if r.stateResource != nil {
		finding.ID = r.object.ID
	}
	if l := r.found.Live; l != nil {
		finding.ID = l.Object.ID
	}
	finding.Before = r.before
	finding.After = r.after
	change := d.Set.At(r.addr)
	change.Findings = append(change.Findings, finding)
	return &change.Findings[len(change.Findings)-1]
}

// settle adds the findings and the edits of state for a resource. Withheld says why it must not be bound, or is "".
func (d *decider) settle(r *resource, withheld string) {
	doubt := r.found.Doubt
	switch {
	case r.found.Live != nil:
		d.settleBinding(r, withheld)
	case r.found.Deposed != "":
		d.report(r, merge.Conflict, merge.Unsettled, r.found.Deposed, nil)
	case doubt != nil && doubt.Unseen:
		d.report(r, merge.Unknown, merge.Unsettled, doubt.Reason, nil).Candidates = doubt.Candidates
	case doubt != nil:
		finding := d.report(r, merge.Ambiguous, merge.Unsettled, doubt.Reason, nil)
		finding.Candidates = doubt.Candidates
		finding.OldID = finding.ID
		finding.ID = ""
	case r.stateResource == nil:
		d.report(r, merge.Pending, merge.Unsettled, merge.NoteAdded, nil)
	case r.isGone():
		d.settleDeleted(r)
	case r.cloud == nil:
		d.report(r, merge.Unknown, merge.Unsettled, r.seen.Why, nil)
	case r.site == nil && !r.unsure:
		d.settleOrphan(r)
	default:
		d.settlePresent(r)
	}
}

func (d *decider) settleOrphan(r *resource) {
	note := noteOrphan
	if plan.ActionOf(d.planned[r.addr]) == plan.Forget {
		note = noteReleased
	}
	d.report(r, merge.Pending, merge.Unsettled, note, nil)
}

func (d *decider) settleDeleted(r *resource) {
	outcome := d.outcomeOf(r.addr)
	switch verdict := d.verdict(r.addr); {
	case verdict == choose.Skip:
		d.report(r, merge.Deleted, merge.Unsettled, choose.NoteSkipped, nil)
	case verdict == choose.Reject && r.site != nil:
		d.report(r, merge.Pending, merge.Unsettled, choose.NoteRestored, nil)
		d.vacate(r)
	case r.site != nil && d.KeepDeleted:
		d.report(r, merge.Deleted, merge.Unsettled, noteKept, nil)
	case r.unsure && r.code == nil && !d.isOffer():
		d.report(r, merge.Deleted, merge.Unsettled, noteUnevaluated, nil)
	case d.Refused[r.addr] != "":
		d.report(r, merge.Deleted, merge.Unsettled, notWritten(d.Refused[r.addr]), nil)
	case len(outcome.Obstacles) > 0:
		d.report(r, merge.Deleted, merge.Unsettled, notWritten(outcome.Obstacles[0].String()), nil)
	default:
		d.report(r, merge.Deleted, merge.Settled, joinNotes(r.seen.Why, writtenTo(outcome)), nil)
		d.noteEdits(r.addr, outcome)
		d.vacate(r)
	}
}

// NoteNotWritten starts the note on a change that no input could take.
const NoteNotWritten = "not written, so the next apply undoes it: "

func notWritten(why string) string { return NoteNotWritten + why }

func writtenTo(outcome origin.Outcome) string {
	var files []string
	for _, location := range outcome.Locations {
		files = append(files, location[:strings.LastIndex(location, ":")])
	}
	if files == nil {
		return ""
	}
	return "goes to " + strings.Join(slices.Compact(files), ", ")
}

// movedNote is "" for an object that keeps its address.
func movedNote(from, to model.Address) string {
	if from == to {
		return ""
	}
	return "becomes " + to.String()
}

func joinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}

func (d *decider) noteEdits(addr model.Address, outcome origin.Outcome) {
	if len(outcome.Locations) > 0 {
		d.Edited = append(d.Edited, addr)
	}
}

func (d *decider) settlePresent(r *resource) {
	agreed := len(r.conflicts) == 0
	pending := r.pending
	note := ""
	switch verdict := d.verdict(r.addr); {
	case len(r.taken) == 0:
	case verdict == choose.Skip:
		d.report(r, merge.Changed, merge.Unsettled, choose.NoteSkipped, r.taken)
		agreed = false
	case verdict == choose.Reject:
		undone, whole := d.reject(r)
		pending = slices.Concat(pending, undone)
		note = choose.NoteUndone
		agreed = agreed && whole
	default:
		_, whole := d.take(r, merge.Changed)
		agreed = agreed && whole
	}
	if r.entry.Tainted {
		note = joinNotes(note, noteTainted)
	}
	if r.base == nil && note == "" && len(pending) > 0 {
		note = noteNoBase
	}
	if len(pending) > 0 || r.entry.Tainted {
		d.report(r, merge.Pending, merge.Unsettled, note, pending)
	}
	if len(r.conflicts) > 0 {
		d.report(r, merge.Conflict, merge.Unsettled, "", r.conflicts)
	}
	d.noteEdits(r.addr, d.outcomeOf(r.addr))
	if agreed {
		d.storeAgreed(r)
	} else {
		d.storeUnsettled(r)
	}
}

// take reports the cloud's changes by what became of each, and whether the code now agrees with all.
func (d *decider) take(r *resource, kind merge.Kind) (finding *merge.Change, whole bool) {
	outcome := d.outcomeOf(r.addr)
	if why := d.Refused[r.addr]; why != "" {
		outcome.Obstacles = []origin.Obstacle{{Why: why}}
	} else if r.code == nil && !d.isOffer() {
		outcome.Obstacles = []origin.Obstacle{{Why: noteUnevaluated}}
	}
	var taken, left []merge.Attribute
	var notes, whyNot []string
	for _, a := range r.taken {
		i := slices.IndexFunc(outcome.Obstacles, func(o origin.Obstacle) bool { return o.Blocks(a.Path) })
		switch {
		case i < 0:
			taken = append(taken, a)
			d.written[d.placeOf(r.addr)] = append(d.written[d.placeOf(r.addr)], a.Path)
		case outcome.Obstacles[i].Harmless:
			taken = append(taken, a)
			notes = append(notes, outcome.Obstacles[i].String()+"; "+noteLeftToOCI)
		default:
			left = append(left, a)
			whyNot = append(whyNot, outcome.Obstacles[i].String())
		}
	}
	if len(left) > 0 {
		d.report(r, merge.Conflict, merge.Unsettled, notWritten(joinNotes(slices.Compact(whyNot)...)), left)
	}
	if len(taken) > 0 || kind != merge.Changed {
		notes = append([]string{writtenTo(outcome), movedNote(r.addr, d.placeOf(r.addr))}, slices.Compact(notes)...)
		finding = d.report(r, kind, merge.Settled, joinNotes(notes...), taken)
	}
	return finding, len(left) == 0
}

func (d *decider) noteDeposed() {
	for _, entry := range d.State.Deposed() {
		if d.covers(entry.Address) {
			finding := d.report(&resource{addr: entry.Address}, merge.Pending, merge.Unsettled, noteDeposed, nil)
			finding.ID = model.Text(entry.Attributes, "id")
		}
	}
}

package explain

import "github.com/tfsync/tfsync/internal/model"

// isGone reports whether the refresh found no object under the ID in state.
func (r *resource) isGone() bool { return r.drift != nil && r.drift.Change.Actions.Delete() }

func (a *analysis) findRecreated(r *resource) {
	if why, ok := a.recreated(r); ok {
		why.affect(r, why.chain)
	}
}

// recreated explains a create for something that exists.
func (a *analysis) recreated(r *resource) (reason, bool) {
	id := a.Namesakes[r.address]
	if id == "" || !r.actions().Create() {
		return reason{}, false
	}
	at := a.rangeOf(r, nil)
	first := Step{What: "state has no entry for " + r.address}
	if r.isGone() {
		first.What = "state holds " + model.Text(r.drift.Change.Before, "id") + ", which is gone"
	}
	f := a.finding(Recreated, r.address, func(f *Finding) {
		f.Location = location(at)
		f.Cause = "The plan creates " + r.address + ", but its live namesake " + id + " exists. An apply would make a twin, or fail."
		f.Fix = "Bind the address to the live object, which changes only state:\n  tfsync repair"
	})
	return reason{Finding: f, chain: []Step{first, stepAt(at, r.address+" is created")}}, true
}

package explain

import (
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// isGone reports whether the refresh found no object under the ID in state.
func (r *resource) isGone() bool { return plan.ActionOf(r.drift) == plan.Delete }

func (a *analysis) findRecreated(r *resource) {
	if why, ok := a.recreated(r); ok {
		why.affect(r, why.chain)
	} else if scheduled := a.Scheduled[r.address]; scheduled != "" {
		at := a.rangeOf(r, nil)
		f := a.finding(NameTaken, r.address, func(f *Finding) {
			f.Location = location(at)
			f.Cause = "The plan creates " + r.address + ", since Terraform takes its object for gone: " +
				scheduled + "."
			f.Fix = "To keep the object, cancel its deletion in the console. " +
				"To replace it, give the new one another name or wait."
		})
		f.affect(r, []Step{{What: scheduled}, stepAt(at, r.address+" is created")})
	}
}

// recreated explains a create for something that exists.
func (a *analysis) recreated(r *resource) (reason, bool) {
	ids := a.Namesakes[r.address]
	if len(ids) == 0 || r.action() != plan.Create {
		return reason{}, false
	}
	at := a.rangeOf(r, nil)
	first := Step{What: "state has no entry for " + r.address}
	if r.isGone() {
		first.What = "state holds " + model.Text(r.drift.Change.Before, "id") + ", which is gone"
	}
	f := a.finding(Recreated, r.address, func(f *Finding) {
		f.Location = location(at)
		f.Cause = "The plan creates " + r.address + ", but a live object of that name exists: " +
			strings.Join(ids, " or ") + ". An apply would make a duplicate, or fail."
		f.Fix = "Bind the address to the live object, which changes only state:\n  tfsync repair"
		if len(ids) > 1 {
			f.Fix += " --bind " + ShellWord(r.address+"=ID")
		}
		if len(a.VarFiles()) > 0 {
			f.Fix += " -- " + strings.Join(a.VarFileFlags(), " ")
		}
	})
	return reason{Finding: f, chain: []Step{first, stepAt(at, r.address+" is created")}}, true
}

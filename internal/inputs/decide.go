package inputs

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/project"
)

// Options are the user's choices, and what trial plans have shown.
type Options struct {
	// Verdicts are by the addresses of the offer. With none at all, the decision is that
	// offer: it says what differs, and does not yet look for where to write it.
	Verdicts    choose.Verdicts
	KeepDeleted bool
	CodeOnly    bool
	// Add are the unmanaged objects that are to get a block if no input can describe them.
	Add []model.Address
	// Refused says why the edits for some addresses must not be made, and Unsafe why some objects must not be bound.
	Refused map[model.Address]string
	Unsafe  map[catalog.Key]string
}

// Decision is what a sync would do, and what it has to say.
type Decision struct {
	// Set has no lock of its own, only the changes to one.
	Set project.ChangeSet
	// Other are the differences that belong to no one resource's values.
	Other []merge.Difference
	// Binding has the object of each address that gets one.
	Binding map[model.Address]*catalog.Object
	// Edited are the offer's addresses that have edits or bindings for a plan to judge, parents first.
	Edited []model.Address
	// Estate holds every resource, with references where one has another's ID.
	Estate *model.Estate
	Needs  choose.Needs

	// written has, by the address afterwards, the paths that the code has come to agree on.
	written map[model.Address][]model.Path
	// formerly leads from the address that an edit has given an object to the one that it had.
	formerly map[model.Address]model.Address
	rejected []model.Address
}

// decider is one call of Decide.
type decider struct {
	*Comparison
	Options
	*Decision
	newObjects []*newObject
	// followed is the code after origin's edits, and what became of each goal.
	followed *origin.Result
	// byID is nil until it is first needed.
	byID map[string]model.Address
}

// Decide edits neither the comparison nor anything that it was made of.
func (c *Comparison) Decide(opts Options) (*Decision, error) {
	d := &decider{Comparison: c, Options: opts, newObjects: c.newObjects(), Decision: &Decision{
		Binding:  map[model.Address]*catalog.Object{},
		rejected: opts.Verdicts.With(choose.Reject),
		written:  map[model.Address][]model.Path{},
		formerly: map[model.Address]model.Address{},
	}}
	d.Set.CodeOnly = opts.CodeOnly
	if err := d.checkAdded(); err != nil {
		return nil, err
	}
	withheld := d.follow()
	d.Set.Files = d.followed.Code.Edits()
	for _, r := range c.resources {
		d.settle(r, withheld[r.addr])
	}
	for _, n := range d.newObjects {
		if err := d.settleNewObject(n); err != nil {
			return nil, err
		}
	}
	d.noteDeposed()
	d.dropEmptyAddresses()
	d.describe(d.Set.Findings())
	// A link can only be judged once its ends are bound.
	slices.SortStableFunc(d.Edited, func(a, b model.Address) int { return linksLast(a) - linksLast(b) })
	return d.Decision, nil
}

func linksLast(addr model.Address) int {
	if catalog.IsLink(addr.Type) {
		return 1
	}
	return 0
}

func (d *decider) isOffer() bool { return d.Verdicts == nil }

func (d *decider) verdict(addr model.Address) choose.Verdict {
	return cmp.Or(d.Verdicts[addr], choose.Take)
}

// waits reports whether state must stay as it is for other checkouts, or until the code is merged.
func (d *decider) waits() bool { return d.Shared || d.CodeOnly }

// follow has the code edited. Where a binding turns out to be unsafe, it starts again without that
// one, so that no input describes an object which state does not get. It returns why those are withheld.
func (d *decider) follow() map[model.Address]string {
	withheld := map[model.Address]string{}
	for {
		task := d.task()
		task.MayMove = task.MayMove && !d.CodeOnly
		for _, r := range d.resources {
			if goal, hasGoal := d.goalOf(r); hasGoal && withheld[r.addr] == "" && !d.isOffer() {
				task.Goals = append(task.Goals, goal)
			}
		}
		d.addNewObjects(&task)
		lookups := d.addLookups(&task)
		d.followed = origin.Follow(task)
		d.creditLookups(lookups)
		before := len(withheld)
		for _, r := range d.resources {
			if why := d.hazardOf(r, withheld); why != "" && withheld[r.addr] == "" {
				withheld[r.addr] = why
			}
		}
		if len(withheld) == before {
			return withheld
		}
	}
}

// goalOf says what origin is to make of a resource's code.
func (d *decider) goalOf(r *resource) (goal origin.Goal, hasGoal bool) {
	goal.Address = r.addr
	verdict := d.verdict(r.addr)
	switch {
	case r.code == nil || verdict == choose.Skip || d.Refused[r.addr] != "":
		return goal, false
	case r.isGone() && r.found.Live == nil:
		goal.Action = origin.Remove
		return goal, verdict == choose.Take && !d.KeepDeleted && r.found.Doubt == nil &&
			(!d.isLeftToResync(r.addr) || d.Beside.handsOn(r.addr, nil))
	case verdict == choose.Reject && d.isLeftToResync(r.addr):
		return goal, false
	case verdict == choose.Reject:
		goal.Want, goal.Paths = r.asBefore()
	default:
		goal.Want = r.withSecretsHidden(r.merged)
		goal.Paths = pathsOf(r.taken)
	}
	return goal, len(goal.Paths) > 0
}

// withSecretsHidden keeps origin from writing a secret that the code does not have already.
func (r *resource) withSecretsHidden(want model.Object) model.Object {
	masked := withSecretsMasked(r.block, want, r.sensitivePaths())
	kept, _ := model.Map(want, func(at model.Path, leaf any) any {
		if model.IsOpaque(leaf) || model.IsSecret(leaf) || !touches(r.taken, at) {
			return leaf
		}
		return at.Get(masked)
	}).(model.Object)
	return kept
}

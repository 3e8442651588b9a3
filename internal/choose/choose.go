// Package choose settles which of the tenancy's changes a sync takes, skips and
// rejects. It knows findings and their dependencies, and nothing of the folder:
// the caller works out its change set again with the verdicts.
package choose

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

// Verdict is what becomes of the changes at one address.
type Verdict string

// The verdicts.
const (
	Take   Verdict = "take"   // the folder follows the cloud
	Skip   Verdict = "skip"   // it stays drift
	Reject Verdict = "reject" // the next apply undoes it, where that destroys no data
)

// Verdicts are by the addresses of the findings that were offered. What they do not name is taken.
type Verdicts map[model.Address]Verdict

// With returns, sorted, the addresses that have one verdict.
func (v Verdicts) With(verdict Verdict) []model.Address {
	addresses := model.SortedAddresses(v)
	return slices.DeleteFunc(addresses, func(addr model.Address) bool { return v[addr] != verdict })
}

// TakesAll reports whether nothing is skipped or rejected.
func (v Verdicts) TakesAll() bool { return len(v.With(Take)) == len(v) }

// The notes for a finding that was not taken.
const (
	NoteSkipped   = "skipped, so it stays drift"
	NoteUndone    = "rejected, so the next apply undoes it"
	NoteRestored  = "its deletion is rejected, so the next apply creates it again, without any data that it held"
	NoteStaged    = "rejected, and put into state without code, so the next apply destroys it"
	NoteNotStaged = "rejected, but only an entry in state can have the next apply destroy it: reject it in a sync " +
		"that writes state"
	NoteNoLink = "rejected, but tfsync stages only rules and other links for destruction: " +
		"delete it by hand, or `tfsync forget` it to hear no more of it"
)

// NoteBoundAnyway is for a recreation that is rejected.
const NoteBoundAnyway = "bound although rejected, since the next apply would otherwise create a duplicate"

// NoteImportFirst marks what a sync that writes no state cannot leave to an apply.
const NoteImportFirst = "the state still has the old object: after the merge, run `tfsync import` before any apply"

// NoteWouldReplace is for a rejected edit that stays drift, since to undo it would destroy the object.
func NoteWouldReplace(why string) string {
	return "rejected, but " + why + ": undo the change by hand or take it" + noApply
}

// NoteIrreversible is for one that stays drift, since OCI would refuse to do what undoes it.
func NoteIrreversible(what string) string {
	return "rejected, but OCI refuses to " + what + ": take the change" + noApply
}

const noApply = ", and do not apply before"

// BlocksApply reports whether a finding that was not taken makes an apply harmful: it
// would create a duplicate of a recreated object, replace one, or fail.
func BlocksApply(c merge.Change) bool {
	return c.Standing == merge.Unsettled && (c.Kind == merge.Recreated || strings.Contains(c.Note, noApply))
}

// IsOffered reports whether a finding is a change in the cloud that a sync would take.
func IsOffered(c merge.Change) bool {
	fromCloud := []merge.Kind{merge.Recreated, merge.Deleted, merge.Changed, merge.New}
	return c.Standing == merge.Settled && slices.Contains(fromCloud, c.Kind)
}

// Choice is the verdict on one address.
type Choice struct {
	Address model.Address `json:"address"`
	Verdict Verdict       `json:"verdict"`
	// With is the address whose verdict this one follows. It is zero if the user chose this one.
	With model.Address `json:"with,omitzero"`
}

// Review collects the verdicts on some findings, and keeps them consistent: nothing
// is taken without what it needs.
type Review struct {
	offered map[model.Address][]merge.Change
	// order has the offered addresses as the findings had them.
	order    []model.Address
	findings []merge.Change
	needs    Needs
	neededBy Needs
	choices  map[model.Address]Choice
	// wanted are the addresses that --only names.
	wanted []model.Address
}

// NewReview returns a review in which nothing has a verdict yet.
func NewReview(findings []merge.Change, needs Needs) *Review {
	r := &Review{
		offered:  map[model.Address][]merge.Change{},
		findings: findings,
		needs:    needs,
		neededBy: needs.reversed(),
		choices:  map[model.Address]Choice{},
	}
	for _, c := range findings {
		if !IsOffered(c) {
			continue
		}
		if r.offered[c.Address] == nil {
			r.order = append(r.order, c.Address)
		}
		r.offered[c.Address] = append(r.offered[c.Address], c)
	}
	return r
}

// Question is an address that has no verdict yet.
type Question struct {
	Address model.Address
	Changes []merge.Change
	// Needs are taken with it, and NeededBy are skipped or rejected with it.
	Needs, NeededBy []model.Address
	// Left counts the addresses without a verdict, this one too.
	Left int
}

// Next returns the next question, or false if there is none. Risky changes come
// first, so that none is taken unseen for the sake of another.
func (r *Review) Next() (Question, bool) {
	open := r.undecided(r.order)
	if len(open) == 0 {
		return Question{}, false
	}
	addr := open[max(0, slices.IndexFunc(open, r.isRisky))]
	// The answer on what it needs may settle it.
	for _, needed := range r.undecided(r.needs.reach(addr)) {
		if !slices.Contains(r.needs.reach(needed), addr) && (r.isRisky(needed) || !r.isRisky(addr)) {
			addr = needed
		}
	}
	return Question{
		Address:  addr,
		Changes:  r.offered[addr],
		Needs:    r.undecided(r.needs.reach(addr)),
		NeededBy: r.undecided(r.neededBy.reach(addr)),
		Left:     len(open),
	}, true
}

func (r *Review) isRisky(addr model.Address) bool {
	return slices.ContainsFunc(r.offered[addr], func(c merge.Change) bool { return c.Risk != "" })
}

// undecided returns those of some addresses that are offered and have no verdict.
func (r *Review) undecided(addresses []model.Address) []model.Address {
	return slices.DeleteFunc(slices.Clone(addresses), func(addr model.Address) bool {
		_, chosen := r.choices[addr]
		return chosen || r.offered[addr] == nil
	})
}

// Answer gives a verdict to those of some addresses that have none, and to what must go with them.
func (r *Review) Answer(verdict Verdict, addresses ...model.Address) {
	r.propagate(r.record(verdict, addresses))
}

// AnswerRest gives a verdict to all that have none.
func (r *Review) AnswerRest(verdict Verdict) {
	// These go first, so that the choices say what was taken only for their sake.
	r.Answer(verdict, r.wanted...)
	r.Answer(verdict, r.order...)
}

func (r *Review) record(verdict Verdict, addresses []model.Address) []model.Address {
	open := r.undecided(addresses)
	for _, addr := range open {
		r.choices[addr] = Choice{Address: addr, Verdict: verdict}
	}
	return open
}

// propagate takes what a taken address needs, and skips or rejects what needs any other.
func (r *Review) propagate(chosen []model.Address) {
	for _, addr := range chosen {
		verdict := r.choices[addr].Verdict
		together := r.neededBy
		if verdict == Take {
			together = r.needs
		}
		for _, other := range r.undecided(together.reach(addr)) {
			r.choices[other] = Choice{Address: other, Verdict: verdict, With: addr}
		}
	}
}

// Choices returns the verdicts so far, in the order of the findings.
func (r *Review) Choices() []Choice {
	choices := []Choice{}
	for _, addr := range r.order {
		if choice, chosen := r.choices[addr]; chosen {
			choices = append(choices, choice)
		}
	}
	return choices
}

// VerdictsOf returns the verdicts of some choices.
func VerdictsOf(choices []Choice) Verdicts {
	verdicts := Verdicts{}
	for _, choice := range choices {
		verdicts[choice.Address] = choice.Verdict
	}
	return verdicts
}

package explain

import (
	"cmp"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// Trial is the plan of some edited code. One without changes may have nothing in it.
type Trial struct {
	Plan *tfjson.Plan
	// Errors are those of a plan that failed.
	Errors []tfjson.Diagnostic
	Failed bool
}

// expectation is one thing that a finding's own edits are to bring about.
type expectation struct {
	effect  effect
	address string
	at      model.Path
}

type effect int

const (
	// stopsChanging means that the value at a path no longer changes, nor forces a replacement.
	stopsChanging effect = iota
	// isRead means that a data source no longer waits for the apply.
	isRead
	// hasKeys means that the instances of a block or a call are known.
	hasKeys
	// reruns means that a step is run once more. That is the one thing which an edit may add to a plan.
	reruns
)

func (c *codeFix) expect(e effect, r *resource, at model.Path) {
	c.expectations = append(c.expectations, expectation{e, r.address, at})
}

// maxTrials keeps a folder in which nothing can be planned from costing two plans for each edit.
const maxTrials = 16

// trialRunner is the search for the proposals that a trial plan confirms.
type trialRunner struct {
	*analysis
	draft  *draft
	trials int
}

// verdict is what one trial holds against some proposals.
type verdict struct {
	harm        string
	ineffective []*proposal
}

func (v verdict) passes() bool { return v.harm == "" && len(v.ineffective) == 0 }

// sift returns the proposals that pass together, and gives each of the others its refusal.
func (s *trialRunner) sift(proposals []*proposal) []*proposal {
	first := s.try(proposals)
	// A plan that shows no harm says which edits are of no use, which saves splitting.
	for _, r := range first.ineffective {
		r.refusal = noEffect
	}
	// A trial that fails is a verdict, and no error.
	kept, _ := origin.Sift(unrefused(proposals), func(part []*proposal) (bool, error) {
		v := first
		if len(part) < len(proposals) {
			v = s.try(part)
		}
		// The last word on a proposal comes when it alone is added to those that have passed.
		part[len(part)-1].refusal = cmp.Or(v.harm, noEffect)
		return v.passes(), nil
	})
	for _, r := range kept {
		r.refusal = ""
	}
	return kept
}

const noEffect = "a trial plan shows that the likely one does not fix it"

// try plans the code with some proposals.
func (s *trialRunner) try(proposals []*proposal) verdict {
	s.trials++
	if s.trials > maxTrials {
		return verdict{harm: "too many trial plans failed before its turn; make the other edits, and run this again"}
	}
	s.draft = s.redraft(s.draft, proposals)
	trial, err := s.Try(filesOf(s.draft.code))
	if err != nil {
		return verdict{harm: "its trial plan could not be run: " + secret.Redact(err.Error())}
	}
	const fails = "with the likely one, a trial plan fails"
	if i := slices.IndexFunc(trial.Errors, s.isNewError); i >= 0 {
		return verdict{harm: fails + " (" + trial.Errors[i].Summary + ")"}
	}
	if trial.Failed && (!s.Failed || len(trial.Errors) == 0) {
		return verdict{harm: fails}
	}
	code := &Code{Code: s.draft.code}
	tried := newAnalysis(Input{Plan: trial.Plan, Code: code, Schema: s.Schema, Failed: trial.Failed})
	if added := s.addedIn(tried, proposals); added != "" {
		return verdict{harm: "with the likely one, a trial plan shows that " + added}
	}
	isFixed := func(r *proposal) bool { return s.isFixed(r, tried) }
	return verdict{ineffective: slices.DeleteFunc(slices.Clone(proposals), isFixed)}
}

// isNewError allows a plan that had failed to get further before it fails in the same way.
func (s *trialRunner) isNewError(d tfjson.Diagnostic) bool {
	isSame := func(old tfjson.Diagnostic) bool { return old.Summary == d.Summary }
	return (!s.Failed || !Explains(d)) && !slices.ContainsFunc(s.Errors, isSame)
}

// addedIn says what a trial does that the first plan did not, and no proposal is meant to.
func (s *trialRunner) addedIn(tried *analysis, proposals []*proposal) string {
	written := map[string][]model.Path{}
	rerun := map[string]bool{}
	for _, r := range proposals {
		if r.writeBack != nil {
			written[r.writeBack.r.address] = append(written[r.writeBack.r.address], r.writeBack.paths()...)
			continue
		}
		for _, c := range r.finding.fix.expectations {
			rerun[c.address] = rerun[c.address] || c.effect == reruns
		}
	}
	for _, now := range tried.changes {
		first := s.byAddress[now.address]
		switch {
		case !now.pending() || rerun[now.address] || now.change.DeposedKey != "":
		case s.Failed && (first == nil || first.change == nil):
		case first != nil && first.action() == plan.Replace && now.action() != plan.Delete:
		case first == nil || first.action() != now.action():
			return now.address + " " + now.outcomeText()
		case now.action() == plan.Update:
			if at := tried.furtherChange(first, now, written[now.address]); at != nil {
				return at.String() + " of " + now.address + " changes"
			}
		}
	}
	return ""
}

// furtherChange returns a path at which an update does something that an earlier one did not.
func (a *analysis) furtherChange(first, now *resource, written []model.Path) model.Path {
	for _, d := range a.differences(now) {
		at := wholeAt(now, d.Path)
		isWritten := slices.ContainsFunc(written, func(w model.Path) bool { return w.Overlaps(at) })
		asBefore := fits(a.fieldAt(now, at), at.Get(now.after), at.Get(first.after), sameValue)
		if !isWritten && (!asBefore || unknownAt(now.after, at) && !unknownAt(first.after, at)) {
			return at
		}
	}
	return nil
}

func (a *analysis) fieldAt(r *resource, at model.Path) *schema.Field {
	if block := a.schemaOf(r); block != nil {
		return block.At(at)
	}
	return nil
}

// isFixed asks a finding's own edits to meet just one expectation, since an instance may have further problems.
func (s *trialRunner) isFixed(r *proposal, tried *analysis) bool {
	if r.writeBack == nil {
		return slices.ContainsFunc(r.finding.fix.expectations, tried.meets)
	}
	_, obstacles := r.writeBack.outcomeIn(s.draft.followed)
	fixed := false
	for _, at := range r.writeBack.paths() {
		if slices.ContainsFunc(obstacles, func(o origin.Obstacle) bool { return o.Blocks(at) }) {
			continue
		}
		fixed = tried.hasWrittenValue(r.writeBack, at)
		if !fixed {
			break
		}
	}
	return fixed
}

// hasWrittenValue reports whether the plan has, at a path, the value that was written back.
func (a *analysis) hasWrittenValue(w *writeBack, at model.Path) bool {
	if a.meets(expectation{stopsChanging, w.r.address, at}) {
		return true
	}
	now := a.byAddress[w.r.address]
	if now == nil || now.action() != plan.Update {
		return false
	}
	// The user's own edits of a list are still to be applied.
	written, _ := w.valueAt(at).([]any)
	planned, _ := at.Get(now.after).([]any)
	removed, added, _ := pairUp(w.field, written, planned)
	return len(written) > 0 && len(removed)+len(added) == 0
}

func (a *analysis) meets(c expectation) bool {
	now := a.byAddress[c.address]
	isThere := func(d merge.Attribute) bool { return d.Path.Overlaps(c.at) || wholeAt(now, d.Path).Overlaps(c.at) }
	switch {
	case c.effect == hasKeys:
		isExpected := func(s unexpandedBlock) bool { return eval.Join(s.in.Address, s.name) == c.address }
		return !a.Failed || !slices.ContainsFunc(a.unexpandedBlocks(), isExpected)
	case c.effect == reruns:
		return now != nil && now.action() == plan.Replace
	case now == nil:
		return !a.Failed
	case c.effect == isRead:
		return now.action() != plan.Read
	case now.action() == plan.Replace:
		return !slices.ContainsFunc(a.forcing(now), isThere)
	}
	return !now.pending() || !slices.ContainsFunc(a.differences(now), isThere)
}

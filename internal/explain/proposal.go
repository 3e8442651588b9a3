package explain

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// proposal is what is offered or left out as one: a write-back, or else all of a finding's own edits.
type proposal struct {
	finding   *Finding
	writeBack *writeBack
	// refusal says why it is left out, and location where that is to be seen.
	refusal, location string
}

// draft is the code with some proposals in it.
type draft struct {
	proposals []*proposal
	code      *eval.Code
	// followed is nil if there is no write-back among them.
	followed *origin.Result
}

// propose works out the findings' edits, has a plan judge them, and writes what came of each into its finding.
func (a *analysis) propose(report *Report) {
	all := a.proposalsOf(report.Findings)
	d := a.draftOf(unrefused(all))
	view := newDiffView(a.Code.Code)
	d.refuseUnwritten(view)
	offered := unrefused(all)
	if len(offered) > 0 && a.Try != nil {
		s := &trialRunner{analysis: a, draft: d}
		offered = s.sift(offered)
		d = s.draft
	}
	d = a.redraft(d, offered)
	report.code = d.code
	for _, r := range all {
		a.describe(r, d, view)
	}
	for _, f := range report.Findings {
		f.Diff = strings.Join(f.diffs, "")
	}
	if len(offered) > 0 && a.Try == nil {
		report.Notes = append(report.Notes,
			"These edits are untried: no plan has shown that they work. Plan again after you make them.")
	}
}

func (a *analysis) proposalsOf(findings []*Finding) (all []*proposal) {
	for _, f := range findings {
		if len(f.fix.edits)+len(f.fix.ignores) > 0 {
			all = append(all, &proposal{finding: f})
		}
		for _, w := range f.writeBacks {
			all = append(all, &proposal{finding: f, writeBack: w, refusal: a.whyNotFollowed(w)})
		}
	}
	return all
}

func unrefused(proposals []*proposal) []*proposal {
	return slices.DeleteFunc(slices.Clone(proposals), func(r *proposal) bool { return r.refusal != "" })
}

// draftOf makes the findings' own edits first, since those name places in the files as they are.
func (a *analysis) draftOf(proposals []*proposal) *draft {
	d := &draft{proposals: proposals, code: a.Code.Code}
	var own codeFix
	var writeBacks []*writeBack
	for _, r := range proposals {
		if r.writeBack != nil {
			writeBacks = append(writeBacks, r.writeBack)
			continue
		}
		own.edits = append(own.edits, r.finding.fix.edits...)
		own.ignores = append(own.ignores, r.finding.fix.ignores...)
	}
	if files := own.files(); len(files) > 0 {
		// Edits that break a file are left out, so that a trial finds that they fix nothing.
		if edited, err := d.code.With(files); err == nil {
			d.code = edited
		}
	}
	if len(writeBacks) > 0 {
		d.followed = a.follow(d.code, writeBacks)
		d.code = d.followed.Code
	}
	return d
}

// redraft is draftOf, unless a draft has just those proposals, or has others only to no effect.
func (a *analysis) redraft(d *draft, proposals []*proposal) *draft {
	wanted := map[*proposal]bool{}
	for _, r := range proposals {
		wanted[r] = true
	}
	for _, r := range d.proposals {
		if !wanted[r] && (r.writeBack == nil || len(d.stepsOf(r)) > 0) {
			return a.draftOf(proposals)
		}
		delete(wanted, r)
	}
	if len(wanted) > 0 {
		return a.draftOf(proposals)
	}
	return d
}

func (d *draft) stepsOf(r *proposal) []origin.Step {
	steps, _ := r.writeBack.outcomeIn(d.followed)
	return steps
}

// refuseUnwritten leaves out the write-backs for which the code has no place, or none that a patch may quote.
func (d *draft) refuseUnwritten(view diffView) {
	for _, r := range d.proposals {
		if r.writeBack == nil {
			continue
		}
		steps, obstacles := r.writeBack.outcomeIn(d.followed)
		quoting := slices.IndexFunc(steps, view.quotesSecret)
		switch {
		case len(obstacles) > 0 && len(steps) == 0:
			r.refusal = obstacles[0].Why
			r.location = view.locationOnDisk(d.code, obstacles[0].Location)
		case quoting >= 0:
			r.refusal = "a patch would have to quote the secret beside it"
			r.location = view.locate(steps[quoting])
		}
	}
}

// describe writes into a finding what became of one of its proposals.
func (a *analysis) describe(r *proposal, d *draft, view diffView) {
	f := r.finding
	f.Untried = f.Untried || r.refusal == "" && a.Try == nil
	switch {
	case r.writeBack == nil && r.refusal == "":
		for _, diff := range view.diffs(f.fix) {
			f.addDiff(diff)
		}
	case r.writeBack == nil:
		f.Fix += "\nThere is no edit for it: " + r.refusal + "."
	case r.refusal != "":
		a.describeRefused(r.finding, r.writeBack, origin.Obstacle{Location: r.location, Why: r.refusal})
	default:
		steps, obstacles := r.writeBack.outcomeIn(d.followed)
		for _, step := range steps {
			f.pointAt(view.locate(step))
			f.addDiff(view.step(step))
		}
		if len(obstacles) > 0 {
			obstacles[0].Location = view.locationOnDisk(d.code, obstacles[0].Location)
			a.describeRefused(f, r.writeBack, obstacles[0])
		} else if len(steps) == 0 {
			f.Fix += "\nFor " + r.writeBack.r.address + ", an edit of another finding does that too."
		}
	}
}

func (a *analysis) describeRefused(f *Finding, w *writeBack, obstacle origin.Obstacle) {
	f.pointAt(obstacle.Location)
	f.Fix += "\nThere is no edit for " + w.r.address + ": " + obstacle.String() + "." + a.keptLines(w.r, w.loss)
}

// addDiff names a file only once for several edits in a row.
func (f *Finding) addDiff(diff string) {
	header, _, _ := strings.Cut(diff, "\n@@ ")
	if header == f.lastHeader {
		diff = strings.TrimPrefix(diff, header+"\n")
	}
	f.lastHeader = header
	f.diffs = append(f.diffs, diff)
}

// pointAt moves a finding to the first line of the user's own that it comes down to.
func (f *Finding) pointAt(location string) {
	if !f.pointed && location != "" {
		f.Location = location
		f.pointed = true
	}
}

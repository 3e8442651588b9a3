package explain

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// remedy is what is offered or left out as one: a wish, or else a finding's own edits.
type remedy struct {
	finding *Finding
	wish    *wish
	// refusal says why it is left out, and location where that is to be seen.
	refusal, location string
}

// draft is the code with some remedies in it.
type draft struct {
	remedies []*remedy
	code     *eval.Code
	// followed is nil if there is no wish among them.
	followed *origin.Result
}

// previewBytes bounds the code that is parsed again for edits that are only shown. That takes a second or two.
const previewBytes = 4 << 20

// propose works out the findings' edits, has a plan judge them, and writes what came of each into its finding.
func (a *analysis) propose(report *Report) {
	all := a.remediesOf(report.Findings)
	d := a.draftOf(unrefused(all))
	screen := newScreen(a.Code.Code)
	d.refuseUnwritten(screen)
	offered := unrefused(all)
	if len(offered) > 0 && a.Try != nil {
		s := &sifting{analysis: a, draft: d}
		offered = s.sift(offered)
		d = s.draft
	}
	d = a.redraft(d, offered)
	report.code = d.code
	for _, r := range all {
		a.describe(r, d, screen)
	}
	if len(offered) > 0 && a.Try == nil {
		report.Notes = append(report.Notes,
			"These edits are untried: no plan has shown that they cure. Plan again after you make them.")
	}
}

func (a *analysis) remediesOf(findings []*Finding) (all []*remedy) {
	room := previewBytes
	for _, f := range findings {
		if len(f.fix.edits)+len(f.fix.ignores) > 0 {
			all = append(all, &remedy{finding: f})
		}
		for _, w := range f.wishes {
			r := &remedy{finding: f, wish: w, refusal: a.whyNotFollowed(w)}
			if r.refusal == "" && room <= 0 && !a.EveryEdit {
				r.refusal = "with this many, only --patch looks for them all"
			}
			if r.refusal == "" {
				room -= a.Code.editCost(w.r)
			}
			all = append(all, r)
		}
	}
	return all
}

func unrefused(remedies []*remedy) []*remedy {
	return slices.DeleteFunc(slices.Clone(remedies), func(r *remedy) bool { return r.refusal != "" })
}

// draftOf makes the findings' own edits first, since those name places in the files as they are.
func (a *analysis) draftOf(remedies []*remedy) *draft {
	d := &draft{remedies: remedies, code: a.Code.Code}
	var own cure
	var wishes []*wish
	for _, r := range remedies {
		if r.wish != nil {
			wishes = append(wishes, r.wish)
			continue
		}
		own.edits = append(own.edits, r.finding.fix.edits...)
		own.ignores = append(own.ignores, r.finding.fix.ignores...)
	}
	if files := own.files(); len(files) > 0 {
		// Edits that break a file are left out, so that a trial finds that they cure nothing.
		if edited, err := d.code.With(files); err == nil {
			d.code = edited
		}
	}
	if len(wishes) > 0 {
		d.followed = a.follow(d.code, wishes)
		d.code = d.followed.Code
	}
	return d
}

// redraft is draftOf, unless a draft has just those remedies, or has others only to no effect.
func (a *analysis) redraft(d *draft, remedies []*remedy) *draft {
	wanted := map[*remedy]bool{}
	for _, r := range remedies {
		wanted[r] = true
	}
	for _, r := range d.remedies {
		if !wanted[r] && (r.wish == nil || len(d.stepsOf(r)) > 0) {
			return a.draftOf(remedies)
		}
		delete(wanted, r)
	}
	if len(wanted) > 0 {
		return a.draftOf(remedies)
	}
	return d
}

func (d *draft) stepsOf(r *remedy) []origin.Step {
	steps, _ := r.wish.outcomeIn(d.followed)
	return steps
}

// refuseUnwritten leaves out the wishes for which the code has no place, or none that a patch may quote.
func (d *draft) refuseUnwritten(screen screen) {
	for _, r := range d.remedies {
		if r.wish == nil {
			continue
		}
		steps, obstacles := r.wish.outcomeIn(d.followed)
		quoting := slices.IndexFunc(steps, screen.quotesSecret)
		switch {
		case len(obstacles) > 0 && len(steps) == 0:
			r.refusal = obstacles[0].Why
			r.location = obstacles[0].Location
		case quoting >= 0:
			r.refusal = "a patch would have to quote the secret beside it"
			r.location = screen.locate(steps[quoting])
		}
	}
}

// describe writes into a finding what became of one of its remedies.
func (a *analysis) describe(r *remedy, d *draft, screen screen) {
	f := r.finding
	f.Untried = f.Untried || r.refusal == "" && a.Try == nil
	switch {
	case r.wish == nil && r.refusal == "":
		f.addDiff(screen.diff(f.fix))
	case r.wish == nil:
		f.Fix += "\nThere is no edit for it: " + r.refusal + "."
	case r.refusal != "":
		a.describeRefused(r.finding, r.wish, origin.Obstacle{Location: r.location, Why: r.refusal})
	default:
		steps, obstacles := r.wish.outcomeIn(d.followed)
		for _, step := range steps {
			f.pointAt(screen.locate(step))
			f.addDiff(screen.step(step))
		}
		if len(obstacles) > 0 {
			a.describeRefused(f, r.wish, obstacles[0])
		} else if len(steps) == 0 {
			f.Fix += "\nFor " + r.wish.r.address + ", an edit of another finding does that too."
		}
	}
}

func (a *analysis) describeRefused(f *Finding, w *wish, obstacle origin.Obstacle) {
	f.pointAt(obstacle.Location)
	f.Fix += "\nThere is no edit for " + w.r.address + ": " + obstacle.String() + "." + a.keptLines(w.r, w.loss)
}

// addDiff names a file only once for several edits in a row.
func (f *Finding) addDiff(diff string) {
	header, _, _ := strings.Cut(diff, "\n@@ ")
	if last := strings.LastIndex(f.Diff, "--- a/"); last >= 0 && strings.HasPrefix(f.Diff[last:], header+"\n") {
		diff = strings.TrimPrefix(diff, header+"\n")
	}
	f.Diff += diff
}

// pointAt moves a finding to the first line of the user's own that it comes down to.
func (f *Finding) pointAt(location string) {
	if !f.pointed && location != "" {
		f.Location = location
		f.pointed = true
	}
}

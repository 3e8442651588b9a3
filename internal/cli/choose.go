package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/report"
)

var errQuit = errors.New("the user quit")

const answersHelp = `y  take it: the folder follows the cloud
n  skip it: it stays drift, and is offered again
r  reject it: the next apply undoes it, unless that would destroy data
a  take it and all the rest
d  skip it and all the rest
q  quit, and write nothing
`

// syncDialogue asks the questions of one sync, and remembers what it has shown.
type syncDialogue struct {
	*command
	ctx context.Context
	// offered is nil unless the changes were listed and asked about.
	offered *app.Compared
	// shown is whether the result has been printed.
	shown bool
}

// askEach lists the changes, then asks about each one that no flag or earlier answer has decided.
func (d *syncDialogue) askEach(offered *app.Compared, review *choose.Review) error {
	question, more := review.Next()
	if !more {
		return nil
	}
	d.endProgress()
	d.printCompared(d.stdout, offered)
	d.offered = offered
	total := question.Left
	for more {
		fmt.Fprintln(d.stderr)
		_ = report.Diff(d.stderr, question.Changes, d.colour())
		printList(d.stderr, "To take it also takes:", addressTexts(question.Needs))
		printList(d.stderr, "To skip or reject it does the same to:", addressTexts(question.NeededBy))
		position := fmt.Sprintf("(%d/%d)", total-question.Left+1, total)
		if err := d.askOne(review, question.Address, position); err != nil {
			return err
		}
		question, more = review.Next()
	}
	return nil
}

// askOne repeats its question until it gets an answer that it knows.
func (d *syncDialogue) askOne(review *choose.Review, addr model.Address, position string) error {
	question := position + " Take this change? [y]es, [n]o, [r]eject, [a]ll the rest, [q]uit, [?] "
	for {
		answer, err := d.prompt(d.ctx, question)
		if errors.Is(err, io.EOF) {
			return errQuit
		} else if err != nil {
			return err
		}
		switch answer {
		case "y", "yes", "t", "take":
			review.Answer(choose.Take, addr)
		case "n", "no", "s", "skip":
			review.Answer(choose.Skip, addr)
		case "r", "reject":
			review.Answer(choose.Reject, addr)
		case "a", "all":
			review.AnswerRest(choose.Take)
		case "d":
			review.AnswerRest(choose.Skip)
		case "q", "quit":
			return errQuit
		default:
			fmt.Fprint(d.stderr, answersHelp)
			continue
		}
		return nil
	}
}

// confirm asks whether to write. Someone who has just answered for each change is not asked again,
// unless they rejected one: what the next apply would then do is new to them.
func (d *syncDialogue) confirm(r *app.Synced) (bool, error) {
	if d.offered != nil && len(choose.VerdictsOf(r.Choices).With(choose.Reject)) == 0 {
		return true, nil
	}
	d.endProgress()
	d.show(d.stdout, r)
	return d.ask(d.ctx, "Write "+writeTargets(r)+"?")
}

// show prints, once, what the user has not seen of a result.
func (d *syncDialogue) show(w io.Writer, r *app.Synced) {
	if d.shown {
		return
	}
	d.shown = true
	if d.offered == nil {
		d.printCompared(w, r.Compared)
	} else {
		verdicts := choose.VerdictsOf(r.Choices)
		fmt.Fprintln(w)
		rejectedOrWithheld := slices.DeleteFunc(slices.Clone(r.Changes), func(c merge.Change) bool {
			return verdicts[c.Address] != choose.Reject && c.Standing != merge.Withheld
		})
		_ = report.Diff(w, rejectedOrWithheld, d.colour())
	}
	printChoices(w, r)
}

func printChoices(w io.Writer, r *app.Synced) {
	verdicts := choose.VerdictsOf(r.Choices)
	if !verdicts.TakesAll() {
		fmt.Fprintf(w, "Choices: %d taken, %d skipped, %d rejected.\n",
			len(verdicts.With(choose.Take)), len(verdicts.With(choose.Skip)), len(verdicts.With(choose.Reject)))
	}
	pastTense := map[choose.Verdict]string{choose.Take: "taken", choose.Skip: "skipped", choose.Reject: "rejected"}
	var together []string
	for _, choice := range r.Choices {
		if choice.With != (model.Address{}) {
			line := fmt.Sprintf("%s is %s with %s", choice.Address, pastTense[choice.Verdict], choice.With)
			together = append(together, line)
		}
	}
	printList(w, "Changes that depend on each other go together:", together)
	printList(w, "Staged for removal, so the next apply destroys these:", addressTexts(r.Staged))
	stillReported := addressesOf(r.Changes, func(c merge.Change) bool {
		return verdicts[c.Address] == choose.Reject && c.Standing == merge.Unsettled && c.Kind.IsDrift()
	})
	printList(w, "Rejected, but these stay reported, each for the reason given above:", stillReported)
}

// printNextForChoices says what finishes the work of a sync that was written.
func printNextForChoices(w io.Writer, r *app.Synced) {
	verdicts := choose.VerdictsOf(r.Choices)
	importFirst := addressesOf(r.Changes, func(c merge.Change) bool {
		return strings.Contains(c.Note, choose.NoteImportFirst)
	})
	undone := addressesOf(r.Changes, func(c merge.Change) bool {
		return verdicts[c.Address] == choose.Reject && c.Kind == merge.Pending
	})
	blocking := addressesOf(r.Changes, choose.BlocksApply)
	switch {
	case len(blocking) > 0:
		printList(w, "Next: do not apply yet, since that would duplicate, replace or fail on these; take them first:",
			blocking)
	case len(importFirst) > 0:
		printList(w, "Next: merge this, then run `tfsync import` before any apply, which would create duplicates of:",
			importFirst)
	case r.CodeOnly && len(r.Files) > 0:
		fmt.Fprintln(w, "Next: merge this, then apply or run `tfsync import` to bring the state up to date.")
	case len(undone) > 0:
		fmt.Fprintln(w, "Next: apply, to undo what you rejected.")
	}
	if len(undone) > 0 && len(verdicts.With(choose.Skip)) > 0 {
		fmt.Fprintln(w, "An apply also undoes skipped edits and deletions, wherever the code says otherwise.")
	}
}

func addressesOf(changes []merge.Change, wanted func(merge.Change) bool) (texts []string) {
	for _, c := range changes {
		if wanted(c) {
			texts = append(texts, c.Address.String())
		}
	}
	return slices.Compact(texts)
}

func addressTexts(addresses []model.Address) (texts []string) {
	for _, addr := range addresses {
		texts = append(texts, addr.String())
	}
	return texts
}

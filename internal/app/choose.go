package app

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

// chooseAmong gets a verdict on each change of a decision that takes everything.
func chooseAmong(offer *proposed, opts SyncOptions) ([]choose.Choice, error) {
	var managed []model.Address
	for _, r := range offer.compared.Estate.Resources {
		managed = append(managed, r.Address)
	}
	review := choose.NewReview(offer.compared.Changes, offer.needs)
	if err := review.Filter(opts.Filters, managed); err != nil {
		return nil, err
	}
	if opts.Ask != nil {
		if err := opts.Ask(offer.compared, review); err != nil {
			return nil, err
		}
	}
	review.AnswerRest(choose.Take)
	return review.Choices(), nil
}

func notTaken(choices []choose.Choice) []model.Address {
	verdicts := choose.VerdictsOf(choices)
	return slices.Concat(verdicts.With(choose.Skip), verdicts.With(choose.Reject))
}

func isPending(changes []merge.Change, addr model.Address) bool {
	return slices.ContainsFunc(changes, func(c merge.Change) bool {
		return c.Address == addr && c.Kind == merge.Pending
	})
}

// annotate says on the final changes which went with which. It also carries over
// the risk and the actor, which a change that has become pending would lose.
func annotate(changes, offered []merge.Change, choices []choose.Choice, notes map[model.Address]string) {
	first := map[model.Address]merge.Change{}
	for _, c := range offered {
		if choose.IsOffered(c) {
			first[c.Address] = c
		}
	}
	chosen := map[model.Address]choose.Choice{}
	for _, choice := range choices {
		chosen[choice.Address] = choice
	}
	for i := range changes {
		c := &changes[i]
		choice := chosen[c.Address]
		if !c.Kind.IsDrift() && choice.Verdict != choose.Reject {
			continue
		}
		// A conflict is only a part of what was offered, and has been judged by itself.
		if c.Kind != merge.Conflict {
			c.Risk = cmp.Or(c.Risk, first[c.Address].Risk)
		}
		c.By = cmp.Or(c.By, first[c.Address].By)
		c.Note = cmp.Or(notes[c.Address], c.Note)
		if choice.With != (model.Address{}) {
			c.Note = strings.TrimPrefix(c.Note+"; goes with "+choice.With.String(), "; ")
		}
	}
	merge.RiskyFirst(changes)
}

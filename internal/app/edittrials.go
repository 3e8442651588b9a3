package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/inputs"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// editTrials finds out which edits of the user's own inputs a trial plan confirms.
type editTrials struct {
	*comparedFolder
	options resync.Options
	// edited are the addresses that have edits if none is refused.
	edited []model.Address
	// tried holds each decision that has been planned, by the addresses whose edits it makes.
	tried map[string]*proposed
	// objections has the last one to each address's edits.
	objections refusals
}

// judgeEdits decides, and keeps only those edits that remove their difference and add nothing
// to the plan. One plan does for all unless it fails. Even --no-verify does not skip that.
func (x *comparedFolder) judgeEdits(ctx context.Context, opts resync.Options) (*proposed, error) {
	all, err := x.prepared(opts, nil)
	if err != nil || len(all.inputs.Edited) == 0 && x.opts.NoVerify {
		return all, err
	}
	if err := x.planOnce(ctx, all); err != nil || len(all.inputs.Edited) == 0 {
		return all, err
	}
	if all.trial.Failure == nil && len(plan.Summarize(all.trial.Plan).Changes) == 0 {
		return all, nil
	}
	j := &editTrials{comparedFolder: x, options: opts, edited: all.inputs.Edited, objections: refusals{}}
	j.tried = map[string]*proposed{fmt.Sprint(j.edited): all}
	none, err := j.with(ctx, nil)
	if err != nil {
		return nil, err
	}
	if all.trial.Failure != nil && none.trial.Failure != nil {
		return nil, fmt.Errorf("nothing was written, since only a plan can show that the edits are right: %w\n"+
			"Put that right; flags for the plan, such as -var-file, go after --",
			x.credentials.Explain(none.trial.Failure))
	}
	kept, err := origin.Sift(j.edited, func(some []model.Address) (bool, error) {
		p, err := j.with(ctx, some)
		if err != nil {
			return false, err
		}
		objection := p.inputs.Objection(*p.trial, *none.trial, x.evaluation.index.SchemaOf)
		j.objections[some[len(some)-1]] = objection
		return objection == "", nil
	})
	if err != nil {
		return nil, err
	}
	return j.conclude(ctx, kept)
}

// with returns the planned decision that makes the edits of just some addresses.
func (j *editTrials) with(ctx context.Context, some []model.Address) (*proposed, error) {
	key := fmt.Sprint(some)
	if p := j.tried[key]; p != nil {
		return p, nil
	}
	p, err := j.prepared(j.options, j.refusing(some, func(model.Address) string { return "it is on trial" }))
	if err != nil {
		return nil, err
	}
	j.tried[key] = p
	return p, j.planOnce(ctx, p)
}

func (j *editTrials) refusing(kept []model.Address, why func(model.Address) string) refusals {
	refused := refusals{}
	for _, addr := range j.edited {
		if !slices.Contains(kept, addr) {
			refused[addr] = why(addr)
		}
	}
	return refused
}

// conclude decides once more, so that each refusal has its true reason.
func (j *editTrials) conclude(ctx context.Context, kept []model.Address) (*proposed, error) {
	planned, err := j.with(ctx, kept)
	if err != nil || len(kept) == len(j.edited) {
		return planned, err
	}
	p, err := j.prepared(j.options, j.refusing(kept, func(addr model.Address) string { return j.objections[addr] }))
	if err != nil {
		return nil, err
	}
	p.trial = planned.trial
	return p, nil
}

// followTrialPlan drops the pending edits that the trial plan does not show,
// and has state follow the outputs that the drift has changed.
func (x *comparedFolder) followTrialPlan(p *proposed, opts resync.Options) error {
	if x.evaluation == nil || p.trial == nil || p.trial.Failure != nil {
		return nil
	}
	if x.evaluation.comparison.HasPending() {
		x.evaluation.comparison.Hear(p.trial.Plan)
		confirmed, err := x.decide(opts, p.refused)
		if err != nil {
			return err
		}
		p.compared = confirmed.compared
	}
	p.compared.NotCompared = nil
	if !p.update.Pushes {
		return nil
	}
	p.set.Outputs = inputs.OutputsIn(p.trial.Plan, p.update.State)
	if len(p.set.Outputs) == 0 {
		return nil
	}
	for name := range p.set.Outputs {
		delete(p.trial.Plan.OutputChanges, name)
	}
	return p.prepare()
}

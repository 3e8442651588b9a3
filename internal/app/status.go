package app

import (
	"context"
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// Compared is what differs between tenancy, code, workbook and state.
type Compared struct {
	Changes []merge.Change `json:"changes"`
	// Other are the differences that belong to no one resource's values.
	Other []merge.Difference `json:"other_differences"`
	// Unlisted and Unreadable could hide something new.
	Unlisted   []Unlisted `json:"unlisted"`
	Unreadable []Seen     `json:"unreadable"`
	// Quick is set if new objects were looked for only where Search or the state shows their type.
	Quick bool `json:"quick,omitempty"`
	// NotCompared names the parts of the code that tfsync does not see into, unless a plan has judged them.
	NotCompared []string `json:"not_compared,omitempty"`
	// PlanError is why that plan failed.
	PlanError string   `json:"plan_error,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
	// Estate holds every resource, the new and the deleted too.
	Estate *model.Estate `json:"-"`
	// Tenancy is its name if Options.NameTenancy asked for that, and else its OCID.
	Tenancy string `json:"-"`
	// HasWorkbook is false in a folder that does without one.
	HasWorkbook bool `json:"-"`
}

// Outcome is the worst that the comparison found.
func (c *Compared) Outcome() Outcome {
	if len(c.Changes) > 0 || len(c.Other) > 0 {
		return c.outcomeOnceWritten().OrWorse(Differences)
	}
	return c.outcomeOnceWritten()
}

// outcomeOnceWritten counts only what a sync does not settle.
func (c *Compared) outcomeOnceWritten() Outcome {
	outcome := outcomeOf(c.Changes)
	if slices.ContainsFunc(c.Other, func(d merge.Difference) bool { return !d.Settled }) {
		outcome = outcome.OrWorse(Differences)
	}
	if len(c.Unlisted) > 0 || len(c.Unreadable) > 0 || c.PlanError != "" {
		return Partial
	}
	return outcome
}

// Status compares a folder with its tenancy, and writes nothing.
func Status(ctx context.Context, opts Options, skipStates []string) (*Compared, error) {
	opts.DryRun = true
	return inFolder(opts, func(folder *project.Folder) (*Compared, error) {
		x, err := compareFolder(ctx, SyncOptions{Options: opts, SkipStates: skipStates}, folder)
		if err != nil {
			return nil, err
		}
		defer x.close()
		offer, err := x.decide(resync.Options{}, nil)
		if err != nil {
			return nil, err
		}
		targets, needed := x.doubts(offer.compared)
		if opts.NoVerify || !needed {
			return offer.compared, nil
		}
		return x.planDoubts(ctx, offer.compared, targets)
	})
}

// maxTargets is where a plan of some parts stops being cheaper than one of all.
const maxTargets = 100

// doubts reports whether only a plan can tell if a folder agrees, or if some edits
// are truly pending. It returns what that plan must cover, which is nil for everything.
func (x *comparedFolder) doubts(c *Compared) (targets []string, needed bool) {
	var pending, whole []string
	if x.evaluation != nil {
		doubts := x.evaluation.comparison.Doubts()
		pending = doubts.Pending
		whole = doubts.Whole
	}
	needed = len(pending) > 0 || len(c.NotCompared) > 0 && c.Outcome() == Done
	targets = slices.Concat(pending, c.NotCompared)
	// Nothing says which addresses a file in JSON syntax has.
	hasJSON := slices.ContainsFunc(targets, resync.IsJSONFile)
	if hasJSON || len(whole) > 0 || len(targets) > maxTargets {
		return nil, needed
	}
	return targets, needed
}

// planDoubts has Terraform judge what was not compared, so that "agree" holds for all of the code.
func (x *comparedFolder) planDoubts(ctx context.Context, c *Compared, targets []string) (*Compared, error) {
	for _, name := range targets {
		x.opts.PlanArgs = append(x.opts.PlanArgs, "-target="+name)
	}
	trial, err := x.try(ctx, &project.Update{State: x.tx.State}, changesOnly)
	if err == nil && trial.Failure != nil {
		err = x.credentials.Explain(trial.Failure)
	}
	if err != nil {
		c.PlanError = secret.Redact(err.Error())
		return c, ctx.Err()
	}
	if x.evaluation != nil {
		x.evaluation.comparison.Hear(trial.Plan)
		confirmed, err := x.decide(resync.Options{}, nil)
		if err != nil {
			return nil, err
		}
		c = confirmed.compared
	}
	// Drift alone changes outputs, and all that depends on a recreated object.
	if slices.ContainsFunc(c.Changes, func(change merge.Change) bool { return change.Kind.IsDrift() }) {
		return c, nil
	}
	c.NotCompared = nil
	reported := map[string]bool{}
	for _, change := range c.Changes {
		reported[change.Address.String()] = true
	}
	summary := plan.Summarize(trial.Plan)
	summary.Changes = slices.DeleteFunc(summary.Changes, func(p plan.Change) bool { return reported[p.Address] })
	for _, line := range summary.Lines() {
		text := x.tool.Name() + " plans to " + line + ": `tfsync explain` says why"
		c.Other = append(c.Other, merge.Difference{Text: text})
	}
	return c, nil
}

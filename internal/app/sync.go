package app

import (
	"context"
	"fmt"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
)

// SyncOptions are the flags of sync.
type SyncOptions struct {
	Options
	Merge resync.Options
	// ConfirmDeleted takes a mass disappearance for real.
	ConfirmDeleted bool
	// Confirm is asked before anything is written, and only if something would be. If it is nil, the answer is yes.
	Confirm func(*Synced) (bool, error)
}

// Synced is the result of sync.
type Synced struct {
	*Compared
	Written
	// Declined is set if there was something to write, and it was a dry run or Confirm said no.
	Declined bool `json:"declined"`
	// Backend is where state is to be pushed, or "" if it needs no change.
	Backend string `json:"-"`
	// Prefer is the side that conflicts were to be settled for.
	Prefer merge.Side `json:"-"`
}

// Outcome is what remains: after a sync, that is all but the changes it took.
func (s *Synced) Outcome() Outcome {
	if s.Declined {
		return s.Compared.Outcome()
	}
	return s.outcomeOnceWritten().OrWorse(s.Written.Outcome())
}

// Sync brings the tenancy's changes into a folder's code, workbook and state.
func Sync(ctx context.Context, opts SyncOptions) (*Synced, error) {
	return inFolder(opts.Options, func(folder *project.Folder) (*Synced, error) {
		f, err := open(ctx, opts.Options, folder, nil)
		if err != nil {
			return nil, err
		}
		defer f.close()
		c, err := f.compare(ctx, f.lock.Settings.Scope, opts.ConfirmDeleted)
		if err != nil {
			return nil, err
		}
		result, _, err := f.sync(ctx, c, opts)
		return result, err
	})
}

// proposed is a decision that is ready to be committed.
type proposed struct {
	decision *resync.Decision
	compared *Compared
	update   *project.Update
	// trial is nil if the decision binds nothing, and under --no-verify.
	trial *bind.Trial
}

// sync also returns the decision, for the account of an export.
func (f *openFolder) sync(ctx context.Context, c *comparison, opts SyncOptions) (*Synced, *resync.Decision, error) {
	s := f.session
	p, err := s.propose(ctx, c, opts.Merge)
	if err != nil {
		return nil, nil, err
	}
	result := &Synced{Compared: p.compared, Prefer: opts.Merge.Prefer}
	result.Files = p.update.Names()
	result.Waiting = p.decision.Set.With(project.Wait)
	if p.update.Pushes {
		result.Backend = c.folder.tx.Backend.String()
	}
	if len(p.update.Files) > 0 || p.update.Pushes {
		result.Declined = opts.DryRun
		if !opts.DryRun && opts.Confirm != nil {
			yes, err := opts.Confirm(result)
			if err != nil {
				return nil, nil, err
			}
			result.Declined = !yes
		}
	}
	if opts.DryRun || result.Declined {
		if p.trial != nil {
			result.Plan = s.verdictOf(p.trial.Plan, p.update)
		}
		return result, p.decision, nil
	}

	written, err := s.commit(ctx, f.folder, p.update, c.folder.tx, "sync")
	if err != nil {
		return nil, nil, err
	}
	if p.update.Pushes {
		result.State = written.State
	}
	s.prove(ctx, &result.Written, p.update, p.trial, p.decision.Set.With(project.Bind))
	s.explainWithheld(ctx, result.Plan, p)
	return result, p.decision, nil
}

// propose decides, and decides again without each binding that a trial plan speaks against.
func (s *session) propose(ctx context.Context, c *comparison, opts resync.Options) (p proposed, err error) {
	opts.Unsafe = map[catalog.Key]string{}
	for {
		p = proposed{}
		if p.decision, p.compared, err = c.decide(opts); err != nil {
			return p, err
		}
		if p.update, err = c.folder.index.Prepare(p.decision.Set); err != nil {
			return p, err
		}
		binding := p.update.Binding(p.decision.Set)
		if len(binding) == 0 || s.opts.NoVerify {
			return p, nil
		}
		trial, err := s.try(ctx, p.update, changesOnly)
		if err != nil {
			return p, err
		}
		p.trial = &trial

		known := len(opts.Unsafe)
		for addr, objection := range trial.Objections(binding) {
			// A plan that failed for another cause says nothing of what it did not reach.
			if trial.Failure == nil || objection.Risk == bind.Replaced {
				opts.Unsafe[p.decision.Binding[addr].Key()] = objection.Why
			}
		}
		switch {
		case len(opts.Unsafe) > known:
		case trial.Failure != nil:
			return p, fmt.Errorf("nothing was written, since only a plan can show that the %d bindings are safe: %w\n"+
				"Put that right, or do without the plan: --no-verify", len(binding), s.credentials.Explain(trial.Failure))
		default:
			return p, nil
		}
	}
}

// explainWithheld adds to a sync's closing plan the causes of what it withheld.
// That plan shows only creates, so this takes another, with those bindings made.
func (s *session) explainWithheld(ctx context.Context, v *Verdict, p proposed) {
	if v == nil || v.Explanation == nil || len(p.decision.Withheld) == 0 {
		return
	}
	causes, err := s.causesOfWithholding(ctx, p)
	if err != nil {
		v.Skipped = append(v.Skipped, "The causes of what was withheld: "+err.Error())
		return
	}
	v.Findings = append(causes.Findings, v.Findings...)
	v.Patch = causes.Patch
}

func (s *session) causesOfWithholding(ctx context.Context, p proposed) (*Explanation, error) {
	bound := &project.Update{State: p.update.State.Clone()}
	var withheld []model.Address
	for _, entry := range p.decision.Withheld {
		if err := bound.State.Put(entry); err != nil {
			return nil, err
		}
		withheld = append(withheld, entry.Address)
	}
	trial, err := s.try(ctx, bound, everyResource)
	if err != nil {
		return nil, err
	}
	return s.explain(trial.Plan, withheld, withheld...)
}

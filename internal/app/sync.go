package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/tf/exec"
)

// SyncOptions are the flags of sync.
type SyncOptions struct {
	Options
	Merge resync.Options
	// ConfirmDeleted takes a mass disappearance for real.
	ConfirmDeleted bool
	Filters        choose.Filters
	// Add are the unmanaged objects that are to get a block of their own in a hand-written folder.
	Add []model.Address
	// SkipStates are other states, whose objects are to be left alone.
	SkipStates []string
	// Ask gives verdicts to what the filters leave open. Whatever then has none is taken. It may be nil.
	Ask func(offered *Compared, review *choose.Review) error
	// Confirm is asked before anything is written, and only if something would be. If it is nil, the answer is yes.
	Confirm func(*Synced) (bool, error)
}

// Synced is the result of sync.
type Synced struct {
	*Compared
	Written
	// Choices has the verdict on each change that the sync could take.
	Choices []choose.Choice `json:"choices"`
	// Staged are the rejected links that are in state without code, for the next apply to destroy.
	Staged []model.Address `json:"staged,omitempty"`
	// CodeOnly is set if state was left alone on purpose.
	CodeOnly bool `json:"-"`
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
	if exec.IsTerragruntCopy(opts.Dir) {
		return nil, fmt.Errorf("%s is Terragrunt's copy of the code, "+
			"so edits there would be lost while state kept them: "+
			"run `tfsync status` in the same way, and make the changes in the unit's inputs", opts.Dir)
	}
	return inFolder(opts.Options, func(folder *project.Folder) (*Synced, error) {
		x, err := compareFolder(ctx, opts, folder)
		if err != nil {
			return nil, err
		}
		defer x.close()
		result, _, err := x.sync(ctx, opts)
		return result, err
	})
}

// sync decides, has the user choose, decides again, tries the result in a plan, and commits it.
func (x *comparedFolder) sync(ctx context.Context, opts SyncOptions) (*Synced, *proposed, error) {
	offer, err := x.decide(opts.Merge, nil)
	if err != nil {
		return nil, nil, err
	}
	choices, err := chooseAmong(offer, opts)
	if err != nil {
		return nil, nil, err
	}
	p, err := x.decideSafely(ctx, offer, opts.Merge, choices)
	if err != nil {
		return nil, nil, err
	}
	result := &Synced{Compared: p.compared, Choices: choices, Prefer: opts.Merge.Prefer, CodeOnly: opts.Merge.CodeOnly}
	result.Files = p.update.Names()
	result.Waiting = p.set.With(project.Wait)
	result.Staged = p.set.With(project.Stage)
	if p.update.Pushes {
		result.Backend = x.tx.Backend.String()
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
			result.Plan = x.verdictOf(*p.trial, p.update)
		}
		return result, p, nil
	}
	return result, p, x.write(ctx, p, result)
}

// write commits a decision, and adds the closing plan to its result.
func (x *comparedFolder) write(ctx context.Context, p *proposed, result *Synced) error {
	if p.trial == nil && !x.opts.NoVerify {
		p.trial = x.planTouched(ctx, p)
	}
	written, err := x.commit(ctx, x.folder, p.update, x.tx, "sync")
	if err != nil {
		return err
	}
	if p.update.Pushes {
		result.State = written.State
	}
	expected := slices.Concat(notTaken(result.Choices), result.Staged)
	x.addClosingPlan(ctx, &result.Written, p.update, p.trial, p.set.With(project.Bind), expected...)
	x.explainWithheld(ctx, result.Plan, p)
	return nil
}

// decideSafely decides by the user's choices, and again without whatever a trial plan objects to.
func (x *comparedFolder) decideSafely(
	ctx context.Context, offer *proposed, opts resync.Options, choices []choose.Choice,
) (*proposed, error) {
	opts.Verdicts = choose.VerdictsOf(choices)
	opts.Unsafe = map[catalog.Key]string{}
	// notes are for the rejections that a plan has turned into skips.
	notes := map[model.Address]string{}
	// The offer of tfsync's own code is a whole decision already.
	p := offer
	for again := !opts.Verdicts.TakesAll(); ; again = true {
		var err error
		switch {
		case x.evaluation != nil:
			p, err = x.judgeEdits(ctx, opts)
		case again:
			p, err = x.prepared(opts, nil)
		default:
			err = p.prepare()
		}
		if err != nil {
			return nil, err
		}
		p.takesAll = opts.Verdicts.TakesAll() && len(opts.Unsafe) == 0 && !opts.CodeOnly && !opts.NoImport
		objected, err := x.planGuard(ctx, p, opts, notes)
		if err != nil {
			return nil, err
		}
		if !objected {
			err = x.followTrialPlan(p, opts)
			annotate(p.compared.Changes, offer.compared.Changes, choices, notes)
			return p, err
		}
	}
}

// planGuard plans a decision that binds or rejects something. It adds to the options and
// the notes what the plan objects to, and reports whether there was any such thing.
func (x *comparedFolder) planGuard(
	ctx context.Context, p *proposed, opts resync.Options, notes map[model.Address]string,
) (bool, error) {
	binding := p.update.Binding(p.set)
	rejected := opts.Verdicts.With(choose.Reject)
	if len(binding)+len(rejected) == 0 || x.opts.NoVerify {
		return false, nil
	}
	if err := x.planOnce(ctx, p); err != nil {
		return false, err
	}
	trial := p.trial

	known := len(opts.Unsafe) + len(notes)
	for addr, objection := range trial.Objections(binding) {
		// A plan that failed for another cause says nothing of what it did not reach.
		if trial.Failure == nil || objection.Risk == bind.Replaced {
			opts.Unsafe[p.binding[addr].Key()] = objection.Why
		}
	}
	for addr, objection := range trial.Objections(rejected) {
		if objection.Risk == bind.Replaced && isPending(p.compared.Changes, addr) && p.binding[addr] == nil {
			opts.Verdicts[addr] = choose.Skip
			notes[addr] = choose.NoteWouldReplace(objection.Why)
		}
	}
	objected := len(opts.Unsafe)+len(notes) > known
	if trial.Failure != nil && !objected {
		guarded := fmt.Sprintf("%d bindings", len(binding))
		if len(binding) == 0 {
			guarded = fmt.Sprintf("%d rejections", len(rejected))
		}
		return false, fmt.Errorf("nothing was written, since only a plan can show that the %s are safe: %w\n"+
			"Put that right, or do without the plan: --no-verify", guarded, x.credentials.Explain(trial.Failure))
	}
	return objected, nil
}

// explainWithheld adds to a sync's closing plan the causes of what it withheld.
// That plan shows only creates, so this takes another, with those bindings made.
func (s *session) explainWithheld(ctx context.Context, v *Verdict, p *proposed) {
	if v == nil || v.Explanation == nil || len(p.withheld) == 0 {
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

func (s *session) causesOfWithholding(ctx context.Context, p *proposed) (*Explanation, error) {
	bound := &project.Update{State: p.update.State.Clone()}
	var withheld []model.Address
	for _, entry := range p.withheld {
		if err := bound.State.Put(entry); err != nil {
			return nil, err
		}
		withheld = append(withheld, entry.Address)
	}
	trial, err := s.try(ctx, bound, everyResource)
	if err != nil {
		return nil, err
	}
	return s.explain(ctx, question{trial: trial, bound: withheld, withheld: true})
}

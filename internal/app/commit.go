package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/plan"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Written is what a command changed in a folder.
type Written struct {
	// Files are those that changed, or would have.
	Files []string `json:"files"`
	// State is nil if it was left alone on purpose.
	State *state.Receipt `json:"state"`
	// Waiting are the objects that imports.tf brings into state.
	Waiting []model.Address `json:"waiting,omitempty"`
	// Plan is nil under --no-verify, and if it failed with Error.
	Plan  *Verdict `json:"plan"`
	Error string   `json:"error,omitempty"`
}

// Outcome is that of the closing plan.
func (w Written) Outcome() Outcome {
	if w.Error != "" {
		return Failed
	}
	return w.Plan.Outcome()
}

// Verdict is what the closing plan said.
type Verdict struct {
	Tool string `json:"tool"`
	// Empty means that nothing is pending but the imports that tfsync left in imports.tf.
	Empty bool `json:"empty"`
	// Imports counts the import blocks that the plan would carry out.
	Imports int           `json:"imports,omitempty"`
	Changes []plan.Change `json:"changes"`
	Moves   []plan.Move   `json:"moves,omitempty"`
	Outputs []string      `json:"outputs,omitempty"`
	// Scope is nil if Terraform has refreshed and planned everything.
	Scope *bind.PlanScope `json:"scope,omitempty"`
	// Pending says in words all that keeps the plan from being empty.
	Pending []string `json:"-"`
	// Explanation is nil unless there are changes.
	*Explanation
}

// Outcome is Differences unless the plan was empty or skipped.
func (v *Verdict) Outcome() Outcome {
	if v != nil && !v.Empty {
		return Differences
	}
	return Done
}

// verdictOf does not hold against a plan the imports that an update leaves waiting on purpose.
func (s *session) verdictOf(trial bind.Trial, update *project.Update) *Verdict {
	summary := plan.Summarize(trial.Plan)
	imports := len(summary.Imports)
	summary.Imports = slices.DeleteFunc(summary.Imports, func(text string) bool {
		addr, err := model.ParseAddress(text)
		return err == nil && update.Waiting[addr]
	})
	return &Verdict{
		Tool:    s.tool.Name(),
		Empty:   summary.Empty(),
		Imports: imports,
		Changes: append([]plan.Change{}, summary.Changes...),
		Moves:   summary.Moves,
		Outputs: summary.Outputs,
		Scope:   trial.Scope,
		Pending: summary.Lines(),
	}
}

// planDetail says whether a plan without changes is worth a further run of Terraform to read it.
type planDetail int

const (
	changesOnly planDetail = iota
	everyResource
)

// toolFor returns a tool for the folder as an update would leave it. Call done after use.
func (s *session) toolFor(update *project.Update) (tool *exec.Tool, done func(), err error) {
	tool, err = s.runner()
	files := update.Planned()
	if err != nil || len(files) == 0 {
		return tool, func() {}, err
	}
	scratch, err := tool.Scratch(files)
	if err != nil {
		return nil, nil, err
	}
	return scratch.Tool, scratch.Close, nil
}

// try plans the folder as an update would leave it, and writes nothing in it.
func (s *session) try(ctx context.Context, update *project.Update, detail planDetail) (bind.Trial, error) {
	defer s.opts.Progress.Start("Proving it with " + s.tool.Name() + " plan").End()
	tool, done, err := s.toolFor(update)
	if err != nil {
		return bind.Trial{}, err
	}
	defer done()
	if trial := s.planFresh(ctx, tool, update.State, detail); trial != nil {
		return *trial, nil
	}
	copied, err := update.State.Bytes()
	if err != nil {
		return bind.Trial{}, err
	}
	return s.plan(ctx, tool, exec.PlanOptions{State: copied, OnlyChanges: detail == changesOnly})
}

// planWritten plans the folder once an update is written.
func (s *session) planWritten(ctx context.Context, update *project.Update) (bind.Trial, error) {
	defer s.opts.Progress.Start("Proving it with " + s.tool.Name() + " plan").End()
	if s.scan != nil {
		stored := s.scan.stored
		if update.Pushes {
			stored = update.State
		}
		if trial := s.planFresh(ctx, s.tool, stored, changesOnly); trial != nil {
			return *trial, nil
		}
	}
	return s.plan(ctx, s.tool, exec.PlanOptions{OnlyChanges: true})
}

// plan runs a plain plan, and returns Terraform's own failure as part of the trial.
func (s *session) plan(ctx context.Context, tool *exec.Tool, opts exec.PlanOptions) (bind.Trial, error) {
	opts.Args = s.opts.planArgs()
	planned, err := tool.Plan(ctx, opts)
	if planned == nil {
		planned = &tfjson.Plan{}
	}
	if failure, failed := errors.AsType[*exec.Error](err); failed && !errors.Is(err, exec.ErrInit) {
		return bind.Trial{Plan: planned, Failure: failure, State: opts.State}, nil
	}
	return bind.Trial{Plan: planned, State: opts.State}, err
}

// commit writes an update. finish is the command that completes it after a failure in the middle.
func (s *session) commit(
	ctx context.Context, folder *project.Folder, update *project.Update, tx *state.Transaction, finish string,
) (Written, error) {
	phase := "Writing files"
	if update.Pushes {
		phase = "Writing files, and state to " + tx.Backend.String()
	}
	defer s.opts.Progress.Start(phase).End()
	done, err := folder.Commit(ctx, update, tx)
	if _, unfinished := errors.AsType[*project.Unfinished](err); unfinished {
		err = fmt.Errorf("%w\nrun `tfsync %s` in %s to finish, and do not apply before that", err, finish, s.opts.Dir)
	}
	return Written{Files: done.Files, State: done.State}, err
}

// addClosingPlan adds the closing plan to what was written. That is the trial, if there was
// one. Bound are the addresses that got an object. A failure goes into the result,
// so that the user still learns what was written and where the backup is.
// The changes at the expected addresses are the user's choice, and need no explaining.
func (s *session) addClosingPlan(ctx context.Context, written *Written, update *project.Update, trial *bind.Trial,
	bound []model.Address, expected ...model.Address,
) {
	if s.opts.NoVerify {
		return
	}
	var err error
	if trial == nil {
		trial = new(bind.Trial)
		*trial, err = s.planWritten(ctx, update)
	}
	if err == nil && trial.Failure != nil {
		err = s.credentials.Explain(trial.Failure)
	}
	if err == nil {
		written.Plan = s.verdictOf(*trial, update)
	}
	if err == nil && len(written.Plan.Changes) > 0 {
		q := question{trial: *trial, bound: bound, expected: expected}
		written.Plan.Explanation, err = s.explain(ctx, q)
	}
	if ctx.Err() != nil {
		written.Error = "everything was written, but the closing plan was interrupted"
	} else if err != nil {
		written.Error = secret.Redact("everything was written, but the closing plan failed: " + err.Error())
	}
}

// withoutChanges returns a plan that leaves some addresses alone, but for a replacement.
func withoutChanges(planned *tfjson.Plan, addresses []model.Address) *tfjson.Plan {
	texts := names(addresses)
	rest := *planned
	isExpected := func(c *tfjson.ResourceChange) bool {
		return slices.Contains(texts, c.Address) && plan.ActionOf(c) != plan.Replace
	}
	rest.ResourceChanges = slices.DeleteFunc(slices.Clone(planned.ResourceChanges), isExpected)
	return &rest
}

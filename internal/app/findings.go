package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/explain"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/plan"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Explanation is the findings about a plan, and what became of their edits.
type Explanation struct {
	*explain.Report
	// Patch is nil unless --patch was given and there is something to edit.
	Patch *Patch `json:"patch,omitempty"`
	// PlanScope is set by explain, unless Terraform has refreshed everything.
	PlanScope *bind.PlanScope `json:"plan_scope,omitempty"`

	partial bool
}

// Patch is a written patch. Both paths are absolute.
type Patch struct {
	File string `json:"file"`
	// ApplyIn is the folder in which git apply takes it.
	ApplyIn string `json:"apply_in"`
}

// Outcome is Differences if there are findings, and Partial if the tenancy could not be read.
func (e *Explanation) Outcome() Outcome {
	switch {
	case e != nil && e.partial:
		return Partial
	case e != nil && len(e.Findings) > 0:
		return Differences
	}
	return Done
}

// evalOptions give code the meaning that it has in a plan with the user's flags.
func (o Options) evalOptions(workspace string) (eval.Options, error) {
	flags, err := lang.ParseFlags(slices.Concat(lang.PlanArgsIn(os.Environ()), o.PlanArgs))
	return eval.Options{Flags: flags, Environment: os.Environ(), Workspace: workspace}, err
}

// loadCode reads the folder as such a plan does.
func (o Options) loadCode(workspace string) (*explain.Code, error) {
	opts, err := o.evalOptions(workspace)
	if err != nil {
		return nil, err
	}
	return explain.Load(o.Dir, opts)
}

// workspaceOf is "" for the default one. A plan says what is wrong with a backend.
func workspaceOf(tool *exec.Tool) string {
	if backend, err := tool.Backend(); err == nil && backend.Workspace != "default" {
		return backend.Workspace
	}
	return ""
}

// analyze runs the analysis with the embedded schema and the user's flags.
func (o Options) analyze(in explain.Input) *explain.Report {
	in.Schema = schema.Embedded()
	in.Flags, _ = lang.ParseFlags(o.PlanArgs) // the command has checked them
	in.EveryEdit = o.Patch != ""
	return explain.Analyze(in)
}

// tryEdits plans a scratch copy of the folder with some edited files, against the state of an earlier plan.
func (o Options) tryEdits(
	ctx context.Context, tool *exec.Tool, earlier bind.Trial, files map[string][]byte,
) (explain.Trial, error) {
	defer o.Progress.Start("Trying the edits with " + tool.Name() + " plan").End()
	scratch, err := tool.Scratch(files)
	if err != nil {
		return explain.Trial{}, err
	}
	defer scratch.Close()
	args := o.planArgs()
	if earlier.Scope != nil {
		// That plan's state is fresh.
		args = append(args, "-refresh=false")
	}
	planned, err := scratch.Plan(ctx, exec.PlanOptions{Args: args, State: earlier.State, OnlyChanges: true})
	trial := explain.Trial{Plan: cmp.Or(planned, &tfjson.Plan{})}
	if failure, failed := errors.AsType[*exec.Error](err); failed && !errors.Is(err, exec.ErrInit) {
		trial.Failed = true
		trial.Errors = failure.Diagnostics
		return trial, nil
	}
	return trial, err
}

// noteImports tells the analysis which code was never applied to its object. The lock may be nil.
func noteImports(in *explain.Input, stored *state.State, lock *project.Lock) {
	entries := stored.Entries()
	in.Bound = explain.NeverApplied(entries, in.Plan)
	in.Unapplied = map[string][]string{}
	for _, e := range entries {
		in.Unapplied[e.Address.String()] = e.Unapplied()
		// tfsync wrote that code from the object.
		if lock != nil && lock.Entries[e.Address] != nil {
			delete(in.Bound, e.Address.String())
		}
	}
}

// question is what a command wants to know about a plan that it ran for itself.
type question struct {
	trial bind.Trial
	// bound are the addresses that the trial's state newly holds, and expected those whose changes need no cause.
	bound, expected []model.Address
	// withheld says that some of the bound are not to be, so that the plan tells of nothing else.
	withheld bool
	// contents is set by the commands that work in any folder.
	contents *project.Contents
}

// explain answers a question, and adds the edits to the patch.
func (s *session) explain(ctx context.Context, q question) (*Explanation, error) {
	workspace := workspaceOf(s.tool)
	code, err := s.opts.loadCode(workspace)
	if err != nil {
		return nil, err
	}
	in := explain.Input{Plan: withoutChanges(q.trial.Plan, q.expected), Code: code, Tool: s.tool.Name()}
	in.SharedRoot = workspace != ""
	in.Bound = map[string]bool{}
	if q.contents != nil {
		noteImports(&in, q.contents.State, q.contents.Lock)
	}
	bound := map[string]bool{}
	for _, address := range q.bound {
		bound[address.String()] = true
	}
	maps.Copy(in.Bound, bound)
	if q.withheld {
		in.Only = bound
	}
	if q.trial.Failure != nil {
		in.Failed = true
		in.Errors = q.trial.Failure.Diagnostics
	}
	in.Try = func(files map[string][]byte) (explain.Trial, error) {
		tool, err := s.runner()
		if err != nil {
			return explain.Trial{}, err
		}
		trial, err := s.opts.tryEdits(ctx, tool, q.trial, files)
		if err == nil {
			trial.Plan = withoutChanges(trial.Plan, q.expected)
		}
		return trial, err
	}
	report := s.opts.analyze(in)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// The command itself lists what the plan creates, and in a tfsync folder what is pending.
	report.OwnEdits = slices.DeleteFunc(report.OwnEdits, func(e explain.OwnEdit) bool {
		return q.contents == nil || e.Action != plan.Update
	})
	s.reports = append(s.reports, report)
	patch, err := s.opts.writePatch(s.reports...)
	return &Explanation{Report: report, Patch: patch}, err
}

func names(addresses []model.Address) []string {
	texts := make([]string, len(addresses))
	for i, address := range addresses {
		texts[i] = address.String()
	}
	return texts
}

// CheckPatch refuses a --patch that would overwrite anything but an earlier patch.
func (o Options) CheckPatch() error {
	if o.Patch == "" {
		return nil
	}
	if _, err := os.Stat(filepath.Dir(o.Patch)); err != nil && filepath.Dir(o.Patch) != filepath.Clean(o.Dir) {
		return fmt.Errorf("--patch: %w", err)
	}
	switch old, err := os.ReadFile(o.Patch); {
	case os.IsNotExist(err):
	case err != nil:
		return fmt.Errorf("--patch: %w", err)
	case len(old) > 0 && !bytes.HasPrefix(old, []byte("--- ")):
		return fmt.Errorf("--patch: %s exists and is no patch: name another file", o.Patch)
	}
	return nil
}

func (o Options) writePatch(reports ...*explain.Report) (*Patch, error) {
	if o.Patch == "" {
		return nil, nil
	}
	dir, err := filepath.Abs(o.Dir)
	if err != nil {
		return nil, err
	}
	file, err := filepath.Abs(o.Patch)
	if err != nil {
		return nil, err
	}
	text, base := explain.Patch(dir, reports...)
	if len(text) == 0 {
		return nil, nil
	}
	// It quotes the user's code, which may be private.
	if err := os.WriteFile(file, text, 0o600); err != nil {
		return nil, fmt.Errorf("cannot write the patch: %w", err)
	}
	return &Patch{File: file, ApplyIn: base}, nil
}

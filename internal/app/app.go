// Package app holds the workflow of each command. It joins the packages that
// decide to those that do I/O, and returns typed results for the CLI to print.
package app

import (
	"errors"
	"slices"
	"strconv"
	"sync"

	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/project"
)

// Options are the flags that commands share.
type Options struct {
	Dir    string
	SignIn client.SignIn
	// Terraform is the binary to use, or "" for the folder's own or the default.
	Terraform   string
	Parallelism int
	// ProviderVersion is the OCI provider for a new folder, or "" for the folder's own or the tested one.
	ProviderVersion string
	// NameTemplate names new resources from this run on. It is "" for the folder's own, or the default names.
	NameTemplate model.NameTemplate
	// NoWorkbook says, from this run on, whether the folder does without one. It is nil for the folder's own choice.
	NoWorkbook *bool
	// NoVerify skips the closing plan.
	NoVerify bool
	// Quick looks for new objects only where Search or the state shows their type.
	Quick bool
	// NoAudit leaves the audit log unasked.
	NoAudit bool
	// NameTenancy asks for the tenancy's name, for the title of a report.
	NameTenancy bool
	// Patch is the file for the fixes of any findings, or "".
	Patch    string
	Progress Progress

	// TakeStacks are the OCIDs of the stacks whose objects export takes all the same, or "all".
	TakeStacks []string
	// PlanArgs are the user's own flags for each plan.
	PlanArgs []string
	// DryRun keeps even init from writing in Dir.
	DryRun bool

	// preview is the dry run of a first export, which can do without Terraform.
	preview bool
}

// planArgs let Terraform's plan go as wide as tfsync does.
func (o Options) planArgs() []string {
	return append([]string{"-parallelism=" + strconv.Itoa(o.Parallelism)}, o.PlanArgs...)
}

// Progress hears how a run is going, one Phase at a time.
type (
	Progress = live.Progress
	Phase    = live.Phase
)

// Outcome is how a command ended. Its value is the exit code.
type Outcome int

// The outcomes. Failed is for a result that still has something to show.
const (
	Done        Outcome = 0
	Failed      Outcome = 1
	Differences Outcome = 2
	Partial     Outcome = 3
)

// OrWorse returns the worse of two outcomes.
func (o Outcome) OrWorse(other Outcome) Outcome {
	if o == Failed || other == Failed {
		return Failed
	}
	return max(o, other)
}

// outcomeOf is what some findings leave once a command has written what it can.
func outcomeOf(findings []merge.Change) Outcome {
	switch {
	case slices.ContainsFunc(findings, func(c merge.Change) bool { return c.Kind == merge.Unknown }):
		return Partial
	case slices.ContainsFunc(findings, func(c merge.Change) bool { return c.Standing != merge.Settled }):
		return Differences
	}
	return Done
}

// inFolder runs a command in its folder, and keeps other runs out unless it is a dry run.
func inFolder[T any](opts Options, run func(*project.Folder) (*T, error)) (result *T, err error) {
	open := project.Acquire
	if opts.DryRun {
		open = project.Open
	}
	folder, err := open(opts.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	return run(folder)
}

// during runs one step as a phase.
func during[T any](p Progress, name string, step func() (T, error)) (T, error) {
	defer p.Start(name).End()
	return step()
}

// inBackground starts a step, and returns what waits for its result.
func inBackground[T any](step func() (T, error)) func() (T, error) {
	wait := sync.OnceValues(step)
	go func() { _, _ = wait() }()
	return wait
}

package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
)

// Forgotten is the result of forget.
type Forgotten struct {
	Addresses []model.Address `json:"forgotten"`
	Written
	Warnings []string `json:"warnings,omitempty"`
}

// Forget stops managing resources, and leaves them in the cloud.
func Forget(ctx context.Context, opts Options, addresses []model.Address) (result *Forgotten, err error) {
	folder, err := project.Acquire(opts.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	w, err := openWorkspace(ctx, opts, folder)
	if err != nil {
		return nil, err
	}
	defer w.close()
	run, err := w.run()
	if err != nil {
		return nil, err
	}
	decision, err := run.Forget(addresses)
	if err != nil {
		return nil, err
	}
	if w.imports == nil {
		decision.Waiting = nil
	}
	rev, err := w.revise(decision, merge.Neither)
	if err != nil {
		return nil, err
	}
	files, err := rev.files()
	if err := errors.Join(err, folder.CheckClosed(project.WorkbookFile)); err != nil {
		return nil, err
	}
	result = &Forgotten{Addresses: addresses, Warnings: rev.warnings}
	if w.tx.Backend.Remote() && rev.changesState() {
		result.Warnings = append(result.Warnings, "the state is shared: merge this change soon, since a checkout with the old code would create what was forgotten again")
	}
	// State goes first. The other way round, a failure in between would leave a plan that destroys them.
	if result.State, err = rev.push(ctx, rev.tx); err != nil {
		return nil, err
	}
	if result.Files, err = folder.Write(files); err != nil {
		return nil, fmt.Errorf("the state is written, but the code is not: %w\nrun the same command again to finish, and do not apply before that", err)
	}
	result.Plan, err = w.verify(ctx)
	return result, err
}

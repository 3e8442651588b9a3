package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
)

// SyncOptions are the flags of sync.
type SyncOptions struct {
	Options
	Merge resync.Options
	// Confirm is asked before anything is written, and only if something would be.
	Confirm func(*Synced) (bool, error)
}

// Synced is the result of sync.
type Synced struct {
	*Compared
	Written
	// Declined is set if there was something to write, and Confirm said no.
	Declined bool `json:"declined"`
	// Backend is where state is to be pushed, or "" if it needs no change.
	Backend string `json:"-"`
	// Prefer is the side that conflicts were to be settled for.
	Prefer merge.Side `json:"-"`
}

// Written is what a command changed in an existing folder.
type Written struct {
	// Files are those that changed, or would have.
	Files []string          `json:"files"`
	State *importer.Receipt `json:"state"`
	// Waiting are the objects that imports.tf brings into state.
	Waiting []model.Address `json:"waiting,omitempty"`
	// Plan is nil under --no-verify.
	Plan *Verdict `json:"plan"`
}

// Outcome is what remains: after a sync, that is all but the changes it took.
func (s *Synced) Outcome() Outcome {
	if s.Declined {
		return s.Compared.Outcome()
	}
	return max(s.Plan.Outcome(), s.outcome(func(c merge.Change) bool {
		switch c.Kind {
		case merge.Recreated, merge.Changed, merge.New:
			return false
		case merge.Deleted:
			return c.Note == resync.NoteKept
		}
		return c.Note != resync.NoteNotImported
	}))
}

// Sync brings the tenancy's changes into a folder's code, workbook and state.
func Sync(ctx context.Context, opts SyncOptions) (result *Synced, err error) {
	folder, err := project.Acquire(opts.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	w, err := openWorkspace(ctx, opts.Options, folder)
	if err != nil {
		return nil, err
	}
	defer w.close()
	c, err := w.compare(ctx, opts.Merge)
	if err != nil {
		return nil, err
	}
	if result, err = c.apply(ctx, opts.Confirm); result != nil {
		result.Prefer = opts.Merge.Prefer
	}
	return result, err
}

func (c *comparison) apply(ctx context.Context, confirm func(*Synced) (bool, error)) (*Synced, error) {
	files, err := c.files()
	if err != nil {
		return nil, err
	}
	result := &Synced{Compared: c.Compared, Written: Written{Files: append([]string{}, slices.Sorted(maps.Keys(files))...), Waiting: c.decision.Waiting}}
	if c.changesState() {
		result.Backend = c.tx.Backend.String()
	}
	if len(files) > 0 || result.Backend != "" {
		if yes, err := confirm(result); err != nil || !yes {
			result.Declined = true
			return result, err
		}
	}
	if result.Backend == "" {
		_, err = c.folder.Write(files)
	} else {
		result.State, err = c.writeWithState(ctx, files)
	}
	if err != nil {
		return nil, err
	}
	if result.Plan, err = c.verify(ctx, c.decision.Bound...); err != nil {
		return result, err
	}
	return result, c.explainWithheld(ctx, result.Plan)
}

// writeWithState writes the code first. The other way round, a failure in
// between would leave a state whose new objects the next apply destroys.
func (r *revision) writeWithState(ctx context.Context, files map[string][]byte) (*importer.Receipt, error) {
	interim, err := r.unfinished(files)
	if err != nil {
		return nil, err
	}
	if _, err := r.folder.Write(interim); err != nil {
		return nil, err
	}
	receipt, err := r.push(ctx, r.tx)
	if err != nil {
		return nil, fmt.Errorf("the code is written, but the state is not: %w\nrun `tfsync sync` in %s again to finish, and do not apply before that", err, r.Dir)
	}
	final := map[string][]byte{}
	if r.ownsImports() {
		final[project.ImportsFile] = r.blocks(r.decision.Waiting)
	}
	if final[project.LockFile], err = r.lock.Bytes(); err == nil {
		_, err = r.folder.Write(final)
	}
	return receipt, err
}

package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/inputs"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// handwritten is a folder whose code tfsync did not write, with what was seen of its tenancy.
type handwritten struct {
	*evaluation
	contents *project.Contents
	tx       *state.Transaction
	warnings []string
}

// openHandwritten needs no lock file. One that a sync has left spares it the reads of unchanged objects.
func openHandwritten(ctx context.Context, opts SyncOptions, folder *project.Folder) (_ *handwritten, err error) {
	if code, err := folder.Code(); err != nil {
		return nil, err
	} else if len(code) == 0 {
		return nil, fmt.Errorf("%s has no .tf files: name the folder in which you run terraform plan, "+
			"or make one with `tfsync export`", opts.Dir)
	}
	lock, err := folder.AnyLock()
	if errors.Is(err, project.ErrNoLock) {
		lock = project.NewLock(project.Settings{Layout: project.Handwritten})
	} else if err != nil {
		return nil, err
	}
	// One folder may serve several tenancies, so the lock file names none.
	s, err := connect(opts.Options, project.Settings{})
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	h := &handwritten{evaluation: &evaluation{session: s, opts: opts, folder: folder, schemas: newSchemas()}}

	// Each of these two may run init, so they take turns.
	code, err := s.loadTree(ctx)
	if err != nil {
		return nil, err
	}
	if h.tx, err = s.begin(ctx); err != nil {
		return nil, err
	}
	s.expect(h.tx.State.Addresses())
	tenancy, err := s.openTenancy(ctx, compartmentsIn(h.tx.State))
	if err != nil {
		return nil, err
	}
	lock.UseProvider(code.ProviderVersion())
	if h.contents, err = folder.Contents(lock, nil); err != nil {
		return nil, err
	}
	h.contents.State = h.tx.State
	unreadStacks := s.rereadStacks(ctx, lock)
	if err := cmp.Or(s.skipStates(ctx, lock, opts.SkipStates), s.rereadSkipped(lock)); err != nil {
		return nil, err
	}
	locator := bind.NewLocator(s.catalog, h.tx.State, nil, tenancy.HomeRegion, s.credentials.Region)
	claims, warnings, err := s.claims(ctx, h.contents, locator)
	if err != nil {
		return nil, err
	}
	h.warnings = slices.Concat(unreadStacks, warnings)
	h.reviewer = s.newReviewer(ctx, tenancy)
	return h, h.run(ctx, inputs.Folder{
		Code:       code,
		State:      h.tx.State,
		Base:       lock.Others,
		Locator:    locator,
		Holders:    bind.NewHolders(claims),
		Shared:     h.tx.Backend.Shared,
		SharedRoot: isRootShared(claims),
	}, tenancy)
}

// isRootShared reports whether another workspace has resources of the same code.
func isRootShared(claims bind.Claims) bool {
	for _, other := range claims.Workspaces {
		if len(other.Addresses()) > 0 {
			return true
		}
	}
	return false
}

// propose is the decider of a hand-written folder.
func (h *handwritten) propose(opts resync.Options, refused refusals) (*proposed, error) {
	d, err := h.decide(opts, refused)
	if err != nil {
		return nil, err
	}
	d.Set.Lock = h.contents.NewChangeSet().Lock
	result := &Compared{
		Changes:    d.Set.Findings(),
		Other:      append([]merge.Difference{}, d.Other...),
		Unlisted:   []Unlisted{},
		Unreadable: []Seen{},
		Warnings:   h.warnings,
		Estate:     d.Estate,
	}
	h.describe(result)
	h.reviewer.review(result, h.seen.Inventory)
	return &proposed{
		compared: result,
		contents: h.contents,
		set:      d.Set,
		needs:    d.Needs,
		binding:  d.Binding,
		inputs:   d,
	}, nil
}

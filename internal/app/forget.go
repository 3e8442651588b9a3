package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
)

// Forgotten is the result of forget.
type Forgotten struct {
	Addresses []model.Address `json:"forgotten"`
	Written
	Warnings []string `json:"warnings,omitempty"`
}

// Forget stops managing resources, and leaves them in the cloud.
func Forget(ctx context.Context, opts Options, addresses []model.Address) (*Forgotten, error) {
	opts.NoAudit = true
	return inFolder(opts, func(folder *project.Folder) (*Forgotten, error) {
		f, err := open(ctx, opts, folder, nil)
		if errors.Is(err, project.ErrNoLock) {
			return forgetInHandwritten(ctx, opts, folder, addresses)
		}
		if err != nil {
			return nil, err
		}
		defer f.close()
		loaded, err := f.loaded()
		if err != nil {
			return nil, err
		}
		offered, err := f.offeredAt(ctx, loaded.index, addresses)
		if err != nil {
			return nil, err
		}
		set, err := loaded.index.Forget(addresses, offered)
		if err != nil {
			return nil, err
		}
		update, err := loaded.index.Prepare(set)
		if err != nil {
			return nil, err
		}
		result := &Forgotten{Addresses: addresses, Written: Written{Files: update.Names()}}
		if loaded.tx.Backend.Shared && update.Pushes {
			result.Warnings = append(result.Warnings, "the state is shared: merge this change soon, "+
				"since a checkout with the old code would create what was forgotten again")
		}
		if opts.DryRun {
			return result, nil
		}
		if result.Written, err = f.session.commit(ctx, folder, update, loaded.tx, "forget --address ..."); err != nil {
			return nil, err
		}
		if !opts.NoVerify && f.session.scan == nil {
			f.session.scanState(ctx, folder, loaded.tx.State)
		}
		f.session.addClosingPlan(ctx, &result.Written, update, nil, nil)
		return result, nil
	})
}

// offeredAt looks at the tenancy only if one of some addresses may be that of a new object.
func (f *openFolder) offeredAt(ctx context.Context, index *resync.Index, addresses []model.Address) (
	map[model.Address]*catalog.Object, error,
) {
	if !slices.ContainsFunc(addresses, func(addr model.Address) bool { return !index.Manages(addr) }) {
		return nil, nil
	}
	c, err := f.compare(ctx, f.lock.Settings.Scope, SyncOptions{Options: f.session.opts})
	if err != nil {
		return nil, err
	}
	offer, err := c.propose(resync.Options{}, nil)
	if err != nil {
		return nil, err
	}
	return offer.binding, nil
}

// forgetInHandwritten only stops the reports of unmanaged objects. It never edits the user's own code or state.
func forgetInHandwritten(
	ctx context.Context, opts Options, folder *project.Folder, addresses []model.Address,
) (*Forgotten, error) {
	h, err := openHandwritten(ctx, SyncOptions{Options: opts}, folder)
	if err != nil {
		return nil, err
	}
	defer h.close()
	set := h.contents.NewChangeSet()
	offered := h.comparison.Offered()
	for _, addr := range addresses {
		o := offered[addr]
		if o == nil {
			return nil, fmt.Errorf("`tfsync status` shows no new object as %s. "+
				"To give up what code of your own manages, remove its input and run `%s state rm`, "+
				"and then forget the object", addr, h.tool.Name())
		}
		forgotten := project.Unmanaged{Type: o.Type.Name, Region: o.Region, ID: o.ID, Reason: project.Forgotten}
		set.Lock.Unmanaged = append(set.Lock.Unmanaged, forgotten)
	}
	update, err := h.contents.Prepare(set)
	if err != nil {
		return nil, err
	}
	result := &Forgotten{Addresses: addresses, Written: Written{Files: update.Names()}}
	if !opts.DryRun {
		result.Written, err = h.commit(ctx, folder, update, h.tx, "forget --address ...")
	}
	return result, err
}

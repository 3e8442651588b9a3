package app

import (
	"context"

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
func Forget(ctx context.Context, opts Options, addresses []model.Address) (*Forgotten, error) {
	return inFolder(opts, func(folder *project.Folder) (*Forgotten, error) {
		f, err := open(ctx, opts, folder, nil)
		if err != nil {
			return nil, err
		}
		defer f.close()
		loaded, err := f.loaded()
		if err != nil {
			return nil, err
		}
		set, err := loaded.index.Forget(addresses)
		if err != nil {
			return nil, err
		}
		update, err := loaded.index.Prepare(set)
		if err != nil {
			return nil, err
		}
		result := &Forgotten{Addresses: addresses, Written: Written{Files: update.Names()}}
		if loaded.tx.Backend.Shared && update.Pushes {
			result.Warnings = append(result.Warnings,
				"the state is shared: merge this change soon, since a checkout with the old code would create what was forgotten again")
		}
		if opts.DryRun {
			return result, nil
		}
		if result.Written, err = f.session.commit(ctx, folder, update, loaded.tx, "forget --address ..."); err != nil {
			return nil, err
		}
		f.session.prove(ctx, &result.Written, update, nil, nil)
		return result, nil
	})
}

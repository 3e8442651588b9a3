package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/exec"
)

// split reads the tenancy once, and fills a folder for each part.
func (x *firstExport) split(ctx context.Context, by string) (*Exported, error) {
	if err := export.CheckSplit(by); err != nil {
		return nil, err
	}
	if backend, err := x.tool.Backend(); err == nil && backend.File == "" {
		return nil, fmt.Errorf("%s configures a backend, but each part needs a state of its own: put a backend.tf in each part's folder instead", x.Dir)
	}
	x.settings.Split = by
	survey := func(ctx context.Context) (*discover.Inventory, []*export.Live, error) {
		return x.survey(ctx, x.settings.Scope, skippedIn(x.unmanaged))
	}
	return x.gathering(ctx, survey, func(ctx context.Context, inv *discover.Inventory, lives []*export.Live) (*Exported, error) {
		objects := make([]*catalog.Object, len(lives))
		for i, l := range lives {
			objects[i] = l.Object
		}
		result := &Exported{Dir: x.Dir, Tool: x.tool.Name()}
		for _, part := range export.Split(by, x.catalog, inv.Tenancy, inv.Tenancy.Pin(x.catalog, discover.Scope(x.settings.Scope)), objects) {
			filled, err := x.fillPart(ctx, part, inv, slices.DeleteFunc(slices.Clone(lives), func(l *export.Live) bool { return !part.Holds(l.Object) }))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", part.Name, err)
			} else if filled != nil {
				result.Parts = append(result.Parts, filled)
			}
		}
		all := &model.Estate{}
		for _, l := range lives {
			all.Resources = append(all.Resources, &model.Resource{Address: l.Address, Region: l.Object.Region, ID: l.Object.ID})
		}
		result.Account = accountOf(inv, all)
		return result, nil
	})
}

// fillPart returns nil for a part that a stopped run has written already.
func (x *firstExport) fillPart(ctx context.Context, part export.Part, inv *discover.Inventory, lives []*export.Live) (result *Exported, err error) {
	s, sub := *x.session, *x
	s.Dir, sub.session = filepath.Join(x.Dir, part.Name), &s
	s.NoVerify = s.NoVerify || len(lives) == 0
	sub.settings.Scope = project.Scope(part.Scope)
	sub.settings.SkipStates = nil
	for _, way := range x.settings.SkipStates {
		sub.settings.SkipStates = append(sub.settings.SkipStates, "../"+way)
	}
	if sub.folder, err = project.Acquire(s.Dir); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, sub.folder.Close()) }()
	if _, err := sub.folder.Lock(); !errors.Is(err, project.ErrNoLock) {
		return nil, err
	}
	if s.tool, err = exec.Find(s.Dir, s.toolOptions); err != nil {
		return nil, err
	}
	if err := sub.begin(ctx); err != nil {
		return nil, err
	}
	if result, err = sub.fill(ctx, inv, lives); err == nil {
		// The whole export has the one account.
		result.Account = Account{}
	}
	return result, err
}

// Parts returns the folders that a command at the top of a split export works
// on, and none for any other folder. An export is finished once its last part is there.
func Parts(dir string) (parts []project.Part, finished bool, err error) {
	parts, err = project.Parts(dir)
	return parts, slices.ContainsFunc(parts, func(p project.Part) bool { return filepath.Base(p.Dir) == export.LastPart(p.Lock.Settings.Split) }), err
}

// heldBySiblings returns what the other parts of a split export manage. An
// object that moves to another part's compartment stays with the state it is in.
func heldBySiblings(dir string, settings project.Settings) (held []project.Unmanaged, err error) {
	if settings.Split == "" {
		return nil, nil
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	parts, err := project.Parts(filepath.Dir(dir))
	for _, part := range parts {
		if part.Dir != dir {
			held = append(held, part.Lock.Unmanaged...)
			for addr, entry := range part.Lock.Entries {
				held = append(held, project.Unmanaged{Type: addr.Type, Region: entry.Region, ID: entry.ID})
			}
		}
	}
	return held, err
}

package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/oci/stacks"
	"github.com/tfsync/tfsync/internal/project"
)

// split reads the tenancy once, and fills a folder for each part.
func (n *newFolder) split(ctx context.Context, by string) (*Exported, error) {
	s := n.session
	if err := export.CheckSplit(by); err != nil {
		return nil, err
	}
	if backend, err := s.tool.Backend(); err == nil && backend.File == "" {
		return nil, fmt.Errorf("%s configures a backend, but each part needs a state of its own: "+
			"put a backend.tf in each part's folder instead", s.opts.Dir)
	}
	n.lock.Settings.Split = by
	n.holders = bind.NewHolders(bind.Claims{Unmanaged: n.lock.Unmanaged})
	return n.run(ctx, n.survey, n.fillParts)
}

func (n *newFolder) fillParts(ctx context.Context, found tenancyReads) (*Exported, error) {
	s := n.session
	var objects []*catalog.Object
	for _, l := range found.lives {
		objects = append(objects, l.Object)
	}
	tenancy := found.inv.Tenancy
	scope := tenancy.Pin(s.catalog, discover.Scope(n.lock.Settings.Scope))
	result := &Exported{Dir: s.opts.Dir, DryRun: s.opts.DryRun, Warnings: n.warnings, Tool: s.tool.Name()}
	all := &model.Estate{}
	for _, part := range export.Split(n.lock.Settings.Split, s.catalog, tenancy, scope, objects) {
		own := slices.DeleteFunc(slices.Clone(found.lives), func(l *export.Live) bool { return !part.Holds(l.Object) })
		filled, err := n.fillPart(ctx, part, tenancyReads{inv: found.inv, lives: own})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", part.Name, err)
		}
		if filled != nil {
			all.Resources = append(all.Resources, filled.estate.Resources...)
			// The whole export has the one account.
			filled.Account = Account{}
			result.Parts = append(result.Parts, filled)
		}
	}
	result.Account = accountOf(found.inv, all, n.holders.Why)
	return result, nil
}

// fillPart returns nil for a part that a stopped run has written already.
func (n *newFolder) fillPart(ctx context.Context, part export.Part, found tenancyReads) (*Exported, error) {
	s, err := n.session.in(filepath.Join(n.session.opts.Dir, part.Name))
	if err != nil {
		return nil, err
	}
	s.opts.NoVerify = s.opts.NoVerify || len(found.lives) == 0
	return inFolder(s.opts, func(folder *project.Folder) (*Exported, error) {
		if _, err := folder.Lock(); !errors.Is(err, project.ErrNoLock) {
			return nil, err
		}
		sub := *n
		sub.session = s
		sub.folder = folder
		sub.lock = project.NewLock(n.lock.Settings)
		sub.lock.Unmanaged = n.lock.Unmanaged
		sub.lock.Settings.Scope = project.Scope(part.Scope)
		sub.lock.Settings.SkipStates = nil
		for _, way := range n.lock.Settings.SkipStates {
			if !stacks.IsID(way) {
				way = "../" + way
			}
			sub.lock.Settings.SkipStates = append(sub.lock.Settings.SkipStates, way)
		}
		if err := sub.begin(ctx); err != nil {
			return nil, err
		}
		return sub.fill(ctx, found)
	})
}

// Parts returns the folders that a command at the top of a split export works
// on, and none for any other folder. An export is finished once its last part is there.
func Parts(dir string) (parts []project.Part, finished bool, err error) {
	parts, err = project.Parts(dir)
	isLast := func(p project.Part) bool { return filepath.Base(p.Dir) == export.LastPart(p.Lock.Settings.Split) }
	return parts, slices.ContainsFunc(parts, isLast), err
}

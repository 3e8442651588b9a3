package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
)

// exportAgain is export in a folder that has a lock file: a sync under filters
// that cover the old ones and the new. To add only what is new would give a
// recreated object a second address, and leave a plan that creates a duplicate.
func exportAgain(ctx context.Context, opts ExportOptions, folder *project.Folder) (*Exported, error) {
	f, err := open(ctx, opts.Options, folder, opts.SkipStates)
	if err != nil {
		return nil, err
	}
	defer f.close()
	cat := f.session.catalog
	if err := checkSameShape(opts, f.lock.Settings); err != nil {
		return nil, err
	}
	if err := discover.CheckScope(cat, discover.Scope(opts.Scope)); err != nil {
		return nil, err
	}
	old := f.lock.Settings.Scope
	// An export reports no changes, so it has no use for their actors.
	f.session.opts.NoAudit = true
	syncing := SyncOptions{Options: opts.Options, Merge: resync.Options{NoImport: opts.NoImport}}
	c, err := f.compare(ctx, project.Widened(old, opts.Scope), syncing)
	if err != nil {
		return nil, err
	}
	inv := c.seen.Inventory
	// A filter of the folder's own may have matched something once.
	if err := checkMatched(slices.DeleteFunc(slices.Clone(inv.Unmatched), func(flag string) bool {
		_, value, _ := strings.Cut(flag, " ")
		return slices.Contains(slices.Concat(old.Tags, old.Excludes), value)
	})); err != nil {
		return nil, err
	}
	if err := export.CheckTemplateTags(inv, opts.NameTemplate); err != nil {
		return nil, err
	}
	if err := checkChosen(inv, old.Resources); err != nil {
		return nil, err
	}
	c.scope = resync.Pinned(cat, inv, c.scope)

	synced, decision, err := f.comparedFolder(c).sync(ctx, syncing)
	if err != nil {
		return nil, err
	}
	if replacesFilters(old, opts.Scope) {
		const replaced = "--resource does not add up with a compartment or a service, so the new filters replace " +
			"the folder's: what it manages stays managed, but sync looks for new objects by the new filters alone"
		synced.Warnings = append(synced.Warnings, replaced)
	}
	return &Exported{
		Dir:      opts.Dir,
		DryRun:   opts.DryRun,
		Coverage: f.session.coverage(inv, namedState{path: opts.Dir, state: c.folder.tx.State}),
		Account:  accountOf(inv, decision.agreed, c.folder.index.LeftAlone),
		Written:  synced.Written,
		Tool:     f.session.tool.Name(),
		Changes:  synced.Changes,
		Again:    synced,
	}, nil
}

// replacesFilters reports whether one of two scopes names resources, and the other a place or a kind.
func replacesFilters(old, asked project.Scope) bool {
	namesResources := len(old.Resources)+len(asked.Resources) > 0
	return namesResources && !old.IsWhole() && !asked.IsWhole() && old.Picks() != asked.Picks()
}

// checkSameShape refuses the flags that only a first export can take.
func checkSameShape(opts ExportOptions, settings project.Settings) error {
	switch {
	case opts.Layout != "" && opts.Layout != settings.Layout:
		return fmt.Errorf("%s has the %s layout: export to another folder for --layout %s",
			opts.Dir, settings.Layout, opts.Layout)
	case opts.Files != "" && opts.Files != cmp.Or(settings.Files, "service"):
		return fmt.Errorf("%s cannot have its files by %s now: export to another folder for that", opts.Dir, opts.Files)
	case opts.Split != "" && opts.Split != settings.Split:
		return fmt.Errorf("%s cannot be split by %s now: export to another folder for that", opts.Dir, opts.Split)
	case settings.Split != "" && !opts.Scope.IsWhole():
		return fmt.Errorf("%s is part of a split export, whose filters cannot change: export to another folder",
			opts.Dir)
	case opts.Workbook != "":
		return fmt.Errorf("%s has its workbook already: export to another folder for --workbook", opts.Dir)
	}
	return nil
}

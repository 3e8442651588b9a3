package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
)

// exportAgain is export in a folder that has a lock file: a sync under filters
// that cover the old ones and the new. To add only what is new would give a
// recreated object a second address, and leave a plan that creates its twin.
func exportAgain(ctx context.Context, opts ExportOptions, folder *project.Folder) (*Exported, error) {
	w, err := openWorkspace(ctx, opts.Options, folder, opts.SkipStates...)
	if err != nil {
		return nil, err
	}
	defer w.close()
	if _, err := w.run(); err != nil {
		return nil, err
	}
	settings := &w.lock.Settings
	if opts.Layout != "" && opts.Layout != settings.Layout {
		return nil, fmt.Errorf("%s has the %s layout: export to another folder for --layout %s", opts.Dir, settings.Layout, opts.Layout)
	}
	if opts.Split != "" && opts.Split != settings.Split {
		return nil, fmt.Errorf("%s cannot be split by %s now: export to another folder for that", opts.Dir, opts.Split)
	}
	if settings.Split != "" {
		if !isWhole(opts.Scope) {
			return nil, fmt.Errorf("%s is part of a split export, whose filters cannot change: export to another folder", opts.Dir)
		}
		regions := opts.Scope.Regions
		opts.Scope = settings.Scope
		opts.Scope.Regions = regions
	}
	if opts.Workbook != "" {
		return nil, fmt.Errorf("%s has its workbook already: export to another folder for --workbook", opts.Dir)
	}
	if err := discover.CheckScope(w.catalog, discover.Scope(opts.Scope)); err != nil {
		return nil, err
	}
	old := settings.Scope
	settings.Scope = widened(old, opts.Scope)
	c, err := w.compare(ctx, resync.Options{NoImport: opts.NoImport})
	if err != nil {
		return nil, err
	}
	for _, flag := range c.inv.Unmatched {
		if _, value, _ := strings.Cut(flag, " "); !slices.Contains(slices.Concat(old.Tags, old.Excludes), value) {
			return nil, fmt.Errorf("%s matches nothing in the tenancy: check its spelling", flag)
		}
	}
	if !slices.Contains(settings.Scope.Regions, "all") {
		settings.Scope.Regions = c.inv.Regions
	}
	synced, err := c.apply(ctx, func(*Synced) (bool, error) { return true, nil })
	if err != nil {
		return nil, err
	}
	return &Exported{
		Dir: opts.Dir, Account: accountOf(c.inv, c.decision.Importable), Changes: synced.Changes, Again: synced,
		Files: synced.Files, State: synced.State, Plan: synced.Plan, Tool: w.tool.Name(),
	}, nil
}

// widened returns filters that let through just what either of two do. Where no
// filters can, it returns the new ones; what is managed stays managed.
func widened(old, asked project.Scope) project.Scope {
	// A list of choices is widest when empty, and a list of conditions too.
	choices := func(a, b []string) []string {
		if len(a) == 0 || len(b) == 0 {
			return nil
		}
		return joined(a, b)
	}
	conditions := func(a, b []string) []string {
		return slices.DeleteFunc(slices.Clone(a), func(c string) bool { return !slices.Contains(b, c) })
	}
	both := project.Scope{
		Regions: joined(old.Regions, asked.Regions), Compartments: choices(old.Compartments, asked.Compartments),
		Tags: conditions(old.Tags, asked.Tags), Excludes: conditions(old.Excludes, asked.Excludes),
	}
	if choices(slices.Concat(old.Services, old.Types), slices.Concat(asked.Services, asked.Types)) != nil {
		both.Services, both.Types = joined(old.Services, asked.Services), joined(old.Types, asked.Types)
	}
	// wider counts the ways in which both lets more through than a scope does.
	wider := func(s project.Scope) (n int) {
		for _, pair := range [][2][]string{
			{s.Compartments, both.Compartments}, {slices.Concat(s.Services, s.Types), slices.Concat(both.Services, both.Types)},
			{s.Tags, both.Tags}, {s.Excludes, both.Excludes},
		} {
			if len(pair[0]) != len(pair[1]) {
				n++
			}
		}
		return n
	}
	onlyChoices := slices.Equal(old.Tags, asked.Tags) && slices.Equal(old.Excludes, asked.Excludes)
	samePlaces := len(old.Compartments) == len(both.Compartments) && len(asked.Compartments) == len(both.Compartments)
	sameTypes := slices.Equal(old.Services, asked.Services) && slices.Equal(old.Types, asked.Types)
	if wider(old) == 0 || wider(asked) == 0 || onlyChoices && (samePlaces || sameTypes) {
		return both
	}
	asked.Regions = both.Regions
	return asked
}

func joined(a, b []string) []string {
	return append(slices.Clone(a), slices.DeleteFunc(slices.Clone(b), func(s string) bool { return slices.Contains(a, s) })...)
}

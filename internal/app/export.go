package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
)

// ExportOptions are the flags of export.
type ExportOptions struct {
	Options
	// Layout is "" for the default, or for what the folder has.
	Layout   string
	NoImport bool
	// Files is "service" or "compartment", or "" to go by the size of the code.
	Files string
	// Split is "service" or "compartment" for several root modules, or "".
	Split string
	// Workbook is the template to fill, or "".
	Workbook string
	Scope    project.Scope
	// SkipStates are the states whose objects are left alone.
	SkipStates []string
}

// Exported is the result of export.
type Exported struct {
	Dir string `json:"dir"`
	// DryRun means that nothing was written, and the account says what would be.
	DryRun bool `json:"dry_run,omitempty"`
	// ListsOnly means that the provider has not checked that account.
	ListsOnly bool `json:"lists_only,omitempty"`
	Account
	// Coverage is set in a dry run with --skip-state.
	Coverage *Coverage `json:"coverage,omitempty"`
	Written
	Tool string `json:"-"`
	// Warnings say what the import blocks mean for secrets.
	Warnings []string `json:"warnings,omitempty"`
	// Again and Changes are set if the folder had been exported before.
	Again   *Synced        `json:"-"`
	Changes []merge.Change `json:"changes,omitempty"`
	// Stacks is set by a first export.
	Stacks Stacks `json:"stacks,omitzero"`
	// Parts are the folders of a split export, each with its own files, state and plan.
	Parts []*Exported `json:"parts,omitempty"`

	estate *model.Estate
}

// Size counts the resources of a folder that is new.
func (r *Exported) Size() int { return len(r.estate.Resources) }

// Outcome combines what could not be read with the plan's verdict.
func (r *Exported) Outcome() Outcome {
	if r.Again != nil && !r.DryRun {
		return r.Again.Outcome()
	}
	outcome := r.Account.Outcome().OrWorse(r.Written.Outcome())
	for _, part := range r.Parts {
		outcome = outcome.OrWorse(part.Outcome())
	}
	return outcome
}

// Export writes a tenancy to a folder, and imports it.
func Export(ctx context.Context, opts ExportOptions) (*Exported, error) {
	layout, err := hclgen.ParseLayout(opts.Layout)
	if err != nil {
		return nil, err
	}
	if _, err := hclgen.ParseFiles(opts.Files); err != nil {
		return nil, err
	}
	if err := opts.NameTemplate.Check(); err != nil {
		return nil, fmt.Errorf("--name-template %w", err)
	}
	if err := checkTakenStacks(opts.TakeStacks, opts.SkipStates); err != nil {
		return nil, err
	}
	template, err := readTemplate(opts.Workbook)
	if err != nil {
		return nil, err
	}
	if opts.DryRun {
		opts.Dir = previewDir(opts.Dir)
	}
	return inFolder(opts.Options, func(folder *project.Folder) (*Exported, error) {
		if _, err := folder.Lock(); err == nil {
			return exportAgain(ctx, opts, folder)
		} else if !errors.Is(err, project.ErrNoLock) {
			return nil, err
		}
		opts.preview = opts.DryRun
		s, err := connect(opts.Options, project.Settings{})
		if err != nil {
			return nil, err
		}
		defer s.close()
		n := s.newFolder(folder, layout, opts.Scope)
		n.noImport = opts.NoImport
		n.template = template
		n.lock.Settings.Files = opts.Files
		n.lock.Settings.NoWorkbook = opts.NoWorkbook != nil && *opts.NoWorkbook
		n.lock.Settings.NameTemplate = opts.NameTemplate
		if err := s.skipStates(ctx, n.lock, opts.SkipStates); err != nil {
			return nil, err
		}
		if opts.Split != "" {
			return n.split(ctx, opts.Split)
		}
		if err := n.begin(ctx); err != nil {
			return nil, err
		}
		return n.run(ctx, n.survey, n.fill)
	})
}

// survey lists the folder's scope, and reads what nothing else holds while the listing goes on.
func (n *newFolder) survey(ctx context.Context) (tenancyReads, error) {
	s := n.session
	filters := n.lock.Settings.Scope
	if err := discover.CheckScope(s.catalog, discover.Scope(filters)); err != nil {
		return tenancyReads{}, err
	}
	observer, err := s.observer(ctx, filters.Compartments, s.readChecked)
	if err != nil {
		return tenancyReads{}, err
	}
	scope, err := s.resolve(observer.Tenancy, filters)
	if err != nil {
		return tenancyReads{}, err
	}
	if !s.listsOnly {
		// If this fails, so does the first read, which reports it.
		go func() { _ = s.reader.Warm(ctx, scope.Regions[0]) }()
	}
	if err := n.skipStacks(ctx, observer.Tenancy, scope.Regions); err != nil {
		return tenancyReads{}, err
	}
	isFree := func(o *catalog.Object) bool {
		_, held := n.holders.Of(o)
		return !held
	}
	inv, err := observer.Scan(ctx, scope, func(o *catalog.Object) bool { return !s.listsOnly && isFree(o) })
	if err != nil {
		return tenancyReads{}, err
	}
	n.countLeftToStacks(inv)
	if err := export.CheckTemplateTags(inv, n.lock.Settings.NameTemplate); err != nil {
		return tenancyReads{}, err
	}
	found := tenancyReads{inv: inv, lives: observer.Lives()}
	if s.listsOnly {
		found.lives = sketch(inv, isFree)
	}
	return found, cmp.Or(checkMatched(inv.Unmatched), checkChosen(inv, nil))
}

// checkChosen refuses a --resource that names what another thing owns. The folder's earlier choices stand.
func checkChosen(inv *discover.Inventory, earlier []model.Choice) error {
	for _, choice := range inv.Chosen {
		if slices.ContainsFunc(earlier, func(c model.Choice) bool { return c.ID == choice.ID }) {
			continue
		}
		// A user of the Default domain is listed twice, and a DRG's own table may have rules that are the user's.
		var owner string
		for _, o := range inv.Objects {
			if o.OCID == choice.ID && o.Fate == catalog.Owned {
				owner = o.Why
			}
		}
		if owner != "" && !slices.ContainsFunc(inv.Objects, func(o *catalog.Object) bool {
			return o.Fate != catalog.Owned && (o.OCID == choice.ID || slices.Contains(o.BelongsTo(), choice.ID))
		}) {
			return fmt.Errorf("--resource %q is owned by %s, and has no code of its own: name its owner instead",
				choice.Name, owner)
		}
	}
	return nil
}

func checkMatched(unmatched []string) error {
	if len(unmatched) > 0 {
		return fmt.Errorf("%s matches nothing in the tenancy: check its spelling", strings.Join(unmatched, " and "))
	}
	return nil
}

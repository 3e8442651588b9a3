package app

import (
	"context"
	"errors"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
)

// ExportOptions are the flags of export.
type ExportOptions struct {
	Options
	// Layout is "" for the default, or for what the folder has.
	Layout   string
	NoImport bool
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
	Account
	// Files are those that the run wrote or changed.
	Files []string `json:"files"`
	// State is nil under --no-import.
	State *importer.Receipt `json:"state"`
	// Plan is nil under --no-verify.
	Plan *Verdict `json:"plan"`
	Tool string   `json:"-"`
	// Warnings say what the import blocks mean for secrets.
	Warnings []string `json:"warnings,omitempty"`
	// Again and Changes are set if the folder had been exported before.
	Again   *Synced        `json:"-"`
	Changes []merge.Change `json:"changes,omitempty"`
	// Parts are the folders of a split export, each with its own files, state and plan.
	Parts []*Exported `json:"parts,omitempty"`
}

// Outcome combines what could not be read with the plan's verdict.
func (r *Exported) Outcome() Outcome {
	if r.Again != nil {
		return r.Again.Outcome()
	}
	outcome := max(r.Account.Outcome(), r.Plan.Outcome())
	for _, part := range r.Parts {
		outcome = max(outcome, part.Outcome())
	}
	return outcome
}

// Export writes a tenancy to a folder, and imports it.
func Export(ctx context.Context, opts ExportOptions) (result *Exported, err error) {
	layout, err := hclgen.ParseLayout(opts.Layout)
	if err != nil {
		return nil, err
	}
	template, err := readTemplate(opts.Workbook)
	if err != nil {
		return nil, err
	}
	folder, err := project.Acquire(opts.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	if _, err := folder.Lock(); err == nil {
		return exportAgain(ctx, opts, folder)
	} else if !errors.Is(err, project.ErrNoLock) {
		return nil, err
	}
	s, err := connect(ctx, opts.Options, project.Settings{})
	if err != nil {
		return nil, err
	}
	defer s.close()
	var others project.Lock
	if err := s.skip(ctx, &others, opts.SkipStates); err != nil {
		return nil, err
	}
	first := s.firstExport(folder, layout, opts.Scope)
	first.noImport, first.template = opts.NoImport, template
	first.unmanaged, first.settings.SkipStates = others.Unmanaged, others.Settings.SkipStates
	if opts.Split != "" {
		return first.split(ctx, opts.Split)
	}
	return first.run(ctx, func(ctx context.Context) (*discover.Inventory, []*export.Live, error) {
		return s.survey(ctx, opts.Scope, skippedIn(others.Unmanaged))
	})
}

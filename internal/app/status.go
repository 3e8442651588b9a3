package app

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/report"
	"github.com/tfsync/tfsync/internal/resync"
)

// Compared is what differs between tenancy, code, workbook and state.
type Compared struct {
	Changes []merge.Change `json:"changes"`
	// Unlisted and Unreadable could hide something new.
	Unlisted   []Unlisted `json:"unlisted"`
	Unreadable []Seen     `json:"unreadable"`
	Warnings   []string   `json:"warnings,omitempty"`
	// Estate holds every resource, the new and the deleted too.
	Estate *model.Estate `json:"-"`
	// workbookInvalid means that the workbook's edits are not among the changes.
	workbookInvalid bool
	// codeBehind means that another provider needs an edit of the code, which may change no value.
	codeBehind bool
}

// Outcome is the worst that the comparison found.
func (c *Compared) Outcome() Outcome {
	outcome := c.outcome(func(merge.Change) bool { return true })
	if c.codeBehind {
		return max(outcome, Differences)
	}
	return outcome
}

func (c *Compared) outcome(counts func(merge.Change) bool) Outcome {
	switch {
	case len(c.Unlisted)+len(c.Unreadable) > 0 || slices.ContainsFunc(c.Changes, func(c merge.Change) bool { return c.Kind == merge.Unknown }):
		return Partial
	case c.workbookInvalid || slices.ContainsFunc(c.Changes, counts):
		return Differences
	}
	return Done
}

// Status compares a folder with its tenancy, and writes nothing.
func Status(ctx context.Context, opts Options) (*Compared, error) {
	folder, err := project.Open(opts.Dir)
	if err != nil {
		return nil, err
	}
	opts.readOnly = true
	w, err := openWorkspace(ctx, opts, folder)
	if err != nil {
		return nil, err
	}
	defer w.close()
	c, err := w.compare(ctx, resync.Options{})
	if err != nil {
		return nil, err
	}
	return c.Compared, nil
}

// WriteHTML writes the comparison as a report. Unread says what could not be read.
func (c *Compared) WriteHTML(file, dir string, unread []string) error {
	if old, err := os.ReadFile(file); err == nil && len(old) > 0 && !report.IsPage(old) {
		return fmt.Errorf("--html: %s exists and is not a tfsync report: name another file", file)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	var page bytes.Buffer
	if err := report.HTML(&page, report.Page{Title: filepath.Base(dir), Time: time.Now(), Estate: c.Estate, Changes: c.Changes, Unread: unread}); err != nil {
		return err
	}
	if err := os.WriteFile(file, page.Bytes(), 0o666); err != nil {
		return fmt.Errorf("--html: %w", err)
	}
	return nil
}

// comparison is all that status shows and sync writes.
type comparison struct {
	*Compared
	*revision
	inv *discover.Inventory
}

func (w *workspace) compare(ctx context.Context, opts resync.Options) (*comparison, error) {
	run, inv, err := w.observe(ctx)
	if err != nil {
		return nil, err
	}
	w.reader.Close()
	// A folder that was generated from a workbook has met no tenancy yet.
	if w.lock.Settings.Tenancy == "" && run.Code.Estate.Variables[model.TenancyInput].Value != inv.Tenancy.ID {
		return nil, fmt.Errorf("%s is not bound to tenancy %s: run `tfsync import` there first", w.Dir, inv.Tenancy.ID)
	}
	w.lock.Settings.Tenancy = inv.Tenancy.ID
	opts.NoImport = opts.NoImport || w.neverImported()
	decision, err := run.Decide(opts, func() (string, error) {
		installed, err := w.provider()
		return installed.Source, err
	})
	if err != nil {
		return nil, err
	}
	rev, err := w.revise(decision, opts.Prefer)
	if err != nil {
		return nil, err
	}
	c := &Compared{
		Changes: append(decision.Changes, rev.sheets.Changes...), Unlisted: unlisted(inv), Unreadable: []Seen{},
		Warnings: slices.Concat(run.Code.Warnings, decision.Warnings, rev.warnings), workbookInvalid: len(rev.warnings) > 0,
		Estate: union(decision.Code.Code.Estate, rev.before, rev.sheets.Estate, decision.Importable),
	}
	if w.upgrade != "" {
		c.Warnings = append(c.Warnings, w.upgrade)
		c.codeBehind = len(decision.Code.Files) > 0
	}
	merge.Sort(c.Changes)
	if len(c.Changes) > 0 {
		compartments := report.Compartments(c.Estate)
		for i, change := range c.Changes {
			c.Changes[i].Compartment = compartments[change.Address]
		}
	}
	c.Unreadable = accountOf(&discover.Inventory{Tenancy: inv.Tenancy, Objects: run.Unreadable()}, &model.Estate{}).Resources
	return &comparison{c, rev, inv}, nil
}

// union takes each resource and variable from the first estate that has it.
func union(estates ...*model.Estate) *model.Estate {
	all, seen := &model.Estate{Variables: map[string]model.Variable{}}, map[model.Address]bool{}
	for _, e := range estates {
		for _, r := range e.Resources {
			if !seen[r.Address] {
				all.Resources, seen[r.Address] = append(all.Resources, r), true
			}
		}
		for name, v := range e.Variables {
			if _, declared := all.Variables[name]; !declared {
				all.Variables[name] = v
			}
		}
	}
	all.Sort()
	return all
}

// observe lists the tenancy while the folder is still being read, and asks the
// provider only about what has moved. With nothing to ask, it never starts.
func (w *workspace) observe(ctx context.Context) (*resync.Run, *discover.Inventory, error) {
	listing := w.Progress.Start("Listing the tenancy")
	defer listing.End()
	tenancy, scope, err := w.openScope(ctx)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		if _, err := w.run(); err != nil {
			cancel(err)
		}
	}()
	reading := &lazyPhase{start: func() Phase { return w.Progress.Start(readingPhase) }}
	defer reading.End()
	batch := w.batchIn(ctx, reading, w.reader.Read)
	inv, err := tenancy.Scan(batch.Context, w.catalog, scope, func(o *catalog.Object) {
		listing.Advance(1)
		if run, err := w.run(); err == nil && run.Wants(o) {
			batch.Add(o)
		}
	})
	if listing.End(); err != nil {
		cancel(err)
	}
	run, folderErr := w.run()
	first, err := w.wait(batch)
	if folderErr != nil {
		return nil, nil, folderErr
	} else if err != nil {
		return nil, nil, err
	}
	return run, inv, run.Observe(ctx, inv, first, func(objects []*catalog.Object) (resync.Reads, error) {
		batch := w.batchIn(ctx, reading, w.reader.Read)
		for _, o := range objects {
			batch.Add(o)
		}
		return w.wait(batch)
	})
}

// lazyPhase is a phase that is never shown if it gets nothing to do.
type lazyPhase struct {
	Phase
	start func() Phase
	once  sync.Once
}

func (p *lazyPhase) Expect(n int) {
	p.once.Do(func() { p.Phase = p.start() })
	p.Phase.Expect(n)
}

func (p *lazyPhase) End() {
	if p.Phase != nil {
		p.Phase.End()
	}
}

// openScope resolves the folder's filters. A compartment that was chosen by a
// name that it no longer has is followed by its OCID from then on.
func (w *workspace) openScope(ctx context.Context) (*discover.Tenancy, discover.Scope, error) {
	filters := w.lock.Settings.Scope
	if len(filters.Regions) == 0 {
		filters.Regions = w.lock.Settings.Regions
	}
	tenancy, scope, err := w.open(ctx, filters)
	if err != nil {
		return nil, scope, err
	}
	for i, name := range scope.Compartments {
		if _, err := tenancy.Find(name); err == nil {
			continue
		}
		path := "::" + strings.ToLower(strings.ReplaceAll(strings.Trim(name, "/ "), "/", "::"))
		parents := report.Compartments(w.agreed)
		for _, r := range w.agreed.Resources {
			had := strings.ToLower("::" + parents[r.Address] + "::" + model.Text(r.Config, "name"))
			if r.Address.Type == catalog.CompartmentType && tenancy.Compartments[r.ID] != nil && strings.HasSuffix(had, path) {
				scope.Compartments[i] = r.ID
			}
		}
	}
	return tenancy, scope, nil
}

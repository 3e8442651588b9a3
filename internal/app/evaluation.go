package app

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/inputs"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// evaluation does the I/O of package inputs: it holds the user's own code against the tenancy.
type evaluation struct {
	*session
	opts     SyncOptions
	folder   *project.Folder
	schemas  *schemas
	reviewer *reviewer

	index      *inputs.Index
	observer   *live.Observer
	seen       inputs.Seen
	comparison *inputs.Comparison
}

// loadTree reads a folder's code with all of its modules, which it has installed if need be.
func (s *session) loadTree(ctx context.Context) (*eval.Code, error) {
	opts, err := s.opts.evalOptions(workspaceOf(s.tool))
	if err != nil {
		return nil, err
	}
	code, err := eval.Load(s.opts.Dir, opts)
	if err != nil || len(code.Missing) == 0 {
		return code, err
	}
	tool, err := s.runner()
	if err != nil {
		return nil, err
	}
	defer s.opts.Progress.Start("Installing modules").End()
	if err := tool.Init(ctx); err != nil {
		return nil, err
	}
	return eval.Load(tool.Dir, opts)
}

// run takes a folder with all but its Catalog, Schemas, Lookup and FlagsThatSet.
func (e *evaluation) run(ctx context.Context, f inputs.Folder, tenancy *discover.Tenancy) error {
	f.Catalog = e.catalog
	f.Schemas = e.schemas.of
	f.Lookup = e.reader.Lookups(ctx).Start
	f.FlagsThatSet = hclgen.Variables{NotLoaded: notLoaded(e.folder.Dir, f.Code.VarFiles)}.FlagsThatSet
	e.index = inputs.NewIndex(f)
	e.observer = live.NewObserver(e.catalog, tenancy, e.read, e.opts.Progress)
	e.observer.ConfirmDeleted = e.opts.ConfirmDeleted
	if e.opts.Quick {
		e.observer.Quick = e.index.Claims
	}
	if err := e.observer.CheckTenancy(e.index.Claims()); err != nil {
		return err
	}
	if err := e.observe(ctx, tenancy); err != nil {
		return err
	}
	if e.scan == nil {
		e.scan = e.newStateScan(f.State, e.schemas.of)
	}
	e.scan.users = e.index
	e.scan.refreshes = true
	e.scan.usersObserver = e.observer
	e.compare()
	if err := e.checkValues(); err != nil {
		return err
	}
	if err := e.find(ctx); err != nil {
		return err
	}
	if err := e.readUnmanaged(ctx); err != nil {
		return err
	}
	if len(e.seen.Found) == 0 && len(e.seen.Unmanaged) == 0 {
		return nil
	}
	installed, err := e.provider(ctx)
	e.seen.ProviderSource = installed.Source
	e.compare()
	return err
}

// read refreshes what state holds, as a plan does, and imports all else.
func (e *evaluation) read(ctx context.Context, o *catalog.Object) (*export.Live, error) {
	entry, held := e.index.EntryOf(o)
	if !held {
		return e.readForState(ctx, o)
	}
	l, err := e.reader.Refresh(ctx, o, entry)
	return l, e.credentials.Explain(err)
}

// observe lists and reads the objects of the state, while the code's data sources are read.
func (e *evaluation) observe(ctx context.Context, tenancy *discover.Tenancy) (err error) {
	scope := e.index.Scope(tenancy)
	prefetched := inBackground(func() (struct{}, error) {
		e.index.Prefetch()
		return struct{}{}, nil
	})
	defer func() { _, _ = prefetched() }()

	e.seen.Inventory = &discover.Inventory{Tenancy: tenancy}
	if len(scope.Types) > 0 {
		if e.seen.Inventory, err = e.observer.Scan(ctx, scope, e.isWorthReading); err != nil {
			return err
		}
	}
	changed := e.index.Changed(e.seen.Inventory)
	e.reviewer.expectGone(changed, e.seen.Inventory)
	if err := e.observer.Read(ctx, changed); err != nil {
		return err
	}
	e.seen.Claimed, err = e.observer.Check(ctx, e.index.Claims())
	return err
}

func (e *evaluation) isWorthReading(o *catalog.Object) bool {
	if e.index.HasMoved(o) {
		e.reviewer.expect(o)
	}
	return e.index.WorthReading(o)
}

func (e *evaluation) compare() {
	for _, l := range e.observer.Lives() {
		e.schemas.learn(l.Object.Type.Name, l.Schema)
	}
	e.comparison = e.index.Compare(e.seen, e.opts.Merge.Prefer)
}

// checkValues refuses to compare without the values that the user plans with: all would seem removed.
func (e *evaluation) checkValues() error {
	code := e.index.Code
	lacking := code.Unset()
	// In a tfsync folder most code needs none of them, and a plan judges the rest.
	required := len(lacking) > 0 && e.index.Beside == nil
	if !required && e.comparison.Orphans() > 0 && !code.NamesVarFiles() {
		lacking = slices.DeleteFunc(slices.Sorted(maps.Keys(code.Root.Variables)), func(name string) bool {
			_, assigned := code.Assignments[name]
			return assigned
		})
	}
	if len(lacking) == 0 || !required && e.comparison.Orphans() == 0 {
		return nil
	}
	switch flags := e.index.FlagsThatSet(lacking...); {
	case flags != "" && required:
		return fmt.Errorf("var.%s has no value: end the command with the files that you plan with, such as `%s`",
			lacking[0], flags)
	case flags != "":
		return fmt.Errorf("%d resources of the state are not in the code as it is without -var-file: "+
			"end the command with the files that you plan with, such as `%s`. If that is none, name an empty one",
			e.comparison.Orphans(), flags)
	case required:
		return fmt.Errorf("var.%s has no value: set TF_VAR_%s, or end the command with `-- -var-file=FILE`",
			strings.Join(lacking, ", var."), lacking[0])
	}
	return nil
}

// find looks for the objects of the resources that have none, or whose own is gone.
func (e *evaluation) find(ctx context.Context) error {
	wants := e.comparison.Wants()
	addresses := model.SortedAddresses(wants)
	var sorted []bind.Want
	for _, addr := range addresses {
		sorted = append(sorted, wants[addr])
	}
	binds := e.comparison.OpenBinds(e.opts.Merge.Binds)
	if len(sorted) == 0 && len(binds) == 0 {
		return nil
	}
	found, err := bind.FindChosen(ctx, e.observer, e.index.Holders, sorted, binds)
	if err != nil {
		return err
	}
	e.seen.Found = map[model.Address]bind.Found{}
	for _, addr := range addresses {
		match := found[addr.String()]
		if old, held := e.index.EntryAt(addr); held && match.Live != nil {
			if match.Live, err = e.reader.ReadReplacement(ctx, match.Live, old); err != nil {
				return e.credentials.Explain(err)
			}
		}
		e.seen.Found[addr] = match
	}
	return nil
}

func (e *evaluation) readUnmanaged(ctx context.Context) error {
	objects := e.index.Unmanaged(e.seen.Inventory, e.seen.Found)
	for _, o := range objects {
		e.reviewer.expect(o)
	}
	if err := e.observer.Read(ctx, objects); err != nil {
		return err
	}
	for _, o := range objects {
		e.seen.Unmanaged = append(e.seen.Unmanaged, e.observer.Seen(o))
	}
	return nil
}

// decide also has the folder notice if someone edits one of the same files before they are written.
func (e *evaluation) decide(opts resync.Options, refused refusals) (*inputs.Decision, error) {
	d, err := e.comparison.Decide(inputs.Options{
		Verdicts:    opts.Verdicts,
		KeepDeleted: opts.KeepDeleted,
		CodeOnly:    opts.CodeOnly || opts.NoImport,
		Add:         e.opts.Add,
		Refused:     refused,
		Unsafe:      opts.Unsafe,
	})
	if err != nil {
		return nil, err
	}
	for name := range d.Set.Files {
		e.folder.Saw(name, e.index.Code.OnDisk(name))
	}
	return d, nil
}

// describe adds to a result what the evaluation could not see.
func (e *evaluation) describe(c *Compared) {
	inv := e.seen.Inventory
	c.Quick = c.Quick || inv.Quick
	for _, failure := range unlisted(inv) {
		isTold := func(u Unlisted) bool { return u.Compartment == failure.Compartment && u.Region == failure.Region }
		if !slices.ContainsFunc(c.Unlisted, isTold) {
			c.Unlisted = append(c.Unlisted, failure)
		}
	}
	for _, o := range e.comparison.Unreadable() {
		if !slices.ContainsFunc(c.Unreadable, func(s Seen) bool { return s.ID == o.ID }) {
			c.Unreadable = append(c.Unreadable, seenOf(inv.Tenancy, o))
		}
	}
	c.NotCompared = slices.Concat(c.NotCompared, e.comparison.Doubts().Names())
	slices.Sort(c.NotCompared)
	c.NotCompared = slices.Compact(c.NotCompared)
}

package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/report"
	"github.com/tfsync/tfsync/internal/resync"
)

// comparison is a tfsync folder and what was seen of its tenancy: all that deciding needs.
type comparison struct {
	// userCode is nil unless the folder has modules, or changes that only an edit of their inputs can take.
	userCode *evaluation
	// first is the decision that showed userCode to be needless. The first call of decide returns it.
	first *resync.Decision

	folder *loaded
	reread func(edits map[string][]byte) (*hclgen.Code, error)
	seen   resync.Seen
	// scope is the filters that the folder is to remember.
	scope    project.Scope
	upgrade  string
	reviewer *reviewer
}

// compare looks at the tenancy through some filters.
func (f *openFolder) compare(ctx context.Context, filters project.Scope, opts SyncOptions) (*comparison, error) {
	s := f.session
	observer, err := s.observer(ctx, filters.Compartments, s.readChecked)
	if err != nil {
		return nil, err
	}
	observer.ConfirmDeleted = opts.ConfirmDeleted
	if len(filters.Compartments) > 0 {
		filters.Compartments = followRenames(observer.Tenancy, filters.Compartments, f.lock.Cloud())
	}
	asked := filters
	if len(asked.Regions) == 0 {
		asked.Regions = f.lock.Settings.Regions
	}
	scope, err := s.resolve(observer.Tenancy, asked)
	if err != nil {
		return nil, err
	}
	reviewer := s.newReviewer(ctx, observer.Tenancy)
	folder, seen, err := f.observe(ctx, observer, scope, reviewer)
	if err != nil {
		return nil, err
	}
	// A folder that was generated from a workbook names no tenancy in its lock file yet.
	tenancy := observer.Tenancy.ID
	if f.lock.Settings.Tenancy == "" && folder.index.Code.Estate.Variables[model.TenancyInput].Value != tenancy {
		return nil, fmt.Errorf("%s is not bound to tenancy %s: run `tfsync import` there first", s.opts.Dir, tenancy)
	}
	filters.Resources = seen.Inventory.Chosen
	c := &comparison{
		folder:   folder,
		reread:   f.reread,
		seen:     seen,
		scope:    filters,
		upgrade:  f.upgrade,
		reviewer: reviewer,
	}
	s.scan = s.newStateScan(folder.tx.State, f.schemas.of)
	s.scan.generated = folder.index
	s.scan.generatedObserver = observer
	err = f.evaluateUserCode(ctx, c, opts)
	if c.userCode == nil {
		s.reader.Close()
	}
	return c, err
}

func (f *openFolder) comparedFolder(c *comparison) *comparedFolder {
	return &comparedFolder{
		session:    f.session,
		folder:     f.folder,
		tx:         c.folder.tx,
		decide:     c.propose,
		evaluation: c.userCode,
		close:      f.close,
	}
}

// propose is the decider of a tfsync folder.
func (c *comparison) propose(opts resync.Options, refused refusals) (*proposed, error) {
	p := &proposed{contents: c.folder.index.Contents}
	d, err := c.decide(opts, refused, p)
	if err != nil {
		return nil, err
	}
	p.compared = c.describe(d)
	p.set = d.Set
	p.needs = d.Needs
	p.binding = d.Binding
	p.withheld = d.Withheld
	p.agreed = d.Agreed
	return p, nil
}

func (c *comparison) describe(d *resync.Decision) *Compared {
	inv := c.seen.Inventory
	if d.Set.Lock != nil {
		d.Set.Lock.Settings.Tenancy = inv.Tenancy.ID
		d.Set.Lock.Settings.Scope = c.scope
	}
	result := &Compared{
		Changes:     d.Set.Findings(),
		Other:       append([]merge.Difference{}, d.Other...),
		Unlisted:    unlisted(inv),
		Unreadable:  []Seen{},
		Quick:       inv.Quick,
		NotCompared: d.NotCompared,
		Warnings:    slices.Concat(d.Warnings, c.folder.warnings),
		Estate:      d.Estate,
		HasWorkbook: !c.folder.index.Lock.Settings.NoWorkbook,
	}
	for _, o := range d.Unreadable {
		result.Unreadable = append(result.Unreadable, seenOf(inv.Tenancy, o))
	}
	if c.upgrade != "" {
		result.Warnings = append(result.Warnings, c.upgrade)
	}
	if c.upgrade != "" && d.Set.Inputs != nil {
		const outdated = "the code is written for another version of the provider"
		result.Other = append(result.Other, merge.Difference{Text: outdated, Settled: true})
	}
	if len(result.Changes) > 0 {
		compartments := report.Compartments(d.Estate)
		for i, change := range result.Changes {
			result.Changes[i].Compartment = cmp.Or(change.Compartment, compartments[change.Address])
		}
	}
	if c.userCode != nil {
		result.NotCompared = slices.DeleteFunc(slices.Clone(d.NotCompared), isModuleCall)
		c.userCode.describe(result)
	}
	c.reviewer.review(result, inv)
	return result
}

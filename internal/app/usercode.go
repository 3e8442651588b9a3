package app

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/inputs"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/resync"
)

// This file is for a tfsync folder to which the user has added ordinary Terraform. Package
// inputs edits that first, and package resync then decides on the code as those edits leave it.

func isModuleCall(name string) bool { return strings.HasPrefix(name, "module.") }

// evaluateUserCode gives a comparison an evaluation, if the folder needs one.
func (f *openFolder) evaluateUserCode(ctx context.Context, c *comparison, opts SyncOptions) error {
	index := c.folder.index
	hasModules := slices.ContainsFunc(index.NotCompared(), isModuleCall)
	rootOptions := opts.Merge
	if hasModules {
		rootOptions = forRoot(opts.Merge)
	}
	first, err := index.Decide(c.seen, rootOptions)
	if err != nil {
		return err
	}
	beside := &inputs.Beside{Handed: first.Refused, Loops: loopsFor(first, index.Code), Current: currentIn(first)}
	if first.Set.Lock == nil || !hasModules && len(beside.Handed) == 0 && len(beside.Loops) == 0 {
		c.first = first
		return nil
	}
	code, err := f.session.loadTree(ctx)
	if err != nil {
		return err
	}
	c.userCode = &evaluation{session: f.session, opts: opts, folder: f.folder, schemas: f.schemas, reviewer: c.reviewer}
	return c.userCode.run(ctx, inputs.Folder{
		Code:       code,
		State:      index.State,
		Base:       index.Lock.Others,
		Locator:    c.folder.locator,
		Holders:    index.Holders,
		Shared:     index.Shared,
		SharedRoot: c.folder.sharedRoot,
		Beside:     beside,
	}, c.seen.Inventory.Tenancy)
}

// forRoot leaves out the choices that are about modules.
func forRoot(opts resync.Options) resync.Options {
	opts.Binds = maps.Clone(opts.Binds)
	opts.Verdicts = maps.Clone(opts.Verdicts)
	maps.DeleteFunc(opts.Binds, func(addr model.Address, _ string) bool { return addr.Module != "" })
	maps.DeleteFunc(opts.Verdicts, func(addr model.Address, _ choose.Verdict) bool { return addr.Module != "" })
	return opts
}

// loopsFor returns the user's own blocks with for_each or count that are of a new object's type.
func loopsFor(d *resync.Decision, code *hclgen.Code) map[model.Address]bool {
	isNew := map[string]bool{}
	for _, finding := range d.Set.Findings() {
		isNew[finding.Type] = isNew[finding.Type] || finding.Kind == merge.New
	}
	loops := map[model.Address]bool{}
	for _, r := range code.Estate.Resources {
		if block := r.Address.Block(); isNew[block.Type] && r.Address.Key != nil && !code.IsTable(block) {
			loops[block] = true
		}
	}
	return loops
}

// currentIn returns the attributes that a decision has for state.
func currentIn(d *resync.Decision) map[model.Address]model.Object {
	current := map[model.Address]model.Object{}
	for addr, change := range d.Set.Changes {
		if attributes := change.State.Entry.Attributes; attributes != nil {
			current[addr] = attributes
		}
	}
	return current
}

// decide also notes, in the proposal, the contents and the edits of the user's inputs that the decision builds on.
func (c *comparison) decide(opts resync.Options, refused refusals, p *proposed) (*resync.Decision, error) {
	index := c.folder.index
	if first := c.first; first != nil {
		c.first = nil
		return first, nil
	}
	if c.userCode == nil {
		return index.Decide(c.seen, opts)
	}
	// Even an offer must know whether the root module's conflicts can be written after all.
	following := opts
	if following.Verdicts == nil {
		following.Verdicts = choose.Verdicts{}
	}
	own, err := c.userCode.decide(following, refused)
	if err != nil {
		return nil, err
	}
	if len(own.Set.Files) > 0 {
		contents := *index.Contents
		if contents.Code, err = c.reread(own.Set.Files); err != nil {
			return nil, err
		}
		edited := index.Folder
		edited.Contents = &contents
		if index, err = resync.NewIndex(edited); err != nil {
			return nil, err
		}
	}
	claimed := c.userCode.comparison.Claimed(own)
	seen := c.seen
	isClaimed := func(o live.Observation) bool { return claimed[o.Object.Key()] }
	seen.Listed = slices.DeleteFunc(slices.Clone(seen.Listed), isClaimed)
	opts = forRoot(opts)
	opts.Written = own.WrittenPaths()
	d, err := index.Decide(seen, opts)
	if err != nil {
		return nil, err
	}
	p.contents = index.Contents
	p.inputs = own
	join(d, own)
	return d, nil
}

func join(d *resync.Decision, own *inputs.Decision) {
	d.Set = own.Join(d.Set)
	for _, other := range own.Other {
		if !slices.ContainsFunc(d.Other, func(told merge.Difference) bool { return told.Text == other.Text }) {
			d.Other = append(d.Other, other)
		}
	}
	binding := maps.Clone(own.Binding)
	maps.Copy(binding, d.Binding)
	d.Binding = binding
	for addr, needs := range own.Needs {
		d.Needs[addr] = append(d.Needs[addr], needs...)
	}
	known := d.Estate.ByAddress()
	for _, r := range own.Estate.Resources {
		if known[r.Address] == nil {
			d.Estate.Resources = append(d.Estate.Resources, r)
		}
	}
	d.Estate.Sort()
}

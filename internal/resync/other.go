package resync

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// otherDifferences lists what else a plan would show, and what is wrong with the workbook as a whole.
func (p *proposal) otherDifferences() []merge.Difference {
	return slices.Concat(p.addressDifferences(), p.outputDifferences(), p.fileDifferences())
}

// addressDifferences lists the moved and removed blocks that state has yet to follow.
func (p *proposal) addressDifferences() (all []merge.Difference) {
	writesState := !p.Shared && !p.opts.NoImport
	for _, addr := range model.SortedAddresses(p.stateAddress) {
		var text string
		if _, released := p.released[addr]; released {
			text = fmt.Sprintf("state still has %s, which a removed block gives up", addr)
		} else if at := p.stateAddress[addr]; at != addr {
			text = fmt.Sprintf("state still has %s, which the code moves to %s", at, addr)
		} else {
			continue
		}
		all = append(all, merge.Difference{Text: text, Settled: writesState})
	}
	return all
}

const (
	noWorkbook     = project.WorkbookFile + " is missing: `tfsync sync` writes a new one"
	brokenWorkbook = project.WorkbookFile + " has errors, so its edits stay but are not listed: " +
		"run `tfsync validate` on it"
	staleWorkbook = project.WorkbookFile + " is of another revision than the code, as after a git merge: " +
		"`tfsync sync` brings it up to date, and keeps its edits"
	noLockFile = project.LockFile + " is missing: `tfsync sync` makes one from the code and the state"
)

func (p *proposal) fileDifferences() (all []merge.Difference) {
	hasLockFile := p.Files[project.LockFile] != nil
	switch book := p.Book; {
	case p.Lock.Settings.NoWorkbook:
	case book.Data == nil:
		all = append(all, merge.Difference{Text: noWorkbook, Settled: true})
	case len(book.Read.Errors()) > 0:
		all = append(all, merge.Difference{Text: brokenWorkbook})
	case book.Read.Stale && hasLockFile:
		all = append(all, merge.Difference{Text: staleWorkbook, Settled: true})
	}
	if !hasLockFile {
		all = append(all, merge.Difference{Text: noLockFile, Settled: true})
	}
	return all
}

// outputDifferences compares the outputs that tfsync can work out with those in state.
func (p *proposal) outputDifferences() (all []merge.Difference) {
	stored := p.State.Outputs()
	written := p.edited.Code.Outputs()
	for _, name := range slices.Sorted(maps.Keys(written)) {
		value, known := p.valueOfOutput(written[name])
		old, held := stored[name]
		// Terraform stores no null output, and a list may have come from a set.
		if !held && value != nil || known && !(&schema.Field{Kind: schema.Set}).Equal(value, old) {
			all = append(all, merge.Difference{Text: fmt.Sprintf("the next apply changes the output %q", name)})
		}
		delete(stored, name)
	}
	// A file that was not parsed may have the others.
	if !slices.ContainsFunc(p.Code.Unread(), IsJSONFile) {
		for _, name := range slices.Sorted(maps.Keys(stored)) {
			all = append(all, merge.Difference{Text: fmt.Sprintf("the next apply removes the output %q", name)})
		}
	}
	return all
}

// IsJSONFile tells a file in JSON syntax from the addresses in NotCompared, which may end in ".json" too.
func IsJSONFile(name string) bool { return lang.IsCode(name) && strings.HasSuffix(name, ".json") }

func (p *proposal) valueOfOutput(written any) (value any, known bool) {
	back := p.unplaced()
	known = true
	value = model.MapParts(written, func(_ model.Path, leaf any) any {
		switch leaf := leaf.(type) {
		case model.Ref:
			if v := p.resolve(model.Ref{To: cmp.Or(back[leaf.To], leaf.To), Attr: leaf.Attr}); v != nil {
				return v
			}
			known = false
		case model.Opaque, model.Secret:
			known = false
		}
		return leaf
	})
	return value, known
}

// NotCompared names, as -target would, all of code and state that tfsync cannot
// judge. A file in JSON syntax is named as it is.
func (x *Index) NotCompared() []string {
	names := x.Code.Unread()
	for _, r := range x.Code.Estate.Resources {
		if x.byAddress[r.Address] == nil || hasUnknownValue(r) {
			names = append(names, r.Address.Block().String())
		}
	}
	for addr := range x.stateAddress {
		if calls := addr.Calls(); len(calls) > 0 {
			names = append(names, "module."+calls[0].Name)
		} else if !state.IsOCI(addr) {
			names = append(names, addr.Block().String())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func hasUnknownValue(r *model.Resource) (found bool) {
	model.Walk(r.Config, func(at model.Path, leaf any) {
		_, isOpaque := leaf.(model.Opaque)
		hidden, isSecret := leaf.(model.Secret)
		if (isOpaque || isSecret && hidden.Name == "") && !r.Ignores(at) {
			found = true
		}
	})
	return found
}

// inOtherRegion is the decision for code that has been pointed away from a region
// that holds its objects, or nil. Whatever a sync wrote there would be for the wrong one.
func (x *Index) inOtherRegion() *Decision {
	d := &Decision{Estate: x.Code.Estate}
	for _, m := range x.managed {
		if m.movedRegion() && !slices.Contains(x.Code.Estate.Regions, m.region) {
			d.Set.At(m.addr).Findings = []merge.Change{m.regionFinding()}
		}
	}
	if len(d.Set.Changes) == 0 {
		return nil
	}
	text := "nothing else is compared or written until the code names the folder's regions again: " +
		strings.Join(x.Lock.Settings.Regions, ", ")
	d.Other = []merge.Difference{{Text: text}}
	return d
}

func (m *managedResource) movedRegion() bool {
	return m.base != nil && m.code != nil && m.code.Region != "" && m.code.Region != m.base.Region
}

func (m *managedResource) regionFinding() merge.Change {
	return merge.Change{
		Kind:       merge.Pending,
		Address:    m.addr,
		Type:       m.addr.Type,
		ID:         m.entry.ID,
		Note:       "its provider is for another region, in which Terraform will not find it",
		Attributes: []merge.Attribute{{Path: model.P("region"), Old: m.base.Region, New: m.code.Region}},
	}
}

package inputs

import (
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
)

// Beside says what this package does beside package resync, in a folder that tfsync wrote. It decides on all that is
// in modules. For the root module it only edits what tfsync's own editor cannot, such as the input
// of a dynamic block, and leaves state, lock file and workbook to package resync.
type Beside struct {
	// Handed has the paths that tfsync's own editor could not write, and hands on. An empty one is a deletion.
	Handed map[model.Address][]model.Path
	// Loops are the root module's blocks with a for_each of the user's own, which may take a new object.
	Loops map[model.Address]bool
	// Current has the root module's objects that are no longer as state has them.
	Current map[model.Address]model.Object
}

func (b *Beside) covers(addr model.Address) bool { return b.mayCopy(addr) || b.Handed[addr] != nil }

func (b *Beside) mayCopy(addr model.Address) bool { return addr.Module != "" || b.Loops[addr.Block()] }

func (b *Beside) handsOn(addr model.Address, at model.Path) bool {
	return slices.ContainsFunc(b.Handed[addr], func(handed model.Path) bool {
		return len(handed) == 0 || at != nil && handed[0] == at[0]
	})
}

// isLeftToResync reports whether package resync decides on an address, and this package only edits its inputs.
func (x *Index) isLeftToResync(addr model.Address) bool { return x.Beside != nil && addr.Module == "" }

// Claimed returns the unmanaged objects that a decision speaks for, and that the root module must not get as well.
func (c *Comparison) Claimed(d *Decision) map[catalog.Key]bool {
	claimed := map[catalog.Key]bool{}
	for _, n := range c.newObjects() {
		claimed[n.Object.Key()] = true
	}
	for _, r := range c.resources {
		if c.isLeftToResync(r.addr) {
			continue
		}
		if r.found.Live != nil {
			claimed[r.found.Live.Object.Key()] = true
		} else if r.found.Doubt != nil {
			for _, o := range c.seen.Inventory.Objects {
				claimed[o.Key()] = claimed[o.Key()] || slices.Contains(r.found.Doubt.Candidates, o.ID)
			}
		}
	}
	// The root module's code now describes these, and so wants them.
	for addr, o := range d.Binding {
		if c.isLeftToResync(addr) {
			delete(claimed, o.Key())
		}
	}
	return claimed
}

// Join adds a decision to the change set for the root module, which was made with its edits in the code.
func (d *Decision) Join(root project.ChangeSet) project.ChangeSet {
	set := root.Clone()
	set.CodeOnly = root.CodeOnly || d.Set.CodeOnly
	set.Files = maps.Clone(d.Set.Files)
	set.Vacated = slices.DeleteFunc(slices.Clone(d.Set.Vacated), d.isLeftToRoot)
	for addr, own := range d.Set.Changes {
		change := set.At(addr)
		if addr.Module == "" {
			change.Findings = d.joinFindings(addr, change.Findings, own.Findings)
			continue
		}
		change.Findings = slices.Concat(change.Findings, own.Findings)
		change.Other = own.Other
		if own.State.Action != project.Keep {
			change.State = own.State
		}
	}
	return set
}

// isLeftToRoot reports whether the root module's change set deals with a state entry. It does
// for each root address, but for one that a moved block takes into a module.
func (d *Decision) isLeftToRoot(addr model.Address) bool {
	return addr.Module == "" && d.Set.Changes[addr] != nil
}

// joinFindings adds to resync's findings those of this package about what it has written, and about a new object.
func (d *Decision) joinFindings(addr model.Address, root, own []merge.Change) []merge.Change {
	own = slices.DeleteFunc(slices.Clone(own), func(c merge.Change) bool {
		isWritten := c.Standing == merge.Settled && slices.Contains(d.Edited, addr)
		return !isWritten && (c.Kind != merge.New || len(root) > 0)
	})
	root = slices.Clone(root)
	for _, told := range own {
		i := slices.IndexFunc(root, func(c merge.Change) bool { return c.Kind == told.Kind })
		if i < 0 {
			root = append(root, told)
			continue
		}
		root[i].Note = told.Note
		untold := slices.DeleteFunc(slices.Clone(told.Attributes), func(a merge.Attribute) bool {
			return touches(root[i].Attributes, a.Path)
		})
		root[i].Attributes = slices.Concat(root[i].Attributes, untold)
	}
	return root
}

// WrittenPaths returns the paths that edits have settled.
func (d *Decision) WrittenPaths() map[model.Address][]model.Path {
	written := map[model.Address][]model.Path{}
	for _, addr := range d.Edited {
		written[addr] = d.written[addr]
	}
	return written
}

// Package inputs decides what status and sync do for code that tfsync did not write: modules,
// loops, and files of variables. It compares the evaluated code with state and cloud, and has
// package origin write each change to the input that it comes from.
//
// State is the base of the merge, unless a lock file remembers an earlier one. So an entry is
// only refreshed once the code has all of its changes.
package inputs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Folder is a Terraform folder as it was read.
type Folder struct {
	Code  *eval.Code
	State *state.State
	// Base holds what the lock file has of this code, which may be nothing.
	Base    map[model.Address]*project.Entry
	Catalog *catalog.Catalog
	// Schemas know defaults and replacements, as the embedded ones do.
	Schemas schema.Source
	Locator *bind.Locator
	Holders *bind.Holders
	Lookup  Lookup
	// FlagsThatSet is as in origin.Task.
	FlagsThatSet func(variables ...string) string
	// Shared says that other checkouts may use the state, and SharedRoot that other workspaces use the code.
	Shared, SharedRoot bool
	// Beside is nil unless tfsync wrote the folder.
	Beside *Beside
}

// Index joins what state and lock file say of each address, and says which objects a run must look at.
type Index struct {
	Folder
	// inState is sorted by address.
	inState []*stateResource
	byKey   map[catalog.Key]*stateResource
	// stored has every entry of state, of any provider, under the address that the code's moved blocks give it.
	stored map[model.Address]state.Entry
	data   map[model.Address]state.Entry
}

// stateResource is an entry of state for an OCI resource.
type stateResource struct {
	addr   model.Address
	entry  state.Entry
	object *catalog.Object
	// base is the lock file's entry, if that is about the same object.
	base *project.Entry
	// cleanFingerprint is the fingerprint that the object has if it is still as state has it, or "".
	cleanFingerprint string
}

// NewIndex follows the code's moved blocks.
func NewIndex(f Folder) *Index {
	x := &Index{
		Folder: f,
		byKey:  map[catalog.Key]*stateResource{},
		stored: map[model.Address]state.Entry{},
		data:   f.State.DataSources(),
	}
	run := eval.NewRun(f.Code, nil)
	for _, held := range f.State.Addresses() {
		entry, _ := f.State.Get(held)
		addr := run.Moved(held)
		if addr != held && f.State.Has(addr) {
			addr = held
		}
		x.stored[addr] = entry
		if state.IsOCI(addr) && x.covers(addr) {
			x.add(&stateResource{addr: addr, entry: entry, object: f.Locator.Object(entry)})
		}
	}
	slices.SortFunc(x.inState, func(a, b *stateResource) int { return a.addr.Compare(b.addr) })
	return x
}

func (x *Index) covers(addr model.Address) bool { return x.Beside == nil || x.Beside.covers(addr) }

func (x *Index) add(m *stateResource) {
	x.inState = append(x.inState, m)
	x.byKey[m.object.Key()] = cmp.Or(x.byKey[m.object.Key()], m)
	base := cmp.Or(x.Base[m.addr], x.Base[m.entry.Address])
	if base == nil || base.ID != m.object.ID {
		return
	}
	m.base = base
	if block := x.SchemaOf(m.addr.Type); block != nil && block.AsField().Equal(base.Cloud, lockValues(block, m.entry)) {
		m.cleanFingerprint = base.Fingerprint
	}
}

// SchemaOf knows the old names of types too.
func (x *Index) SchemaOf(resourceType string) *schema.Block {
	if t := x.Catalog.Type(resourceType); t != nil {
		resourceType = t.Name
	}
	return x.Schemas(resourceType)
}

// Scope covers the managed resources and their parts, in the compartments that they lie in.
func (x *Index) Scope(tenancy *discover.Tenancy) (scope discover.Scope) {
	regions := map[string]bool{}
	types := map[string]bool{}
	compartments := map[string]bool{}
	for _, m := range x.inState {
		if m.object.Type.List == nil {
			continue
		}
		regions[m.object.Region] = true
		types[m.object.Type.Name] = true
		if compartment := tenancy.Compartments[m.object.Compartment]; compartment != nil && !compartment.Ended {
			compartments[compartment.ID] = true
		}
	}
	for _, name := range slices.Collect(maps.Keys(types)) {
		for _, part := range x.Catalog.Parts(name) {
			types[part.Name] = types[part.Name] || part.List != nil && !part.ComesWithItsWhole()
		}
	}
	maps.DeleteFunc(types, func(_ string, wanted bool) bool { return !wanted })
	scope.Regions = slices.Sorted(maps.Keys(regions))
	scope.Types = slices.Sorted(maps.Keys(types))
	scope.Compartments = project.ScopeAround(nil, compartments, tenancy.ID).Compartments
	return scope
}

// EntryOf returns the state entry that holds an object, if the index has it.
func (x *Index) EntryOf(o *catalog.Object) (state.Entry, bool) {
	if m := x.byKey[o.Key()]; m != nil {
		return m.entry, true
	}
	return state.Entry{}, false
}

// EntryAt returns the entry that state has for an address of the code.
func (x *Index) EntryAt(addr model.Address) (state.Entry, bool) {
	entry, held := x.stored[addr]
	return entry, held
}

// WorthReading reports whether a listed object is managed, and may have changed. It is safe for concurrent use.
func (x *Index) WorthReading(o *catalog.Object) bool {
	m := x.byKey[o.Key()]
	return m != nil && o.Type == m.object.Type && (o.Fingerprint == "" || o.Fingerprint != m.cleanFingerprint)
}

// HasMoved reports whether a listed object is managed, and has changed since the lock file was written.
func (x *Index) HasMoved(o *catalog.Object) bool {
	return x.WorthReading(o) && x.byKey[o.Key()].cleanFingerprint != ""
}

// Claims returns the objects that the managed resources hold.
func (x *Index) Claims() (claims []*catalog.Object) {
	for _, m := range x.inState {
		claims = append(claims, m.object)
	}
	return claims
}

// Changed returns those of the claims that must be read.
func (x *Index) Changed(inv *discover.Inventory) []*catalog.Object {
	return slices.DeleteFunc(x.Claims(), func(claim *catalog.Object) bool {
		listed := inv.Find(claim.Type.Name, claim.Region, claim.ID)
		return listed != nil && !x.WorthReading(listed)
	})
}

// Unmanaged returns the listed objects that nothing holds, and that are parts of a managed resource
// or of an object that was found for one: a rule in its NSG, a subnet in its VCN.
func (x *Index) Unmanaged(inv *discover.Inventory, found map[model.Address]bind.Found) (parts []*catalog.Object) {
	inside := map[string]bool{}
	claimed := map[string]bool{}
	for _, m := range x.inState {
		inside[m.object.ID] = true
		// In a folder that tfsync wrote, a module's rule may lie in an NSG of the root module, which is not indexed.
		if listed := inv.Find(m.object.Type.Name, m.object.Region, m.object.ID); listed != nil && x.Beside != nil {
			for _, id := range listed.BelongsTo() {
				inside[id] = true
			}
		}
	}
	for _, f := range found {
		if f.Live != nil {
			inside[f.Live.Object.ID] = true
			claimed[f.Live.Object.ID] = true
		} else if f.Doubt != nil {
			for _, id := range f.Doubt.Candidates {
				claimed[id] = true
			}
		}
	}
	isInside := func(id string) bool { return inside[id] }
	for grown := true; grown; {
		grown = false
		for _, o := range inv.Objects {
			_, held := x.Holders.Of(o)
			if inside[o.ID] || held || claimed[o.ID] || !slices.ContainsFunc(o.BelongsTo(), isInside) {
				continue
			}
			inside[o.ID] = true
			grown = true
			if (o.Fate == catalog.Wanted || o.Fate == catalog.Unreadable) && !o.Type.ComesWithItsWhole() {
				parts = append(parts, o)
			}
		}
	}
	return parts
}

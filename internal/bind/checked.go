package bind

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Checked is what a run has just found out about the entries of a state, so that a plan need not refresh them.
type Checked struct {
	// State is the state as it was pulled.
	State *state.State
	// Unchanged holds the addresses whose objects are still as State has them.
	Unchanged map[model.Address]bool
	// Refreshed holds what the provider returned when it refreshed an entry of State, as it does in a plan.
	Refreshed map[model.Address]model.Object
	Schemas   schema.Source
}

// Refreshes divides the entries of a state by whether Terraform is to refresh them.
type Refreshes struct {
	// Stale are those that may differ from their objects.
	Stale []model.Address
	// Samples has one of the other entries for each provider configuration. Only a read through the
	// code's own provider block shows that its region and credentials lead to the objects.
	Samples []model.Address
	// Fresh counts the entries that are not stale.
	Fresh int
}

// All returns the addresses to refresh.
func (r Refreshes) All() []model.Address { return slices.Concat(r.Stale, r.Samples) }

// Divide takes the checked state, or an edited copy of it.
func (c *Checked) Divide(planned *state.State) Refreshes {
	edited := map[model.Address]bool{}
	for _, addr := range planned.Changes(c.State) {
		edited[addr] = true
	}
	var refreshes Refreshes
	samples := map[string]sampleEntry{}
	for _, addr := range planned.Addresses() {
		entry, _ := planned.Get(addr)
		read, wasRead := c.Refreshed[addr]
		isFresh := c.Unchanged[addr] && !edited[addr] || wasRead && SameValues(entry.Attributes, read)
		block := c.Schemas(addr.Type)
		if !isFresh || block == nil || lacksMarks(block.AsField(), nil, entry.Attributes, entry.Sensitive) {
			refreshes.Stale = append(refreshes.Stale, addr)
			continue
		}
		refreshes.Fresh++
		candidate := sampleOf(entry)
		if best, found := samples[entry.Provider]; !found || candidate.compare(best) < 0 {
			samples[entry.Provider] = candidate
		}
	}
	for _, provider := range slices.Sorted(maps.Keys(samples)) {
		refreshes.Samples = append(refreshes.Samples, samples[provider].address)
	}
	return refreshes
}

// sampleEntry is an entry that could stand for its provider configuration.
type sampleEntry struct {
	address model.Address
	// kind is 0 for an object with a regional OCID, which no other region would find, and else 1.
	kind         int
	dependencies int
}

func sampleOf(entry state.Entry) sampleEntry {
	s := sampleEntry{address: entry.Address, kind: 1, dependencies: len(entry.Dependencies)}
	if region, _ := client.RegionIn(model.Text(entry.Attributes, "id")); region != "" {
		s.kind = 0
	}
	return s
}

// compare prefers few dependencies, since -target refreshes those too.
func (s sampleEntry) compare(other sampleEntry) int {
	return cmp.Or(cmp.Compare(s.kind, other.kind), cmp.Compare(s.dependencies, other.dependencies))
}

// lacksMarks reports whether the schema calls a part of a value sensitive, and state does not. That
// is how Terraform 1.5 needs it. Later releases add the marks on refresh, and plan an update without one.
func lacksMarks(f *schema.Field, at model.Path, value any, marks []model.Path) bool {
	if f.Sensitive {
		return !slices.ContainsFunc(marks, at.HasPrefix)
	}
	switch value := value.(type) {
	case []any:
		for i, element := range value {
			if f.Elem != nil && lacksMarks(f.Elem, append(slices.Clip(at), i), element, marks) {
				return true
			}
		}
	case model.Object:
		if f.Block == nil {
			return false
		}
		for name, inner := range f.Block.Fields {
			mayHaveMarks := inner.Sensitive || inner.Elem != nil || inner.Block != nil
			if mayHaveMarks && lacksMarks(inner, append(slices.Clip(at), name), value[name], marks) {
				return true
			}
		}
	}
	return false
}

// SameValues reports whether two values differ at most in how they say "nothing", which a refresh may change.
func SameValues(a, b any) bool {
	if model.IsEmpty(a) && model.IsEmpty(b) {
		return true
	}
	switch a := a.(type) {
	case []any:
		elements, _ := b.([]any)
		return slices.EqualFunc(a, elements, SameValues)
	case model.Object:
		fields, isObject := b.(model.Object)
		return isObject && maps.EqualFunc(a, fields, SameValues)
	}
	return reflect.DeepEqual(a, b)
}

// Confirms reports whether Terraform's refresh has left alone each entry that was taken to be
// fresh. It reads the samples, and all that a stale entry depends on.
func (r Refreshes) Confirms(before, refreshed *state.State) bool {
	for _, addr := range before.Addresses() {
		if refreshed.HasAttributesOf(before, addr) || slices.Contains(r.Stale, addr) {
			continue
		}
		was, _ := before.Get(addr)
		now, exists := refreshed.Get(addr)
		if !exists || !SameValues(was.Attributes, now.Attributes) {
			return false
		}
	}
	return true
}

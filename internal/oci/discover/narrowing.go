package discover

import (
	"slices"

	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// fewCompartments can all be listed at little cost. Only in a larger tenancy is Search,
// which lags, trusted to say where to look.
const fewCompartments = 20

// narrowing spares the calls that cannot find a part of what --resource names.
// It is nil where --resource is not given, or --tag makes every list necessary.
type narrowing struct {
	// reached are the roots' types, and all whose objects can belong to them.
	reached map[*catalog.Type]bool
	// typesOf says whose objects a list finds. Some lists serve only hooks, or lead to others.
	typesOf map[*catalog.List][]*catalog.Type
	// aboveRoot are the lists that a root is listed under, and forRoot those that run for every parent to find it.
	aboveRoot, forRoot map[*catalog.List]bool
	// shown is what Search shows, or nil if it failed.
	shown []candidate
}

func newNarrowing(cat *catalog.Catalog, roots []*root, shown []candidate) *narrowing {
	n := &narrowing{
		reached:   map[*catalog.Type]bool{},
		typesOf:   map[*catalog.List][]*catalog.Type{},
		aboveRoot: map[*catalog.List]bool{},
		forRoot:   map[*catalog.List]bool{},
		shown:     withoutDefaultsOfOtherVCNs(shown, roots),
	}
	for _, t := range cat.Types {
		for _, l := range listsOf(t) {
			n.typesOf[l] = append(n.typesOf[l], t)
		}
		if t.LongTail {
			// These say where to list a type, and make no call of their own.
			n.forRoot[t.List.Source.Near] = true
			n.forRoot[t.List.Source.Shown] = true
		}
	}
	for _, c := range roots {
		for _, t := range c.types {
			n.reach(cat, t)
			n.markForRoot(t.List)
		}
	}
	return n
}

// withoutDefaultsOfOtherVCNs drops what OCI made with the VCNs that are not chosen. Every VCN has those,
// so they would have each compartment listed. Where a name occurs more often than its VCN, all that have it stay.
func withoutDefaultsOfOtherVCNs(shown []candidate, roots []*root) []candidate {
	type place struct{ resourceType, name, compartment, region string }
	isLikeRoot := func(c candidate) bool {
		return slices.ContainsFunc(roots, func(other *root) bool { return other.ID == c.ID || other.Name == c.Name })
	}
	defaults := map[place]int{}
	found := map[place]int{}
	for _, c := range shown {
		found[place{c.Type, c.Name, c.Compartment, c.Region}]++
		if isLikeRoot(c) {
			continue
		}
		for resourceType, name := range catalog.StockNames(c.Type, c.Name) {
			defaults[place{resourceType, name, c.Compartment, c.Region}]++
		}
	}
	return slices.DeleteFunc(slices.Clone(shown), func(c candidate) bool {
		at := place{c.Type, c.Name, c.Compartment, c.Region}
		return found[at] == defaults[at] && !isLikeRoot(c)
	})
}

func (n *narrowing) reach(cat *catalog.Catalog, t *catalog.Type) {
	if n.reached[t] {
		return
	}
	n.reached[t] = true
	for _, next := range slices.Concat(cat.Parts(t.Name), cat.Brought(t)) {
		n.reach(cat, next)
	}
}

func (n *narrowing) markForRoot(l *catalog.List) {
	n.forRoot[l] = true
	for _, also := range l.Also {
		n.markForRoot(also)
	}
	if l.Under != nil {
		n.aboveRoot[l.Under] = true
		n.markForRoot(l.Under)
	}
}

func (n *narrowing) reaches(t *catalog.Type) bool { return n != nil && n.reached[t] }

// reachedIn returns the types of a list that can have a chosen object.
func (n *narrowing) reachedIn(l *catalog.List) []*catalog.Type {
	return slices.DeleteFunc(slices.Clone(n.typesOf[l]), func(t *catalog.Type) bool { return !n.reached[t] })
}

// canLead reports whether an item of a list can be chosen, or lie below one that is.
func (n *narrowing) canLead(l *catalog.List) bool {
	switch {
	case n.typesOf[l] != nil:
		return len(n.reachedIn(l)) > 0
	case l.Under != nil:
		return n.canLead(l.Under)
	}
	// Such a list finds the parents that are themselves of the long tail, as volume groups are.
	for t := range n.reached {
		if t.LongTail {
			return true
		}
	}
	return false
}

// prunes reports whether a list runs for chosen parents only. One that finds owners must run for all.
func (n *narrowing) prunes(l *catalog.List) bool {
	if n == nil || l.Under == nil || n.forRoot[l] {
		return false
	}
	return len(n.reachedIn(l)) > 0 || !l.Under.Everywhere && n.canLead(l.Under)
}

// leads reports whether an item of a list is chosen, or lies below one that is.
func (r *region) leads(l *catalog.List, item *catalog.Item) bool {
	switch {
	case item == nil:
		return false
	case r.narrowing.typesOf[l] != nil:
		return slices.ContainsFunc(r.narrowing.reachedIn(l), func(t *catalog.Type) bool {
			return r.chosenOf(t).ids[t.Listed(r.name, item).ID]
		})
	case l.Under != nil:
		return r.leads(l.Under, item.Parent)
	}
	return slices.ContainsFunc(r.roots, func(c *root) bool { return c.ID == item.Text("id") })
}

// worthGetting is false for an item whose summary shows that it is not chosen.
func (r *region) worthGetting(l *catalog.List, item *catalog.Item) bool {
	n := r.narrowing
	if n == nil || l.Everywhere || n.aboveRoot[l] || len(n.reachedIn(l)) == 0 {
		return true
	}
	return slices.ContainsFunc(n.reachedIn(l), func(t *catalog.Type) bool {
		o := t.Listed(r.name, item)
		// The summary of a bucket has no OCID.
		mayBeRoot := slices.ContainsFunc(r.rootsOf(t), func(c *root) bool { return c.is(o) || c.Name == o.Name })
		hidesItsWhole := r.canBelong(t) && len(o.BelongsTo()) == 0
		return mayBeRoot || hidesItsWhole || r.tiesOf(t).hold(o)
	})
}

func (r *region) canBelong(t *catalog.Type) bool {
	return slices.ContainsFunc(r.catalog.Wholes(t), r.narrowing.reaches)
}

// placesFor returns the compartments in which a list can find what the scan needs, or nil for all.
// Those of the roots are always among them, so that Search's lag hides nothing there.
func (r *region) placesFor(l *catalog.List) map[string]bool {
	if l.Source != nil {
		return r.longTailPlaces(l)
	}
	if r.inUse != nil {
		return r.inUse.placesFor(l)
	}
	n := r.narrowing
	if n == nil || n.shown == nil || l.Per == catalog.PerTenancy || len(r.tenancy.Compartments) <= fewCompartments {
		return nil
	}
	types := n.typesOf[l]
	if len(types) == 0 || r.catalog.SearchTypeOf(types[0]) == nil {
		return nil
	}
	places := map[string]bool{}
	for _, c := range r.roots {
		places[c.compartment] = true
	}
	known, allKnown := r.knownIn(l)
	shown := map[string]bool{}
	for _, c := range n.shown {
		isRoot := slices.ContainsFunc(r.roots, func(other *root) bool { return other.ID == c.ID })
		if isRoot || known[c.ID] || !allKnown && slices.Contains(c.types, types[0]) {
			places[c.Compartment] = true
			shown[c.ID] = true
		}
	}
	for id := range known {
		if !shown[id] {
			return nil
		}
	}
	return places
}

// knownIn returns the OCIDs that chosen objects bring from a list.
// all says that the scan needs only these and the roots.
func (r *region) knownIn(l *catalog.List) (ids map[string]bool, all bool) {
	types := r.narrowing.reachedIn(l)
	if len(types) == 0 || l.Everywhere || r.narrowing.aboveRoot[l] || slices.ContainsFunc(types, r.canBelong) {
		return nil, false
	}
	return r.tiesOf(types[0]).brought, true
}

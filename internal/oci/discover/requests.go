package discover

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// request is one call of a list, for one parent.
type request struct {
	parent *catalog.Item
	args   client.Args
}

// requests lists the distinct calls that a list needs.
func (r *region) requests(l *catalog.List, out *listing) []request {
	var requests []request
	seen := map[string]bool{}
	parents := r.parents(l, out)
	if whole := r.subtreeRequest(l, parents); whole != nil {
		out.narrowed = true
		return whole
	}
	for _, parent := range r.inEachPlace(l, parents, out) {
		args := argumentsFor(l, parent)
		key := fmt.Sprint(args)
		if args == nil || !seen[key] {
			requests = append(requests, request{parent, args})
		}
		seen[key] = true
	}
	return requests
}

// argumentsFor is nil for a list that makes no call.
func argumentsFor(l *catalog.List, parent *catalog.Item) client.Args {
	if l.Source != nil {
		return l.ArgsFor(parent)
	}
	if l.Op == nil {
		return nil
	}
	args := l.ArgsFor(parent)
	if l.Per != 0 && args["CompartmentId"] == nil && l.Op.Takes("CompartmentId") {
		args["CompartmentId"] = parent.Field("compartmentId")
	}
	if l.Per == catalog.PerAD {
		args["AvailabilityDomain"] = parent.Field("availabilityDomain")
	}
	return args
}

// subtreeRequest is the one call that stands for a call in each compartment, or nil
// if this user may not make it. A scan for named types, which must prove
// absence, asks each compartment all the same.
func (r *region) subtreeRequest(l *catalog.List, parents []*catalog.Item) []request {
	if l.Subtree == nil || len(parents) != 1 || !r.filter.broad || !r.filter.covers(r.tenancy.ID) {
		return nil
	}
	atRoot := catalog.Call{Args: slices.Concat(l.Args, l.Subtree, []string{"CompartmentId={tenancy}"})}
	args := atRoot.ArgsFor(parents[0])
	if _, err := r.call(l.Op, args); err != nil {
		return nil
	}
	return []request{{parents[0], args}}
}

// runsHere reports whether a list at the top of a chain belongs in this region.
func (r *region) runsHere(l *catalog.List) bool {
	if l.Global {
		return r.name == r.tenancy.HomeRegion
	}
	return slices.Contains(r.filter.regions, r.name)
}

func (r *region) topParents(l *catalog.List, out *listing) []*catalog.Item {
	out.ran = r.runsHere(l)
	if !out.ran {
		return nil
	}
	top, err := r.topItem(l)
	if err != nil {
		out.failures = append(out.failures, Failure{Compartment: r.anyPlace(), Err: err})
		return nil
	}
	return []*catalog.Item{top}
}

// parents returns the items for which a list is called, and notes in out what may be missing.
func (r *region) parents(l *catalog.List, out *listing) []*catalog.Item {
	if l.Under == nil {
		return r.topParents(l, out)
	}
	pruned := r.narrowing.prunes(l)
	out.narrowed = out.narrowed || pruned
	if pruned && !r.narrowing.canLead(l.Under) {
		return nil
	}
	above := r.list(l.Under)
	out.absorb(above)
	var parents []*catalog.Item
	for _, item := range above.items {
		switch {
		case pruned && !r.leads(l.Under, item):
		case item.Err != nil:
			out.failed(item, item.Err)
		case item.Ended && !item.AwaitsDeletion():
		case l.When == nil || l.When(&hookView{region: r}, item):
			parents = append(parents, item)
		}
	}
	return parents
}

// inEachPlace multiplies the parents by the compartments and domains to look in.
func (r *region) inEachPlace(l *catalog.List, parents []*catalog.Item, out *listing) []*catalog.Item {
	if l.Per == 0 || len(parents) == 0 {
		return parents
	}
	domains := []string{""}
	if l.Per == catalog.PerAD {
		var err error
		if domains, err = r.domains(); err != nil {
			out.failures = append(out.failures, Failure{Compartment: r.anyPlace(), Err: err})
		}
	}
	out.narrowed = out.narrowed || r.tenancy.Partial != nil
	places := r.placesFor(l)
	var placed []*catalog.Item
	for _, c := range r.tenancy.places() {
		switch {
		case l.Per == catalog.PerTenancy && c.ID != r.tenancy.ID:
		case !l.Everywhere && !r.filter.covers(c.ID), places != nil && !places[c.ID]:
			out.narrowed = true
		default:
			for _, parent := range parents {
				for _, domain := range domains {
					placed = append(placed, placedIn(parent, c.ID, domain))
				}
			}
		}
	}
	return placed
}

// placedIn copies a parent, so that its own fields stay one "^" away from its children.
func placedIn(parent *catalog.Item, compartment, domain string) *catalog.Item {
	doc := maps.Clone(parent.Doc)
	doc["compartmentId"] = compartment
	doc["availabilityDomain"] = domain
	return &catalog.Item{Doc: doc, Parent: parent.Parent}
}

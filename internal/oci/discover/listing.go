package discover

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// listing is the outcome of one catalog.List in one region.
type listing struct {
	items []*catalog.Item
	// failures include those of the lists above this one.
	failures []Failure
	// ran is false where the list does not belong in this region.
	ran bool
	// narrowed means that some compartments were not looked at.
	narrowed bool
	// absent says why the region seems to lack the service. That is no failure,
	// and no proof that a known object is gone.
	absent error
	// excused is a refusal of this list that was taken to mean "none".
	excused error
}

func (l *listing) absorb(other *listing) {
	l.failures = append(l.failures, other.failures...)
	l.ran = l.ran || other.ran
	l.narrowed = l.narrowed || other.narrowed
	l.absent = cmp.Or(l.absent, other.absent)
}

// whole reports whether the list has every item that there is.
func (l *listing) whole() bool {
	return l.ran && !l.narrowed && l.absent == nil && len(l.failures) == 0
}

func (l *listing) failed(at *catalog.Item, err error) {
	l.failures = append(l.failures, Failure{Compartment: at.Field("compartmentId"), Err: err, under: at})
}

// site is one call to make.
type site struct {
	parent *catalog.Item
	args   client.Args
}

func (r *region) list(l *catalog.List) *listing {
	return r.lists.get(l, func() *listing {
		lists := append([]*catalog.List{l}, l.Also...)
		parts := make([]*listing, len(lists))
		each(lists, func(i int, part *catalog.List) {
			if i == 0 {
				parts[i] = r.runAny(part)
			} else {
				parts[i] = r.list(part)
			}
		})
		all := &listing{excused: parts[0].excused}
		for _, part := range parts {
			all.absorb(part)
			all.items = append(all.items, part.items...)
		}
		return all
	})
}

func (r *region) runAny(l *catalog.List) *listing {
	switch {
	case l.Per == catalog.Compartments:
		return r.compartments()
	case l.Source != nil:
		return r.runLongTail(l)
	case r.needless(l):
		return &listing{ran: true}
	}
	return r.run(l)
}

func (r *region) run(l *catalog.List) *listing {
	out := &listing{}
	sites := r.sites(l, out)
	answers := make([]answer, len(sites))
	each(sites, func(i int, s site) {
		switch {
		case l.Source != nil:
			answers[i].docs, answers[i].err = r.callDataSource(l.Source, s.args)
		case l.Op != nil:
			answers[i].docs, answers[i].err = r.call(l.Op, s.args)
		}
	})
	if why := unsure(l, sites, answers); why != "" {
		out.absent = errors.New(why)
		return out
	}
	for i, s := range sites {
		docs, err := answers[i].docs, answers[i].err
		switch {
		case err == nil:
		case s.parent.AwaitsDeletion():
			// Its children go with it, so a failure hides nothing that stays.
		case meansNone(l, s.parent, err):
			out.excused = err
		case errors.Is(err, client.ErrNoHost), errors.Is(err, errRefused), errors.Is(err, catalog.ErrBeyondProvider):
			out.absent = err
		case l.Elective && refused(err), errors.Is(err, errNotAsked):
			out.narrowed = true
		default:
			out.failed(s.parent, err)
			continue
		}
		if l.Shape != nil {
			docs = l.Shape(s.parent, docs)
		}
		for _, doc := range docs {
			gone := ended(doc, l.Ended) || s.parent.AwaitsDeletion()
			out.items = append(out.items, &catalog.Item{Doc: doc, Parent: s.parent, Ended: gone})
		}
	}
	r.adopt(l, out.items)
	r.complete(l, out.items)
	// Nothing that follows may depend on the order that the API answered in.
	keys := make(map[*catalog.Item]string, len(out.items))
	for _, item := range out.items {
		keys[item] = item.Text("id") + " " + item.Text("name")
	}
	slices.SortStableFunc(out.items, func(a, b *catalog.Item) int { return cmp.Compare(keys[a], keys[b]) })
	return out
}

func meansNone(l *catalog.List, parent *catalog.Item, err error) bool {
	refusal, ok := errors.AsType[*client.Error](err)
	return ok && l.None != nil && l.None(parent, refusal)
}

// unsure says why a list counts as absent when its every call was denied, or "".
// One answer shows that the service is on.
func unsure(l *catalog.List, sites []site, answers []answer) string {
	answered := slices.ContainsFunc(answers, func(a answer) bool { return !client.Denied(a.err) })
	if l.Unsure == nil || len(sites) == 0 || answered {
		return ""
	}
	return l.Unsure(sites[0].parent)
}

// needless reports whether another list has shown that this one is empty.
func (r *region) needless(l *catalog.List) bool {
	if l.IfAny == nil {
		return false
	}
	other := r.list(l.IfAny)
	counts := func(item *catalog.Item) bool { return l.AnyOf == nil || item.Err != nil || l.AnyOf(item) }
	return other.whole() && !slices.ContainsFunc(other.items, counts) && !r.searchShows(l)
}

// sites lists the distinct calls that a list needs.
func (r *region) sites(l *catalog.List, out *listing) []site {
	var sites []site
	seen := map[string]bool{}
	parents := r.parents(l, out)
	if whole := r.subtreeSite(l, parents); whole != nil {
		out.narrowed = true
		return whole
	}
	for _, parent := range r.spread(l, parents, out) {
		args := argumentsFor(l, parent)
		key := fmt.Sprint(args)
		if args == nil || !seen[key] {
			sites = append(sites, site{parent, args})
		}
		seen[key] = true
	}
	return sites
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

// subtreeSite is the one call that stands for a call in each compartment, or nil
// if this user may not make it. A scan for named types, which must prove
// absence, asks each compartment all the same.
func (r *region) subtreeSite(l *catalog.List, parents []*catalog.Item) []site {
	if l.Subtree == nil || len(parents) != 1 || !r.filter.broad || !r.filter.covers(r.tenancy.ID) {
		return nil
	}
	args := catalog.Call{Args: slices.Concat(l.Args, l.Subtree, []string{"CompartmentId={tenancy}"})}.ArgsFor(parents[0])
	if _, err := r.call(l.Op, args); err != nil {
		return nil
	}
	return []site{{parents[0], args}}
}

func (r *region) parents(l *catalog.List, out *listing) []*catalog.Item {
	if l.Under == nil {
		if out.ran = l.Global && r.name == r.tenancy.HomeRegion || !l.Global && slices.Contains(r.filter.regions, r.name); !out.ran {
			return nil
		}
		root, err := r.root(l)
		if err != nil {
			out.failures = append(out.failures, Failure{Compartment: r.anyPlace(), Err: err})
			return nil
		}
		return []*catalog.Item{root}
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

// spread multiplies the parents by the compartments and domains to look in.
func (r *region) spread(l *catalog.List, parents []*catalog.Item, out *listing) []*catalog.Item {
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
	var spread []*catalog.Item
	for _, c := range r.tenancy.places() {
		switch {
		case l.Per == catalog.PerTenancy && c.ID != r.tenancy.ID:
		case !l.Everywhere && !r.filter.covers(c.ID), places != nil && !places[c.ID]:
			out.narrowed = true
		default:
			for _, parent := range parents {
				for _, domain := range domains {
					// The parent's own fields stay one "^" away from its children.
					doc := maps.Clone(parent.Doc)
					doc["compartmentId"], doc["availabilityDomain"] = c.ID, domain
					spread = append(spread, &catalog.Item{Doc: doc, Parent: parent.Parent})
				}
			}
		}
	}
	return spread
}

// adopt gives the items of a shared call their true parents.
func (r *region) adopt(l *catalog.List, items []*catalog.Item) {
	for _, item := range items {
		if l.By[0] == "" {
			return
		}
		if parents := r.index(indexKey{l.Under, l.By[1], true})[item.Text(l.By[0])]; len(parents) > 0 {
			// What hangs on a terminating server is still listed as attached.
			live := slices.IndexFunc(parents, func(p *catalog.Item) bool { return !p.Ended })
			item.Parent, item.Ended = parents[max(live, 0)], item.Ended || live < 0 && l.By[1] == "id"
			continue
		}
		for item.Parent.Parent != nil {
			item.Parent = item.Parent.Parent
		}
	}
}

// complete replaces summaries with whole objects.
func (r *region) complete(l *catalog.List, items []*catalog.Item) {
	if l.Get.Op == nil {
		return
	}
	each(items, func(_ int, item *catalog.Item) {
		if !r.worthGetting(l, item) {
			return
		}
		if item.AwaitsDeletion() {
			// Only the whole object has the date, and the fate can do without it.
			if doc, _ := r.one(l.Get, item); doc != nil {
				item.Doc = doc
			}
		}
		if item.Ended {
			return
		}
		var doc client.Doc
		if doc, item.Err = r.one(l.Get, item); doc != nil {
			item.Doc, item.Ended = doc, ended(doc, l.Ended)
		}
	})
}

func (r *region) compartments() *listing {
	t := r.tenancy
	out := &listing{ran: r.name == t.HomeRegion, narrowed: t.Partial != nil}
	for _, id := range slices.Sorted(maps.Keys(t.Compartments)) {
		if c := t.Compartments[id]; out.ran && c.doc["name"] != nil {
			out.items = append(out.items, &catalog.Item{Doc: c.doc, Ended: c.Ended})
		}
	}
	return out
}

// ended reports whether an item is gone or going. OCI lists those for a while.
func ended(doc client.Doc, more []string) bool {
	item := catalog.Item{Doc: doc}
	switch state := item.State(); state {
	case "TERMINATED", "TERMINATING", "DELETED", "DELETING", "DETACHED", "DETACHING":
		return true
	default:
		return item.AwaitsDeletion() || slices.Contains(more, state)
	}
}

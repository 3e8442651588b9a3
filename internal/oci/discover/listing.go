package discover

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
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
	// lackedHints means that no call was made, since nothing hints at the type.
	lackedHints bool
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
	l.lackedHints = l.lackedHints || other.lackedHints
	l.absent = cmp.Or(l.absent, other.absent)
}

// whole reports whether the list has every item that there is.
func (l *listing) whole() bool {
	return l.ran && !l.narrowed && l.absent == nil && len(l.failures) == 0
}

func (l *listing) failed(at *catalog.Item, err error) {
	l.failures = append(l.failures, Failure{Compartment: at.Field("compartmentId"), Err: err, under: at})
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
		out := r.runLongTail(l)
		r.readWhereOwnerIsUnclear(l.Source, out.items)
		return out
	case r.mustBeEmpty(l):
		return &listing{ran: true}
	case r.lacksHints(l):
		return &listing{narrowed: true, lackedHints: true}
	}
	return r.run(l)
}

func (r *region) run(l *catalog.List) *listing {
	out := &listing{}
	requests := r.requests(l, out)
	answers := make([]answer, len(requests))
	each(requests, func(i int, req request) { answers[i] = r.send(l, req) })
	if why := whyOff(l, requests, answers); why != "" {
		out.absent = errors.New(why)
		return out
	}
	for i, req := range requests {
		out.add(l, req.parent, answers[i])
	}
	r.assignParents(l, out.items)
	r.getWhole(l, out.items)
	// Nothing that follows may depend on the order that the API answered in.
	keys := make(map[*catalog.Item]string, len(out.items))
	for _, item := range out.items {
		keys[item] = item.Text("id") + " " + item.Text("name")
	}
	slices.SortStableFunc(out.items, func(a, b *catalog.Item) int { return cmp.Compare(keys[a], keys[b]) })
	return out
}

func (r *region) send(l *catalog.List, req request) (a answer) {
	switch {
	case l.Source != nil:
		a.docs, a.err = r.callDataSource(l.Source, req.args)
	case l.Op != nil:
		a.docs, a.err = r.call(l.Op, req.args)
	}
	return a
}

// add takes in the answer for one parent, which is its items or what its error means.
func (l *listing) add(list *catalog.List, parent *catalog.Item, a answer) {
	switch err := a.err; {
	case err == nil:
	case parent.AwaitsDeletion():
		// Its children go with it, so a failure hides nothing that stays.
	case meansNone(list, parent, err):
		l.excused = err
	case errors.Is(err, client.ErrNoHost), errors.Is(err, errRefused), errors.Is(err, catalog.ErrUnsupported):
		l.absent = err
	case list.Optional && client.Refused(err), errors.Is(err, errNotAsked):
		l.narrowed = true
	default:
		l.failed(parent, err)
		return
	}
	docs := a.docs
	if list.Shape != nil {
		docs = list.Shape(parent, docs)
	}
	for _, doc := range docs {
		gone := ended(doc, list.Ended) || parent.AwaitsDeletion()
		l.items = append(l.items, &catalog.Item{Doc: doc, Parent: parent, Ended: gone})
	}
}

func meansNone(l *catalog.List, parent *catalog.Item, err error) bool {
	refusal, ok := errors.AsType[*client.Error](err)
	return ok && l.None != nil && l.None(parent, refusal)
}

// whyOff says why a service counts as turned off when its every call was denied, or "".
// One answer shows that it is on.
func whyOff(l *catalog.List, requests []request, answers []answer) string {
	answered := slices.ContainsFunc(answers, func(a answer) bool {
		// An identity domain denies with a 401.
		return !client.Denied(a.err) && client.Status(a.err) != http.StatusUnauthorized
	})
	if l.WhyOff == nil || len(requests) == 0 || answered {
		return ""
	}
	return l.WhyOff(requests[0].parent)
}

// mustBeEmpty reports whether another list has shown that this one can have no item.
func (r *region) mustBeEmpty(l *catalog.List) bool {
	// To make the other list only for this would spare nothing.
	if l.IfAny == nil || !r.filter.lists(l.IfAny) {
		return false
	}
	other := r.list(l.IfAny)
	counts := func(item *catalog.Item) bool { return l.AnyOf == nil || item.Err != nil || l.AnyOf(item) }
	return other.whole() && !slices.ContainsFunc(other.items, counts) && !r.searchShows(l)
}

// assignParents gives the items of a call that several parents share their true parents.
func (r *region) assignParents(l *catalog.List, items []*catalog.Item) {
	if l.By.Field == "" || len(items) == 0 {
		return
	}
	byField := r.index(indexKey{list: l.Under, field: l.By.ParentField, withEnded: true})
	for _, item := range items {
		parents := byField[item.Text(l.By.Field)]
		live := slices.IndexFunc(parents, func(p *catalog.Item) bool { return !p.Ended })
		switch {
		case live >= 0:
			item.Parent = parents[live]
		case len(parents) > 0:
			item.Parent = parents[0]
			// What hangs on a terminating server is still listed as attached.
			item.Ended = item.Ended || l.By.ParentField == "id"
		default:
			for item.Parent.Parent != nil {
				item.Parent = item.Parent.Parent
			}
		}
	}
}

// getWhole replaces summaries with whole objects.
func (r *region) getWhole(l *catalog.List, items []*catalog.Item) {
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
		doc, err := r.one(l.Get, item)
		item.Err = err
		if doc != nil {
			item.Doc = doc
			item.Ended = ended(doc, l.Ended)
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

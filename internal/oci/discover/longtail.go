package discover

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// Provider is the OCI provider, as far as a scan needs it. A refusal by OCI is a client.Error.
type Provider interface {
	// List reads a data source.
	List(ctx context.Context, region string, source *catalog.DataSource, arguments model.Object) (model.Object, error)
	// Settings reads an object, and returns the values of its arguments, or nil if it is not found.
	Settings(ctx context.Context, o *catalog.Object) (model.Object, error)
	// State reads an object, and returns all its attributes.
	State(ctx context.Context, o *catalog.Object) (model.Object, error)
}

var (
	// OCI refuses a service that a tenancy never turned on as it does a user without the right.
	errRefused = errors.New("OCI refuses the list: the service is not in use, or this user may not inspect it")
	// errNotAsked is for a list that proves nothing, and is not worth a word.
	errNotAsked = errors.New("the list was not made")
)

// exhaustiveLists returns the long-tail lists that must not go by Search, which lags and lacks many types.
func exhaustiveLists(cat *catalog.Catalog, scope Scope) map[*catalog.List]bool {
	lists := map[*catalog.List]bool{}
	byName := Scope{Types: scope.Types}
	for _, t := range cat.Types {
		if !t.LongTail || !scope.Selects(t) {
			continue
		}
		named := len(scope.Types) > 0 && byName.Selects(t)
		if scope.Deep || named || len(scope.Services) > 0 && !t.List.FoundUnasked() {
			for l := t.List; l != nil; l = l.Under {
				lists[l] = true
			}
		}
	}
	return lists
}

// notLookedFor counts the types that a broad scan has skipped, because Search does not index them.
func (s *scan) notLookedFor() (count int) {
	f := s.filter
	for t, selected := range f.types {
		if !selected || !f.broad {
			continue
		}
		lackedHints := func(region string) bool { return s.region(region).list(t.List).lackedHints }
		if !t.List.FoundUnasked() && !f.exhaustive[t.List] || slices.ContainsFunc(f.regions, lackedHints) {
			count++
		}
	}
	return count
}

// runLongTail lists a type through the provider. What only Search shows of it is added, so that
// neither a refused list nor a gap in one hides an object.
func (r *region) runLongTail(l *catalog.List) *listing {
	out := &listing{narrowed: true}
	places := r.longTailPlaces(l)
	if r.tenancy.Provider != nil && (places == nil || len(places) > 0) {
		out = r.run(l)
		out.items = r.withoutThoseOfFirstRegion(l, out.items)
	}
	if l.Source.Shown == nil {
		if !r.filter.exhaustive[l] && l.FoundUnasked() && !l.HasLongTailParent() {
			out.failures = append(out.failures, r.list(l.Source.Near).failures...)
		}
		return out
	}
	out.items = append(out.items, r.missedBy(l, out)...)
	if !out.whole() {
		// Search stands in for the list, and proves no absence.
		out.failures = append(out.failures, r.list(l.Source.Shown).failures...)
		out.narrowed = true
		out.absent = nil
	}
	return out
}

// longTailPlaces returns the compartments in which there is a reason to list a type, or nil for all.
func (r *region) longTailPlaces(l *catalog.List) map[string]bool {
	if r.filter.exhaustive[l] && r.inUse == nil || l.HasLongTailParent() {
		return nil
	}
	var compartments []string
	if r.inUse != nil {
		compartments = slices.Collect(maps.Keys(r.inUse.byList[l]))
	}
	for _, item := range r.list(l.Source.Near).items {
		if !item.Ended {
			compartments = append(compartments, item.Text("compartmentId"))
		}
	}
	places := map[string]bool{}
	for _, compartment := range compartments {
		// A child may have no compartment of its own.
		if l.Per == catalog.PerTenancy || compartment == "" {
			compartment = r.anyPlace()
		}
		if r.filter.covers(compartment) {
			places[compartment] = true
		}
	}
	return places
}

func (r *region) callDataSource(source *catalog.DataSource, arguments client.Args) ([]client.Doc, error) {
	// A parent that only Search shows lacks most fields.
	if slices.Contains(slices.Collect(maps.Values(arguments)), any("")) {
		return nil, errNotAsked
	}
	for name, value := range arguments {
		if text, _ := value.(string); strings.Contains(text, "|") {
			return r.callForEach(source, arguments, name, strings.Split(text, "|"))
		}
	}
	result, err := r.tenancy.Provider.List(r.ctx, r.name, source, model.Object(arguments))
	switch {
	case err == nil:
		return source.Docs(result, arguments)
	case source.IsSingle() && client.Denied(err):
		// That is also the answer for a parent that has none.
		return nil, errNotAsked
	case client.Refused(err):
		return nil, errRefused
	}
	return nil, err
}

// callForEach is for a list that has only one kind of its objects at a time.
func (r *region) callForEach(
	source *catalog.DataSource, arguments client.Args, name string, values []string,
) (all []client.Doc, err error) {
	for _, value := range values {
		one := maps.Clone(arguments)
		one[name] = value
		docs, err := r.callDataSource(source, one)
		if err != nil {
			return nil, err
		}
		all = append(all, docs...)
	}
	return all, nil
}

// withoutThoseOfFirstRegion drops the objects of a global service, which every region lists.
func (r *region) withoutThoseOfFirstRegion(l *catalog.List, items []*catalog.Item) []*catalog.Item {
	first := r.region(r.filter.regions[0])
	if first == r || l.Global || len(items) == 0 {
		return items
	}
	there := idsOf(first.list(l).items)
	return slices.DeleteFunc(items, func(item *catalog.Item) bool {
		return model.OCIDPattern.MatchString(item.Text("id")) && there[item.Text("id")]
	})
}

func idsOf(items []*catalog.Item) map[string]bool {
	ids := make(map[string]bool, len(items))
	for _, item := range items {
		ids[item.Text("id")] = true
	}
	return ids
}

// missedBy returns what Search shows and a list does not, less what was deleted since Search last looked.
func (r *region) missedBy(l *catalog.List, listed *listing) []*catalog.Item {
	ids := idsOf(listed.items)
	missed := slices.DeleteFunc(slices.Clone(r.list(l.Source.Shown).items), func(item *catalog.Item) bool {
		return ids[item.Text("id")]
	})
	answered := listed.ran && listed.absent == nil && len(listed.failures) == 0
	each(missed, func(i int, item *catalog.Item) {
		o := l.Source.Type.Listed(r.name, item)
		if !answered || item.Ended || !r.filter.covers(o.Compartment) {
			return
		}
		if settings, err := r.tenancy.Provider.Settings(r.ctx, o); err != nil || settings != nil {
			return
		}
		missed[i] = nil
		o.Fate = catalog.Terminated
		o.Why = onlyInSearch
		if r.filter.types[o.Type] {
			r.record(func(inv *Inventory) { inv.SearchOnly = append(inv.SearchOnly, o) })
		}
	})
	return slices.DeleteFunc(missed, func(item *catalog.Item) bool { return item == nil })
}

// longTailFingerprint is taken from the provider's read, since a list has only a summary. It is "" where
// nobody waits for it or the read fails, and the object is then read like one that has changed.
func (r *region) longTailFingerprint(o *catalog.Object) string {
	if r.found == nil || r.tenancy.Provider == nil {
		return ""
	}
	settings, _ := r.tenancy.Provider.Settings(r.ctx, o)
	if settings == nil {
		return ""
	}
	return FingerprintOf(settings)
}

// FingerprintOf is the fingerprint of a long-tail object that has these Settings.
func FingerprintOf(settings model.Object) string { return fingerprint([]any{settings}, nil) }

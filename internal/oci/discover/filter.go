package discover

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// filter is a scope made ready to judge objects.
type filter struct {
	tenancy *Tenancy
	regions []string
	types   map[*catalog.Type]bool
	// included and excluded are the tops of subtrees of compartments.
	included, excluded map[string]bool
	tags, objectNames  []string
	// broad is set where no type or service was asked for by name.
	broad bool
	// deep is the scope's Deep.
	deep bool
	// searches is set where the scan calls the Search service in any case.
	searches bool
	// exhaustive are the long-tail lists that run everywhere, whatever Search shows.
	exhaustive map[*catalog.List]bool

	mu      sync.Mutex
	matched map[string]bool
}

func newFilter(t *Tenancy, cat *catalog.Catalog, scope Scope) (*filter, error) {
	f := &filter{
		tenancy:  t,
		regions:  scope.Regions,
		tags:     scope.Tags,
		types:    map[*catalog.Type]bool{},
		included: map[string]bool{},
		excluded: map[string]bool{},
		matched:  map[string]bool{},
	}
	f.deep = scope.Deep
	f.broad = len(scope.Services)+len(scope.Types) == 0
	f.included[t.ID] = len(scope.Compartments) == 0
	for _, name := range scope.Compartments {
		id, err := t.Find(name)
		if err != nil {
			return nil, fmt.Errorf("--compartment %w", err)
		}
		f.included[id] = true
	}
	if err := CheckScope(cat, scope); err != nil {
		return nil, err
	}
	for _, typ := range cat.Types {
		f.types[typ] = scope.Selects(typ)
	}
	for _, name := range scope.Excludes {
		f.exclude(cat, name)
	}
	f.searches = f.broad || slices.ContainsFunc(cat.Types, func(typ *catalog.Type) bool {
		return typ.LongTail && f.types[typ] && typ.List.FoundUnasked()
	})
	f.exhaustive = exhaustiveLists(cat, scope)
	return f, nil
}

func (f *filter) exclude(cat *catalog.Catalog, name string) {
	found := false
	for _, typ := range cat.Types {
		if isService(typ, name) || strings.HasPrefix(name, "oci_") && isType(typ, name) {
			f.types[typ] = false
			found = true
		}
	}
	// Many tenancies have a compartment called "network". It is root::network here.
	if found {
		return
	}
	if id, err := f.tenancy.Find(name); err == nil {
		f.excluded[id] = true
	} else {
		f.objectNames = append(f.objectNames, name)
	}
}

// lists reports whether a list is that of a type in scope.
func (f *filter) lists(l *catalog.List) bool {
	for t, selected := range f.types {
		if selected && t.List == l {
			return true
		}
	}
	return false
}

func (f *filter) covers(compartment string) bool {
	return f.tenancy.inside(compartment, f.included) && !f.tenancy.inside(compartment, f.excluded)
}

// rejects says which filter leaves an object out, or "". What is listed under a
// parent and has no name or tags to go by follows that parent. One that is chosen needs no tag.
func (f *filter) rejects(o *catalog.Object, chosenIDs map[string]bool) string {
	place := o.Compartment
	if o.Type.Name == catalog.CompartmentType {
		place = o.ID
	}
	if !f.covers(place) {
		return "outside the chosen compartments"
	}
	if strings.HasPrefix(f.tenancy.Path(place)+"::", catalog.PaaSCompartment+"::") {
		return "in Oracle's own compartment"
	}
	if flag := f.excludes(o); flag != "" {
		f.note(flag)
		return flag
	}
	holder := o.Item
	for holder.Parent != nil && holder.Doc["freeformTags"] == nil && holder.Doc["definedTags"] == nil {
		holder = holder.Parent
	}
	why := ""
	for _, tag := range f.tags {
		if hasTag(holder.Doc, tag) {
			f.note("--tag " + tag)
		} else if !chosenIDs[o.ID] {
			why = "not tagged " + tag
		}
	}
	return why
}

// excludes returns the --exclude that names an object or one of its parents, or "".
func (f *filter) excludes(o *catalog.Object) string {
	for _, name := range f.objectNames {
		hit := matches(name, o.Name) || name == o.ID || name == o.Within
		for item := o.Item; item != nil && !hit; item = item.Parent {
			hit = name == item.Text("id") || matches(name, item.Text("displayName")) || matches(name, item.Text("name"))
		}
		if hit {
			return "--exclude " + name
		}
	}
	return ""
}

// hasTags reports whether --tag is given, and an object has them all itself.
func (f *filter) hasTags(doc client.Doc) bool {
	return len(f.tags) > 0 && !slices.ContainsFunc(f.tags, func(tag string) bool { return !hasTag(doc, tag) })
}

// narrowTo leaves out all but some types.
func (f *filter) narrowTo(types map[*catalog.Type]bool) {
	f.broad = false
	for t := range f.types {
		f.types[t] = f.types[t] && types[t]
	}
}

// hasTag matches keys in any case, as OCI does, and values exactly.
func hasTag(doc client.Doc, tag string) (found bool) {
	key, value, exact := strings.Cut(tag, "=")
	for _, field := range []string{"freeformTags", "definedTags"} {
		model.Walk(doc[field], func(at model.Path, leaf any) {
			hasKey := len(at) > 0 && strings.EqualFold(at.Pattern(), strings.TrimSpace(key))
			if hasKey && (!exact || fmt.Sprint(leaf) == value) {
				found = true
			}
		})
	}
	return found
}

func (f *filter) note(flag string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.matched[flag] = true
}

func (f *filter) noteTags() {
	for _, tag := range f.tags {
		f.note("--tag " + tag)
	}
}

// unmatched lists the filters that no object answered to.
func (f *filter) unmatched() (flags []string) {
	for _, tag := range f.tags {
		flags = append(flags, "--tag "+tag)
	}
	for _, name := range f.objectNames {
		flags = append(flags, "--exclude "+name)
	}
	return slices.DeleteFunc(flags, func(flag string) bool { return f.matched[flag] })
}

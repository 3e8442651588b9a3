package discover

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfsync/tfsync/internal/didyoumean"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// Scope is the filters as the user gave them. An empty one lets all through.
type Scope struct {
	// Regions are identifiers, as Tenancy.Regions returns them.
	Regions []string
	// Compartments are paths or OCIDs; each includes its subtree.
	Compartments []string
	// Services and Types add up.
	Services, Types []string
	// Tags are "key", "key=value" or "Namespace.Key=value"; all must hold.
	Tags []string
	// Excludes each name a service, type, compartment or OCID, or are a pattern for names.
	Excludes []string
	// Resources add up with Tags. Both take an object with all that belongs to it.
	Resources []model.Choice
	// Deep looks for every type in every compartment, and not only where Search shows one.
	Deep bool
}

// Selects reports whether Services and Types let a type through.
func (s Scope) Selects(t *catalog.Type) bool {
	return t.List != nil && (len(s.Services)+len(s.Types) == 0 ||
		slices.ContainsFunc(s.Services, func(name string) bool { return isService(t, name) }) ||
		slices.ContainsFunc(s.Types, func(name string) bool { return isType(t, name) }))
}

// filter is a scope made ready to judge objects.
type filter struct {
	tenancy           *Tenancy
	regions           []string
	types             map[*catalog.Type]bool
	included, left    map[string]bool // tops of subtrees
	tags, objectNames []string
	// broad is set where no type or service was asked for by name.
	broad bool
	// searches is set where the scan calls the Search service in any case.
	searches bool
	// exhaustive are the long-tail lists that run everywhere, whatever Search shows.
	exhaustive map[*catalog.List]bool

	mu      sync.Mutex
	matched map[string]bool
}

func newFilter(t *Tenancy, cat *catalog.Catalog, scope Scope) (*filter, error) {
	f := &filter{
		tenancy: t, regions: scope.Regions, tags: scope.Tags, types: map[*catalog.Type]bool{},
		included: map[string]bool{}, left: map[string]bool{}, matched: map[string]bool{},
	}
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
			f.types[typ], found = false, true
		}
	}
	// Many tenancies have a compartment called "network". It is root::network here.
	if found {
		return
	}
	if id, err := f.tenancy.Find(name); err == nil {
		f.left[id] = true
	} else {
		f.objectNames = append(f.objectNames, name)
	}
}

func isService(t *catalog.Type, name string) bool {
	return strings.EqualFold(t.Service, strings.TrimSpace(name))
}

func isType(t *catalog.Type, pattern string) bool {
	return matches(pattern, t.Name) || matches("oci_"+pattern, t.Name)
}

func matches(pattern, text string) bool {
	pattern, text = strings.ToLower(strings.TrimSpace(pattern)), strings.ToLower(text)
	ok, _ := path.Match(pattern, text)
	return ok || pattern == text
}

// CheckScope finds the mistakes that need no call to the cloud.
func CheckScope(cat *catalog.Catalog, scope Scope) error {
	var services, types []string
	for _, t := range cat.Types {
		services, types = append(services, t.Service), append(types, t.Name)
	}
	for _, choice := range scope.Resources {
		if choice.AsTyped() && strings.TrimSpace(choice.Name) == "" {
			return errors.New("--resource needs a name or an OCID")
		}
	}
	for _, name := range scope.Services {
		if !slices.ContainsFunc(cat.Types, func(t *catalog.Type) bool { return isService(t, name) }) {
			return fmt.Errorf("--service %s matches no service%s; `tfsync types` lists them", name, didyoumean.Hint(name, services))
		}
	}
	for _, name := range scope.Types {
		if t := leftOutType(cat, name); t != nil {
			return fmt.Errorf("--type %s is not exported: %s", name, t.Unsupported)
		}
		if !slices.ContainsFunc(cat.Types, func(t *catalog.Type) bool { return t.List != nil && isType(t, name) }) {
			return fmt.Errorf("--type %s matches no supported type%s; `tfsync types` lists them", name, didyoumean.Hint(name, types))
		}
	}
	return nil
}

// leftOutType returns the type that a name spells out, if tfsync leaves that out.
func leftOutType(cat *catalog.Catalog, name string) *catalog.Type {
	for _, t := range cat.LeftOut {
		if isType(t, name) && !strings.ContainsAny(name, "*?[") {
			return t
		}
	}
	return nil
}

// Find resolves a compartment's OCID, its path (with "::" or "/"), or its bare
// name where that is unique.
func (t *Tenancy) Find(name string) (string, error) {
	// A folder's scope may name a compartment that has since been deleted.
	if id := strings.TrimSpace(name); t.Compartments[id] != nil || strings.HasPrefix(id, "ocid1.compartment.") {
		return id, nil
	}
	want := strings.ToLower(strings.ReplaceAll(strings.Trim(name, "/ "), "/", "::"))
	want = strings.TrimPrefix(want, "root::")
	var ids, namesakes []string
	for _, c := range t.places() {
		if have := strings.ToLower(c.Path); have == want {
			return c.ID, nil
		} else if strings.HasSuffix(have, "::"+want) {
			ids, namesakes = append(ids, c.ID), append(namesakes, c.Path)
		}
	}
	switch len(ids) {
	case 0:
		return "", errNoCompartment(name, t.nearPaths(want))
	case 1:
		return ids[0], nil
	}
	slices.Sort(namesakes)
	return "", fmt.Errorf("%s could be any of these; give the whole path:%s", name, listOf(namesakes))
}

func errNoCompartment(name string, near []string) error {
	switch len(near) {
	case 0:
		return fmt.Errorf("%s matches no compartment; give its path below the root, such as Apps::Prod, or its OCID", name)
	case 1:
		return fmt.Errorf("%s matches no compartment; did you mean %q?", name, near[0])
	}
	return fmt.Errorf("%s matches no compartment; did you mean one of these?%s", name, listOf(near))
}

// nearPaths returns the compartments whose paths end in something like a mistyped one.
func (t *Tenancy) nearPaths(typed string) (near []string) {
	depth := strings.Count(typed, "::") + 1
	byEnd := map[string][]string{}
	for _, c := range t.places() {
		names := strings.Split(c.Path, "::")
		end := strings.Join(names[max(len(names)-depth, 0):], "::")
		byEnd[end] = append(byEnd[end], c.Path)
	}
	for _, end := range didyoumean.Closest(typed, slices.Collect(maps.Keys(byEnd)), mostCandidates/2) {
		near = append(near, slices.Sorted(slices.Values(byEnd[end]))...)
	}
	return near
}

// Pin returns a scope that names its compartments by OCID, so that it still holds
// after one of them is renamed.
func (t *Tenancy) Pin(cat *catalog.Catalog, scope Scope) Scope {
	scope.Compartments, scope.Excludes = slices.Clone(scope.Compartments), slices.Clone(scope.Excludes)
	for i, name := range scope.Compartments {
		if id, err := t.Find(name); err == nil {
			scope.Compartments[i] = id
		}
	}
	for i, name := range scope.Excludes {
		service := slices.ContainsFunc(cat.Types, func(typ *catalog.Type) bool { return isService(typ, name) })
		if id, err := t.Find(name); err == nil && !service {
			scope.Excludes[i] = id
		}
	}
	return scope
}

func (f *filter) covers(compartment string) bool {
	return f.tenancy.inside(compartment, f.included) && !f.tenancy.inside(compartment, f.left)
}

// rejects says which filter leaves an object out, or "". What is listed under a
// parent and has no name or tags to go by follows that parent. One that is chosen needs no tag.
func (f *filter) rejects(o *catalog.Object, isChosen bool) string {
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
		} else if !isChosen {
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
			found = found || len(at) > 0 && strings.EqualFold(at.Pattern(), strings.TrimSpace(key)) && (!exact || fmt.Sprint(leaf) == value)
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

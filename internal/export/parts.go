package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
)

// The ways to split.
const (
	ByService     = "service"
	ByCompartment = "compartment"
)

// CheckSplit refuses any other way.
func CheckSplit(by string) error {
	if by != ByService && by != ByCompartment {
		return fmt.Errorf("--split takes %s or %s, not %q", ByService, ByCompartment, by)
	}
	return nil
}

// LastPart names the last part, which takes all that the others do not: today's,
// and what appears later in a new service or compartment.
func LastPart(by string) string {
	if by == ByCompartment {
		return "root"
	}
	return "other"
}

// Part is one folder.
type Part struct {
	Name  string
	Scope discover.Scope
	Holds func(*catalog.Object) bool
}

// Split makes a part for each service or top compartment that has an object, and
// the rest. The scope names its compartments by OCID.
func Split(by string, cat *catalog.Catalog, t *discover.Tenancy, scope discover.Scope, objects []*catalog.Object) []Part {
	keyOf := func(o *catalog.Object) string { return o.Type.Service }
	if by == ByCompartment {
		keyOf = func(o *catalog.Object) string { return topOf(t, scope.Compartments, o) }
	}
	used := map[string]bool{}
	for _, o := range objects {
		used[keyOf(o)] = true
	}
	delete(used, "")
	keys := slices.Sorted(maps.Keys(used))

	var parts []Part
	for i, name := range partNames(by, t, keys) {
		part := Part{Name: name, Scope: scope, Holds: func(o *catalog.Object) bool { return keyOf(o) == keys[i] }}
		if by == ByCompartment {
			part.Scope.Compartments = []string{keys[i]}
		} else {
			part.Scope.Services, part.Scope.Types = within(cat, scope, keys[i])
		}
		parts = append(parts, part)
	}
	slices.SortFunc(parts, func(a, b Part) int { return strings.Compare(a.Name, b.Name) })
	scope.Excludes = slices.Concat(scope.Excludes, keys)
	return append(parts, Part{Name: LastPart(by), Scope: scope, Holds: func(o *catalog.Object) bool { return !used[keyOf(o)] }})
}

func partNames(by string, t *discover.Tenancy, keys []string) []string {
	if by == ByService {
		return keys
	}
	wishes := make([]model.Wish, len(keys))
	for i, id := range keys {
		path := strings.Split(t.Path(id), "::")
		wishes[i] = model.Wish{Name: path[len(path)-1], Noun: "compartment", Context: []string{t.Path(t.Compartments[id].Parent)}}
	}
	return model.Labels(wishes, func(name string) bool { return name == LastPart(by) })
}

// topOf returns the compartment whose part holds an object, or "" for the rest:
// one of those chosen, or with one or none chosen, a child of that.
func topOf(t *discover.Tenancy, chosen []string, o *catalog.Object) (top string) {
	id, parent := o.Compartment, t.ID
	if o.Type.Name == catalog.CompartmentType {
		id = o.ID
	}
	if len(chosen) == 1 {
		parent = chosen[0]
	}
	for c := t.Compartments[id]; c != nil; c = t.Compartments[c.Parent] {
		if len(chosen) > 1 && slices.Contains(chosen, c.ID) || len(chosen) <= 1 && c.Parent == parent {
			top = c.ID
		}
	}
	return top
}

// within narrows a scope's choice of types to one service.
func within(cat *catalog.Catalog, scope discover.Scope, service string) (services, types []string) {
	whole := true
	for _, t := range cat.Types {
		if t.Service == service && scope.Selects(t) {
			types = append(types, t.Name)
		} else if t.Service == service && t.List != nil {
			whole = false
		}
	}
	if whole {
		return []string{service}, nil
	}
	return nil, types
}

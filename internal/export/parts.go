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

// The values of --split.
const (
	ByService     = "service"
	ByCompartment = "compartment"
)

// CheckSplit refuses any other value of --split.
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

// Part is one folder of a split export.
type Part struct {
	Name  string
	Scope discover.Scope
	Holds func(*catalog.Object) bool
}

// Split makes a part for each service or top compartment that has an object, and a last
// one for the rest. The scope names its compartments by OCID.
func Split(
	by string, cat *catalog.Catalog, t *discover.Tenancy, scope discover.Scope, objects []*catalog.Object,
) []Part {
	keyOf := func(o *catalog.Object) string { return o.Type.Service }
	if by == ByCompartment {
		keyOf = func(o *catalog.Object) string { return topCompartment(t, scope.Compartments, o) }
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
			part.Scope.Services, part.Scope.Types = narrowToService(cat, scope, keys[i])
		}
		parts = append(parts, part)
	}
	slices.SortFunc(parts, func(a, b Part) int { return strings.Compare(a.Name, b.Name) })

	rest := Part{Name: LastPart(by), Scope: scope, Holds: func(o *catalog.Object) bool { return !used[keyOf(o)] }}
	rest.Scope.Excludes = slices.Concat(scope.Excludes, keys)
	return append(parts, rest)
}

func partNames(by string, t *discover.Tenancy, keys []string) []string {
	if by == ByService {
		return keys
	}
	wishes := make([]model.Wish, len(keys))
	for i, id := range keys {
		path := strings.Split(t.Path(id), "::")
		parent := t.Path(t.Compartments[id].Parent)
		wishes[i] = model.Wish{Name: path[len(path)-1], Noun: "compartment", Context: []string{parent}}
	}
	return model.Labels(wishes, func(name string) bool { return name == LastPart(by) })
}

// topCompartment returns the compartment whose part holds an object, or "" for the last part. Each of several chosen
// compartments is a part. With one chosen its children are, and with none the children of the root.
func topCompartment(t *discover.Tenancy, chosen []string, o *catalog.Object) (top string) {
	isPart := func(c *discover.Compartment) bool {
		switch len(chosen) {
		case 0:
			return c.Parent == t.ID
		case 1:
			return c.Parent == chosen[0]
		}
		return slices.Contains(chosen, c.ID)
	}
	id := o.Compartment
	if o.Type.Name == catalog.CompartmentType {
		id = o.ID
	}
	for c := t.Compartments[id]; c != nil; c = t.Compartments[c.Parent] {
		if isPart(c) {
			top = c.ID
		}
	}
	return top
}

// narrowToService returns a scope's choice of types within one service: the service itself, if it has them all.
func narrowToService(cat *catalog.Catalog, scope discover.Scope, service string) (services, types []string) {
	hasAll := true
	for _, t := range cat.Types {
		switch {
		case t.Service != service:
		case scope.Selects(t):
			types = append(types, t.Name)
		case t.List != nil:
			hasAll = false
		}
	}
	if hasAll {
		return []string{service}, nil
	}
	return nil, types
}

package discover

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/didyoumean"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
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

func isService(t *catalog.Type, name string) bool {
	return strings.EqualFold(t.Service, strings.TrimSpace(name))
}

func isType(t *catalog.Type, pattern string) bool {
	return matches(pattern, t.Name) || matches("oci_"+pattern, t.Name)
}

func matches(pattern, text string) bool {
	pattern = strings.ToLower(strings.TrimSpace(pattern))
	text = strings.ToLower(text)
	ok, _ := path.Match(pattern, text)
	return ok || pattern == text
}

// CheckScope finds the mistakes that need no call to the cloud.
func CheckScope(cat *catalog.Catalog, scope Scope) error {
	var services, types []string
	for _, t := range cat.Types {
		services = append(services, t.Service)
		types = append(types, t.Name)
	}
	for _, choice := range scope.Resources {
		if choice.AsTyped() && strings.TrimSpace(choice.Name) == "" {
			return errors.New("--resource needs a name or an OCID")
		}
	}
	for _, name := range scope.Services {
		if !slices.ContainsFunc(cat.Types, func(t *catalog.Type) bool { return isService(t, name) }) {
			return fmt.Errorf("--service %s matches no service%s; `tfsync types` lists them",
				name, didyoumean.Hint(name, services))
		}
	}
	for _, name := range scope.Types {
		if t := leftOutType(cat, name); t != nil {
			return fmt.Errorf("--type %s is not exported: %s", name, t.Unsupported)
		}
		if !slices.ContainsFunc(cat.Types, func(t *catalog.Type) bool { return t.List != nil && isType(t, name) }) {
			return fmt.Errorf("--type %s matches no supported type%s; `tfsync types` lists them",
				name, didyoumean.Hint(name, types))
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

// Pin returns a scope that names its compartments by OCID, so that it still holds
// after one of them is renamed.
func (t *Tenancy) Pin(cat *catalog.Catalog, scope Scope) Scope {
	scope.Compartments = slices.Clone(scope.Compartments)
	scope.Excludes = slices.Clone(scope.Excludes)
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

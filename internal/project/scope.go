package project

import (
	"maps"
	"slices"
)

// IsWhole reports whether the filters let everything through, in the regions that they name.
func (s Scope) IsWhole() bool {
	return len(slices.Concat(s.Compartments, s.Services, s.Types, s.Tags, s.Excludes))+len(s.Resources) == 0
}

// Widened returns filters that select exactly what either of two scopes selects. Where no
// filters can say that, it returns the new ones; what is managed stays managed.
func Widened(old, asked Scope) Scope {
	both := widenedFilters(old, asked)
	both.Deep = old.Deep || asked.Deep
	return both
}

func widenedFilters(old, asked Scope) Scope {
	// No filters mean the folder's own, so that no bare export takes in the whole tenancy.
	if asked.IsWhole() {
		old.Regions = joined(old.Regions, asked.Regions)
		return old
	}
	if len(old.Resources)+len(asked.Resources) > 0 {
		return widenedWithResources(old, asked)
	}
	both := Scope{
		Regions:      joined(old.Regions, asked.Regions),
		Compartments: eitherOf(old.Compartments, asked.Compartments),
		// Each tag and each exclusion narrows the scope, so only those that both have can stay.
		Tags:     common(old.Tags, asked.Tags),
		Excludes: common(old.Excludes, asked.Excludes),
	}
	both.Services, both.Types = typesOfEither(old, asked)

	// The joined filters select too much, unless one scope contains the other or they differ in one filter alone.
	oneContainsOther := old.isAsWideAs(both) || asked.isAsWideAs(both)
	sameConditions := slices.Equal(old.Tags, asked.Tags) && slices.Equal(old.Excludes, asked.Excludes)
	samePlaces := len(old.Compartments) == len(both.Compartments) && len(asked.Compartments) == len(both.Compartments)
	sameTypes := slices.Equal(old.Services, asked.Services) && slices.Equal(old.Types, asked.Types)
	if oneContainsOther || sameConditions && (samePlaces || sameTypes) {
		return both
	}
	asked.Regions = both.Regions
	return asked
}

// isAsWideAs compares a scope with one that was widened from it, so the lengths of the lists are enough.
func (s Scope) isAsWideAs(widened Scope) bool {
	return len(s.Compartments) == len(widened.Compartments) &&
		len(s.Services)+len(s.Types) == len(widened.Services)+len(widened.Types) &&
		len(s.Tags) == len(widened.Tags) &&
		len(s.Excludes) == len(widened.Excludes)
}

// widenedWithResources is Widened where either names resources. Those add up with each other, and with tags.
func widenedWithResources(old, asked Scope) Scope {
	if old.IsWhole() {
		old.Regions = joined(old.Regions, asked.Regions)
		return old
	}
	both := asked
	both.Regions = joined(old.Regions, asked.Regions)
	if !old.Picks() || !asked.Picks() {
		return both
	}
	both.Resources = joined(old.Resources, asked.Resources)
	if len(asked.Tags) == 0 {
		both.Tags = old.Tags
	}
	// The filters of the new choice must not shut out the old one, and what was left out of that stays out.
	both.Compartments = eitherOf(old.Compartments, asked.Compartments)
	both.Services, both.Types = typesOfEither(old, asked)
	both.Excludes = joined(old.Excludes, asked.Excludes)
	return both
}

// Picks reports whether the filters take single objects with their parts, and not all of a place or kind.
func (s Scope) Picks() bool { return len(s.Resources)+len(s.Tags) > 0 }

// eitherOf joins two lists of alternatives. An empty list allows everything.
func eitherOf(a, b []string) []string {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	return joined(a, b)
}

func typesOfEither(a, b Scope) (services, types []string) {
	if eitherOf(slices.Concat(a.Services, a.Types), slices.Concat(b.Services, b.Types)) == nil {
		return nil, nil
	}
	return joined(a.Services, b.Services), joined(a.Types, b.Types)
}

func joined[T comparable](a, b []T) []T {
	added := slices.DeleteFunc(slices.Clone(b), func(s T) bool { return slices.Contains(a, s) })
	return append(slices.Clone(a), added...)
}

func common(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return !slices.Contains(b, s) })
}

// ScopeAround returns the narrowest filters that cover some services and compartments.
func ScopeAround(services, compartments map[string]bool, tenancy string) Scope {
	scope := Scope{Services: slices.Sorted(maps.Keys(services))}
	if !compartments[tenancy] {
		scope.Compartments = slices.Sorted(maps.Keys(compartments))
	}
	return scope
}

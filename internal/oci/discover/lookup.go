package discover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/didyoumean"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/secret"
)

// mostCandidates is how many an error lists.
const mostCandidates = 10

// candidate is a live object that --resource could mean.
type candidate struct {
	model.Choice
	// types are those that it can be listed under. There are none if tfsync does not support it.
	types []*catalog.Type
}

func candidateOf(o *catalog.Object, types []*catalog.Type) candidate {
	return candidate{types: types, Choice: model.Choice{
		Type: o.Type.Name, ID: cmp.Or(o.OCID, o.ID), Name: o.Name, Compartment: o.Compartment, Region: o.Region,
	}}
}

// findRoots looks up what --resource names, and narrows the scan to it.
func (s *scan) findRoots(choices []model.Choice) error {
	if len(choices) == 0 {
		return nil
	}
	shown := s.searchAll()
	for _, choice := range choices {
		c := &root{Choice: choice}
		if choice.AsTyped() {
			found, err := s.lookUp(strings.TrimSpace(choice.Name), shown)
			if err != nil {
				return fmt.Errorf("--resource %w", err)
			}
			c = &root{Choice: found.Choice, typed: choice.Name}
		}
		t := s.catalog.Type(c.Type)
		if t == nil || t.List == nil {
			return fmt.Errorf("the folder chooses a resource of type %s, which this release cannot list: "+
				"upgrade tfsync", c.Type)
		}
		c.types = s.catalog.TypesLike(t)
		// A copy may name a compartment that is yet to be made.
		c.compartment, _ = s.tenancy.Find(c.Compartment)
		s.roots = append(s.roots, c)
	}
	if len(s.filter.tags) == 0 {
		s.narrowing = newNarrowing(s.catalog, s.roots, shown)
		s.filter.narrowTo(s.narrowing.reached)
	}
	return nil
}

// searchAll returns what Search shows in the scope's regions, or nil if it failed in one.
func (s *scan) searchAll() []candidate {
	shown := []candidate{}
	for _, name := range s.filter.regions {
		r := s.region(name)
		if !r.list(s.catalog.Leftovers.List).whole() {
			return nil
		}
		add := func(results *catalog.List, types ...*catalog.Type) {
			for _, item := range r.list(results).items {
				c := candidateOf(s.catalog.Leftovers.Listed(name, item), types)
				c.Type = item.Text("resourceType")
				if len(types) > 0 {
					c.Type = types[0].Name
				}
				if !item.Ended {
					shown = append(shown, c)
				}
			}
		}
		add(s.catalog.Leftovers.List)
		for _, searchType := range s.catalog.SearchTypes {
			add(searchType.Results, searchType.Types...)
		}
		for _, t := range s.catalog.Types {
			if t.LongTail && t.List.Source.Shown != nil {
				add(t.List.Source.Shown, t)
			}
		}
	}
	return shown
}

// lookUp asks the lists only for what Search does not show.
func (s *scan) lookUp(text string, shown []candidate) (candidate, error) {
	all := s.inScope(text, shown)
	if !slices.ContainsFunc(meant(text, all), func(c candidate) bool { return c.types != nil }) {
		listed, failure := s.listCandidates(text, shown)
		all = append(all, s.inScope(text, listed)...)
		if len(meant(text, all)) == 0 {
			return candidate{}, s.errNoMatch(text, all, failure)
		}
	}
	switch found := meant(text, all); {
	case len(found) > 1:
		return candidate{}, fmt.Errorf("%s could be any of these; give its OCID:%s",
			secret.Redact(text), s.describe(found))
	case found[0].types == nil:
		return candidate{}, fmt.Errorf("%s is of the type %s, which cannot be exported by itself: "+
			"`tfsync types` lists those that can",
			secret.Redact(text), found[0].Type)
	case found[0].Type == catalog.CompartmentType:
		return candidate{}, fmt.Errorf("%s is a compartment: use --compartment for it", secret.Redact(text))
	default:
		return found[0], nil
	}
}

// isSmall reports whether the scope has so few compartments that it costs little to list them all.
func (s *scan) isSmall() bool {
	covered := slices.DeleteFunc(s.tenancy.places(), func(c *Compartment) bool { return !s.filter.covers(c.ID) })
	return len(covered) <= fewCompartments
}

// inScope leaves out what lies outside --compartment. An OCID needs no such help.
func (s *scan) inScope(text string, all []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(all), func(c candidate) bool {
		return c.ID != text && !s.filter.covers(c.Compartment)
	})
}

// meant returns the candidates that fit a name or OCID best.
func meant(text string, all []candidate) []candidate {
	var found []candidate
	seen := map[string]bool{}
	for _, c := range all {
		if (c.ID == text || strings.EqualFold(c.Name, text)) && (!seen[c.ID] || c.types != nil) {
			found = append(slices.DeleteFunc(found, func(other candidate) bool { return other.ID == c.ID }), c)
			seen[c.ID] = true
		}
	}
	for _, worse := range []func(candidate) bool{
		func(c candidate) bool { return c.types == nil || c.types[0].NamedAfterAnother() },
		func(c candidate) bool { return c.Name != text },
	} {
		if better := slices.DeleteFunc(slices.Clone(found), worse); len(better) > 0 {
			found = better
		}
	}
	return found
}

// listCandidates lists the types that a name or OCID can have although Search did not show it.
// It returns the error of one list that failed, if any did.
func (s *scan) listCandidates(text string, shown []candidate) (all []candidate, failure error) {
	trustSearch := shown != nil && !s.isSmall()
	// To list the children of everything would cost as much as a whole export.
	types := slices.DeleteFunc(slices.Clone(s.catalog.Types), func(t *catalog.Type) bool {
		return t.List == nil || t.List.Under != nil || t.LongTail || trustSearch && s.catalog.SearchTypeOf(t) != nil
	})
	if strings.HasPrefix(text, "ocid1.") {
		types = s.catalog.TypesOfOCID(text)
	}
	// These lists are not narrowed, so the scan proper must not find them done.
	wide := &scan{
		ctx: s.ctx, fail: s.fail, tenancy: s.tenancy, catalog: s.catalog, filter: s.filter,
		inventory: newInventory(s.tenancy, nil),
	}
	for _, name := range s.regionNames() {
		r := wide.region(name)
		each(types, func(_ int, t *catalog.Type) { r.list(t.List) })
		for _, t := range types {
			for _, o := range r.objectsOf(t) {
				// A user's capabilities have the user's OCID.
				if !o.Ended && strings.HasPrefix(cmp.Or(o.OCID, o.ID), "ocid1.") && t.Within != "{id}" {
					all = append(all, candidateOf(o, s.catalog.TypesLike(t)))
				}
			}
			if failures := r.list(t.List).failures; len(failures) > 0 {
				failure = failures[0].Err
			}
		}
	}
	return all, failure
}

func (s *scan) errNoMatch(text string, all []candidate, failure error) error {
	message := secret.Redact(text) + " matches nothing in " + strings.Join(s.filter.regions, " or ")
	if !s.filter.covers(s.tenancy.ID) {
		message += " within the chosen compartments"
	}
	if failure != nil {
		message += ", though not all could be listed (" + client.Describe(failure) + ")"
	}
	var names []string
	for _, c := range all {
		names = append(names, c.Name)
	}
	var near []candidate
	for _, name := range didyoumean.Closest(text, names, mostCandidates/2) {
		near = append(near, slices.DeleteFunc(meant(name, all), func(c candidate) bool {
			return c.types == nil || c.types[0].NamedAfterAnother()
		})...)
	}
	if len(near) > 0 {
		return fmt.Errorf("%s; did you mean one of these?%s", message, s.describe(near))
	}
	return fmt.Errorf("%s: check its spelling and --region, and give the OCID of one that is only minutes old", message)
}

// describe gives each candidate a line.
func (s *scan) describe(all []candidate) string {
	var lines []string
	for _, c := range all {
		lines = append(lines, fmt.Sprintf("%q, %s in %s (%s): %s",
			secret.Redact(c.Name), c.Type, s.tenancy.Path(c.Compartment), c.Region, c.ID))
	}
	return listOf(lines)
}

// listOf puts the lines of an error below its first.
func listOf(lines []string) string {
	if more := len(lines) - mostCandidates; more > 0 {
		lines = append(lines[:mostCandidates:mostCandidates], fmt.Sprintf("and %d more", more))
	}
	return "\n  " + strings.Join(lines, "\n  ")
}

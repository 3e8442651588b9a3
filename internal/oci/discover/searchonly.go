package discover

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

const onlyInSearch = "Search still shows it, but OCI no longer lists it"

// searchShows reports whether Search shows a live item of a list. It is false where the scan has no use for Search.
func (r *region) searchShows(l *catalog.List) bool {
	if !r.filter.searches {
		return false
	}
	for _, searchType := range r.catalog.SearchTypes {
		if searchType.Types[0].List == l {
			return slices.ContainsFunc(r.list(searchType.Results).items, func(item *catalog.Item) bool {
				return !item.Ended
			})
		}
	}
	return false
}

// objectName stands in for the OCID that the summary of a bucket lacks.
type objectName struct {
	typ          *catalog.Type
	region, name string
}

// accountForSearchOnly gives a fate to what Search shows of the listed types, and no list did.
func (s *scan) accountForSearchOnly() {
	// Search cannot say what belongs to a chosen resource.
	if s.narrowing != nil {
		return
	}
	// Search is also what can show that a service is not absent after all.
	if !s.filter.searches && len(s.inventory.Absences) == 0 {
		return
	}
	counted := map[string]bool{s.tenancy.ID: true}
	named := map[objectName]bool{}
	for _, o := range s.inventory.Objects {
		counted[o.OCID] = true
		if o.OCID == "" {
			named[objectName{o.Type, o.Region, o.Name}] = true
		}
	}
	each(s.filter.regions, func(_ int, name string) {
		r := s.region(name)
		each(s.catalog.SearchTypes, func(_ int, searchType *catalog.SearchType) {
			if !s.filter.broad && !s.filter.types[searchType.Types[0]] {
				return
			}
			each(r.list(searchType.Results).items, func(_ int, item *catalog.Item) {
				o := s.catalog.Leftovers.Listed(name, item)
				o.Type = searchType.Types[0]
				if !counted[o.ID] && !named[objectName{o.Type, name, o.Name}] {
					r.addSearchOnly(searchType, o)
				}
			})
		})
	})
}

func (r *region) addSearchOnly(searchType *catalog.SearchType, o *catalog.Object) {
	var err error
	o.Fate, o.Why, err = r.fateOfSearchOnly(searchType, o)
	if err != nil {
		o.Fate = catalog.Unreadable
		o.Why = "Search shows it, but it could not be listed: " + client.Describe(err)
	}
	r.record(func(inv *Inventory) {
		inv.SearchOnly = append(inv.SearchOnly, o)
		if err == nil {
			return
		}
		inv.Absences = slices.DeleteFunc(inv.Absences, func(a Absence) bool {
			return a.Region == o.Region && a.Why == err.Error()
		})
		// The failure is what tells status and sync that something is hidden.
		known := slices.ContainsFunc(inv.Failures, func(f Failure) bool {
			return f.Type == o.Type.Name && f.Region == o.Region && f.Compartment == o.Compartment
		})
		if !known {
			failure := Failure{Type: o.Type.Name, Region: o.Region, Compartment: o.Compartment, Err: err}
			inv.Failures = append(inv.Failures, failure)
		}
	})
}

// fateOfSearchOnly says why no list had an object, or returns the error that hid it.
func (r *region) fateOfSearchOnly(searchType *catalog.SearchType, o *catalog.Object) (catalog.Fate, string, error) {
	if why := r.filter.rejects(o, nil); why != "" {
		return catalog.Filtered, why, nil
	}
	if slices.ContainsFunc(searchType.Types, func(t *catalog.Type) bool { return !r.filter.types[t] }) {
		return catalog.Filtered, "outside the chosen types", nil
	}
	if o.Ended {
		return catalog.Terminated, whyEnded(o), nil
	}
	if err := r.hiding(searchType, o); err != nil {
		return "", "", err
	}
	gone := searchType.Fate == ""
	if searchType.Get.Op != nil {
		doc, err := r.one(searchType.Get, o.Item)
		if err != nil && !client.Denied(err) {
			return "", "", err
		}
		gone = doc == nil || ended(doc, nil)
	}
	if gone {
		return catalog.Terminated, onlyInSearch, nil
	}
	return searchType.Fate, searchType.Why, nil
}

// hiding returns the error of a list that could have held an object, or nil.
func (r *region) hiding(searchType *catalog.SearchType, o *catalog.Object) error {
	regions := []*region{r}
	if catalog.HasNoRegion(o.ID) {
		regions = append(regions, r.region(r.tenancy.HomeRegion))
	}
	for _, t := range searchType.Types {
		for _, in := range regions {
			listed := in.list(t.List)
			if err := cmp.Or(listed.absent, listed.excused); err != nil {
				return err
			}
			for _, f := range listed.failures {
				// A child can lie in another compartment than its parent.
				if f.Compartment == o.Compartment || f.under == nil || t.List.Under != nil {
					return f.Err
				}
			}
		}
	}
	if r.tenancy.Compartments[o.Compartment] == nil {
		return r.tenancy.Partial
	}
	return nil
}

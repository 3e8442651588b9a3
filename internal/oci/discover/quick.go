package discover

import (
	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// Managed returns the objects that a folder manages.
type Managed func() []*catalog.Object

// inUse says in which compartments a quick scan lists.
type inUse struct {
	// byList has an entry for each list that finds the objects of some type.
	byList map[*catalog.List]map[string]bool
	// all are the compartments that hold anything.
	all map[string]bool
}

// findInUse returns nil if Search fails: the scan is then a complete one.
func (s *scan) findInUse(managed Managed) *inUse {
	shown := s.searchAll()
	if shown == nil {
		return nil
	}
	u := &inUse{byList: map[*catalog.List]map[string]bool{}, all: map[string]bool{}}
	for _, t := range s.catalog.Types {
		for _, l := range listsOf(t) {
			u.byList[l] = map[string]bool{}
		}
	}
	for _, c := range shown {
		// Search shows each compartment as an object in its parent, which makes none of them used.
		if c.Type != catalog.CompartmentType {
			u.add(c.Compartment, c.types...)
		}
	}
	for _, o := range managed() {
		if o.Type.Name != catalog.CompartmentType {
			u.add(o.Compartment, s.catalog.Type(o.Type.Name))
		}
	}
	return u
}

func listsOf(t *catalog.Type) []*catalog.List {
	if t == nil || t.List == nil {
		return nil
	}
	return append([]*catalog.List{t.List}, t.List.Also...)
}

func (u *inUse) add(compartment string, types ...*catalog.Type) {
	u.all[compartment] = true
	for _, t := range types {
		for _, l := range listsOf(t) {
			u.byList[l][compartment] = true
		}
	}
}

// placesFor is wider for a list that other types rely on. Without it, an owner could be missed, or a fingerprint
// differ from that of a complete scan.
func (u *inUse) placesFor(l *catalog.List) map[string]bool {
	if l.Per == catalog.PerTenancy {
		return nil
	}
	if places := u.byList[l]; places != nil && !l.Everywhere && !l.ServesOthers {
		return places
	}
	return u.all
}

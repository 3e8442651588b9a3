package app

import (
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/catalog"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/state"
)

// skippedBy returns the objects that a folder leaves to other states.
func skippedBy(cat *catalog.Catalog, lock *project.Lock) map[bind.Key]bool {
	keys := map[bind.Key]bool{}
	for _, u := range lock.Unmanaged {
		if t := cat.Type(u.Type); t != nil && u.Reason == project.Skipped {
			keys[bind.KeyOf(t.Unlisted(u.Region, u.ID))] = true
		}
	}
	return keys
}

// compartmentsIn returns the compartments that a state's resources lie in.
func compartmentsIn(s *state.State) []string {
	ids := map[string]bool{}
	for _, addr := range s.Addresses() {
		entry, _ := s.Get(addr)
		ids[model.Text(entry.Attributes, "compartment_id")] = true
	}
	return slices.Sorted(maps.Keys(ids))
}

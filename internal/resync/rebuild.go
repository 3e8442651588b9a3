package resync

import (
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Rebuild returns a lock for a folder that has lost its own. Nothing is agreed with
// the cloud in it, so a sync takes state as the base, as it does for a hand-written block.
//
// The filters are lost too. They become the narrowest that cover what the code has,
// so that no sync takes in the rest of the tenancy unasked.
func Rebuild(cat *catalog.Catalog, settings project.Settings, code *hclgen.Code, s *state.State) *project.Lock {
	lock := project.NewLock(settings)
	lock.Remember(code.Estate)
	imports := code.Imports()
	services := map[string]bool{}
	compartments := map[string]bool{}
	for _, r := range code.Estate.Resources {
		t := cat.Type(r.Address.Type)
		if t == nil {
			continue
		}
		entry := &project.Entry{ID: imports[r.Address].ID, Region: r.Region, Ignore: r.Ignore, Workbook: r.Config}
		stored, held := s.Get(r.Address)
		if held {
			entry.ID = t.ImportIDOf(stored.Attributes)
			entry.StateID = model.Text(stored.Attributes, "id")
		}
		lock.Entries[r.Address] = entry
		services[t.Service] = true
		if t.Name == catalog.CompartmentType {
			compartments[entry.ID] = true
		} else {
			compartments[model.Text(stored.Attributes, "compartment_id")] = true
		}
	}
	delete(compartments, "")
	lock.Settings.Scope = project.ScopeAround(services, compartments, settings.Tenancy)
	lock.Settings.Scope.Regions = code.Estate.Regions
	return lock
}

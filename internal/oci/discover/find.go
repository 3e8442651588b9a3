package discover

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// Find returns the object with an import ID, or nil if no list had it.
func (inv *Inventory) Find(resourceType, region, id string) *catalog.Object {
	i, found := slices.BinarySearchFunc(inv.Objects, id, func(o *catalog.Object, id string) int {
		return cmp.Or(cmp.Compare(o.Type.Name, resourceType), cmp.Compare(o.Region, region), cmp.Compare(o.ID, id))
	})
	if !found {
		return nil
	}
	return inv.Objects[i]
}

// ByOCID is Find for an object of any type.
func (inv *Inventory) ByOCID(id string) *catalog.Object {
	inv.indexOnce.Do(func() {
		inv.byOCID = make(map[string]*catalog.Object, len(inv.Objects))
		for _, o := range inv.Objects {
			inv.byOCID[o.OCID] = o
		}
		delete(inv.byOCID, "")
	})
	return inv.byOCID[id]
}

// exposeGenerated gives each object the IDs of what OCI made with it.
func (inv *Inventory) exposeGenerated() {
	for _, o := range inv.Objects {
		if o.Type.ComesWith == nil || o.Ended {
			continue
		}
		if holder := inv.ByOCID(o.Within); holder != nil {
			maps.Copy(holder.Exposes, o.Type.ComesWith(o))
		}
	}
}

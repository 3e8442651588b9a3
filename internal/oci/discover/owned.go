package discover

import (
	"strings"

	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// readWhereOwnerIsUnclear replaces each item that has too few fields to tell who made it by one that has all.
// Where the read fails, the item stays as it is.
func (r *region) readWhereOwnerIsUnclear(source *catalog.DataSource, items []*catalog.Item) {
	if r.tenancy.Provider == nil {
		return
	}
	each(items, func(i int, item *catalog.Item) {
		o := source.Type.Listed(r.name, item)
		if item.Ended || !source.NeedsRead(item) || !r.filter.covers(o.Compartment) {
			return
		}
		if state, _ := r.tenancy.Provider.State(r.ctx, o); state != nil {
			items[i] = item.WithState(state)
		}
	})
}

func (v *hookView) IsOutsideTenancy(compartment string) bool {
	if v.tenancy.Compartments[compartment] != nil {
		return false
	}
	// A user who may not see the whole tree cannot tell a hidden compartment from one of another tenancy.
	return v.tenancy.Partial == nil || strings.HasPrefix(compartment, "ocid1.tenancy.")
}

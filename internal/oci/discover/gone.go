package discover

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// Find returns the object with an import ID, or nil if no list had it. One whose
// Fate is Terminated is gone.
func (inv *Inventory) Find(resourceType, region, id string) *catalog.Object {
	i, found := slices.BinarySearchFunc(inv.Objects, id, func(o *catalog.Object, id string) int {
		return cmp.Or(cmp.Compare(o.Type.Name, resourceType), cmp.Compare(o.Region, region), cmp.Compare(o.ID, id))
	})
	if !found {
		return nil
	}
	return inv.Objects[i]
}

// Doubts judges objects that the provider answered with "not found", which OCI
// also says when access is denied. It returns why each may still exist. Those
// that it leaves out are gone: their type was listed without error wherever they
// could be. Where the scan was narrower than that, it lists those types again.
func (inv *Inventory) Doubts(ctx context.Context, cat *catalog.Catalog, missing []*catalog.Object) (map[*catalog.Object]string, error) {
	doubts, wider := map[*catalog.Object]string{}, Scope{}
	parents := inv.byOCID()
	for _, o := range missing {
		if why := inv.doubt(o, parents); why != "" {
			doubts[o] = why
			// A listed object may have been deleted since, which a second look shows too.
			if o.Type.List != nil && inv.failure(o, "") == nil {
				wider.Types, wider.Regions = append(wider.Types, o.Type.Name), append(wider.Regions, o.Region)
			}
		}
	}
	if len(wider.Types) == 0 {
		return doubts, nil
	}
	wider.Types, wider.Regions = slices.Compact(slices.Sorted(slices.Values(wider.Types))), slices.Compact(slices.Sorted(slices.Values(wider.Regions)))
	again, err := inv.Tenancy.Scan(ctx, cat, wider, nil)
	if err != nil {
		return nil, err
	}
	for o := range doubts {
		if slices.Contains(wider.Types, o.Type.Name) {
			if doubts[o] = again.doubt(o, nil); doubts[o] == "" {
				delete(doubts, o)
			}
		}
	}
	return doubts, nil
}

func (inv *Inventory) byOCID() map[string]*catalog.Object {
	index := make(map[string]*catalog.Object, len(inv.Objects))
	for _, o := range inv.Objects {
		index[o.OCID] = o
	}
	delete(index, "")
	return index
}

func (inv *Inventory) doubt(o *catalog.Object, parents map[string]*catalog.Object) string {
	if listed := inv.Find(o.Type.Name, o.Region, o.ID); listed != nil {
		if listed.Fate == catalog.Terminated {
			return ""
		}
		return "OCI lists it, but this user may not read it; " + client.ReadNeeds(o.Type.Name)
	}
	if inv.Complete(o.Type.Name, o.Region) {
		return ""
	}
	// A child whose ID holds its parent's can be nowhere else.
	_, scanned := inv.whole[typeIn{o.Type.Name, o.Region}]
	for _, part := range strings.Split(o.ID, "/")[1:] {
		if p := parents[part]; p != nil && (p.Fate == catalog.Terminated || p.Fate == catalog.Wanted && scanned && inv.failure(o, p.Compartment) == nil) {
			return ""
		}
	}
	f := inv.failure(o, "")
	if f == nil {
		return "it was not found, but its type could not be listed in every compartment"
	}
	cause := f.Err.Error()
	if client.Denied(f.Err) {
		cause = "not authorised; " + client.CallNeeds(f.Err)
	}
	return fmt.Sprintf("it was not found, but could be in %s, which could not be listed: %s", inv.Tenancy.Path(f.Compartment), cause)
}

// failure returns a failed list of an object's type in a compartment, or in any if that is "".
func (inv *Inventory) failure(o *catalog.Object, compartment string) *Failure {
	for i, f := range inv.Failures {
		if f.Type == o.Type.Name && f.Region == o.Region && (compartment == "" || f.Compartment == compartment) {
			return &inv.Failures[i]
		}
	}
	return nil
}

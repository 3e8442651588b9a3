package discover

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// Inventory is what a scan saw.
type Inventory struct {
	Tenancy *Tenancy
	// Regions are those of the scope.
	Regions []string
	// Objects are sorted by type, region and ID.
	Objects []*catalog.Object
	// SearchOnly are the objects of listed types that only Search shows. Search lags, so they
	// are for the account alone, and prove nothing about a resource. They are sorted too.
	SearchOnly []*catalog.Object
	// Absences are the types whose service a region seems to lack, sorted.
	Absences []Absence
	// Failures are the lists that could not be read, sorted.
	Failures []Failure
	// Quick is set if types were listed only where Search or the folder shows them.
	Quick bool
	// NotLookedFor counts the types in scope that Search does not index, and that no filter or hint asked for.
	NotLookedFor int
	// Unmatched are the --tag, --exclude and --resource filters that matched nothing.
	Unmatched []string
	// Chosen are the scope's Resources, as the scan found them.
	Chosen []model.Choice

	// Domains holds each region's availability domains, in OCI's order.
	Domains map[string][]string
	// Namespace is the tenancy's Object Storage namespace, if anything needed it.
	Namespace string
	// Titles names OCIDs that are no object of the scan, such as images.
	Titles map[string]string
	// DisplayNames names, by OCID, all else that a reply held, in or out of scope.
	DisplayNames map[string]string

	// Listed has each type that the scan looked for. The value says whether it was listed
	// without error in every compartment. Only then does an object's absence say anything.
	Listed map[TypeIn]bool

	indexOnce sync.Once
	byOCID    map[string]*catalog.Object
}

// TypeIn is a type in a region.
type TypeIn struct{ Type, Region string }

// Failure is a list of one type that could not be read in one compartment.
type Failure struct {
	Type, Region, Compartment string
	Err                       error
	// under is the item whose children could not be listed.
	under *catalog.Item
}

// Absence is a type that was not listed, for a cause that is no fault of the run.
type Absence struct{ Type, Region, Why string }

func newInventory(t *Tenancy, regions []string) *Inventory {
	return &Inventory{
		Tenancy:      t,
		Regions:      regions,
		Domains:      map[string][]string{},
		Titles:       map[string]string{},
		DisplayNames: map[string]string{},
		Listed:       map[TypeIn]bool{},
	}
}

func (inv *Inventory) sort() {
	slices.SortFunc(inv.Objects, catalog.Compare)
	slices.SortFunc(inv.SearchOnly, catalog.Compare)
	slices.SortFunc(inv.Absences, func(a, b Absence) int {
		return cmp.Or(cmp.Compare(a.Region, b.Region), cmp.Compare(a.Type, b.Type))
	})
	path := inv.Tenancy.Path
	slices.SortFunc(inv.Failures, func(a, b Failure) int {
		return cmp.Or(cmp.Compare(path(a.Compartment), path(b.Compartment)), cmp.Compare(a.Region, b.Region),
			cmp.Compare(a.Type, b.Type), cmp.Compare(a.Err.Error(), b.Err.Error()))
	})
}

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

// dropCounted removes the leftovers that a list has accounted for after all.
func (inv *Inventory) dropCounted(leftovers *catalog.Type) {
	counted := map[string]bool{}
	for _, o := range inv.Objects {
		if o.Type != leftovers {
			counted[o.OCID] = true
		}
	}
	inv.Objects = slices.DeleteFunc(inv.Objects, func(o *catalog.Object) bool {
		return o.Type == leftovers && counted[o.OCID]
	})
}

// noteDisplayNames lets a list's name win over Search's, which may be stale.
func (inv *Inventory) noteDisplayNames(docs []client.Doc) {
	for _, doc := range docs {
		name := model.Text(doc, "displayName")
		if id := model.Text(doc, "id"); id != "" && name != "" {
			inv.DisplayNames[id] = name
		} else if id := model.Text(doc, "identifier"); id != "" && inv.DisplayNames[id] == "" {
			inv.DisplayNames[id] = name
		}
	}
}

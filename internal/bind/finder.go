package bind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
)

// Finder answers questions about a tenancy. It lists only the types that it is
// asked about, and lists or reads nothing twice.
type Finder struct {
	Catalog *catalog.Catalog
	Tenancy *discover.Tenancy
	// Reader reads one object through the provider.
	Reader func(context.Context, *catalog.Object) (*export.Live, error)
	// Phase announces a stage of the work, and returns what ends it.
	Phase func(name string) (end func())
	// RegionInCode is handed to each Locator that reads a plan.
	RegionInCode RegionInCode

	scans map[place]*discover.Inventory
	reads map[place]map[string]reading
}

type place struct{ resourceType, region string }

func placeOf(o *catalog.Object) place { return place{o.Type.Name, o.Region} }

type reading struct {
	live *export.Live
	err  error
}

// list makes sure that the types of some objects have been listed in their regions.
func (f *Finder) list(ctx context.Context, objects []*catalog.Object) error {
	types, regions := map[string]bool{}, map[string]bool{}
	for _, o := range objects {
		if o.Type.List != nil && f.scans[placeOf(o)] == nil {
			types[o.Type.Name], regions[o.Region] = true, true
		}
	}
	if len(types) == 0 {
		return nil
	}
	if err := f.CheckRegions(objects); err != nil {
		return err
	}
	defer f.Phase("Listing the tenancy")()
	inv, err := f.Tenancy.Scan(ctx, f.Catalog, discover.Scope{Regions: slices.Sorted(maps.Keys(regions)), Types: slices.Sorted(maps.Keys(types))}, nil)
	if err != nil {
		return err
	}
	f.Remember(inv, slices.Collect(maps.Keys(types)), inv.Regions)
	return nil
}

// Remember takes over a scan of some types in every compartment.
func (f *Finder) Remember(inv *discover.Inventory, types, regions []string) {
	if f.scans == nil {
		f.scans = map[place]*discover.Inventory{}
	}
	for _, name := range types {
		for _, region := range regions {
			f.scans[place{name, region}] = inv
		}
	}
}

// listed returns an object as its list has it, or nil.
func (f *Finder) listed(o *catalog.Object) *catalog.Object {
	if inv := f.scans[placeOf(o)]; inv != nil {
		return inv.Find(o.Type.Name, o.Region, o.ID)
	}
	return nil
}

// Read reads objects in parallel. Reading then has the outcome of each.
func (f *Finder) Read(ctx context.Context, objects []*catalog.Object) error {
	if err := f.CheckRegions(objects); err != nil {
		return err
	}
	if f.reads == nil {
		f.reads = map[place]map[string]reading{}
	}
	// A few types cannot be read whole without what their list says.
	byID := func(o *catalog.Object) bool { return o.Doc != nil || len(o.Type.FindBy) == 0 && !o.Type.SeedsFromList }
	if err := f.list(ctx, slices.DeleteFunc(slices.Clone(objects), byID)); err != nil {
		return err
	}
	var fresh []*catalog.Object
	for _, o := range objects {
		if !byID(o) && f.listed(o) != nil {
			o = f.listed(o)
		}
		if f.reads[placeOf(o)] == nil {
			f.reads[placeOf(o)] = map[string]reading{}
		}
		if _, done := f.reads[placeOf(o)][o.ID]; !done {
			f.reads[placeOf(o)][o.ID] = reading{}
			// A batch changes the fate of what it cannot read, and the lists must stay as seen.
			fresh = append(fresh, new(*o))
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	defer f.Phase("Reading through the provider")()
	batch := export.NewBatch(ctx, f.Reader)
	for _, o := range fresh {
		batch.Add(o)
	}
	lives, failed, err := batch.Wait()
	for _, l := range lives {
		f.reads[placeOf(l.Object)][l.Object.ID] = reading{live: l}
	}
	for o, err := range failed {
		f.reads[placeOf(o)][o.ID] = reading{err: err}
	}
	return err
}

// Reading returns what Read made of an object.
func (f *Finder) Reading(o *catalog.Object) (*export.Live, error) {
	r := f.reading(o)
	return r.live, r.err
}

func (f *Finder) reading(o *catalog.Object) reading { return f.reads[placeOf(o)][o.ID] }

// Presence is what is known of an object. Its zero value means that it exists.
type Presence struct {
	Gone bool
	// Doubt is why it is neither known to exist nor to be gone.
	Doubt string
}

// Check finds out which objects still exist. Gone means a terminal state, or
// "not found" for a type that was listed without error wherever it could be.
func (f *Finder) Check(ctx context.Context, objects []*catalog.Object) (map[*catalog.Object]Presence, error) {
	if err := f.list(ctx, objects); err != nil {
		return nil, err
	}
	found := map[*catalog.Object]Presence{}
	var unlisted []*catalog.Object
	for _, o := range objects {
		if seen := f.listed(o); seen != nil {
			found[o] = Presence{Gone: seen.Fate == catalog.Terminated}
		} else {
			unlisted = append(unlisted, o)
		}
	}
	if err := f.Read(ctx, unlisted); err != nil {
		return nil, err
	}
	missing := map[*discover.Inventory][]*catalog.Object{}
	for _, o := range unlisted {
		switch err, inv := f.reading(o).err, f.scans[placeOf(o)]; {
		case err == nil:
		case !errors.Is(err, export.ErrNotFound):
			found[o] = Presence{Doubt: err.Error()}
		case inv == nil:
			found[o] = Presence{Doubt: "it was not found, but tfsync cannot list its type to make sure"}
		default:
			missing[inv] = append(missing[inv], o)
		}
	}
	for inv, some := range missing {
		doubts, err := inv.Doubts(ctx, f.Catalog, some)
		if err != nil {
			return nil, err
		}
		for _, o := range some {
			found[o] = Presence{Gone: doubts[o] == "", Doubt: doubts[o]}
		}
	}
	return found, nil
}

// CheckTenancy refuses objects of which none lies in this tenancy: they would
// all look gone.
func (f *Finder) CheckTenancy(objects []*catalog.Object) error {
	placed := false
	for _, o := range objects {
		if f.Tenancy.Compartments[o.Compartment] != nil || f.Tenancy.Partial != nil {
			return nil
		}
		placed = placed || o.Compartment != ""
	}
	if !placed {
		return nil
	}
	return fmt.Errorf("no resource in the state lies in a compartment of tenancy %s: %s", f.Tenancy.ID, otherCredentials)
}

const otherCredentials = "choose the right credentials with --profile or --config-file"

// CheckRegions refuses objects in a region that the tenancy does not have, where
// OCI would answer as it does to a wrong key.
func (f *Finder) CheckRegions(objects []*catalog.Object) error {
	for _, o := range objects {
		if regions := f.Tenancy.Subscribed; len(regions) > 0 && !slices.Contains(regions, o.Region) {
			return fmt.Errorf("%s lies in %s, to which tenancy %s is not subscribed: %s", cmp.Or(o.ID, o.Type.Name), o.Region, f.Tenancy.ID, otherCredentials)
		}
	}
	return nil
}

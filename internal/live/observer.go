// Package live looks at the tenancy. It lists objects, reads them through the
// provider, and alone says whether one is present, gone or unknown.
package live

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
)

// ReadFunc reads one object through the provider.
type ReadFunc func(context.Context, *catalog.Object) (*export.Live, error)

// Observer is one run's view of a tenancy. It reads nothing twice, and lists a
// type a second time only to tell whether something went during the run.
type Observer struct {
	Catalog  *catalog.Catalog
	Tenancy  *discover.Tenancy
	Progress Progress
	// ConfirmDeleted is the user's word that a mass disappearance is real.
	ConfirmDeleted bool
	// Quick, if set, has Scan look only where Search or these objects show a type. What it then misses of them
	// is read one by one, and listed everywhere before it counts as gone.
	Quick discover.Managed

	read ReadFunc
	// first and second hold the scans that cover each place.
	first, second map[place]*discover.Inventory
	reads         map[identity]reading
}

// place is a type in a region, which is what one scan lists or does not.
type place struct{ resourceType, region string }

func placeOf(o *catalog.Object) place { return place{o.Type.Name, o.Region} }

// identity differs from catalog.Key in telling the types apart under which one object can be read.
type identity struct {
	place
	id string
}

func identityOf(o *catalog.Object) identity { return identity{placeOf(o), o.ID} }

// NewObserver makes no call yet.
func NewObserver(cat *catalog.Catalog, tenancy *discover.Tenancy, read ReadFunc, progress Progress) *Observer {
	return &Observer{
		Catalog:  cat,
		Tenancy:  tenancy,
		Progress: progress,
		read:     read,
		first:    map[place]*discover.Inventory{},
		second:   map[place]*discover.Inventory{},
		reads:    map[identity]reading{},
	}
}

// Scan lists a scope, and reads the objects that are worth it while the listing
// goes on. worthReading is called from many goroutines, and may be nil for none.
func (o *Observer) Scan(
	ctx context.Context, scope discover.Scope, worthReading func(*catalog.Object) bool,
) (*discover.Inventory, error) {
	listing := o.Progress.Start("Listing the tenancy")
	reads := newBatch(ctx, o.read, o.Progress)
	found := func(object *catalog.Object) {
		listing.Advance(1)
		if worthReading != nil && worthReading(object) {
			reads.add(object)
		}
	}
	inv, err := o.Tenancy.ScanQuickly(reads.ctx, o.Catalog, scope, found, o.Quick)
	listing.End()
	if err != nil {
		reads.fail(err)
	}
	if err := reads.wait(o.reads); err != nil {
		return nil, err
	}
	remember(o.first, inv)
	return inv, o.noteDeletedDuringScan(ctx, inv)
}

// remember keeps the earliest scan of a place, so that an object stays the same value for the whole run.
func remember(scans map[place]*discover.Inventory, inv *discover.Inventory) {
	for listed := range inv.Listed {
		if at := (place{listed.Type, listed.Region}); scans[at] == nil {
			scans[at] = inv
		}
	}
}

// noteDeletedDuringScan keeps what went between its list and its read from counting as unreadable.
func (o *Observer) noteDeletedDuringScan(ctx context.Context, inv *discover.Inventory) error {
	unreadable := slices.DeleteFunc(slices.Clone(inv.Objects), func(object *catalog.Object) bool {
		return object.Fate != catalog.Unreadable
	})
	found, err := o.Check(ctx, unreadable)
	for _, object := range unreadable {
		if seen := found.Of(object); seen.Presence == Gone {
			object.Fate = catalog.Terminated
			object.Why = "deleted during the run"
		}
	}
	return err
}

// List makes sure that the types of some objects have been listed in their regions.
func (o *Observer) List(ctx context.Context, objects []*catalog.Object) error {
	return o.listInto(ctx, o.first, objects)
}

// listInto lists, in every compartment, the places of some objects that scans lacks.
func (o *Observer) listInto(ctx context.Context, scans map[place]*discover.Inventory, objects []*catalog.Object) error {
	types := map[string]bool{}
	regions := map[string]bool{}
	for _, object := range objects {
		if object.Type.List != nil && scans[placeOf(object)] == nil {
			types[object.Type.Name] = true
			regions[object.Region] = true
		}
	}
	if len(types) == 0 {
		return nil
	}
	if err := o.checkRegions(objects); err != nil {
		return err
	}
	defer o.Progress.Start("Listing the tenancy").End()
	scope := discover.Scope{Regions: slices.Sorted(maps.Keys(regions)), Types: slices.Sorted(maps.Keys(types))}
	inv, err := o.Tenancy.Scan(ctx, o.Catalog, scope, nil)
	if err != nil {
		return err
	}
	remember(scans, inv)
	remember(o.first, inv)
	return nil
}

// listed returns an object as its list has it, or nil.
func (o *Observer) listed(object *catalog.Object) *catalog.Object {
	return find(o.first[placeOf(object)], object)
}

// Read reads, in parallel, those of some objects that have not been tried and
// that their list does not show to be gone or unreadable.
func (o *Observer) Read(ctx context.Context, objects []*catalog.Object) error {
	if err := o.checkRegions(objects); err != nil {
		return err
	}
	// A few types cannot be read whole without what their list says.
	needList := slices.DeleteFunc(slices.Clone(objects), func(object *catalog.Object) bool {
		return len(object.Type.FindBy) == 0 && !object.Type.SeedsFromList
	})
	if err := o.List(ctx, needList); err != nil {
		return err
	}
	reads := newBatch(ctx, o.read, o.Progress)
	for _, asked := range objects {
		// A failed read changes an object's fate, and the caller's own must stay as it is.
		object := cmp.Or(o.listed(asked), new(*asked))
		_, tried := o.reads[identityOf(object)]
		if !tried && object.Fate != catalog.Terminated && object.Fate != catalog.Unreadable {
			o.reads[identityOf(object)] = reading{}
			reads.add(object)
		}
	}
	return reads.wait(o.reads)
}

// Seen returns what is known of an object so far, with no further call.
func (o *Observer) Seen(object *catalog.Object) Observation {
	at := placeOf(object)
	return judge(object, o.reads[identityOf(object)], o.first[at], o.second[at])
}

// Check finds out which of some objects still exist. It reads those that no list has shown.
func (o *Observer) Check(ctx context.Context, objects []*catalog.Object) (Observations, error) {
	unlisted := slices.DeleteFunc(slices.Clone(objects), func(object *catalog.Object) bool {
		return o.listed(object) != nil
	})
	if err := o.Read(ctx, unlisted); err != nil {
		return nil, err
	}
	doubted := slices.DeleteFunc(slices.Clone(objects), func(object *catalog.Object) bool {
		return !worthListingAgain(o.Seen(object), o.first[placeOf(object)])
	})
	if err := o.listInto(ctx, o.second, doubted); err != nil {
		return nil, err
	}
	found := make(Observations, len(objects))
	for _, object := range objects {
		found[object.Key()] = o.Seen(object)
	}
	if o.ConfirmDeleted {
		return found, nil
	}
	return doubtMassDisappearance(found, o.Tenancy, o.scans()), nil
}

func (o *Observer) scans() []*discover.Inventory {
	distinct := map[*discover.Inventory]bool{}
	for _, scans := range []map[place]*discover.Inventory{o.first, o.second} {
		for _, inv := range scans {
			distinct[inv] = true
		}
	}
	return slices.Collect(maps.Keys(distinct))
}

// Lives returns all that the provider has read, sorted as an inventory is.
func (o *Observer) Lives() (lives []*export.Live) {
	for _, read := range o.reads {
		if read.live != nil {
			lives = append(lives, read.live)
		}
	}
	slices.SortFunc(lives, func(a, b *export.Live) int { return catalog.Compare(a.Object, b.Object) })
	return lives
}

// Inventory returns the scan that lists an object's type in its region, or nil.
func (o *Observer) Inventory(object *catalog.Object) *discover.Inventory {
	return o.first[placeOf(object)]
}

const otherCredentials = "choose the right credentials with --profile or --config-file"

// CheckTenancy refuses objects of which none lies in this tenancy: they would all look gone.
func (o *Observer) CheckTenancy(objects []*catalog.Object) error {
	placed := false
	for _, object := range objects {
		if o.Tenancy.Compartments[object.Compartment] != nil || o.Tenancy.Partial != nil {
			return o.checkRegions(objects)
		}
		placed = placed || object.Compartment != ""
	}
	if placed {
		return fmt.Errorf("no resource in the state lies in a compartment of tenancy %s: %s",
			o.Tenancy.ID, otherCredentials)
	}
	return o.checkRegions(objects)
}

// checkRegions refuses objects in a region that the tenancy does not have, where
// OCI would answer as it does to a wrong key.
func (o *Observer) checkRegions(objects []*catalog.Object) error {
	for _, object := range objects {
		if regions := o.Tenancy.Subscribed; len(regions) > 0 && !slices.Contains(regions, object.Region) {
			return fmt.Errorf("%s lies in %s, to which tenancy %s is not subscribed: %s",
				cmp.Or(object.ID, object.Type.Name), object.Region, o.Tenancy.ID, otherCredentials)
		}
	}
	return nil
}

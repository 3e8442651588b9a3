package adopt

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Fate is what becomes of an old entry.
type Fate string

// Each entry has one of these.
const (
	Taken     Fate = "taken"
	Recreated Fate = "recreated" // taken, as the object that replaced its own
	Gone      Fate = "gone"
	Foreign   Fate = "other provider"
	Ambiguous Fate = "ambiguous"
	// Unsupported entries, and Unknown ones, stay with the old state.
	Unsupported Fate = "unsupported"
	Unknown     Fate = "unknown"
)

// Entry is one resource of an old state.
type Entry struct {
	// From is the source's path.
	From string        `json:"from"`
	Old  model.Address `json:"old"`
	// New is set once the new folder's addresses are known.
	New  model.Address `json:"new,omitzero"`
	Fate Fate          `json:"fate"`
	Why  string        `json:"why,omitempty"`

	Live   *export.Live `json:"-"`
	source *Source
	object *catalog.Object
}

// Stored returns the entry as the new folder records it.
func (e *Entry) Stored(dir string) (stored Entry, err error) {
	stored = *e
	stored.From, err = e.source.Way(dir)
	return stored, err
}

// Take reads from OCI the objects that the sources manage. It returns an inventory in which only
// those are wanted, and an entry for each old resource. The region is that of the credentials.
func Take(
	ctx context.Context, observer *live.Observer, sources []*Source, region string,
) (*discover.Inventory, []*Entry, error) {
	entries, located := locate(observer, sources, region)
	objects := objectsOf(located)
	if len(objects) == 0 {
		return nil, nil, errors.New("those states hold no OCI resource that tfsync can take over")
	}
	if err := observer.CheckTenancy(objects); err != nil {
		return nil, nil, err
	}
	inv, err := observer.Scan(ctx, scopeOf(observer.Catalog, objects, region), nil)
	if err != nil {
		return nil, nil, err
	}
	listed := map[catalog.Key]*catalog.Object{}
	for _, o := range inv.Objects {
		listed[o.Key()] = o
	}
	for _, e := range located {
		// The listed one has the right type for a VCN's default, whichever the old code used.
		e.object = cmp.Or(listed[e.object.Key()], e.object)
	}
	if err := observer.Read(ctx, objectsOf(located)); err != nil {
		return nil, nil, err
	}
	if err := findLive(ctx, observer, located); err != nil {
		return nil, nil, err
	}
	return adoptedInventory(inv, listed, entries), entries, nil
}

// locate returns an entry for each old resource, and those among them that stand for an OCI object.
func locate(observer *live.Observer, sources []*Source, region string) (entries, located []*Entry) {
	for _, s := range sources {
		locator := bind.NewLocator(observer.Catalog, s.State, nil, observer.Tenancy.HomeRegion, s.Region(region))
		for _, addr := range s.State.Addresses() {
			e := &Entry{From: s.Path, Old: addr, Fate: Taken, source: s}
			entries = append(entries, e)
			switch t := observer.Catalog.Type(addr.Type); {
			case !state.IsOCI(addr):
				e.setFate(Foreign, addr.Type+" is no OCI resource")
			case t != nil && t.Unsupported != "":
				e.setFate(Unsupported, t.Unsupported)
			default:
				stored, _ := s.State.Get(addr)
				e.object = locator.Object(stored)
				located = append(located, e)
			}
		}
	}
	return entries, located
}

func (e *Entry) setFate(fate Fate, why string) {
	e.Fate = fate
	e.Why = why
}

func objectsOf(entries []*Entry) []*catalog.Object {
	objects := make([]*catalog.Object, len(entries))
	for i, e := range entries {
		objects[i] = e.object
	}
	return objects
}

// scopeOf covers the objects' types, in the regions that hold any. Identity is listed
// at home in any case, so it does not bring that region in.
func scopeOf(cat *catalog.Catalog, objects []*catalog.Object, first string) (scope discover.Scope) {
	families := map[string]bool{}
	regions := map[string]bool{}
	for _, o := range objects {
		families[o.Key().Type] = true
		if !o.Type.Global() {
			regions[o.Region] = true
		}
	}
	for _, t := range cat.Types {
		if t.List != nil && (families[t.Unlisted("", "").Key().Type] || t.Name == catalog.CompartmentType) {
			scope.Types = append(scope.Types, t.Name)
		}
	}
	if regions[first] || len(regions) == 0 {
		scope.Regions = []string{first}
	}
	delete(regions, first)
	scope.Regions = append(scope.Regions, slices.Sorted(maps.Keys(regions))...)
	return scope
}

// findLive gives each entry its object, or the one that took its place.
func findLive(ctx context.Context, observer *live.Observer, entries []*Entry) error {
	observed, err := observer.Check(ctx, objectsOf(entries))
	if err != nil {
		return err
	}
	var held []project.Unmanaged
	var wants []bind.Want
	// Two states can hold one object, which then has one successor.
	stale := map[catalog.Key]string{}
	for _, e := range entries {
		key := e.object.Key()
		held = append(held, project.Unmanaged{Type: key.Type, Region: key.Region, ID: key.ID})
		if observed[key].MayBeReplaced() && stale[key] == "" {
			stored, _ := e.source.State.Get(e.Old)
			stale[key] = e.Old.String() + " in " + e.From
			wants = append(wants, bind.Want{Key: stale[key], Object: e.object, Attributes: stored.Attributes})
		}
	}
	found, err := bind.Find(ctx, observer, bind.NewHolders(bind.Claims{Unmanaged: held}), wants)
	for _, e := range entries {
		e.setLive(observed.Of(e.object), found[stale[e.object.Key()]])
	}
	return err
}

func (e *Entry) setLive(seen live.Observation, successor bind.Found) {
	switch doubt := successor.Doubt; {
	case seen.Live != nil:
		e.Live = seen.Live
	case successor.Live != nil:
		e.Live = successor.Live
		e.setFate(Recreated, strings.Join(successor.Evidence, "; "))
	case doubt != nil && doubt.Unseen:
		e.setFate(Unknown, doubt.Reason)
	case doubt != nil:
		e.setFate(Ambiguous, strings.TrimSuffix(doubt.Reason+": "+strings.Join(doubt.Candidates, ", "), ": "))
	case seen.Presence == live.Gone:
		e.setFate(Gone, cmp.Or(seen.Why, "its object was deleted"))
	case e.object.Type.List == nil || seen.Object.Fate == catalog.Unsupported:
		e.setFate(Unsupported, seen.Why)
	default:
		e.setFate(Unknown, seen.Why)
	}
}

// adoptedInventory marks the adopted objects as wanted, and all others as filtered out.
func adoptedInventory(
	inv *discover.Inventory, listed map[catalog.Key]*catalog.Object, entries []*Entry,
) *discover.Inventory {
	// A list that failed matters only through the entries that it left in doubt.
	inv.Failures = nil
	inv.SearchOnly = nil
	inv.Objects = slices.DeleteFunc(inv.Objects, func(o *catalog.Object) bool { return o.Fate != catalog.Wanted })
	kept := map[*catalog.Object]bool{}
	for _, o := range inv.Objects {
		o.Fate = catalog.Filtered
		o.Why = "in none of the old states"
		kept[o] = true
	}
	for _, e := range entries {
		var o *catalog.Object
		switch {
		case e.Live != nil:
			o = cmp.Or(listed[e.Live.Object.Key()], e.Live.Object)
			o.Fate = catalog.Wanted
			o.Why = ""
			e.Live.Object = o
			e.Live.Label = cmp.Or(e.Live.Label, labelOf(e.Old))
		case e.Fate == Unknown:
			o = e.object
			o.Fate = catalog.Unreadable
			o.Why = e.Why
		}
		if o != nil && !kept[o] {
			inv.Objects = append(inv.Objects, o)
			kept[o] = true
		}
	}
	slices.SortFunc(inv.Objects, catalog.Compare)
	return inv
}

// labelOf is what the user called a resource: its for_each keys, or else the
// names of its module and block.
func labelOf(addr model.Address) string {
	var keys, names []string
	note := func(name string, key any) {
		switch key := key.(type) {
		case string:
			keys = append(keys, key)
		case int:
			// count is mostly a switch, so its first instance needs no number.
			if key > 0 {
				name += "_" + strconv.Itoa(key)
				if len(keys) > 0 {
					keys[len(keys)-1] += "_" + strconv.Itoa(key)
				}
			}
		}
		if name != "this" || len(names) == 0 {
			names = append(names, name)
		}
	}
	for _, call := range addr.Calls() {
		note(call.Name, call.Key)
	}
	note(addr.Name, addr.Key)
	if len(keys) == 0 {
		keys = names
	}
	return strings.Join(slices.Compact(keys), "_")
}

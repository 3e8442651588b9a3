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
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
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

// Take reads afresh what the sources manage. In the inventory just those objects
// are wanted, or else unreadable. The region is that of the credentials.
func Take(ctx context.Context, finder *bind.Finder, sources []*Source, region string) (*discover.Inventory, []*Entry, error) {
	entries, open := locate(finder, sources, region)
	objects := objectsOf(open)
	if len(objects) == 0 {
		return nil, nil, errors.New("those states hold no OCI resource that tfsync can take over")
	}
	if err := cmp.Or(finder.CheckTenancy(objects), finder.CheckRegions(objects)); err != nil {
		return nil, nil, err
	}
	inv, err := scan(ctx, finder, objects, region)
	if err != nil {
		return nil, nil, err
	}
	listed := map[catalog.Key]*catalog.Object{}
	for _, o := range inv.Objects {
		listed[o.Key()] = o
	}
	for _, e := range open {
		// The listed one has the right type for a VCN's default, whichever the old code used.
		e.object = cmp.Or(listed[e.object.Key()], e.object)
	}
	if err := follow(ctx, finder, open); err != nil {
		return nil, nil, err
	}
	open = slices.DeleteFunc(open, func(e *Entry) bool { return e.Fate != Taken })
	if err := finder.Read(ctx, objectsOf(open)); err != nil {
		return nil, nil, err
	}
	for _, e := range open {
		if e.Live, err = finder.Reading(e.object); err != nil {
			if e.Fate, e.Why = Unknown, err.Error(); e.object.Type.List == nil {
				e.Fate = Unsupported
			}
		}
	}
	settle(inv, listed, entries)
	return inv, entries, nil
}

func locate(finder *bind.Finder, sources []*Source, region string) (entries, open []*Entry) {
	for _, s := range sources {
		locator := bind.NewLocator(finder.Catalog, s.State, finder.Tenancy.HomeRegion, region)
		for _, addr := range s.State.Addresses() {
			e := &Entry{From: s.Path, Old: addr, Fate: Taken, source: s}
			entries = append(entries, e)
			if t := finder.Catalog.Type(addr.Type); !state.IsOCI(addr) {
				e.Fate, e.Why = Foreign, addr.Type+" is no OCI resource"
			} else if t != nil && t.Unsupported != "" {
				e.Fate, e.Why = Unsupported, t.Unsupported
			} else {
				stored, _ := s.State.Get(addr)
				e.object, open = locator.Object(stored), append(open, e)
			}
		}
	}
	return entries, open
}

func objectsOf(entries []*Entry) []*catalog.Object {
	objects := make([]*catalog.Object, len(entries))
	for i, e := range entries {
		objects[i] = e.object
	}
	return objects
}

// scan lists the objects' types, in the regions that hold any. Identity is listed
// at home in any case, so it does not bring that region in.
func scan(ctx context.Context, finder *bind.Finder, objects []*catalog.Object, first string) (*discover.Inventory, error) {
	families, regions, home := map[string]bool{}, map[string]bool{}, finder.Tenancy.HomeRegion
	for _, o := range objects {
		if families[o.Key().Type] = true; !o.Type.Global() {
			regions[o.Region] = true
		}
	}
	var scope discover.Scope
	for _, t := range finder.Catalog.Types {
		if t.List != nil && (families[t.Unlisted("", "").Key().Type] || t.Name == catalog.CompartmentType) {
			scope.Types = append(scope.Types, t.Name)
		}
	}
	if regions[first] || len(regions) == 0 {
		scope.Regions = []string{first}
	}
	delete(regions, first)
	scope.Regions = append(scope.Regions, slices.Sorted(maps.Keys(regions))...)
	defer finder.Phase("Listing the tenancy")()
	inv, err := finder.Tenancy.Scan(ctx, finder.Catalog, scope, nil)
	if err == nil {
		finder.Remember(inv, scope.Types, append(slices.Clip(scope.Regions), home))
	}
	return inv, err
}

// follow finds the entries whose objects are gone, and what took their places.
func follow(ctx context.Context, finder *bind.Finder, entries []*Entry) error {
	presence, err := finder.Check(ctx, objectsOf(entries))
	if err != nil {
		return err
	}
	held, stale := map[catalog.Key]bool{}, map[catalog.Key]string{}
	var wants []bind.Want
	for _, e := range entries {
		key := e.object.Key()
		switch p := presence[e.object]; {
		case p.Doubt != "" && e.object.Type.List == nil:
			e.Fate, e.Why = Unsupported, p.Doubt
		case p.Doubt != "":
			e.Fate, e.Why = Unknown, p.Doubt
		case p.Gone && stale[key] == "":
			stored, _ := e.source.State.Get(e.Old)
			stale[key] = e.Old.String() + " in " + e.From
			wants = append(wants, bind.Want{Key: stale[key], Object: e.object, Attributes: stored.Attributes})
		}
		held[key] = true
	}
	found, err := finder.Match(ctx, wants, func(key catalog.Key) bool { return held[key] })
	for _, e := range entries {
		switch f := found[stale[e.object.Key()]]; {
		case stale[e.object.Key()] == "":
		case f.Live != nil:
			e.Fate, e.Live, e.Why = Recreated, f.Live, strings.Join(f.Evidence, "; ")
		case f.Ambiguous != nil:
			e.Fate, e.Why = Ambiguous, strings.TrimSuffix(f.Ambiguous.Reason+": "+strings.Join(f.Ambiguous.Candidates, ", "), ": ")
		case f.Doubt != "":
			e.Fate, e.Why = Unknown, f.Doubt
		default:
			e.Fate, e.Why = Gone, "its object was deleted"
		}
	}
	return err
}

// settle makes the inventory an account of the adoption.
func settle(inv *discover.Inventory, listed map[catalog.Key]*catalog.Object, entries []*Entry) {
	// A list that failed matters only through the entries that it left in doubt.
	inv.Failures = nil
	inv.Sighted = nil
	inv.Objects = slices.DeleteFunc(inv.Objects, func(o *catalog.Object) bool { return o.Fate != catalog.Wanted })
	kept := map[*catalog.Object]bool{}
	for _, o := range inv.Objects {
		o.Fate, o.Why, kept[o] = catalog.Filtered, "in none of the old states", true
	}
	for _, e := range entries {
		var o *catalog.Object
		switch {
		case e.Live != nil:
			o = cmp.Or(listed[e.Live.Object.Key()], e.Live.Object)
			o.Fate, o.Why, e.Live.Object = catalog.Wanted, "", o
			e.Live.Label = cmp.Or(e.Live.Label, labelOf(e.Old))
		case e.Fate == Unknown:
			o = e.object
			o.Fate, o.Why = catalog.Unreadable, e.Why
		}
		if o != nil && !kept[o] {
			inv.Objects, kept[o] = append(inv.Objects, o), true
		}
	}
	slices.SortFunc(inv.Objects, func(a, b *catalog.Object) int {
		return cmp.Or(cmp.Compare(a.Type.Name, b.Type.Name), cmp.Compare(a.Region, b.Region), cmp.Compare(a.ID, b.ID))
	})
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
	if note(addr.Name, addr.Key); len(keys) == 0 {
		keys = names
	}
	return strings.Join(slices.Compact(keys), "_")
}

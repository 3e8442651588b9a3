package bind

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/schema"
)

// Want is a resource without an object.
type Want struct {
	// Key is unique among the wants.
	Key string
	// Object has the type and the region.
	Object *catalog.Object
	// Attributes are those of its stale entry, or those that a plan would create.
	Attributes model.Object
}

// Found is the outcome for one want. With no field set, nothing fits it.
type Found struct {
	Live     *export.Live
	Evidence []string
	// Ambiguous is set where the choice is the user's.
	Ambiguous *merge.Doubt
	// Doubt is why its object may exist unseen.
	Doubt string
}

// Match finds the live object that stands for each want, among those that are
// not taken.
func (f *Finder) Match(ctx context.Context, wants []Want, taken func(catalog.Key) bool) (map[string]Found, error) {
	schemas := schema.Embedded()
	wants = slices.DeleteFunc(slices.Clone(wants), func(w Want) bool { return w.Object.Type.List == nil || schemas(w.Object.Type.Name) == nil })
	objects, wanted, byPlace := make([]*catalog.Object, len(wants)), make([]merge.Item, len(wants)), map[place][]merge.Item{}
	for i, w := range wants {
		o := w.Object
		objects[i], wanted[i] = o, export.Describe(o.Type, schemas(o.Type.Name), w.Key, o.Region, w.Attributes)
		byPlace[placeOf(o)] = append(byPlace[placeOf(o)], wanted[i])
	}
	if err := f.list(ctx, objects); err != nil {
		return nil, err
	}
	var candidates []*catalog.Object
	for at, items := range byPlace {
		candidates = append(candidates, candidatesFor(f.scans[at], at, items, taken)...)
	}
	if err := f.Read(ctx, candidates); err != nil {
		return nil, err
	}
	lives, unread := map[string]*export.Live{}, map[place]string{}
	var live []merge.Item
	for _, o := range candidates {
		r := f.reading(o)
		if r.err != nil {
			unread[placeOf(o)] = fmt.Sprintf("%s may be its object, but cannot be read: %v", o.ID, r.err)
			continue
		}
		item := r.live.Item(schemas(o.Type.Name))
		if lives[item.Key] != nil {
			item.Key += " in " + o.Region // buckets of one name in two regions
		}
		live, lives[item.Key] = append(live, item), r.live
	}
	matches, err := merge.Match(wanted, live, nil)
	if err != nil {
		return nil, err
	}
	found := make(map[string]Found, len(wants))
	for _, w := range wants {
		pair, paired := matches.Pairs[w.Key]
		switch doubt, doubted := matches.Doubts[w.Key]; {
		case unread[placeOf(w.Object)] != "":
			found[w.Key] = Found{Doubt: unread[placeOf(w.Object)]}
		case paired:
			found[w.Key] = Found{Live: lives[pair.Key], Evidence: pair.Evidence}
		case doubted:
			found[w.Key] = Found{Ambiguous: &doubt}
		default:
			found[w.Key] = Found{Doubt: hidden(f.scans[placeOf(w.Object)], w)}
		}
	}
	return found, nil
}

// candidatesFor picks the objects that are worth a read. A type that is known by
// name needs only its namesakes, and only those may be something that OCI owns.
func candidatesFor(inv *discover.Inventory, at place, items []merge.Item, taken func(catalog.Key) bool) (candidates []*catalog.Object) {
	signs := map[string]bool{}
	for _, item := range items {
		signs[item.Name] = true
		for mark := range maps.Values(item.Marks) {
			signs[mark] = signs[mark] || mark != ""
		}
	}
	for _, o := range inv.Objects {
		if placeOf(o) != at || o.Fate == catalog.Terminated || taken(o.Key()) {
			continue
		}
		fits := slices.ContainsFunc([]string{o.Text("displayName"), o.Text("name"), o.Exposes["boot_volume_id"]}, func(sign string) bool {
			return sign != "" && signs[sign]
		})
		if fits && o.Type.KnownBy == nil || o.Fate != catalog.Owned && (signs[""] || o.Type.KnownBy != nil || o.Name == "") {
			candidates = append(candidates, o)
		}
	}
	return candidates
}

// hidden names a failed list that could have held a want's object. A denied
// compartment counts only if it is the want's own.
func hidden(inv *discover.Inventory, w Want) string {
	for _, failure := range inv.Failures {
		if (place{failure.Type, failure.Region}) == placeOf(w.Object) &&
			(!client.Denied(failure.Err) || failure.Compartment == model.Text(w.Attributes, "compartment_id")) {
			return fmt.Sprintf("its object could be in %s, which could not be listed: %v", inv.Tenancy.Path(failure.Compartment), failure.Err)
		}
	}
	return ""
}

package bind

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/schema"
)

// Find is Match for a run that has not read the whole tenancy. It lists the
// wants' types, and reads only the objects that might fit.
func Find(ctx context.Context, observer *live.Observer, holders *Holders, wants []Want) (map[string]Found, error) {
	return FindChosen(ctx, observer, holders, wants, nil)
}

// FindChosen is Find with the user's own choices, from a want's key to an ID.
func FindChosen(
	ctx context.Context, observer *live.Observer, holders *Holders, wants []Want, binds map[string]string,
) (map[string]Found, error) {
	schemas := schema.Embedded()
	listable := slices.DeleteFunc(slices.Clone(wants), func(w Want) bool {
		return w.Object.Type.List == nil || schemas(w.Object.Type.Name) == nil
	})
	var objects []*catalog.Object
	for _, w := range listable {
		objects = append(objects, w.Object)
	}
	if err := observer.List(ctx, objects); err != nil {
		return nil, err
	}
	likely := likelyObjects(schemas, observer, holders, listable, slices.Collect(maps.Values(binds)))
	if err := observer.Read(ctx, likely); err != nil {
		return nil, err
	}
	var candidates []live.Observation
	for _, o := range likely {
		candidates = append(candidates, observer.Seen(o))
	}
	matches, err := Match(schemas, listable, candidates, binds)
	if err != nil {
		return nil, err
	}
	for _, w := range listable {
		if _, settled := matches.Found[w.Key]; !settled {
			matches.Found[w.Key] = withoutMatch(observer.Inventory(w.Object), holders, w, w.item(schemas).Name)
		}
	}
	byArguments, err := findByArguments(ctx, observer, holders, wants)
	maps.Copy(matches.Found, byArguments)
	return matches.Found, err
}

// likelyObjects picks the objects that are worth a read. A type that is known by
// name needs only its namesakes, and only those may be something that OCI owns.
func likelyObjects(
	schemas schema.Source, observer *live.Observer, holders *Holders, wants []Want, chosenIDs []string,
) (likely []*catalog.Object) {
	clues := map[discover.TypeIn]map[string]bool{}
	var scans []*discover.Inventory
	for _, w := range wants {
		at := discover.TypeIn{Type: w.Object.Type.Name, Region: w.Object.Region}
		if clues[at] == nil {
			clues[at] = map[string]bool{}
		}
		for _, clue := range w.item(schemas).clues() {
			clues[at][clue] = true
		}
		if inv := observer.Inventory(w.Object); inv != nil && !slices.Contains(scans, inv) {
			scans = append(scans, inv)
		}
	}
	for _, inv := range scans {
		for _, o := range inv.Objects {
			wanted := clues[discover.TypeIn{Type: o.Type.Name, Region: o.Region}]
			_, held := holders.Of(o)
			if wanted == nil || held || o.Fate == catalog.Terminated || observer.Inventory(o) != inv {
				continue
			}
			if mightFit(o, wanted) || slices.Contains(chosenIDs, o.ID) || slices.Contains(chosenIDs, o.OCID) {
				likely = append(likely, o)
			}
		}
	}
	return likely
}

// clues are the values by which a list alone shows that an object might fit. A want without a name has "".
func (i item) clues() []string {
	var clues []string
	for _, unique := range i.Unique {
		clues = append(clues, unique.Values...)
	}
	clues = slices.AppendSeq(clues, maps.Values(i.Marks))
	return append(slices.DeleteFunc(clues, func(clue string) bool { return clue == "" }), i.Name)
}

func mightFit(o *catalog.Object, clues map[string]bool) bool {
	own := append([]string{o.Text("displayName"), o.Text("name"), o.OCID, o.Within}, o.ListedMarks()...)
	shares := slices.ContainsFunc(own, func(clue string) bool { return clue != "" && clues[clue] })
	if shares && o.Type.KnownBy == nil {
		return true
	}
	return o.Fate != catalog.Owned && (clues[""] || o.Type.KnownBy != nil || o.Name == "")
}

// withoutMatch looks for why a want may have an object all the same: a list that
// failed, or a deposed namesake. A denied compartment counts only if it is the want's own.
func withoutMatch(inv *discover.Inventory, holders *Holders, w Want, name string) Found {
	if inv == nil {
		return Found{}
	}
	for _, f := range inv.Failures {
		sameType := f.Type == w.Object.Type.Name && f.Region == w.Object.Region
		if sameType && (!client.Denied(f.Err) || f.Compartment == model.Text(w.Attributes, "compartment_id")) {
			place := inv.Tenancy.Path(f.Compartment)
			reason := fmt.Sprintf("its object could be in %s, which could not be listed: %v", place, f.Err)
			return Found{Doubt: &Doubt{Reason: reason, Unseen: true}}
		}
	}
	for key, holder := range holders.deposed {
		o := inv.Find(w.Object.Type.Name, w.Object.Region, key.ID)
		if o != nil && o.Fate != catalog.Terminated && o.Name == name {
			return Found{Deposed: howToKeepDeposed(o.ID, holder)}
		}
	}
	return Found{}
}

func howToKeepDeposed(id string, holder Holder) string {
	return fmt.Sprintf("%s is %s: to keep it, `state rm` that address and run this again", id, holder)
}

// findByArguments looks for the wants whose arguments spell their import ID.
func findByArguments(
	ctx context.Context, observer *live.Observer, holders *Holders, wants []Want,
) (map[string]Found, error) {
	objects := map[string]*catalog.Object{}
	for _, w := range wants {
		id, _ := catalog.ImportIDFromArguments(w.Object.Type.Name, w.Attributes)
		o := w.Object.Type.Unlisted(w.Object.Region, id)
		if _, held := holders.Of(o); id != "" && !held {
			objects[w.Key] = o
		}
	}
	if err := observer.Read(ctx, slices.Collect(maps.Values(objects))); err != nil {
		return nil, err
	}
	found := map[string]Found{}
	for _, w := range wants {
		if objects[w.Key] == nil {
			continue
		}
		switch seen := observer.Seen(objects[w.Key]); {
		case seen.NotFound:
		case seen.Live == nil:
			found[w.Key] = Found{Doubt: &Doubt{Reason: seen.Why, Unseen: true}}
		case len(merge.Edits(seen.Live.Schema, seen.Live.State, &model.Resource{Config: w.Attributes}, nil)) == 0:
			found[w.Key] = Found{Live: seen.Live, Evidence: []string{"it is as the code would make it"}}
		}
	}
	return found, nil
}

// notLookedFor says why Find cannot tell whether a want's object exists, or is "".
func notLookedFor(w Want) string {
	t := w.Object.Type
	block := schema.Embedded()(t.Name)
	if _, derivable := catalog.ImportIDFromArguments(t.Name, w.Attributes); derivable {
		return ""
	}
	if t.List == nil || block == nil {
		return "tfsync cannot list its type"
	}
	i := describe(w.Object, block, w.Key, w.Attributes)
	hasNameArgument := block.Fields["display_name"] != nil || block.Fields["name"] != nil
	hasName := t.KnownBy == nil && block.Fields[defaultOf] == nil && hasNameArgument
	// Nothing can exist under a parent that does not.
	if hasName && i.Name == "" && len(i.Unique) == 0 && !slices.Contains(i.Place.Values, "") {
		return "the plan does not know its name"
	}
	return ""
}

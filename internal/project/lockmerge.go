package project

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// MergeLocks merges two branches' lock files, which both started from base. Clashes
// name the addresses that the two gave to different objects. There prefer says which stays.
func MergeLocks(base, ours, theirs *Lock, prefer merge.Side) (merged *Lock, clashes []string, err error) {
	if a, b := ours.Settings.Tenancy, theirs.Settings.Tenancy; a != b && a != "" && b != "" {
		return nil, nil, fmt.Errorf("the two sides belong to different tenancies, %s and %s: "+
			"keep one with git checkout", a, b)
	}
	if merged, err = mergeSettings(base, ours, theirs); err != nil {
		return nil, nil, err
	}
	var otherClashes []string
	merged.Entries, clashes = mergeByAddress(base.Entries, ours.Entries, theirs.Entries, prefer)
	merged.Others, otherClashes = mergeByAddress(base.Others, ours.Others, theirs.Others, prefer)
	return merged, append(clashes, otherClashes...), nil
}

func mergeByAddress(base, ours, theirs map[model.Address]*Entry, prefer merge.Side) (
	merged map[model.Address]*Entry, clashes []string,
) {
	merged = map[model.Address]*Entry{}
	addresses := slices.Concat(slices.Collect(maps.Keys(ours)), slices.Collect(maps.Keys(theirs)))
	slices.SortFunc(addresses, model.Address.Compare)
	for _, addr := range slices.Compact(addresses) {
		was := base[addr]
		our := ours[addr]
		their := theirs[addr]
		entry, settled := changedSide(was, our, their)
		switch {
		case settled:
		case our == nil || their == nil:
			// If its code has gone too, the next sync drops the entry.
			entry = cmp.Or(our, their)
		case was == nil && our.ID != "" && their.ID != "" && our.ID != their.ID:
			clashes = append(clashes, fmt.Sprintf("%s is %s in ours, and %s in theirs", addr, our.ID, their.ID))
			entry = our
			if prefer == merge.Theirs {
				entry = their
			}
		default:
			entry = mergeEntries(schema.Embedded()(addr.Type), cmp.Or(was, &Entry{}), our, their)
		}
		if entry != nil {
			merged[addr] = entry
		}
	}
	return merged, clashes
}

// changedSide returns the value of the side that changed it. If both did so differently, it returns ours and false.
func changedSide[T any](base, ours, theirs T) (T, bool) {
	if reflect.DeepEqual(base, ours) {
		return theirs, true
	}
	return ours, reflect.DeepEqual(base, theirs) || reflect.DeepEqual(ours, theirs)
}

func mergeEntries(block *schema.Block, base, ours, theirs *Entry) *Entry {
	entry := *ours
	if ours.ID == base.ID {
		entry.ID = theirs.ID
		entry.StateID = theirs.StateID
	}
	entry.Ignore, _ = changedSide(base.Ignore, ours.Ignore, theirs.Ignore)
	entry.Guards = ours.Guards.Gained(base.Guards, theirs.Guards)
	entry.Exposed, _ = changedSide(base.Exposed, ours.Exposed, theirs.Exposed)
	entry.Cloud = mergeConfigs(block, base.Cloud, ours.Cloud, theirs.Cloud)
	entry.setRow(mergeConfigs(block, base.row(), ours.row(), theirs.row()))

	// A fingerprint vouches for one side's values. Without one, the next run reads the object.
	switch {
	case reflect.DeepEqual(ours.Cloud, base.Cloud) && ours.Fingerprint == base.Fingerprint:
		entry.Fingerprint = theirs.Fingerprint
	case reflect.DeepEqual(theirs.Cloud, base.Cloud) && theirs.Fingerprint == base.Fingerprint:
	default:
		entry.Fingerprint = ""
	}
	return &entry
}

// mergeConfigs keeps the old value of an argument that the sides dispute. Whichever
// the code then has, a sync takes it for an edit, and compares it with the cloud.
func mergeConfigs(block *schema.Block, base, ours, theirs model.Object) model.Object {
	if config, settled := changedSide(base, ours, theirs); settled {
		return config
	} else if ours == nil {
		return theirs
	} else if theirs == nil {
		return ours
	}
	of := func(config model.Object) *model.Resource { return &model.Resource{Config: config} }
	merged := merge.Merge(block, of(base), of(theirs), of(ours), merge.Options{Literal: true})
	config := merged.Resource.Config
	for _, conflict := range merged.Conflicts {
		at := conflict.Path
		// An index may lead to another element on each side.
		if i := slices.IndexFunc(at, func(step any) bool { _, isIndex := step.(int); return isIndex }); i >= 0 {
			at = at[:i]
		}
		config = at.Set(config, at.Get(base))
	}
	return config
}

// mergeSettings merges all but the entries. It goes through JSON so as to cover every setting.
func mergeSettings(base, ours, theirs *Lock) (*Lock, error) {
	var documents [3]any
	for i, lock := range []*Lock{base, ours, theirs} {
		text, err := json.Marshal(lock)
		if err = errors.Join(err, json.Unmarshal(text, &documents[i])); err != nil {
			return nil, err
		}
	}
	merged := NewLock(Settings{})
	text, err := json.Marshal(mergeJSON(documents[0], documents[1], documents[2]))
	if err = errors.Join(err, json.Unmarshal(text, merged)); err != nil {
		return nil, err
	}
	// An empty list of filters is the widest, so they do not merge as lists do.
	scope, settled := changedSide(base.Settings.Scope, ours.Settings.Scope, theirs.Settings.Scope)
	if !settled && theirs.Settings.Scope.IsWhole() {
		scope = Widened(theirs.Settings.Scope, scope)
	} else if !settled {
		scope = Widened(scope, theirs.Settings.Scope)
	}
	merged.Settings.Scope = scope
	return merged, nil
}

// mergeJSON merges objects by key and lists as sets. Of two different values, ours stays.
func mergeJSON(base, ours, theirs any) any {
	if v, settled := changedSide(base, ours, theirs); settled {
		return v
	}
	switch cmp.Or(reflect.TypeOf(ours), reflect.TypeOf(theirs)).Kind() {
	case reflect.Map:
		merged := model.Object{}
		for _, side := range []any{ours, theirs} {
			object, _ := side.(model.Object)
			for key := range object {
				at := model.Path{key}
				merged = at.Set(merged, mergeJSON(at.Get(base), at.Get(ours), at.Get(theirs)))
			}
		}
		return merged
	case reflect.Slice:
		var merged []any
		for _, side := range []any{ours, theirs} {
			list, _ := side.([]any)
			for _, v := range list {
				removed := listHas(base, v) && (!listHas(ours, v) || !listHas(theirs, v))
				if !removed && !listHas(merged, v) {
					merged = append(merged, v)
				}
			}
		}
		return merged
	}
	return cmp.Or(ours, theirs)
}

func listHas(list, v any) bool {
	elements, _ := list.([]any)
	return slices.ContainsFunc(elements, func(e any) bool { return reflect.DeepEqual(e, v) })
}

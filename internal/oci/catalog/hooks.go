package catalog

import (
	"errors"
	"slices"
)

// This file holds the small helpers of which the types' hooks are made.

// ownedIf is the result of an Owner hook.
func ownedIf(owned bool, owner string) string {
	if owned {
		return owner
	}
	return ""
}

// unreadIf is the result of a CheckRead hook.
func unreadIf(isAbsent bool, part string) error {
	if isAbsent {
		return errors.New("the provider could not read " + part)
	}
	return nil
}

// builtIn is the Owner of what OCI makes under a well-known name.
func builtIn(field string, names ...string) func(Scan, *Object) string {
	return func(_ Scan, o *Object) string { return ownedIf(slices.Contains(names, o.Field(field)), "OCI") }
}

// first returns nil for no items.
func first(items []*Item) *Item {
	if len(items) == 0 {
		return nil
	}
	return items[0]
}

// nameOf returns the name of the item with an ID, or "".
func nameOf(s Scan, l *List, id string) string {
	if item := first(s.Where(l, "id", id)); item != nil {
		return item.Text("displayName") + item.Text("name")
	}
	return ""
}

// docs prepares items for a fingerprint.
func docs(items []*Item) []any {
	out := make([]any, len(items))
	for i, item := range items {
		out[i] = item.Doc
	}
	return out
}

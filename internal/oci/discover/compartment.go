package discover

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/didyoumean"
)

// Find resolves a compartment's OCID, its path (with "::" or "/"), or its bare
// name where that is unique.
func (t *Tenancy) Find(name string) (string, error) {
	// A folder's scope may name a compartment that has since been deleted.
	if id := strings.TrimSpace(name); t.Compartments[id] != nil || strings.HasPrefix(id, "ocid1.compartment.") {
		return id, nil
	}
	want := strings.ToLower(strings.ReplaceAll(strings.Trim(name, "/ "), "/", "::"))
	want = strings.TrimPrefix(want, "root::")
	var ids, namesakes []string
	for _, c := range t.places() {
		if have := strings.ToLower(c.Path); have == want {
			return c.ID, nil
		} else if strings.HasSuffix(have, "::"+want) {
			ids = append(ids, c.ID)
			namesakes = append(namesakes, c.Path)
		}
	}
	switch len(ids) {
	case 0:
		return "", errNoCompartment(name, t.nearPaths(want))
	case 1:
		return ids[0], nil
	}
	slices.Sort(namesakes)
	return "", fmt.Errorf("%s could be any of these; give the whole path:%s", name, listOf(namesakes))
}

func errNoCompartment(name string, near []string) error {
	switch len(near) {
	case 0:
		return fmt.Errorf("%s matches no compartment; give its path below the root, such as Apps::Prod, or its OCID",
			name)
	case 1:
		return fmt.Errorf("%s matches no compartment; did you mean %q?", name, near[0])
	}
	return fmt.Errorf("%s matches no compartment; did you mean one of these?%s", name, listOf(near))
}

// nearPaths returns the compartments whose paths end in something like a mistyped one.
func (t *Tenancy) nearPaths(typed string) (near []string) {
	depth := strings.Count(typed, "::") + 1
	byEnd := map[string][]string{}
	for _, c := range t.places() {
		names := strings.Split(c.Path, "::")
		end := strings.Join(names[max(len(names)-depth, 0):], "::")
		byEnd[end] = append(byEnd[end], c.Path)
	}
	for _, end := range didyoumean.Closest(typed, slices.Collect(maps.Keys(byEnd)), mostCandidates/2) {
		near = append(near, slices.Sorted(slices.Values(byEnd[end]))...)
	}
	return near
}

// Package roundtrip judges whether code makes again what it was exported from.
// It compares the API's objects in two simulated tenancies, and knows nothing of tfsync.
package roundtrip

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// Difference is a field that two paired objects disagree on, or an object that only one tenancy has.
type Difference struct {
	// Object is a kind and a name, as in `Subnet "web"`, after those of its parent if it has one.
	Object string
	// Field is a path such as "routeRules[0].destination", or empty for a whole object.
	Field string
	// Source and Target are the values in JSON. For a whole object, one is "present". Empty means absent.
	Source, Target string
}

func (d Difference) String() string {
	switch {
	case d.Field != "":
		return fmt.Sprintf("%s: %s: %s -> %s", d.Object, d.Field, cmp.Or(d.Source, "null"), cmp.Or(d.Target, "null"))
	case d.Source != "":
		return d.Object + ": only in the source"
	}
	return d.Object + ": only in the target"
}

// Compare returns how the live objects of two tenancies differ, apart from IDs,
// times and what OCI assigns. A link is equal if it leads to the paired object.
// The first region of one tenancy stands for the first of the other, and so on.
func Compare(source, target *ocisim.Sim) []Difference {
	from, to := pair(source, target)
	var all []Difference
	for _, o := range from.objects {
		if o.counterpart == nil {
			all = append(all, Difference{Object: o.title, Source: "present"})
		} else {
			all = append(all, differences(o.title, o.settings(), o.counterpart.settings())...)
		}
	}
	for _, o := range to.objects {
		if o.counterpart == nil {
			all = append(all, Difference{Object: o.title, Target: "present"})
		}
	}
	return all
}

func differences(title string, source, target map[string]string) (all []Difference) {
	paths := maps.Clone(source)
	maps.Copy(paths, target)
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if source[path] != target[path] {
			all = append(all, Difference{Object: title, Field: path, Source: source[path], Target: target[path]})
		}
	}
	return all
}

// Objects names a tenancy's live objects as a Difference does.
func Objects(sim *ocisim.Sim) (titles []string) {
	for _, o := range read(sim).objects {
		titles = append(titles, o.title)
	}
	return titles
}

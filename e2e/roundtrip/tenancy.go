package roundtrip

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// tenancy is one side of a comparison.
type tenancy struct {
	objects []*object
	// identifiers are the strings that mean the same in another tenancy only after translation.
	identifiers map[string]identifier
	// assigned holds the private addresses that a service picked for itself.
	assigned map[string]bool
	other    *tenancy
	isTarget bool
}

// identifier says what a string is: a field of an object, or with no object a fact about the tenancy.
type identifier struct {
	of   *object
	what string
}

type object struct {
	*ocisim.Object
	tenancy     *tenancy
	number      int
	name, title string
	fields      map[string]any
	parent      *object
	// users link to this object.
	users []*object
	// counterpart is the paired object in the other tenancy, or nil.
	counterpart *object
}

var (
	ocid = regexp.MustCompile(`ocid1\.([\w-]+)\.\w*\.[\w-]*\.\w+`)
	// OCI names what has no name after its type and the time.
	timestamp  = regexp.MustCompile(`\d{14}$`)
	ipv4       = regexp.MustCompile(`^\d+\.\d+\.\d+\.\d+(:\d+)?$`)
	regionCode = regexp.MustCompile(`\b[A-Z]{3} (Services|Object)`)
)

func read(sim *ocisim.Sim) *tenancy {
	t := &tenancy{identifiers: map[string]identifier{
		sim.TenancyID(): {what: "the tenancy"},
		sim.Namespace(): {what: "the namespace"},
	}}
	for i, region := range sim.Regions() {
		t.identifiers[region] = identifier{what: fmt.Sprint("region ", i+1)}
		for n := 1; n <= 3; n++ {
			domain := sim.Console().InRegion(region).AD(n)
			t.identifiers[domain] = identifier{what: fmt.Sprintf("AD %d of region %d", n, i+1)}
		}
	}
	stored := map[*ocisim.Object]*object{}
	for _, o := range sim.Console().Objects() {
		if o.Live() {
			stored[o] = t.add(o, stored[o.Parent()])
		}
	}
	for _, o := range t.objects {
		for _, value := range o.Fields {
			if used := t.identifiers[value].of; used != nil && used != o {
				used.users = append(used.users, o)
			}
		}
	}
	t.assigned = assignedAddresses(sim.Console())
	return t
}

func (t *tenancy) add(stored *ocisim.Object, parent *object) *object {
	o := &object{Object: stored, tenancy: t, number: len(t.objects), parent: parent}
	content, err := json.Marshal(stored.Model)
	if err == nil {
		err = json.Unmarshal(content, &o.fields)
	}
	if err != nil {
		panic(fmt.Sprintf("roundtrip: %T: %v", stored.Model, err))
	}
	name := cmp.Or(stored.Name(), stored.Fields["userName"], stored.Fields["dbName"], stored.Fields["pdbName"])
	o.name = regionCode.ReplaceAllString(timestamp.ReplaceAllString(name, ""), "$1")
	o.title = stored.Kind.Name
	if name != "" {
		o.title += fmt.Sprintf(" %q", o.name)
	}
	if parent != nil {
		o.title = parent.title + " " + o.title
	}
	for _, name := range identifyingFields(stored.Model) {
		// A pool's member and a vault's replica repeat the ID of an earlier object.
		if value := stored.Fields[name]; value != "" && t.identifiers[value].of == nil {
			t.identifiers[value] = identifier{of: o, what: name}
		}
	}
	t.objects = append(t.objects, o)
	return o
}

// meaning returns the same words for a string and for its counterpart in the other tenancy.
func (t *tenancy) meaning(value string) string {
	id, known := t.identifiers[value]
	switch {
	case !known:
		return value
	case id.of == nil:
		return "<" + id.what + ">"
	}
	return "<" + id.what + " of " + id.of.label() + ">"
}

// precision says how links to objects that have no counterpart are compared.
type precision int

const (
	// whilePairing makes them all look alike, since they may yet be paired.
	whilePairing precision = iota
	// afterPairing tells them apart.
	afterPairing
)

// translate replaces the identifiers in a string by their meanings.
func (t *tenancy) translate(value string, when precision) string {
	word := func(value string) string {
		id, known := t.identifiers[value]
		_, leftOver := t.other.identifiers[value]
		switch {
		case known && id.of != nil && id.of.counterpart == nil && when == whilePairing:
			return "<unpaired>"
		case known:
			return t.meaning(value)
		case ocid.MatchString(value) && !leftOver:
			return "<some " + ocid.FindStringSubmatch(value)[1] + ">"
		}
		return value
	}
	host, _, _ := strings.Cut(value, ":")
	if ipv4.MatchString(value) && t.assigned[host] {
		return "<an assigned address>" + value[len(host):]
	}
	if _, known := t.identifiers[value]; known {
		return word(value)
	}
	return ocid.ReplaceAllStringFunc(value, word)
}

// settings returns an object's values by path. Null, an empty list and an empty map are all absent.
func (o *object) settings() map[string]string { return o.flatten(afterPairing) }

func (o *object) flatten(when precision) map[string]string {
	flat := map[string]string{}
	for name, value := range o.fields {
		if isAssigned(o.Kind.Name, name) {
			continue
		}
		if text, ok := value.(string); ok && name == "displayName" {
			value = timestamp.ReplaceAllString(text, "")
		}
		o.flattenInto(flat, name, name, value, when)
	}
	return flat
}

func (o *object) flattenInto(flat map[string]string, path, name string, value any, when precision) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, member := range value {
			if strings.Contains(path, "Tags") || !isAssigned(o.Kind.Name, key) {
				o.flattenInto(flat, path+"."+key, key, member, when)
			}
		}
	case []any:
		if isUnordered(name) {
			value = o.sorted(value, when)
		}
		for i, item := range value {
			o.flattenInto(flat, fmt.Sprintf("%s[%d]", path, i), name, item, when)
		}
	case string:
		flat[path] = fmt.Sprintf("%q", o.tenancy.translate(value, when))
	default:
		flat[path] = fmt.Sprint(value)
	}
}

func (o *object) sorted(items []any, when precision) []any {
	text := func(item any) string {
		flat := map[string]string{}
		o.flattenInto(flat, "", "", item, when)
		return fmt.Sprint(flat)
	}
	return slices.SortedFunc(slices.Values(items), func(a, b any) int { return strings.Compare(text(a), text(b)) })
}

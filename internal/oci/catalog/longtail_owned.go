package catalog

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// Untagged is the condition that holds for an object with no tags but those that OCI adds to everything.
const Untagged = "untagged"

// Condition is a part of one of a Row's signs of what OCI made itself. It is written "field=pattern",
// "field!=pattern" or Untagged. The pattern of an absent or empty field is "".
type Condition struct {
	// Field is a dotted path. Its first step is spelled by FieldName, and the others as the provider does.
	Field   string
	Pattern string
	Negated bool
}

// ConditionsOf splits a sign into the conditions, joined by "&", that must all hold.
func ConditionsOf(sign string) (conditions []Condition) {
	for text := range strings.SplitSeq(sign, "&") {
		field, pattern, _ := strings.Cut(text, "=")
		field, negated := strings.CutSuffix(field, "!")
		conditions = append(conditions, Condition{Field: field, Pattern: pattern, Negated: negated})
	}
	return conditions
}

func (c Condition) holdsFor(item *Item) bool {
	if c.Field == Untagged {
		return isUntagged(item)
	}
	text := ""
	if !model.IsEmpty(model.Get(item.Doc, c.Field)) {
		text = item.Text(c.Field)
	}
	matched, _ := path.Match(c.Pattern, text)
	return matched != c.Negated
}

func isUntagged(item *Item) bool {
	defined, _ := item.Doc["definedTags"].(model.Object)
	for name := range defined {
		if namespace, _, _ := strings.Cut(name, "."); namespace != "Oracle-Tags" {
			return false
		}
	}
	return model.IsEmpty(item.Doc["freeformTags"])
}

// isSearchResult reports whether all that is known of an item is what Search shows.
func isSearchResult(item *Item) bool {
	return item.Doc["resourceType"] != nil && item.Doc["identifier"] != nil
}

func (d *DataSource) showsSign(item *Item) bool {
	return slices.ContainsFunc(d.signs, func(sign string) bool {
		fails := func(c Condition) bool { return !c.holdsFor(item) }
		return !slices.ContainsFunc(ConditionsOf(sign), fails)
	})
}

// madeByOCI reports whether an item is Oracle's stock, or what a service made for itself.
func (d *DataSource) madeByOCI(s Scan, item *Item) bool {
	// Every field that Search lacks would pass for an empty one.
	if isSearchResult(item) {
		return false
	}
	if d.showsSign(item) {
		return true
	}
	compartment := item.Text("compartmentId")
	return d.byCompartment && (compartment == "" || s.IsOutsideTenancy(compartment))
}

func (d *DataSource) owner(s Scan, o *Object) string { return ownedIf(d.madeByOCI(s, o.Item), "OCI") }

// NeedsRead reports whether only the provider's read can tell who made an item. Search shows none of the signs,
// and a list may leave out the compartment of an object that has one.
func (d *DataSource) NeedsRead(item *Item) bool {
	if isSearchResult(item) {
		return len(d.signs) > 0
	}
	return d.byCompartment && item.Text("compartmentId") == "" && !d.showsSign(item)
}

// WithState returns a copy of an item that also has the fields of its state.
func (i *Item) WithState(state model.Object) *Item {
	whole := *i
	whole.Doc = docOf(state)
	maps.Copy(whole.Doc, i.Doc)
	if isSearchResult(i) {
		delete(whole.Doc, "identifier")
	}
	return &whole
}

// docOf spells the provider's attributes as the API spells its fields, and leaves out the empty ones.
func docOf(attributes model.Object) client.Doc {
	doc := client.Doc{}
	for name, v := range attributes {
		if !model.IsEmpty(v) {
			doc[FieldName(name)] = v
		}
	}
	return doc
}

// takesUsersChildren reports whether users add objects of their own under one of a type that OCI made.
// The children of any other such object are OCI's too.
func takesUsersChildren(resourceType string) bool {
	return slices.Contains([]string{
		"oci_database_db_node",
		"oci_identity_identity_provider",
		"oci_management_agent_management_agent",
		"oci_security_attribute_security_attribute_namespace",
	}, resourceType)
}

// esxiHostOwner leaves the user the hosts that the code of their cluster would not create. An SDDC's code has the
// numbers of hosts that its first clusters began with, and the code of a later cluster has its number of today.
func esxiHostOwner(hosts, clusters *List) func(Scan, *Object) string {
	return func(s Scan, o *Object) string {
		cluster := first(s.Where(clusters, "id", o.Text("clusterId")))
		if cluster == nil {
			return ""
		}
		byAge := slices.Clone(s.Where(hosts, "clusterId", o.Text("clusterId")))
		slices.SortStableFunc(byAge, func(a, b *Item) int {
			return cmp.Compare(a.Text("timeCreated"), b.Text("timeCreated"))
		})
		return ownedIf(slices.Index(byAge, o.Item) < hostsInCode(cluster), "its cluster")
	}
}

func hostsInCode(cluster *Item) int {
	isManagement := cluster.Text("vsphereType") == "MANAGEMENT"
	settings := any(cluster.Doc)
	for _, initial := range model.List(cluster.Parent.Doc, "initialConfiguration.initialClusterConfigurations") {
		// An SDDC has one such cluster, which may have been renamed.
		if isManagement && model.Text(initial, "vsphereType") == "MANAGEMENT" ||
			model.Text(initial, "displayName") == cluster.Text("displayName") {
			settings = initial
		}
	}
	count, _ := strconv.Atoi(model.Sprint(model.Get(settings, "esxiHostsCount")))
	return count
}

package catalog

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

//go:embed longtail.tsv
var longTailTable string

// DataSource is how the provider lists a long-tail type, which spares tfsync the SDK of its service.
type DataSource struct {
	Name string
	// Type is the one whose objects it lists.
	Type *Type
	// Shown are the objects that Search shows, and that can be read by its OCID alone. It may be nil.
	Shown *List
	// Near are the other results of Search that say where to look.
	Near *List

	items   string
	indexed bool
	// signs are the Row's Owned.
	signs []string
	// byCompartment means that the list is asked for the objects of one compartment.
	byCompartment bool
}

// IsSingle reports whether the data source returns the one object that a parent can have.
func (d *DataSource) IsSingle() bool { return d.items == "" }

// Docs turns the data source's result into items that read like the API's. Each also has the arguments that
// named its parents, which an import ID may need and a summary may lack.
func (d *DataSource) Docs(result model.Object, arguments client.Args) (docs []client.Doc, err error) {
	items := []any{result}
	if !d.IsSingle() {
		items = model.List(result, d.items)
	}
	for _, item := range items {
		doc := client.Doc{}
		for name, v := range arguments {
			doc[FieldName(name)] = v
		}
		// A list also has Oracle's own objects, which are in no compartment.
		delete(doc, "compartmentId")
		attributes, _ := item.(model.Object)
		maps.Copy(doc, docOf(attributes))
		if d.IsSingle() && !strings.Contains(d.Type.ImportID, "{id}") {
			// It is the data source's own, or the parent's.
			delete(doc, "id")
		}
		// The provider knows no ID of a kind of object that is newer than itself.
		lacks := func(field string) bool {
			return doc[field] == nil && strings.Contains(d.Type.ImportID, "{"+field+"}")
		}
		if lacks("id") || lacks("key") {
			return nil, fmt.Errorf("%w: its list has an object without an ID", ErrUnsupported)
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

// longTail builds the types of the table.
type longTail struct {
	catalog *Catalog
	search  *List
	rows    map[string]*Row
	types   map[string]*Type
	// covered are the names in Search whose results are objects of some type.
	covered map[string]bool
}

// addLongTail adds the types of the table, and stands in for all else that Search finds.
func (c *Catalog) addLongTail() {
	tail := longTail{
		catalog: c,
		search:  searchList(),
		rows:    map[string]*Row{},
		types:   map[string]*Type{},
		covered: map[string]bool{},
	}
	for _, name := range c.addSearchTypes(tail.search) {
		tail.covered[name] = true
	}
	rows := slices.DeleteFunc(parseRows(longTailTable), func(row *Row) bool { return c.byName[row.Type] != nil })
	for _, row := range rows {
		tail.rows[row.Type] = row
	}
	quirks := longTailQuirks(tail.typeOf)
	gets := longTailGets()
	for _, row := range rows {
		t := tail.typeOf(row.Type)
		if t.List == nil || t.Unsupported != "" && len(row.Search) == 0 {
			c.LeftOut = append(c.LeftOut, t)
			continue
		}
		t.GetReply = getReplyBy(gets[t.Name])
		if t.GetReply == nil && row.Get != "" {
			t.GetReply = getReplyAt(t, row)
			t.ReplyIsOptional = true
		}
		if addQuirks := quirks[strings.TrimPrefix(t.Name, "oci_")]; addQuirks != nil {
			addQuirks(t)
		}
		c.add(t.Service, []*Type{t})
	}
	for _, l := range linksToOthers() {
		linkBy(c.byName[l.from], l.pattern, c.byName[l.to], l.attribute)
	}
	hosts := c.byName["oci_ocvp_esxi_host"]
	hosts.Owner = esxiHostOwner(hosts.List, c.byName["oci_ocvp_cluster"].List)
	c.Leftovers = leftoversOf(tail.search, tail.covered)
}

// typeOf builds each type once, after its parent.
func (tail longTail) typeOf(name string) *Type {
	row := tail.rows[name]
	if row == nil {
		return tail.catalog.byName[name]
	}
	if tail.types[name] != nil {
		return tail.types[name]
	}
	t := &Type{
		Name: name, Service: row.Service, Unsupported: row.Unsupported, LongTail: true, ImportID: row.ImportID,
		Unreturned: row.Unreturned, Needs: servicesOf(row),
		// The id in its state may be its parent's, to which links must lead.
		TakesOver: !strings.Contains(row.ImportID, "{id}"),
		// Where it can be set, it starts and stops the resource.
		Drop: []string{"state"},
	}
	tail.types[name] = t
	if row.DataSource == "" {
		return t
	}
	call := Call{Args: row.Arguments}
	switch row.Under {
	case InCompartment:
		t.List = inCompartments(call)
	case InAD:
		t.List = inADs(call)
	case InTenancy:
		t.List = inTenancy(call)
	default:
		parent := tail.typeOf(row.Under)
		if parent == nil || parent.List == nil {
			t.Unsupported = "it belongs to " + row.Under + ", which tfsync does not list"
			return t
		}
		t.List = under(parent.List, call)
		parentID := strings.ReplaceAll(parent.ImportID, "{", "{^")
		t.wholes = []link{to(parentID, strings.TrimPrefix(parent.Name, "oci_"))}
		linkToParent(t, parent, row.Arguments)
		if parent.LongTail && !takesUsersChildren(parent.Name) {
			t.List.When = func(s Scan, item *Item) bool { return !parent.List.Source.madeByOCI(s, item) }
		}
	}
	t.List.Source = tail.dataSourceOf(t, row)
	t.Owner = t.List.Source.owner
	return t
}

func (tail longTail) dataSourceOf(t *Type, row *Row) *DataSource {
	source := &DataSource{
		Name: row.DataSource, Type: t, items: row.Items, indexed: len(row.Search) > 0, signs: row.Owned,
		byCompartment: row.Under == InCompartment || row.Under == InAD,
	}
	if source.indexed && row.ImportID == "{id}" {
		source.Shown = searchResults(tail.search, func(name string) bool { return slices.Contains(row.Search, name) })
		for _, name := range row.Search {
			tail.covered[name] = true
		}
	}
	source.Near = searchResults(tail.search, func(name string) bool {
		if slices.Contains(row.Search, name) || slices.Contains(row.Near, name) {
			return true
		}
		isUnknown := !tail.covered[name] && searchOwner(name) == ""
		return !source.indexed && isUnknown && couldBeCalled(t.Name, name)
	})
	return source
}

// couldBeCalled guesses whether a name in Search is that of a type. Search gains types, and names most of them by the
// last words of the provider's name. One word, such as "app" or "job", could be any service's. And Search shows the
// stock of identity domains in every tenancy.
func couldBeCalled(resourceType, name string) bool {
	if strings.HasPrefix(resourceType, "oci_identity_") {
		return false
	}
	words := strings.Split(resourceType, "_")
	for i := range len(words) - 1 {
		if strings.Join(words[i:], "") == name {
			return true
		}
	}
	return false
}

// FoundUnasked reports whether a scan finds all of a list's items without being told to look everywhere:
// through the SDK, through Search, or under a long-tail parent that it finds.
func (l *List) FoundUnasked() bool {
	return l.Source == nil || l.Source.indexed || l.HasLongTailParent() && l.Under.FoundUnasked()
}

// HasLongTailParent reports whether a list runs under objects that the provider lists.
func (l *List) HasLongTailParent() bool { return l.Under != nil && l.Under.Source != nil }

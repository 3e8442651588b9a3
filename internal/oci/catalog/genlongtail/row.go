package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
)

// schemas are the provider's.
type schemas interface {
	Types() []string
	DataSource(name string) *schema.Block
}

// facts are all that a row is derived from.
type facts struct {
	schemas schemas
	source  source
	notes   notes
}

func (f facts) row(name string) (catalog.Row, error) {
	given := f.notes.corrections[name]
	row := catalog.Row{Type: name, Service: cmp.Or(headingOf(f.notes.services, name), "other")}
	row.Unsupported = headingOf(f.notes.leftOut, name)
	documented := cmp.Or(given["import_id"], f.source.importIDs[name])
	if documented == "" {
		row.Unsupported = cmp.Or(row.Unsupported, "the provider cannot import it")
	}
	// A correction keeps the list of a type that is left out, for its children or for the account.
	if row.Unsupported != "" && given == nil {
		return row, nil
	}

	row.DataSource = cmp.Or(given["data_source"], f.dataSourceOf(name))
	dataSource := f.schemas.DataSource(row.DataSource)
	if dataSource == nil {
		return row, errors.New("the provider has no data source that lists it")
	}
	items, item := itemsOf(dataSource)
	if row.DataSource == name || given["items"] == catalog.None {
		items = ""
		item = dataSource
	}
	row.Items = items
	parent := f.parentOf(name, dataSource, given["under"])
	row.Under = parent.parent
	row.Arguments = argumentsOf(dataSource, parent)
	if row.Unsupported == "" {
		row.Owned = strings.Fields(headingOf(f.notes.owned, name))
	}
	if err := row.Correct(given); err != nil {
		return row, err
	}
	row.ImportID = cmp.Or(given["import_id"], importID(documented, row.Arguments, item))
	if row.Unsupported == "" && given["get"] != catalog.None {
		row.Get, row.Host, row.Path = f.source.reads[name].callFor(row.ImportID)
	}
	return row, checkSigns(row.Owned, item)
}

// dataSourceOf prefers a list to the data source of one object, which serves where a parent has only one.
func (f facts) dataSourceOf(name string) string {
	candidates := []string{
		f.source.dataSources[name], name + "s", name + "es", strings.TrimSuffix(name, "y") + "ies", name,
	}
	for _, candidate := range candidates {
		if f.schemas.DataSource(candidate) != nil {
			return candidate
		}
	}
	return ""
}

// itemsOf finds the list in a data source's result, which may be wrapped in a collection.
// Of several lists, it is the one whose items have the most attributes.
func itemsOf(dataSource *schema.Block) (path string, item *schema.Block) {
	for _, name := range slices.Sorted(maps.Keys(dataSource.Fields)) {
		field := dataSource.Fields[name]
		if field.IsBlock || field.Settable() || !field.Elem.Is(schema.Object) {
			continue
		}
		if inner := field.Elem.Block.Fields["items"]; inner != nil && inner.Elem.Is(schema.Object) {
			return name + ".0.items", inner.Elem.Block
		}
		if item == nil || len(field.Elem.Block.Fields) > len(item.Fields) {
			path = name
			item = field.Elem.Block
		}
	}
	return path, cmp.Or(item, dataSource)
}

// parentOf follows the provider's exporter where that has the type, and else the data source's arguments.
func (f facts) parentOf(name string, dataSource *schema.Block, given string) association {
	parent := f.exportersParent(name)
	if given != "" && given != parent.parent {
		parent = association{parent: given}
	}
	if parent.parent != "" && parent.parent != catalog.InCompartment && parent.parent != catalog.InTenancy {
		return f.linked(parent, dataSource)
	}
	for _, argument := range slices.Sorted(maps.Keys(dataSource.Fields)) {
		named := f.typeNamedBy(argument, name)
		// The longer name is that of the nearer parent.
		if given == "" && dataSource.Fields[argument].Required && len(named) > len(parent.parent) {
			parent.parent = named
		}
	}
	switch {
	case parent.parent != "":
	case dataSource.Fields["compartment_id"] != nil:
		parent.parent = catalog.InCompartment
	default:
		parent.parent = catalog.InTenancy
	}
	if zone := dataSource.Fields["availability_domain"]; zone != nil && zone.Required && given == "" {
		parent.parent = catalog.InAD
	}
	return f.linked(parent, dataSource)
}

// exportersParent prefers the compartment, where a type has several.
func (f facts) exportersParent(name string) (found association) {
	places := map[string]string{
		"oci_identity_compartment":         catalog.InCompartment,
		"oci_objectstorage_namespace":      catalog.InCompartment,
		"oci_identity_availability_domain": catalog.InAD,
		"oci_identity_tenancy":             catalog.InTenancy,
	}
	for _, a := range f.source.parents[name] {
		if place := places[a.parent]; place != "" {
			return association{parent: place, arguments: a.arguments}
		}
		found = a
	}
	return found
}

// linked adds the argument that names the parent.
func (f facts) linked(a association, dataSource *schema.Block) association {
	arguments := map[string]string{}
	for argument := range dataSource.Fields {
		if strings.HasPrefix(a.parent, "oci_") && f.typeNamedBy(argument, a.parent+"_") == a.parent {
			arguments[argument] = argument[strings.LastIndex(argument, "_")+1:]
		}
	}
	if dataSource.Fields["idcs_endpoint"] != nil && a.parent == "oci_identity_domain" {
		arguments["idcs_endpoint"] = "url"
	}
	maps.Copy(arguments, a.arguments)
	return association{parent: a.parent, arguments: arguments}
}

var reference = regexp.MustCompile(`^(\w+)_(?:id|key|name)$`)

// typeNamedBy returns the type that an argument such as queue_id refers to: the one most like another type.
func (f facts) typeNamedBy(argument, near string) (found string) {
	if argument == "idcs_endpoint" {
		return "oci_identity_domain"
	}
	noun := firstGroup(reference, argument)
	if noun == "" || noun == "compartment" || noun == "namespace" {
		return ""
	}
	for _, name := range f.schemas.Types() {
		if name != near && strings.HasSuffix(name, "_"+noun) && sharedPrefix(name, near) > sharedPrefix(found, near) {
			found = name
		}
	}
	return found
}

func sharedPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// argumentsOf writes each argument as a template over the parent's fields.
func argumentsOf(dataSource *schema.Block, parent association) (arguments []string) {
	inPlace := !strings.HasPrefix(parent.parent, "oci_")
	for _, name := range slices.Sorted(maps.Keys(dataSource.Fields)) {
		field := dataSource.Fields[name]
		attribute := parent.arguments[name]
		switch {
		case !field.Settable():
		case strings.HasPrefix(attribute, "'"):
			arguments = append(arguments, name+"="+strings.Trim(attribute, "'"))
		case strings.HasPrefix(name, "namespace") && field.Required:
			arguments = append(arguments, name+"={namespace}")
		case attribute != "" && !inPlace:
			arguments = append(arguments, fmt.Sprintf("%s={%s}", name, catalog.FieldName(attribute)))
		case field.Required, name == "compartment_id", name == "availability_domain" && parent.parent == catalog.InAD:
			arguments = append(arguments, fmt.Sprintf("%s={%s}", name, catalog.FieldName(name)))
		}
	}
	return arguments
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// importID turns the documented form into a template over a listed object, which has its list's arguments too.
func importID(documented string, arguments []string, item *schema.Block) string {
	fields := map[string]bool{"compartmentId": true}
	for name := range item.Fields {
		fields[catalog.FieldName(name)] = true
	}
	passed := map[string]bool{}
	for _, argument := range arguments {
		name, _, _ := strings.Cut(argument, "=")
		passed[catalog.FieldName(name)] = true
	}
	if !strings.Contains(documented, "{") {
		documented = "{id}"
	}
	return placeholder.ReplaceAllStringFunc(documented, func(p string) string {
		name := catalog.FieldName(strings.Trim(p, "{}"))
		if passed[name] || name == "compartmentId" {
			return "{" + name + "}"
		}
		if name == "namespaceName" {
			return "{namespace}"
		}
		for _, own := range []string{"id", "key", "name"} {
			if fields[own] && strings.HasSuffix(strings.ToLower(name), own) {
				return "{" + own + "}"
			}
		}
		if !fields[name] && fields["key"] {
			return "{key}"
		}
		return "{" + name + "}"
	})
}

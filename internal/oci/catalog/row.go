package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Row is a line of longtail.tsv: a type that has no entry of its own, and that the provider lists.
type Row struct {
	Type, Service string
	// DataSource lists the objects. Items is the dotted path of the list in its result,
	// or "" where the result is the one object.
	DataSource, Items string
	// Under is InCompartment, InAD, InTenancy or the type of the parent.
	Under string
	// Arguments are the data source's, each "name=template".
	Arguments []string
	// ImportID is a template over the listed object and those arguments.
	ImportID string
	// Search are the type's names in the Search service, in lower case. Near are the names of other
	// types, whose compartments are worth a look too.
	Search, Near []string
	// Owned are the signs of an object that OCI made itself, each made of Conditions. One is enough.
	Owned []string
	// Unreturned are the required arguments that the provider does not read, as dotted paths.
	// "path=attribute" has its value in another attribute. The user gives the others.
	Unreturned []string
	// Unsupported says why the type is not exported.
	Unsupported string
	// Get is the SDK's package and operation with which the provider reads an object, or "" if that takes more.
	// Host and Path are its address, as templates over the import ID's fields. Host may instead be the SDK's template.
	Get, Host, Path string
}

// The places in which a Row that has no parent is listed.
const (
	InCompartment = "compartment"
	InAD          = "availability_domain"
	InTenancy     = "tenancy"
)

// None is an empty column.
const None = "-"

// Columns names the table's columns, in their order.
func Columns() []string {
	return []string{
		"type", "service", "data_source", "items", "under", "arguments", "import_id", "search", "near", "owned",
		"unreturned", "unsupported", "get", "host", "path",
	}
}

// fields has, for each of Columns, a pointer to a text or a list.
func (r *Row) fields() []any {
	return []any{
		&r.Type, &r.Service, &r.DataSource, &r.Items, &r.Under, &r.Arguments, &r.ImportID, &r.Search, &r.Near, &r.Owned,
		&r.Unreturned, &r.Unsupported, &r.Get, &r.Host, &r.Path,
	}
}

func (r Row) String() string {
	var cells []string
	for _, field := range r.fields() {
		switch field := field.(type) {
		case *string:
			cells = append(cells, cmp.Or(*field, None))
		case *[]string:
			cells = append(cells, cmp.Or(strings.Join(*field, ","), None))
		}
	}
	return strings.Join(cells, "\t")
}

func setCell(field any, cell string) {
	if cell == None {
		cell = ""
	}
	switch field := field.(type) {
	case *string:
		*field = cell
	case *[]string:
		*field = strings.FieldsFunc(cell, func(r rune) bool { return r == ',' })
	}
}

// Correct sets cells by the names of their columns.
func (r *Row) Correct(cells map[string]string) error {
	for _, column := range slices.Sorted(maps.Keys(cells)) {
		i := slices.Index(Columns(), column)
		if i < 0 {
			return fmt.Errorf("the table has no column %s", column)
		}
		setCell(r.fields()[i], cells[column])
	}
	return nil
}

func parseRows(table string) (rows []*Row) {
	for line := range strings.Lines(table) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		row := &Row{}
		fields := row.fields()
		for i, cell := range strings.Split(strings.TrimSpace(line), "\t") {
			setCell(fields[i], cell)
		}
		rows = append(rows, row)
	}
	return rows
}

// FieldName spells an attribute of the provider as the API spells its fields, by which all lists are read.
func FieldName(attribute string) string {
	if attribute == "state" {
		return "lifecycleState"
	}
	words := strings.Split(attribute, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

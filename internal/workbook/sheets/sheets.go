// Package sheets declares the workbook's sheets, one file for each service. Package table
// explains the terms. CD3 is Oracle's toolkit whose sheet layout these follow.
package sheets

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

// All returns the sheets in the order in which they are read.
func All() []*t.Sheet {
	return slices.Concat(
		identitySheets(),
		networkSheets(),
		dnsSheets(),
		computeSheets(),
		storageSheets(),
		[]*t.Sheet{okeSheet(), dbSystemsSheet()},
		governanceSheets(),
		[]*t.Sheet{kmsSheet(), autonomousSheet()},
		exadataSheets(),
		mysqlSheets(),
		monitoringSheets(),
		loadBalancerSheets(),
		firewallSheets(),
		vmwareSheets(),
		// This one takes what is left, so it stays last.
		[]*t.Sheet{otherSheet()},
	)
}

// otherSheet lists the resources that no other sheet shows.
func otherSheet() *t.Sheet {
	// ifSettable leaves out a column for the types that lack its attribute.
	ifSettable := func(col t.Column) t.Column {
		set := col.Set
		col.Mandatory = false
		col.Set = func(c *t.Ctx, text string) error {
			if !c.Has(col.Path) {
				return t.Bad(c.Address.Type+" has no "+col.Path, "clear the cell")
			}
			return set(c, text)
		}
		return col
	}
	columns := []t.Column{{
		Header: "Resource Type",
		Doc:    "The Terraform type. It cannot be changed.",
		Get:    func(c *t.Ctx) string { return c.Address.Type },
		Set:    func(*t.Ctx, string) error { return t.Bad("a resource's type cannot change", "undo the edit") },
	}, {
		Header: "Name",
		Format: t.Text().Format,
		Get:    func(c *t.Ctx) string { return c.Show(c.Get(namePath(c))) },
		Set:    func(c *t.Ctx, text string) error { return ifSettable(t.Col("", namePath(c), t.Text())).Set(c, text) },
	}}
	for _, col := range t.Tagged("", t.CompartmentName()) {
		columns = append(columns, ifSettable(col))
	}
	return &t.Sheet{
		Name: "Other Resources",
		Help: "Resources that have no sheet of their own. " +
			"Their names, compartments and tags can be edited here; the rest is in the code.",
		Parts: []*t.Part{{Noun: "resource", Key: []string{"Name", "Resource Type"}, Columns: columns}},
	}
}

func namePath(c *t.Ctx) string {
	if c.Has("display_name") {
		return "display_name"
	}
	return "name"
}

// displayName is the mandatory column that names a resource.
func displayName(header string) t.Column { return t.Col(header, "display_name", t.Text()).Must() }

// nameColumn is displayName for the types whose attribute is "name".
func nameColumn(header string) t.Column { return t.Col(header, "name", t.Text()).Must() }

// availabilityDomain is the usual mandatory column for one.
func availabilityDomain() t.Column {
	return t.Col("Availability Domain(AD1|AD2|AD3)", "availability_domain", t.AD()).Must()
}

func faultDomain() t.Codec { return t.Enum("FAULT-DOMAIN-1", "FAULT-DOMAIN-2", "FAULT-DOMAIN-3") }

// inRoot is a Derive hook for the resources that always live in the root compartment.
func inRoot(c *t.Ctx) { c.Set("compartment_id", c.Tenancy()) }

// isSet reports whether a cell says anything other than blank or "no".
func isSet(text string) bool {
	value, isFlag := cell.Bool(text)
	return text != "" && (value || !isFlag)
}

// withAtSign reads the compartment&name of older workbooks as compartment@name.
func withAtSign(text string) string {
	if strings.Contains(text, "@") {
		return text
	}
	return strings.Replace(text, "&", "@", 1)
}

// objects returns the objects of the list at a path.
func objects(n *t.Node, path string) []model.Object {
	list, _ := n.Get(path).([]any)
	out := make([]model.Object, 0, len(list))
	for _, v := range list {
		if object, ok := v.(model.Object); ok {
			out = append(out, object)
		}
	}
	return out
}

// appendTo adds values to the list at a path.
func appendTo(n *t.Node, path string, values ...any) {
	list, _ := n.Get(path).([]any)
	n.Set(path, slices.Concat(list, values))
}

package sheets

import (
	"cmp"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func tagsSheet() *t.Sheet {
	tagName := t.Text().Where("text without spaces or dots", func(text string) error {
		if strings.ContainsAny(text, " .") {
			return t.Bad(text+" has a space or a dot, which a tag's name cannot", "leave them out")
		}
		return nil
	})
	validator := t.Record("::", t.F("validator_type", t.Enum("ENUM")), t.F("values", t.List(",", quoted())))
	// OCI demands a description. These are the ones that CD3 makes up.
	describe := func(c *t.Ctx) {
		if c.Get("description") == nil && c.Parent == nil {
			c.Set("description", "Create Tag Namespace - "+c.Name())
		} else if c.Get("description") == nil {
			c.Set("description", "Create Tag Key "+c.Parent.Name()+"_"+c.Name()+" for Namespace - "+c.Parent.Name())
		}
	}
	return &t.Sheet{
		Name:     "Tags",
		Home:     true,
		FillDown: []string{t.RegionHeader, "Compartment Name", "Tag Namespace"},
		Help: "Tag namespaces and their keys, one key a row. " +
			"Defaults are compartment=value, separated by semicolons; no value means that the user supplies one.",
		Parts: []*t.Part{{
			Noun:   "tag namespace",
			Type:   "oci_identity_tag_namespace",
			Key:    []string{"Tag Namespace"},
			Unique: true,
			Finish: describe,
			Columns: t.Tagged("Namespace",
				t.CompartmentName(),
				t.Col("Tag Namespace", "name", tagName).Must(),
				t.Col("Namespace Description", "description", t.Text()),
			),
			Parts: []*t.Part{{
				Noun:   "tag key",
				Type:   "oci_identity_tag",
				Link:   "tag_namespace_id",
				Key:    []string{"Tag Keys"},
				Unique: true,
				Finish: describe,
				Columns: t.Tagged("Key",
					t.Col("Tag Keys", "name", tagName),
					t.Col("Tag Description", "description", t.Text()),
					t.Col("Cost Tracking", "is_cost_tracking", t.Bool()).Or("false"),
					t.Col("Validator", "validator.0", validator).Note("For example `ENUM::\"a\",\"b\"`."),
				),
				Parts: []*t.Part{{
					Noun:    "tag default",
					Type:    "oci_identity_tag_default",
					Link:    "tag_definition_id",
					Packed:  ";",
					Columns: []t.Column{tagDefaultColumn()},
				}},
			}},
		}},
	}
}

// quoted is text that is written between double quotes, and read with or without them.
func quoted() t.Codec {
	return t.Codec{
		Show: func(c *t.Ctx, v any) string { return `"` + c.Inside(`"`).Show(v) + `"` },
		Parse: func(c *t.Ctx, text string, old any) (any, error) {
			return t.Text().Parse(c, strings.Trim(text, `"“”`), old)
		},
	}
}

func tagDefaultColumn() t.Column {
	return t.Column{
		Header: "Default Tag Compartment=Default Tag Value",
		Stage:  t.Linking,
		Format: t.Format{Syntax: "`compartment=value`; several separated by `;`"},
		Doc:    "With no value, the user must supply one.",
		Get: func(c *t.Ctx) string {
			where := t.Compartment().Text(c.Inside("="), c.Get("compartment_id")) + "="
			if c.Get("is_required") == true {
				return where
			}
			return where + c.Show(c.Get("value"))
		},
		Set: func(c *t.Ctx, text string) error {
			fields := cell.Fields(text, "=", 2)
			c.Fail(c.Read("compartment_id", t.Compartment(), fields[0]))
			c.Set("is_required", fields[1] == "")
			if fields[1] != "" {
				return c.Read("value", t.Text(), fields[1])
			}
			if c.Get("value") == nil {
				c.Set("value", cmp.Or(c.Parent.Text("validator.0.values.0"), "[CANNOT_BE_EMPTY]"))
			}
			return nil
		},
	}
}

package hclgen

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// table is a for_each block of the tfvars layout, with the variable that it
// loops over and the local that resolves its links.
type table struct {
	block    model.Address
	variable string
	links    string
	schema   *schema.Block
	shape    *shape
	// typed is set where the variable has a full type, which makes null of what an entry leaves out.
	typed bool
	// gathered is set where the entries come from several files, and variable names the local that has them.
	gathered bool
	// entries are those of the tfvars files, by key, once they have been needed.
	entries map[string]entry
}

// entry is where a table's values for one resource are written.
type entry struct {
	hclsyntax.ObjectConsItem
	in *hclsyntax.ObjectConsExpr
}

// firstTable is the name of a type's first block in the default region.
const firstTable = "this"

func newTable(block model.Address, b *schema.Block, taken func(variable string) bool) *table {
	name := plural(shortType(block.Type)) + tableSuffix(block)
	name = uniqueName(name, func(name string) bool { return name == secretsVariable || taken(name) })
	return &table{block: block, variable: name, links: name + "_links", schema: b, shape: newShape()}
}

// tableSuffix tells the names that go with a table from those of its type's first.
func tableSuffix(block model.Address) string {
	if block.Name == firstTable {
		return ""
	}
	return "_" + strings.TrimPrefix(block.Name, firstTable+"_")
}

func plural(noun string) string {
	switch {
	case strings.HasSuffix(noun, "ss"):
		return noun + "es"
	case strings.HasSuffix(noun, "s"):
		return noun
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ay") && !strings.HasSuffix(noun, "ey"):
		return strings.TrimSuffix(noun, "y") + "ies"
	}
	return noun + "s"
}

// fit makes the shape hold the resources.
func (t *table) fit(resources []*model.Resource, schemas schema.Source) error {
	for _, r := range resources {
		if err := t.shape.grow(t.schema, r.Config); err != nil {
			return fmt.Errorf("%s: %w", r.Address, err)
		}
	}
	t.shape.completeRules(t.schema)
	for _, r := range resources {
		if !t.typed {
			t.shape.findJSON(t.schema, r.Config)
		}
		t.shape.escape(r.Config, schemas)
	}
	return nil
}

// text writes the resource block.
func (t *table) text(alias string, meta lines) string {
	over := "var." + t.variable
	if t.gathered {
		over = "local." + t.variable
	}
	return resourceText(t.block, alias, over, t.argumentLines(t.schema, t.shape, "each.value"), meta)
}

// entryText writes a resource's values. A tfvars file can call no function.
func (t *table) entryText(config model.Object, style textStyle, schemas schema.Source) string {
	f := t.schema.AsField()
	style.functions = false
	return encodedText(f, style.apply(f, t.shape.encode(t.schema, config, schemas)))
}

func (s *shape) usesLinks() bool {
	for _, field := range s.fields {
		if field.usesLinks() {
			return true
		}
	}
	return s.encoded&(encodesLinks|encodesTemplates) != 0
}

// argumentLines passes the fields of an object on to a block.
func (t *table) argumentLines(b *schema.Block, s *shape, object string) lines {
	var out lines
	for _, name := range ordered(b, s.fields) {
		if f := b.Fields[name]; f.IsBlock {
			out.paragraph(t.dynamicText(name, f, s.fields[name], object))
		} else {
			out.argument(name, f, t.resolver(f, s.fields[name].encoded, object, name))
		}
	}
	return out
}

func (t *table) dynamicText(name string, f *schema.Field, s *shape, object string) string {
	var out lines
	blocks := operand{object: object, name: name, optional: !t.typed}
	if f.MaxItems == 1 {
		out.attr("for_each", blocks.or("null")+"[*]")
	} else {
		out.attr("for_each", blocks.or("[]"))
	}
	out.add("content " + t.argumentLines(f.Elem.Block, s, name+".value").braces())
	return "dynamic " + model.Quote(name) + " " + out.braces()
}

package hclgen

import (
	"fmt"
	"maps"
	"slices"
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
	// entries are those of the tfvars file, by key, once they have been needed.
	entries map[string]hclsyntax.ObjectConsItem
}

// firstTable is the name of a type's first block in the default region.
const firstTable = "this"

func newTable(block model.Address, b *schema.Block, taken func(variable string) bool) *table {
	name := plural(shortType(block.Type))
	if block.Name != firstTable {
		name += "_" + strings.TrimPrefix(block.Name, firstTable+"_")
	}
	name = unused(name, func(name string) bool { return name == secretsVariable || taken(name) })
	return &table{block: block, variable: name, links: name + "_links", schema: b, shape: newShape()}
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
func (t *table) fit(resources []*model.Resource, source schema.Source) error {
	for _, r := range resources {
		if err := t.shape.grow(t.schema, r.Config); err != nil {
			return fmt.Errorf("%s: %w", r.Address, err)
		}
	}
	t.shape.complete(t.schema, false)
	for _, r := range resources {
		t.shape.escape(r.Config, source)
	}
	return nil
}

// text writes the variable, the links and the block.
func (t *table) text(alias string, resources []*model.Resource, meta lines) string {
	var out, variable lines
	variable.attr("description", model.Quote("One entry for each "+t.block.String()+"."))
	variable.attr("type", "map("+objectType(t.schema, t.shape)+")")
	variable.attr("default", "{}")
	out.paragraph("variable " + model.Quote(t.variable) + " " + variable.braces())
	if sources := linkSources(resources); len(sources) > 0 || t.shape.usesLinks() {
		out.paragraph(t.linksText(sources))
	}
	arguments := t.argumentLines(t.schema, t.shape, "each.value")
	out.paragraph(resourceText(t.block, alias, "var."+t.variable, arguments, meta))
	return out.String()
}

func (s *shape) usesLinks() bool {
	for _, field := range s.fields {
		if field.usesLinks() {
			return true
		}
	}
	return s.spelled&(spellLinks|spellTemplates) != 0
}

func (t *table) entryText(config model.Object, source schema.Source) string {
	return spelledText(t.schema.AsField(), t.shape.spell(t.schema, config, source))
}

func objectType(b *schema.Block, s *shape) string {
	var out lines
	for _, name := range ordered(b, s.fields) {
		out.attr(name, argumentType(b.Fields[name], s.fields[name]))
	}
	return "object(" + out.braces() + ")"
}

func argumentType(f *schema.Field, s *shape) string {
	switch {
	case f.IsBlock && f.MaxItems == 1:
		return "optional(" + objectType(f.Elem.Block, s) + ")"
	case f.IsBlock:
		return "optional(list(" + objectType(f.Elem.Block, s) + "), [])"
	case f.Required:
		return valueType(f, s)
	}
	return "optional(" + valueType(f, s) + ")"
}

func valueType(f *schema.Field, s *shape) string {
	switch f.Kind {
	case schema.List, schema.Set:
		return "list(" + valueType(f.Elem, s) + ")"
	case schema.Map:
		return "map(" + valueType(f.Elem, s) + ")"
	case schema.Object:
		var out lines
		for _, name := range ordered(f.Block, f.Block.Fields) {
			out.attr(name, "optional("+valueType(f.Step(name), s)+")")
		}
		return "object(" + out.braces() + ")"
	}
	if s.spelled != 0 {
		return "string"
	}
	return string(f.Kind)
}

// argumentLines passes the fields of an object on to a block.
func (t *table) argumentLines(b *schema.Block, s *shape, object string) lines {
	var out lines
	for _, name := range ordered(b, s.fields) {
		if f := b.Fields[name]; f.IsBlock {
			out.paragraph(t.dynamicText(name, f, s.fields[name], object))
		} else {
			out.argument(name, f, t.resolver(f, s.fields[name].spelled, object+"."+name))
		}
	}
	return out
}

func (t *table) dynamicText(name string, f *schema.Field, s *shape, object string) string {
	var out lines
	if f.MaxItems == 1 {
		out.attr("for_each", object+"."+name+"[*]")
	} else {
		out.attr("for_each", object+"."+name)
	}
	out.add("content " + t.argumentLines(f.Elem.Block, s, name+".value").braces())
	return "dynamic " + model.Quote(name) + " " + out.braces()
}

// resolver is the expression that gives the meaning of a spelled value.
func (t *table) resolver(f *schema.Field, spelled spelling, value string) string {
	if spelled == 0 {
		return value
	}
	unlessNull := func(text string) string {
		if f.Required || value == "v" {
			return text
		}
		return value + " == null ? null : " + text
	}
	switch f.Kind {
	case schema.List, schema.Set:
		return unlessNull("[for v in " + value + " : " + t.resolver(stepInto(f, 0), spelled, "v") + "]")
	case schema.Map:
		return unlessNull("{ for k, v in " + value + " : k => " + t.resolver(f.Elem, spelled, "v") + " }")
	case schema.Object:
		var items []string
		for _, name := range ordered(f.Block, f.Block.Fields) {
			items = append(items, name+" = "+t.resolver(f.Step(name), spelled, value+"."+name))
		}
		return unlessNull("{ " + strings.Join(items, ", ") + " }")
	}
	// lookup() would do for links too, but its result is unknown as soon as any
	// link is, so that adding a subnet would replace every server.
	if spelled == spellLinks {
		asItIs := "startswith(" + value + ", " + model.Quote(ocidPrefix) + ")"
		if !f.Required && value != "v" {
			asItIs = "try(" + asItIs + ", true)"
		}
		return asItIs + " ? " + value + " : local." + t.links + "[" + value + "]"
	}
	last := value
	if spelled&spellTemplates != 0 {
		last = unlessNull(t.templateResolver(spelled, value))
	}
	if spelled&spellEarlier != 0 {
		return t.earlierResolver(f, spelled, value, last)
	}
	return t.mixedResolver(f, spelled, value, last)
}

// linkKey is how a tfvars file names a Ref or an Input.
func linkKey(leaf any) string {
	if ref, ok := leaf.(model.Ref); ok {
		return shortName(ref.To) + attrSuffix(ref)
	}
	return valueText(nil, leaf)
}

func attrSuffix(ref model.Ref) string {
	if ref.Attr == "id" {
		return ""
	}
	return "." + ref.Attr
}

// linkSource is the map that gives a link its value. Resources index these maps
// and never each other: Terraform decodes a whole for_each block each time that
// an expression names it.
func linkSource(leaf any) string {
	ref, isRef := leaf.(model.Ref)
	if _, keyed := ref.To.Key.(string); !isRef || !keyed || lookupFor(ref) != nil {
		return "{ " + model.Quote(linkKey(leaf)) + " = " + valueText(nil, leaf) + " }"
	}
	value := "r." + ref.Attr
	if strings.Contains(ref.Attr, "[") {
		// The block's other resources may lack the element.
		value = "try(" + value + ", null)"
	}
	key := templateText(model.Template{shortType(ref.To.Type) + ".", model.Opaque{Source: "k"}, attrSuffix(ref)})
	return "{ for k, r in " + ref.To.Block().String() + " : " + key + " => " + value + " }"
}

func linkSources(resources []*model.Resource) []string {
	links := map[any]bool{}
	for _, r := range resources {
		model.Walk(r.Config, func(_ model.Path, leaf any) {
			switch leaf.(type) {
			case model.Ref, model.Input:
				links[leaf] = true
			}
		})
	}
	sources := map[string]bool{}
	for leaf := range links {
		sources[linkSource(leaf)] = true
	}
	return slices.Sorted(maps.Keys(sources))
}

func (t *table) linksText(sources []string) string {
	var out lines
	out.attr(t.links, column("merge(", sources, ")"))
	if t.shape.usesLinkNames() {
		out.attr(t.linkNames(), t.linkNamesValue())
	}
	return "locals " + out.braces()
}

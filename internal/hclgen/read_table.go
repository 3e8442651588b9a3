package hclgen

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// tableOf recognises a block of the tfvars layout, however it has been edited.
func (c *Code) tableOf(addr model.Address, block *hclsyntax.Block) *table {
	over, b := pathOf(exprOf(block.Body.Attributes["for_each"])), c.opts.Schema(addr.Type)
	if c.opts.Layout != TFVars || b == nil || len(over) != 2 || over[0] != "var" {
		return nil
	}
	variable, _ := over[1].(string)
	t := &table{block: addr, variable: variable, links: variable + "_links", schema: b}
	name, _, _ := strings.Cut(addr.Name, "_")
	named := name == firstTable || c.Alias(addr) != "" && strings.HasPrefix(addr.Name, c.Alias(addr))
	if c.typeOf(t) == nil || !named && c.module.Locals[t.links] == nil {
		return nil
	}
	t.shape = c.shapeOf(t, block.Body, b, "each.value")
	return t
}

// typeOf returns the attributes in the type of a table's variable.
func (c *Code) typeOf(t *table) *hclsyntax.ObjectConsExpr {
	if variable := c.module.Variables[t.variable]; variable != nil {
		return attributeTypes(exprOf(variable.Body.Attributes["type"]))
	}
	return nil
}

// attributeTypes looks inside optional, list, map and object.
func attributeTypes(expr hclsyntax.Expression) *hclsyntax.ObjectConsExpr {
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 {
		return attributeTypes(call.Args[0])
	}
	object, _ := expr.(*hclsyntax.ObjectConsExpr)
	return object
}

// shapeOf reads from a table's block how it resolves each argument.
func (c *Code) shapeOf(t *table, body *hclsyntax.Body, b *schema.Block, object string) *shape {
	s := newShape()
	for name, attr := range body.Attributes {
		f := b.Fields[name]
		if f == nil {
			continue
		}
		text, field := squeeze(c.module.Text(attr.Expr.Range())), newShape()
		field.spelled = t.spelledBy(text)
		field.custom = text != squeeze(t.resolver(f, field.spelled, object+"."+name))
		field.detached = !strings.Contains(text, object+"."+name)
		s.fields[name] = field
	}
	for _, block := range body.Blocks {
		name := lang.BlockType(block)
		switch f, content := b.Fields[name], lang.FirstBlock(block.Body, "content"); {
		case f == nil || !f.IsBlock || lang.IsMeta(name) && object == "each.value":
		case block.Type == "dynamic" && content != nil && s.fields[name] == nil:
			s.fields[name] = c.shapeOf(t, content.Body, f.Elem.Block, name+".value")
		default:
			s.fields[name] = &shape{custom: true, detached: true}
		}
	}
	return s
}

// entry returns the expression that holds a table's values for one resource.
func (c *Code) entry(in *instance) hclsyntax.Expression {
	t := in.block.table
	if t.entries == nil {
		t.entries = map[string]hclsyntax.ObjectConsItem{}
		if values := c.tableValues(t); values != nil {
			t.entries = c.items(values, nil)
		}
	}
	return t.entries[in.Address.Label()].ValueExpr
}

// tableValues returns the object that a tfvars file gives a table, or nil.
func (c *Code) tableValues(t *table) *hclsyntax.ObjectConsExpr {
	if given := c.values[t.variable]; given != nil {
		object, _ := given.Expr.(*hclsyntax.ObjectConsExpr)
		return object
	}
	return nil
}

// checkEntry finds the two slips in a tfvars file that Terraform may let pass:
// an attribute that the variable lacks, and a link that leads nowhere.
func (c *Code) checkEntry(in *instance) error {
	t := in.block.table
	c.checkDeclared(t, c.entry(in), c.typeOf(t))
	var link string
	var first model.Path
	model.Walk(in.Config, func(at model.Path, leaf any) {
		text, _ := leaf.(string)
		if _, failed := leaf.(model.Opaque); failed {
			text = c.unknownLink(in, at)
		}
		if looksLikeLink(text, c.opts.Schema) && mustLink(at) && !inMap(t.schema, at) && (first == nil || comparePaths(at, first) < 0) {
			link, first = text, at
		}
	})
	if first == nil {
		return nil
	}
	leaf := c.linked(link)
	if leaf == nil {
		return fmt.Errorf("%s: %q names nothing in this folder: correct it, or restore what it names", c.Locate(in.Address, first), link)
	}
	return fmt.Errorf("%s: the block at %s cannot resolve %q: local.%s must hold %s, and %s must be looked up in it",
		c.Locate(in.Address, first), lang.Location(in.block.TypeRange), link, t.links, linkSource(leaf), first.Pattern())
}

// unknownLink returns the text at a path of an entry that the table's links lack.
func (c *Code) unknownLink(in *instance, at model.Path) string {
	local, entry := c.module.Locals[in.block.table.links], c.entry(in)
	if local == nil || entry == nil || !mustLink(at) {
		return ""
	}
	links, _ := c.eval.Value(local.Expr, nil)
	written, _ := c.eval.Value(c.nearest(entry, at, nil), nil)
	for _, v := range append(elements(written), written) {
		if text, ok := v.(string); ok && fields(links) != nil && fields(links)[text] == nil && !strings.HasPrefix(text, ocidPrefix) {
			return text
		}
	}
	return ""
}

func inMap(b *schema.Block, at model.Path) bool {
	return b.Any(at, func(f *schema.Field) bool { return f.Kind == schema.Map })
}

// linked returns the Ref or Input that a link would stand for, or nil.
func (c *Code) linked(link string) any {
	if name, ok := strings.CutPrefix(link, "var."); ok && c.module.Variables[name] != nil {
		return model.Input{Name: name}
	}
	for _, r := range c.Estate.Resources {
		if attr, ok := strings.CutPrefix(link+".id", shortName(r.Address)+"."); ok {
			return model.Ref{To: r.Address, Attr: strings.TrimSuffix(attr, ".id")}
		}
	}
	return nil
}

func (c *Code) checkDeclared(t *table, value hclsyntax.Expression, types *hclsyntax.ObjectConsExpr) {
	switch value := value.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range value.Exprs {
			c.checkDeclared(t, element, types)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range value.Items {
			name, _ := c.eval.Key(item.KeyExpr, nil)
			if declared := c.child(types, name, nil); declared == nil {
				c.Warnings = append(c.Warnings, fmt.Sprintf("%s: Terraform drops %s, which the type of var.%s lacks: add it at %s, and to the block below",
					lang.Location(item.KeyExpr.Range()), name, t.variable, lang.Location(types.Range())))
			} else if inner := attributeTypes(declared); inner != nil && !isMapType(declared) {
				c.checkDeclared(t, item.ValueExpr, inner)
			}
		}
	}
}

func isMapType(expr hclsyntax.Expression) bool {
	call, ok := expr.(*hclsyntax.FunctionCallExpr)
	return ok && (call.Name == "map" || len(call.Args) > 0 && isMapType(call.Args[0]))
}

package hclgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// tableOf recognises a block of the tfvars layout, however it has been edited.
func (c *Code) tableOf(addr model.Address, block *hclsyntax.Block) *table {
	over := pathOf(exprOf(block.Body.Attributes["for_each"]))
	b := c.opts.Schema(addr.Type)
	if c.opts.Layout != TFVars || b == nil || len(over) != 2 {
		return nil
	}
	variable, _ := over[1].(string)
	t := &table{block: addr, variable: variable, links: variable + "_links", schema: b}
	switch over[0] {
	case "var":
		t.typed = c.typeOf(t) != nil
		if !t.typed && !slices.Contains(c.valueVariables(), variable) {
			return nil
		}
	case "local":
		t.gathered = true
		local := c.module.Locals[variable]
		if local == nil || c.compactText(local.Expr) != withoutSpaces(gatherText(variable)) {
			return nil
		}
	default:
		return nil
	}
	name, _, _ := strings.Cut(addr.Name, "_")
	named := name == firstTable || c.Alias(addr) != "" && strings.HasPrefix(addr.Name, c.Alias(addr))
	if t.typed && !named && c.module.Locals[t.links] == nil {
		return nil
	}
	t.shape = c.shapeOf(t, block.Body, b, "each.value")
	return t
}

// compactText is the text of an expression or a block, without its spaces.
func (c *Code) compactText(node hclsyntax.Node) string {
	return withoutSpaces(c.module.Text(node.Range()))
}

// typeOf returns the attributes in the type of a table's variable.
func (c *Code) typeOf(t *table) *hclsyntax.ObjectConsExpr {
	if variable := c.module.Variables[t.variable]; variable != nil && !t.gathered {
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
		text := c.compactText(attr.Expr)
		field := newShape()
		field.written = true
		field.encoded = t.encodingOf(text)
		field.custom = text != withoutSpaces(t.resolver(f, field.encoded, object, name))
		field.detached = !readsArgument(text, object, name)
		s.fields[name] = field
	}
	for _, block := range body.Blocks {
		name := lang.BlockType(block)
		f := b.Fields[name]
		content := lang.FirstBlock(block.Body, "content")
		switch {
		case f == nil || !f.IsBlock || lang.IsMeta(name) && object == "each.value":
			continue
		case block.Type == "dynamic" && content != nil && s.fields[name] == nil:
			s.fields[name] = c.shapeOf(t, content.Body, f.Elem.Block, name+".value")
		default:
			s.fields[name] = &shape{custom: true, detached: true}
		}
	}
	return s
}

// readsArgument reports whether some text without spaces uses an object's argument.
func readsArgument(text, object, name string) bool {
	return strings.Contains(text, object+"."+name) || strings.Contains(text, object+","+model.Quote(name))
}

// entry returns the expression that holds a table's values for one resource, or nil.
func (c *Code) entry(in *instance) hclsyntax.Expression {
	return c.entriesOf(in.block.table)[in.Address.Label()].ValueExpr
}

func (c *Code) entriesOf(t *table) map[string]entry {
	if t.entries == nil {
		t.entries = map[string]entry{}
		for _, values := range c.tableValues(t) {
			for key, item := range c.items(values, nil) {
				t.entries[key] = entry{item, values}
			}
		}
	}
	return t.entries
}

// tableValues returns the objects in which tfvars files give a table its entries.
func (c *Code) tableValues(t *table) (objects []*hclsyntax.ObjectConsExpr) {
	if !t.gathered {
		if object := c.givenObject(t.variable); object != nil {
			objects = append(objects, object)
		}
		return objects
	}
	for _, variable := range c.valueVariables() {
		if file := c.givenObject(variable); file != nil {
			if object, ok := c.child(file, t.variable, nil).(*hclsyntax.ObjectConsExpr); ok {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

// givenObject returns the object that a tfvars file sets a variable to, or nil.
func (c *Code) givenObject(variable string) *hclsyntax.ObjectConsExpr {
	if given := c.values[variable]; given != nil {
		object, _ := given.Expr.(*hclsyntax.ObjectConsExpr)
		return object
	}
	return nil
}

// checkEntry finds the two slips in a tfvars file that Terraform may let pass:
// an attribute that the table lacks, and a link that leads nowhere.
func (c *Code) checkEntry(in *instance) error {
	t := in.block.table
	if t.typed {
		c.checkDeclared(t, c.entry(in), c.typeOf(t))
	} else {
		c.checkPassedOn(in.block, c.entry(in), t.shape, "each.value")
	}
	var link string
	var first model.Path
	model.Walk(in.Config, func(at model.Path, leaf any) {
		text, _ := leaf.(string)
		if _, failed := leaf.(model.Opaque); failed {
			text = c.unknownLink(in, at)
		}
		isUnresolved := looksLikeLink(text, c.opts.Schema) && mustLink(at) && !inMap(t.schema, at)
		if isUnresolved && (first == nil || comparePaths(at, first) < 0) {
			link = text
			first = at
		}
	})
	if first == nil {
		return nil
	}
	leaf := c.linked(link)
	if leaf == nil {
		return fmt.Errorf("%s: %q names nothing in this folder: correct it, or restore what it names",
			c.Locate(in.Address, first), link)
	}
	return fmt.Errorf("%s: the block at %s cannot resolve %q: local.%s must hold %s, and %s must be looked up in it",
		c.Locate(in.Address, first), lang.Location(in.block.TypeRange), link, t.links,
		c.sourceName(sourceOf(leaf)), first.Pattern())
}

// unknownLink returns the text at a path of an entry that the table's links lack.
func (c *Code) unknownLink(in *instance, at model.Path) string {
	local := c.module.Locals[in.block.table.links]
	entry := c.entry(in)
	if local == nil || entry == nil || !mustLink(at) {
		return ""
	}
	links, _ := c.eval.Value(local.Expr, nil)
	written, _ := c.eval.Value(c.nearest(entry, at, nil), nil)
	for _, v := range append(elements(written), written) {
		text, ok := v.(string)
		if ok && fields(links) != nil && fields(links)[text] == nil && !strings.HasPrefix(text, ocidPrefix) {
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

// sourceName returns the local that holds a source, or else the source itself.
func (c *Code) sourceName(s source) string {
	if name := c.namedSources()[withoutSpaces(s.text)]; name != "" {
		return "local." + name
	}
	return s.text
}

// namedSources returns the names of the locals that are sources, by their text without spaces.
func (c *Code) namedSources() map[string]string {
	names := map[string]string{}
	for _, name := range slices.Backward(sortedKeys(c.module.Locals)) {
		loop, ok := c.module.Locals[name].Expr.(*hclsyntax.ForExpr)
		if ok && sourcePattern.MatchString(c.compactText(loop)) {
			names[c.compactText(loop)] = name
		}
	}
	return names
}

// checkPassedOn warns of each argument of an entry that its table's block does not read.
func (c *Code) checkPassedOn(d *declaration, value hclsyntax.Expression, s *shape, object string) {
	switch value := value.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range value.Exprs {
			c.checkPassedOn(d, element, s, object)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range value.Items {
			name, _ := c.eval.Key(item.KeyExpr, nil)
			field := s.fields[name]
			switch {
			case field != nil && len(field.fields) > 0:
				c.checkPassedOn(d, item.ValueExpr, field, name+".value")
			case field == nil && !readsArgument(c.compactText(d.Block), object, name):
				c.Warnings = append(c.Warnings, fmt.Sprintf(
					"%s: Terraform drops %s, which the block at %s does not read: correct the name, or add it there",
					lang.Location(item.KeyExpr.Range()), name, lang.Location(d.TypeRange)))
			}
		}
	}
}

package hclgen

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Earlier releases gave each table's variable a full type, and each table its own maps of IDs.
// Their folders keep that form, in new tables too, so that one folder reads in one way.

// typedVariableText declares the variable of such a table.
func (t *table) typedVariableText() string {
	var variable lines
	variable.attr("description", model.Quote("One entry for each "+t.block.String()+"."))
	variable.attr("type", "map("+objectType(t.schema, t.shape)+")")
	variable.attr("default", "{}")
	return "variable " + model.Quote(t.variable) + " " + variable.braces()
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
	if s.encoded != 0 {
		return "string"
	}
	return string(f.Kind)
}

// typedResolver is resolver for a value that is null where the entry leaves it out.
func (t *table) typedResolver(f *schema.Field, encoded encoding, value string) string {
	if encoded == 0 {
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
		return unlessNull("[for v in " + value + " : " + t.typedResolver(stepInto(f, 0), encoded, "v") + "]")
	case schema.Map:
		return unlessNull("{ for k, v in " + value + " : k => " + t.typedResolver(f.Elem, encoded, "v") + " }")
	case schema.Object:
		var items []string
		for _, name := range ordered(f.Block, f.Block.Fields) {
			items = append(items, name+" = "+t.typedResolver(f.Step(name), encoded, value+"."+name))
		}
		return unlessNull("{ " + strings.Join(items, ", ") + " }")
	}
	// lookup() would do for links too, but its result is unknown as soon as any
	// link is, so that adding a subnet would replace every server.
	if encoded == encodesLinks {
		asItIs := "startswith(" + value + ", " + model.Quote(ocidPrefix) + ")"
		if !f.Required && value != "v" {
			asItIs = "try(" + asItIs + ", true)"
		}
		return asItIs + " ? " + value + " : local." + t.links + "[" + value + "]"
	}
	last := value
	if encoded&encodesTemplates != 0 {
		last = unlessNull(t.templateResolver(encoded, value))
	}
	if encoded&legacyResolver != 0 {
		return t.legacyResolverText(f, encoded, value, last)
	}
	return t.mixedResolver(f, encoded, value, last)
}

func (t *table) legacyResolverText(f *schema.Field, encoded encoding, value, last string) string {
	var tries []string
	if encoded&encodesLinks != 0 {
		tries = append(tries, "local."+t.links+"["+value+"]")
	}
	if encoded&encodesSecrets != 0 {
		tries = append(tries, secretText(f, secretNameIn(value)))
	}
	if len(tries) == 0 {
		return last
	}
	return "try(" + strings.Join(append(tries, last), ", ") + ")"
}

// checkDeclared warns of each argument of an entry that the variable's type lacks.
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
				c.Warnings = append(c.Warnings, fmt.Sprintf(
					"%s: Terraform drops %s, which the type of var.%s lacks: add it at %s, and to the block below",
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

package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

func (a *analysis) schemaOf(r *resource) *schema.Block {
	if r.isData() {
		return nil
	}
	return a.Schema(r.typ)
}

// fieldOf describes a whole resource, or is nil for a type without a schema.
func (a *analysis) fieldOf(r *resource) *schema.Field {
	if block := a.schemaOf(r); block != nil {
		return block.AsField()
	}
	return nil
}

// nested returns the blocks of one type, with dynamic ones expanded. It also
// returns the for_each of any that cannot be.
func (s site) nested(name string) (sites []site, stuck []*hclsyntax.Attribute) {
	for _, block := range lang.Blocks(s.block.Body, name) {
		if block.Type != "dynamic" {
			sites = append(sites, site{s.env, block})
			continue
		}
		forEach, content := block.Body.Attributes["for_each"], lang.Blocks(block.Body, "content")
		if forEach == nil || len(content) != 1 {
			continue
		}
		iterator := name
		if attr := block.Body.Attributes["iterator"]; attr != nil {
			iterator = hcl.ExprAsKeyword(attr.Expr)
		}
		elements, ok := elementsOf(s.value(forEach.Expr))
		if !ok {
			stuck, elements = append(stuck, forEach), []element{unknownElement()}
		}
		for _, el := range elements {
			sites = append(sites, site{s.bind(iterator, keyAndValue, el, forEach.Expr, s.env), content[0]})
		}
	}
	return sites, stuck
}

// config evaluates what a block sets. What is null or empty is left out.
func (s site) config() model.Object {
	object := model.Object{}
	for name, attr := range s.block.Body.Attributes {
		if !lang.IsMeta(name) {
			object[name] = lang.Plain(s.value(attr.Expr), nil)
		}
	}
	for _, block := range s.block.Body.Blocks {
		name := lang.BlockType(block)
		if _, done := object[name]; done || lang.IsMeta(name) {
			continue
		}
		sites, stuck := s.nested(name)
		list := make([]any, len(sites))
		for i, inner := range sites {
			list[i] = inner.config()
		}
		if object[name] = list; len(stuck) > 0 {
			object[name] = model.Opaque{}
		}
	}
	for name, v := range object {
		if model.IsEmpty(v) {
			delete(object, name)
		}
	}
	return object
}

// argument is an argument that gives a resource's value at some path.
type argument struct {
	env
	attr *hclsyntax.Attribute
	// inside is the rest of the path, within the argument's value.
	inside model.Path
}

func (a *analysis) argumentsOf(r *resource, at model.Path) []argument {
	s, ok := a.siteOf(r)
	if !ok {
		return nil
	}
	return s.arguments(a.fieldOf(r), at)
}

func (s site) arguments(f *schema.Field, at model.Path) (args []argument) {
	name := textOf(at, 0)
	if name == "" {
		for _, name := range s.names() {
			args = append(args, s.arguments(f, model.Path{name})...)
		}
		return args
	}
	f, at = f.Step(name), at[1:]
	if attr := s.block.Body.Attributes[name]; attr != nil {
		if f.Is(schema.Set) {
			at = nil
		}
		return []argument{{s.env, attr, at}}
	}
	sites, stuck := s.nested(name)
	for _, forEach := range stuck {
		args = append(args, argument{s.env, forEach, model.Path{keysStep{}}})
	}
	if len(at) > 0 && textOf(at, 0) == "" {
		// State keeps a set in an order of its own.
		if i, ok := at[0].(int); ok && i < len(sites) && !f.Is(schema.Set) {
			sites = sites[i : i+1]
		}
		at = at[1:]
	}
	for _, inner := range sites {
		args = append(args, inner.arguments(f.Step(0), at)...)
	}
	return args
}

// names lists a block's own arguments and nested block types.
func (s site) names() []string {
	names := sortedKeys(s.block.Body.Attributes)
	for _, block := range s.block.Body.Blocks {
		names = append(names, lang.BlockType(block))
	}
	return slices.DeleteFunc(sortedSet(names), lang.IsMeta)
}

// within returns the one static block that a path of blocks leads to.
func (s site) within(at model.Path) (site, bool) {
	for ; len(at) >= 2; at = at[2:] {
		blocks := lang.Blocks(s.block.Body, textOf(at, 0))
		if len(blocks) != 1 || blocks[0].Type == "dynamic" {
			return site{}, false
		}
		s.block = blocks[0]
	}
	return s, len(at) == 0
}

// entries returns the elements of an argument that is written as a list.
func entries(attr *hclsyntax.Attribute) []hclsyntax.Expression {
	if attr != nil {
		if list, ok := attr.Expr.(*hclsyntax.TupleConsExpr); ok {
			return list.Exprs
		}
	}
	return nil
}

// eachArgument visits the arguments of a body and of all blocks inside it.
func eachArgument(body *hclsyntax.Body, visit func(*hclsyntax.Attribute)) {
	for _, attr := range lang.Attributes(body) {
		visit(attr)
	}
	for _, block := range body.Blocks {
		eachArgument(block.Body, visit)
	}
}

// plain is the value that the argument gives.
func (arg argument) plain() any {
	return lang.Plain(orUnknown(arg.valueAt(arg.attr.Expr, arg.inside)), nil)
}

// line is the argument, or the item in it if the path names a key that is written out.
func (arg argument) line() hcl.Range {
	if object, ok := arg.attr.Expr.(*hclsyntax.ObjectConsExpr); ok && len(arg.inside) > 0 {
		for _, item := range object.Items {
			if stepOf(arg.value(item.KeyExpr)) == arg.inside[0] {
				return item.KeyExpr.Range()
			}
		}
	}
	return arg.attr.SrcRange
}

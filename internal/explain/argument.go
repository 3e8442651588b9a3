package explain

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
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

// argument is an argument that gives a resource's value at some path.
type argument struct {
	eval.Env
	attr *hclsyntax.Attribute
	// inside is the rest of the path, within the argument's value.
	inside model.Path
}

func (a *analysis) argumentsOf(r *resource, at model.Path) []argument {
	s, ok := a.siteOf(r)
	if !ok {
		return nil
	}
	return argumentsIn(s, a.fieldOf(r), at)
}

// rangeOf is the argument at a path of a resource, or else its block.
func (a *analysis) rangeOf(r *resource, at model.Path) hcl.Range {
	s, ok := a.siteOf(r)
	if !ok {
		return hcl.Range{}
	}
	if len(at) > 0 {
		if args := a.argumentsOf(r, at); len(args) > 0 {
			return args[0].line()
		}
	}
	return s.Block.TypeRange
}

func argumentsIn(s eval.Site, f *schema.Field, at model.Path) (args []argument) {
	name := eval.TextOf(at, 0)
	if name == "" {
		for _, name := range s.Names() {
			args = append(args, argumentsIn(s, f, model.Path{name})...)
		}
		return args
	}
	f = f.Step(name)
	at = at[1:]
	if attr := s.Block.Body.Attributes[name]; attr != nil {
		if f.Is(schema.Set) {
			at = nil
		}
		return []argument{{s.Env, attr, at}}
	}
	sites, unknownLoops := s.Nested(name)
	for _, forEach := range unknownLoops {
		args = append(args, argument{s.Env, forEach, model.Path{keysStep{}}})
	}
	if len(at) > 0 && eval.TextOf(at, 0) == "" {
		// State keeps a set in an order of its own.
		if i, ok := at[0].(int); ok && i < len(sites) && !f.Is(schema.Set) {
			sites = sites[i : i+1]
		}
		at = at[1:]
	}
	for _, inner := range sites {
		args = append(args, argumentsIn(inner, f.Step(0), at)...)
	}
	return args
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

// plain is the value that the argument gives.
func (arg argument) plain() any {
	return lang.Plain(eval.OrUnknown(arg.ValueAt(arg.attr.Expr, arg.inside)), nil)
}

// line is the argument, or the item in it if the path names a key that is written out.
func (arg argument) line() hcl.Range {
	if object, ok := arg.attr.Expr.(*hclsyntax.ObjectConsExpr); ok && len(arg.inside) > 0 {
		for _, item := range object.Items {
			if eval.StepOf(arg.Value(item.KeyExpr)) == arg.inside[0] {
				return item.KeyExpr.Range()
			}
		}
	}
	return arg.attr.SrcRange
}

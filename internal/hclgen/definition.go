package hclgen

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
)

// maxHops bounds a chain of variables and locals, which may be a cycle.
const maxHops = 100

// definition follows an expression through the user's variables and locals to where its
// value is written, and notes in s what may be written there. If the value cannot be
// changed there, definition says why, and returns what stands in the way.
func (ed *editor) definition(s *target, expr hclsyntax.Expression) (_ hclsyntax.Expression, why string) {
	// steps lead from the value of expr to the value that is looked for.
	var steps model.Path
	for range maxHops {
		expr = unwrapped(expr)
		path := pathOf(expr)
		root, name := rootAndName(path)
		var next hclsyntax.Expression
		switch {
		case root == "each" && name == "value":
			if ed.usedElsewhere(slices.Concat(path, steps), s.in.block.Block) {
				return expr, path.String() + usedMoreThanOnce
			}
			next = exprOf(s.in.block.Body.Attributes["for_each"])
			steps = slices.Concat(model.Path{s.in.Address.Key}, path[2:], steps)
			s.shared = false
		case root == "local" || root == "var" && !ed.isInput(name):
			if root == "var" && ed.whyNotEditable(name) != "" {
				return expr, ed.whyNotEditable(name)
			}
			if s.shared || ed.usedElsewhere(slices.Concat(path, steps), nil) {
				return expr, path.String() + usedMoreThanOnce
			}
			next = ed.valueOf(path)
			steps = slices.Concat(path[2:], steps)
			s.literal = root == "var"
		case len(steps) == 0:
			return expr, ""
		default:
			next = ed.child(expr, steps[0], nil)
			steps = steps[1:]
		}
		if next == nil {
			break
		}
		expr = next
	}
	return expr, "the value is not written out in one place: change it by hand"
}

const usedMoreThanOnce = " is used more than once: change it by hand"

// unwrapped looks through parentheses, "${...}" and conversions, which leave a value as it is.
func unwrapped(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return unwrapped(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return unwrapped(e.Wrapped)
	case *hclsyntax.FunctionCallExpr:
		if len(e.Args) == 1 && isCall(e, "tolist", "tomap", "toset") {
			return unwrapped(e.Args[0])
		}
	}
	return expr
}

// valueOf returns the expression that sets a local or a variable, or nil.
func (ed *editor) valueOf(path model.Path) hclsyntax.Expression {
	root, name := rootAndName(path)
	switch {
	case root == "local":
		return exprOf(ed.module.Locals[name])
	case ed.values[name] != nil:
		expr, _ := ed.values[name].Expr.(hclsyntax.Expression)
		return expr
	case ed.module.Variables[name] != nil:
		return exprOf(ed.module.Variables[name].Body.Attributes["default"])
	}
	return nil
}

// usedElsewhere reports whether more than one reference reaches a value, within
// one block or, if that is nil, anywhere.
func (ed *editor) usedElsewhere(path model.Path, within *hclsyntax.Block) bool {
	uses := 0
	for _, m := range ed.mentionsOf(path) {
		// A variable's validation does not pass its value on.
		if m.path.Overlaps(path) && m.in.Type != "variable" && (within == nil || m.in == within) {
			uses++
		}
	}
	return uses > 1
}

func isCall(expr hclsyntax.Expression, names ...string) bool {
	call, ok := expr.(*hclsyntax.FunctionCallExpr)
	return ok && slices.Contains(names, call.Name)
}

// isPlain reports whether an expression is one that Render could have written,
// so that nothing of the user's is lost with it.
func (c *Code) isPlain(expr hclsyntax.Expression) bool {
	all := func(exprs []hclsyntax.Expression) bool {
		return !slices.ContainsFunc(exprs, func(e hclsyntax.Expression) bool { return !c.isPlain(e) })
	}
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return true
	case *hclsyntax.UnaryOpExpr:
		return c.isPlain(e.Val)
	case *hclsyntax.TemplateExpr:
		return all(e.Parts)
	case *hclsyntax.TupleConsExpr:
		return all(e.Exprs)
	case *hclsyntax.ObjectConsExpr:
		return !slices.ContainsFunc(e.Items, func(item hclsyntax.ObjectConsItem) bool {
			return !c.isPlain(item.ValueExpr)
		})
	case *hclsyntax.FunctionCallExpr:
		if isCall(e, "jsonencode", "chomp") {
			return all(e.Args)
		}
		if e.Name != "lookup" || len(e.Args) != 3 {
			return false
		}
		return slices.Equal(pathOf(e.Args[0]), model.Path{"var", secretsVariable}) && all(e.Args[1:])
	case *hclsyntax.ScopeTraversalExpr:
		switch v, _ := c.eval.Value(e, nil); v.(type) {
		case model.Input:
			return e.Traversal.RootName() == "var"
		case model.Ref:
			return e.Traversal.RootName() != "local"
		}
	}
	return false
}

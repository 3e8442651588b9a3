package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Value evaluates an expression. An error makes it unknown.
func (e Env) Value(expr hclsyntax.Expression) cty.Value { return OrUnknown(e.ValueAt(expr, nil)) }

// OrUnknown turns the cty.NilVal that stands for an error into an unknown value.
func OrUnknown(v cty.Value) cty.Value {
	if v == cty.NilVal {
		return cty.DynamicVal
	}
	return v
}

// ValueAt evaluates the part of an expression at a path of keys and indexes. It
// returns cty.NilVal for an error.
func (e Env) ValueAt(expr hclsyntax.Expression, at model.Path) cty.Value {
	if inner, longer, selects := e.Unwrap(expr, at); selects {
		return e.ValueAt(inner, longer)
	}
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return Descend(expr.Val, at)
	case *hclsyntax.ScopeTraversalExpr:
		return e.resolve(model.PathOf(expr.Traversal).With(at...))
	case *hclsyntax.TemplateExpr:
		if expr.IsStringLiteral() {
			return e.ValueAt(expr.Parts[0], at)
		}
	}
	if !e.IsConstant(expr) {
		return Descend(e.compute(expr), at)
	}
	// An expression such as merge(module.x.*...) is as large as the estate, and
	// would otherwise be worked out again for each instance that uses it.
	v, known := e.constants[expr]
	if !known {
		v = e.compute(expr)
		e.constants[expr] = v
	}
	return Descend(v, at)
}

// Unwrap turns an expression that only selects from another into that other one and a longer path.
func (e Env) Unwrap(expr hclsyntax.Expression, at model.Path) (hclsyntax.Expression, model.Path, bool) {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return expr.Expression, at, true
	case *hclsyntax.TemplateWrapExpr:
		return expr.Wrapped, at, true
	case *hclsyntax.RelativeTraversalExpr:
		return expr.Source, model.PathOf(expr.Traversal).With(at...), true
	case *hclsyntax.IndexExpr:
		if step := StepOf(e.Value(expr.Key)); step != (AnyStep{}) {
			return expr.Collection, model.Path{step}.With(at...), true
		}
	case *hclsyntax.ConditionalExpr:
		switch condition := Converted(e.Value(expr.Condition), cty.Bool); {
		case condition.RawEquals(cty.True):
			return expr.TrueResult, at, true
		case condition.RawEquals(cty.False):
			return expr.FalseResult, at, true
		}
	}
	return nil, nil, false
}

// IsConstant reports whether an expression is the same throughout the scope.
func (e Env) IsConstant(expr hclsyntax.Expression) bool {
	isBound := func(ref hcl.Traversal) bool { return e.Lookup(ref.RootName()) != nil }
	return e.Bound == nil || !slices.ContainsFunc(e.Run.References(expr), isBound)
}

// compute has HCL evaluate an expression.
func (e Env) compute(expr hclsyntax.Expression) cty.Value {
	call, isCall := expr.(*hclsyntax.FunctionCallExpr)
	if isCall && call.Name != "try" && call.Name != "can" {
		args := make([]cty.Value, len(call.Args))
		for i, arg := range call.Args {
			args[i] = e.ValueAt(arg, nil)
		}
		return e.Call(call, args)
	}
	ctx := e.Run.context(e.Folder).NewChild()
	ctx.Variables = e.variables(expr)
	return valueOrNil(expr, ctx)
}

// Call is the value of a function call with the given arguments, or cty.NilVal for an error.
func (e Env) Call(call *hclsyntax.FunctionCallExpr, args []cty.Value) cty.Value {
	flat := *call
	flat.Args = make([]hclsyntax.Expression, len(args))
	for i, v := range args {
		if v == cty.NilVal {
			return v
		}
		flat.Args[i] = &hclsyntax.LiteralValueExpr{Val: v}
	}
	return valueOrNil(&flat, e.Run.context(e.Folder))
}

func valueOrNil(expr hclsyntax.Expression, ctx *hcl.EvalContext) cty.Value {
	v, diags := expr.Value(ctx)
	if diags.HasErrors() {
		return cty.NilVal
	}
	return v
}

// variables builds just those parts of var, local and so on that an expression names.
func (e Env) variables(expr hclsyntax.Expression) map[string]cty.Value {
	tree := model.Object{}
	isIndex := func(step any) bool {
		_, isName := step.(string)
		return !isName
	}
	for _, ref := range e.Run.References(expr) {
		at := model.PathOf(ref)
		at = at[:min(len(at), e.nameLength(at))]
		if !slices.ContainsFunc(at, isIndex) && !holdsValue(tree, at) {
			tree = at.Set(tree, OrUnknown(e.resolve(at)))
		}
	}
	variables := make(map[string]cty.Value, len(tree))
	for name, v := range tree {
		variables[name] = lang.Value(v)
	}
	return variables
}

// holdsValue reports whether a tree already has a value at or above a path.
func holdsValue(tree model.Object, at model.Path) bool {
	for n := range at {
		if _, holds := at[:n+1].Get(tree).(cty.Value); holds {
			return true
		}
	}
	return false
}

// nameLength is the number of steps at the start of a reference that name a variable, local, block or output.
func (e Env) nameLength(ref model.Path) int {
	root, name := TextOf(ref, 0), TextOf(ref, 1)
	switch {
	case e.Lookup(root) != nil:
		return 1
	case root == "data" || root == "resource":
		return 3
	case root == "module" && e.Children[name] != nil && e.Expand(e.Calls[name]).By == nil:
		// Two modules may each use an output of the other.
		return 3
	}
	return 2
}

// Descend returns the part of a value at a path, or cty.NilVal if it has none.
func Descend(v cty.Value, at model.Path) cty.Value {
	for _, step := range at {
		if v == cty.NilVal {
			break
		}
		part, diags := hcl.Index(v, lang.Value(step), nil)
		if diags.HasErrors() {
			return cty.NilVal
		}
		v = part
	}
	return v
}

// Converted is unknown where a value cannot have the type.
func Converted(v cty.Value, t cty.Type) cty.Value {
	out, err := convert.Convert(v, t)
	if err != nil {
		return cty.DynamicVal
	}
	return out
}

// StepOf is the step that a key stands for. A sensitive one counts as unknown,
// which keeps it out of all that is printed.
func StepOf(key cty.Value) any {
	switch {
	case key.IsMarked() || !key.IsKnown() || key.IsNull():
		return AnyStep{}
	case key.Type() == cty.String:
		return key.AsString()
	case key.Type() == cty.Number:
		if n, _ := key.AsBigFloat().Int64(); n >= 0 {
			return int(n)
		}
	}
	return AnyStep{}
}

// TextOf returns the step of a path that is a name, or else "".
func TextOf(at model.Path, i int) string {
	if i < 0 || i >= len(at) {
		return ""
	}
	text, _ := at[i].(string)
	return text
}

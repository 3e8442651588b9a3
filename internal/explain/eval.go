package explain

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// The evaluator gives the values that Terraform had at plan time. It takes
// resources from the plan, and only works out what an expression reaches. What
// it cannot work out is unknown, so it never states a wrong value on purpose.

// Besides keys and indexes, a traced path may hold these.
type (
	// anyStep stands for every element, as a key that is not known does.
	anyStep = model.Opaque
	// keysStep asks for the keys of a collection, without its values.
	keysStep struct{}
)

// value evaluates an expression. An error makes it unknown.
func (e env) value(expr hclsyntax.Expression) cty.Value { return orUnknown(e.valueAt(expr, nil)) }

func orUnknown(v cty.Value) cty.Value {
	if v == cty.NilVal {
		return cty.DynamicVal
	}
	return v
}

// valueAt evaluates the part of an expression at a path of keys and indexes. It
// returns cty.NilVal for an error.
func (e env) valueAt(expr hclsyntax.Expression, at model.Path) cty.Value {
	if inner, longer, ok := e.unwrap(expr, at); ok {
		return e.valueAt(inner, longer)
	}
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return descend(expr.Val, at)
	case *hclsyntax.ScopeTraversalExpr:
		return e.resolve(model.PathOf(expr.Traversal).With(at...))
	case *hclsyntax.TemplateExpr:
		if expr.IsStringLiteral() {
			return e.valueAt(expr.Parts[0], at)
		}
	}
	// An expression such as merge(module.x.*...) is as large as the estate, and
	// would otherwise be worked out again for each instance that uses it.
	v, ok := e.constants[expr]
	if constant := e.bound != nil && e.isConstant(expr); !ok || !constant {
		if v = e.compute(expr); constant {
			e.constants[expr] = v
		}
	}
	return descend(v, at)
}

// unwrap turns an expression that only selects from another into that other
// one and a longer path.
func (e env) unwrap(expr hclsyntax.Expression, at model.Path) (hclsyntax.Expression, model.Path, bool) {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return expr.Expression, at, true
	case *hclsyntax.TemplateWrapExpr:
		return expr.Wrapped, at, true
	case *hclsyntax.RelativeTraversalExpr:
		return expr.Source, model.PathOf(expr.Traversal).With(at...), true
	case *hclsyntax.IndexExpr:
		if step := stepOf(e.value(expr.Key)); isExact(step) {
			return expr.Collection, model.Path{step}.With(at...), true
		}
	case *hclsyntax.ConditionalExpr:
		switch condition := converted(e.value(expr.Condition), cty.Bool); {
		case condition.RawEquals(cty.True):
			return expr.TrueResult, at, true
		case condition.RawEquals(cty.False):
			return expr.FalseResult, at, true
		}
	}
	return nil, nil, false
}

func (a *analysis) references(expr hclsyntax.Expression) []hcl.Traversal {
	refs, ok := a.refs[expr]
	if !ok {
		refs = expr.Variables()
		a.refs[expr] = refs
	}
	return refs
}

// isConstant reports whether an expression is the same throughout the scope.
func (e env) isConstant(expr hclsyntax.Expression) bool {
	return e.bound == nil || !slices.ContainsFunc(e.a.references(expr), func(ref hcl.Traversal) bool { return e.lookup(ref.RootName()) != nil })
}

// compute has HCL evaluate an expression.
func (e env) compute(expr hclsyntax.Expression) cty.Value {
	ctx := &hcl.EvalContext{Functions: e.functions}
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && call.Name != "try" && call.Name != "can" {
		flat := *call
		flat.Args = make([]hclsyntax.Expression, len(call.Args))
		for i, arg := range call.Args {
			v := e.valueAt(arg, nil)
			if v == cty.NilVal {
				return v
			}
			flat.Args[i] = &hclsyntax.LiteralValueExpr{Val: v}
		}
		expr = &flat
	} else {
		ctx.Variables = e.variables(expr)
	}
	v, diags := expr.Value(ctx)
	if diags.HasErrors() {
		return cty.NilVal
	}
	return v
}

// variables builds just those parts of var, local and so on that an expression names.
func (e env) variables(expr hclsyntax.Expression) map[string]cty.Value {
	tree := model.Object{}
	for _, ref := range e.a.references(expr) {
		at := model.PathOf(ref)
		at = at[:min(len(at), e.nameLength(at))]
		if !slices.ContainsFunc(at, func(step any) bool { _, ok := step.(string); return !ok }) && !holdsValue(tree, at) {
			tree = at.Set(tree, orUnknown(e.resolve(at)))
		}
	}
	return lang.Value(tree).AsValueMap()
}

// holdsValue reports whether a tree already has a value at or above a path.
func holdsValue(tree model.Object, at model.Path) bool {
	for n := range at {
		if _, ok := at[:n+1].Get(tree).(cty.Value); ok {
			return true
		}
	}
	return false
}

// nameLength is the number of steps in a reference that name a thing.
func (e env) nameLength(ref model.Path) int {
	switch root := textOf(ref, 0); {
	case e.lookup(root) != nil:
		return 1
	case root == "data" || root == "resource":
		return 3
	case root == "module" && e.children[textOf(ref, 1)] != nil && e.expand(e.Calls[textOf(ref, 1)]).by == nil:
		// Two modules may each use an output of the other.
		return 3
	}
	return 2
}

// split cuts a reference into the name of what it refers to and the rest.
func split(ref model.Path) (name string, rest model.Path) {
	if ref[0] == "resource" && len(ref) > 1 {
		ref = ref[1:]
	}
	if ref[0] == "data" {
		return "data." + textOf(ref, 1) + "." + textOf(ref, 2), ref[min(3, len(ref)):]
	}
	return textOf(ref, 0) + "." + textOf(ref, 1), ref[min(2, len(ref)):]
}

func textOf(at model.Path, i int) string {
	if i >= len(at) {
		return ""
	}
	text, _ := at[i].(string)
	return text
}

func (e env) resolve(ref model.Path) cty.Value {
	if b := e.lookup(textOf(ref, 0)); b != nil {
		return descend(b.value, ref[1:])
	}
	s, short := e.scope, textOf(ref, 1)
	switch name, rest := split(ref); {
	case ref[0] == "var" && s.Variables[short] != nil:
		return descend(s.once(name, func() cty.Value { return s.variable(short) }), rest)
	case ref[0] == "local" && s.Locals[short] != nil:
		return descend(s.once(name, func() cty.Value { return env{scope: s}.value(s.Locals[short].Expr) }), rest)
	case ref[0] == "module" && s.children[short] != nil:
		x := s.expand(s.Calls[short])
		return s.instances(name, x, x.keys, x.known, rest, func(key any, rest model.Path) cty.Value { return s.child(short, key).outputs(rest) })
	case s.Resources[name] != nil:
		keys, known := s.instanceKeys(name)
		return s.instances(name, s.expand(s.Resources[name]), keys, known, rest, func(key any, rest model.Path) cty.Value {
			return s.attribute(s.resource(name, key), rest)
		})
	}
	return cty.DynamicVal
}

// once remembers a named value. In a cycle, which Terraform rejects, it is unknown.
func (s *scope) once(name string, compute func() cty.Value) cty.Value {
	v, ok := s.named[name]
	if !ok {
		s.named[name] = cty.DynamicVal
		v = compute()
		s.named[name] = v
	}
	return v
}

func (s *scope) variable(name string) cty.Value {
	var given cty.Value
	if s.parent == nil {
		v := s.a.Plan.Variables[name]
		if v == nil {
			return cty.DynamicVal
		}
		given = lang.Value(v.Value)
	} else if arg := s.call().Body.Attributes[name]; arg != nil {
		given = s.caller.value(arg.Expr)
	}
	return lang.VariableValue(s.Variables[name], given)
}

// instances is the value at a path into a resource or module call: one instance,
// or the tuple or object of them all.
func (s *scope) instances(name string, x *expansion, keys []any, known bool, at model.Path, one func(key any, rest model.Path) cty.Value) cty.Value {
	if x.by == nil {
		return one(nil, at)
	}
	if !known {
		return cty.DynamicVal
	}
	if len(at) > 0 {
		if _, ok := x.elements[at[0]]; ok {
			return one(at[0], at[1:])
		}
	}
	return descend(s.once(name, func() cty.Value {
		list, object := []any{}, model.Object{}
		for _, key := range keys {
			if text, ok := key.(string); ok {
				object[text] = one(key, nil)
			} else {
				list = append(list, one(key, nil))
			}
		}
		if x.by.Name == "count" {
			return lang.Value(list)
		}
		return lang.Value(object)
	}), at)
}

func (s *scope) outputs(at model.Path) cty.Value {
	if len(at) == 0 {
		all := map[string]cty.Value{}
		for name := range s.Outputs {
			all[name] = s.outputs(model.Path{name})
		}
		return cty.ObjectVal(all)
	}
	block := s.Outputs[textOf(at, 0)]
	if block == nil || block.Body.Attributes["value"] == nil {
		return cty.DynamicVal
	}
	return descend(s.once("output."+textOf(at, 0), func() cty.Value { return env{scope: s}.value(block.Body.Attributes["value"].Expr) }), at[1:])
}

func (s *scope) attribute(r *resource, at model.Path) cty.Value {
	name := textOf(at, 0)
	if r.unplanned {
		block := s.Resources[r.name]
		if arg := block.Body.Attributes[name]; arg != nil {
			return descend(s.once(r.address+"."+name, func() cty.Value { return s.instance(block, r.key).value(arg.Expr) }), at[1:])
		}
		return cty.DynamicVal
	}
	v, ok := r.values[name]
	if !ok {
		plain, exists := r.after[name]
		if name == "" {
			plain, exists = r.after, true
		}
		if v = cty.DynamicVal; exists {
			v = lang.Value(plain)
		}
		if r.values == nil {
			r.values = map[string]cty.Value{}
		}
		r.values[name] = v
	}
	return descend(v, at[min(1, len(at)):])
}

func descend(v cty.Value, at model.Path) cty.Value {
	for _, step := range at {
		if v == cty.NilVal {
			break
		}
		var diags hcl.Diagnostics
		if v, diags = hcl.Index(v, lang.Value(step), nil); diags.HasErrors() {
			return cty.NilVal
		}
	}
	return v
}

func converted(v cty.Value, t cty.Type) cty.Value {
	out, err := convert.Convert(v, t)
	if err != nil {
		return cty.DynamicVal
	}
	return out
}

// stepOf is the step that a key stands for. A sensitive one counts as unknown,
// which keeps it out of all that is printed.
func stepOf(key cty.Value) any {
	switch {
	case key.IsMarked() || !key.IsKnown() || key.IsNull():
	case key.Type() == cty.String:
		return key.AsString()
	case key.Type() == cty.Number:
		if n, _ := key.AsBigFloat().Int64(); n >= 0 {
			return int(n)
		}
	}
	return anyStep{}
}

func isExact(step any) bool { return step != anyStep{} && step != keysStep{} }

// exactPart is a path up to its first step that is no key or index.
func exactPart(at model.Path) model.Path {
	if n := slices.IndexFunc(at, func(step any) bool { return !isExact(step) }); n >= 0 {
		return at[:n]
	}
	return at
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

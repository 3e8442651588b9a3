// Package eval evaluates a module's expressions to model values, in which a
// reference stays a Ref and an input variable an Input.
//
// HCL's own evaluator has no such values, so whatever only arranges values
// (templates, indexes, for, try, merge) is worked out here, and all that
// computes with them is handed to HCL.
package eval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Hooks supply what the language alone does not say.
type Hooks struct {
	// IsInput reports whether a variable stays symbolic.
	IsInput func(name string) bool
	// Secrets names the map variable whose entries become named secrets.
	Secrets string
	// Data returns the value of a data block, or an Opaque.
	Data func(block *hclsyntax.Block) any
	// Configured returns what the code sets an attribute to, or nil.
	Configured func(model.Ref) any
}

// Evaluator remembers the variables, locals and blocks that it has evaluated.
// It is not safe for concurrent use.
type Evaluator struct {
	module    *lang.Module
	values    hcl.Attributes
	hooks     Hooks
	functions *hcl.EvalContext
	memo      map[symbol]result
	instances map[*hclsyntax.Block]expansion
}

// symbol names a variable, a local or a block: var and region, or data and oci_core_images.linux.
type symbol struct{ root, name string }

type result struct {
	value any
	err   error
}

// New makes an evaluator for a module and the assignments of its tfvars files.
func New(module *lang.Module, values hcl.Attributes, hooks Hooks) *Evaluator {
	return &Evaluator{
		module:    module,
		values:    values,
		hooks:     hooks,
		functions: &hcl.EvalContext{Functions: lang.Functions()},
		memo:      map[symbol]result{},
		instances: map[*hclsyntax.Block]expansion{},
	}
}

// Scope binds the names that a for expression, a dynamic block or for_each
// brings in. The nil Scope binds none.
type Scope struct {
	name  string
	value any
	outer *Scope
}

// With returns the scope with one more name.
func (s *Scope) With(name string, value any) *Scope { return &Scope{name, value, s} }

// constants is a name that marks the scope of a tfvars file, which can refer to nothing.
const constants = "(constants)"

func (s *Scope) find(name string) (any, bool) {
	for ; s != nil; s = s.outer {
		if s.name == name {
			return s.value, true
		}
	}
	return nil, false
}

// set is a list whose elements are their own keys.
type set []any

// UndeclaredError is a reference to something that the code lacks.
type UndeclaredError struct {
	At   hcl.Range
	What string
}

func (e *UndeclaredError) Error() string {
	return fmt.Sprintf("%s: %s is not declared: declare it, or change what refers to it", lang.Location(e.At), e.What)
}

// errInvalid is any other failure. Terraform explains those better, and try
// discards most, so no time is spent on a message.
var errInvalid = errors.New("the expression has no value")

// Value evaluates an expression. Whatever cannot be worked out is an Opaque,
// and the only error is an *UndeclaredError.
func (ev *Evaluator) Value(expr hclsyntax.Expression, scope *Scope) (any, error) {
	v, err := ev.eval(expr, scope)
	if errors.Is(err, errInvalid) {
		return ev.opaque(expr), nil
	}
	return export(v, func() model.Opaque { return ev.opaque(expr) }), err
}

// export turns the evaluator's own kinds of value into those of the model.
func export(v any, opaque func() model.Opaque) any {
	switch v := v.(type) {
	case set:
		return export([]any(v), opaque)
	case []any:
		out := make([]any, len(v))
		for i, e := range v {
			out[i] = export(e, opaque)
		}
		return out
	case model.Object:
		out := make(model.Object, len(v))
		for key, e := range v {
			if e != nil {
				out[key] = export(e, opaque)
			}
		}
		return out
	case secretStore:
		return opaque()
	case model.Ref:
		if v.Attr == "" {
			return opaque()
		}
	case model.Opaque:
		if v.Source == "" {
			return opaque()
		}
	}
	return v
}

func (ev *Evaluator) opaque(expr hclsyntax.Expression) model.Opaque {
	if at := expr.Range(); ev.module.Files[at.Filename] != nil {
		return model.Opaque{Source: ev.module.Text(at)}
	}
	return model.Opaque{}
}

func (ev *Evaluator) eval(expr hclsyntax.Expression, scope *Scope) (any, error) {
	v, err := ev.dispatch(expr, scope)
	if model.IsOpaque(v) {
		return ev.opaque(expr), err
	}
	return v, err
}

func (ev *Evaluator) dispatch(expr hclsyntax.Expression, scope *Scope) (any, error) {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return lang.Plain(e.Val, nil), nil
	case *hclsyntax.ParenthesesExpr:
		return ev.eval(e.Expression, scope)
	case *hclsyntax.TemplateWrapExpr:
		return ev.eval(e.Wrapped, scope)
	case *hclsyntax.TemplateExpr:
		parts, err := ev.evalAll(e.Parts, scope)
		if err != nil {
			return nil, err
		}
		return join(parts)
	case *hclsyntax.TemplateJoinExpr:
		parts, err := ev.eval(e.Tuple, scope)
		if list, ok := parts.([]any); ok && err == nil {
			return join(list)
		}
		return parts, err
	case *hclsyntax.TupleConsExpr:
		return ev.evalAll(e.Exprs, scope)
	case *hclsyntax.ObjectConsExpr:
		return ev.object(e, scope)
	case *hclsyntax.ScopeTraversalExpr:
		return ev.reference(e.Traversal, scope)
	case *hclsyntax.RelativeTraversalExpr:
		from, err := ev.eval(e.Source, scope)
		if err != nil {
			return nil, err
		}
		return ev.traverse(from, e.Traversal)
	case *hclsyntax.IndexExpr:
		return ev.index(e, scope)
	case *hclsyntax.SplatExpr:
		return ev.splat(e, scope)
	case *hclsyntax.AnonSymbolExpr:
		item, _ := scope.find(splatItem)
		return item, nil
	case *hclsyntax.ForExpr:
		return ev.loop(e, scope)
	case *hclsyntax.ConditionalExpr:
		return ev.conditional(e, scope)
	case *hclsyntax.BinaryOpExpr:
		return ev.binary(e, scope)
	case *hclsyntax.UnaryOpExpr:
		return ev.unary(e, scope)
	case *hclsyntax.FunctionCallExpr:
		return ev.call(e, scope)
	}
	return model.Opaque{}, nil
}

func (ev *Evaluator) evalAll(exprs []hclsyntax.Expression, scope *Scope) ([]any, error) {
	values := make([]any, len(exprs))
	for i, expr := range exprs {
		v, err := ev.eval(expr, scope)
		if err != nil {
			return nil, err
		}
		values[i] = v
	}
	return values, nil
}

// join is the value of a template with the given parts.
func join(parts []any) (any, error) {
	if len(parts) == 1 {
		if text, ok := parts[0].(string); ok {
			return text, nil
		}
	}
	flat := make([]any, 0, len(parts))
	for _, part := range parts {
		switch part := part.(type) {
		case string, model.Ref, model.Input:
			flat = append(flat, part)
		case bool, model.Number:
			flat = append(flat, fmt.Sprint(part))
		case model.Template:
			flat = append(flat, part...)
		case model.Opaque, model.Secret:
			return model.Opaque{}, nil
		default:
			return nil, errInvalid
		}
	}
	return model.Join(flat...), nil
}

// Key returns the key of an object's item, if it is known.
func (ev *Evaluator) Key(expr hclsyntax.Expression, scope *Scope) (string, bool) {
	key, err := ev.key(expr, scope)
	text, ok := key.(string)
	return text, ok && err == nil
}

// key evaluates to a string or an Opaque.
func (ev *Evaluator) key(expr hclsyntax.Expression, scope *Scope) (any, error) {
	if wrapper, ok := expr.(*hclsyntax.ObjectConsKeyExpr); ok {
		if name := hcl.ExprAsKeyword(wrapper); name != "" {
			return name, nil
		}
		expr = wrapper.Wrapped
	}
	v, err := ev.eval(expr, scope)
	if err != nil {
		return nil, err
	}
	return join([]any{ev.concrete(v)})
}

func (ev *Evaluator) object(e *hclsyntax.ObjectConsExpr, scope *Scope) (any, error) {
	out := make(model.Object, len(e.Items))
	for _, item := range e.Items {
		key, err := ev.key(item.KeyExpr, scope)
		name, known := key.(string)
		if !known {
			return key, err
		}
		out[name], err = ev.eval(item.ValueExpr, scope)
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (ev *Evaluator) conditional(e *hclsyntax.ConditionalExpr, scope *Scope) (any, error) {
	switch holds, err := ev.truth(e.Condition, scope); holds {
	case true:
		return ev.eval(e.TrueResult, scope)
	case false:
		return ev.eval(e.FalseResult, scope)
	default:
		return holds, err
	}
}

// truth evaluates to a bool or an Opaque.
func (ev *Evaluator) truth(expr hclsyntax.Expression, scope *Scope) (any, error) {
	v, err := ev.eval(expr, scope)
	if err != nil {
		return nil, err
	}
	v = ev.concrete(v)
	if model.IsOpaque(v) {
		return v, nil
	}
	if holds, ok := Convert(v, cty.Bool).(bool); ok {
		return holds, nil
	}
	return nil, errInvalid
}

func (ev *Evaluator) unary(e *hclsyntax.UnaryOpExpr, scope *Scope) (any, error) {
	v, err := ev.eval(e.Val, scope)
	if err != nil {
		return nil, err
	}
	return ev.compute(&hclsyntax.UnaryOpExpr{Op: e.Op, Val: literal(ev.concrete(v))}, nil)
}

func (ev *Evaluator) binary(e *hclsyntax.BinaryOpExpr, scope *Scope) (any, error) {
	left, leftErr := ev.eval(e.LHS, scope)
	shortCircuits := e.Op == hclsyntax.OpLogicalAnd && left == false || e.Op == hclsyntax.OpLogicalOr && left == true
	if leftErr == nil && shortCircuits {
		return left, nil
	}
	right, rightErr := ev.eval(e.RHS, scope)
	if err := errors.Join(leftErr, rightErr); err != nil {
		return nil, err
	}
	if e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual {
		if equal, decided := plainlyEqual(left, right); decided {
			return equal == (e.Op == hclsyntax.OpEqual), nil
		}
	}
	operation := &hclsyntax.BinaryOpExpr{Op: e.Op, LHS: literal(ev.concrete(left)), RHS: literal(ev.concrete(right))}
	return ev.compute(operation, nil)
}

// plainlyEqual decides two kinds of comparison without HCL. That of two strings is for speed, since each table
// makes one for every entry. In that with null, a reference is taken to have a value.
func plainlyEqual(left, right any) (equal, decided bool) {
	leftText, leftIsText := left.(string)
	rightText, rightIsText := right.(string)
	if leftIsText && rightIsText {
		return leftText == rightText, true
	}
	if (left == nil || right == nil) && !model.IsOpaque(left) && !model.IsOpaque(right) {
		return left == nil && right == nil, true
	}
	return false, false
}

// Element is one member of a collection.
type Element struct{ Key, Value any }

// Elements lists a collection as for_each in a dynamic block does. It reports
// false if the collection is not known.
func (ev *Evaluator) Elements(expr hclsyntax.Expression, scope *Scope) ([]Element, bool, error) {
	v, err := ev.eval(expr, scope)
	if err != nil && !errors.Is(err, errInvalid) {
		return nil, false, err
	}
	members, ok := ev.elements(v)
	return members, ok, nil
}

func (ev *Evaluator) elements(collection any) (members []Element, ok bool) {
	switch v := collection.(type) {
	case model.Object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			members = append(members, Element{key, v[key]})
		}
	case []any:
		for i, e := range v {
			members = append(members, Element{number(i), e})
		}
	case set:
		for _, e := range v {
			members = append(members, Element{e, e})
		}
	case model.Ref:
		return ev.elements(ev.hooks.Configured(v))
	default:
		return nil, false
	}
	return members, true
}

func number(i int) model.Number { return model.Number(fmt.Sprint(i)) }

func (ev *Evaluator) loop(e *hclsyntax.ForExpr, scope *Scope) (any, error) {
	collection, err := ev.eval(e.CollExpr, scope)
	if err != nil || collection == nil {
		return nil, cmp.Or(err, errInvalid)
	}
	members, known := ev.elements(collection)
	if !known {
		return model.Opaque{}, nil
	}
	list, object := []any{}, model.Object{}
	for _, member := range members {
		inner := scope.With(e.KeyVar, member.Key).With(e.ValVar, member.Value)
		if e.CondExpr != nil {
			if holds, err := ev.truth(e.CondExpr, inner); holds == false {
				continue
			} else if holds != true {
				return holds, err
			}
		}
		v, err := ev.eval(e.ValExpr, inner)
		if err != nil {
			return nil, err
		}
		if e.KeyExpr == nil {
			list = append(list, v)
			continue
		}
		key, err := ev.key(e.KeyExpr, inner)
		name, known := key.(string)
		if !known {
			return key, err
		}
		if group, _ := object[name].([]any); e.Group {
			v = append(group, v)
		}
		object[name] = v
	}
	if e.KeyExpr == nil {
		return list, nil
	}
	return object, nil
}

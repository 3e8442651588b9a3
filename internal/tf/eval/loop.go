package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
)

// Env is a scope with the names that enclosing loops add to it.
type Env struct {
	*Scope
	// Bound is the innermost such name, or nil.
	Bound *Binding
}

// Binding is each, count, or the variable of a for expression or dynamic block.
type Binding struct {
	Name  string
	Value cty.Value
	Outer *Binding

	// The value came from this element of a collection. From is nil for count.
	From    hclsyntax.Expression
	FromEnv Env
	Element Element
	Part    Part
}

// Part says what a binding holds of its element.
type Part int

// The parts.
const (
	KeyAndValue Part = iota
	KeyOnly
	ValueOnly
)

// Lookup returns the binding of a name, or nil.
func (e Env) Lookup(name string) *Binding {
	for b := e.Bound; b != nil; b = b.Outer {
		if b.Name == name {
			return b
		}
	}
	return nil
}

// bind returns e with a name for an element of the collection that from gives in fromEnv.
func (e Env) bind(name string, part Part, element Element, from hclsyntax.Expression, fromEnv Env) Env {
	b := &Binding{Name: name, Outer: e.Bound, From: from, FromEnv: fromEnv, Element: element, Part: part}
	switch part {
	case KeyAndValue:
		b.Value = cty.ObjectVal(map[string]cty.Value{"key": element.Key, "value": element.Value})
	case KeyOnly:
		b.Value = element.Key
	case ValueOnly:
		b.Value = element.Value
	}
	return Env{e.Scope, b}
}

// AnyStep stands in a path for every element, as a key that is not known does.
type AnyStep = model.Opaque

// Element is one element of a collection. Its Step leads to it, and is AnyStep in a set.
type Element struct {
	Key, Value cty.Value
	Step       any
}

func unknownElement() Element { return Element{cty.DynamicVal, cty.DynamicVal, AnyStep{}} }

// ElementsOf fails unless the keys of a collection are known.
func ElementsOf(v cty.Value) (elements []Element, known bool) {
	if v == cty.NilVal {
		return nil, false
	}
	v, marks := v.Unmark()
	if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() || v.Type().IsSetType() && !v.IsWhollyKnown() {
		return nil, false
	}
	for key, value := range v.Elements() {
		element := Element{key, value.WithMarks(marks), AnyStep{}}
		if !v.Type().IsSetType() {
			element.Step = StepOf(key)
		}
		elements = append(elements, element)
	}
	return elements, true
}

// Loop is an unrolled for expression. Each round is the Env in which one element is evaluated.
type Loop struct {
	// Rounds are those that give an element, and ByStep has them by where that lands in the result.
	Rounds []Env
	ByStep map[any][]Env
	// Unsure are the rounds whose condition or key is unknown, and Skipped those whose condition is false.
	Unsure, Skipped []Env
}

// Unroll works out the rounds of a for expression, but not their values.
func (e Env) Unroll(expr *hclsyntax.ForExpr) *Loop {
	constant := e.IsConstant(expr)
	if l := e.loops[expr]; l != nil && constant {
		return l
	}
	l := &Loop{ByStep: map[any][]Env{}}
	elements, known := ElementsOf(e.Value(expr.CollExpr))
	if !known {
		elements = []Element{unknownElement()}
	}
	for _, element := range elements {
		round := e.bind(expr.ValVar, ValueOnly, element, expr.CollExpr, e)
		round = round.bind(expr.KeyVar, KeyOnly, element, expr.CollExpr, e)
		l.add(expr, round)
	}
	if !known {
		l.Unsure = l.Rounds
	}
	if constant {
		e.loops[expr] = l
	}
	return l
}

func (l *Loop) add(expr *hclsyntax.ForExpr, round Env) {
	keep := cty.True
	if expr.CondExpr != nil {
		keep, _ = Converted(round.Value(expr.CondExpr), cty.Bool).Unmark()
	}
	if keep.RawEquals(cty.False) {
		l.Skipped = append(l.Skipped, round)
		return
	}
	var step any = len(l.Rounds)
	if expr.KeyExpr != nil {
		step = StepOf(Converted(round.Value(expr.KeyExpr), cty.String))
	}
	if !keep.IsKnown() || step == (AnyStep{}) {
		l.Unsure = append(l.Unsure, round)
	}
	l.Rounds = append(l.Rounds, round)
	l.ByStep[step] = append(l.ByStep[step], round)
}

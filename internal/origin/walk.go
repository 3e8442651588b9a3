package origin

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// maxSteps bounds one walk. Real modules take a few hundred.
const maxSteps = 20_000

// walker follows a value back from where it is used to where it is written.
type walker struct {
	*Task
	code  *eval.Code
	steps int
	// filters says that a loop's condition may be made true for an element that it skips.
	filters bool
	// obstacles are the places that gave the value and may not be edited.
	obstacles []Obstacle
	// keyIndexes is shared by the walkers of one version: see keyIndex.
	keyIndexes map[*hclsyntax.ObjectConsExpr]map[string]int
}

// position is an expression, and a path into its value.
type position struct {
	eval.Env
	expr hclsyntax.Expression
	at   model.Path
	// file is set inside a file of values, where expressions refer to nothing.
	file *datafile.File
	// depth is the length of the path with which the walk entered this input.
	depth int
}

// on moves to another expression in the same place.
func (s position) on(expr hclsyntax.Expression, at model.Path) position {
	s.expr = expr
	s.at = at
	return s
}

func start(e eval.Env, expr hclsyntax.Expression, at model.Path) position {
	return position{Env: e, expr: expr, at: at, depth: len(at)}
}

// walk returns the candidates that might fulfil a request at a position.
func (w *walker) walk(s position, req request) []candidate {
	w.steps++
	if w.steps > maxSteps {
		return nil
	}
	s = s.withIndex()
	switch expr := s.expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return w.walk(s.on(expr.Expression, s.at), req)
	case *hclsyntax.TemplateWrapExpr:
		return w.walk(s.on(expr.Wrapped, s.at), req)
	case *hclsyntax.RelativeTraversalExpr:
		return w.walk(s.on(expr.Source, model.PathOf(expr.Traversal).With(s.at...)), req)
	case *hclsyntax.ScopeTraversalExpr:
		return slices.Concat(w.reference(s, expr, req), w.otherReference(s, expr, req))
	case *hclsyntax.IndexExpr:
		return w.index(s, expr.Collection, expr.Key, req)
	case *hclsyntax.SplatExpr:
		return w.splat(s, expr, req)
	case *hclsyntax.ConditionalExpr:
		return w.conditional(s, expr, req)
	case *hclsyntax.ForExpr:
		return w.loop(s, expr, req)
	case *hclsyntax.FunctionCallExpr:
		return w.call(s, expr, req)
	case *hclsyntax.BinaryOpExpr:
		return w.operation(s, expr, req)
	case *hclsyntax.ObjectConsExpr:
		return w.object(s, expr, req)
	case *hclsyntax.TupleConsExpr:
		return w.tuple(s, expr, req)
	case *hclsyntax.TemplateExpr:
		if len(expr.Variables()) > 0 {
			return w.template(s, expr, req)
		}
	case *hclsyntax.UnaryOpExpr:
		if truth, isBool := req.value.(bool); isBool && expr.Op == hclsyntax.OpLogicalNot {
			return w.makeCondition(s.on(expr, nil), truth, req)
		}
	}
	return w.scalar(s, req)
}

// withIndex turns the step to a set's member into an index, once the walk has reached the list that made the set.
func (s position) withIndex() position {
	if len(s.at) == 0 {
		return s
	}
	sought, isMember := s.at[0].(*member)
	if !isMember {
		return s
	}
	v := s.Value(s.expr)
	elements, isList := open(v).([]any)
	if i := sought.indexIn(elements); i >= 0 && isList && !v.Type().IsSetType() {
		s.at = model.Path{i}.With(s.at[1:]...)
	}
	return s
}

// has reports whether an expression's value has the first step of a path.
func has(e eval.Env, expr hclsyntax.Expression, step any) bool {
	if sought, isMember := step.(*member); isMember {
		elements, _ := open(e.Value(expr)).([]any)
		return sought.indexIn(elements) >= 0
	}
	return e.Value(expr).IsKnown() && e.ValueAt(expr, model.Path{step}) != cty.NilVal
}

// index prefers another key, under which the collection has the value already, to an edit of the collection.
func (w *walker) index(s position, collection, key hclsyntax.Expression, req request) (candidates []candidate) {
	isFixed := len(key.Variables()) == 0
	if req.op == opSet && req.value != nil && !slices.ContainsFunc(s.at, isMember) {
		elements, _ := eval.ElementsOf(s.Value(collection))
		for _, element := range elements {
			if len(candidates) < 4 && same(open(eval.Descend(element.Value, s.at)), req.value) {
				candidates = append(candidates, w.walk(s.on(key, nil), req.to(opSet, open(element.Key)))...)
			}
		}
	}
	unmarked, _ := s.Value(key).Unmark()
	step := eval.StepOf(unmarked)
	if step == (eval.AnyStep{}) {
		return candidates
	}
	inside := s.on(collection, model.Path{step}.With(s.at...))
	if isFixed {
		return append(w.walk(inside, req), addCost(candidates, 1)...)
	}
	req.inTable = true
	return append(candidates, addCost(w.walk(inside, req), 2)...)
}

func (w *walker) splat(s position, expr *hclsyntax.SplatExpr, req request) []candidate {
	if len(s.at) == 0 {
		return w.walk(s.on(expr.Source, nil), req)
	}
	rest := s.at[1:]
	each, selects := expr.Each.(*hclsyntax.RelativeTraversalExpr)
	switch {
	case req.op != opSet && len(rest) == 0:
	case selects && each.Source == expr.Item:
		rest = model.PathOf(each.Traversal).With(rest...)
	case expr.Each != expr.Item:
		return nil
	}
	// A splat wraps anything but a sequence in a list of one.
	if t := s.Value(expr.Source).Type(); t.IsObjectType() || t.IsMapType() || t.IsPrimitiveType() {
		return w.walk(s.on(expr.Source, rest), req)
	}
	return w.walk(s.on(expr.Source, model.Path{s.at[0]}.With(rest...)), req)
}

func (w *walker) loop(s position, expr *hclsyntax.ForExpr, req request) (candidates []candidate) {
	loop := s.Unroll(expr)
	if len(s.at) == 0 {
		return w.wholeLoop(s, expr, loop, req)
	}
	rounds := loop.ByStep[s.at[0]]
	rest := s.at[1:]
	if expr.Group && len(rest) > 0 {
		i, _ := rest[0].(int)
		rounds = rounds[min(i, len(rounds)):]
		rest = rest[1:]
	}
	if len(rounds) == 0 {
		// Most loops that make a map keep its keys.
		return addCost(w.walk(s.on(expr.CollExpr, s.at), req), 1)
	}
	round := s
	round.Env = rounds[0]
	element := s.on(expr.CollExpr, model.Path{stepTo(round.Bound.Element)})
	switch {
	case len(rest) > 0 || req.op == opSet || req.op == opAppend:
		return w.walk(round.on(expr.ValExpr, rest), req)
	case req.op == opRename && expr.KeyExpr != nil:
		return w.walk(round.on(expr.KeyExpr, nil), req.to(opSet, req.value))
	case req.op == opRemove && expr.CondExpr != nil:
		candidates = addCost(w.makeCondition(round.on(expr.CondExpr, nil), false, req), 2)
	}
	// The loop may run over mere indexes, and take each element from elsewhere.
	return slices.Concat(w.walk(element, req), addCost(w.walk(round.on(expr.ValExpr, nil), req), 1), candidates)
}

func (w *walker) wholeLoop(s position, expr *hclsyntax.ForExpr, loop *eval.Loop, req request) (candidates []candidate) {
	if req.op != opAppend {
		return addCost(w.walk(s.on(expr.CollExpr, nil), req), 1)
	}
	round := s
	if req.flattened && len(loop.Rounds) > 0 && isSequence(loop.Rounds[0].Value(expr.ValExpr)) {
		for _, env := range hintedFirst(loop.Rounds, req.hints) {
			round.Env = env
			candidates = append(candidates, w.walk(round.on(expr.ValExpr, nil), req)...)
		}
		return candidates
	}
	if w.filters {
		for _, env := range loop.Skipped {
			round.Env = env
			candidates = append(candidates, addCost(w.makeCondition(round.on(expr.CondExpr, nil), true, req), 1)...)
		}
	}
	req.flattened = false
	return append(candidates, w.walk(s.on(expr.CollExpr, nil), req)...)
}

func isSequence(v cty.Value) bool {
	return v.Type().IsTupleType() || v.Type().IsListType() || v.Type().IsSetType()
}

// hintedFirst keeps the rounds whose key is among the hints, or else the first few.
func hintedFirst(rounds []eval.Env, hints []any) []eval.Env {
	hinted := slices.DeleteFunc(slices.Clone(rounds), func(round eval.Env) bool {
		return !slices.Contains(hints, round.Bound.Element.Step)
	})
	if len(hinted) > 0 {
		return hinted
	}
	return rounds[:min(len(rounds), 8)]
}

// indexOf reads a step as an index, as HCL does.
func indexOf(step any) (int, bool) {
	if digits, isText := step.(string); isText {
		i, err := strconv.Atoi(digits)
		return i, err == nil
	}
	i, isIndex := step.(int)
	return i, isIndex
}

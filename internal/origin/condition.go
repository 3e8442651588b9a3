package origin

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// truth returns what a condition comes to. It is not known where that is an error, as inside try.
func truth(s position) (holds, known bool) {
	holds, known = open(eval.Converted(s.Value(s.expr), cty.Bool)).(bool)
	return holds, known
}

// conditional tries the branch that is taken, and the other one too: setting an input often is what leads there.
func (w *walker) conditional(s position, expr *hclsyntax.ConditionalExpr, req request) []candidate {
	condition := s.on(expr.Condition, nil)
	holds, _ := truth(condition)
	taken := s.on(expr.FalseResult, s.at)
	other := s.on(expr.TrueResult, s.at)
	if holds {
		taken, other = other, taken
	}
	candidates := w.walk(taken, req)
	if req.op == opLocate || req.op == opRename {
		return candidates
	}
	if req.holdsIn(other.Env, other.expr, other.at) {
		return append(candidates, addCost(w.makeCondition(condition, !holds, req), 2)...)
	}
	if req.needsOriginal() || len(other.expr.Variables()) == 0 {
		return candidates
	}
	// What cannot be edited in a branch that is not taken is no cause of anything.
	known := len(w.obstacles)
	others := w.walk(other, req)
	w.obstacles = w.obstacles[:known]
	switch {
	case !sharesReference(s, expr.Condition, other.expr):
		return append(candidates, addCost(both(others, w.makeCondition(condition, !holds, req)), 3)...)
	case slices.ContainsFunc(others, func(candidate candidate) bool { return candidate.fills }):
		// The taken branch is a default, which an input of the object's own overrides.
		return append(others, addCost(candidates, 1)...)
	}
	return append(candidates, addCost(others, 1)...)
}

func sharesReference(s position, a, b hclsyntax.Expression) bool {
	for _, x := range s.Run.References(a) {
		for _, y := range s.Run.References(b) {
			if model.PathOf(x).HasPrefix(model.PathOf(y)) || model.PathOf(y).HasPrefix(model.PathOf(x)) {
				return true
			}
		}
	}
	return false
}

// makeCondition returns the candidates that would give a condition a value.
func (w *walker) makeCondition(s position, want bool, req request) []candidate {
	if holds, known := truth(s); known && holds == want {
		return []candidate{{}}
	}
	switch expr := s.expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return w.makeCondition(s.on(expr.Expression, nil), want, req)
	case *hclsyntax.UnaryOpExpr:
		return w.makeCondition(s.on(expr.Val, nil), !want, req)
	case *hclsyntax.BinaryOpExpr:
		left := s.on(expr.LHS, nil)
		right := s.on(expr.RHS, nil)
		switch expr.Op {
		case hclsyntax.OpLogicalAnd, hclsyntax.OpLogicalOr:
			first := w.makeCondition(left, want, req)
			second := w.makeCondition(right, want, req)
			if want == (expr.Op == hclsyntax.OpLogicalAnd) {
				return both(first, second)
			}
			// One side is enough, unless the other is an error as it stands.
			return slices.Concat(first, second, addCost(both(first, second), 1))
		case hclsyntax.OpEqual, hclsyntax.OpNotEqual:
			if len(expr.LHS.Variables()) == 0 {
				left, right = right, left
			}
			other := open(right.Value(right.expr))
			switch {
			case model.IsOpaque(other):
				return nil
			case want == (expr.Op == hclsyntax.OpEqual):
				return w.walk(left, req.to(opSet, other))
			}
			return w.makeDifferent(left, other, req)
		}
		return nil
	}
	return w.walk(s, req.to(opSet, want))
}

// makeDifferent returns the candidates that would make a value differ from another.
func (w *walker) makeDifferent(s position, other any, req request) (candidates []candidate) {
	if truth, isBool := other.(bool); isBool {
		return w.walk(s, req.to(opSet, !truth))
	}
	const mostHints = 2
	for _, hint := range req.hints[:min(len(req.hints), mostHints)] {
		candidates = append(candidates, w.walk(s, req.to(opSet, hint))...)
	}
	return candidates
}

// operation undoes arithmetic on the left operand, as in size_in_gbs * 1024, and solves a comparison.
func (w *walker) operation(s position, expr *hclsyntax.BinaryOpExpr, req request) []candidate {
	if req.op != opSet || req.value == nil || len(s.at) > 0 {
		return nil
	}
	if truth, isBool := req.value.(bool); isBool {
		return w.makeCondition(s, truth, req)
	}
	undo := map[*hclsyntax.Operation]func(a, b cty.Value) (cty.Value, error){
		hclsyntax.OpAdd:      stdlib.Subtract,
		hclsyntax.OpSubtract: stdlib.Add,
		hclsyntax.OpMultiply: stdlib.Divide,
		hclsyntax.OpDivide:   stdlib.Multiply,
	}[expr.Op]
	if undo == nil {
		return nil
	}
	result := eval.Converted(lang.Value(req.value), cty.Number)
	operand, err := undo(result, eval.Converted(s.Value(expr.RHS), cty.Number))
	digits, isNumber := open(operand).(model.Number)
	if err != nil || !isNumber || strings.Contains(string(digits), "Inf") {
		return nil
	}
	return w.walk(s.on(expr.LHS, nil), req.to(opSet, digits))
}

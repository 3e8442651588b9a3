package explain

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// source is where a value comes from: a resource, a function such as timestamp, or a
// value written in the code or given to a root variable.
type source struct {
	r    *resource
	path model.Path
	// call names a function whose result differs from run to run.
	call string
	// input names a root variable.
	input string
	at    hcl.Range
	// via lists the variables, locals and outputs on the way, last first.
	via *hop
}

// hop is a variable, a local or an output that a value passes through.
type hop struct {
	name string
	argument
	earlier *hop
}

// steps is the way from the source to its user.
func (s source) steps() (steps []Step) {
	for h := s.via; h != nil; h = h.earlier {
		steps = append(steps, stepAt(h.attr.SrcRange, "through "+h.name))
	}
	slices.Reverse(steps)
	return steps
}

// name is the source as one would refer to it.
func (s source) name() string {
	switch {
	case s.r != nil && len(exactPart(s.path)) > 0:
		return s.r.address + "." + exactPart(s.path).String()
	case s.r != nil:
		return s.r.address
	case s.call != "":
		return s.call + "()"
	case s.input != "":
		return "var." + s.input
	}
	return "the text at " + s.at.String()
}

// sourceFilter says which sources a trace is after.
type sourceFilter int

const (
	everySource sourceFilter = iota
	// unknownSources are those that make a value unknown.
	unknownSources
	// allUnknownSources has no limit on their number.
	allUnknownSources
)

// Past maxSources, one source stands for its whole block. That keeps the cost
// linear where thousands of resources each depend on thousands.
const maxSources = 16

// keysStep stands in a traced path for the keys of a collection, without its values.
type keysStep struct{}

func isExact(step any) bool { return step != eval.AnyStep{} && step != keysStep{} }

// exactPart is a path up to its first step that is no key or index.
func exactPart(at model.Path) model.Path {
	if n := slices.IndexFunc(at, func(step any) bool { return !isExact(step) }); n >= 0 {
		return at[:n]
	}
	return at
}

// tracer follows the expressions of one scope to their sources.
type tracer struct {
	eval.Env
	a *analysis
}

func (a *analysis) tracer(e eval.Env) tracer { return tracer{e, a} }

type traceKey struct {
	in           *eval.Scope
	expr         hclsyntax.Expression
	at           string
	sourceFilter sourceFilter
}

// sourcesOf traces the value at a path of a resource.
func (a *analysis) sourcesOf(r *resource, at model.Path, filter sourceFilter) (sources []source) {
	for _, arg := range a.argumentsOf(r, at) {
		sources = append(sources, a.tracer(arg.Env).trace(arg.attr.Expr, arg.inside, filter)...)
	}
	return sources
}

// trace finds the sources of the part of an expression's value at a path.
func (e tracer) trace(expr hclsyntax.Expression, at model.Path, filter sourceFilter) []source {
	if inner, longer, ok := e.Unwrap(expr, at); ok {
		return e.trace(inner, longer, filter)
	}
	if !e.IsConstant(expr) {
		return e.limited(e.traceParts(expr, at, filter), filter)
	}
	key := traceKey{e.Scope, expr, fmt.Sprintf("%#v", at), filter}
	sources, ok := e.a.traces[key]
	if !ok && len(at) < eval.MaxDepth {
		e.a.traces[key] = nil
		sources = slices.Clip(e.limited(e.traceParts(expr, at, filter), filter))
		e.a.traces[key] = sources
	}
	return sources
}

// limited keeps one source of each block or input, where there are more than maxSources.
func (e tracer) limited(sources []source, filter sourceFilter) []source {
	if len(sources) <= maxSources {
		return sources
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(sources), func(s source) bool {
		key := s.call + s.input
		if s.r != nil && filter == allUnknownSources {
			key = s.r.address
		} else if s.r != nil {
			key = e.a.blockAddress(s.r)
		}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

func (e tracer) traceAll(at model.Path, filter sourceFilter, exprs ...hclsyntax.Expression) (sources []source) {
	for _, expr := range exprs {
		sources = append(sources, e.trace(expr, at, filter)...)
	}
	return sources
}

func (e tracer) traceParts(expr hclsyntax.Expression, at model.Path, filter sourceFilter) []source {
	if filter != everySource && e.isKnown(expr, at) {
		return nil
	}
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return e.traceReference(model.PathOf(expr.Traversal).With(at...), expr.SrcRange, filter)
	case *hclsyntax.LiteralValueExpr:
		return []source{{at: expr.SrcRange}}
	case *hclsyntax.IndexExpr:
		return append(e.trace(expr.Key, nil, filter),
			e.trace(expr.Collection, model.Path{eval.AnyStep{}}.With(at...), filter)...)
	case *hclsyntax.ConditionalExpr:
		condition := e.trace(expr.Condition, nil, filter)
		if len(condition) > 0 && len(at) > 0 && at[0] == (keysStep{}) {
			return condition
		}
		return append(e.trace(expr.Condition, nil, filter),
			e.traceAll(at, filter, expr.TrueResult, expr.FalseResult)...)
	case *hclsyntax.TupleConsExpr:
		return e.traceTuple(expr, at, filter)
	case *hclsyntax.ObjectConsExpr:
		return e.traceObject(expr, at, filter)
	case *hclsyntax.SplatExpr:
		return e.traceSplat(expr, at, filter)
	case *hclsyntax.ForExpr:
		return e.traceFor(expr, at, filter)
	case *hclsyntax.FunctionCallExpr:
		return e.traceCall(expr, at, filter)
	case *hclsyntax.TemplateExpr:
		return e.traceAll(nil, filter, expr.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		return e.trace(expr.Tuple, nil, filter)
	case *hclsyntax.BinaryOpExpr:
		return e.traceAll(nil, filter, expr.LHS, expr.RHS)
	case *hclsyntax.UnaryOpExpr:
		return e.trace(expr.Val, nil, filter)
	case *hclsyntax.ObjectConsKeyExpr:
		if hcl.ExprAsKeyword(expr.Wrapped) == "" || expr.ForceNonLiteral {
			return e.trace(expr.Wrapped, nil, filter)
		}
	}
	return nil
}

func (e tracer) isKnown(expr hclsyntax.Expression, at model.Path) bool {
	exact := exactPart(at)
	v := e.ValueAt(expr, exact)
	if v == cty.NilVal {
		// What has no such element cannot be its source.
		return len(exact) > 0 && e.ValueAt(expr, nil) != cty.NilVal
	}
	if len(exact) < len(at) && at[len(exact)] == (keysStep{}) {
		if _, ok := eval.ElementsOf(v); ok {
			return true
		}
	}
	return v.IsWhollyKnown()
}

// head splits off the first step of a path. An empty path asks for everything.
func head(at model.Path) (step any, rest model.Path) {
	if len(at) == 0 {
		return eval.AnyStep{}, nil
	}
	return at[0], at[1:]
}

func (e tracer) traceTuple(expr *hclsyntax.TupleConsExpr, at model.Path, filter sourceFilter) []source {
	step, rest := head(at)
	if i, ok := step.(int); ok && i < len(expr.Exprs) {
		return e.trace(expr.Exprs[i], rest, filter)
	}
	return e.traceAll(rest, filter, expr.Exprs...)
}

func (e tracer) traceObject(expr *hclsyntax.ObjectConsExpr, at model.Path, filter sourceFilter) (sources []source) {
	step, rest := head(at)
	for _, item := range expr.Items {
		switch key := eval.StepOf(e.Value(item.KeyExpr)); {
		case !isExact(key):
			sources = append(sources, e.trace(item.KeyExpr, nil, filter)...)
		case key == step || step == eval.AnyStep{}:
			sources = append(sources, e.trace(item.ValueExpr, rest, filter)...)
		}
	}
	return sources
}

func (e tracer) traceSplat(expr *hclsyntax.SplatExpr, at model.Path, filter sourceFilter) []source {
	step, rest := head(at)
	if each, ok := expr.Each.(*hclsyntax.RelativeTraversalExpr); ok && each.Source == expr.Item {
		rest = model.PathOf(each.Traversal).With(rest...)
	} else if expr.Each != expr.Item {
		rest = nil
	}
	// A splat wraps anything but a sequence in a list of one.
	if t := e.Value(expr.Source).Type(); t.IsObjectType() || t.IsMapType() || t.IsPrimitiveType() {
		return e.trace(expr.Source, rest, filter)
	}
	return e.trace(expr.Source, model.Path{step}.With(rest...), filter)
}

func (e tracer) traceFor(expr *hclsyntax.ForExpr, at model.Path, filter sourceFilter) (sources []source) {
	l := e.Unroll(expr)
	if len(l.Unsure) > 0 {
		sources = e.trace(expr.CollExpr, model.Path{keysStep{}}, onlyUnknown(filter))
	}
	for _, round := range l.Unsure {
		for _, part := range []hclsyntax.Expression{expr.CondExpr, expr.KeyExpr} {
			if part != nil {
				sources = append(sources, e.a.tracer(round).trace(part, nil, filter)...)
			}
		}
	}
	step, rest := head(at)
	rounds := l.ByStep[step]
	switch {
	case step == keysStep{}:
		return sources
	case step == eval.AnyStep{} || len(l.Unsure) > 0:
		rounds = l.Rounds
	}
	if expr.Group {
		_, rest = head(rest)
	}
	for _, round := range rounds {
		sources = append(sources, e.a.tracer(round).trace(expr.ValExpr, rest, filter)...)
	}
	return sources
}

func onlyUnknown(filter sourceFilter) sourceFilter { return max(filter, unknownSources) }

// traceCall follows a path through the functions that only select or regroup.
// The result of any other comes from all of its arguments.
func (e tracer) traceCall(call *hclsyntax.FunctionCallExpr, at model.Path, filter sourceFilter) []source {
	args := call.Args
	step, rest := head(at)
	if step == (keysStep{}) && call.Name != "merge" && call.Name != "concat" {
		step = eval.AnyStep{}
	}
	switch {
	case slices.Contains([]string{"timestamp", "plantimestamp", "uuid", "bcrypt"}, call.Name):
		return []source{{call: call.Name, at: call.NameRange}}
	case len(args) == 0:
		return nil
	case call.ExpandFinal && call.Name == "merge":
		last := len(args) - 1
		expanded := e.trace(args[last], model.Path{eval.AnyStep{}}.With(at...), filter)
		return append(e.traceAll(at, filter, args[:last]...), expanded...)
	case call.ExpandFinal:
		return e.traceAll(nil, filter, args...)
	}
	switch call.Name {
	case "try":
		return e.traceFirst(args, at, filter, func(v cty.Value) bool { return v != cty.NilVal })
	case "coalesce":
		return e.traceFirst(args, at, filter, func(v cty.Value) bool {
			return v != cty.NilVal && !v.IsNull() && !v.RawEquals(cty.StringVal(""))
		})
	case "merge":
		for _, arg := range slices.Backward(args) {
			if v := e.ValueAt(arg, model.Path{step}); isExact(step) && v != cty.NilVal && e.Value(arg).IsKnown() {
				return e.trace(arg, at, filter)
			}
		}
		return e.traceAll(at, filter, args...)
	case "lookup", "element":
		return e.traceLookup(call, at, filter)
	case "tomap", "tolist", "sensitive", "nonsensitive", "coalescelist":
		return e.traceAll(at, filter, args...)
	case "one":
		return e.trace(args[0], model.Path{eval.AnyStep{}}.With(at...), filter)
	case "toset", "values", "concat", "distinct", "compact", "reverse", "sort", "slice":
		if step != (keysStep{}) {
			step = eval.AnyStep{}
		}
		return e.traceAll(model.Path{step}.With(rest...), filter, args...)
	case "keys", "length":
		return e.trace(args[0], model.Path{keysStep{}}, filter)
	}
	return e.traceAll(nil, filter, args...)
}

// traceFirst follows the first argument that will do, and those after it only
// while that is not certain.
func (e tracer) traceFirst(
	args []hclsyntax.Expression, at model.Path, filter sourceFilter, good func(cty.Value) bool,
) (sources []source) {
	for _, arg := range args {
		if v := e.ValueAt(arg, nil); good(v) {
			sources = append(sources, e.trace(arg, at, filter)...)
			if len(sources) == 0 && filter != everySource {
				// try is unknown as soon as any part of its argument is.
				sources = e.trace(arg, nil, filter)
			}
			if v.IsKnown() || len(sources) > 0 {
				break
			}
		}
	}
	return sources
}

func (e tracer) traceLookup(call *hclsyntax.FunctionCallExpr, at model.Path, filter sourceFilter) []source {
	args := call.Args
	if len(args) < 2 {
		return nil
	}
	step := eval.StepOf(e.Value(args[1]))
	switch exists := e.ValueAt(args[0], model.Path{step}) != cty.NilVal; {
	case !isExact(step):
		return append(e.traceAll(nil, filter, args[1:]...), e.trace(args[0], model.Path{step}.With(at...), filter)...)
	case exists:
		return e.trace(args[0], model.Path{step}.With(at...), filter)
	case call.Name == "element":
		return e.trace(args[0], model.Path{eval.AnyStep{}}.With(at...), filter)
	}
	return e.traceAll(at, filter, args[2:]...)
}

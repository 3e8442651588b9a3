package eval

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// arranging are the functions that move strings about without looking inside
// them, so that a symbolic value can pass through as a placeholder.
var arranging = []string{
	"chomp", "chunklist", "coalesce", "coalescelist", "compact", "concat", "distinct", "element", "flatten", "join",
	"jsonencode", "keys", "one", "reverse", "setunion", "slice", "tolist", "tomap", "toset", "tostring", "values",
}

func (ev *Evaluator) call(e *hclsyntax.FunctionCallExpr, scope *Scope) (any, error) {
	if e.Name == "try" || e.Name == "can" {
		return ev.try(e, scope)
	}
	if _, ok := ev.functions.Functions[e.Name]; !ok {
		return model.Opaque{}, nil
	}
	args, err := ev.evalAll(e.Args, scope)
	if err != nil {
		return nil, err
	}
	if e.ExpandFinal {
		last, ok := args[len(args)-1].([]any)
		if !ok {
			return model.Opaque{}, nil
		}
		args = append(args[:len(args)-1], last...)
	}
	switch {
	case e.Name == "merge":
		return merge(args)
	case e.Name == "lookup" && len(args) == 3:
		if v, err := ev.step(args[0], ev.concrete(args[1])); err == nil || args[0] == nil || args[1] == nil {
			return v, err
		}
		return args[2], nil
	case e.Name == "templatestring" && len(args) == 2:
		return ev.template(args[0], args[1], scope)
	case e.Name == "sensitive" && len(args) == 1:
		return conceal(args[0]), nil
	case e.Name == "flatten" && len(args) == 1:
		if objects, ok := flattenObjects([]any{}, args[0]); ok {
			return objects, nil
		}
	}
	return ev.callHCL(e.Name, args)
}

// callHCL has HCL call a function. Where it only moves strings about, symbolic values pass through as placeholders.
func (ev *Evaluator) callHCL(name string, args []any) (any, error) {
	var held placeholders
	call := &hclsyntax.FunctionCallExpr{Name: name}
	for _, arg := range args {
		countsOnly := name == "length" && !isLeaf(arg)
		insertsOnly := name == "format" && formatsAsText(args[0])
		if slices.Contains(arranging, name) || countsOnly || insertsOnly {
			arg = mapLeaves(arg, held.hide)
		}
		call.Args = append(call.Args, literal(ev.concrete(arg)))
	}
	return ev.compute(call, held)
}

func (ev *Evaluator) try(e *hclsyntax.FunctionCallExpr, scope *Scope) (any, error) {
	for _, arg := range e.Args {
		if v, err := ev.eval(arg, scope); err == nil {
			if e.Name == "can" && !model.IsOpaque(v) {
				return true, nil
			}
			return v, nil
		}
	}
	if e.Name == "can" {
		return false, nil
	}
	return nil, errInvalid
}

// flattenObjects is flatten for nested lists of objects, such as a folder's entries, which
// are too many to convert to cty and back. It reports false for any other value.
func flattenObjects(flat []any, v any) ([]any, bool) {
	list, ok := v.([]any)
	for i := 0; i < len(list) && ok; i++ {
		if _, isObject := list[i].(model.Object); isObject {
			flat = append(flat, list[i])
		} else {
			flat, ok = flattenObjects(flat, list[i])
		}
	}
	return flat, ok
}

func merge(args []any) (any, error) {
	out := model.Object{}
	for _, arg := range args {
		switch arg := arg.(type) {
		case nil:
		case model.Object:
			maps.Copy(out, arg)
		default:
			return model.Opaque{}, nil
		}
	}
	return out, nil
}

func (ev *Evaluator) template(source, variables any, outer *Scope) (any, error) {
	if source == nil {
		return nil, errInvalid
	}
	text, isText := source.(string)
	names, isObject := variables.(model.Object)
	if _, nested := outer.find(constants); nested || !isText || !isObject {
		return model.Opaque{}, nil
	}
	if !strings.Contains(text, "{") {
		return text, nil
	}
	expr, diags := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, errInvalid
	}
	scope := (*Scope)(nil).With(constants, nil)
	for name, v := range names {
		scope = scope.With(name, v)
	}
	v, err := ev.eval(expr, scope)
	if err != nil {
		return nil, errInvalid
	}
	return join([]any{v})
}

// formatsAsText reports whether a format has no verb but a plain %s.
func formatsAsText(format any) bool {
	text, ok := format.(string)
	return ok && strings.Count(text, "%") == strings.Count(text, "%s")
}

// compute has HCL evaluate an operation whose operands are literals.
func (ev *Evaluator) compute(expr hclsyntax.Expression, held placeholders) (any, error) {
	v, diags := expr.Value(ev.functions)
	if diags.HasErrors() {
		if len(held) > 0 {
			// The placeholder may be at fault, as where it stands for a list.
			return model.Opaque{}, nil
		}
		return nil, errInvalid
	}
	return held.restore(v), nil
}

func literal(v any) hclsyntax.Expression {
	return &hclsyntax.LiteralValueExpr{Val: lang.Value(withSets(v))}
}

// withSets makes the sets in a value ones that lang.Value knows.
func withSets(v any) any {
	return model.Map(v, func(_ model.Path, leaf any) any {
		members, ok := leaf.(set)
		if !ok {
			return leaf
		}
		values := lang.Value(withSets([]any(members))).AsValueSlice()
		if len(values) == 0 || !cty.CanSetVal(values) {
			return cty.TupleVal(values)
		}
		return cty.SetVal(values)
	})
}

func isLeaf(v any) bool {
	switch v.(type) {
	case model.Object, []any, set:
		return false
	}
	return true
}

// mapLeaves is model.Map that also goes into sets.
func mapLeaves(v any, f func(leaf any) any) any {
	if isLeaf(v) {
		return f(v)
	}
	return model.Map(v, func(_ model.Path, leaf any) any {
		if members, ok := leaf.(set); ok {
			mapped, _ := mapLeaves([]any(members), f).([]any)
			return set(mapped)
		}
		return f(leaf)
	})
}

// concrete replaces each symbolic value by what it stands for, or by an Opaque.
func (ev *Evaluator) concrete(v any) any {
	return mapLeaves(v, func(leaf any) any {
		switch leaf := leaf.(type) {
		case model.Input:
			if leaf.Value != "" {
				return leaf.Value
			}
		case model.Ref:
			if configured := ev.hooks.Configured(leaf); configured != nil {
				return ev.concrete(configured)
			}
		case model.Template:
			parts, _ := ev.concrete([]any(leaf)).([]any)
			if text, err := join(parts); err == nil {
				return text
			}
		case model.Secret, secretStore:
		default:
			return leaf
		}
		return model.Opaque{}
	})
}

// placeholders holds symbolic values while HCL handles strings in their place.
type placeholders []any

// Unicode sets these two characters aside for a program's own use.
var placeholder = regexp.MustCompile("\ufdd0([0-9]+)\ufdd1")

func (p *placeholders) hide(leaf any) any {
	switch v := leaf.(type) {
	case model.Template:
		var b strings.Builder
		for _, part := range v {
			fmt.Fprint(&b, p.hide(part))
		}
		return b.String()
	case model.Ref, model.Input, model.Secret:
		i := slices.Index(*p, leaf)
		if i < 0 {
			i = len(*p)
			*p = append(*p, leaf)
		}
		return "\ufdd0" + strconv.Itoa(i) + "\ufdd1"
	}
	return leaf
}

func (p placeholders) restore(v cty.Value) any {
	return lang.Plain(v, func(v cty.Value) (any, bool) {
		switch {
		case !v.IsKnown() || v.IsNull() || v.IsMarked():
		case v.Type() == cty.String && len(p) > 0:
			return p.restoreText(v.AsString()), true
		case v.Type().IsSetType():
			members := set{}
			for _, e := range v.AsValueSlice() {
				members = append(members, p.restore(e))
			}
			return members, true
		}
		return nil, false
	})
}

func (p placeholders) restoreText(text string) any {
	var parts []any
	done := 0
	for _, match := range placeholder.FindAllStringSubmatchIndex(text, -1) {
		if i, _ := strconv.Atoi(text[match[2]:match[3]]); i < len(p) {
			if match[1]-match[0] == len(text) {
				return p[i]
			}
			parts = append(parts, text[done:match[0]], p[i])
			done = match[1]
		}
	}
	v, _ := join(append(parts, text[done:]))
	return v
}

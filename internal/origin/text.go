package origin

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// wantedText returns the text that a request asks of a whole value.
func wantedText(s position, req request) (string, bool) {
	switch req.value.(type) {
	case string, model.Number:
		return model.Sprint(req.value), req.op == opSet && len(s.at) == 0
	}
	return "", false
}

// between returns what must stand in the middle for a text to come out.
func between(text, before, after string) (string, bool) {
	rest, starts := strings.CutPrefix(text, before)
	middle, ends := strings.CutSuffix(rest, after)
	return middle, starts && ends
}

// template changes one part, and leaves the others as they are.
func (w *walker) template(s position, expr *hclsyntax.TemplateExpr, req request) (candidates []candidate) {
	want, isText := wantedText(s, req)
	if !isText {
		return nil
	}
	parts := make([]string, len(expr.Parts))
	for i, part := range expr.Parts {
		parts[i], _ = open(eval.Converted(s.Value(part), cty.String)).(string)
	}
	for i, part := range slices.Backward(expr.Parts) {
		middle, fits := between(want, strings.Join(parts[:i], ""), strings.Join(parts[i+1:], ""))
		_, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		switch {
		case fits && isLiteral:
			candidates = append(candidates, w.templateText(s, expr, part, middle, req)...)
		case fits && middle != "":
			candidates = append(candidates, addCost(w.walk(s.on(part, nil), req.to(opSet, middle)), 1)...)
		}
	}
	if len(candidates) == 0 {
		w.obstruct(s, "it is put together from several parts, and no one of them gives the new value")
	}
	return candidates
}

func (w *walker) templateText(
	s position, whole *hclsyntax.TemplateExpr, part hclsyntax.Expression, text string, req request,
) []candidate {
	file, editable := w.editable(s, req)
	if !editable || file.Source[whole.SrcRange.Start.Byte] != '"' {
		return nil
	}
	quoted := model.Quote(text)
	return w.one(s, file.Replace(part.Range(), quoted[1:len(quoted)-1]))
}

// hole stands for an argument in a probe that shows where in a function's result that goes.
// It is a character that no text holds, and whose case no function changes.
const hole = "\ufdd0"

// textCall undoes a function that makes text of text.
func (w *walker) textCall(s position, call *hclsyntax.FunctionCallExpr, req request) (candidates []candidate) {
	want, isText := wantedText(s, req)
	if !isText {
		return nil
	}
	first := s.on(call.Args[0], nil)
	now, _ := open(s.Value(call.Args[0])).(string)
	switch call.Name {
	case "upper", "lower":
		if now == strings.ToLower(now) {
			want = strings.ToLower(want)
		} else if now == strings.ToUpper(now) {
			want = strings.ToUpper(want)
		}
		return w.walk(first, req.to(opSet, want))
	case "base64encode":
		if text, err := base64.StdEncoding.DecodeString(want); err == nil {
			return w.walk(first, req.to(opSet, string(text)))
		}
		return nil
	}
	args := make([]cty.Value, len(call.Args))
	for i, arg := range call.Args {
		args[i] = s.Value(arg)
	}
	for i, arg := range slices.Backward(call.Args) {
		for _, at := range textsIn(args[i]) {
			probe := slices.Clone(args)
			probe[i] = withHole(args[i], at)
			result, _ := open(s.Call(call, probe)).(string)
			before, after, found := strings.Cut(result, hole)
			if middle, fits := between(want, before, after); found && fits && len(arg.Variables()) > 0 {
				candidates = append(candidates, w.walk(s.on(arg, at), req.to(opSet, middle))...)
			}
		}
	}
	if len(candidates) == 0 {
		w.obstruct(s, "it is the result of "+call.Name+", and no argument of that gives the new value")
	}
	return candidates
}

// textsIn returns the path of a scalar itself, or those of a list's elements.
func textsIn(v cty.Value) (paths []model.Path) {
	list, isList := open(v).([]any)
	if !isList {
		return []model.Path{nil}
	}
	for i := range list {
		paths = append(paths, model.Path{i})
	}
	return paths
}

func withHole(v cty.Value, at model.Path) cty.Value {
	if len(at) == 0 {
		return cty.StringVal(hole)
	}
	v, _ = v.UnmarkDeep()
	elements := v.AsValueSlice()
	i, _ := at[0].(int)
	elements[i] = cty.StringVal(hole)
	return cty.TupleVal(elements)
}

// split edits the text that a list was cut from, as CD3's inputs have them: "a,b,c".
func (w *walker) split(s position, call *hclsyntax.FunctionCallExpr, req request) []candidate {
	separator, _ := open(s.Value(call.Args[0])).(string)
	text, _ := open(s.Value(call.Args[len(call.Args)-1])).(string)
	parts := strings.Split(text, separator)
	i := len(parts)
	if len(s.at) == 1 {
		i, _ = indexOf(s.at[0])
	}
	switch {
	case req.op == opAppend && len(s.at) == 0 && req.copied == nil:
		parts = append(parts, model.Sprint(req.value))
	case i >= len(parts):
		return nil
	case req.op == opRemove:
		parts = slices.Delete(parts, i, i+1)
	case req.op == opSet:
		parts[i] = model.Sprint(req.value)
	default:
		return nil
	}
	return w.walk(s.on(call.Args[len(call.Args)-1], nil), req.to(opSet, strings.Join(parts, separator)))
}

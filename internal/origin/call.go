package origin

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// call follows a path through the functions that select or regroup.
func (w *walker) call(s position, call *hclsyntax.FunctionCallExpr, req request) []candidate {
	if len(call.Args) == 0 {
		return nil
	}
	first := call.Args[0]
	switch call.Name {
	case "try", "coalesce", "coalescelist":
		return w.firstOf(s, call, req)
	case "lookup":
		return w.lookup(s, call, req)
	case "element":
		return w.element(s, call, req)
	case "merge":
		return w.merge(s, call, req)
	case "concat", "setunion":
		return w.concat(s, call, req)
	case "flatten":
		return w.flatten(s, first, req)
	case "keys", "values":
		return w.keysOrValues(s, call, req)
	case "one":
		return w.walk(s.on(first, model.Path{0}.With(s.at...)), req)
	case "tomap", "tostring", "tonumber", "tobool", "sensitive", "nonsensitive":
		return w.walk(s.on(first, s.at), req)
	case "toset", "tolist", "distinct", "compact", "sort", "reverse", "slice", "setsubtract":
		return w.walk(s.on(first, s.byMember()), req)
	case "jsondecode":
		return w.decoded(s, first, datafile.JSON, req)
	case "yamldecode":
		return w.decoded(s, first, datafile.YAML, req)
	case "split":
		return w.split(s, call, req)
	}
	return w.textCall(s, call, req)
}

// byMember is the path with its first step by value, for a function that moves elements about.
func (s position) byMember() model.Path {
	if len(s.at) == 0 || isMember(s.at[0]) {
		return s.at
	}
	elements, _ := open(s.Value(s.expr)).([]any)
	if i, isIndex := indexOf(s.at[0]); isIndex && i < len(elements) {
		return model.Path{&member{elements[i]}}.With(s.at[1:]...)
	}
	return s.at
}

// firstOf prefers to set an argument that was passed over to editing the default that stands in for it.
func (w *walker) firstOf(s position, call *hclsyntax.FunctionCallExpr, req request) (candidates []candidate) {
	for i, arg := range call.Args {
		v := s.ValueAt(arg, nil)
		wins := v != cty.NilVal && (call.Name == "try" || !model.IsEmpty(open(v)))
		if wins || !req.needsOriginal() {
			candidates = append(candidates, addCost(w.walk(s.on(arg, s.at), req), i)...)
		}
		if wins {
			break
		}
	}
	return candidates
}

func (w *walker) lookup(s position, call *hclsyntax.FunctionCallExpr, req request) []candidate {
	if len(call.Args) < 2 {
		return nil
	}
	candidates := w.index(s, call.Args[0], call.Args[1], req)
	switch {
	case len(call.Args) != 3:
	case sharesReference(s, call.Args[1], call.Args[2]):
		// The input is a key of the table, or else the value itself.
		candidates = append(candidates, addCost(w.walk(s.on(call.Args[2], s.at), req), 1)...)
	case !has(s.Env, call.Args[0], eval.StepOf(s.Value(call.Args[1]))):
		candidates = append(candidates, addCost(w.walk(s.on(call.Args[2], s.at), req), 3)...)
	}
	return candidates
}

// element is an index that wraps around.
func (w *walker) element(s position, call *hclsyntax.FunctionCallExpr, req request) []candidate {
	if len(call.Args) != 2 {
		return nil
	}
	elements, _ := eval.ElementsOf(s.Value(call.Args[0]))
	if i, isIndex := eval.StepOf(s.Value(call.Args[1])).(int); isIndex && i >= len(elements) && len(elements) > 0 {
		return w.walk(s.on(call.Args[0], model.Path{i % len(elements)}.With(s.at...)), req)
	}
	return w.index(s, call.Args[0], call.Args[1], req)
}

// operand is one argument of a function. In one that is expanded, at leads to it.
type operand struct {
	expr  hclsyntax.Expression
	at    model.Path
	value cty.Value
}

func operands(s position, call *hclsyntax.FunctionCallExpr) (all []operand) {
	for i, arg := range call.Args {
		if !call.ExpandFinal || i < len(call.Args)-1 {
			all = append(all, operand{arg, nil, s.Value(arg)})
			continue
		}
		elements, _ := eval.ElementsOf(s.Value(arg))
		for _, element := range elements {
			all = append(all, operand{arg, model.Path{stepTo(element)}, element.Value})
		}
	}
	return all
}

// merge goes to the last map that has the key. A later one could override it, and any could add a new key.
func (w *walker) merge(s position, call *hclsyntax.FunctionCallExpr, req request) (candidates []candidate) {
	var overrides []candidate
	found := false
	for _, arg := range slices.Backward(operands(s, call)) {
		inside := s.on(arg.expr, arg.at.With(s.at...))
		hasKey := len(s.at) > 0 && isName(s.at[0]) && eval.Descend(arg.value, s.at[:1]) != cty.NilVal
		switch {
		case hasKey && found:
			candidates = both(candidates, w.walk(inside, req))
		case hasKey:
			candidates = w.walk(inside, req)
			found = true
		case !found && !req.needsOriginal():
			overrides = append(overrides, w.walk(inside, req)...)
		}
		// Only a key that is to go must go from all.
		if found && (req.op != opRemove || len(s.at) > 1) {
			break
		}
	}
	if found && len(s.at) > 1 {
		return candidates
	}
	return append(overrides, candidates...)
}

func (w *walker) concat(s position, call *hclsyntax.FunctionCallExpr, req request) (candidates []candidate) {
	all := operands(s, call)
	if len(s.at) == 0 {
		for _, arg := range slices.Backward(all) {
			candidates = append(candidates, w.walk(s.on(arg.expr, arg.at), req)...)
		}
		return candidates
	}
	i, _ := indexOf(s.at[0])
	sought, bySet := s.at[0].(*member)
	for _, arg := range all {
		elements, _ := open(arg.value).([]any)
		if bySet && sought.indexIn(elements) >= 0 {
			return w.walk(s.on(arg.expr, arg.at.With(s.at...)), req)
		}
		if !bySet && i < len(elements) {
			return w.walk(s.on(arg.expr, arg.at.With(i).With(s.at[1:]...)), req)
		}
		i -= len(elements)
	}
	return nil
}

func (w *walker) flatten(s position, arg hclsyntax.Expression, req request) []candidate {
	if len(s.at) == 0 {
		req.flattened = true
		return w.walk(s.on(arg, nil), req)
	}
	paths := flatPaths(nil, s.Value(arg))
	i, isIndex := indexOf(s.at[0])
	if !isIndex || i >= len(paths) {
		return nil
	}
	candidates := w.walk(s.on(arg, paths[i].With(s.at[1:]...)), req)
	// An element that comes in a list of its own goes with that list.
	if outer := paths[i][:len(paths[i])-1]; len(s.at) == 1 && len(outer) > 0 && req.op != opSet {
		candidates = append(candidates, addCost(w.walk(s.on(arg, outer), req), 2)...)
	}
	return candidates
}

// flatPaths returns the path of each element that flatten would give.
func flatPaths(at model.Path, v cty.Value) (paths []model.Path) {
	elements, known := eval.ElementsOf(v)
	if !known || !isSequence(v) {
		return []model.Path{at}
	}
	for _, element := range elements {
		paths = append(paths, flatPaths(at.With(stepTo(element)), element.Value)...)
	}
	return paths
}

func (w *walker) keysOrValues(s position, call *hclsyntax.FunctionCallExpr, req request) []candidate {
	if len(s.at) == 0 {
		return w.walk(s.on(call.Args[0], nil), req)
	}
	elements, _ := eval.ElementsOf(s.Value(call.Args[0]))
	i, isIndex := indexOf(s.at[0])
	if !isIndex || i >= len(elements) {
		return nil
	}
	if call.Name == "keys" && req.op == opSet {
		req = req.to(opRename, req.value)
	}
	return w.walk(s.on(call.Args[0], model.Path{elements[i].Step}.With(s.at[1:]...)), req)
}

// decoded goes on in the file that the code decodes.
func (w *walker) decoded(s position, text hclsyntax.Expression, format datafile.Format, req request) []candidate {
	name, found := fileBehind(s.Env, text)
	if !found {
		w.obstruct(s, "it is decoded from text that is not plainly a file's")
		return nil
	}
	doc, err := w.code.Document(name, format)
	if err != nil || doc.Value == nil {
		return nil
	}
	return w.inFile(s, name, format, doc.Value, req)
}

// fileBehind returns the name of the file whose whole text an expression is.
func fileBehind(e eval.Env, text hclsyntax.Expression) (name string, found bool) {
	if inner, at, selects := e.Unwrap(text, nil); selects && len(at) == 0 {
		return fileBehind(e, inner)
	}
	switch text := text.(type) {
	case *hclsyntax.FunctionCallExpr:
		if text.Name == "file" && len(text.Args) == 1 {
			path, known := open(e.Value(text.Args[0])).(string)
			return e.Run.Code.FileName(path), known
		}
	case *hclsyntax.ScopeTraversalExpr:
		ref := model.PathOf(text.Traversal)
		if local := e.Locals[eval.TextOf(ref, 1)]; ref[0] == "local" && len(ref) == 2 && local != nil {
			return fileBehind(e.Top(), local.Expr)
		}
	}
	return "", false
}

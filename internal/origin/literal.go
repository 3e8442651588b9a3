package origin

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// This file is where a walk ends: at something that is written out, and that may or may not be the user's to edit.

func (w *walker) file(name string, format datafile.Format) datafile.File {
	source, _ := w.code.Source(name) // it has been parsed
	return datafile.File{Name: name, Format: format, Source: source}
}

// inFile goes on in a file of values.
func (w *walker) inFile(
	from position, name string, format datafile.Format, expr hclsyntax.Expression, req request,
) []candidate {
	s := start(from.Run.Root.Top(), expr, from.at)
	if (from.Installed || from.Shared) && strings.HasPrefix(name, from.Dir+"/") {
		w.obstruct(from, "it is in "+name+", which belongs to a module that is installed or shared")
		return nil
	}
	s.file = new(w.file(name, format))
	return w.walk(s, req)
}

// whyNotEditable says why what is written at a position is not one object's own, or is "".
func (w *walker) whyNotEditable(s position, req request) string {
	if s.file != nil {
		return ""
	}
	for b := s.Bound; b != nil; b = b.Outer {
		if b.From != nil || s.Parent != nil {
			return "every entry of a for_each, count or loop shares that code, and no input sets this for one"
		}
	}
	for in := s.Scope; in.Parent != nil; in = in.Caller.Scope {
		switch {
		case in.Installed:
			return "the module is installed, and has no input for it"
		case in.Shared || in.Caller.Bound != nil || req.inTable:
			return "several objects share the module, and it has no input for it"
		}
	}
	if w.SharedRoot {
		return "the other workspaces share that code"
	}
	return ""
}

// editable returns the file of a position, or notes why it must stay as it is.
func (w *walker) editable(s position, req request) (datafile.File, bool) {
	if why := w.whyNotEditable(s, req); why != "" {
		w.obstruct(s, why)
		return datafile.File{}, false
	}
	if s.file != nil {
		return *s.file, true
	}
	return w.file(s.expr.Range().Filename, datafile.HCL), true
}

// obstruct notes an obstacle under the user's own line: inside a module, that is its call.
func (w *walker) obstruct(s position, why string) {
	at := s.expr.Range()
	if s.Parent != nil {
		why += " (" + lang.Location(at) + ")"
		at = rootCall(s.Scope)
	}
	w.obstacles = append(w.obstacles, Obstacle{Location: lang.Location(at), Why: why})
}

// rootCall is the block in the root module that leads to a scope.
func rootCall(in *eval.Scope) hcl.Range {
	for in.Parent.Parent != nil {
		in = in.Caller.Scope
	}
	return in.Call().TypeRange
}

// one returns the candidate that makes one edit. An edit inside a module costs more than any of an input.
func (w *walker) one(s position, edit datafile.Edit) []candidate {
	const inModule = 8
	candidates := []candidate{{edits: []datafile.Edit{edit}, depth: s.depth}}
	if s.Parent != nil {
		return addCost(candidates, inModule)
	}
	return candidates
}

func (w *walker) filling(s position, edit datafile.Edit) []candidate {
	candidates := w.one(s, edit)
	candidates[0].fills = true
	return candidates
}

func (w *walker) scalar(s position, req request) (candidates []candidate) {
	old := s.Value(s.expr)
	isUnset := model.IsEmpty(open(old))
	isWhole := req.op == opSet && len(s.at) == 0
	if len(s.expr.Variables()) > 0 || !isWhole && (!isUnset || req.needsOriginal()) {
		return nil
	}
	file, editable := w.editable(s, req)
	switch {
	case !editable:
		return nil
	case isUnset:
		for _, value := range req.fresh(file, s.at) {
			candidates = append(candidates, w.filling(s, file.Replace(s.expr.Range(), file.Literal(value)))...)
		}
		return candidates
	case req.value == nil:
		return slices.Concat(
			addCost(w.one(s, file.Replace(s.expr.Range(), "null")), 1),
			addCost(w.one(s, file.Replace(s.expr.Range(), `""`)), 2))
	}
	return w.one(s, file.Replace(s.expr.Range(), file.Like(s.expr.Range(), conformed(req.value, old.Type()))))
}

// whole deals with a request about a collection itself.
func (w *walker) whole(s position, req request) []candidate {
	isEmpty := len(datafile.Items(s.expr)) == 0
	// A collection that has elements is changed one element at a time.
	if req.op != opAppend && (req.op != opSet || !isEmpty || req.value == nil) {
		return nil
	}
	file, editable := w.editable(s, req)
	switch {
	case !editable:
		return nil
	case req.op == opSet:
		return w.filling(s, file.Replace(s.expr.Range(), file.Literal(conformed(req.value, req.declared))))
	}
	if tuple, isTuple := s.expr.(*hclsyntax.TupleConsExpr); isTuple {
		return w.one(s, file.Insert(tuple, len(tuple.Exprs), file.Element(tuple, req.element(file))))
	}
	object, _ := s.expr.(*hclsyntax.ObjectConsExpr)
	return w.one(s, insertKey(file, object, freeKey(keysOf(s.Env, object), req.key), req.element(file)))
}

func (w *walker) tuple(s position, tuple *hclsyntax.TupleConsExpr, req request) (candidates []candidate) {
	if len(s.at) == 0 && req.flattened && slices.ContainsFunc(tuple.Exprs, func(e hclsyntax.Expression) bool {
		return isSequence(s.Value(e))
	}) {
		for _, element := range slices.Backward(tuple.Exprs) {
			candidates = append(candidates, w.walk(s.on(element, nil), req)...)
		}
		return candidates
	}
	if len(s.at) == 0 {
		return w.whole(s, req)
	}
	i, isIndex := indexOf(s.at[0])
	if isIndex && i < len(tuple.Exprs) {
		return w.item(s, i, tuple.Exprs[i], req)
	}
	if !isIndex || i > len(tuple.Exprs) || req.needsOriginal() {
		return nil
	}
	if file, editable := w.editable(s, req); editable {
		for _, value := range req.fresh(file, s.at[1:]) {
			candidates = append(candidates, w.filling(s, file.Insert(tuple, i, file.Element(tuple, value)))...)
		}
	}
	return candidates
}

func (w *walker) object(s position, object *hclsyntax.ObjectConsExpr, req request) (candidates []candidate) {
	if len(s.at) == 0 {
		return w.whole(s, req)
	}
	key := model.Sprint(s.at[0])
	if i, found := w.keyIndex(s, object)[key]; found {
		return w.item(s, i, object.Items[i].ValueExpr, req)
	}
	if isMember(s.at[0]) || req.op != opAppend && req.op != opSet {
		return nil
	}
	file, editable := w.editable(s, req)
	if !editable {
		return nil
	}
	for _, value := range req.fresh(file, s.at[1:]) {
		candidates = append(candidates, w.filling(s, insertKey(file, object, key, value))...)
	}
	return candidates
}

// keyIndex finds the items of an object by key. Those in a file of values are
// remembered, since each of thousands of instances may have its entry in one.
func (w *walker) keyIndex(s position, object *hclsyntax.ObjectConsExpr) map[string]int {
	if index := w.keyIndexes[object]; index != nil {
		return index
	}
	index := map[string]int{}
	for i, key := range slices.Backward(keysOf(s.Env, object)) {
		index[key] = i
	}
	if s.file != nil || s.Parent == nil && s.Bound == nil {
		w.keyIndexes[object] = index
	}
	return index
}

func keysOf(e eval.Env, object *hclsyntax.ObjectConsExpr) []string {
	keys := make([]string, len(object.Items))
	for i, item := range object.Items {
		keys[i] = hcl.ExprAsKeyword(item.KeyExpr)
		if keys[i] == "" {
			keys[i], _ = open(eval.Converted(e.Value(item.KeyExpr), cty.String)).(string)
		}
	}
	return keys
}

func insertKey(file datafile.File, object *hclsyntax.ObjectConsExpr, key string, value any) datafile.Edit {
	return file.Insert(object, len(object.Items), file.Item(object, key, value))
}

// item deals with a path that leads into an item which is written out.
func (w *walker) item(s position, i int, value hclsyntax.Expression, req request) (candidates []candidate) {
	object, isObject := s.expr.(*hclsyntax.ObjectConsExpr)
	isUnsetting := req.op == opSet && req.value == nil && isObject
	inside := s.on(value, s.at[1:])
	if len(s.at) > 1 || req.op == opAppend || req.op == opSet && !isUnsetting {
		return w.walk(inside, req)
	}
	if req.op != opRename && len(value.Variables()) > 0 {
		// A module only hands on what an input gave.
		candidates = addCost(w.walk(inside, req), 1)
	} else if isUnsetting {
		candidates = w.walk(inside, req)
	}
	file, editable := w.editable(s, req)
	switch {
	case !editable:
		return candidates
	case req.op == opLocate:
		found := w.one(s, datafile.Edit{})
		found[0].edits = nil
		found[0].entry = entry{file: file, collection: s.expr, index: i}
		return append(found, candidates...)
	case req.op != opRename:
		return append(w.one(s, file.Remove(s.expr, i)), candidates...)
	case !isObject || slices.Contains(keysOf(s.Env, object), model.Sprint(req.value)):
		return nil
	}
	return w.one(s, file.Replace(object.Items[i].KeyExpr.Range(), file.Key(object, model.Sprint(req.value))))
}

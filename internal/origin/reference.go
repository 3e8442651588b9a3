package origin

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// reference follows a name to where it is defined.
func (w *walker) reference(s position, expr *hclsyntax.ScopeTraversalExpr, req request) []candidate {
	ref := model.PathOf(expr.Traversal).With(s.at...)
	if b := s.Lookup(eval.TextOf(ref, 0)); b != nil {
		return w.bound(b, ref[1:], req)
	}
	short := eval.TextOf(ref, 1)
	switch name, rest := eval.Split(ref); {
	case ref[0] == "var" && s.Variables[short] != nil:
		return w.variable(s.Scope, short, rest, req)
	case ref[0] == "local" && s.Locals[short] != nil:
		return w.walk(start(s.Top(), s.Locals[short].Expr, rest), req)
	case ref[0] == "module" && s.Children[short] != nil:
		return w.output(s, short, rest, req)
	case s.Resources[name] != nil:
		return w.attribute(s, name, rest, req)
	}
	return nil
}

// bound follows the variable of a loop to the element that it stands for.
func (w *walker) bound(b *eval.Binding, at model.Path, req request) []candidate {
	isKey := b.Part == eval.KeyOnly
	if b.From == nil || b.Part == eval.KeyAndValue && len(at) == 0 {
		return nil
	}
	if b.Part == eval.KeyAndValue {
		isKey = at[0] == "key"
		at = at[1:]
	}
	step := stepTo(b.Element)
	element := start(b.FromEnv, b.From, model.Path{step}.With(at...))
	switch {
	case !isKey || isMember(step):
		return w.walk(element, req)
	case req.op == opSet && req.value != nil && isName(step):
		return addCost(w.walk(element, req.to(opRename, req.value)), 4)
	}
	return nil
}

func (w *walker) variable(in *eval.Scope, name string, at model.Path, req request) []candidate {
	block := in.Variables[name]
	if declared := typeAt(lang.VariableType(block), at); declared != cty.DynamicPseudoType {
		req.declared = declared
	}
	if in.Parent == nil {
		return w.rootVariable(in, name, at, req)
	}
	call := in.Call()
	if arg := call.Body.Attributes[name]; arg != nil {
		return w.walk(start(in.Caller, arg.Expr, at), req)
	}
	// The default belongs to the module, so the call gains the argument.
	caller := start(in.Caller, &hclsyntax.LiteralValueExpr{SrcRange: call.TypeRange}, at)
	file, editable := w.editable(caller, req)
	if !editable {
		return nil
	}
	return w.inPlaceOfDefault(caller, file, block, req, func(value any) datafile.Edit {
		return addArgument(file, call, name, value)
	})
}

func addArgument(file datafile.File, block *hclsyntax.Block, name string, value any) datafile.Edit {
	item := splice.Item{Text: name + " = " + file.Literal(value)}
	return file.InHCL(block.Range(), func(s *splice.Set) {
		if args := lang.Attributes(block.Body); len(args) > 0 {
			s.Body(block).InsertAfter(args[len(args)-1].SrcRange, item)
		} else {
			s.Body(block).InsertAfter(hcl.Range{}, item)
		}
	})
}

// inPlaceOfDefault sets just what is requested, or else repeats the default with that change.
func (w *walker) inPlaceOfDefault(
	s position, file datafile.File, variable *hclsyntax.Block, req request, set func(value any) datafile.Edit,
) (candidates []candidate) {
	preset := lang.VariableValue(variable, cty.NilVal)
	if t := typeAt(preset.Type(), s.at); t.IsPrimitiveType() && req.declared == cty.NilType {
		req.declared = t
	}
	values := req.fresh(file, s.at)
	if changed := req.appliedTo(file, open(preset), s.at); changed != nil {
		values = append(values, changed)
	}
	if req.op == opSet && req.value == nil && len(s.at) == 0 {
		values = append(values, nil)
	}
	for _, value := range values {
		candidates = append(candidates, w.filling(s, set(value))...)
	}
	return candidates
}

func (w *walker) rootVariable(root *eval.Scope, name string, at model.Path, req request) []candidate {
	block := root.Variables[name]
	declaration := start(root.Top(), &hclsyntax.LiteralValueExpr{SrcRange: block.TypeRange}, at)
	given, assigned := w.code.Assignments[name]
	switch preset := block.Body.Attributes["default"]; {
	case assigned && given.Expr == nil:
		w.obstruct(declaration, "its value comes from "+given.Source()+", which is in no file")
		return nil
	case !w.code.NamesVarFiles() && w.FlagsThatSet != nil && w.FlagsThatSet(name) != "":
		flags := w.FlagsThatSet(name)
		w.obstruct(declaration, "a file that is not loaded sets it too: end the command with `"+flags+"`")
		return nil
	case assigned:
		return w.inFile(declaration, given.File, eval.VarFileFormat(given.File), given.Expr, req)
	case preset == nil:
		return nil
	case w.ownVarFile() == "" || !w.code.NamesVarFiles() && isFilledCollection(preset.Expr):
		return w.walk(start(root.Top(), preset.Expr, at), req)
	}
	return w.assign(declaration, block, req)
}

func isFilledCollection(expr hclsyntax.Expression) bool { return len(datafile.Items(expr)) > 0 }

// ownVarFile is the file for a value that had none: the last that a flag names, or else terraform.tfvars.
func (w *walker) ownVarFile() string {
	for _, name := range slices.Backward(w.code.VarFiles) {
		if w.code.NamesVarFiles() || strings.HasPrefix(name, "terraform.tfvars") {
			return name
		}
	}
	return ""
}

// assign gives a root variable a value of its own, since other environments may rely on the default.
func (w *walker) assign(s position, variable *hclsyntax.Block, req request) []candidate {
	name := w.ownVarFile()
	file := w.file(name, eval.VarFileFormat(name))
	doc, err := w.code.Document(name, file.Format)
	if err != nil {
		return nil
	}
	return w.inPlaceOfDefault(s, file, variable, req, func(value any) datafile.Edit {
		if object, isJSON := doc.Value.(*hclsyntax.ObjectConsExpr); isJSON {
			return file.Insert(object, len(object.Items), file.Item(object, variable.Labels[0], value))
		}
		item := splice.Item{Text: variable.Labels[0] + " = " + file.Literal(value)}
		end := hcl.Range{Filename: name, Start: doc.Body.SrcRange.End, End: doc.Body.SrcRange.End}
		return file.InHCL(end, func(s *splice.Set) { s.File(name, doc.Body).Append(item) })
	})
}

// instanceAt splits the key of an instance off a path, where its block has keys.
func instanceAt(x *eval.Expansion, at model.Path) (key any, rest model.Path, found bool) {
	if x.By == nil {
		return nil, at, true
	}
	if len(at) == 0 {
		return nil, nil, false
	}
	return at[0], at[1:], x.Has(at[0])
}

func (w *walker) output(s position, call string, at model.Path, req request) []candidate {
	key, rest, found := instanceAt(s.Expand(s.Calls[call]), at)
	if !found {
		return nil
	}
	child := s.Child(call, key)
	block := child.Outputs[eval.TextOf(rest, 0)]
	if block == nil || block.Body.Attributes["value"] == nil {
		return nil
	}
	return w.walk(start(child.Top(), block.Body.Attributes["value"].Expr, rest[1:]), req)
}

// attribute follows a reference to another resource's argument, or to what a data source looks up.
func (w *walker) attribute(s position, name string, at model.Path, req request) (candidates []candidate) {
	x := s.Expand(s.Resources[name])
	key, rest, found := instanceAt(x, at)
	switch {
	case x.By != nil && x.By.Name == "for_each" && len(rest) == 0 && req.op != opSet:
		// One block's instances give another's.
		return w.walk(start(s.Top(), x.By.Expr, at), req)
	case !found:
		return nil
	}
	site := s.Site(name, key)
	if arg := site.Block.Body.Attributes[eval.TextOf(rest, 0)]; arg != nil {
		return w.walk(start(site.Env, arg.Expr, rest[1:]), req)
	}
	id, isText := req.value.(string)
	if site.Block.Type != "data" || req.op != opSet || !isText {
		return nil
	}
	now := rest.Get(site.Object().Attributes)
	for _, arg := range lang.Attributes(site.Block.Body) {
		argument := start(site.Env, arg.Expr, nil)
		isByName := arg.Name == "display_name" || arg.Name == "name"
		if title := w.nameOf(id); isByName && title != "" {
			candidates = append(candidates, w.walk(argument, req.to(opSet, title))...)
		} else if now != nil && !lang.IsMeta(arg.Name) && same(open(site.Value(arg.Expr)), now) {
			candidates = append(candidates, w.walk(argument, req)...)
		}
	}
	return candidates
}

// otherReference has a reference that the user wrote name the object that has the requested OCID.
func (w *walker) otherReference(s position, expr *hclsyntax.ScopeTraversalExpr, req request) []candidate {
	id, _ := req.value.(string)
	root := expr.Traversal.RootName()
	if req.op != opSet || len(s.at) > 0 || !strings.HasPrefix(id, "ocid1.") || s.Lookup(root) != nil {
		return nil
	}
	if w.whyNotEditable(s, req) != "" {
		return nil
	}
	file, _ := w.editable(s, req)
	for i := len(expr.Traversal) - 1; i > 0; i-- {
		for _, name := range alternatives(s, expr.Traversal[:i]) {
			other := &hclsyntax.ScopeTraversalExpr{Traversal: slices.Clone(expr.Traversal)}
			other.Traversal[i] = hcl.TraverseAttr{Name: name}
			if _, isKey := expr.Traversal[i].(hcl.TraverseIndex); isKey {
				other.Traversal[i] = hcl.TraverseIndex{Key: cty.StringVal(name)}
			}
			if open(s.Value(other)) == id {
				return w.one(s, file.Replace(expr.SrcRange, eval.Spell(other.Traversal)))
			}
		}
	}
	if root == "var" || root == "local" {
		return nil
	}
	return addCost(w.one(s, file.Replace(expr.SrcRange, file.Literal(id))), 5)
}

// alternatives are the names that could follow the start of a reference.
func alternatives(s position, prefix hcl.Traversal) (names []string) {
	if len(prefix) > 1 {
		elements, _ := eval.ElementsOf(s.Value(&hclsyntax.ScopeTraversalExpr{Traversal: prefix}))
		for _, element := range elements {
			if name, named := element.Step.(string); named {
				names = append(names, name)
			}
		}
		return names
	}
	if prefix.RootName() == "module" {
		return slices.Sorted(maps.Keys(s.Calls))
	}
	for _, block := range slices.Sorted(maps.Keys(s.Resources)) {
		if name, sameType := strings.CutPrefix(block, prefix.RootName()+"."); sameType {
			names = append(names, name)
		}
	}
	return names
}

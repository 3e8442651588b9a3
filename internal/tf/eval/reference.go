package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Split cuts a reference into the name of what it refers to and the rest.
func Split(ref model.Path) (name string, rest model.Path) {
	if ref[0] == "resource" && len(ref) > 1 {
		ref = ref[1:]
	}
	if ref[0] == "data" {
		return "data." + TextOf(ref, 1) + "." + TextOf(ref, 2), ref[min(3, len(ref)):]
	}
	return TextOf(ref, 0) + "." + TextOf(ref, 1), ref[min(2, len(ref)):]
}

func (e Env) resolve(ref model.Path) cty.Value {
	if b := e.Lookup(TextOf(ref, 0)); b != nil {
		return Descend(b.Value, ref[1:])
	}
	s, short := e.Scope, TextOf(ref, 1)
	switch name, rest := Split(ref); {
	case ref[0] == "var" && s.Variables[short] != nil:
		return Descend(s.once(name, func() cty.Value { return s.variable(short) }), rest)
	case ref[0] == "local" && s.Locals[short] != nil:
		return Descend(s.once(name, func() cty.Value { return s.Top().Value(s.Locals[short].Expr) }), rest)
	case ref[0] == "module" && s.Children[short] != nil:
		x := s.Expand(s.Calls[short])
		output := func(key any, at model.Path) cty.Value { return s.Child(short, key).Output(at) }
		return s.instances(name, *x, rest, output)
	case s.Resources[name] != nil:
		x := *s.Expand(s.Resources[name])
		x.Keys, x.Known = s.InstanceKeys(name)
		attribute := func(key any, at model.Path) cty.Value { return s.Site(name, key).attribute(at) }
		return s.instances(name, x, rest, attribute)
	case name == "path.module" && s.Dir != "":
		return cty.StringVal(s.Dir)
	case name == "path.root":
		return cty.StringVal(".")
	case name == "path.cwd" && s.Dir != "":
		return cty.StringVal(s.Run.Code.disk.dir)
	case name == "terraform.workspace" && s.Run.Variables == nil:
		return cty.StringVal(s.Run.Code.workspace())
	}
	return cty.DynamicVal
}

// once remembers a named value. In a cycle, which Terraform rejects, it is unknown.
func (s *Scope) once(name string, compute func() cty.Value) cty.Value {
	v, known := s.named[name]
	if !known {
		s.named[name] = cty.DynamicVal
		v = compute()
		s.named[name] = v
	}
	return v
}

func (s *Scope) variable(name string) cty.Value {
	block := s.Variables[name]
	if s.Parent == nil && s.Run.Variables == nil {
		return s.Run.Code.variable(name)
	}
	if s.Parent == nil {
		return lang.VariableValue(block, OrUnknown(s.Run.Variables[name]))
	}
	arg := s.Call().Body.Attributes[name]
	if arg == nil {
		return lang.VariableValue(block, cty.NilVal)
	}
	convert := func() cty.Value { return lang.VariableValue(block, s.Caller.Value(arg.Expr)) }
	if s.Caller.IsConstant(arg.Expr) {
		// The argument may be a map of every instance's inputs, which is too large to convert for each.
		return s.Caller.once("module."+s.Name+".var."+name, convert)
	}
	return convert()
}

// instances is the value at a path into a resource or module call: one instance,
// or the tuple or object of them all.
func (s *Scope) instances(name string, x Expansion, at model.Path, one func(any, model.Path) cty.Value) cty.Value {
	switch {
	case x.By == nil:
		return one(nil, at)
	case !x.Known:
		return cty.DynamicVal
	case len(at) > 0 && x.Has(at[0]):
		return one(at[0], at[1:])
	}
	return Descend(s.once(name, func() cty.Value {
		list, object := []any{}, model.Object{}
		for _, key := range x.Keys {
			if text, isName := key.(string); isName {
				object[text] = one(key, nil)
			} else {
				list = append(list, one(key, nil))
			}
		}
		if x.By.Name == "count" {
			return lang.Value(list)
		}
		return lang.Value(object)
	}), at)
}

// Output is the value at a path into the object of all the module's outputs.
func (s *Scope) Output(at model.Path) cty.Value {
	if len(at) == 0 {
		all := map[string]cty.Value{}
		for name := range s.Outputs {
			all[name] = s.Output(model.Path{name})
		}
		return cty.ObjectVal(all)
	}
	name := TextOf(at, 0)
	block := s.Outputs[name]
	if block == nil || block.Body.Attributes["value"] == nil {
		return cty.DynamicVal
	}
	value := func() cty.Value { return s.Top().Value(block.Body.Attributes["value"].Expr) }
	return Descend(s.once("output."+name, value), at[1:])
}

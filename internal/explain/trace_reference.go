package explain

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// traceReference follows a name to where it is defined.
func (e tracer) traceReference(ref model.Path, at hcl.Range, filter sourceFilter) []source {
	if b := e.Lookup(eval.TextOf(ref, 0)); b != nil {
		return e.a.traceBinding(b, ref[1:], filter)
	}
	s := e.Scope
	short := eval.TextOf(ref, 1)
	switch name, rest := eval.Split(ref); {
	case ref[0] == "var" && s.Variables[short] != nil:
		return e.a.traceVariable(s, short, rest, filter)
	case ref[0] == "local" && s.Locals[short] != nil:
		return e.a.through(argument{s.Top(), s.Locals[short], rest}, eval.Join(s.Address, name), filter)
	case ref[0] == "module" && s.Children[short] != nil:
		return e.a.traceOutputs(s, short, rest, at, filter)
	case s.Resources[name] != nil:
		return e.a.traceResource(s, name, rest, at, filter)
	}
	return nil
}

func (a *analysis) traceBinding(b *eval.Binding, at model.Path, filter sourceFilter) []source {
	if b.From == nil {
		return nil
	}
	isKey := b.Part == eval.KeyOnly
	if b.Part == eval.KeyAndValue {
		isKey = eval.TextOf(at, 0) == "key"
		_, at = head(at)
	}
	if isKey {
		return a.tracer(b.FromEnv).trace(b.From, model.Path{keysStep{}}, onlyUnknown(filter))
	}
	return a.tracer(b.FromEnv).trace(b.From, model.Path{b.Element.Step}.With(at...), filter)
}

// through traces an argument, and notes it as a hop on the way.
func (a *analysis) through(arg argument, name string, filter sourceFilter) []source {
	found := a.tracer(arg.Env).trace(arg.attr.Expr, arg.inside, filter)
	sources := make([]source, len(found))
	for i, s := range found {
		s.via = &hop{name, arg, s.via}
		sources[i] = s
	}
	return sources
}

func (a *analysis) traceVariable(s *eval.Scope, name string, at model.Path, filter sourceFilter) []source {
	block := s.Variables[name]
	switch {
	case s.Parent != nil && s.Call().Body.Attributes[name] != nil:
		arg := argument{s.Caller, s.Call().Body.Attributes[name], at}
		return a.through(arg, "var."+name+" of "+s.Address, filter)
	case filter != everySource:
		return nil
	case s.Parent == nil:
		return []source{{input: name, at: block.TypeRange}}
	}
	return []source{{at: block.TypeRange}}
}

// selected returns the keys that a path picks among a block's instances.
func selected(x *eval.Expansion, keys []any, at model.Path) (picked []any, rest model.Path) {
	if x.By == nil {
		return keys, at
	}
	step, rest := head(at)
	switch step {
	case keysStep{}:
		return nil, nil
	case eval.AnyStep{}:
		return keys, rest
	}
	return []any{step}, rest
}

func (a *analysis) traceOutputs(
	s *eval.Scope, name string, at model.Path, ref hcl.Range, filter sourceFilter,
) (sources []source) {
	x := s.Expand(s.Calls[name])
	if !x.Known && a.Failed {
		call := &resource{
			address: eval.Join(s.Address, "module."+name), module: s.Address, name: "module." + name, unplanned: true,
		}
		return []source{{r: call, at: ref}}
	}
	keys := x.Keys
	if !x.Known {
		keys = a.moduleKeys[eval.Join(s.Address, "module."+name)]
	}
	keys, at = selected(x, keys, at)
	step, rest := head(at)
	for _, key := range keys {
		child := s.Child(name, key)
		for _, output := range sortedKeys(child.Outputs) {
			attr := child.Outputs[output].Body.Attributes["value"]
			if attr != nil && (step == output || step == eval.AnyStep{}) {
				arg := argument{child.Top(), attr, rest}
				sources = append(sources, a.through(arg, "output "+output+" of "+child.Address, filter)...)
			}
		}
	}
	return sources
}

func (a *analysis) traceResource(
	s *eval.Scope, name string, at model.Path, ref hcl.Range, filter sourceFilter,
) (sources []source) {
	keys, known := s.InstanceKeys(name)
	keys, at = selected(s.Expand(s.Resources[name]), keys, at)
	if !known && a.Failed {
		return []source{{r: a.instance(s, name, nil), path: at, at: ref}}
	}
	block := s.Resources[name]
	attr := block.Body.Attributes[eval.TextOf(at, 0)]
	for _, key := range keys {
		switch r := a.instance(s, name, key); {
		case r.unplanned && !a.Failed:
		case r.unplanned && attr != nil:
			arg := argument{s.Instance(block, key), attr, at[1:]}
			sources = append(sources, a.through(arg, r.address+"."+arg.attr.Name, filter)...)
		case filter == everySource || r.unplanned || unknownAt(r.after, at):
			sources = append(sources, source{r: r, path: at, at: ref})
		}
	}
	return sources
}

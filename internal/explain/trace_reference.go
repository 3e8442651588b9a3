package explain

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfsync/tfsync/internal/model"
)

// traceReference follows a name to where it is defined.
func (e env) traceReference(ref model.Path, at hcl.Range, g goal) []source {
	if b := e.lookup(textOf(ref, 0)); b != nil {
		return b.trace(ref[1:], g)
	}
	s, short := e.scope, textOf(ref, 1)
	switch name, rest := split(ref); {
	case ref[0] == "var" && s.Variables[short] != nil:
		return s.traceVariable(short, rest, g)
	case ref[0] == "local" && s.Locals[short] != nil:
		return argument{env{scope: s}, s.Locals[short], rest}.through(join(s.address, name), g)
	case ref[0] == "module" && s.children[short] != nil:
		return s.traceOutputs(short, rest, at, g)
	case s.Resources[name] != nil:
		return s.traceResource(name, rest, at, g)
	}
	return nil
}

func (b *binding) trace(at model.Path, g goal) []source {
	if b.from == nil {
		return nil
	}
	isKey := b.part == keyOnly
	if b.part == keyAndValue {
		isKey = textOf(at, 0) == "key"
		_, at = head(at)
	}
	if isKey {
		return b.fromEnv.trace(b.from, model.Path{keysStep{}}, unknownGoal(g))
	}
	return b.fromEnv.trace(b.from, model.Path{b.step}.With(at...), g)
}

// through traces an argument, and notes it as a hop on the way.
func (arg argument) through(name string, g goal) []source {
	found := arg.trace(arg.attr.Expr, arg.inside, g)
	sources := make([]source, len(found))
	for i, s := range found {
		s.via = &hop{name, arg, s.via}
		sources[i] = s
	}
	return sources
}

func (s *scope) traceVariable(name string, at model.Path, g goal) []source {
	block := s.Variables[name]
	switch {
	case s.parent != nil && s.call().Body.Attributes[name] != nil:
		return argument{s.caller, s.call().Body.Attributes[name], at}.through("var."+name+" of "+s.address, g)
	case g != everySource:
		return nil
	case s.parent == nil:
		return []source{{input: name, at: block.TypeRange}}
	}
	return []source{{at: block.TypeRange}}
}

// selected returns the keys that a path picks among a block's instances.
func selected(x *expansion, keys []any, at model.Path) (picked []any, rest model.Path) {
	if x.by == nil {
		return keys, at
	}
	step, rest := head(at)
	switch step {
	case keysStep{}:
		return nil, nil
	case anyStep{}:
		return keys, rest
	}
	return []any{step}, rest
}

func (s *scope) traceOutputs(name string, at model.Path, ref hcl.Range, g goal) (sources []source) {
	x := s.expand(s.Calls[name])
	if !x.known && s.a.Failed {
		call := &resource{address: join(s.address, "module."+name), module: s.address, name: "module." + name, unplanned: true}
		return []source{{r: call, at: ref}}
	}
	keys := x.keys
	if !x.known {
		keys = s.a.moduleKeys[join(s.address, "module."+name)]
	}
	keys, at = selected(x, keys, at)
	step, rest := head(at)
	for _, key := range keys {
		child := s.child(name, key)
		for _, output := range sortedKeys(child.Outputs) {
			if attr := child.Outputs[output].Body.Attributes["value"]; attr != nil && (step == output || step == anyStep{}) {
				sources = append(sources, argument{env{scope: child}, attr, rest}.through("output "+output+" of "+child.address, g)...)
			}
		}
	}
	return sources
}

func (s *scope) traceResource(name string, at model.Path, ref hcl.Range, g goal) (sources []source) {
	keys, known := s.instanceKeys(name)
	keys, at = selected(s.expand(s.Resources[name]), keys, at)
	if !known && s.a.Failed {
		return []source{{r: s.resource(name, nil), path: at, at: ref}}
	}
	for _, key := range keys {
		switch r := s.resource(name, key); {
		case r.unplanned && !s.a.Failed:
		case r.unplanned && s.Resources[name].Body.Attributes[textOf(at, 0)] != nil:
			arg := argument{s.instance(s.Resources[name], key), s.Resources[name].Body.Attributes[textOf(at, 0)], at[1:]}
			sources = append(sources, arg.through(r.address+"."+arg.attr.Name, g)...)
		case g == everySource || r.unplanned || unknownAt(r.after, at):
			sources = append(sources, source{r: r, path: at, at: ref})
		}
	}
	return sources
}

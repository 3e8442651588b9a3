package explain

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// scope is one instance of a module. It works values out when first asked.
type scope struct {
	*module
	a       *analysis
	address string
	// caller is where the arguments of the module's call are evaluated.
	caller env

	named      map[string]cty.Value
	constants  map[hclsyntax.Expression]cty.Value
	expansions map[*hclsyntax.Block]*expansion
	loops      map[*hclsyntax.ForExpr]*loop
	traces     map[traceKey][]source
	pendings   map[*hclsyntax.Attribute][]*resource
}

func (a *analysis) newScope(m *module, address string, caller env) *scope {
	a.scopes[address] = &scope{
		module: m, a: a, address: address, caller: caller,
		named:      map[string]cty.Value{},
		constants:  map[hclsyntax.Expression]cty.Value{},
		expansions: map[*hclsyntax.Block]*expansion{},
		loops:      map[*hclsyntax.ForExpr]*loop{},
		traces:     map[traceKey][]source{},
		pendings:   map[*hclsyntax.Attribute][]*resource{},
	}
	return a.scopes[address]
}

// child returns an instance of a called module, or nil if its code is missing.
func (s *scope) child(name string, key any) *scope {
	address := s.instanceAddress("module."+name, key)
	if child := s.a.scopes[address]; child != nil || s.children[name] == nil {
		return child
	}
	return s.a.newScope(s.children[name], address, s.instance(s.Calls[name], key))
}

func (s *scope) instanceAddress(name string, key any) string {
	return join(s.address, name) + keyText(key)
}

// keyText is an instance key in brackets, or "" for none.
func keyText(key any) string { return model.Address{Key: key}.String()[1:] }

// site is the code of a resource instance.
type site struct {
	env
	block *hclsyntax.Block
}

// siteOf finds the code of a resource. It fails where that has been removed.
func (a *analysis) siteOf(r *resource) (site, bool) {
	s := a.scopes[r.module]
	if s == nil {
		s = a.root
		for _, call := range (model.Address{Module: r.module}).Calls() {
			if s = s.child(call.Name, call.Key); s == nil {
				return site{}, false
			}
		}
	}
	block := s.Resources[r.name]
	if block == nil {
		return site{}, false
	}
	return site{s.instance(block, r.key), block}, true
}

// rangeOf is the argument at a path of a resource, or else its block.
func (a *analysis) rangeOf(r *resource, at model.Path) hcl.Range {
	s, ok := a.siteOf(r)
	if !ok {
		return hcl.Range{}
	}
	if len(at) > 0 {
		if args := a.argumentsOf(r, at); len(args) > 0 {
			return args[0].line()
		}
	}
	return s.block.TypeRange
}

// env is a scope with the names that enclosing loops add to it.
type env struct {
	*scope
	bound *binding
}

// binding is each, count, or the variable of a for expression or dynamic block.
type binding struct {
	name  string
	value cty.Value
	outer *binding

	// The value came from this element of a collection, which is nil for count.
	from    hclsyntax.Expression
	fromEnv env
	step    any
	part    part
}

// part says what a binding holds of its element.
type part int

const (
	keyAndValue part = iota
	keyOnly
	valueOnly
)

func (e env) lookup(name string) *binding {
	for b := e.bound; b != nil; b = b.outer {
		if b.name == name {
			return b
		}
	}
	return nil
}

// bind returns e with a name for an element of the collection that from gives in fromEnv.
func (e env) bind(name string, p part, el element, from hclsyntax.Expression, fromEnv env) env {
	b := &binding{name: name, outer: e.bound, from: from, fromEnv: fromEnv, step: el.step, part: p, value: el.value}
	switch p {
	case keyAndValue:
		b.value = cty.ObjectVal(map[string]cty.Value{"key": el.key, "value": el.value})
	case keyOnly:
		b.value = el.key
	case valueOnly:
	}
	return env{e.scope, b}
}

// element is one element of a collection. Its step leads to it, and is anyStep in a set.
type element struct {
	key, value cty.Value
	step       any
}

func unknownElement() element { return element{cty.DynamicVal, cty.DynamicVal, anyStep{}} }

// elementsOf fails unless the keys of v are known.
func elementsOf(v cty.Value) (elements []element, ok bool) {
	if v == cty.NilVal {
		return nil, false
	}
	v, marks := v.Unmark()
	if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() || v.Type().IsSetType() && !v.IsWhollyKnown() {
		return nil, false
	}
	for key, value := range v.Elements() {
		el := element{key, value.WithMarks(marks), anyStep{}}
		if !v.Type().IsSetType() {
			el.step = stepOf(key)
		}
		elements = append(elements, el)
	}
	return elements, true
}

// expansion is the instances of a resource or a module call.
type expansion struct {
	// by is the count or for_each argument, or nil.
	by       *hclsyntax.Attribute
	known    bool
	keys     []any
	elements map[any]element
}

// maxCount is far above real use, and keeps a mistyped count from filling memory.
const maxCount = 1 << 20

func (s *scope) expand(block *hclsyntax.Block) *expansion {
	if x := s.expansions[block]; x != nil {
		return x
	}
	x := &expansion{by: block.Body.Attributes["for_each"]}
	s.expansions[block] = x
	if x.by != nil {
		var elements []element
		elements, x.known = elementsOf(env{scope: s}.value(x.by.Expr))
		x.elements = make(map[any]element, len(elements))
		for _, el := range elements {
			key := stepOf(el.key)
			x.keys, x.elements[key] = append(x.keys, key), el
		}
	} else if x.by = block.Body.Attributes["count"]; x.by != nil {
		n, ok := stepOf(converted(env{scope: s}.value(x.by.Expr), cty.Number)).(int)
		for i := range min(n, maxCount) {
			x.keys = append(x.keys, i)
		}
		x.known = ok
	} else {
		x.known, x.keys = true, []any{nil}
	}
	return x
}

// instance is where the arguments of one instance of a block are evaluated.
func (s *scope) instance(block *hclsyntax.Block, key any) env {
	e := env{scope: s}
	switch key := key.(type) {
	case int:
		e.bound = &binding{name: "count", value: cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(int64(key))})}
	case string:
		x := s.expand(block)
		el, ok := x.elements[key]
		if !ok {
			el = element{cty.StringVal(key), cty.DynamicVal, key}
		}
		if x.by != nil {
			return e.bind("each", keyAndValue, el, x.by.Expr, e)
		}
	}
	return e
}

// instanceKeys returns the keys of a resource's instances. The plan knows them
// even where the code needs a function that only Terraform has.
func (s *scope) instanceKeys(name string) (keys []any, known bool) {
	if x := s.expand(s.Resources[name]); x.known {
		return x.keys, true
	}
	for _, r := range s.a.byBlock[join(s.address, name)] {
		if r.action() != plan.Delete {
			keys = append(keys, r.key)
		}
	}
	return keys, len(keys) > 0
}

// resource returns an instance, and makes one up if the plan has none.
func (s *scope) resource(name string, key any) *resource {
	address := s.instanceAddress(name, key)
	if r := s.a.byAddress[address]; r != nil {
		return r
	}
	return &resource{address: address, module: s.address, name: name, typ: s.Resources[name].Labels[0], key: key, unplanned: true}
}

// walk visits s and every module instance below it whose key is known.
func (s *scope) walk(visit func(*scope)) {
	visit(s)
	for _, name := range sortedKeys(s.children) {
		for _, key := range s.expand(s.Calls[name]).keys {
			s.child(name, key).walk(visit)
		}
	}
}

func (x *expansion) has(key any) bool {
	if i, ok := key.(int); ok {
		return x.elements == nil && i < len(x.keys)
	}
	_, ok := x.elements[key]
	return ok
}

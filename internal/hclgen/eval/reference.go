package eval

import (
	"errors"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
)

// splatItem binds the element that a splat expression is at.
const splatItem = "(item)"

func indexOf(key any) any {
	if digits, ok := key.(model.Number); ok {
		if i, err := strconv.Atoi(string(digits)); err == nil {
			return i
		}
	}
	return key
}

func (ev *Evaluator) reference(traversal hcl.Traversal, scope *Scope) (any, error) {
	root := traversal.RootName()
	if v, ok := scope.find(root); ok {
		return ev.traverse(v, traversal[1:])
	}
	at := traversal.SourceRange()
	if _, ok := scope.find(constants); ok {
		return nil, &UndeclaredError{at, root + ` (text needs "quotes" here)`}
	}
	if len(traversal) < 2 {
		return nil, errInvalid
	}
	name, _ := model.StepOf(traversal[1]).(string)
	rest := traversal[2:]
	switch root {
	case "count", "each", "ephemeral", "module", "path", "self", "terraform", "tofu":
		return model.Opaque{}, nil
	case "data":
		if len(rest) == 0 {
			return nil, errInvalid
		}
		label, _ := model.StepOf(rest[0]).(string)
		name += "." + label
		rest = rest[1:]
	}
	from, err := ev.named(root, name, at)
	if err != nil {
		return nil, err
	}
	if _, keyed := from.(model.Object); keyed && len(rest) > 0 && strings.HasPrefix(root, "oci_") {
		if _, err := ev.step(from, model.StepOf(rest[0])); err != nil {
			return nil, &UndeclaredError{at, model.PathOf(traversal[:3]).String()}
		}
	}
	return ev.traverse(from, rest)
}

// named evaluates a variable, a local or a block, once.
func (ev *Evaluator) named(root, name string, at hcl.Range) (any, error) {
	key := symbol{root, name}
	if known, ok := ev.memo[key]; ok {
		return known.value, known.err
	}
	// Something that refers to itself finds this.
	ev.memo[key] = result{err: errInvalid}
	var r result
	switch block := ev.module.Resources[root+"."+name]; {
	case root == "var" && ev.module.Variables[name] != nil:
		r.value, r.err = ev.variable(name)
	case root == "local" && ev.module.Locals[name] != nil:
		r.value, r.err = ev.eval(ev.module.Locals[name].Expr, nil)
	case root == "data" && block != nil:
		r.value = ev.hooks.Data(block)
	case block != nil:
		r.value, r.err = ev.resource(block)
	case len(ev.module.Unread) > 0:
		r.value = model.Opaque{}
	default:
		r.err = &UndeclaredError{at, root + "." + name}
	}
	ev.memo[key] = r
	return r.value, r.err
}

// resource is a block as an expression sees it. A Ref with no Attr stands for
// a whole instance.
func (ev *Evaluator) resource(block *hclsyntax.Block) (any, error) {
	instances, known, err := ev.Instances(block)
	if !known {
		return model.Opaque{}, err
	}
	list, object := []any{}, model.Object{}
	for _, instance := range instances {
		ref := model.Ref{To: model.Address{Type: block.Labels[0], Name: block.Labels[1], Key: instance.Key}}
		switch key := instance.Key.(type) {
		case nil:
			return ref, nil
		case string:
			object[key] = ref
		default:
			list = append(list, ref)
		}
	}
	if block.Body.Attributes["count"] != nil {
		return list, nil
	}
	return object, nil
}

// Instance is one of the resources that a block declares.
type Instance struct {
	Key   any // as in model.Address
	Scope *Scope
}

type expansion struct {
	instances []Instance
	known     bool
	err       error
}

// maxCount is far above any real count, and keeps a slip from filling memory.
const maxCount = 1_000_000

// Instances expands for_each or count. It reports false if they are not known.
func (ev *Evaluator) Instances(block *hclsyntax.Block) ([]Instance, bool, error) {
	x, ok := ev.instances[block]
	if !ok {
		ev.instances[block] = expansion{}
		x = ev.expand(block.Body.Attributes)
		ev.instances[block] = x
	}
	return x.instances, x.known, x.err
}

func (ev *Evaluator) expand(attrs hclsyntax.Attributes) (x expansion) {
	var top *Scope
	switch {
	case attrs["for_each"] != nil:
		var members []Element
		members, x.known, x.err = ev.Elements(attrs["for_each"].Expr, nil)
		for _, member := range members {
			key, ok := ev.concrete(member.Key).(string)
			if !ok {
				return expansion{}
			}
			each := model.Object{"key": key, "value": member.Value}
			x.instances = append(x.instances, Instance{key, top.With("each", each)})
		}
	case attrs["count"] != nil:
		v, err := ev.Value(attrs["count"].Expr, nil)
		n, ok := indexOf(ev.concrete(v)).(int)
		if !ok || n > maxCount {
			return expansion{err: err}
		}
		for i := range n {
			x.instances = append(x.instances, Instance{i, top.With("count", model.Object{"index": number(i)})})
		}
		x.known = true
	default:
		x = expansion{instances: []Instance{{}}, known: true}
	}
	return x
}

func (ev *Evaluator) traverse(v any, steps hcl.Traversal) (any, error) {
	for _, step := range steps {
		next, err := ev.step(v, model.StepOf(step))
		if err != nil {
			return nil, err
		}
		v = next
	}
	return v, nil
}

func (ev *Evaluator) index(e *hclsyntax.IndexExpr, scope *Scope) (any, error) {
	from, err := ev.eval(e.Collection, scope)
	key, keyErr := ev.eval(e.Key, scope)
	if err != nil || keyErr != nil {
		return nil, errors.Join(err, keyErr)
	}
	return ev.step(from, indexOf(ev.concrete(key)))
}

// step takes one attribute, key or index of a value.
func (ev *Evaluator) step(from, key any) (any, error) {
	name, isName := key.(string)
	i, isIndex := key.(int)
	switch {
	case from != nil && model.IsOpaque(key) || model.IsOpaque(from):
		return model.Opaque{}, nil
	case isIndex:
		name = strconv.Itoa(i)
	case !isName:
		return nil, errInvalid
	}
	switch from := from.(type) {
	case model.Object:
		if v, ok := from[name]; ok {
			return v, nil
		}
	case []any:
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(from) {
			return from[i], nil
		}
	case secretStore:
		return from.secret(name), nil
	case model.Ref:
		// The step is written as it is after any name: .key, ["a b"] or [0].
		suffix := model.Path{"x", key}.String()[1:]
		return model.Ref{To: from.To, Attr: strings.TrimPrefix(from.Attr+suffix, ".")}, nil
	}
	return nil, errInvalid
}

func (ev *Evaluator) splat(e *hclsyntax.SplatExpr, scope *Scope) (any, error) {
	from, err := ev.eval(e.Source, scope)
	if err != nil {
		return nil, err
	}
	var items []any
	switch v := from.(type) {
	case nil:
	case []any:
		items = v
	case set:
		items = v
	default:
		if ref, ok := v.(model.Ref); ok && ref.Attr != "" || model.IsOpaque(v) {
			return model.Opaque{}, nil
		}
		items = []any{v}
	}
	out := make([]any, len(items))
	for i, item := range items {
		out[i], err = ev.eval(e.Each, scope.With(splatItem, item))
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// object is an Object with the values that expressions have seen of it, by attribute.
type object struct {
	Object
	values map[string]cty.Value
}

// Object returns what the instance stands for.
func (s Site) Object() Object { return s.object().Object }

func (s Site) object() *object {
	address := s.Address().String()
	o := s.Run.objects[address]
	if o == nil {
		o = &object{values: map[string]cty.Value{}}
		s.Run.objects[address] = o
		o.Object = s.Run.world.Object(s)
	}
	return o
}

// attribute is the value at a path of the instance, as a plan would have it.
func (s Site) attribute(at model.Path) cty.Value {
	o, name := s.object(), TextOf(at, 0)
	v, known := o.values[name]
	if !known {
		// An argument that refers to itself finds this.
		o.values[name] = cty.DynamicVal
		v = s.planned(o.Object, name)
		o.values[name] = v
	}
	return Descend(v, at[min(1, len(at)):])
}

// planned is what the code sets an attribute to, or else what the object has. The name "" stands for all.
func (s Site) planned(o Object, name string) cty.Value {
	if name == "" && o.Attributes != nil {
		all := make(map[string]cty.Value, len(o.Attributes))
		for name := range o.Attributes {
			all[name] = s.attribute(model.Path{name})
		}
		return cty.ObjectVal(all)
	}
	var field *schema.Field
	if o.Schema != nil {
		field = o.Schema.Fields[name]
	}
	held, exists := o.Attributes[name]
	arg := s.Block.Body.Attributes[name]
	isIgnored := exists && arg != nil && s.Ignores(model.Path{name})
	if arg != nil && !o.Planned && !lang.IsMeta(name) && !isIgnored {
		v := s.Value(arg.Expr)
		// Where the code means the same as the object, a plan keeps the object's spelling.
		if !exists || !v.IsNull() && !field.Equal(plain(v), held) {
			return Converted(v, typeOf(field))
		}
	}
	if !exists {
		return cty.DynamicVal
	}
	return typed(field, held)
}

// typeOf is the type of a field's values, except that a set of blocks is a list, which costs far less to make.
func typeOf(f *schema.Field) cty.Type {
	switch {
	case f == nil:
		return cty.DynamicPseudoType
	case f.Kind == schema.Object:
		types := map[string]cty.Type{}
		for name, field := range f.Block.Fields {
			types[name] = typeOf(field)
		}
		return cty.Object(types)
	case f.Kind == schema.Map:
		return cty.Map(typeOf(f.Elem))
	case f.Kind == schema.Set && f.Elem.Kind != schema.Object:
		return cty.Set(typeOf(f.Elem))
	case f.Elem != nil:
		return cty.List(typeOf(f.Elem))
	}
	return map[schema.Kind]cty.Type{schema.String: cty.String, schema.Number: cty.Number, schema.Bool: cty.Bool}[f.Kind]
}

// typed gives a plain value the type of its field, on which comparisons and conditionals depend.
func typed(f *schema.Field, v any) cty.Value {
	switch {
	case f == nil:
		return lang.Value(v)
	case v == nil:
		return cty.NullVal(typeOf(f))
	case f.Kind == schema.Object:
		object, _ := v.(model.Object)
		attributes := make(map[string]cty.Value, len(f.Block.Fields))
		for name, field := range f.Block.Fields {
			attributes[name] = typed(field, object[name])
		}
		return cty.ObjectVal(attributes)
	}
	list, _ := v.([]any)
	if len(list) == 0 || !f.Elem.Is(schema.Object) {
		return Converted(lang.Value(v), typeOf(f))
	}
	elements := make([]cty.Value, len(list))
	for i, element := range list {
		elements[i] = typed(f.Elem, element)
	}
	if !cty.CanListVal(elements) {
		return cty.TupleVal(elements)
	}
	return cty.ListVal(elements)
}

// plain keeps the text of what is sensitive, so that it can be compared.
func plain(v cty.Value) any {
	return lang.Plain(v, func(v cty.Value) (any, bool) {
		if !v.HasMark(lang.Sensitive) {
			return nil, false
		}
		open, _ := v.UnmarkDeep()
		return model.Map(lang.Plain(open, nil), func(_ model.Path, leaf any) any {
			if model.IsEmpty(leaf) || model.IsOpaque(leaf) {
				return leaf
			}
			return model.Secret{Value: model.Sprint(leaf)}
		}), true
	})
}

// Plain evaluates an expression to a plain value. What is unknown is a model.Opaque,
// and what is sensitive a model.Secret.
func Plain(v cty.Value) any { return plain(OrUnknown(v)) }

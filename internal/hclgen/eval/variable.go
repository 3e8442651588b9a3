package eval

import (
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// secretStore is the secrets variable. Any name may be looked up in it, since
// a clone of the folder lacks the values.
type secretStore struct{ values model.Object }

func (s secretStore) secret(name string) model.Secret {
	value, _ := s.values[name].(string)
	return model.Secret{Name: name, Value: value}
}

// Given returns the value that a tfvars file or the default gives a variable,
// before its type is imposed. It is an Opaque if there is none.
func (ev *Evaluator) Given(name string) (any, error) {
	var top *Scope
	attrs := ev.module.Variables[name].Body.Attributes
	var v any = model.Opaque{}
	if given := ev.values[name]; given != nil {
		if expr, ok := given.Expr.(hclsyntax.Expression); ok {
			var err error
			v, err = ev.eval(expr, top.With(constants, nil))
			if err != nil {
				return nil, err
			}
		} else if value, diags := given.Expr.Value(nil); !diags.HasErrors() {
			v = lang.Plain(value, nil)
		}
		if v != nil || !lang.Constant(attrs["nullable"]).RawEquals(cty.False) {
			return v, nil
		}
	}
	if attrs["default"] == nil {
		return v, nil
	}
	return ev.eval(attrs["default"].Expr, top.With(constants, nil))
}

func (ev *Evaluator) variable(name string) (any, error) {
	v, err := ev.Given(name)
	if err != nil {
		return nil, err
	}
	attrs := ev.module.Variables[name].Body.Attributes
	if attrs["type"] != nil {
		if t, defaults, diags := typeexpr.TypeConstraintWithDefaults(attrs["type"].Expr); !diags.HasErrors() {
			v = conform(v, t, defaults)
		}
	}
	text, isText := v.(string)
	switch {
	case name == ev.hooks.Secrets:
		values, _ := v.(model.Object)
		return secretStore{values}, nil
	case lang.Constant(attrs["sensitive"]).RawEquals(cty.True):
		return conceal(v), nil
	case ev.hooks.IsInput(name) && (isText || v == nil || model.IsOpaque(v)):
		return model.Input{Name: name, Value: text}, nil
	}
	return v, nil
}

// conceal forgets a sensitive value, and keeps its structure.
func conceal(v any) any {
	return model.Map(v, func(_ model.Path, leaf any) any {
		if leaf == nil {
			return nil
		}
		return model.Secret{}
	})
}

// conform imposes a type and its defaults. cty's conversion compares every
// element of a collection with every other, which a table cannot afford.
func conform(v any, t cty.Type, defaults *typeexpr.Defaults) any {
	child := func(key string) *typeexpr.Defaults {
		if defaults == nil {
			return nil
		}
		return defaults.Children[key]
	}
	object, isObject := v.(model.Object)
	list, isList := v.([]any)
	switch {
	case isObject && t.IsObjectType():
		out := make(model.Object, len(t.AttributeTypes()))
		for name, attrType := range t.AttributeTypes() {
			e := object[name]
			if e == nil && defaults != nil {
				if fallback, ok := defaults.DefaultValues[name]; ok {
					e = lang.Plain(fallback, nil)
				}
			}
			out[name] = conform(e, attrType, child(name))
		}
		return out
	case isObject && t.IsMapType():
		out := make(model.Object, len(object))
		for key, e := range object {
			out[key] = conform(e, t.ElementType(), child(""))
		}
		return out
	case isList && (t.IsListType() || t.IsSetType()):
		out := make([]any, len(list))
		for i, e := range list {
			out[i] = conform(e, t.ElementType(), child(""))
		}
		if t.IsSetType() {
			return set(out)
		}
		return out
	case isList && t.IsTupleType() && t.Length() == len(list):
		out := make([]any, len(list))
		for i, e := range list {
			out[i] = conform(e, t.TupleElementType(i), child(strconv.Itoa(i)))
		}
		return out
	}
	return Convert(v, t)
}

// Convert converts between a string, a number and a bool as Terraform does. It
// returns any other value as it is, and one that does not convert.
func Convert(v any, t cty.Type) any {
	var from cty.Type
	switch v.(type) {
	case string:
		from = cty.String
	case bool:
		from = cty.Bool
	case model.Number:
		from = cty.Number
	default:
		return v
	}
	if from != t && t.IsPrimitiveType() {
		if converted, err := convert.Convert(lang.Value(v), t); err == nil {
			return lang.Plain(converted, nil)
		}
	}
	return v
}

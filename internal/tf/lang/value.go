package lang

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
)

// Plain turns a cty value into a plain one. Each part is first offered to
// special, which may be nil: that is the caller's chance to handle unknown,
// marked and capsule values. Otherwise what is unknown becomes an empty
// model.Opaque, and what is Sensitive an empty model.Secret.
func Plain(v cty.Value, special func(cty.Value) (plain any, ok bool)) any {
	if special != nil {
		if plain, ok := special(v); ok {
			return plain
		}
	}
	if v.HasMark(Sensitive) {
		return model.Secret{}
	}
	v, _ = v.Unmark()
	switch t := v.Type(); {
	case !v.IsKnown():
		return model.Opaque{}
	case v.IsNull():
		return nil
	case t == cty.String:
		return v.AsString()
	case t == cty.Bool:
		return v.True()
	case t == cty.Number:
		return model.Number(v.AsBigFloat().Text('f', -1))
	case t.IsObjectType() || t.IsMapType():
		object := make(model.Object, v.LengthInt())
		for key, e := range v.Elements() {
			object[key.AsString()] = Plain(e, special)
		}
		return object
	case isSequence(t):
		list := make([]any, 0, v.LengthInt())
		for _, e := range v.Elements() {
			list = append(list, Plain(e, special))
		}
		return list
	}
	return model.Opaque{}
}

// Value turns a plain value into a cty one, made of tuples and objects as if it
// had been written in HCL. It also takes the float64 of decoded JSON, and cty
// values as leaves. A symbolic leaf is unknown.
func Value(plain any) cty.Value {
	switch v := plain.(type) {
	case nil:
		return cty.NullVal(cty.DynamicPseudoType)
	case cty.Value:
		return v
	case string:
		return cty.StringVal(v)
	case bool:
		return cty.BoolVal(v)
	case float64:
		return cty.NumberFloatVal(v)
	case int:
		return cty.NumberIntVal(int64(v))
	case model.Number:
		if n, err := cty.ParseNumberVal(string(v)); err == nil {
			return n
		}
	case model.Object:
		attrs := make(map[string]cty.Value, len(v))
		for key, e := range v {
			attrs[key] = Value(e)
		}
		return cty.ObjectVal(attrs)
	case []any:
		elems := make([]cty.Value, len(v))
		for i, e := range v {
			elems[i] = Value(e)
		}
		return cty.TupleVal(elems)
	}
	return cty.DynamicVal
}

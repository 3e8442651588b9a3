package lang

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// These differ from their namesakes in cty's library, or have none there.

var errNoSequence = errors.New("the argument must be a list, set or tuple")

func isSequence(t cty.Type) bool { return t.IsListType() || t.IsSetType() || t.IsTupleType() }

func dynamic(params ...function.Parameter) func(function.ImplFunc) function.Function {
	return func(impl function.ImplFunc) function.Function {
		return function.New(&function.Spec{Params: params, Type: function.StaticReturnType(cty.DynamicPseudoType), Impl: impl})
	}
}

func param(name string) function.Parameter {
	return function.Parameter{Name: name, Type: cty.DynamicPseudoType}
}

var length = dynamic(param("value"))(func(args []cty.Value, _ cty.Type) (cty.Value, error) {
	switch v, t := args[0], args[0].Type(); {
	case t == cty.String:
		return stdlib.Strlen(v)
	case t.IsObjectType():
		return cty.NumberIntVal(int64(len(t.AttributeTypes()))), nil
	case t.IsCollectionType() || t.IsTupleType():
		return v.Length(), nil
	}
	return cty.NilVal, errors.New("the argument must be a string or a collection")
})

var lookup = function.New(&function.Spec{
	Params:   []function.Parameter{{Name: "map", Type: cty.DynamicPseudoType, AllowMarked: true}, {Name: "key", Type: cty.String}},
	VarParam: new(marked(anyValue("default"))),
	Type:     function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		from, marks := args[0].Unmark()
		key, t := args[1], from.Type()
		switch {
		case len(args) > 3:
			return cty.NilVal, errors.New("lookup takes at most three arguments")
		case !t.IsObjectType() && !t.IsMapType():
			return cty.NilVal, errors.New("the first argument must be a map")
		case t.IsObjectType() && t.HasAttribute(key.AsString()):
			return from.GetAttr(key.AsString()).WithMarks(marks), nil
		case t.IsMapType() && from.HasIndex(key).True():
			return from.Index(key).WithMarks(marks), nil
		case len(args) == 2:
			return cty.NilVal, errors.New("the map has no such key")
		case t.IsMapType():
			return convert.Convert(args[2].WithMarks(marks), t.ElementType())
		}
		return args[2].WithMarks(marks), nil
	},
})

var coalesce = function.New(&function.Spec{
	VarParam: anyValue("values"),
	Type: func(args []cty.Value) (cty.Type, error) {
		types := make([]cty.Type, len(args))
		for i, arg := range args {
			types[i] = arg.Type()
		}
		if t, _ := convert.UnifyUnsafe(types); t != cty.NilType {
			return t, nil
		}
		return cty.NilType, errors.New("all arguments must have the same type")
	},
	Impl: func(args []cty.Value, t cty.Type) (cty.Value, error) {
		for _, arg := range args {
			if !arg.IsKnown() {
				return cty.UnknownVal(t), nil
			}
			if !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
				return convert.Convert(arg, t)
			}
		}
		return cty.NilVal, errors.New("every argument is null or empty")
	},
})

var one = dynamic(param("list"))(func(args []cty.Value, _ cty.Type) (cty.Value, error) {
	switch v := args[0]; {
	case !isSequence(v.Type()):
		return cty.NilVal, errNoSequence
	case !v.Length().IsKnown():
		return cty.DynamicVal, nil
	case v.LengthInt() == 0:
		return cty.NullVal(cty.DynamicPseudoType), nil
	case v.LengthInt() == 1:
		return v.AsValueSlice()[0], nil
	}
	return cty.NilVal, errors.New("the argument must have at most one element")
})

var index = dynamic(param("list"), param("value"))(func(args []cty.Value, _ cty.Type) (cty.Value, error) {
	if !isSequence(args[0].Type()) {
		return cty.NilVal, errNoSequence
	}
	for i, e := range args[0].AsValueSlice() {
		switch same := e.Equals(args[1]); {
		case !same.IsKnown():
			return cty.UnknownVal(cty.Number), nil
		case same.True():
			return cty.NumberIntVal(int64(i)), nil
		}
	}
	return cty.NilVal, errors.New("the list has no such element")
})

var sum = dynamic(function.Parameter{Name: "list", Type: cty.List(cty.Number)})(func(args []cty.Value, _ cty.Type) (cty.Value, error) {
	if args[0].LengthInt() == 0 {
		return cty.NilVal, errors.New("the list is empty")
	}
	total := cty.Zero
	for i, e := range args[0].AsValueSlice() {
		if e.IsNull() {
			return cty.NilVal, fmt.Errorf("element %d is null", i)
		}
		total = total.Add(e)
	}
	return total, nil
})

// truthOf makes anytrue, where one true element decides, or alltrue, where one
// false element does.
func truthOf(decisive bool) function.Function {
	return dynamic(function.Parameter{Name: "list", Type: cty.List(cty.Bool)})(func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		result := cty.BoolVal(!decisive)
		for _, e := range args[0].AsValueSlice() {
			if !e.IsKnown() {
				result = cty.UnknownVal(cty.Bool)
			} else if e.RawEquals(cty.True) == decisive {
				return cty.BoolVal(decisive), nil
			}
		}
		return result, nil
	})
}

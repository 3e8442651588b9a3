package lang

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Neither cty nor go-cty-funcs has these functions as Terraform defines them.
var (
	length  = define(cty.DynamicPseudoType, lengthOf, anyParam("value"))
	one     = define(cty.DynamicPseudoType, onlyElement, anyParam("list"))
	index   = define(cty.DynamicPseudoType, indexOf, anyParam("list"), anyParam("value"))
	sum     = define(cty.DynamicPseudoType, sumOf, param("list", cty.List(cty.Number)))
	allTrue = decidedByAny(cty.False)
	anyTrue = decidedByAny(cty.True)
)

var errNoSequence = errors.New("the argument must be a list, set or tuple")

func isSequence(t cty.Type) bool { return t.IsListType() || t.IsSetType() || t.IsTupleType() }

func lengthOf(args []cty.Value) (cty.Value, error) {
	switch v, t := args[0], args[0].Type(); {
	case t == cty.String:
		return stdlib.Strlen(v)
	case t.IsObjectType():
		return cty.NumberIntVal(int64(len(t.AttributeTypes()))), nil
	case t.IsCollectionType() || t.IsTupleType():
		return v.Length(), nil
	}
	return cty.NilVal, errors.New("the argument must be a string or a collection")
}

var lookup = function.New(&function.Spec{
	Params:   []function.Parameter{keepingMarks(anyParam("map")), textParam("key")},
	VarParam: new(keepingMarks(anyValue("default"))),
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

func onlyElement(args []cty.Value) (cty.Value, error) {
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
}

func indexOf(args []cty.Value) (cty.Value, error) {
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
}

func sumOf(args []cty.Value) (cty.Value, error) {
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
}

// decidedByAny makes a function of a list of bools, whose result is the decisive value
// if any element has it, and else its opposite. A null counts as false.
func decidedByAny(decisive cty.Value) function.Function {
	decide := func(args []cty.Value) (cty.Value, error) {
		result := decisive.Not()
		for _, e := range args[0].AsValueSlice() {
			if !e.IsKnown() {
				result = cty.UnknownVal(cty.Bool)
			} else if e.RawEquals(cty.True) == decisive.True() {
				return decisive, nil
			}
		}
		return result, nil
	}
	return define(cty.DynamicPseudoType, decide, param("list", cty.List(cty.Bool)))
}

package lang

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

type implementation func(args []cty.Value) (cty.Value, error)

// define makes a function that takes a fixed number of arguments.
func define(result cty.Type, impl implementation, params ...function.Parameter) function.Function {
	return function.New(&function.Spec{
		Params: params,
		Type:   function.StaticReturnType(result),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})
}

func param(name string, t cty.Type) function.Parameter {
	return function.Parameter{Name: name, Type: t}
}

func textParam(name string) function.Parameter { return param(name, cty.String) }

func anyParam(name string) function.Parameter { return param(name, cty.DynamicPseudoType) }

// anyValue is a parameter that also takes null and unknown values.
func anyValue(name string) function.Parameter {
	p := anyParam(name)
	p.AllowNull = true
	p.AllowUnknown = true
	p.AllowDynamicType = true
	return p
}

// keepingMarks lets the function see an argument's marks. cty would otherwise
// move the marks of every element to the result.
func keepingMarks(p function.Parameter) function.Parameter {
	p.AllowMarked = true
	return p
}

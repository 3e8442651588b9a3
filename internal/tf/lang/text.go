package lang

import (
	"encoding/base64"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Neither cty nor go-cty-funcs has these functions as Terraform defines them.
var (
	startsWith  = textTest(strings.HasPrefix)
	endsWith    = textTest(strings.HasSuffix)
	strContains = textTest(strings.Contains)
	replace     = define(cty.String, replaceTextOrPattern, textParam("text"), textParam("old"), textParam("new"))
)

// base64Decode is our own, because that of go-cty-funcs logs what is not UTF-8, and that may be a secret.
var base64Decode = define(cty.String, decodeBase64, textParam("text"))

func textTest(test func(s, part string) bool) function.Function {
	apply := func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}
	return define(cty.Bool, apply, textParam("text"), textParam("part"))
}

func decodeBase64(args []cty.Value) (cty.Value, error) {
	out, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil || !utf8.Valid(out) {
		return cty.NilVal, errors.New("the argument is not Base64 of UTF-8 text")
	}
	return cty.StringVal(string(out)), nil
}

func replaceTextOrPattern(args []cty.Value) (cty.Value, error) {
	if old := args[1].AsString(); len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(old[1:len(old)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

// templateString renders with the given functions, less itself: a template
// could otherwise call itself for ever.
func templateString(table map[string]function.Function) function.Function {
	outer := &hcl.EvalContext{Functions: table}
	render := func(args []cty.Value) (cty.Value, error) {
		if t := args[1].Type(); !t.IsObjectType() && !t.IsMapType() {
			return cty.NilVal, errors.New("the variables must be a map")
		}
		template, diags := hclsyntax.ParseTemplate([]byte(args[0].AsString()), "template", hcl.InitialPos)
		if diags.HasErrors() {
			return cty.NilVal, diags
		}
		ctx := outer.NewChild()
		ctx.Variables = args[1].AsValueMap()
		ctx.Functions = functionTable{"templatestring": unknowable}
		out, diags := template.Value(ctx)
		if diags.HasErrors() {
			return cty.NilVal, diags
		}
		return convert.Convert(out, cty.String)
	}
	return define(cty.String, render, textParam("template"), anyParam("variables"))
}

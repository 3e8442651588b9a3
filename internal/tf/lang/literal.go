package lang

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfsync/tfsync/internal/model"
)

// LiteralText returns the text of a quoted string, a heredoc or a number that refers to nothing.
func LiteralText(expr hclsyntax.Expression) (text string, ok bool) {
	switch expr.(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.LiteralValueExpr:
	default:
		return "", false
	}
	v, diags := expr.Value(nil)
	if diags.HasErrors() || v.IsNull() || !v.IsKnown() {
		return "", false
	}
	v, err := convert.Convert(v, cty.String)
	if err != nil {
		return "", false
	}
	return v.AsString(), true
}

// Style is a way to write a value as HCL on one line.
type Style struct {
	// Tight leaves no space inside braces, where terraform fmt has one.
	Tight bool
	// OmitEmpty leaves out the items of an object that are not set.
	OmitEmpty bool
	// Special, which may be nil, is first offered each part of the value. That is
	// the caller's chance to write symbolic values.
	Special func(v any) (text string, ok bool)
}

// Literal writes a value. A Secret is written as its mask.
func (s Style) Literal(v any) string {
	if s.Special != nil {
		if text, ok := s.Special(v); ok {
			return text
		}
	}
	var items []string
	switch v := v.(type) {
	case nil:
		return "null"
	case string:
		return model.Quote(v)
	case []any:
		for _, e := range v {
			items = append(items, s.Literal(e))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case model.Object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if !s.OmitEmpty || !model.IsEmpty(v[key]) {
				items = append(items, Item(key, s.Literal(v[key])))
			}
		}
		if s.Tight || len(items) == 0 {
			return "{" + strings.Join(items, ", ") + "}"
		}
		return "{ " + strings.Join(items, ", ") + " }"
	}
	return model.Sprint(v)
}

// Item writes one item of an object, given its value as an expression.
func Item(key, value string) string {
	if !hclsyntax.ValidIdentifier(key) || key == "for" {
		key = model.Quote(key)
	}
	return key + " = " + value
}

// Package datafile reads and edits files of values in JSON and YAML. It gives them the
// syntax tree of HCL literals, so that one walk serves every format, and edits them by
// byte ranges, so that comments and layout stay.
package datafile

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Format is the syntax of a file.
type Format int

// The formats.
const (
	HCL Format = iota
	JSON
	YAML
)

// Parse reads a file in JSON or YAML. Its tree has only objects, tuples and literal values,
// and a call of merge for a YAML mapping that takes keys from another.
func Parse(name string, source []byte, format Format) (hclsyntax.Expression, error) {
	if err := lang.CheckLimits(name, source); err != nil {
		return nil, err
	}
	if format == YAML {
		return parseYAML(name, source)
	}
	// Spaces in the place of a byte-order mark keep the offsets.
	if rest, hasMark := bytes.CutPrefix(source, []byte("\ufeff")); hasMark {
		source = append([]byte("   "), rest...)
	}
	expr, diags := hcljson.ParseExpression(source, name)
	if err := lang.Error(diags); err != nil {
		return nil, err
	}
	return fromJSON(expr, source), nil
}

func fromJSON(expr hcl.Expression, source []byte) hclsyntax.Expression {
	switch source[expr.Range().Start.Byte] {
	case '{':
		object := &hclsyntax.ObjectConsExpr{SrcRange: expr.Range()}
		pairs, _ := hcl.ExprMap(expr)
		for _, pair := range pairs {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{
				KeyExpr:   fromJSON(pair.Key, source),
				ValueExpr: fromJSON(pair.Value, source),
			})
		}
		return object
	case '[':
		tuple := &hclsyntax.TupleConsExpr{SrcRange: expr.Range()}
		elements, _ := hcl.ExprList(expr)
		for _, element := range elements {
			tuple.Exprs = append(tuple.Exprs, fromJSON(element, source))
		}
		return tuple
	}
	// Without a context, text is not read as a template.
	v, _ := expr.Value(nil)
	return &hclsyntax.LiteralValueExpr{Val: v, SrcRange: expr.Range()}
}

// Items returns where each item of an object, or element of a tuple, is written.
func Items(collection hclsyntax.Expression) (items []hcl.Range) {
	switch collection := collection.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range collection.Items {
			items = append(items, hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()))
		}
	case *hclsyntax.TupleConsExpr:
		for _, element := range collection.Exprs {
			items = append(items, element.Range())
		}
	}
	return items
}

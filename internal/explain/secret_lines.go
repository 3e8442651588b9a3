package explain

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// secretLines finds the lines of a file that spell out a secret.
func secretLines(file *lang.File) map[int]bool {
	s := sketch{file: file, written: map[string]hclsyntax.Expression{}, lines: map[int]bool{}}
	config := s.body(nil, file.Body)
	for _, at := range secret.InClear(nil, config) {
		// Any object of a module's input passes for free-form settings here, so mere doubt is not enough.
		if !secret.StaysPublic(config, at) {
			s.mark(s.written[at.String()])
		}
	}
	_ = hclsyntax.VisitAll(file.Body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.Attribute:
			s.markIfNamed(node.Name, node.Expr)
		case *hclsyntax.ObjectConsExpr:
			for _, item := range node.Items {
				s.markIfNamed(s.key(item), item.ValueExpr)
			}
		case *hclsyntax.FunctionCallExpr:
			if node.Name == "sensitive" {
				s.mark(node)
			}
		case *hclsyntax.Block:
			value := node.Body.Attributes["default"]
			if node.Type == "variable" && lang.Constant(node.Body.Attributes["sensitive"]).RawEquals(cty.True) {
				s.mark(node.Body)
			} else if node.Type == "variable" && value != nil {
				s.markIfNamed(strings.Join(node.Labels, ""), value.Expr)
			}
		}
		return nil
	})
	return s.lines
}

// sketch reads a file's literals into the shape of a configuration, so that each is judged in its place.
type sketch struct {
	file *lang.File
	// written holds the expression at each path.
	written map[string]hclsyntax.Expression
	lines   map[int]bool
}

func (s sketch) body(at model.Path, body *hclsyntax.Body) model.Object {
	config := model.Object{}
	for name, attr := range body.Attributes {
		config[name] = s.value(at.With(name), attr.Expr)
	}
	for _, block := range body.Blocks {
		name := lang.BlockType(block)
		blocks, _ := config[name].([]any)
		config[name] = append(blocks, s.body(at.With(name, len(blocks)), block.Body))
	}
	return config
}

func (s sketch) value(at model.Path, expr hclsyntax.Expression) any {
	s.written[at.String()] = expr
	switch expr := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		object := model.Object{}
		for _, item := range expr.Items {
			object[s.key(item)] = s.value(at.With(s.key(item)), item.ValueExpr)
		}
		return object
	case *hclsyntax.TupleConsExpr:
		return s.list(at, expr.Exprs)
	case *hclsyntax.FunctionCallExpr:
		return s.list(at, expr.Args)
	case *hclsyntax.TemplateExpr:
		if text, ok := lang.LiteralText(expr); ok {
			return text
		}
		return strings.Trim(s.file.Text(expr.Range()), `"`)
	}
	return model.Opaque{}
}

func (s sketch) list(at model.Path, exprs []hclsyntax.Expression) []any {
	list := make([]any, len(exprs))
	for i, expr := range exprs {
		list[i] = s.value(at.With(i), expr)
	}
	return list
}

func (s sketch) key(item hclsyntax.ObjectConsItem) string {
	return strings.Trim(s.file.Text(item.KeyExpr.Range()), `"`)
}

// markIfNamed covers the texts inside any expression, such as a conditional, that is given to a credential's name.
func (s sketch) markIfNamed(name string, expr hclsyntax.Expression) {
	text, literal := lang.LiteralText(expr)
	if !literal {
		text = "unknown"
	}
	if secret.JudgeSetting(name, text) == secret.Credential {
		s.mark(expr)
	}
}

func (s sketch) mark(node hclsyntax.Node) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		if text, ok := node.(*hclsyntax.TemplateExpr); ok {
			for line := text.SrcRange.Start.Line; line <= text.SrcRange.End.Line; line++ {
				s.lines[line] = true
			}
		}
		return nil
	})
}

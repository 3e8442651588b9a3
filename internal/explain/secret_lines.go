package explain

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// secretLines finds the lines of a file, as it is on disk, that spell out a secret.
func secretLines(code *eval.Code, name string) map[int]bool {
	file := parsedOnDisk(code, name)
	if file == nil {
		return map[int]bool{}
	}
	lines := secretLinesIn(file)
	if !slices.Contains(code.VarFiles, name) {
		return lines
	}
	values := file.Body.Attributes
	if document := values[documentName]; document != nil {
		values = membersOf(document.Expr)
	}
	for variable, block := range code.Root.Variables {
		value := values[variable]
		if value != nil && lang.Constant(block.Body.Attributes["sensitive"]).RawEquals(cty.True) {
			for line := value.Expr.Range().Start.Line; line <= value.Expr.Range().End.Line; line++ {
				lines[line] = true
			}
		}
	}
	return lines
}

// documentName is the argument that stands for all of a file in JSON or YAML.
const documentName = "the document"

func parsedOnDisk(code *eval.Code, name string) *lang.File {
	source := code.OnDisk(name)
	if path.Ext(name) != ".json" {
		if file, err := lang.ParseFile(name, source); err == nil {
			return file
		}
	}
	for _, format := range []datafile.Format{datafile.JSON, datafile.YAML} {
		if value, err := datafile.Parse(name, source, format); err == nil {
			body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{documentName: {Name: documentName, Expr: value}}}
			return &lang.File{Name: name, Source: source, Body: body}
		}
	}
	return nil
}

func membersOf(object hclsyntax.Expression) hclsyntax.Attributes {
	members := hclsyntax.Attributes{}
	if object, isObject := object.(*hclsyntax.ObjectConsExpr); isObject {
		for _, item := range object.Items {
			name, _ := lang.LiteralText(item.KeyExpr)
			members[name] = &hclsyntax.Attribute{Name: name, Expr: item.ValueExpr}
		}
	}
	return members
}

func secretLinesIn(file *lang.File) map[int]bool {
	s := secretScanner{file: file, written: map[string]hclsyntax.Expression{}, lines: map[int]bool{}}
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

// secretScanner finds secrets in a file. It reads the literals into the shape of a configuration, so that each
// is judged in its place.
type secretScanner struct {
	file *lang.File
	// written holds the expression at each path.
	written map[string]hclsyntax.Expression
	lines   map[int]bool
}

func (s secretScanner) body(at model.Path, body *hclsyntax.Body) model.Object {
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

func (s secretScanner) value(at model.Path, expr hclsyntax.Expression) any {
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

func (s secretScanner) list(at model.Path, exprs []hclsyntax.Expression) []any {
	list := make([]any, len(exprs))
	for i, expr := range exprs {
		list[i] = s.value(at.With(i), expr)
	}
	return list
}

func (s secretScanner) key(item hclsyntax.ObjectConsItem) string {
	return strings.Trim(s.file.Text(item.KeyExpr.Range()), `"`)
}

// markIfNamed covers the texts inside any expression, such as a conditional, that is given to a credential's name.
func (s secretScanner) markIfNamed(name string, expr hclsyntax.Expression) {
	text, literal := lang.LiteralText(expr)
	if !literal {
		text = "unknown"
	}
	if secret.JudgeSetting(name, text) == secret.Credential {
		s.mark(expr)
	}
}

func (s secretScanner) mark(node hclsyntax.Node) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		_, isTemplate := node.(*hclsyntax.TemplateExpr)
		// JSON and YAML have no templates.
		literal, isLiteral := node.(*hclsyntax.LiteralValueExpr)
		if isTemplate || isLiteral && literal.Val.Type() == cty.String && s.file.Body.Attributes[documentName] != nil {
			for line := node.Range().Start.Line; line <= node.Range().End.Line; line++ {
				s.lines[line] = true
			}
		}
		return nil
	})
}

package hclgen

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// HeredocOpening starts each heredoc that tfsync writes.
const HeredocOpening = "<<-" + heredocMarker

const heredocMarker = "EOT"

// textStyle says which forms a place in the code has for text, beside a quoted string.
type textStyle struct {
	functions bool
	heredocs  bool
}

// styleOf returns the style for new text in a file. A heredoc's value has the line endings of
// its file, so one with CRLF gets none. Nor does the secrets file, which has an entry a line.
func (c *Code) styleOf(file string) textStyle {
	first, _, _ := bytes.Cut(c.files[file], []byte("\n"))
	return textStyle{functions: true, heredocs: file != SecretsFile && !bytes.HasSuffix(first, []byte("\r"))}
}

// apply returns a value in which each text that reads better in another form is that expression.
func (style textStyle) apply(f *schema.Field, v any) any {
	switch v := v.(type) {
	case model.Object:
		// A table holds a lone block as an object.
		if f != nil && f.IsBlock {
			f = f.Elem
		}
		out := make(model.Object, len(v))
		for key, e := range v {
			out[key] = style.apply(f.Step(key), e)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, e := range v {
			inner := style
			// The comma after it would need a line of its own.
			inner.heredocs = style.heredocs && !isText(e)
			out[i] = inner.apply(f.Step(i), e)
		}
		return out
	}
	if expression := style.expression(f, v); expression != "" {
		return model.Opaque{Source: expression}
	}
	return v
}

// expression writes a text with jsonencode or as a heredoc. It returns "" for a value that is best left as it is.
func (style textStyle) expression(f *schema.Field, v any) string {
	if !isText(v) {
		return ""
	}
	if document := documentOf(f, v); document != nil && style.functions {
		return "jsonencode(" + valueText(nil, document) + ")"
	}
	parts := partsOf(v)
	text := withMarks(parts)
	body, endsLine := strings.CutSuffix(text, "\n")
	// JSON that must keep its bytes at least loses its backslashes.
	wantsOne := strings.Contains(body, "\n") || strings.Contains(body, `"`) && decode(body) != nil
	switch {
	case !style.heredocs || !wantsOne || !fitsHeredoc(body):
		return ""
	case endsLine:
		return heredoc(parts)
	case style.functions:
		if whole := heredoc(append(parts, "\n")); whole != "" {
			return "chomp(" + whole + "\n)"
		}
	}
	return ""
}

func isText(v any) bool {
	switch v.(type) {
	case string, model.Template:
		return true
	}
	return false
}

func partsOf(text any) []any {
	if template, ok := text.(model.Template); ok {
		return slices.Clone(template)
	}
	return []any{text}
}

var spaceAtLineEnd = regexp.MustCompile(`(?m)[ \t]$`)

// fitsHeredoc reports whether a text has nothing that a reader would not see, or an editor would trim.
func fitsHeredoc(text string) bool {
	unseen := func(r rune) bool {
		return r != '\n' && r != '\t' && r != markStart && r != markEnd && !unicode.IsPrint(r)
	}
	return !strings.ContainsFunc(text, unseen) && !spaceAtLineEnd.MatchString(text)
}

// heredoc writes a text that ends its last line. It returns "" if HCL would read another
// text from it, as it does where every line is indented.
func heredoc(parts []any) string {
	escapes := strings.NewReplacer("${", "$${", "%{", "%%{")
	var body strings.Builder
	for i, part := range parts {
		if text, ok := part.(string); ok {
			text = escapes.Replace(text)
			if i < len(parts)-1 && !isText(parts[i+1]) {
				text = beforeSequence(text)
			}
			body.WriteString(text)
		} else {
			body.WriteString("${" + valueText(nil, part) + "}")
		}
	}
	marker := uniqueName(heredocMarker, func(marker string) bool { return strings.Contains(body.String(), marker) })
	written := enclose("<<-"+marker, strings.TrimSuffix(body.String(), "\n"), marker)
	if !readsAs(written, parts) {
		return ""
	}
	return written
}

// readsAs has HCL read a heredoc, and compares the result with the parts of a text.
func readsAs(heredoc string, parts []any) bool {
	source := []byte(heredoc + "\n")
	expr, diags := hclsyntax.ParseExpression(source, "", hcl.InitialPos)
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if diags.HasErrors() || !ok {
		return false
	}
	var read []any
	for _, part := range template.Parts {
		if value, diags := part.Value(nil); !diags.HasErrors() {
			read = append(read, value.AsString())
		} else {
			read = append(read, model.Opaque{Source: string(part.Range().SliceBytes(source))})
		}
	}
	return valueText(nil, model.Join(read...)) == valueText(nil, model.Join(parts...))
}

// endsLine reports whether nothing follows a range on its line.
func (c *Code) endsLine(at hcl.Range) bool {
	return bytes.HasPrefix(c.files[at.Filename][at.End.Byte:], []byte("\n"))
}

// hasOneItemPerLine reports whether a new item of an object would get a line to itself.
func (c *Code) hasOneItemPerLine(object *hclsyntax.ObjectConsExpr) bool {
	last := object.OpenRange.End.Line
	for _, item := range object.Items {
		if item.KeyExpr.Range().Start.Line == last {
			return false
		}
		last = item.ValueExpr.Range().End.Line
	}
	return len(object.Items) == 0 || object.SrcRange.End.Line > last
}

// hasMultilineLiteral is hasLiteral for the forms that do not hold a text as one quoted string.
func (c *Code) hasMultilineLiteral(in *instance, leaf any) (found bool) {
	_ = hclsyntax.VisitAll(c.node(in), func(node hclsyntax.Node) hcl.Diagnostics {
		var expr hclsyntax.Expression
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			expr = node
		case *hclsyntax.TemplateExpr:
			expr = node
		case *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr:
			if in.block.table != nil {
				// The table's block encodes a document that an entry holds as an object or a list.
				document := node.(hclsyntax.Expression)
				expr = &hclsyntax.FunctionCallExpr{Name: "jsonencode", Args: []hclsyntax.Expression{document}}
			}
		}
		if !found && expr != nil && c.isPlain(expr) {
			written, _ := c.eval.Value(expr, nil)
			found = isText(written) && writtenAlike(written, leaf)
		}
		return nil
	})
	return found
}

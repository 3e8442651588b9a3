package datafile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Text is a value that is written out already, in the format of the file that it goes to.
type Text string

// Literal writes a value. Only a Text in it can take more than one line.
func (f File) Literal(v any) string {
	if f.Format == HCL {
		verbatim := func(v any) (string, bool) {
			text, isText := v.(Text)
			return string(text), isText
		}
		return lang.Style{Special: verbatim}.Literal(v)
	}
	var items []string
	switch v := v.(type) {
	case Text:
		return string(v)
	case []any:
		for _, element := range v {
			items = append(items, f.Literal(element))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case model.Object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			items = append(items, f.Literal(key)+": "+f.Literal(v[key]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	case string:
		if f.Format == YAML && needsNoQuotes.MatchString(v) && plainScalar(v).RawEquals(cty.StringVal(v)) {
			return v
		}
	}
	if text, isText := v.(string); isText && f.Format == YAML {
		return yamlQuoted(text)
	}
	return jsonText(v)
}

// notInYAML matches what JSON leaves as it is, but YAML refuses or takes for a line break.
var notInYAML = regexp.MustCompile(`[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

func yamlQuoted(text string) string {
	escape := func(char string) string { return fmt.Sprintf(`\u%04x`, []rune(char)[0]) }
	return notInYAML.ReplaceAllStringFunc(jsonText(text), escape)
}

// needsNoQuotes matches text that YAML reads the same in block and flow style.
var needsNoQuotes = regexp.MustCompile(`^[\pL\pN](?:[\pL\pN ._/()=-]*[\pL\pN._/)])?$`)

// jsonText writes a plain value as JSON on one line.
func jsonText(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a plain value always encodes
	return strings.TrimSpace(out.String())
}

// Like writes a value in the place of another, with that one's quotes.
func (f File) Like(old hcl.Range, v any) string {
	text, isText := v.(string)
	if f.Format != YAML || !isText || old.Empty() {
		return f.Literal(v)
	}
	switch quote := f.Source[old.Start.Byte]; {
	case quote == '\'' && !strings.ContainsFunc(text, needsEscape):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case quote == '"':
		return yamlQuoted(text)
	}
	return f.Literal(v)
}

// needsEscape reports whether single quotes, which have no escapes, cannot hold a character.
func needsEscape(r rune) bool { return r != '\t' && !unicode.IsGraphic(r) }

// Key writes a key for an object, with quotes if its other keys have them.
func (f File) Key(object *hclsyntax.ObjectConsExpr, key string) string {
	quoted := len(object.Items) > 0 && !slices.ContainsFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool {
		return !bytes.HasPrefix(item.KeyExpr.Range().SliceBytes(f.Source), []byte(`"`))
	})
	switch {
	case f.Format == HCL && quoted:
		return model.Quote(key)
	case f.Format == HCL:
		return strings.TrimSuffix(lang.Item(key, ""), " = ")
	case quoted && f.Format == YAML:
		return yamlQuoted(key)
	case quoted:
		return jsonText(key)
	}
	return f.Literal(key)
}

// Item writes an item for an object.
func (f File) Item(object *hclsyntax.ObjectConsExpr, key string, v any) string {
	if f.Format == HCL {
		return f.Key(object, key) + " = " + f.Literal(v)
	}
	if f.Format == YAML && !f.HasBrackets(object) {
		return f.Key(object, key) + ":" + f.afterColon(v)
	}
	return f.Key(object, key) + ": " + f.Literal(v)
}

// Element writes an element for a tuple.
func (f File) Element(tuple *hclsyntax.TupleConsExpr, v any) string {
	if f.Format == YAML && !f.HasBrackets(tuple) {
		return f.inBlockStyle(v)
	}
	return f.Literal(v)
}

func (f File) afterColon(v any) string {
	switch v.(type) {
	case model.Object, []any:
		if !model.IsEmpty(v) {
			return indent("\n"+f.inBlockStyle(v), "  ")
		}
	}
	return " " + f.Literal(v)
}

func (f File) inBlockStyle(v any) string {
	var lines []string
	switch v := v.(type) {
	case model.Object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			lines = append(lines, f.Literal(key)+":"+f.afterColon(v[key]))
		}
	case []any:
		for _, element := range v {
			lines = append(lines, "- "+indent(f.inBlockStyle(element), "  "))
		}
	}
	if lines == nil {
		return f.Literal(v)
	}
	return strings.Join(lines, "\n")
}

// Copy returns a range as new text. Its comments, which are about the original, are left out.
func (f File) Copy(at hcl.Range) string {
	source := at.SliceBytes(f.Source)
	margin := f.margin(at.Start.Byte)
	switch f.Format {
	case HCL:
		source = withoutHCLComments(source)
	case YAML:
		source = withoutYAMLComments(source)
		margin = strings.Repeat(" ", f.column(at.Start.Byte))
	}
	var lines []string
	for line := range strings.Lines(string(source)) {
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" {
			lines = append(lines, strings.TrimPrefix(line, margin))
		}
	}
	return strings.Join(lines, "\n")
}

func withoutHCLComments(source []byte) []byte {
	tokens, _ := hclsyntax.LexExpression(source, "", hcl.InitialPos)
	for _, token := range slices.Backward(tokens) {
		if token.Type == hclsyntax.TokenComment {
			end := token.Range.Start.Byte + len(bytes.TrimRight(token.Bytes, "\r\n"))
			source = slices.Concat(source[:token.Range.Start.Byte], source[end:])
		}
	}
	return source
}

// yamlComment also matches quoted text, in which a # starts none.
var yamlComment = regexp.MustCompile(`(?m)"(?:[^"\\]|\\.)*"|'[^'\n]*'|(?:^|[ \t])#.*`)

func withoutYAMLComments(source []byte) []byte {
	return yamlComment.ReplaceAllFunc(source, func(match []byte) []byte {
		if match[0] == '"' || match[0] == '\'' {
			return match
		}
		return nil
	})
}

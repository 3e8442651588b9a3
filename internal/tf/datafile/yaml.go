package datafile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"
)

// yamlFile turns the nodes of a YAML parser, which tell only where they start, into ranges.
type yamlFile struct {
	name   string
	source []byte
	// lines holds the offset at which each starts.
	lines   []int
	anchors map[*yaml.Node]hclsyntax.Expression
}

// rareLineBreak matches the other line breaks that the parser counts, by which its positions would be off.
var rareLineBreak = regexp.MustCompile(`\r(?:[^\n]|$)|[\x{85}\x{2028}\x{2029}]`)

func parseYAML(name string, source []byte) (hclsyntax.Expression, error) {
	if !utf8.Valid(source) || rareLineBreak.Match(source) {
		return nil, fmt.Errorf("%s cannot be edited as it is: save it as UTF-8, with LF or CRLF", name)
	}
	var document yaml.Node
	if err := yaml.Unmarshal(source, &document); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(document.Content) == 0 {
		return nil, fmt.Errorf("%s is empty", name)
	}
	f := yamlFile{name: name, source: source, anchors: map[*yaml.Node]hclsyntax.Expression{}}
	offset := 0
	for line := range bytes.Lines(source) {
		f.lines = append(f.lines, offset)
		offset += len(line)
	}
	f.lines[0] = len(source) - len(bytes.TrimPrefix(source, []byte("\ufeff")))
	return f.node(document.Content[0]), nil
}

func (f yamlFile) node(n *yaml.Node) (expr hclsyntax.Expression) {
	switch n.Kind {
	case yaml.AliasNode:
		at := f.start(n)
		at = f.longer(at, len("*"+n.Value))
		target := f.anchors[n.Alias]
		if target == nil {
			target = &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: at}
		}
		return &hclsyntax.ParenthesesExpr{Expression: target, SrcRange: at}
	case yaml.MappingNode:
		expr = f.mapping(n)
	case yaml.SequenceNode:
		tuple := &hclsyntax.TupleConsExpr{}
		for _, element := range n.Content {
			tuple.Exprs = append(tuple.Exprs, f.node(element))
		}
		tuple.SrcRange = f.around(n, Items(tuple))
		expr = tuple
	default:
		expr = f.scalar(n)
	}
	if n.Anchor != "" {
		f.anchors[n] = expr
	}
	return expr
}

func (f yamlFile) mapping(n *yaml.Node) hclsyntax.Expression {
	object := &hclsyntax.ObjectConsExpr{}
	var merged []hclsyntax.Expression
	for pair := range slices.Chunk(n.Content, 2) {
		key := &hclsyntax.LiteralValueExpr{Val: cty.StringVal(pair[0].Value), SrcRange: f.scalar(pair[0]).Range()}
		value := f.node(pair[1])
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: value})
		if pair[0].Tag == "!!merge" && pair[1].Kind == yaml.AliasNode {
			merged = append(merged, value)
		}
	}
	object.SrcRange = f.around(n, Items(object))
	if merged == nil {
		return object
	}
	at := object.SrcRange
	return &hclsyntax.FunctionCallExpr{Name: "merge", Args: append(merged, object), NameRange: at, CloseParenRange: at}
}

// properties are the anchor and the tag that may stand before a value.
var properties = regexp.MustCompile(`^(?:[&!]\S*(?:\s|#.*)+)*`)

func (f yamlFile) start(n *yaml.Node) hcl.Range {
	offset := f.lines[min(n.Line, len(f.lines))-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRune(f.source[offset:])
		offset += size
	}
	if n.Anchor != "" || n.Style&yaml.TaggedStyle != 0 {
		offset += len(properties.Find(f.source[offset:]))
	}
	at := hcl.Pos{Line: n.Line, Column: n.Column, Byte: offset}
	return hcl.Range{Filename: f.name, Start: at, End: at}
}

// longer moves the end of a range on by some bytes, and to the line that it is then on.
func (f yamlFile) longer(at hcl.Range, by int) hcl.Range {
	end := min(at.End.Byte+by, len(f.source))
	at.End.Line += bytes.Count(f.source[at.End.Byte:end], []byte("\n"))
	at.End.Byte = end
	return at
}

// closing is all up to the bracket that ends a collection in flow style.
var closing = regexp.MustCompile(`^(?:[\s,\[{]|#.*)*[\]}]`)

// around is the range of a collection with some items.
func (f yamlFile) around(n *yaml.Node, items []hcl.Range) hcl.Range {
	at := f.start(n)
	// The pair in [a: b] is a mapping in flow style that has no braces.
	isBarePair := n.Kind == yaml.MappingNode && !bytes.HasPrefix(f.source[at.Start.Byte:], []byte("{"))
	if len(items) > 0 {
		at.End = items[len(items)-1].End
	}
	if n.Style&yaml.FlowStyle != 0 && !isBarePair {
		at = f.longer(at, len(closing.Find(f.source[at.End.Byte:])))
	}
	return at
}

var quoted = regexp.MustCompile(`^(?s:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)

func (f yamlFile) scalar(n *yaml.Node) hclsyntax.Expression {
	at := f.start(n)
	rest := f.source[at.Start.Byte:]
	value := cty.StringVal(n.Value)
	switch {
	case n.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
		at = f.longer(at, len(quoted.Find(rest)))
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		header := bytes.IndexByte(rest, '\n') + 1
		at = f.longer(at, header+lengthOfWords(rest[header:], n.Value))
	default:
		at = f.longer(at, lengthOfWords(rest, n.Value))
		value = plainScalar(n.Value)
	}
	return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: at}
}

// lengthOfWords is how far into a source the words of a text reach, however they are folded over lines.
func lengthOfWords(source []byte, text string) (length int) {
	for word := range bytes.FieldsSeq([]byte(text)) {
		i := bytes.Index(source[length:], word)
		if i < 0 {
			break
		}
		length += i + len(word)
	}
	return length
}

// plainScalar reads unquoted text as yamldecode does, to which "no" is false.
func plainScalar(text string) cty.Value {
	if text == "" {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	v, err := ctyyaml.Unmarshal([]byte(text), cty.DynamicPseudoType)
	if err != nil || !v.IsNull() && !v.Type().IsPrimitiveType() {
		return cty.StringVal(text)
	}
	return v
}

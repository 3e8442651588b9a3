package hclgen

import (
	"maps"
	"slices"
	"strings"

	"github.com/apparentlymart/go-textseg/v15/textseg"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// maxInline is the longest list that is written on one line.
const maxInline = 72

// lines collects the inside of a block or an object, laid out as terraform fmt
// would. Running the formatter instead would take most of an export's CPU time.
type lines []line

// line is `name = text`, or text alone. The text may span lines.
type line struct{ name, text string }

func (l *lines) attr(name, text string) { *l = append(*l, line{name, text}) }

func (l *lines) add(text string) { *l = append(*l, line{text: text}) }

// gap leaves one empty line, unless nothing comes before or after it.
func (l *lines) gap() {
	if n := len(*l); n > 0 && (*l)[n-1] != (line{}) {
		l.add("")
	}
}

// paragraph adds text between empty lines.
func (l *lines) paragraph(text string) {
	l.gap()
	l.add(text)
	l.gap()
}

// section adds some lines below a comment, if there are any.
func (l *lines) section(title string, some lines) {
	if len(some) > 0 {
		l.gap()
		l.add(comment(title))
		*l = append(*l, some...)
	}
}

// withEntry returns the items of an object with one more, set apart.
func (l lines) withEntry(key, text string) lines {
	l.gap()
	l.attr(keyText(key), text)
	return l
}

// aligns reports whether terraform fmt takes an attribute for one line, as it does a heredoc.
func (l line) aligns() bool {
	return l.name != "" && (!strings.Contains(l.text, "\n") || strings.HasPrefix(l.text, "<<"))
}

func (l lines) String() string {
	if n := len(l); n > 0 && l[n-1] == (line{}) {
		l = l[:n-1]
	}
	var b strings.Builder
	column := 0
	for i, at := range l {
		if i > 0 {
			b.WriteByte('\n')
		}
		if i == 0 || !at.aligns() || !l[i-1].aligns() {
			column = 0
			for j := i; j < len(l) && l[j].aligns(); j++ {
				column = max(column, width(l[j].name))
			}
		}
		if at.name != "" {
			b.WriteString(pad(at.name, column))
			b.WriteString(" = ")
		}
		b.WriteString(at.text)
	}
	return b.String()
}

// file is the lines as the contents of a file.
func (l lines) file() []byte { return []byte(l.String() + "\n") }

// braces is the lines as an object, or as the body of a block.
func (l lines) braces() string { return enclose("{", l.String(), "}") }

func width(text string) int {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		return len(text)
	}
	n, _ := textseg.TokenCount([]byte(text), textseg.ScanGraphemeClusters)
	return n
}

func pad(text string, column int) string {
	return text + strings.Repeat(" ", max(0, column-width(text)))
}

// enclose puts text, indented, between two brackets.
func enclose(open, text, shut string) string {
	if text == "" {
		return open + shut
	}
	var b strings.Builder
	b.Grow(len(open) + len(text)*5/4 + len(shut) + 4)
	b.WriteString(open)
	for row := range strings.SplitSeq(text, "\n") {
		b.WriteByte('\n')
		if row != "" {
			b.WriteString("  ")
			b.WriteString(row)
		}
	}
	b.WriteByte('\n')
	b.WriteString(shut)
	return b.String()
}

func onePerLine(open string, items []string, shut string) string {
	if len(items) == 0 {
		return open + shut
	}
	return enclose(open, strings.Join(items, ",\n")+",", shut)
}

func list(items []string) string {
	row := strings.Join(items, ", ")
	if !strings.Contains(row, "\n") && (len(row) <= maxInline || len(items) == 1) {
		return "[" + row + "]"
	}
	return onePerLine("[", items, "]")
}

// comment keeps text on the one line of a comment.
func comment(text string) string { return "# " + strings.Join(strings.Fields(text), " ") }

// isBareKey reports whether an object key needs no quotes.
func isBareKey(key string) bool {
	for i, r := range key {
		if r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (i == 0 || r < '0' || r > '9') {
			return false
		}
	}
	return !slices.Contains([]string{"", "for", "null", "true", "false"}, key)
}

func keyText(key string) string {
	if isBareKey(key) {
		return key
	}
	return model.Quote(key)
}

// valueText writes a value as an expression, laid out over lines. The field may be nil.
func valueText(f *schema.Field, v any) string {
	switch v := v.(type) {
	case []any:
		items := make([]string, len(v))
		for i, e := range v {
			items[i] = valueText(stepInto(f, i), e)
		}
		return list(items)
	case model.Object:
		return objectText(f, v)
	case model.Ref:
		return refText(v)
	case model.Input:
		return "var." + v.Name
	case model.Secret:
		return secretText(f, model.Quote(v.Name))
	case model.Template:
		return templateText(v)
	case model.Opaque:
		return v.Source
	}
	return lang.Style{}.Literal(v)
}

func objectText(f *schema.Field, v model.Object) string {
	var out lines
	if f != nil && f.Kind == schema.Object {
		// Unlike a block, an attribute of object type must name every field.
		for _, name := range ordered(f.Block, f.Block.Fields) {
			out.attr(name, valueText(f.Step(name), v[name]))
		}
		return out.braces()
	}
	keys := slices.Sorted(maps.Keys(v))
	write := keyText
	if slices.ContainsFunc(keys, func(key string) bool { return !isBareKey(key) }) {
		write = model.Quote
	}
	for _, key := range keys {
		out.attr(write(key), valueText(f.Step(key), v[key]))
	}
	return out.braces()
}

func templateText(t model.Template) string {
	var b strings.Builder
	for i, part := range t {
		text, ok := part.(string)
		if !ok {
			b.WriteString("${" + valueText(nil, part) + "}")
			continue
		}
		quoted := model.Quote(text)
		escaped := quoted[1 : len(quoted)-1]
		if i < len(t)-1 {
			escaped = beforeSequence(escaped)
		}
		b.WriteString(escaped)
	}
	return `"` + b.String() + `"`
}

// beforeSequence keeps dollar signs at the end of a template's text from
// escaping the ${ that follows.
func beforeSequence(text string) string {
	kept := strings.TrimRight(text, "$")
	if kept == text {
		return text
	}
	return kept + `${"` + text[len(kept):] + `"}`
}

package explain

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// edit replaces bytes of a file. Its text has Unix line ends.
type edit struct {
	file       *lang.File
	start, end int
	text       string
}

// cure is the edits that fix a finding.
type cure struct {
	edits []edit
	// ignores become edits last, because a block takes only one ignore_changes
	// however many findings add to it.
	ignores []ignore
	// outOfReach names a file that needs an edit, but belongs to an installed module.
	outOfReach string
}

type ignore struct {
	in    *folder
	block *hclsyntax.Block
	entry string
}

func (c *cure) add(in *folder, edits ...edit) {
	if len(edits) > 0 && in.readOnly {
		c.outOfReach = edits[0].file.Name
		return
	}
	c.edits = append(c.edits, edits...)
}

func (c *cure) ignore(s site, entry string) {
	if s.readOnly {
		c.outOfReach = s.block.TypeRange.Filename
		return
	}
	c.ignores = append(c.ignores, ignore{s.folder, s.block, entry})
}

// resolved returns all edits, with those for ignore_changes.
func (c cure) resolved() []edit {
	edits := slices.Clone(c.edits)
	entries := map[hcl.Range][]string{}
	for _, i := range c.ignores {
		entries[i.block.TypeRange] = append(entries[i.block.TypeRange], i.entry)
	}
	for _, i := range c.ignores {
		if list := entries[i.block.TypeRange]; list != nil {
			edits = append(edits, i.in.ignoreChanges(i.block, sortedSet(list))...)
			delete(entries, i.block.TypeRange)
		}
	}
	return edits
}

func (f *folder) ignoreChanges(block *hclsyntax.Block, entries []string) []edit {
	if attr := lifecycleArgument(block, "ignore_changes"); attr != nil {
		return f.extendList(attr, entries)
	}
	line := "ignore_changes = [" + strings.Join(entries, ", ") + "]"
	for _, lifecycle := range lang.Blocks(block.Body, "lifecycle") {
		return f.appendTo(lifecycle, line)
	}
	return f.appendTo(block, "\nlifecycle {\n  "+line+"\n}")
}

func (f *folder) replace(r hcl.Range, text string) edit {
	return edit{f.Files[r.Filename], r.Start.Byte, r.End.Byte, text}
}

func lineStart(source []byte, at int) int { return bytes.LastIndexByte(source[:at], '\n') + 1 }

func lineEnd(source []byte, at int) int {
	if n := bytes.IndexByte(source[at:], '\n'); n >= 0 {
		return at + n + 1
	}
	return len(source)
}

// indentAt is the white space that starts the line of a position, and whether
// the position comes straight after it.
func indentAt(source []byte, at int) (indent string, first bool) {
	before := source[lineStart(source, at):at]
	rest := bytes.TrimLeft(before, " \t")
	return string(before[:len(before)-len(rest)]), len(rest) == 0
}

func indented(text, indent string) string {
	var b strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" {
			b.WriteString(indent + line)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// remove deletes an argument or block, with its lines if it has them to itself.
func (f *folder) remove(r hcl.Range) edit {
	e := f.replace(r, "")
	if _, first := indentAt(e.file.Source, e.start); first {
		e.start, e.end = lineStart(e.file.Source, e.start), lineEnd(e.file.Source, e.end)
	}
	return e
}

// appendTo adds lines at the end of a block, and opens up one that is on one line.
func (f *folder) appendTo(block *hclsyntax.Block, text string) []edit {
	file, open, end := f.Files[block.CloseBraceRange.Filename], block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte
	indent, first := indentAt(file.Source, end)
	text = indented(text, indent+"  ")
	if first {
		end -= len(indent)
		return []edit{{file, end, end, text}}
	}
	inner := open + len(bytes.TrimRight(file.Source[open:end], " \t"))
	edits := []edit{{file, inner, inner, "\n"}, {file, inner, inner, text}, {file, inner, end, indent}}
	if inner > open {
		edits = append(edits, edit{file, open, open, "\n" + indent + " "})
	}
	return edits
}

// extend adds items to a list or map that is written out. Last is the end of
// its last item, or -1 if it has none.
func (f *folder) extend(whole hcl.Range, last int, items []string, isList bool) []edit {
	file, end := f.Files[whole.Filename], whole.End.Byte-1
	indent, first := indentAt(file.Source, end)
	if !first {
		if last < 0 {
			return []edit{{file, end, end, strings.Join(items, ", ")}}
		}
		return []edit{{file, last, last, ", " + strings.Join(items, ", ")}}
	}
	var edits []edit
	text := strings.Join(items, "\n")
	if isList {
		text = strings.Join(items, ",\n") + ","
		if last >= 0 && !bytes.HasPrefix(bytes.TrimSpace(file.Source[last:end]), []byte(",")) {
			edits = append(edits, edit{file, last, last, ","})
		}
	}
	return append(edits, edit{file, end - len(indent), end - len(indent), indented(text, indent+"  ")})
}

// extendList adds elements to an argument whose value is a list.
func (f *folder) extendList(attr *hclsyntax.Attribute, items []string) []edit {
	whole := attr.Expr.Range()
	list, ok := attr.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return []edit{f.replace(whole, "concat(tolist("+f.Text(whole)+"), ["+strings.Join(items, ", ")+"])")}
	}
	last := -1
	for _, item := range list.Exprs {
		last = item.Range().End.Byte
	}
	return f.extend(whole, last, items, true)
}

// setKeys gives keys of an argument whose value is a map the given expressions.
func (e env) setKeys(attr *hclsyntax.Attribute, values map[string]string) (edits []edit) {
	whole, last, written := attr.Expr.Range(), -1, map[string]bool{}
	object, ok := attr.Expr.(*hclsyntax.ObjectConsExpr)
	if ok {
		for _, item := range object.Items {
			last = item.ValueExpr.Range().End.Byte
			if key, _ := stepOf(e.value(item.KeyExpr)).(string); values[key] != "" {
				edits, written[key] = append(edits, e.replace(item.ValueExpr.Range(), values[key])), true
			}
		}
	}
	var items []string
	for _, key := range sortedKeys(values) {
		if !written[key] {
			items = append(items, mapItem(key, values[key]))
		}
	}
	switch {
	case !ok:
		return []edit{e.replace(whole, "merge("+e.Text(whole)+", { "+strings.Join(items, ", ")+" })")}
	case len(items) == 0:
		return edits
	case last < 0 && whole.Start.Line == whole.End.Line:
		return []edit{e.replace(whole, "{ "+strings.Join(items, ", ")+" }")}
	}
	return append(edits, e.extend(whole, last, items, false)...)
}

func mapItem(key, value string) string {
	if !hclsyntax.ValidIdentifier(key) || key == "for" {
		key = model.Quote(key)
	}
	return key + " = " + value
}

// literal is a value in HCL, on one line.
func literal(v any) string {
	var items []string
	switch v := v.(type) {
	case model.Opaque:
		return "(known after apply)"
	case model.Secret:
		return v.String()
	case []any:
		for _, e := range v {
			items = append(items, literal(e))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case model.Object:
		for _, key := range sortedKeys(v) {
			if !model.IsEmpty(v[key]) {
				items = append(items, mapItem(key, literal(v[key])))
			}
		}
		if len(items) == 0 {
			return "{}"
		}
		return "{ " + strings.Join(items, ", ") + " }"
	case string:
		return model.Quote(v)
	}
	return string(hclwrite.TokensForValue(lang.Value(v)).Bytes())
}

// blockText is the code for one element of a nested block.
func blockText(name string, f *schema.Field, element any) string {
	object, _ := element.(model.Object)
	var attrs, blocks strings.Builder
	for _, key := range sortedKeys(object) {
		switch field, v := f.Elem.Step(key), object[key]; {
		case field == nil || !field.Settable() || field.Deprecated || isOpaque(v) || !field.Required && isZero(v):
		case field.IsBlock:
			list, _ := v.([]any)
			for _, inner := range list {
				blocks.WriteString(blockText(key, field, inner) + "\n")
			}
		default:
			attrs.WriteString(key + " = " + literal(v) + "\n")
		}
	}
	return string(hclwrite.Format([]byte(name + " {\n" + attrs.String() + blocks.String() + "}")))
}

// pathText is a path as ignore_changes takes it, with map keys in brackets.
func pathText(f *schema.Field, at model.Path) string {
	var b strings.Builder
	for i, step := range at {
		name, ok := step.(string)
		switch {
		case !ok || f.Is(schema.Map) || f == nil && i > 0 || !hclsyntax.ValidIdentifier(name):
			b.WriteString(keyText(step))
		case i > 0:
			b.WriteString("." + name)
		default:
			b.WriteString(name)
		}
		f = f.Step(step)
	}
	return b.String()
}

// ignorable is the narrowest entry of ignore_changes that covers a path. The
// elements of a set cannot be named.
func ignorable(root *schema.Field, at model.Path) string {
	f := root
	for i, step := range at {
		if f.Is(schema.Set) {
			return pathText(root, at[:i])
		}
		f = f.Step(step)
	}
	return pathText(root, at)
}

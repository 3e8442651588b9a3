package datafile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/tf/splice"
)

// File is a file of any format, as an edit finds it.
type File struct {
	Name   string
	Format Format
	Source []byte
}

// Edit is one change to a file. New text has LF, and no indentation of its own.
type Edit struct {
	File File
	// At is what is replaced or removed, or the collection that gains an item.
	At hcl.Range

	// inHCL makes the edit in HCL. Elsewhere text takes the place of the bytes from start to end.
	inHCL      func(*splice.Set)
	start, end int
	text       string
}

// InHCL is an edit of blocks and arguments, which only HCL has.
func (f File) InHCL(at hcl.Range, do func(*splice.Set)) Edit { return Edit{File: f, At: at, inHCL: do} }

// Replace puts text in the place of a value or a key.
func (f File) Replace(at hcl.Range, text string) Edit {
	if f.Format == HCL {
		return f.InHCL(at, func(s *splice.Set) { s.Replace(at, text) })
	}
	// A sequence in block style may be in the column of its key, where no other value can be.
	if blockSequence.Match(at.SliceBytes(f.Source)) && !strings.Contains(text, "\n") && !strings.HasPrefix(text, "- ") {
		return f.rewrite(at, f.afterKey(at.Start.Byte), at.End.Byte, " "+text)
	}
	// YAML writes null as nothing at all.
	if at.Empty() && at.Start.Byte > 0 && f.Source[at.Start.Byte-1] != ' ' {
		text = " " + text
	}
	return f.rewrite(at, at.Start.Byte, at.End.Byte, indent(text, f.margin(at.Start.Byte)))
}

var blockSequence = regexp.MustCompile(`^-(\s|$)`)

func (f File) rewrite(at hcl.Range, start, end int, text string) Edit {
	return Edit{File: f, At: at, start: start, end: end, text: text}
}

// Insert adds an item to an object or a tuple, so that it has an index.
func (f File) Insert(collection hclsyntax.Expression, index int, item string) Edit {
	items, at := Items(collection), collection.Range()
	switch {
	case f.Format == HCL && index == len(items):
		return f.InHCL(at, func(s *splice.Set) { listOf(s, collection).Append(splice.Item{Text: item}) })
	case f.Format == HCL:
		return f.InHCL(at, func(s *splice.Set) {
			listOf(s, collection).InsertBefore(items[index], splice.Item{Text: item})
		})
	case len(items) == 0:
		return f.insertFirst(at, item)
	case !f.HasBrackets(collection):
		return f.insertLine(collection, index, item)
	}
	beside := items[min(index, len(items)-1)].Start.Byte
	item = indent(item, f.margin(beside))
	separator := ", "
	if f.startsLine(beside) {
		separator = ",\n" + f.margin(beside)
	}
	if index == len(items) {
		end := items[index-1].End.Byte
		return f.rewrite(at, end, end, separator+item)
	}
	return f.rewrite(at, beside, beside, item+separator)
}

func listOf(s *splice.Set, collection hclsyntax.Expression) *splice.List {
	if object, isObject := collection.(*hclsyntax.ObjectConsExpr); isObject {
		return s.Object(object)
	}
	tuple, _ := collection.(*hclsyntax.TupleConsExpr)
	return s.Tuple(tuple)
}

// HasBrackets is false for a collection in YAML's block style.
func (f File) HasBrackets(collection hclsyntax.Expression) bool {
	first := f.Source[collection.Range().Start.Byte]
	return first == '[' || first == '{'
}

func (f File) insertFirst(at hcl.Range, item string) Edit {
	if strings.Contains(item, "\n") {
		outer := f.margin(at.Start.Byte)
		item = indent("\n"+item, outer+"  ") + "\n" + outer
	}
	return f.rewrite(at, at.Start.Byte+1, at.End.Byte-1, item)
}

// insertLine adds an item to a collection in YAML's block style.
func (f File) insertLine(collection hclsyntax.Expression, index int, item string) Edit {
	items, at := Items(collection), collection.Range()
	margin := strings.Repeat(" ", f.column(at.Start.Byte))
	if _, isTuple := collection.(*hclsyntax.TupleConsExpr); isTuple {
		item = "- " + indent(item, "  ")
	}
	item = indent(item, margin)
	if index == 0 {
		return f.rewrite(at, at.Start.Byte, at.Start.Byte, item+"\n"+margin)
	}
	end := f.lineEnd(items[index-1].End.Byte)
	return f.rewrite(at, end, end, "\n"+margin+item)
}

// Remove takes an item out of an object or a tuple.
func (f File) Remove(collection hclsyntax.Expression, index int) Edit {
	items, whole := Items(collection), collection.Range()
	at := items[index]
	switch {
	case f.Format == HCL:
		return f.InHCL(at, func(s *splice.Set) { listOf(s, collection).Remove(at) })
	case f.HasBrackets(collection) && len(items) == 1:
		return f.rewrite(at, whole.Start.Byte+1, whole.End.Byte-1, "")
	case f.HasBrackets(collection) && index == len(items)-1:
		return f.rewrite(at, items[index-1].End.Byte, at.End.Byte, "")
	case f.HasBrackets(collection):
		return f.rewrite(at, at.Start.Byte, items[index+1].Start.Byte, "")
	}
	return f.removeLines(collection, index)
}

func (f File) removeLines(collection hclsyntax.Expression, index int) Edit {
	items, whole := Items(collection), collection.Range()
	at := items[index]
	_, isTuple := collection.(*hclsyntax.TupleConsExpr)
	startOf := func(i int) int {
		if isTuple {
			return f.dashOf(whole, items[i])
		}
		return items[i].Start.Byte
	}
	start := startOf(index)
	switch {
	case len(items) == 1 && isTuple:
		// Nothing at all would be null. Without indentation of its own, the brackets must join the key.
		return f.rewrite(at, f.afterKey(whole.Start.Byte), whole.End.Byte, " []")
	case len(items) == 1:
		return f.rewrite(at, f.afterKey(whole.Start.Byte), whole.End.Byte, " {}")
	case index == 0 && !f.startsLine(start):
		// It shares its line with the dash of the element that it is in.
		return f.rewrite(at, start, startOf(1), "")
	}
	end := f.lineEnd(at.End.Byte)
	end += len(f.Source[end:]) - len(bytes.TrimPrefix(bytes.TrimPrefix(f.Source[end:], []byte("\r")), []byte("\n")))
	return f.rewrite(at, f.lineStart(start), end, "")
}

// dashOf finds the dash before an element of a sequence in block style. All are in the column of the first.
func (f File) dashOf(sequence, element hcl.Range) int {
	first := sequence.Start.Byte
	dash := []byte("\n" + strings.Repeat(" ", f.column(first)) + "-")
	if i := bytes.LastIndex(f.Source[first:element.Start.Byte], dash); i >= 0 {
		return first + i + len(dash) - 1
	}
	return first
}

// afterKey is where the text before a value ends, unless a comment ends it.
func (f File) afterKey(value int) int {
	end := len(bytes.TrimRight(f.Source[:value], " \t\r\n"))
	if bytes.Contains(f.Source[f.lineStart(end):end], []byte("#")) {
		return value
	}
	return end
}

// Apply makes some edits, and returns the new content of their files. Of two that overlap, the first stands.
func Apply(edits []Edit) map[string][]byte {
	sources := map[string][]byte{}
	for _, e := range edits {
		sources[e.File.Name] = e.File.Source
	}
	set := splice.New(sources)
	byRange := map[string][]Edit{}
	for _, e := range edits {
		if e.inHCL != nil {
			e.inHCL(set)
		} else {
			byRange[e.File.Name] = append(byRange[e.File.Name], e)
		}
	}
	files := set.Apply()
	for name, edits := range byRange {
		files[name] = applyRanges(sources[name], edits)
	}
	return files
}

func lineEnding(source []byte) string {
	if bytes.Contains(source, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func applyRanges(source []byte, edits []Edit) (out []byte) {
	newline := lineEnding(source)
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.start - b.start })
	done := 0
	for _, e := range edits {
		if e.start >= done {
			out = append(out, source[done:e.start]...)
			out = append(out, strings.ReplaceAll(e.text, "\n", newline)...)
			done = e.end
		}
	}
	return append(out, source[done:]...)
}

// lineStart is after the byte-order mark on the first line.
func (f File) lineStart(at int) int {
	if i := bytes.LastIndexByte(f.Source[:at], '\n'); i >= 0 {
		return i + 1
	}
	return at - len(bytes.TrimPrefix(f.Source[:at], []byte("\ufeff")))
}

func (f File) column(at int) int { return at - f.lineStart(at) }

// lineEnd is the offset of the line break.
func (f File) lineEnd(at int) int {
	if n := bytes.IndexAny(f.Source[at:], "\r\n"); n >= 0 {
		return at + n
	}
	return len(f.Source)
}

func (f File) margin(at int) string {
	line := f.Source[f.lineStart(at):at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func (f File) startsLine(at int) bool { return f.lineStart(at)+len(f.margin(at)) == at }

// indent indents all but the first line.
func indent(text, by string) string { return strings.ReplaceAll(text, "\n", "\n"+by) }

package splice

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// List is anything that holds items one after another: a file, a block's body,
// an object, a tuple or a call's arguments.
type List struct {
	source []byte
	kind   kind
	// start and end bound what lies between the brackets.
	start, end int
	items      []hcl.Range

	removed map[int]bool
	// staleComments are lines that go with the removed items.
	staleComments []string
	// inserted holds the new items by the index of the item that they precede.
	inserted map[int][]Item
}

type kind int

const (
	file kind = iota
	body
	object
	tuple
)

// Item is a new item, without a comma.
type Item struct {
	Text string
	// Paragraph sets it apart with empty lines.
	Paragraph bool
}

// list returns the one List for the bytes of a file from start to end, so that all edits to it meet.
// Finding the items of a large one is slow, so that is only done the first time.
func (s *Set) list(k kind, name string, start, end int, items func() []hcl.Range) *List {
	at := position{name, start}
	if s.lists[at] != nil {
		return s.lists[at]
	}
	// A block that an override file changes has items elsewhere too.
	inside := slices.DeleteFunc(items(), func(r hcl.Range) bool {
		return r.Filename != name || r.Start.Byte < start || r.End.Byte > end
	})
	slices.SortFunc(inside, compareStarts)
	s.lists[at] = &List{
		source:   s.sources[name],
		kind:     k,
		start:    start,
		end:      end,
		items:    inside,
		removed:  map[int]bool{},
		inserted: map[int][]Item{},
	}
	return s.lists[at]
}

func compareStarts(a, b hcl.Range) int { return a.Start.Byte - b.Start.Byte }

// File returns the top level of a file. The body is nil for a new file.
func (s *Set) File(name string, b *hclsyntax.Body) *List {
	items := func() []hcl.Range { return itemsOf(b) }
	return s.list(file, name, textStart(s.sources[name]), len(s.sources[name]), items)
}

// Body returns the inside of a block.
func (s *Set) Body(b *hclsyntax.Block) *List {
	items := func() []hcl.Range { return itemsOf(b.Body) }
	return s.list(body, b.TypeRange.Filename, b.OpenBraceRange.End.Byte, b.CloseBraceRange.Start.Byte, items)
}

// Object returns the items of an object.
func (s *Set) Object(e *hclsyntax.ObjectConsExpr) *List {
	items := func() (ranges []hcl.Range) {
		for _, item := range e.Items {
			ranges = append(ranges, hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()))
		}
		return ranges
	}
	return s.list(object, e.SrcRange.Filename, e.OpenRange.End.Byte, e.SrcRange.End.Byte-1, items)
}

// Tuple returns the elements of a tuple.
func (s *Set) Tuple(e *hclsyntax.TupleConsExpr) *List {
	items := func() []hcl.Range { return rangesOf(e.Exprs) }
	return s.list(tuple, e.SrcRange.Filename, e.OpenRange.End.Byte, e.SrcRange.End.Byte-1, items)
}

// Arguments returns the arguments of a call.
func (s *Set) Arguments(e *hclsyntax.FunctionCallExpr) *List {
	items := func() []hcl.Range { return rangesOf(e.Args) }
	return s.list(tuple, e.NameRange.Filename, e.OpenParenRange.End.Byte, e.CloseParenRange.Start.Byte, items)
}

func itemsOf(b *hclsyntax.Body) (items []hcl.Range) {
	if b == nil {
		return nil
	}
	for _, attr := range b.Attributes {
		items = append(items, attr.SrcRange)
	}
	for _, block := range b.Blocks {
		items = append(items, block.Range())
	}
	return items
}

func rangesOf(exprs []hclsyntax.Expression) []hcl.Range {
	items := make([]hcl.Range, len(exprs))
	for i, expr := range exprs {
		items[i] = expr.Range()
	}
	return items
}

func (l *List) index(item hcl.Range) (int, bool) {
	i, ok := slices.BinarySearchFunc(l.items, item, compareStarts)
	return i, ok && l.items[i].Filename == item.Filename
}

// Remove takes out the item that starts where the range does. The comments
// around it stay, except whole lines that are among the given ones.
func (l *List) Remove(item hcl.Range, comments ...string) {
	if i, ok := l.index(item); ok {
		l.removed[i] = true
		l.staleComments = append(l.staleComments, comments...)
	}
}

// InsertAfter adds an item after the one that starts where the range does, or
// first of all for the zero range.
func (l *List) InsertAfter(previous hcl.Range, item Item) {
	i, ok := l.index(previous)
	if ok {
		i++
	}
	l.inserted[i] = append(l.inserted[i], item)
}

// InsertBefore adds an item before the one that starts where the range does.
func (l *List) InsertBefore(next hcl.Range, item Item) {
	i, _ := l.index(next)
	l.inserted[i] = append(l.inserted[i], item)
}

// Append adds an item at the end.
func (l *List) Append(item Item) {
	l.inserted[len(l.items)] = append(l.inserted[len(l.items)], item)
}

package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// unpack identifies the children that share a cell.
func (r *reader) unpack(s *sheetReader) {
	for _, p := range s.parts {
		if p.Packed == "" {
			continue
		}
		for _, e := range r.entries {
			if e.part == p.parent {
				r.unpackParent(s, p, e)
			}
		}
	}
}

// unpackParent matches the items in a parent's cell with its children in the base. It gives each
// a line of its own, so that the later steps treat it like a child that has a row.
func (r *reader) unpackParent(s *sheetReader, p *part, parent *entry) {
	var olds []packedChild
	if row := parent.node.firstRow; row != nil {
		olds = row.packs[p]
	}
	edited := slices.IndexFunc(parent.lines, p.isEditedOn)
	if edited < 0 {
		for _, old := range olds {
			old.node.hasRow = true
			old.node.line = parent.lines[0]
		}
		return
	}
	ln := parent.lines[edited]
	first := p.columns[0]
	if ln.base != nil && ln.base.Cells[first.index] == cell.TooLong {
		r.report(ln.place(first.Header), Error, "this list is too long for a cell",
			"undo the edit, and change the list in the code")
		return
	}
	var texts, oldTexts []string
	if p.isFilled(ln.Cells) {
		texts = cell.Split(ln.text[first.index], p.Packed)
	}
	for _, old := range olds {
		oldTexts = append(oldTexts, cmp.Or(old.texts[0], cell.Empty))
	}
	for k, from := range pairItems(oldTexts, texts) {
		item := p.itemLine(ln, k)
		var n *Node
		if from >= 0 {
			p.setItemBase(item, ln, olds[from])
			item.base.Cells[first.index] = oldTexts[from]
			n = olds[from].node
		}
		item.text[first.index] = texts[k]
		if n == nil {
			n = r.add(s, p, item)
		}
		r.addToEntry(n, p, item).item = k
	}
}

// itemLine returns a new line that has only the k-th child in the part's columns.
func (p *part) itemLine(ln *line, k int) *line {
	item := *ln
	item.text = slices.Clone(ln.text)
	item.base = nil
	for _, col := range p.columns {
		item.text[col.index] = lineOf(ln.text[col.index], k)
	}
	return &item
}

// setItemBase matches an item with an old child. In a column that was not edited the child
// keeps its old text, since its place in the list may have changed.
func (p *part) setItemBase(item, ln *line, old packedChild) {
	item.base = &Row{Cells: slices.Clone(ln.text), nodes: ln.nodes}
	for c, col := range p.columns {
		item.base.Cells[col.index] = old.texts[c]
		if !ln.edited(col.index) {
			item.text[col.index] = old.texts[c]
		}
	}
}

// lineOf returns a packed child's line of a further column.
func lineOf(text string, k int) string {
	if lines := strings.Split(text, "\n"); k < len(lines) && strings.TrimSpace(lines[k]) != noLine {
		return strings.TrimSpace(lines[k])
	}
	return ""
}

// pack writes the children that share a cell, on each row of their parent.
func (r *renderer) pack(row *Row, p *part) {
	parent := row.nodes[p.parent.index]
	if p.parent.Continues && parent.firstRow != row {
		return
	}
	var items []packedChild
	lists := make([][]string, len(p.columns))
	for k, n := range r.members(p, parent) {
		n.Parent = parent
		items = append(items, packedChild{n, p.texts(&Ctx{Node: n, Item: k})})
		for i, text := range items[k].texts {
			lists[i] = append(lists[i], text)
		}
	}
	for i, col := range p.columns {
		switch {
		case i == 0:
			row.Cells[col.index] = joinItems(lists[i], cell.Empty, p.Packed)
		case cell.Blank(lists[i]):
			row.Cells[col.index] = ""
		default:
			row.Cells[col.index] = joinItems(lists[i], noLine, "\n")
		}
	}
	if slices.ContainsFunc(p.columns, func(col partColumn) bool { return !cell.Fits(row.Cells[col.index]) }) {
		// The children go to the generic sheet.
		for _, col := range p.columns {
			row.Cells[col.index] = cell.TooLong
		}
		return
	}
	for _, item := range items {
		item.node.rendered = true
		item.node.part = p
		item.node.firstRow = cmp.Or(item.node.firstRow, row)
	}
	if row.packs == nil {
		row.packs = map[*part][]packedChild{}
	}
	row.packs[p] = items
}

// noLine holds the place of a packed child that has nothing in a further column.
const noLine = "-"

// joinItems writes blank in the place of an empty text, so that the items keep their positions.
func joinItems(texts []string, blank, sep string) string {
	filled := make([]string, len(texts))
	for i, text := range texts {
		filled[i] = cmp.Or(text, blank)
	}
	return strings.Join(filled, sep)
}

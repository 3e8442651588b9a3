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
		for _, st := range r.seats {
			if st.part == p.parent {
				r.unpackParent(s, p, st)
			}
		}
	}
}

func (r *reader) unpackParent(s *sheetReader, p *part, parent *seat) {
	var olds []packed
	if head := parent.node.head; head != nil {
		olds = head.packs[p]
	}
	i := slices.IndexFunc(parent.lines, func(ln *line) bool { return p.touched(ln, false) })
	if i < 0 {
		for _, old := range olds {
			old.node.kept, old.node.line = true, parent.lines[0]
		}
		return
	}
	ln := parent.lines[i]
	first := p.columns[0]
	if ln.base != nil && ln.base.Cells[first.at] == cell.TooLong {
		r.report(ln.place(first.Header), false, "this list is too long for a cell", "undo the edit, and change the list in the code")
		return
	}
	var texts, oldTexts []string
	if p.own(ln.Cells) {
		texts = cell.Split(ln.text[first.at], p.Packed)
	}
	for _, old := range olds {
		oldTexts = append(oldTexts, cmp.Or(old.texts[0], cell.Empty))
	}
	for k, from := range pair(oldTexts, texts) {
		item := *ln
		item.text, item.base = slices.Clone(ln.text), nil
		if from >= 0 {
			item.base = &Row{Cells: slices.Clone(ln.text), nodes: ln.nodes}
		}
		for c, col := range p.columns {
			item.text[col.at] = lineOf(ln.text[col.at], k)
			if from >= 0 {
				if item.base.Cells[col.at] = olds[from].texts[c]; !ln.edited(col.at) {
					item.text[col.at] = olds[from].texts[c]
				}
			}
		}
		item.text[first.at] = texts[k]
		var n *Node
		if from >= 0 {
			n, item.base.Cells[first.at] = olds[from].node, oldTexts[from]
		} else {
			n = r.add(s, p, &item)
		}
		r.sit(n, p, &item).item = k
	}
}

// lineOf returns a packed child's line of a further column.
func lineOf(text string, k int) string {
	if lines := strings.Split(text, "\n"); k < len(lines) && strings.TrimSpace(lines[k]) != noLine {
		return strings.TrimSpace(lines[k])
	}
	return ""
}

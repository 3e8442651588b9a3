package table

import (
	"slices"
	"strings"
)

// checkUnreadCells reports the cells of a line that belong to nothing.
func (r *reader) checkUnreadCells(s *sheetReader, ln *line) {
	read := make([]bool, len(s.Columns))
	for _, p := range s.parts {
		if ln.nodes[p.index] != nil || p.Packed != "" && ln.parentOf(p) != nil {
			for _, col := range p.columns {
				read[col.index] = true
			}
		}
	}
	if !slices.ContainsFunc(ln.nodes, func(n *Node) bool { return n != nil }) {
		r.reportNameless(s, ln)
		return
	}
	for _, p := range s.parts {
		for _, col := range p.columns {
			text := ln.text[col.index]
			saysNothing := text == "" || text == col.Default || strings.EqualFold(text, p.None)
			if !read[col.index] && ln.edited(col.index) && !saysNothing {
				read[col.index] = true
				fix := "clear the cell"
				if p.isNamed() {
					fix = "fill in " + s.Columns[p.nameColumn()].Header + ", or clear this cell"
				}
				r.report(ln.place(col.Header), Warning, "this cell is not read, because the row has no "+p.Noun, fix)
			}
		}
	}
}

func (r *reader) reportNameless(s *sheetReader, ln *line) {
	filled := slices.DeleteFunc(slices.Clone(ln.text), func(text string) bool { return text == "" })
	p := s.roots[0]
	header := p.columns[0].Header
	if p.isNamed() {
		header = s.Columns[p.nameColumn()].Header
	}
	switch {
	case len(filled) == 1:
		// Templates come with the odd value left in an empty row.
		r.report(ln.place(header), Warning, "this row has one cell and no "+header+", and is not read",
			"fill it in, or clear it")
	case ln.Cell(header) == "":
		r.report(ln.place(header), Error, header+" is blank", "fill it in, or delete the row")
	default:
		r.report(ln.place(header), Error, "this row describes nothing that the sheet can hold",
			"see the column reference for "+s.Sheet.Name)
	}
}

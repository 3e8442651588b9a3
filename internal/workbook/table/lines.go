package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// line is a row of the workbook that is being read, laid over the row that the
// base gives for it.
type line struct {
	Cells
	loc *Location
	// row is the row in the grid, or -1 for one that the workbook is too old to have.
	row int
	// seq counts the lines of the sheet.
	seq int
	id  string
	// base is nil for a new row. isCopy marks a new row that repeats another's ID.
	base   *Row
	isCopy bool

	// nodes holds the nodes on the row by part.
	nodes []*Node
}

func (ln *line) edited(column int) bool {
	if ln.base == nil {
		return ln.text[column] != ""
	}
	return ln.text[column] != ln.base.Cells[column]
}

func (ln *line) place(header string) place {
	if ln == nil {
		return place{row: -1}
	}
	at := place{sheet: ln.loc.Grid.Name, row: ln.row, column: -1}
	if i, ok := ln.layout.byHeader[header]; ok {
		at.column = ln.loc.Columns[i]
	}
	return at
}

// sheetReader turns one grid into lines.
type sheetReader struct {
	*Table
	graph  *graph
	loc    *Location
	ledger *Ledger
	lines  []*line
	// firstRows holds the first row of each resource, by Group.
	firstRows map[string]*Row
	// outdatedEdits lists the grid's rows that are edited but outdated.
	outdatedEdits []int
}

// read collects the lines and matches each with its row in the base.
func (s *sheetReader) read() {
	byID := rowsByID(s.Table)
	claimed := map[*Row]*line{}
	trueIDs := s.idsBeforeSort(byID)
	for r := s.loc.Header + 1; r < s.loc.End; r++ {
		id := cmp.Or(trueIDs[r], s.loc.At(r, s.loc.ID))
		ln := &line{Cells: Cells{s.Layout, s.loc.Row(r)}, loc: s.loc, row: r, id: id}
		s.checkFormulas(ln)
		if cell.Blank(ln.text) || s.isOutdated(ln, byID[ln.id]) {
			continue
		}
		s.lines = append(s.lines, ln)
		if base := byID[ln.id]; base != nil {
			// Of two rows with one ID, the one that changed less is the original.
			if other := claimed[base]; other == nil || s.distance(ln, base) < s.distance(other, base) {
				claimed[base] = ln
			}
			ln.isCopy = true
		}
	}
	for base, ln := range claimed {
		ln.base = base
		ln.isCopy = false
	}
	s.prepare()
	s.matchRowsWithoutID(claimed)
	s.firstRows = map[string]*Row{}
	for _, row := range slices.Backward(s.Rows) {
		s.firstRows[Group(row.ID)] = row
	}
	for _, ln := range s.lines {
		s.matchParentOnly(ln)
		s.overlay(ln)
	}
	for _, base := range s.Rows {
		// A row that the workbook never had was not removed from it.
		if claimed[base] == nil && !s.ledger.has(s.Sheet.Name, base.ID) {
			s.lines = append(s.lines, &line{Cells: Cells{s.Layout, base.Cells}, loc: s.loc, row: -1, base: base})
		}
	}
}

// idsBeforeSort finds the rows that a sort has parted from their IDs, and returns the
// IDs that they had. Taken as edits, they would turn each resource into another.
func (s *sheetReader) idsBeforeSort(byID map[string]*Row) map[int]string {
	content := func(cells []string) string {
		var b strings.Builder
		for i, text := range cells {
			if s.loc.has(i) {
				b.WriteString(text + "\x00")
			}
		}
		return b.String()
	}
	var changed []int
	byOldContent := map[string]*Row{}
	for r := s.loc.Header + 1; r < s.loc.End; r++ {
		if base := byID[s.loc.At(r, s.loc.ID)]; base != nil && s.loc.distance(s.loc.Row(r), base.Cells) > 0 {
			changed = append(changed, r)
			byOldContent[content(base.Cells)] = base
		}
	}
	ids := map[int]string{}
	first := -1
	for _, r := range changed {
		cells := s.loc.Row(r)
		id := s.loc.At(r, s.loc.ID)
		if was := byOldContent[content(cells)]; was != nil && Group(was.ID) != Group(id) {
			ids[r] = was.ID
			// Rows that differ in one cell may have swapped it on purpose.
			if first < 0 && s.loc.distance(cells, byID[id].Cells) > 1 {
				first = r
			}
		}
	}
	if first < 0 || len(ids) < 2 {
		return nil
	}
	s.graph.report(place{s.loc.Grid.Name, first, s.loc.ID}, Error,
		"the rows were sorted or moved without this column: this row describes "+Group(ids[first]),
		"undo that and include this column, or clear the column's cells")
	return ids
}

func (s *sheetReader) checkFormulas(ln *line) {
	for i, c := range s.loc.Columns {
		switch header := s.Columns[i].Header; {
		case s.loc.Grid.UnknownFormulas[cell.Position{Row: ln.row, Column: c}]:
			s.graph.report(ln.place(header), Error, "the formula has no saved value, and tfsync cannot calculate it",
				"open the workbook in Excel or LibreOffice and save it, or type the value")
		case cell.IsError(ln.text[i]):
			s.graph.report(ln.place(header), Error, "the formula gives "+ln.text[i],
				"correct the formula, or type the value")
		}
	}
}

// isOutdated reports whether a row was written for something that has since left
// the base or changed its identity. Such a row must not bring it back.
func (s *sheetReader) isOutdated(ln *line, base *Row) bool {
	if base != nil || s.graph.startsFolder {
		return false
	}
	written := s.ledger.written(s.Layout, ln.id)
	for i, was := range written {
		if s.loc.Columns[i] >= 0 && digest(ln.text[i]) != was {
			s.graph.report(ln.place(s.Columns[i].Header), Error,
				"this row was edited in an old copy of the workbook, and what it describes has since changed or gone",
				"delete the row, run generate, and repeat the edit; or clear its "+IDHeader+" to add it as new")
			s.outdatedEdits = append(s.outdatedEdits, ln.row)
			break
		}
	}
	return written != nil
}

func (s *sheetReader) distance(ln *line, base *Row) int {
	return s.loc.distance(ln.text, base.Cells)
}

// prepare fills down, and lets the sheet rewrite its new rows.
func (s *sheetReader) prepare() {
	above := Cells{}
	for _, ln := range s.lines {
		for _, header := range s.Sheet.FillDown {
			switch i := s.byHeader[header]; {
			case ln.text[i] != "":
			case ln.base != nil:
				ln.text[i] = ln.base.Cells[i]
			default:
				ln.text[i] = above.Cell(header)
			}
		}
		if ln.base == nil && s.Sheet.Prepare != nil {
			s.Sheet.Prepare(above, ln.Cells)
		}
		above = ln.Cells
	}
}

// matchRowsWithoutID matches the lines that have no ID with the rows of the base that
// they would otherwise replace: the ID column may be gone, or a row typed in again.
func (s *sheetReader) matchRowsWithoutID(claimed map[*Row]*line) {
	if len(claimed) == len(s.Rows) {
		return
	}
	free := map[string][]*Row{}
	var key string
	var above []string
	for _, base := range s.Rows {
		key, above = s.signature(base.Cells, above, s.loc)
		if claimed[base] == nil {
			free[key] = append(free[key], base)
		}
	}
	above = nil
	for _, ln := range s.lines {
		key, above = s.signature(ln.text, above, s.loc)
		rows := free[key]
		if ln.base != nil || len(rows) == 0 {
			continue
		}
		best := closest(len(rows), func(i int) int { return s.distance(ln, rows[i]) })
		ln.base = rows[best]
		ln.isCopy = false
		claimed[ln.base] = ln
		free[key] = slices.Delete(rows, best, best+1)
	}
}

// signature says what a row is about, whatever its other cells hold: the names
// of its nodes, and all the cells of those that have none. Above is what the
// call for the row above returned, from which a continuation row takes its names.
func (l *Layout) signature(cells, above []string, loc *Location) (key string, filled []string) {
	filled = cells
	var parts []string
	for _, p := range l.parts {
		if !p.needsOwnRow() {
			continue
		}
		if p.parent == nil && p.isNamed() && cells[p.nameColumn()] == "" && above != nil && p.user == nil {
			filled = slices.Clone(filled)
			for _, i := range append([]int{regionIndex}, p.key...) {
				filled[i] = above[i]
			}
		}
		for _, col := range p.columns {
			identifies := slices.Contains(p.key, col.index) || !p.isNamed() && !col.Trailing
			if identifies && loc.has(col.index) && !col.Secret {
				parts = append(parts, strings.ToLower(filled[col.index]))
			}
		}
	}
	region, _ := regionID(filled[regionIndex])
	return region + "\x00" + strings.Join(parts, "\x00"), filled
}

// rootOf returns the first row of the resource that a line's ID starts with, and
// its part, if the line is about one of that resource's children.
func (s *sheetReader) rootOf(ln *line) (*Row, *part) {
	if head := s.firstRows[Group(ln.id)]; head != nil {
		for _, p := range s.roots {
			if head.nodes[p.index] != nil && p.user == nil && Group(ln.id) != ln.id && p.hasFilledDescendant(ln.Cells) {
				return head, p
			}
		}
	}
	return nil, nil
}

// matchParentOnly is for a line whose resource is in the base while its child is
// not: the row was written with an edit that is not in the code yet.
func (s *sheetReader) matchParentOnly(ln *line) {
	head, p := s.rootOf(ln)
	if ln.base != nil || ln.isCopy || head == nil {
		return
	}
	ln.base = &Row{Cells: make([]string, len(s.Columns)), nodes: make([]*Node, len(s.parts))}
	ln.base.nodes[p.index] = head.nodes[p.index]
	if p.isFilled(ln.Cells) {
		ln.base.Cells[regionIndex] = head.Cells[regionIndex]
		for _, col := range p.columns {
			ln.base.Cells[col.index] = head.Cells[col.index]
		}
	}
}

// overlay gives the base's text to each cell that the user has not edited. The two
// differ where the grid lacks the column, or was written from an older base.
func (s *sheetReader) overlay(ln *line) {
	var written []string
	if ln.base != nil && s.distance(ln, ln.base) > 0 {
		written = s.ledger.written(s.Layout, ln.base.ID)
	}
	for i, text := range ln.text {
		c := s.loc.Columns[i]
		switch {
		case ln.base != nil && (c < 0 || text == ln.base.Cells[i]), written != nil && digest(text) == written[i]:
			ln.text[i] = ln.base.Cells[i]
		case c >= 0 && s.Columns[i].Free && text == s.loc.At(ln.row, c):
			ln.text[i] = s.displayed(ln, i)
		}
		if written != nil && ln.edited(i) && digest(ln.base.Cells[i]) != written[i] {
			s.graph.report(ln.place(s.Columns[i].Header), Warning,
				"this cell was edited in an old copy of the workbook, and replaces the newer "+quote(ln.base.Cells[i]),
				"check that the newer value is not needed")
		}
	}
}

// displayed returns what a cell of free text shows. It warns where the editor
// has converted the text, so that what was typed is lost.
func (s *sheetReader) displayed(ln *line, column int) string {
	digits, isNumber := cell.Number(ln.text[column])
	if !isNumber {
		return ln.text[column]
	}
	shown := s.loc.Grid.Shown(ln.row, s.loc.Columns[column])
	_, isFlag := cell.Bool(shown)
	_, isPlain := cell.Number(shown)
	scientific := strings.Contains(shown, "E+")
	if shown == ln.text[column] || isFlag || isPlain && !scientific {
		return shown
	}
	if scientific {
		shown = digits
	}
	cause := "the editor has turned this text into a number or date"
	if !s.Columns[column].Secret {
		cause += ", which is read as " + quote(shown)
	}
	s.graph.report(ln.place(s.Columns[column].Header), Warning, cause,
		"if that is not what you typed, format the cell as text and type it again")
	return shown
}

package workbook

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	"github.com/tfsync/tfsync/internal/workbook/xlsx"
)

// allRows, as readVersion's placedRows, keys every row of a user's sheet by its position.
const allRows = math.MaxInt

// sheetMerge applies their edits of one sheet to ours.
type sheetMerge struct {
	base, ours, theirs *sheetVersion
	theirsWins         bool
	editor             *xlsx.Editor
	clashes            []string
}

func newSheetMerge(name string, base, ours, theirs *xlsx.Book) (m *sheetMerge, err error) {
	m = &sheetMerge{}
	if m.base, err = readVersion(base, name, allRows); err != nil {
		return nil, err
	}
	if m.ours, err = readVersion(ours, name, len(m.base.rows)); err != nil {
		return nil, err
	}
	m.theirs, err = readVersion(theirs, name, len(m.base.rows))
	return m, err
}

func (m *sheetMerge) run() error {
	m.editor = m.ours.book.Edit(m.ours.grid, m.ours.header+1)
	if !slices.Contains(m.ours.book.Names(), m.ours.grid.Name) {
		return m.copySheet()
	}
	// added holds their new rows, by the row of ours that they go above.
	added := map[int][]int{}
	above := 0
	for r, key := range m.theirs.rows {
		switch {
		case key == "":
		case m.ours.has(key):
			m.mergeRow(key)
			above = m.ours.rowAt[key] + 1
		case !m.base.has(key) || m.restoresRow(key):
			if len(added[above]) == 0 {
				above = m.belowOurNewRows(above, r)
			}
			added[above] = append(added[above], r)
		}
	}
	m.clearRemovedRows()
	for _, above := range slices.Backward(slices.Sorted(maps.Keys(added))) {
		m.insertRows(above, added[above])
	}
	if m.editor.Changed() {
		m.editor.Resize(len(m.ours.rows)+len(m.theirs.rows), max(0, len(m.ours.columns)-1))
	}
	return m.editor.Err()
}

// copySheet adds a sheet that ours lacks, unless ours has deleted it and theirs has not changed it.
func (m *sheetMerge) copySheet() error {
	if slices.EqualFunc(m.base.grid.Rows, m.theirs.grid.Rows, slices.Equal) {
		return nil
	}
	if err := m.ours.book.AddSheet(m.ours.grid.Name); err != nil {
		return err
	}
	for r, row := range m.theirs.grid.Rows {
		for c, text := range row {
			m.editor.Copy(r, c, m.theirs.place(r, c), text)
		}
	}
	m.editor.Resize(max(0, len(m.theirs.rows)-1), max(0, len(m.theirs.columns)-1))
	return m.editor.Err()
}

func (m *sheetMerge) mergeRow(key string) {
	base := m.base.row(key)
	theirs := m.theirs.row(key)
	if maps.Equal(base, theirs) {
		return
	}
	ours := m.ours.row(key)
	columns := slices.Concat(m.theirs.columns, m.base.columns)
	for i, column := range columns {
		if slices.Index(columns, column) != i || theirs[column] == base[column] || theirs[column] == ours[column] {
			continue
		}
		r := m.ours.rowAt[key]
		if ours[column] != base[column] {
			what := fmt.Sprintf("is %q in ours, and %q in theirs", ours[column], theirs[column])
			m.clash(cell.Name(r, m.ourColumn(column)), what)
			if !m.theirsWins {
				continue
			}
		}
		m.copyCell(r, m.theirs.rowAt[key], column)
	}
}

// ourColumn gives a column that only they have a place after ours.
func (m *sheetMerge) ourColumn(key string) int {
	if m.ours.header < 0 && m.theirs.header < 0 && len(m.theirs.columns) > len(m.ours.columns) {
		m.ours.columns = slices.Clone(m.theirs.columns)
	}
	if !slices.Contains(m.ours.columns, key) {
		m.ours.columns = append(m.ours.columns, key)
	}
	return slices.Index(m.ours.columns, key)
}

func (m *sheetMerge) copyCell(ourRow, theirRow int, column string) {
	if c := slices.Index(m.theirs.columns, column); c >= 0 {
		m.editor.Copy(ourRow, m.ourColumn(column), m.theirs.place(theirRow, c), m.theirs.at(theirRow, c))
	} else {
		m.editor.Set(ourRow, m.ourColumn(column), "")
	}
}

func (m *sheetMerge) clash(place, what string) {
	m.clashes = append(m.clashes, secret.Redact(fmt.Sprintf("%s!%s %s", m.ours.grid.Name, place, what)))
}

// restoresRow reports whether a row that ours has removed comes back.
func (m *sheetMerge) restoresRow(key string) bool {
	if maps.Equal(m.base.row(key), m.theirs.row(key)) {
		return false
	}
	m.clash(strings.TrimPrefix(key, "id "), "is removed in ours, and edited in theirs")
	return m.theirsWins
}

// belowOurNewRows keeps each side's new rows together. One that starts with
// a blank cell goes on from the row above, and must stay next to that.
func (m *sheetMerge) belowOurNewRows(above, theirRow int) int {
	if m.theirs.header >= 0 && m.theirs.at(theirRow, 0) == "" {
		return above
	}
	for r := above; r < len(m.ours.rows) && (m.ours.rows[r] == "" || !m.theirs.has(m.ours.rows[r])); r++ {
		if m.ours.rows[r] != "" {
			above = r + 1
		}
	}
	// Where nothing of ours is in the way, a row keeps its place, and so its formulas.
	if m.theirs.header < 0 && above >= len(m.ours.rows) {
		return max(above, theirRow)
	}
	return above
}

// clearRemovedRows leaves blank rows, so that comments and formulas stay where they are.
func (m *sheetMerge) clearRemovedRows() {
	for r, key := range m.ours.rows {
		if key == "" || !m.base.has(key) || m.theirs.has(key) {
			continue
		}
		if !maps.Equal(m.base.row(key), m.ours.row(key)) {
			m.clash(cell.Name(r, 0), "is in a row that is edited in ours, and removed in theirs")
			if !m.theirsWins {
				continue
			}
		}
		for c := range m.ours.grid.Rows[r] {
			m.editor.Set(r, c, "")
		}
	}
}

// insertRows keeps any blank rows that lie between theirs.
func (m *sheetMerge) insertRows(above int, theirRows []int) {
	first := theirRows[0]
	if above < len(m.ours.grid.Rows) {
		m.editor.Insert(above, theirRows[len(theirRows)-1]-first+1)
	}
	for _, r := range theirRows {
		cells := m.theirs.cells(r)
		for _, column := range m.theirs.columns {
			if cells[column] != "" {
				m.copyCell(above+r-first, r, column)
			}
		}
	}
}

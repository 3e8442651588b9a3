package workbook

import (
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	"github.com/tfsync/tfsync/internal/workbook/table"
	"github.com/tfsync/tfsync/internal/workbook/xlsx"
)

// maxShifts bounds the rows that are inserted and removed, since each moves all
// below it. Past it, old rows are cleared and new ones go to the end.
const maxShifts = 200

// sheetUpdate writes one table into the sheet that a workbook has for it.
type sheetUpdate struct {
	*table.Table
	loc    *table.Location
	editor *xlsx.Editor
	// usersRows lists the rows that are the user's alone.
	usersRows map[int]bool
	// width is the number of columns in use.
	width int
	// secrets are the texts that were cleared, and may hold one.
	secrets []string
}

// run writes each row over the one that it continues, and then deals with the rows that come and go.
func (u *sheetUpdate) run() {
	a := u.Arrange(u.loc, u.usersRows)
	u.addColumns()
	shifts := len(a.Unused) + countPlaced(a.Before)
	mayShift := shifts > 0 && shifts <= maxShifts && !u.editor.HasComments()
	inserts := map[int][]*table.Row{}
	var appended []*table.Row
	for i, row := range u.Rows {
		switch {
		case a.At[i] >= 0:
			u.overwrite(a.At[i], row)
		case a.Before[i] >= 0 && mayShift:
			inserts[a.Before[i]] = append(inserts[a.Before[i]], row)
		default:
			appended = append(appended, row)
		}
	}
	removed := map[int]bool{}
	for _, r := range a.Unused {
		u.overwrite(r, &table.Row{Cells: make([]string, len(u.Columns))})
		if !u.hasNotes(r) {
			removed[r] = true
		}
	}
	last := u.appendRows(appended, inserts, removed)
	if mayShift {
		last += u.shift(inserts, removed)
	}
	if u.editor.Changed() {
		// No more rows than these can be in use, whatever lies below <END>.
		added := len(u.Rows) - countPlaced(a.At)
		u.editor.Resize(len(u.loc.Grid.Rows)-1+added, u.width-1)
	}
	if len(appended)+len(inserts) > 0 {
		u.editor.Refilter(last, u.width-1)
	}
}

// countPlaced counts the entries of an Arrangement's list that name a row of the grid.
func countPlaced(gridRows []int) (count int) {
	for _, r := range gridRows {
		if r >= 0 {
			count++
		}
	}
	return count
}

// appendRows writes rows below the last one in use, and returns the index of the last. Rows
// that have just been cleared at the end are used again, and so are taken out of removed.
func (u *sheetUpdate) appendRows(rows []*table.Row, inserts map[int][]*table.Row, removed map[int]bool) int {
	first := u.loc.Header + 1
	end := u.loc.End
	isBlank := func(r int) bool { return cell.Blank(u.loc.Grid.Rows[r]) }
	for end > first && isBlank(end-1) {
		end--
	}
	for len(rows) > 0 && end > first && (removed[end-1] || isBlank(end-1)) && inserts[end] == nil {
		end--
		delete(removed, end)
	}
	hasEndMarker := u.loc.End < len(u.loc.Grid.Rows)
	if lacking := end + len(rows) - u.loc.End; lacking > 0 && hasEndMarker {
		u.editor.Insert(u.loc.End, lacking)
	}
	for i, row := range rows {
		u.writeNew(end+i, row)
	}
	return end + len(rows) - 1
}

// shift inserts and removes rows from the bottom up, and returns how many were gained.
func (u *sheetUpdate) shift(inserts map[int][]*table.Row, removed map[int]bool) (gained int) {
	places := slices.Concat(slices.Collect(maps.Keys(inserts)), slices.Collect(maps.Keys(removed)))
	slices.Sort(places)
	for _, r := range slices.Backward(slices.Compact(places)) {
		if removed[r] {
			u.editor.Remove(r)
			gained--
		}
		if rows := inserts[r]; len(rows) > 0 {
			u.editor.Insert(r, len(rows))
			for i, row := range rows {
				u.writeNew(r+i, row)
			}
			gained += len(rows)
		}
	}
	return gained
}

// addColumns gives a template the columns that it lacks. A sheet that tfsync
// has written before only gets those that have something to show.
func (u *sheetUpdate) addColumns() {
	for _, row := range u.loc.Grid.Rows[u.loc.Header:] {
		for c, text := range row {
			if text != "" {
				u.width = max(u.width, c+1)
			}
		}
	}
	if len(u.Rows) == 0 {
		return
	}
	add := func(col xlsx.Column) int {
		u.editor.AddColumn(u.width, col, len(u.Rows))
		u.width++
		return u.width - 1
	}
	for i, col := range u.Columns {
		filled := func(row *table.Row) bool { return row.Cells[i] != "" }
		if u.loc.Columns[i] < 0 && !col.Optional && (u.loc.ID < 0 || slices.ContainsFunc(u.Rows, filled)) {
			u.loc.Columns[i] = add(column(col))
		}
	}
	if u.loc.ID < 0 {
		u.loc.ID = add(idColumn())
	}
}

// overwrite writes a row over one of the grid's.
func (u *sheetUpdate) overwrite(r int, row *table.Row) { u.write(r, row, u.loc.Grid.Rows[r]) }

// writeNew writes a row into a blank one, of which the grid knows nothing.
func (u *sheetUpdate) writeNew(r int, row *table.Row) { u.write(r, row, nil) }

// write sets the cells that differ from the old ones, which are by the grid's columns.
func (u *sheetUpdate) write(r int, row *table.Row, oldCells []string) {
	oldAt := func(c int) string {
		if c < 0 || c >= len(oldCells) {
			return ""
		}
		return oldCells[c]
	}
	isSameRow := row.ID != "" && row.ID == oldAt(u.loc.ID)
	set := func(c int, text string, col table.Column) {
		old := oldAt(c)
		// A template's formula that gives nothing now might give something beside the new cells.
		dropsFormula := !isSameRow && u.loc.Grid.EmptyFormulas[cell.Position{Row: r, Column: c}]
		if c < 0 || old == text && !dropsFormula {
			return
		}
		if old != "" && (col.Secret || text == cell.InCode || secret.Redact(old) != old) {
			u.secrets = append(u.secrets, old)
		}
		u.editor.SetAs(r, c, text, column(col))
	}
	for i, col := range u.Columns {
		if col.Get != nil || row.ID == "" {
			set(u.loc.Columns[i], row.Cells[i], col)
		}
	}
	set(u.loc.ID, row.ID, table.Column{})
}

// hasNotes reports whether a row has text in a column that is not tfsync's.
func (u *sheetUpdate) hasNotes(r int) bool {
	for c, text := range u.loc.Grid.Rows[r] {
		if text != "" && c != u.loc.ID && !slices.Contains(u.loc.Columns, c) {
			return true
		}
	}
	return false
}

package table

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// headerSearch is how many rows may lie above the headers.
const headerSearch = 20

// Location says where a layout's cells are in a grid.
type Location struct {
	Grid *cell.Grid
	// Header is the row of the headers. End is the row of <END>, or the number of rows.
	Header, End int
	// Columns gives the grid's column for each of the layout's, or -1. So does ID.
	Columns []int
	ID      int
	// Extra lists the grid's other columns that have a header, and Repeated
	// those among them whose header an earlier column has.
	Extra, Repeated []int
}

// Locate finds the headers in a grid. It returns nil if there are none.
func (l *Layout) Locate(grid *cell.Grid) *Location {
	loc := &Location{Grid: grid, ID: -1}
	// The header row is the one with the most known headers, and one alone is not enough.
	best := 1
	for r, row := range grid.Rows[:min(len(grid.Rows), headerSearch)] {
		known := map[int]bool{}
		for _, text := range row {
			if i, ok := l.find(text); ok {
				known[i] = true
			}
		}
		if len(known) > best {
			loc.Header = r
			best = len(known)
		}
	}
	if best == 1 {
		return nil
	}
	loc.Columns = slices.Repeat([]int{-1}, len(l.Columns))
	for c, text := range grid.Rows[loc.Header] {
		i, ok := l.find(text)
		switch {
		case ok && loc.Columns[i] < 0:
			loc.Columns[i] = c
		case ok:
			loc.Repeated = append(loc.Repeated, c)
		case cell.Fold(text) == cell.Fold(IDHeader) && loc.ID < 0:
			loc.ID = c
		case text != "":
			loc.Extra = append(loc.Extra, c)
		}
	}
	for loc.End = loc.Header + 1; loc.End < len(grid.Rows); loc.End++ {
		if IsEnd(loc.At(loc.End, 0)) || IsEnd(loc.At(loc.End, loc.Columns[regionIndex])) {
			break
		}
	}
	return loc
}

func (loc *Location) has(column int) bool { return loc.Columns[column] >= 0 }

// IsEnd reports whether text is the marker below which a sheet holds no data.
func IsEnd(text string) bool { return strings.EqualFold(text, "<end>") }

// At returns the text of a cell, or "" outside the grid.
func (loc *Location) At(row, column int) string {
	if column < 0 || row >= len(loc.Grid.Rows) || column >= len(loc.Grid.Rows[row]) {
		return ""
	}
	return loc.Grid.Rows[row][column]
}

// Row returns a row's cells in the layout's order.
func (loc *Location) Row(row int) []string {
	text := make([]string, len(loc.Columns))
	for i, c := range loc.Columns {
		text[i] = loc.At(row, c)
	}
	return text
}

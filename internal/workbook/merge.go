package workbook

import (
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	"github.com/tfsync/tfsync/internal/workbook/table"
	"github.com/tfsync/tfsync/internal/workbook/xlsx"
)

// Versions are two branches' workbooks, and the one that both started from, which may be nil.
type Versions struct{ Base, Ours, Theirs []byte }

// Merge returns our workbook with their edits, and brings it up to date with an estate.
// Clashes describe what both sides edited differently. There ours stays, unless prefer is merge.Theirs.
func Merge(v Versions, agreed *model.Estate, schemas schema.Source, prefer merge.Side) (
	merged []byte, clashes []string, err error,
) {
	// Once all three show the same estate, they differ only in what people have typed.
	var books []*xlsx.Book
	for _, data := range [][]byte{v.Base, v.Ours, v.Theirs} {
		if data, err = Write(agreed, Options{Schemas: schemas, Into: data, Edits: &Edits{From: agreed}}); err != nil {
			return nil, nil, err
		}
		book, err := xlsx.Open(data)
		if err != nil {
			return nil, nil, err
		}
		defer book.Close()
		books = append(books, book)
	}
	base := books[0]
	ours := books[1]
	theirs := books[2]
	for _, name := range theirs.Names() {
		if name == table.LedgerSheet || name == summarySheet && ownsSummary(theirs) {
			continue
		}
		m, err := newSheetMerge(name, base, ours, theirs)
		if err == nil {
			m.theirsWins = prefer == merge.Theirs
			err = m.run()
		}
		if err != nil {
			return nil, nil, fmt.Errorf("sheet %s: %w", name, err)
		}
		clashes = append(clashes, m.clashes...)
	}
	merged, err = ours.Bytes()
	return merged, clashes, err
}

// sheetVersion is one side's sheet, with keys that name the same rows and columns on every side.
type sheetVersion struct {
	book *xlsx.Book
	grid *cell.Grid
	// header is the row of headers in a sheet of tfsync's, and -1 in one of the user's.
	header int
	// rows and columns have the key at each index. That of a blank row is "".
	rows, columns []string
	rowAt         map[string]int
}

// readVersion keys a row by its ID, and a column by its header. A row without an ID goes by its
// text. A sheet of the user's has no IDs, so there the first placedRows rows go by their position.
func readVersion(book *xlsx.Book, name string, placedRows int) (*sheetVersion, error) {
	v := &sheetVersion{book: book, grid: &cell.Grid{Name: name}, rowAt: map[string]int{}}
	if slices.Contains(book.Names(), name) {
		var err error
		if v.grid, err = book.Grid(name); err != nil {
			return nil, err
		}
	}
	v.header = slices.IndexFunc(v.grid.Rows, func(row []string) bool { return slices.Contains(row, table.IDHeader) })
	for _, row := range v.grid.Rows {
		for c := len(v.columns); c < len(row); c++ {
			key := v.at(v.header, c)
			if key == "" || slices.Contains(v.columns, key) {
				key = fmt.Sprint("\x00", c)
			}
			v.columns = append(v.columns, key)
		}
	}
	id := slices.Index(v.columns, table.IDHeader)
	for r, row := range v.grid.Rows {
		key := ""
		switch {
		case r <= v.header || v.header < 0 && r < placedRows:
			key = fmt.Sprint("place ", r-v.header)
		case v.at(r, id) != "":
			key = "id " + v.at(r, id)
		case !cell.Blank(row):
			key = fmt.Sprint("text ", v.cells(r))
		}
		for key != "" && v.has(key) {
			key += "+"
		}
		v.rows = append(v.rows, key)
		v.rowAt[key] = r
	}
	// A row that one side has cleared is still in its place.
	for r := len(v.rows); v.header < 0 && r < placedRows && placedRows != allRows; r++ {
		v.rows = append(v.rows, fmt.Sprint("place ", r+1))
		v.rowAt[v.rows[r]] = r
	}
	return v, nil
}

func (v *sheetVersion) has(row string) bool {
	_, found := v.rowAt[row]
	return found
}

func (v *sheetVersion) at(r, c int) string {
	if r < 0 || c < 0 || r >= len(v.grid.Rows) || c >= len(v.grid.Rows[r]) {
		return ""
	}
	return v.grid.Rows[r][c]
}

// cells returns a row's filled cells by the keys of their columns. In a sheet of the user's,
// a formula stands for its value, which changes with other cells.
func (v *sheetVersion) cells(r int) map[string]string {
	cells := map[string]string{}
	for c, key := range v.columns {
		text := v.at(r, c)
		if v.header < 0 {
			if formula := v.place(r, c).Formula(); formula != "" {
				text = "=" + formula
			}
		}
		if text != "" {
			cells[key] = text
		}
	}
	return cells
}

// row is cells for a row's key. It is empty if this side lacks the row.
func (v *sheetVersion) row(key string) map[string]string {
	if !v.has(key) {
		return nil
	}
	return v.cells(v.rowAt[key])
}

func (v *sheetVersion) place(r, c int) xlsx.Cell {
	return xlsx.Cell{Book: v.book, Sheet: v.grid.Name, Row: r, Column: c}
}

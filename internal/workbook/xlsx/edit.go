package xlsx

import (
	"errors"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// Editor changes one sheet in place. Rows and columns count from 0. After an
// error it does nothing more, and Err returns it.
type Editor struct {
	book  *Book
	grid  *cell.Grid
	err   error
	dirty bool
	// first is the first row of data.
	first int
}

// Edit returns an editor for a sheet whose data starts at a row.
func (b *Book) Edit(grid *cell.Grid, first int) *Editor {
	return &Editor{book: b, grid: grid, first: first}
}

// Err returns the first error.
func (e *Editor) Err() error { return e.err }

// Changed reports whether anything was edited.
func (e *Editor) Changed() bool { return e.dirty }

func (e *Editor) do(edit func(f *excelize.File, sheet string) error) {
	if !e.dirty {
		e.dirty = true
		e.err = e.unmerge()
	}
	if e.err == nil {
		e.err = edit(e.book.file, e.grid.Name)
	}
}

// unmerge gives each row of data its own cells, since rows are about to differ.
func (e *Editor) unmerge() error {
	f := e.book.file
	sheet := e.grid.Name
	areas, err := e.book.mergedAreas(sheet)
	errs := []error{err}
	for _, a := range areas {
		if a.top < e.first {
			continue
		}
		errs = append(errs, f.UnmergeCell(sheet, cell.Name(a.top, a.left), cell.Name(a.bottom, a.right)))
		for r := a.top + 1; r <= a.bottom && r < len(e.grid.Rows); r++ {
			if a.left < len(e.grid.Rows[r]) {
				errs = append(errs, f.SetCellStr(sheet, cell.Name(r, a.left), e.grid.Rows[r][a.left]))
			}
		}
	}
	return errors.Join(errs...)
}

// Set writes text into a cell and keeps its formatting.
func (e *Editor) Set(row, column int, text string) { e.SetAs(row, column, text, Column{}) }

// SetAs is Set for a cell of a column that may hold true numbers.
func (e *Editor) SetAs(row, column int, text string, col Column) {
	e.do(func(f *excelize.File, sheet string) error {
		name := cell.Name(row, column)
		// An editor turns an address into a link, which would outlive its text.
		return errors.Join(f.SetCellHyperLink(sheet, name, "", "None"), f.SetCellValue(sheet, name, col.value(text)))
	})
}

// AddColumn starts a column whose header looks like the one before it.
func (e *Editor) AddColumn(column int, col Column, rows int) {
	e.do(func(f *excelize.File, sheet string) error {
		s, err := e.book.loadStyles()
		if err != nil {
			return err
		}
		_, body := s.of(col)
		at := cell.Name(e.first-1, column)
		letters, _, _ := excelize.SplitCellName(at)
		header, err := f.GetCellStyle(sheet, cell.Name(e.first-1, max(column-1, 0)))
		return errors.Join(err,
			f.SetColWidth(sheet, letters, letters, float64(max(headerWidth(col.Header), 24))),
			f.SetCellStyle(sheet, cell.Name(e.first, column), cell.Name(e.first+rows, column), body),
			f.SetCellStr(sheet, at, col.Header), f.SetCellStyle(sheet, at, at, header),
			e.book.dropDown(sheet, col, column, e.first, rows+spareRows))
	})
}

// Insert adds blank rows above a row.
func (e *Editor) Insert(row, n int) {
	e.do(func(f *excelize.File, sheet string) error { return f.InsertRows(sheet, row+1, n) })
}

// Remove deletes a row.
func (e *Editor) Remove(row int) {
	e.do(func(f *excelize.File, sheet string) error { return f.RemoveRow(sheet, row+1) })
}

// HasComments reports whether cells have comments, which stay behind when rows shift.
func (e *Editor) HasComments() bool {
	comments, err := e.book.file.GetComments(e.grid.Name)
	return err != nil || len(comments) > 0
}

// Resize declares the sheet's last cell. Libraries that stream a sheet read no further.
func (e *Editor) Resize(row, column int) {
	e.do(func(f *excelize.File, sheet string) error {
		return f.SetSheetDimension(sheet, "A1:"+cell.Name(row, column))
	})
}

// Refilter makes the sheet's filter, if it has one, cover the given last cell.
func (e *Editor) Refilter(row, column int) {
	for _, name := range e.book.file.GetDefinedName() {
		if name.Name == "_xlnm._FilterDatabase" && name.Scope == e.grid.Name {
			e.do(func(f *excelize.File, sheet string) error {
				return f.AutoFilter(sheet, cell.Name(e.first-1, 0)+":"+cell.Name(row, column), nil)
			})
		}
	}
}

// PurgeStrings removes texts from the table of shared strings, where a cell's old text
// stays after the cell is cleared, and with them any others that isSecret picks.
// A text that some cell still shows stays.
func (b *Book) PurgeStrings(texts []string, isSecret func(string) bool) error {
	if b.file.SharedStrings == nil || len(texts) == 0 {
		return nil
	}
	// These cells have been counted against the limit once already.
	b.cellsRead = 0
	shown := map[string]bool{}
	for _, sheet := range b.Names() {
		rows, err := b.rows(sheet)
		if err != nil {
			return err
		}
		for _, text := range slices.Concat(rows...) {
			shown[text] = true
		}
	}
	for i, item := range b.file.SharedStrings.SI {
		if text := cell.Clean(item.String()); !shown[text] && (slices.Contains(texts, text) || isSecret(text)) {
			b.file.SharedStrings.SI[i].R = nil
			if item.T != nil {
				item.T.Val = ""
			}
		}
	}
	return nil
}

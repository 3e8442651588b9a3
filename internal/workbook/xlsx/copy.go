package xlsx

import (
	"errors"

	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// Cell is a place in a workbook. Rows and columns count from 0.
type Cell struct {
	Book        *Book
	Sheet       string
	Row, Column int
}

// AddSheet adds an empty sheet at the end.
func (b *Book) AddSheet(name string) error {
	_, err := b.file.NewSheet(name)
	return err
}

// Formula is "" for a cell that has none.
func (c Cell) Formula() string {
	formula, _ := c.Book.file.GetCellFormula(c.Sheet, cell.Name(c.Row, c.Column))
	return formula
}

// Copy gives a cell the text, type and style of another workbook's. A formula
// comes along only if it keeps its place, since its references would shift.
func (e *Editor) Copy(row, column int, from Cell, text string) {
	source := from.Book.file
	sourceName := cell.Name(from.Row, from.Column)
	kind, _ := source.GetCellType(from.Sheet, sourceName)
	e.Set(row, column, text)
	e.do(func(f *excelize.File, sheet string) error {
		name := cell.Name(row, column)
		var errs []error
		if kind == excelize.CellTypeBool {
			errs = append(errs, f.SetCellBool(sheet, name, text == "1"))
		} else if text != "" && (kind == excelize.CellTypeNumber || kind == excelize.CellTypeUnset) {
			errs = append(errs, f.SetCellDefault(sheet, name, text))
		}
		if formula := from.Formula(); formula != "" && name == sourceName {
			errs = append(errs, f.SetCellFormula(sheet, name, formula))
		}
		id, _ := source.GetCellStyle(from.Sheet, sourceName)
		if style, err := source.GetStyle(id); err == nil && id != 0 {
			id, err = f.NewStyle(style)
			errs = append(errs, err, f.SetCellStyle(sheet, name, name, id))
		}
		return errors.Join(errs...)
	})
}

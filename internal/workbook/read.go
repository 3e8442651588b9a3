// Package workbook writes an estate as a CD3-style workbook and reads one back.
//
// The work is in its sub-packages: xlsx touches the file, cell is the grammar,
// table the engine, and sheets declares the columns.
package workbook

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	"github.com/tfsync/tfsync/internal/workbook/sheets"
	"github.com/tfsync/tfsync/internal/workbook/table"
	"github.com/tfsync/tfsync/internal/workbook/xlsx"
)

// MaxFileSize is the size in bytes past which a workbook is refused.
const MaxFileSize = xlsx.MaxFileSize

// Result is what a workbook says, and Problem one finding in it.
type (
	Result  = table.Result
	Problem = table.Problem
)

// Read lays a workbook's cells over base, the estate that the workbook last
// agreed with. The difference between base and the result is the user's edits.
// Without a base, every row is new. A new resource has a plain address and no ID.
//
// The error is for a file that cannot be opened. What is wrong inside one is in
// the result's Problems.
func Read(data []byte, base *model.Estate, schemas schema.Source) (*Result, error) {
	all := sheets.All()
	book, grids, others, err := load(data, all)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	if len(grids) == 0 {
		return nil, errors.New(
			"the workbook has none of CD3's sheets, such as Compartments or VCNs: check that it is the right file")
	}
	ledger, _, err := readLedger(book)
	if err != nil {
		return nil, err
	}
	result := table.Read(table.Source{
		Sheets:  all,
		Schemas: schemas,
		Base:    base,
		Grids:   grids,
		Ledger:  ledger,
		Check:   sheets.Check,
	})
	hideTypedSecrets(result, base, schemas)
	for _, name := range others {
		grid, err := book.Grid(name)
		if err != nil {
			return nil, err
		}
		if rows := dataRows(grid); rows > 0 {
			result.Problems = append(result.Problems, unreadSheetWarning(name, rows, all))
		}
	}
	return result, nil
}

// load opens a workbook, reads the sheets that tfsync knows, and names the other visible ones.
func load(data []byte, all []*table.Sheet) (book *xlsx.Book, grids []*cell.Grid, others []string, err error) {
	if book, err = xlsx.Open(data); err != nil {
		return nil, nil, nil, err
	}
	for _, name := range book.Names() {
		if !slices.ContainsFunc(all, func(s *table.Sheet) bool { return s.Named(name) }) {
			if !book.Hidden(name) && name != table.LedgerSheet && name != listsSheet {
				others = append(others, name)
			}
			continue
		}
		grid, err := book.Grid(name)
		if err != nil {
			book.Close()
			return nil, nil, nil, fmt.Errorf("sheet %s: %w", name, err)
		}
		grids = append(grids, grid)
	}
	return book, grids, others, nil
}

func readLedger(book *xlsx.Book) (*table.Ledger, [][]string, error) {
	if !slices.Contains(book.Names(), table.LedgerSheet) {
		return nil, nil, nil
	}
	grid, err := book.Grid(table.LedgerSheet)
	if err != nil {
		return nil, nil, err
	}
	ledger, err := table.ReadLedger(grid.Rows)
	return ledger, grid.Rows, err
}

// dataRows counts the rows of a sheet that is laid out as CD3's are, with
// Region as its first header. Any other sheet is the user's own.
func dataRows(grid *cell.Grid) int {
	count, started := 0, false
	for _, row := range grid.Rows {
		switch {
		case cell.Blank(row):
		case !started:
			started = slices.ContainsFunc(row, func(text string) bool { return cell.Fold(text) == "region" })
		case table.IsEnd(row[0]):
			return count
		default:
			count++
		}
	}
	return count
}

func unreadSheetWarning(name string, rows int, all []*table.Sheet) Problem {
	p := Problem{
		Warning: true,
		Sheet:   name,
		Fix:     "write them in the code",
		Cause:   fmt.Sprintf("tfsync does not read this sheet, so its rows (%d) give no code", rows),
	}
	names := make([]string, len(all))
	for i, s := range all {
		names[i] = s.Name
	}
	if nearest, isTypo := cell.Nearest(name, names); isTypo {
		p.Fix = "the nearest sheet name is " + nearest
	}
	return p
}

// IsWritten reports whether tfsync wrote a workbook, so that its rows are tied to a folder's resources.
func IsWritten(data []byte) bool {
	book, err := xlsx.Open(data)
	if err != nil {
		return false
	}
	defer book.Close()
	return slices.Contains(book.Names(), table.LedgerSheet)
}

package workbook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	"github.com/tfsync/tfsync/internal/workbook/sheets"
	"github.com/tfsync/tfsync/internal/workbook/table"
	"github.com/tfsync/tfsync/internal/workbook/xlsx"
)

// update writes an estate into an existing workbook, cell by cell.
func update(estate *model.Estate, opts Options) ([]byte, error) {
	all := sheets.All()
	book, grids, _, err := load(opts.Into, all)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	written, oldLedger, err := readLedger(book)
	if err != nil {
		return nil, err
	}
	tables := table.Render(all, estate, opts.Schemas, grids)
	agreed := tables
	if opts.Base != nil {
		agreed = table.Render(all, opts.Base, opts.Schemas, grids)
	}
	var carrier *table.Carrier
	if opts.Edits != nil {
		carrier = table.NewCarrier(all, opts.Edits, opts.Schemas, grids, written)
	}
	pages, changed, err := updateSheets(book, tables, grids, carrier)
	if err != nil {
		return nil, err
	}
	ledger := table.LedgerRows(agreed)
	if !changed && len(pages) == 0 && slices.EqualFunc(ledger, oldLedger, slices.Equal) {
		return opts.Into, nil
	}
	own, err := generatedPages(book, estate, opts.Schemas, tables, grids)
	if err != nil {
		return nil, fmt.Errorf("writing the workbook: %w", err)
	}
	return finish(book, slices.Concat(pages, own, []xlsx.Page{ledgerPage(ledger)}))
}

// generatedPages returns the summary and the lists of names, and brings the other sheets into line with them.
func generatedPages(
	book *xlsx.Book, estate *model.Estate, schemas schema.Source, tables []*table.Table, grids []*cell.Grid,
) (pages []xlsx.Page, err error) {
	if err := addDropDowns(book, tables, grids); err != nil {
		return nil, err
	}
	hidden, err := showFilled(book, tables)
	if err != nil {
		return nil, err
	}
	nameOf := func(t *table.Table) string {
		if grid := table.GridOf(t.Sheet, grids); grid != nil {
			return grid.Name
		}
		if hasResources(t) {
			return t.Sheet.Name
		}
		return ""
	}
	if ownsSummary(book) {
		pages = append(pages, summary(estate, tables, nameOf))
	}
	lists, err := listsPage(book, estate, schemas, hidden)
	return append(pages, lists), err
}

// CheckTemplate returns the error that writing into a workbook would give.
func CheckTemplate(data []byte, schemas schema.Source) error {
	all := sheets.All()
	book, grids, _, err := load(data, all)
	if err != nil {
		return err
	}
	defer book.Close()
	for _, t := range table.Render(all, &model.Estate{}, schemas, grids) {
		if grid := table.GridOf(t.Sheet, grids); grid != nil && len(grid.Rows) > 0 && t.Locate(grid) == nil {
			return noHeaders(grid)
		}
	}
	return nil
}

func noHeaders(grid *cell.Grid) error {
	return fmt.Errorf("sheet %s has no row of headers: put it back, or rename the sheet", grid.Name)
}

// updateSheets edits the sheets that the workbook has, and returns those that it needs.
func updateSheets(
	book *xlsx.Book, tables []*table.Table, grids []*cell.Grid, carrier *table.Carrier,
) (pages []xlsx.Page, changed bool, err error) {
	var secrets []string
	for i, t := range tables {
		grid := table.GridOf(t.Sheet, grids)
		if grid == nil || len(grid.Rows) == 0 {
			if p := page(t); hasResources(t) {
				if grid != nil {
					p.Name = grid.Name
				}
				pages = append(pages, p)
			}
			continue
		}
		loc := t.Locate(grid)
		if loc == nil {
			return nil, false, noHeaders(grid)
		}
		if t.Sheet.Settings != nil {
			continue
		}
		u := sheetUpdate{Table: t, loc: loc, editor: book.Edit(grid, loc.Header+1)}
		if carrier != nil {
			u.Table, u.usersRows = carrier.Carry(i, t, grid)
		}
		u.run()
		if u.editor.Err() != nil {
			return nil, false, fmt.Errorf("writing sheet %s: %w", grid.Name, u.editor.Err())
		}
		changed = changed || u.editor.Changed()
		secrets = append(secrets, u.secrets...)
	}
	return pages, changed, book.PurgeStrings(secrets, func(text string) bool { return secret.Redact(text) != text })
}

// ownsSummary reports whether tfsync may write the summary. It may not if a sheet of the user's has that name.
func ownsSummary(book *xlsx.Book) bool {
	for _, name := range book.Names() {
		if strings.EqualFold(name, summarySheet) {
			grid, err := book.Grid(name)
			if err != nil || name != summarySheet || len(grid.Rows) == 0 || len(grid.Rows[0]) == 0 {
				return false
			}
			return strings.HasPrefix(grid.Rows[0][0], summaryTitle)
		}
	}
	return true
}

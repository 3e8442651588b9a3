package workbook

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook/sheets"
	"github.com/tfsync/tfsync/internal/workbook/table"
	"github.com/tfsync/tfsync/internal/workbook/xlsx"
)

// Options says how a workbook is written.
type Options struct {
	Schemas schema.Source
	// Into is a template, or the folder's workbook. Its rows are replaced by the
	// estate's; its other sheets, columns, notes and formatting stay.
	Into []byte
	// Base is what later reads will take as their base, if that is not the
	// estate itself: the estate may hold edits that are not in the code yet.
	Base *model.Estate
	// Edits, with Into, keeps the cells and rows that the user has edited, added
	// or removed, valid or not. They still read as edits afterwards.
	Edits *Edits
}

// Edits describes the user's edits to a workbook that is brought up to date.
type Edits = table.Edits

const (
	summarySheet = "Summary"
	summaryTitle = "tfsync workbook"
)

// Write returns the workbook of an estate. The same input gives the same bytes,
// and Into comes back as it is when nothing in it has to change.
func Write(estate *model.Estate, opts Options) ([]byte, error) {
	if opts.Into != nil {
		return update(estate, opts)
	}
	all := sheets.All()
	tables := table.Render(all, estate, opts.Schemas, nil)
	agreed := tables
	if opts.Base != nil {
		agreed = table.Render(all, opts.Base, opts.Schemas, nil)
	}
	book, err := xlsx.New(summarySheet)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	// Empty sheets are there to be filled in, but come last and are hidden.
	var pages []xlsx.Page
	var hidden []string
	for _, filled := range []bool{true, false} {
		for _, t := range tables {
			if hasResources(t) != filled {
				continue
			}
			p := page(t)
			p.Hidden = len(t.Rows) == 0
			if p.Hidden {
				hidden = append(hidden, p.Name)
			}
			pages = append(pages, p)
		}
	}
	lists, err := listsPage(book, estate, opts.Schemas, hidden)
	if err != nil {
		return nil, err
	}
	overview := summary(estate, tables, func(t *table.Table) string { return t.Sheet.Name })
	return finish(book, append(pages, overview, lists, ledgerPage(table.LedgerRows(agreed))))
}

func finish(book *xlsx.Book, pages []xlsx.Page) ([]byte, error) {
	if err := book.WritePages(pages); err != nil {
		return nil, fmt.Errorf("writing the workbook: %w", err)
	}
	return book.Bytes()
}

func ledgerPage(rows [][]string) xlsx.Page {
	return xlsx.Page{Name: table.LedgerSheet, Plain: true, Hidden: true, Rows: rows}
}

func hasResources(t *table.Table) bool { return len(t.Rows) > 0 && t.Sheet.Settings == nil }

func column(col table.Column) xlsx.Column {
	return xlsx.Column{
		Header:    col.Header,
		Choices:   col.Choices,
		List:      col.List,
		Number:    col.Number,
		Mandatory: col.Mandatory && col.Default == "",
	}
}

func idColumn() xlsx.Column { return xlsx.Column{Header: table.IDHeader, Greyed: true} }

func page(t *table.Table) xlsx.Page {
	p := xlsx.Page{Name: t.Sheet.Name, Help: t.Sheet.Help, Rows: make([][]string, len(t.Rows))}
	var listed []int
	for i, col := range t.Columns {
		if !col.Optional {
			listed = append(listed, i)
			p.Columns = append(p.Columns, column(col))
		}
	}
	if t.Sheet.Settings == nil {
		p.Columns = append(p.Columns, idColumn())
		p.Help += "\nDark headers are mandatory. Leave " + table.IDHeader + " as it is, and blank in a new row."
	}
	for r, row := range t.Rows {
		p.Rows[r] = make([]string, len(p.Columns))
		p.Rows[r][len(p.Columns)-1] = row.ID
		for c, i := range listed {
			p.Rows[r][c] = row.Cells[i]
		}
	}
	return p
}

// summary lists the sheets that have rows, and then the empty ones. NameOf returns "" for one that the workbook lacks.
func summary(estate *model.Estate, tables []*table.Table, nameOf func(*table.Table) string) xlsx.Page {
	p := xlsx.Page{
		Name:  summarySheet,
		Links: true,
		Help: fmt.Sprintf("%s, revision %s: %d resources in %s.\n"+
			"Edit the sheets, save, and run `tfsync generate` to turn the edits into code. "+
			"`tfsync validate` only checks them.\n"+
			"A sheet with 0 rows may be hidden. "+
			"To fill it in, right-click any tab and choose Unhide (Show Sheet in LibreOffice).",
			summaryTitle, table.Revision(tables), len(estate.Resources), strings.Join(estate.Regions, ", ")),
		Columns: []xlsx.Column{{Header: "Sheet"}, {Header: "Rows", Number: true}, {Header: "What it holds"}},
	}
	for _, filled := range []bool{true, false} {
		for _, t := range tables {
			if t.Sheet.Settings == nil && hasResources(t) == filled && nameOf(t) != "" {
				about, _, _ := strings.Cut(t.Sheet.Help, ". ")
				p.Rows = append(p.Rows, []string{nameOf(t), strconv.Itoa(len(t.Rows)), strings.TrimSuffix(about, ".")})
			}
		}
	}
	return p
}

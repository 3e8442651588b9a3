// Package booktest edits workbooks in tests, as a user with another program would.
package booktest

import (
	"bytes"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// T is what the package needs of a test.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Book is an open workbook whose headers are in row 2. Rows count from 1.
type Book struct {
	*excelize.File
	t T
}

// Edit opens a workbook, or for nil starts one, and returns it after the change.
func Edit(t T, data []byte, change func(b *Book)) []byte {
	t.Helper()
	b := &Book{File: excelize.NewFile(), t: t}
	if data != nil {
		var err error
		b.File, err = excelize.OpenReader(bytes.NewReader(data))
		b.Must(err)
	}
	change(b)
	buf, err := b.WriteToBuffer()
	b.Must(err)
	b.Must(b.Close())
	return buf.Bytes()
}

// Must fails the test on an error.
func (b *Book) Must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatalf("editing the workbook: %v", err)
	}
}

// Table returns a sheet's cells.
func (b *Book) Table(sheet string) [][]string {
	b.t.Helper()
	rows, err := b.GetRows(sheet)
	b.Must(err)
	return rows
}

// Fill makes a sheet from lines of cells separated by "|", the first of them the headers.
func (b *Book) Fill(sheet string, lines ...string) {
	b.t.Helper()
	_, err := b.NewSheet(sheet)
	b.Must(err)
	for r, line := range lines {
		b.Must(b.SetSheetRow(sheet, cell.Name(r+1, 0), new(strings.Split(line, "|"))))
	}
}

// Name returns the name of a row's cell under a header, which is added if the sheet lacks it.
func (b *Book) Name(sheet string, row int, header string) string {
	b.t.Helper()
	headers := b.Table(sheet)[1]
	c := slices.Index(headers, header)
	if c < 0 {
		c = len(headers)
		b.Must(b.SetCellStr(sheet, cell.Name(1, c), header))
	}
	return cell.Name(row-1, c)
}

// Row returns the first row of data that has all the given texts.
func (b *Book) Row(sheet string, texts ...string) int {
	b.t.Helper()
	for r, row := range b.Table(sheet) {
		if r > 1 && !slices.ContainsFunc(texts, func(text string) bool { return !slices.Contains(row, text) }) {
			return r + 1
		}
	}
	b.t.Fatalf("sheet %s has no row with %q", sheet, texts)
	return 0
}

// Get returns a row's cell under a header.
func (b *Book) Get(sheet string, row int, header string) string {
	b.t.Helper()
	text, err := b.GetCellValue(sheet, b.Name(sheet, row, header))
	b.Must(err)
	return text
}

// Set writes cells of a row, given as header, value, header, value.
func (b *Book) Set(sheet string, row int, pairs ...any) {
	b.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		header, _ := pair[0].(string)
		b.Must(b.SetCellValue(sheet, b.Name(sheet, row, header), pair[1]))
	}
}

// Append is Set for a new last row.
func (b *Book) Append(sheet string, pairs ...any) {
	b.t.Helper()
	b.Set(sheet, len(b.Table(sheet))+1, pairs...)
}

// Anonymize removes all that ties a workbook to a folder: the ID columns and the hidden sheet.
func (b *Book) Anonymize() {
	b.t.Helper()
	b.Must(b.DeleteSheet("tfsync"))
	for _, sheet := range b.GetSheetList() {
		rows := b.Table(sheet)
		if len(rows) < 2 {
			continue
		}
		for r, c := 1, slices.Index(rows[1], "tfsync ID"); c >= 0 && r < len(rows); r++ {
			b.Must(b.SetCellValue(sheet, cell.Name(r, c), nil))
		}
	}
}

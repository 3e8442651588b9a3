// Package xlsx is all that touches the spreadsheet file: it reads sheets as
// grids of text, and writes pages and single cells.
package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// The limits of a workbook. One of 100,000 rows takes about a fifth of each.
const (
	MaxFileSize     = 50 << 20
	maxUnpackedSize = 500 << 20
	maxCells        = 15_000_000
)

var errNotXLSX = errors.New("this is not an .xlsx workbook: open it in Excel or LibreOffice and save it as one")

// An .xls file and an encrypted workbook are both OLE files. The second names a stream "Encrypt...", in UTF-16.
const (
	oleSignature    = "\xd0\xcf\x11\xe0"
	encryptedStream = "E\x00n\x00c\x00r\x00y\x00p\x00t\x00"
)

// Book is an open workbook.
type Book struct {
	file *excelize.File
	// hasFormulasOrMerges says that some sheet has formulas or merged cells. Finding those
	// costs a second parse, which the workbooks that tfsync writes are spared.
	hasFormulasOrMerges bool
	// cellsRead counts towards maxCells.
	cellsRead int
	styles    *styles
}

// Open reads a workbook. Close it when done.
func Open(data []byte) (*Book, error) {
	if err := checkFile(data); err != nil {
		return nil, err
	}
	limits := excelize.Options{UnzipSizeLimit: maxUnpackedSize, UnzipXMLSizeLimit: maxUnpackedSize}
	f, err := excelize.OpenReader(bytes.NewReader(data), limits)
	if err != nil {
		return nil, damaged(err)
	}
	b := &Book{file: f}
	if len(f.GetSheetList()) == 0 {
		b.Close()
		return nil, errNotXLSX
	}
	f.Pkg.Range(func(name, content any) bool {
		if xml, ok := content.([]byte); ok && strings.Contains(name.(string), "sheets/") {
			b.hasFormulasOrMerges = findsFormulasOrMerges(xml)
		}
		return !b.hasFormulasOrMerges
	})
	return b, nil
}

// tallMerge finds a merged range that does not end in row 1, where the help is.
var tallMerge = regexp.MustCompile(`mergeCell ref="[A-Z0-9]+:[A-Z]+(1[0-9]|[2-9])`)

func findsFormulasOrMerges(xml []byte) bool {
	return tallMerge.Match(xml) || bytes.Contains(xml, []byte("</f>")) || bytes.Contains(xml, []byte(":f>"))
}

func damaged(err error) error {
	return fmt.Errorf(
		"the workbook is damaged (%w): open it in Excel or LibreOffice and save it again, or restore a copy", err)
}

// checkFile refuses what is no workbook, or too large, before any of it is unpacked.
func checkFile(data []byte) error {
	switch {
	case len(data) > MaxFileSize:
		return fmt.Errorf(
			"the workbook is larger than the limit of %d MB: remove pictures and unused sheets, or split it",
			MaxFileSize>>20)
	case !bytes.HasPrefix(data, []byte(oleSignature)):
	case bytes.Contains(data, []byte(encryptedStream)):
		return errors.New("the workbook is encrypted: save a copy without the password")
	default:
		return errors.New("the workbook is in the old .xls format: save it as .xlsx")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && bytes.HasPrefix(data, []byte("PK")) {
		return damaged(err)
	} else if err != nil {
		return errNotXLSX
	}
	var size uint64
	for _, f := range archive.File {
		size += min(f.UncompressedSize64, maxUnpackedSize+1)
		if size > maxUnpackedSize {
			return fmt.Errorf("the workbook unpacks to more than the limit of %d MB: remove unused sheets, or split it",
				maxUnpackedSize>>20)
		}
	}
	return nil
}

// Close removes the workbook's temporary files.
func (b *Book) Close() { _ = b.file.Close() }

// Names returns the sheets' names in order.
func (b *Book) Names() []string { return b.file.GetSheetList() }

// Hidden reports whether a sheet is hidden.
func (b *Book) Hidden(sheet string) bool {
	visible, err := b.file.GetSheetVisible(sheet)
	return err == nil && !visible
}

// Grid reads one sheet.
func (b *Book) Grid(sheet string) (*cell.Grid, error) {
	g := &cell.Grid{Name: sheet}
	g.Shown = func(row, column int) string {
		text, err := b.file.GetCellValue(sheet, cell.Name(row, column))
		if err != nil || text == "" {
			return g.Rows[row][column]
		}
		return cell.Clean(text)
	}
	var err error
	if g.Rows, err = b.rows(sheet); err != nil {
		return nil, err
	}
	if b.hasFormulasOrMerges {
		if err := errors.Join(b.calculate(g), b.fillMerged(g)); err != nil {
			return nil, damaged(err)
		}
	}
	return g, nil
}

func (b *Book) rows(sheet string) ([][]string, error) {
	it, err := b.file.Rows(sheet)
	if err != nil {
		return nil, damaged(err)
	}
	defer func() { _ = it.Close() }()
	var rows [][]string
	used := 0
	for it.Next() {
		row, err := it.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, damaged(err)
		}
		b.cellsRead += len(row)
		if b.cellsRead > maxCells {
			return nil, fmt.Errorf(
				"the workbook has more than the limit of %d cells: remove unused rows and columns, or split it",
				maxCells)
		}
		for i, text := range row {
			row[i] = cell.Clean(text)
		}
		rows = append(rows, row)
		if len(row) > 0 {
			used = len(rows)
		}
	}
	if err := it.Error(); err != nil {
		return nil, damaged(err)
	}
	return rows[:used], nil
}

// calculate fills in the formulas that were saved without a value.
func (b *Book) calculate(g *cell.Grid) error {
	g.EmptyFormulas = map[cell.Position]bool{}
	g.UnknownFormulas = map[cell.Position]bool{}
	props, err := b.file.GetAppProps()
	// Excel marks a formula whose saved value is the empty string. A library
	// marks it in the same way without having calculated it.
	trusted := err == nil &&
		(strings.HasPrefix(props.Application, "Microsoft") || strings.HasPrefix(props.Application, "LibreOffice"))
	for r, row := range g.Rows {
		unused := cell.Blank(row)
		for c, text := range row {
			if text != "" {
				continue
			}
			name := cell.Name(r, c)
			at := cell.Position{Row: r, Column: c}
			if formula, err := b.file.GetCellFormula(g.Name, name); err != nil {
				return err
			} else if formula == "" {
				continue
			}
			kind, _ := b.file.GetCellType(g.Name, name)
			saved := trusted && kind == excelize.CellTypeFormula
			// Templates have thousands of formulas in unused rows, and calculating is slow.
			if !saved || !unused {
				value, err := b.file.CalcCellValue(g.Name, name, excelize.Options{RawCellValue: true})
				g.UnknownFormulas[at] = err != nil && !saved
				if err == nil {
					row[c] = cell.Clean(value)
				}
			}
			g.EmptyFormulas[at] = row[c] == ""
		}
	}
	return nil
}

// area is a range of cells, from 0 and inclusive.
type area struct{ top, left, bottom, right int }

func (b *Book) mergedAreas(sheet string) ([]area, error) {
	ranges, err := b.file.GetMergeCells(sheet, true)
	areas := make([]area, 0, len(ranges))
	for _, m := range ranges {
		left, top, startErr := excelize.CellNameToCoordinates(m.GetStartAxis())
		right, bottom, endErr := excelize.CellNameToCoordinates(m.GetEndAxis())
		if startErr == nil && endErr == nil {
			areas = append(areas, area{top - 1, left - 1, bottom - 1, right - 1})
		}
	}
	return areas, err
}

// fillMerged gives each row of a merged range the range's value. Sideways it stays
// in the first column: that is a title or a note, not one value for many columns.
func (b *Book) fillMerged(g *cell.Grid) error {
	areas, err := b.mergedAreas(g.Name)
	for _, a := range areas {
		if a.top >= len(g.Rows) || a.left >= len(g.Rows[a.top]) {
			continue
		}
		for r := a.top + 1; r <= a.bottom && r < len(g.Rows); r++ {
			// A row with nothing else in it is still a blank row.
			if cell.Blank(g.Rows[r]) {
				continue
			}
			for len(g.Rows[r]) <= a.left {
				g.Rows[r] = append(g.Rows[r], "")
			}
			g.Rows[r][a.left] = g.Rows[a.top][a.left]
		}
	}
	return err
}

package xlsx

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// Page is a whole sheet: help in row 1, headers in row 2, then the rows.
type Page struct {
	Name, Help string
	Columns    []Column
	Rows       [][]string
	// Links says that each row's first cell names a sheet, and leads there if that is visible.
	Links bool
	// Plain pages have only Rows, unformatted.
	Plain bool
	// Hidden is for a new sheet. One that exists stays as visible as it is.
	Hidden bool

	widths []float64
}

// Column is a column of a page.
type Column struct {
	Header  string
	Choices []string
	// List names the List of the drop-down, in place of Choices.
	List string
	// Number writes the cells that are numbers as numbers.
	Number bool
	// Mandatory stresses the header, and Greyed greys the cells.
	Mandatory, Greyed bool
}

type styles struct{ help, header, mandatory, text, number, quiet, link int }

const (
	// textFormat stops an editor from turning what is typed into a date or formula.
	textFormat = 49
	darkBlue   = "1F3864"
	// spareRows is how far the drop-down lists reach below the last row.
	spareRows          = 500
	minWidth, maxWidth = 11, 56
)

// New returns a workbook whose only sheet has the given name.
func New(first string) (*Book, error) {
	f := excelize.NewFile()
	return &Book{file: f}, errors.Join(
		f.SetSheetName(f.GetSheetName(0), first),
		f.SetDocProps(&excelize.DocProperties{Creator: "tfsync"}))
}

func (b *Book) loadStyles() (*styles, error) {
	if b.styles != nil {
		return b.styles, nil
	}
	top := &excelize.Alignment{Vertical: "top", Horizontal: "left", WrapText: true}
	font := func(f excelize.Font) *excelize.Font {
		f.Family = "Calibri"
		f.Size = 11
		return &f
	}
	heading := func(fill, ink string) *excelize.Style {
		return &excelize.Style{
			Font:      font(excelize.Font{Bold: true, Color: ink}),
			Fill:      excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{fill}},
			Alignment: top,
			Border:    []excelize.Border{{Type: "right", Color: "FFFFFF", Style: 1}},
		}
	}
	s := &styles{}
	for _, entry := range []struct {
		id    *int
		style *excelize.Style
	}{
		{&s.help, &excelize.Style{Font: font(excelize.Font{Color: "404040"}), Alignment: top}},
		{&s.header, heading("D9E2F3", darkBlue)},
		{&s.mandatory, heading(darkBlue, "FFFFFF")},
		{&s.text, &excelize.Style{NumFmt: textFormat, Alignment: top}},
		{&s.number, &excelize.Style{Alignment: &excelize.Alignment{Vertical: "top", Horizontal: "right", Indent: 1}}},
		{
			&s.quiet,
			&excelize.Style{
				NumFmt:    textFormat,
				Font:      font(excelize.Font{Color: "7F7F7F"}),
				Alignment: &excelize.Alignment{Vertical: "top"},
			},
		},
		{&s.link, &excelize.Style{Font: font(excelize.Font{Color: "0563C1", Underline: "single"}), Alignment: top}},
	} {
		var err error
		if *entry.id, err = b.file.NewStyle(entry.style); err != nil {
			return nil, err
		}
	}
	b.styles = s
	return s, nil
}

func (s *styles) of(col Column) (header, body int) {
	header = s.header
	body = s.text
	if col.Mandatory {
		header = s.mandatory
	}
	if col.Number {
		body = s.number
	} else if col.Greyed {
		body = s.quiet
	}
	return header, body
}

// value is what goes into a cell: text or a true number, never a formula.
func (col Column) value(text string) any {
	if text == "" {
		return nil
	}
	// A spreadsheet keeps 15 digits.
	if col.Number && len(text) <= 15 {
		if digits, ok := cell.Number(text); ok && digits == text {
			n, _ := strconv.ParseFloat(text, 64)
			return n
		}
	}
	return text
}

// WritePages adds sheets, or replaces those of the same names. No other method
// may follow but Bytes.
func (b *Book) WritePages(pages []Page) error {
	for _, p := range pages {
		if err := b.preparePage(p); err != nil {
			return err
		}
	}
	for _, p := range pages {
		if err := b.linkSheets(p); err != nil {
			return err
		}
	}
	for _, p := range pages {
		w, err := b.file.NewStreamWriter(p.Name)
		if err == nil && !p.Plain {
			p.widths = p.columnWidths()
			err = b.writeHead(w, p)
		}
		if err == nil {
			err = b.writeRows(w, p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p Page) lastCell() string { return cell.Name(len(p.Rows)+1, len(p.Columns)-1) }

// preparePage does what a stream writer cannot.
func (b *Book) preparePage(p Page) error {
	f := b.file
	exists := slices.Contains(b.Names(), p.Name)
	if _, err := f.NewSheet(p.Name); err != nil {
		return err
	}
	// Libraries that stream a sheet read only the range that it declares.
	if len(p.Columns) > 0 {
		if err := f.SetSheetDimension(p.Name, "A1:"+p.lastCell()); err != nil {
			return err
		}
	}
	var errs []error
	if p.Hidden && !exists {
		errs = append(errs, f.SetSheetVisible(p.Name, false))
	}
	if exists || p.Plain || p.Links {
		return errors.Join(errs...)
	}
	for c, col := range p.Columns {
		errs = append(errs, b.dropDown(p.Name, col, c, 2, len(p.Rows)+spareRows))
	}
	errs = append(errs, f.AutoFilter(p.Name, "A2:"+p.lastCell(), nil))
	return errors.Join(errs...)
}

// linkSheets needs every sheet to exist, since a link to a hidden one would lead nowhere.
func (b *Book) linkSheets(p Page) error {
	if !p.Links {
		return nil
	}
	var errs []error
	for i, row := range p.Rows {
		kind := "Location"
		if b.Hidden(row[0]) {
			kind = "None"
		}
		errs = append(errs, b.file.SetCellHyperLink(p.Name, cell.Name(i+2, 0), "'"+row[0]+"'!A1", kind))
	}
	return errors.Join(errs...)
}

// headerWidth lets a header wrap onto two lines, with room for the filter's button.
func headerWidth(header string) int {
	widest := max(minWidth, (len(header)+1)/2+4)
	for word := range strings.FieldsSeq(header) {
		widest = max(widest, min(len(word), 24)+4)
	}
	return widest
}

func textWidth(line string) int { return utf8.RuneCountInString(line)*11/10 + 2 }

// columnWidths returns a width for each column that suits its cells.
func (p Page) columnWidths() []float64 {
	limit := maxWidth
	if p.Links {
		limit *= 2
	}
	widths := make([]float64, len(p.Columns))
	for c, col := range p.Columns {
		widest := headerWidth(col.Header)
		for _, row := range p.Rows {
			for line := range strings.SplitSeq(row[c], "\n") {
				widest = max(widest, textWidth(line))
			}
		}
		widths[c] = float64(min(widest, limit))
	}
	return widths
}

// rowHeight returns a row's height, or 0 for one line. Not every program fits rows by itself.
func rowHeight(cells []string, widths []float64) float64 {
	const lineHeight, mostLines = 15, 8
	most := 1
	for c, text := range cells {
		lines := 0
		for line := range strings.SplitSeq(text, "\n") {
			lines += (textWidth(line)-1)/int(widths[c]) + 1
		}
		most = max(most, lines)
	}
	if most == 1 {
		return 0
	}
	return float64(lineHeight * min(most, mostLines))
}

func (b *Book) writeHead(w *excelize.StreamWriter, p Page) error {
	s, err := b.loadStyles()
	if err != nil {
		return err
	}
	errs := []error{w.SetPanes(&excelize.Panes{Freeze: true, YSplit: 2, TopLeftCell: "A3", ActivePane: "bottomLeft"})}
	headers := make([]any, len(p.Columns))
	names := make([]string, len(p.Columns))
	helpWidth, helpEnd := 0.0, 0
	for c, col := range p.Columns {
		header, body := s.of(col)
		size := p.widths[c]
		names[c] = col.Header
		// The help spans the first columns, until they are about as wide as a window.
		if helpWidth < 120 {
			helpWidth += size
			helpEnd = c
		}
		headers[c] = excelize.Cell{StyleID: header, Value: col.Header}
		errs = append(errs, w.SetColWidth(c+1, c+1, size), w.SetColStyle(c+1, c+1, body))
	}
	lines := 0
	for line := range strings.SplitSeq(p.Help, "\n") {
		lines += len(line)/int(helpWidth) + 1
	}
	help := []any{excelize.Cell{StyleID: s.help, Value: p.Help}}
	errs = append(errs,
		w.SetRow("A1", help, excelize.RowOpts{Height: float64(15*lines + 6)}),
		w.MergeCell("A1", cell.Name(0, helpEnd)),
		w.SetRow("A2", headers, excelize.RowOpts{Height: rowHeight(names, p.widths)}))
	return errors.Join(errs...)
}

func (b *Book) writeRows(w *excelize.StreamWriter, p Page) error {
	first := 2
	if p.Plain {
		first = 0
	}
	var values []any
	for r, row := range p.Rows {
		values = values[:0]
		for c, text := range row {
			switch {
			case text == "":
				values = append(values, nil)
			case p.Plain:
				values = append(values, text)
			case p.Links && c == 0 && !b.Hidden(text):
				values = append(values, excelize.Cell{StyleID: b.styles.link, Value: text})
			default:
				_, style := b.styles.of(p.Columns[c])
				values = append(values, excelize.Cell{StyleID: style, Value: p.Columns[c].value(text)})
			}
		}
		var size excelize.RowOpts
		if !p.Plain {
			size.Height = rowHeight(row, p.widths)
		}
		if err := w.SetRow(cell.Name(first+r, 0), values, size); err != nil {
			return err
		}
	}
	return w.Flush()
}

// Bytes returns the file. The same content gives the same bytes.
func (b *Book) Bytes() ([]byte, error) {
	b.file.SetZipWriter(func(w io.Writer) excelize.ZipWriter {
		archive := zip.NewWriter(w)
		archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
			return flate.NewWriter(w, 2)
		})
		return archive
	})
	buf, err := b.file.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	// The library writes streamed sheets in no set order.
	written, err := zip.NewReader(bytes.NewReader(buf.Bytes()), int64(buf.Len()))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(written.File, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range written.File {
		if err := archive.Copy(f); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return out.Bytes(), err
}

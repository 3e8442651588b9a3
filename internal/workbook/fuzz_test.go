package workbook

import (
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	"github.com/tfsync/tfsync/internal/workbook/sheets"
	"github.com/tfsync/tfsync/internal/workbook/table"
)

// gridsOf returns the sheets with rows that a workbook of an estate would have. Row 0 holds the headers.
func gridsOf(all []*table.Sheet, estate *model.Estate) (grids []*cell.Grid) {
	for _, t := range table.Render(all, estate, schemas, nil) {
		if !hasResources(t) {
			continue
		}
		p := page(t)
		var headers []string
		for _, col := range p.Columns {
			headers = append(headers, col.Header)
		}
		grids = append(grids, newGrid(p.Name, append([][]string{headers}, p.Rows...)))
	}
	return grids
}

func newGrid(name string, rows [][]string) *cell.Grid {
	return &cell.Grid{Name: name, Rows: rows, Shown: func(row, column int) string { return rows[row][column] }}
}

// withCell returns grids in which one cell of data has another text. The numbers pick it, and wrap around.
func withCell(grids []*cell.Grid, sheet, row, column int, text string) []*cell.Grid {
	sheet %= len(grids)
	rows := slices.Clone(grids[sheet].Rows)
	row = 1 + row%(len(rows)-1)
	rows[row] = slices.Clone(rows[row])
	rows[row][column%len(rows[row])] = text
	grids = slices.Clone(grids)
	grids[sheet] = newGrid(grids[sheet].Name, rows)
	return grids
}

// FuzzCell types any text into any cell. Each problem must have a cause and a fix. An edit
// that is accepted must give an estate that refers to nothing missing, and that reads back as itself.
func FuzzCell(f *testing.F) {
	all := sheets.All()
	bases := []*model.Estate{
		sample(1, nil),
		wantNoErrors(f, read(f, typed(f, serviceRows), nil)),
		wantNoErrors(f, read(f, typed(f, trafficRows), nil)),
	}
	var written [][]*cell.Grid
	for _, base := range bases {
		written = append(written, gridsOf(all, base))
	}
	for i, text := range []string{
		"", "y", "a@b::c::1", "k=v;k=w", "10.0.0.0/8,x", "${oci_core_vcn.hub.id}", "${var.x}", "ocid1.vcn.oc1..x",
		"web [web_2]", `{"a":[1]}`, "a:80\nb:81", `\u{}`,
	} {
		f.Add(uint8(i), uint8(i), uint8(0), uint8(i), text)
	}
	readGrids := func(base *model.Estate, grids []*cell.Grid) *Result {
		return table.Read(table.Source{Sheets: all, Schemas: schemas, Base: base, Grids: grids, Check: sheets.Check})
	}
	f.Fuzz(func(t *testing.T, book, sheet, row, column uint8, text string) {
		if !utf8.ValidString(text) {
			t.Skip("a workbook holds only UTF-8")
		}
		i := int(book) % len(bases)
		grids := withCell(written[i], int(sheet), int(row), int(column), cell.Clean(text))
		for _, base := range []*model.Estate{bases[i], nil} {
			result := readGrids(base, grids)
			for _, p := range result.Problems {
				if p.Cause == "" || p.Fix == "" {
					t.Fatalf("a problem lacks its cause or fix: %v", p)
				}
			}
			if len(result.Errors()) > 0 {
				continue
			}
			estate := result.Estate
			wantNoDanglingReference(t, estate)
			wantLines(t, edits(estate, wantNoErrors(t, readGrids(estate, gridsOf(all, estate)))))
		}
	})
}

func wantNoDanglingReference(t *testing.T, estate *model.Estate) {
	t.Helper()
	resources := estate.ByAddress()
	for _, r := range estate.Resources {
		for _, to := range r.References() {
			if resources[to] == nil {
				t.Fatalf("%s refers to %s, which is not in the estate", r.Address, to)
			}
		}
	}
}

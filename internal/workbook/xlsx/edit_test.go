package xlsx

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

const testSheet = "Data"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func opened(t *testing.T, data []byte) (*Book, *cell.Grid) {
	t.Helper()
	book, err := Open(data)
	must(t, err)
	t.Cleanup(book.Close)
	grid, err := book.Grid(testSheet)
	must(t, err)
	return book, grid
}

// joined spells rows without the blank cells and rows at their ends, which a file need not hold.
func joined(rows [][]string) string {
	var lines []string
	for _, row := range rows {
		lines = append(lines, strings.TrimRight(strings.Join(row, "\t"), "\t"))
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// FuzzEditor makes the same edits to a sheet and to plain rows of text, and compares the saved file
// with those. Each byte of steps is one edit, with its kind, row and column.
func FuzzEditor(f *testing.F) {
	const firstRow = 2
	page := Page{
		Name:    testSheet,
		Help:    "Help",
		Columns: []Column{{Header: "Name", Choices: []string{"a", "b"}}, {Header: "Size", Number: true}},
		Rows:    [][]string{{"a", "1"}, {"b", "2"}, {"c", "3"}},
	}
	book, err := New(testSheet)
	must(f, err)
	defer book.Close()
	must(f, book.WritePages([]Page{page}))
	original, err := book.Bytes()
	must(f, err)

	f.Add([]byte{0, 5, 18, 3}, "=1+1")
	f.Add([]byte{16, 20, 2, 2}, "0.1")
	f.Add([]byte{1, 1, 16, 31}, "_x000D_ <b>&\x01")
	f.Add([]byte{16}, "12345678901234567")
	f.Fuzz(func(t *testing.T, steps []byte, typed string) {
		text := cell.Escape(typed)
		if !utf8.ValidString(typed) || !cell.Fits(text) {
			t.Skip("no column gives such a text")
		}
		book, grid := opened(t, original)
		want := slices.Clone(grid.Rows)
		editor := book.Edit(grid, firstRow)
		for _, step := range steps[:min(len(steps), 16)] {
			row := firstRow + int(step>>2&3)
			column := int(step >> 4 & 1)
			for len(want) <= row {
				want = append(want, []string{"", ""})
			}
			switch step & 3 {
			case 0:
				editor.SetAs(row, column, text, page.Columns[column])
				want[row][column] = text
			case 1:
				editor.Insert(row, 1)
				want = slices.Insert(want, row, []string{"", ""})
			case 2:
				editor.Remove(row)
				want = slices.Delete(want, row, row+1)
			case 3:
				editor.Set(row, column, "")
				want[row][column] = ""
			}
		}
		must(t, editor.Err())
		data, err := book.Bytes()
		must(t, err)
		saved, got := opened(t, data)
		if joined(got.Rows) != joined(want) {
			t.Fatalf("the file has %q, want %q", got.Rows, want)
		}
		if saved.hasFormulasOrMerges {
			t.Fatalf("%q became a formula", text)
		}
	})
}

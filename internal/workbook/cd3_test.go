package workbook

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
	"github.com/tfsync/tfsync/internal/workbook/table"
)

func realWorkbook(t testing.TB, name string) []byte { return booktest.CD3(t, name) }

func TestCD3Workbooks(t *testing.T) {
	for _, name := range []string{
		"design.txt", "exported.txt", "older.txt",
		"CD3-CIS-template.xlsx", "export/acme.xlsx", "older/CD3-CIS-template-v9.2.1.xlsx",
	} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			data := booktest.CD3(t, name)
			first := read(t, data, nil)
			wantNoErrors(t, first)
			if len(first.Estate.Resources) < 15 {
				t.Errorf("only %d resources were read", len(first.Estate.Resources))
			}
			// As generate does: the rows get their IDs, and then say nothing new.
			filled := write(t, first.Estate, data)
			wantSame(t, first.Estate, wantNoErrors(t, read(t, filled, first.Estate)))
			again, _ := Write(first.Estate, Options{Schemas: schema.Embedded(), Into: filled})
			if !bytes.Equal(again, filled) {
				t.Error("a second update changed the file")
			}
		})
	}
}

// The samples of a template may name what no sheet defines, but each cell must be understood.
func TestSamplesBelowTheEndAreReadOnceItIsGone(t *testing.T) {
	template := booktest.CD3(t, "blank.txt")
	if estate := wantNoErrors(t, read(t, template, nil)); len(estate.Resources) > 0 {
		t.Errorf("%d resources were read from below the end", len(estate.Resources))
	}
	result := read(t, booktest.Edit(t, template, func(b *booktest.Book) {
		for _, sheet := range b.GetSheetList() {
			if table.IsEnd(b.Get(sheet, 3, "Region")) {
				b.Set(sheet, 3, "Region", "")
			}
		}
	}), nil)
	errors := result.Errors()
	if len(errors) != 1 || !strings.HasPrefix(errors[0].Cause, "there is no backend set") {
		t.Errorf("want only the listener's backend set missing, got %v", errors)
	}
}

package workbook

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tfsync/tfsync/internal/schema"
)

// realWorkbook returns one of Oracle's workbooks, which are not part of the project.
func realWorkbook(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "..", "shared", "cd3", name))
	if err != nil {
		t.Skipf("CD3's workbooks are not at hand: %v", err)
	}
	return data
}

func TestCD3Workbooks(t *testing.T) {
	for _, name := range []string{"CD3-CIS-template.xlsx", "export/acme.xlsx", "older/CD3-CIS-template-v9.2.1.xlsx"} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			data := realWorkbook(t, name)
			first := read(t, data, nil)
			wantNoErrors(t, first)
			// As generate does: the rows get their IDs, and then say nothing new.
			filled := write(t, first.Estate, data)
			wantSame(t, first.Estate, wantNoErrors(t, read(t, filled, first.Estate)))
			if again, _ := Write(first.Estate, Options{Schemas: schema.Embedded(), Into: filled}); string(again) != string(filled) {
				t.Error("a second update changed the file")
			}
		})
	}
}

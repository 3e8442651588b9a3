package workbook

import (
	"slices"
	"testing"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

// edit opens the folder's workbook, as another program would, and saves it after the change.
func edit(bed *testbed.Bed, change func(b *booktest.Book)) {
	bed.Write("tenancy.xlsx", string(booktest.Edit(bed.T, []byte(bed.Read("tenancy.xlsx")), change)))
}

// changedFiles lists the files that differ from an earlier state of the folder.
func changedFiles(bed *testbed.Bed, before map[string]string) (names []string) {
	for name, content := range bed.Files() {
		if before[name] != content {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

package workbook

import (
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

func wantNothingToGenerate(bed *testbed.Bed) {
	bed.T.Helper()
	bed.WantUnchangedBy(func() { bed.Tfsync("generate").Want(0) })
}

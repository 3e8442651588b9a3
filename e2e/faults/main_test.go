// Package faults_test breaks the API, the provider and the run itself under an export.
package faults_test

import (
	"testing"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

// sameAsCalm fails unless a folder holds the code and lock of an undisturbed export.
func sameAsCalm(t *testing.T, bed *testbed.Bed, calm map[string]string) {
	t.Helper()
	files := bed.Files()
	for name, want := range calm {
		if name != "terraform.tfstate" && files[name] != want {
			t.Errorf("%s differs from that of an undisturbed export", name)
		}
	}
}

func calmExport(bed *testbed.Bed) map[string]string {
	calm := bed.In(bed.T.TempDir())
	calm.Tfsync("export", "--no-verify").Want(0)
	return calm.Files()
}

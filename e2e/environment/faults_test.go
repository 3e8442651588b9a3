package environment

import (
	"testing"

	"github.com/tfsync/tfsync/internal/testbed"
)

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

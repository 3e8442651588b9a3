package environment

import (
	"testing"

	"github.com/tfsync/tfsync/internal/testbed"
)

// wantSameAsUndisturbed fails unless a folder holds the code and lock of an undisturbed export.
func wantSameAsUndisturbed(t *testing.T, bed *testbed.Bed, undisturbed map[string]string) {
	t.Helper()
	files := bed.Files()
	for name, want := range undisturbed {
		if name != "terraform.tfstate" && files[name] != want {
			t.Errorf("%s differs from that of an undisturbed export", name)
		}
	}
}

func undisturbedExport(bed *testbed.Bed) map[string]string {
	undisturbed := bed.In(bed.T.TempDir())
	undisturbed.Tfsync("export", "--no-verify").Want(0)
	return undisturbed.Files()
}

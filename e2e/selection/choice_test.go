package selection

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/testbed"
)

func export(bed *testbed.Bed, args ...string) (result app.Exported) {
	bed.T.Helper()
	bed.Tfsync(append([]string{"export", "--json"}, args...)...).Want(0).JSON(&result)
	return result
}

// preview is the quickest export, by the lists alone.
func preview(bed *testbed.Bed, args ...string) app.Exported {
	bed.T.Helper()
	return export(bed, append(args, "new", "--dry-run", "--no-verify")...)
}

// addresses leaves out "oci_" and "core_".
func addresses(result app.Exported) (all []string) {
	for _, seen := range result.Resources {
		if seen.Fate == catalog.Wanted {
			all = append(all, strings.TrimPrefix(strings.TrimPrefix(seen.Address, "oci_"), "core_"))
		}
	}
	slices.Sort(all)
	return all
}

func wantAddresses(t *testing.T, result app.Exported, want string) {
	t.Helper()
	if diff := cmp.Diff(slices.Sorted(strings.FieldsSeq(want)), addresses(result)); diff != "" {
		t.Errorf("addresses (-want +got):\n%s", diff)
	}
}

func withoutTerraform(bed *testbed.Bed) *testbed.Bed {
	bare := bed.In(bed.Dir)
	bare.Setenv("PATH", bed.T.TempDir())
	return bare
}

package generated_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/testbed"
)

// checkOwned sees that Oracle's stock is not exported where only Search shows it.
func checkOwned(t *testing.T, account app.Account) {
	t.Helper()
	var fates []catalog.Fate
	for _, seen := range account.Resources {
		if seen.ID == searchedID(searchedStock) {
			fates = append(fates, seen.Fate)
		}
	}
	if !slices.Equal(fates, []catalog.Fate{catalog.Owned}) {
		t.Errorf("Oracle's protection policy is %v, want it owned", fates)
	}
}

// checkLinks sees that a child refers to its parent, where it holds that one's key or composite ID,
// and that the name of a bucket is a reference.
func checkLinks(t *testing.T, bed *testbed.Bed) {
	t.Helper()
	code := strings.Join(slices.Collect(maps.Values(bed.Files())), "\n")
	for _, reference := range []string{
		`data_asset_key += oci_datacatalog_data_asset\.\w+\.key`,
		`application_key += oci_dataintegration_workspace_application\.\w+\.key`,
		`on_premise_vantage_point_id += oci_apm_synthetics_on_premise_vantage_point\.\w+\.id`,
		`os_bucket_name += oci_objectstorage_bucket\.backups\.name`,
	} {
		if !regexp.MustCompile(reference).MatchString(code) {
			t.Errorf("the code has no %s", reference)
		}
	}
}

func searchedID(name string) string {
	return "ocid1." + strings.ToLower(name) + ".oc1.iad.aaaasearched"
}

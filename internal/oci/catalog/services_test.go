package catalog

import (
	"slices"
	"testing"
)

func TestServicesThatTheProviderMustLoad(t *testing.T) {
	cat := New()
	for name, want := range map[string][]string{
		"oci_core_vcn":           {"core"},
		"oci_functions_function": {"functions"},
		"oci_apm_apm_domain":     {"apmcontrolplane", "apm"},
		// A data source goes by its first word.
		"oci_streaming_streams": {"streaming"},
		// The table has no call for it, so all must be loaded.
		"oci_nosql_table_replica": nil,
	} {
		if got := cat.ServicesFor(name); !slices.Equal(got, want) {
			t.Errorf("%s needs %q, want %q", name, got, want)
		}
	}
}

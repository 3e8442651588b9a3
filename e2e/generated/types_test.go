package generated_test

import (
	"os/exec"
	"regexp"
	"testing"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestEveryTypeOfTheProviderIsProvenOrHasAReason(t *testing.T) {
	bed := testbed.New(t, nil)
	var listed struct {
		Types []struct {
			Type, Unsupported string
			ProvenBy          []string `json:"proven_by"`
		}
	}
	bed.Tfsync("types", "--json").Want(0).JSON(&listed)
	known := map[string]bool{}
	proven := 0
	for _, row := range listed.Types {
		known[row.Type] = true
		if len(row.ProvenBy) > 0 {
			proven++
		}
		if (len(row.ProvenBy) > 0) == (row.Unsupported != "") {
			t.Errorf("%s is proven by %q, and left out for %q", row.Type, row.ProvenBy, row.Unsupported)
		}
	}
	if proven < 600 {
		t.Errorf("only %d types are proven", proven)
	}

	cat := catalog.New()
	for _, name := range append(resourceTypes(t, bed), discoverableTypes(t, bed)...) {
		// The catalog also takes a type's old name.
		if !known[name] && cat.Type(name) == nil {
			t.Errorf("%s is neither exported nor left out", name)
		}
	}
}

func resourceTypes(t *testing.T, bed *testbed.Bed) []string {
	client := provider.New(provider.Config{Binary: testbed.Provider(t), Env: bed.Env})
	defer client.Close()
	schemas, err := client.Schemas(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return schemas.Types()
}

// discoverableTypes are those of the provider's own exporter.
func discoverableTypes(t *testing.T, bed *testbed.Bed) []string {
	cmd := exec.CommandContext(t.Context(), testbed.Provider(t), "-command=list_export_resources")
	cmd.Env = bed.Env
	cmd.Dir = bed.Dir
	run := bed.Run(cmd)
	names := regexp.MustCompile(`oci_\w+`).FindAllString(run.Stdout+run.Stderr, -1)
	if len(names) < 600 {
		t.Fatalf("the provider lists only %d types:\n%s", len(names), run)
	}
	return names
}

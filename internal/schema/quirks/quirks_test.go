package quirks

import (
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

func TestEachArgumentIsInTheProvidersSchema(t *testing.T) {
	schemas := schema.Embedded()
	for name := range arguments {
		steps := strings.Split(name, ".")
		field := schemas(steps[0]).AsField()
		for _, step := range steps[1:] {
			if field.Is(schema.List) || field.Is(schema.Set) {
				field = field.Elem
			}
			field = field.Step(step)
		}
		if field == nil {
			t.Errorf("the provider has no %s", name)
		}
	}
}

func TestRefusal(t *testing.T) {
	for _, c := range []struct {
		resourceType, path string
		before, after      any
		want               string
	}{
		{"oci_core_volume", "size_in_gbs", "100", "50", "shrink a volume"},
		{"oci_core_volume", "size_in_gbs", "50", "100", ""},
		{"oci_core_volume", "size_in_gbs", "50", nil, ""},
		{"oci_core_volume", "vpus_per_gb", "20", "10", ""},
		{"oci_core_instance", "source_details.0.boot_volume_size_in_gbs", 100.0, 50.0, "shrink a boot volume"},
		{"oci_objectstorage_bucket", "versioning", "Enabled", "Suspended", ""},
	} {
		if got := Of(c.resourceType, model.P(c.path)).Refusal(c.before, c.after); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

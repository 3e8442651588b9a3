package catalog

import (
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

func TestOriginsAndStatusesAreArguments(t *testing.T) {
	schemas := schema.Embedded()
	for _, entry := range New().Types {
		c := creationOf(entry.Name)
		for _, dotted := range append(c.origins, c.statuses...) {
			if f := schemas(entry.Name).At(model.P(dotted)); f == nil || !f.Settable() {
				t.Errorf("%s has no argument %s", entry.Name, dotted)
			}
		}
	}
}

func TestOnlyAnOriginThatNamesAnObjectIsIgnored(t *testing.T) {
	for source, want := range map[string]int{"ocid1.autonomousdatabase.oc1.iad.a": 1, "": 0} {
		d := Draft{Object: New().Type("oci_database_autonomous_database").Unlisted("", "")}
		d.Set("source_id", source)
		d.FitForCreation()
		if len(d.Ignore) != want {
			t.Errorf("with the source %q, it ignores %v", source, d.Ignore)
		}
	}
}

// In state alone, this argument would have other people's code replace the balancer.
func TestSeedReachesStateOnlyWithItsCode(t *testing.T) {
	const argument = "assigned_private_ipv4"
	var d Draft
	d.SeedForCreation(argument, "10.0.0.5")
	if got := d.StateFor(&model.Resource{Config: d.Config, Ignore: d.Ignore})[argument]; got != "10.0.0.5" {
		t.Errorf("for its own code, state has %v", got)
	}
	for _, code := range []*model.Resource{nil, {}} {
		if got := d.StateFor(code)[argument]; got != nil {
			t.Errorf("for the code %v, state has %v", code, got)
		}
	}
}

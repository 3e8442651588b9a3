// Package recorded_test exports tenancies that are made of recorded replies.
package recorded_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/testbed/sample"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

func TestMadeUpReplies(t *testing.T) {
	inBothLayouts(t, sample.Path(t, "recorded"), wantTrueValues)
}

func TestRealReplies(t *testing.T) {
	inBothLayouts(t, sample.Real(t, "recorded"), wantProvenTypes)
}

// wantProvenTypes sees that `tfsync types` claims a real recording for just the types that were exported.
func wantProvenTypes(bed *testbed.Bed, account app.Account) {
	var exported []string
	for _, seen := range account.Resources {
		if seen.Fate == catalog.Wanted {
			exported = append(exported, seen.Type)
		}
	}
	slices.Sort(exported)
	exported = slices.Compact(exported)

	var claimed []string
	for _, t := range catalog.New().Types {
		if slices.Contains(t.Proofs(), catalog.Recording) {
			claimed = append(claimed, t.Name)
		}
	}
	if !slices.Equal(claimed, exported) {
		bed.T.Errorf("the catalog's recordedTypes are %s\nwant %s", claimed, exported)
	}
	for _, name := range []string{
		"oci_dns_steering_policy", "oci_dns_steering_policy_attachment",
		"oci_health_checks_http_monitor", "oci_health_checks_ping_monitor",
	} {
		if !slices.Contains(exported, name) {
			bed.T.Errorf("no %s was exported", name)
		}
	}
}

func recordedProviderServices(more ...string) testbed.Option {
	return testbed.WithProviderServices(append(more, "apigateway", "database", "email", "streaming", "waas")...)
}

func readRecording(t *testing.T, dir string) *ocisim.Recording {
	recording, err := ocisim.ReadRecording(dir)
	if err != nil {
		t.Fatal(err)
	}
	return recording
}

func recordedBed(t *testing.T, recording *ocisim.Recording) *testbed.Bed {
	return testbed.New(t, recording.Fill, testbed.WithSim(recording.Options()), recordedProviderServices())
}

// inBothLayouts exports a recording to an empty plan. check sees the folder in the layout hcl.
func inBothLayouts(t *testing.T, dir string, check func(*testbed.Bed, app.Account)) {
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			recording := readRecording(t, dir)
			bed := recordedBed(t, recording)
			var account app.Account
			bed.Tfsync("export", "--layout", layout, "--no-verify", "--json").Want(0).JSON(&account)
			wantTrueFates(t, recording, account)
			bed.WantEmptyPlan()
			bed.Tfsync("status").Want(0)
			if unknown := bed.Sim.Unknown(); len(unknown) > 0 {
				t.Errorf("nothing served %q", unknown)
			}
			if layout == "hcl" {
				check(bed, account)
			}
		})
	}
}

// wantTrueValues looks for what an empty plan cannot show: a value that was left out or made up.
func wantTrueValues(bed *testbed.Bed, _ app.Account) {
	for _, want := range []struct{ file, has, lacks string }{
		// An old node pool has only the arguments that a later one must not have.
		{file: "oke.tf", has: `subnet_ids = \[oci_core_subnet\.trial\.id\]`},
		{file: "oke.tf", has: `quantity_per_subnet = 2`},
		{file: "oke.tf", has: `node_image_id = var\.`},
		// The provider reads a null inside a block as 0 or false. A real 0 stays.
		{file: "apigateway.tf", has: `type = "NONE"`, lacks: `timeout_in_ms`},
		{file: "network.tf", has: `oracle_bgp_peering_ip`, lacks: `vlan`},
		{file: "compute.tf", has: `min = 0`},
		{file: "dns.tf", has: `value = 0`, lacks: `default_count = 0|should_keep`},
	} {
		code := strings.Join(strings.Fields(bed.Read(want.file)), " ")
		if !regexp.MustCompile(want.has).MatchString(code) {
			bed.T.Errorf("want %s in %s: %s", want.has, want.file, code)
		}
		if want.lacks != "" && regexp.MustCompile(want.lacks).MatchString(code) {
			bed.T.Errorf("want no %s in %s: %s", want.lacks, want.file, code)
		}
	}
}

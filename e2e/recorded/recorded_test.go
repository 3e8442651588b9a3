// Package recorded_test exports tenancies that are made of recorded replies.
package recorded_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/testbed/sample"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

func TestMadeUpReplies(t *testing.T) {
	inBothLayouts(t, sample.Path(t, "recorded"), wantTrueValues)
}

func TestRealReplies(t *testing.T) {
	inBothLayouts(t, sample.Real(t, "recorded"), func(*testbed.Bed) {})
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

// inBothLayouts exports a recording to an empty plan. checkCode sees the folder in the layout hcl.
func inBothLayouts(t *testing.T, dir string, checkCode func(*testbed.Bed)) {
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
				checkCode(bed)
			}
		})
	}
}

// wantTrueValues looks for what an empty plan cannot show: a value that was left out or made up.
func wantTrueValues(bed *testbed.Bed) {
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

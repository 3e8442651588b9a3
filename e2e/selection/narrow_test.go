package selection

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// crowded adds enough compartments for Search to decide where to look.
func crowded(fixture ocisim.Fixture) ocisim.Fixture {
	return func(s *ocisim.Sim) {
		fixture(s)
		for i := range 20 {
			s.Console().Compartment(fmt.Sprint("empty-", i), "Nothing is here")
		}
	}
}

// rateLimited are the types whose published limits would take most of a test's time.
func rateLimited() []string { return []string{"kms", "oci_ons_*"} }

// A scan that spares calls must see an object and its parts just as a scan of everything does.
func TestNarrowScanOfEachTypeAgreesWithTheWhole(t *testing.T) {
	if !inOwnProcess(t) {
		return
	}
	scan := scanner(t, testbed.New(t, crowded(ocisim.Acme)))
	whole := scan()
	tried := map[*catalog.Type]bool{}
	for _, o := range whole.Objects {
		isOwn := o.OCID != "" && o.Type.Within != "{id}" && o.Type.Name != catalog.CompartmentType
		if o.Fate != catalog.Wanted || !isOwn || tried[o.Type] {
			continue
		}
		tried[o.Type] = true
		got := describe(scan(model.Choice{Name: o.OCID}).Objects)
		if diff := cmp.Diff(describe(withParts(whole, o)), got); diff != "" {
			t.Errorf("%s %q (-whole +narrow):\n%s", o.Type.Name, o.Name, diff)
		}
	}
	if len(tried) < 60 {
		t.Errorf("only %d types were tried", len(tried))
	}
}

// inOwnProcess reports whether the test has a process to itself, and otherwise runs it in one.
// Go reads the proxy's address once, so a process can scan only one simulator.
func inOwnProcess(t *testing.T) bool {
	const marker = "TESTBED_OWN_PROCESS"
	if os.Getenv(marker) != "" {
		return true
	}
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), marker+"=1")
	testbed.New(t, nil).Run(cmd).Want(0).WantOutput("--- PASS")
	return false
}

// scanner scans in this process, which takes a fraction of a command's time.
func scanner(t *testing.T, bed *testbed.Bed) func(...model.Choice) *discover.Inventory {
	for _, pair := range bed.Env {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	credentials, err := client.Load(client.SignIn{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(credentials.Close)
	api, err := client.New(credentials, 64)
	if err != nil {
		t.Fatal(err)
	}
	tenancy, err := discover.Open(t.Context(), api, nil)
	if err != nil {
		t.Fatal(err)
	}
	return func(choices ...model.Choice) *discover.Inventory {
		t.Helper()
		scope := discover.Scope{Regions: []string{credentials.StartRegion}, Resources: choices, Excludes: rateLimited()}
		inv, err := tenancy.Scan(t.Context(), catalog.New(), scope, nil)
		if err != nil {
			t.Fatal(choices, err)
		}
		return inv
	}
}

func withParts(whole *discover.Inventory, top *catalog.Object) []*catalog.Object {
	taken := map[*catalog.Object]bool{}
	var take func(*catalog.Object)
	take = func(o *catalog.Object) {
		if taken[o] {
			return
		}
		taken[o] = true
		for _, other := range whole.Objects {
			if other.OCID == top.OCID || slices.Contains(other.BelongsTo(), o.ID) ||
				slices.Contains(o.Brings(), other.ID) {
				take(other)
			}
		}
	}
	take(top)
	return slices.Collect(maps.Keys(taken))
}

// describe leaves out what gets no code in any case.
func describe(objects []*catalog.Object) (lines []string) {
	for _, o := range objects {
		if o.Fate != catalog.Owned && o.Fate != catalog.Terminated {
			lines = append(lines, fmt.Sprint(o.Type.Name, " ", o.Name, " ", o.Fate, " ", o.Fingerprint, " ", o.Facts))
		}
	}
	slices.Sort(lines)
	return lines
}

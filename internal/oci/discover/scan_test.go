package discover_test

import (
	"fmt"
	"log"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/ocisim"
)

const (
	emptyCompartments = 5
	unusedRegion      = "eu-frankfurt-1"
)

// simulator is shared, since Go reads the proxy variables once in a process. No test changes its objects.
var simulator = sync.OnceValue(func() *ocisim.Sim {
	regions := []string{ocisim.Ashburn, ocisim.Phoenix, unusedRegion}
	sim, err := ocisim.New(ocisim.Options{ShortKey: true, Regions: regions})
	if err != nil {
		log.Fatal(err)
	}
	ocisim.Acme(sim)
	for n := range emptyCompartments {
		sim.Console().Compartment(fmt.Sprint("empty", n), "Holds nothing")
	}
	return sim
})

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "discover-")
	if err != nil {
		log.Fatal(err)
	}
	credentials, err := simulator().WriteCredentials(home)
	if err != nil {
		log.Fatal(err)
	}
	env := append(ocisim.Isolate(os.Environ()), credentials...)
	os.Clearenv()
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		_ = os.Setenv(name, value)
	}
	code := m.Run()
	_ = os.RemoveAll(home)
	os.Exit(code)
}

// run is one scan, with the calls that it made.
type run struct {
	*discover.Inventory
	calls []ocisim.Call
}

type options struct {
	scope   discover.Scope
	managed discover.Managed
	// fault, if set, may fail a call.
	fault func(ocisim.Call) ocisim.Fault
}

func scan(t *testing.T, o options) run {
	t.Helper()
	credentials, err := client.Load(client.SignIn{})
	if err != nil {
		t.Fatal(err)
	}
	defer credentials.Close()
	api, err := client.New(credentials, 64)
	if err != nil {
		t.Fatal(err)
	}
	tenancy, err := discover.Open(t.Context(), api, nil)
	if err != nil {
		t.Fatal(err)
	}

	var result run
	var mu sync.Mutex
	stop := simulator().Intercept(func(call ocisim.Call) ocisim.Fault {
		mu.Lock()
		defer mu.Unlock()
		result.calls = append(result.calls, call)
		if o.fault == nil {
			return ocisim.Pass
		}
		return o.fault(call)
	})
	defer stop()

	if o.scope.Regions == nil {
		o.scope.Regions = []string{ocisim.Ashburn}
	}
	// OCI's limits for these would set the pace of the test.
	o.scope.Excludes = append(o.scope.Excludes, "oci_ons_*", "kms", "oci_identity_domains_*")
	result.Inventory, err = tenancy.ScanQuickly(t.Context(), catalog.New(), o.scope, nil, o.managed)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (r run) wanted() (objects []*catalog.Object) {
	for _, o := range r.Objects {
		if o.Fate == catalog.Wanted {
			objects = append(objects, o)
		}
	}
	return objects
}

func (r run) fingerprints() map[string]string {
	all := map[string]string{}
	for _, o := range r.wanted() {
		all[o.Type.Name+" "+o.ID] = o.Fingerprint
	}
	return all
}

// callsIn returns the operations that were called for a compartment.
func (r run) callsIn(t *testing.T, compartment string) (operations []string) {
	t.Helper()
	id, err := r.Tenancy.Find(compartment)
	if err != nil {
		t.Fatal(err)
	}
	for _, call := range r.calls {
		if call.Query.Get("compartmentId") == id {
			operations = append(operations, call.Op)
		}
	}
	return operations
}

func (r run) isWhole(resourceType string) bool {
	return r.Listed[discover.TypeIn{Type: resourceType, Region: ocisim.Ashburn}]
}

func failing(op string, status int) func(ocisim.Call) ocisim.Fault {
	return func(call ocisim.Call) ocisim.Fault {
		if call.Op == op {
			return ocisim.Fault(status)
		}
		return ocisim.Pass
	}
}

func TestQuickScanSeesWhatACompleteOneDoes(t *testing.T) {
	complete := scan(t, options{})
	quick := scan(t, options{managed: complete.wanted})

	if diff := cmp.Diff(complete.fingerprints(), quick.fingerprints()); diff != "" {
		t.Errorf("objects and fingerprints (-complete +quick):\n%s", diff)
	}
	if calls := quick.callsIn(t, "empty0"); len(calls) > 0 {
		t.Errorf("an empty compartment was listed: %q", calls)
	}
	if !complete.isWhole("oci_core_vcn") || quick.isWhole("oci_core_vcn") || !quick.Quick {
		t.Error("only the complete scan may prove that a VCN is gone")
	}
}

func TestQuickScanFindsWhatOnlySearchShows(t *testing.T) {
	quick := scan(t, options{managed: func() []*catalog.Object { return nil }})
	server := ocisim.Find[core.Instance](simulator().Console(), "web-1")
	if o := quick.ByOCID(*server.Id); o == nil || o.Fate != catalog.Wanted {
		t.Errorf("the server is %+v", o)
	}
}

func TestQuickScanIsCompleteWithoutSearch(t *testing.T) {
	quick := scan(t, options{
		scope:   discover.Scope{Types: []string{"oci_core_vcn"}},
		managed: func() []*catalog.Object { return nil },
		fault:   failing("SearchResources", http.StatusNotFound),
	})
	if quick.Quick || !quick.isWhole("oci_core_vcn") || len(quick.wanted()) == 0 {
		t.Errorf("quick: %t, with %d VCNs", quick.Quick, len(quick.wanted()))
	}
}

func TestRegionWithoutVCNIsNotAskedForItsParts(t *testing.T) {
	got := scan(t, options{scope: discover.Scope{Regions: []string{unusedRegion}}})
	calls := got.callsIn(t, "empty0")
	t.Logf("%d calls for an empty compartment", len(calls))
	if !slices.Contains(calls, "ListVcns") || slices.Contains(calls, "ListRouteTables") {
		t.Errorf("calls: %q", calls)
	}
	if !got.Listed[discover.TypeIn{Type: "oci_core_route_table", Region: unusedRegion}] {
		t.Error("the scan does not prove that there is no route table")
	}
}

func TestRefusedListProvesNoAbsence(t *testing.T) {
	got := scan(t, options{
		scope: discover.Scope{Types: []string{"oci_core_network_security_group*", "oci_core_vcn"}},
		fault: failing("ListNetworkSecurityGroups", http.StatusNotFound),
	})
	failed := map[string]bool{}
	for _, f := range got.Failures {
		failed[f.Type] = true
	}
	want := []string{"oci_core_network_security_group", "oci_core_network_security_group_security_rule"}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(failed))); diff != "" {
		t.Errorf("the types that failed:\n%s", diff)
	}
	if got.isWhole(want[0]) || got.isWhole(want[1]) || !got.isWhole("oci_core_vcn") {
		t.Errorf("listed everywhere: %v", got.Listed)
	}
}

func TestFiltersSpareCallsAndNameWhatMatchedNothing(t *testing.T) {
	got := scan(t, options{scope: discover.Scope{
		Compartments: []string{"EMPTY1"},
		Types:        []string{"core_vcn"},
		Tags:         []string{"no=such"},
	}})
	if calls := got.callsIn(t, "empty0"); len(calls) > 0 {
		t.Errorf("a compartment outside the filter was listed: %q", calls)
	}
	if diff := cmp.Diff([]string{"ListVcns"}, slices.DeleteFunc(got.callsIn(t, "empty1"), isForDomains)); diff != "" {
		t.Errorf("calls inside it:\n%s", diff)
	}
	if diff := cmp.Diff([]string{"--tag no=such"}, got.Unmatched); diff != "" {
		t.Errorf("unmatched:\n%s", diff)
	}
}

func isForDomains(op string) bool { return op == "ListAvailabilityDomains" }

func TestCheckScope(t *testing.T) {
	for _, c := range []struct {
		scope discover.Scope
		want  string
	}{
		{discover.Scope{Services: []string{" Network "}, Types: []string{"queue_*"}}, ""},
		{discover.Scope{Services: []string{"netwrok"}}, `did you mean "network"`},
		{discover.Scope{Types: []string{"oci_core_vnc"}}, "matches no supported type"},
		{discover.Scope{Types: []string{"oci_core_volume_backup"}}, "is not exported: it is a backup"},
	} {
		err := discover.CheckScope(catalog.New(), c.scope)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.scope, err, c.want)
		}
	}
}

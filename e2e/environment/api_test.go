package environment

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestRoughAPIGivesTheSameExport(t *testing.T) {
	t.Parallel()
	for name, faults := range map[string]ocisim.Faults{
		"a fifth throttled":      {Throttle: 0.2, Seed: 1},
		"5xx bursts, and resets": {Errors: 0.02, Burst: 4, Resets: 0.05, Seed: 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, ocisim.Small)
			undisturbed := undisturbedExport(bed)
			bed.Sim.SetFaults(faults)
			bed.Tfsync("export", "--no-verify").Want(0)
			wantSameAsUndisturbed(t, bed, undisturbed)
		})
	}
}

func TestHangingCallsAreMadeAgain(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	undisturbed := undisturbedExport(bed)
	// The SDK's limit holds for tfsync's own calls, and the other for the provider's.
	bed.Setenv("OCI_CUSTOM_CLIENT_TIMEOUT", "5")
	bed.Setenv("HTTP_REQUEST_TIMEOUT", "5s")
	var hung sync.Map
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		if _, again := hung.LoadOrStore(call.Op, true); !again && (call.Op == "ListSubnets" || call.Op == "GetVcn") {
			return ocisim.Hang
		}
		return ocisim.Pass
	})
	bed.Tfsync("export", "--no-verify").Want(0)
	wantSameAsUndisturbed(t, bed, undisturbed)
}

func TestDeletedBetweenListAndRead(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small)
	volume := bed.Console.CreateVolume("fleeting", 1, 50)
	var once sync.Once
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		if call.Op == "GetVolume" && strings.HasSuffix(call.Path, *volume.Id) {
			once.Do(func() { bed.Console.Purge(volume) })
		}
		return ocisim.Pass
	})
	bed.Tfsync("export").Want(0).WantOutput("1 terminated", "No changes")
	if strings.Contains(bed.Read("storage.tf"), "fleeting") {
		t.Error("the deleted volume was exported")
	}
}

// fromProvider tells the provider's calls from tfsync's own.
func fromProvider(call ocisim.Call) bool {
	return strings.Contains(call.Header.Get("User-Agent"), "TerraformProvider")
}

func TestSwallowedVNICError(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small)
	undisturbed := undisturbedExport(bed)
	var failures atomic.Int32
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		if call.Op == "GetVnic" && fromProvider(call) && failures.Add(-1) >= 0 {
			return ocisim.Fault(404)
		}
		return ocisim.Pass
	})

	failures.Store(2)
	passing := bed.In(t.TempDir())
	passing.Tfsync("export", "--no-verify").Want(0)
	wantSameAsUndisturbed(t, passing, undisturbed)

	failures.Store(1000)
	bed.Tfsync("export").Want(3).WantOutput(`oci_core_instance "web-1"`, "its primary VNIC", "No changes")
	for name, content := range bed.Files() {
		if strings.Contains(content, `resource "oci_core_instance"`) {
			t.Errorf("%s holds the instance without its VNIC", name)
		}
	}
}

func TestDeniedCompartmentIsNamed(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	vault := bed.Console.Compartment("vault", "Locked away")
	vault.CreateVCN("hidden", "10.9.0.0/16", "hidden")
	bed.Sim.Deny(vault.CompartmentID())
	bed.Tfsync("export").Want(3).WantOutput("compartment vault", "not authorised", "No changes")
	code := bed.Read("network.tf")
	if strings.Contains(code, "hidden") ||
		!strings.Contains(code, *ocisim.Find[core.Vcn](bed.Console, "main").DisplayName) {
		t.Errorf("want only the readable VCN in:\n%s", code)
	}
}

func TestFailingListIsNamed(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	app := *ocisim.Find[identity.Compartment](bed.Console, "app").Id
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		if call.Op == "ListSubnets" && call.Query.Get("compartmentId") == app {
			return ocisim.Fault(503)
		}
		return ocisim.Pass
	})
	bed.Tfsync("export", "--no-verify").Want(3).WantOutput("oci_core_subnet in compartment app", "ListSubnets: 503")
}

func TestCrowdedRulesAreListedOnce(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Generate(ocisim.ManyRules, 160, 1))
	bed.Tfsync("export", "--no-verify").Want(0)
	if calls := bed.Sim.Calls()["ListNetworkSecurityGroupSecurityRules"]; calls > 5 {
		t.Errorf("the rules were listed %d times", calls)
	}
	bed.WantEmptyPlan("-parallelism=32")
}

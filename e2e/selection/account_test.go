package selection

// These tests check that every object has a true fate, and that a run exits with 3 just when something
// that a user can put right could hide one.

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// inApp returns a console in the fixture's compartment, and its subnet.
func inApp(bed *testbed.Bed) (ocisim.Console, *core.Subnet) {
	subnet := ocisim.Find[core.Subnet](bed.Console, "web")
	return bed.Console.Beside(subnet), subnet
}

// survey exports to a spare folder, with no state and no plan.
func survey(bed *testbed.Bed, code int, args ...string) (account app.Account) {
	bed.T.Helper()
	args = append([]string{"export", "--no-verify", "--no-import", "--json"}, args...)
	bed.In(bed.T.TempDir()).Tfsync(args...).Want(code).JSON(&account)
	return account
}

// wantFate checks that an object, given by a part of its ID or by its name, is in the account once.
func wantFate(t *testing.T, account app.Account, id string, fate catalog.Fate, reason string) {
	t.Helper()
	var found []app.Seen
	for _, seen := range account.Resources {
		if strings.HasSuffix(seen.ID, id) || seen.Name == id {
			found = append(found, seen)
		}
	}
	if len(found) != 1 || found[0].Fate != fate || !strings.Contains(found[0].Reason, reason) {
		t.Errorf("want %s once, as %s with %q; got %+v", id, fate, reason, found)
	}
}

// refuse answers 404 to some calls.
func refuse(bed *testbed.Bed, pick func(ocisim.Call) bool) {
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		if pick(call) {
			return ocisim.Fault(404)
		}
		return ocisim.Pass
	})
}

// changeAfterSearch makes Search lag in the next run: the tenancy changes once Search has answered, and some lists
// wait for that. The run must not search for stacks first.
func changeAfterSearch(bed *testbed.Bed, lists []string, change func()) {
	changed := make(chan struct{})
	once := sync.OnceFunc(func() {
		change()
		close(changed)
	})
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		if call.Op == "SearchResources" {
			time.AfterFunc(time.Second, once)
		}
		if slices.Contains(lists, call.Op) {
			select {
			case <-changed:
			case <-bed.T.Context().Done():
			}
		}
		return ocisim.Pass
	})
}

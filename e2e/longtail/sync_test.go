package longtail_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/functions"
	"github.com/oracle/oci-go-sdk/v65/nosql"
	"github.com/oracle/oci-go-sdk/v65/streaming"
	"github.com/oracle/oci-go-sdk/v65/vault"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

const (
	carts   = "oci_nosql_table.carts"
	byOwner = "oci_nosql_index.by_owner"
)

// exportedTable returns a folder with the table "carts", and its index "by_owner".
func exportedTable(t *testing.T, more ...func(ocisim.Console)) (*testbed.Bed, *nosql.Table, *nosql.Index) {
	t.Parallel()
	bed := newBed(t, ocisim.Tiny)
	c := inApp(bed.Console)
	table := addTable(c, "carts")
	index := addIndex(c, table, "by_owner")
	for _, add := range more {
		add(c)
	}
	export(bed)
	return bed, table, index
}

func status(bed *testbed.Bed) testbed.Result { return bed.Tfsync("status", "--json", "--no-audit") }

func sync(bed *testbed.Bed) testbed.Result {
	return bed.Tfsync("sync", "--yes", "--json", "--no-audit", "--no-verify")
}

func TestUnchangedObjectCostsTwoCallsAndAnEditIsSeen(t *testing.T) {
	var secret *vault.Secret
	bed, table, _ := exportedTable(t, func(c ocisim.Console) {
		addStream(c, "clicks", ocisim.Add(c, &streaming.StreamPool{Name: new("DefaultPool")}))
		// The provider's list of secrets fails on this field, and Search stands in.
		secret = ocisim.Add(c, &vault.Secret{
			SecretName: new("token"), VaultId: new(c.OCID("vault")), KeyId: new(c.OCID("key")),
			LifecycleDetails: new("Rotated"),
		})
	})
	bed.Sim.ResetCalls()
	wantChanges(t, status(bed).Want(0))
	for _, read := range []string{"GetStream", "GetIndex"} {
		if n := bed.Sim.Calls()[read]; n != 2 {
			t.Errorf("status made %d calls of %s, want the provider's and one for the reply", n, read)
		}
	}
	wantSyncChangesNoFile(t, bed)

	// No summary has either of these.
	table.DdlStatement = new(strings.Replace(*table.DdlStatement, "owner STRING", "owner STRING, total LONG", 1))
	secret.SecretRules = []vault.SecretRule{vault.SecretReuseRule{IsEnforcedOnDeletedSecretVersions: new(true)}}
	bed.Console.Save(table, secret)
	wantChanges(t, sync(bed).Want(0), "changed "+carts, "changed oci_vault_secret.token")
	bed.WantEmptyPlan()
}

func TestEditThatTheProviderDoesNotReadIsSeen(t *testing.T) {
	var application *functions.Application
	bed, _, _ := exportedTable(t, func(c ocisim.Console) {
		application = ocisim.Add(c, &functions.Application{
			DisplayName: new("hooks"), SubnetIds: []string{c.OCID("subnet")},
		})
	})
	application.SecurityAttributes = webTier()
	bed.Console.Save(application)
	wantChanges(t, sync(bed).Want(0), "changed oci_functions_application.hooks")
	if code := codeOf(bed, "oci_functions_application.hooks"); !strings.Contains(code, `"shop.tier.value" = "web"`) {
		t.Errorf("the code lacks the security attribute: %s", code)
	}
	wantSyncChangesNoFile(t, bed)
	bed.WantEmptyPlan()
}

func TestClosingPlanDoesNotRefreshWhatWasJustRead(t *testing.T) {
	var streams []*streaming.Stream
	bed, _, _ := exportedTable(t, func(c ocisim.Console) {
		// The streams of the default pool are read on every run, and the others only for their fingerprints.
		pools := []*streaming.StreamPool{
			ocisim.Add(c, &streaming.StreamPool{Name: new("DefaultPool")}),
			ocisim.Add(c, &streaming.StreamPool{Name: new("own")}),
		}
		for i := range 210 {
			streams = append(streams, addStream(c, fmt.Sprint("s", i), pools[i%2]))
		}
	})
	streams[1].FreeformTags = map[string]string{"team": "data"}
	// No argument has this, so only state is out of date.
	streams[2].MessagesEndpoint = new("https://cell-2.streaming.example.com")
	streams[3].MessagesEndpoint = streams[2].MessagesEndpoint
	bed.Console.Save(streams[1], streams[2], streams[3])

	var synced struct{ Plan app.Verdict }
	bed.Tfsync("sync", "--yes", "--json", "--no-audit").Want(0).JSON(&synced)
	if synced.Plan.Scope == nil || synced.Plan.Scope.Unchanged < 207 {
		t.Fatalf("the plan covered %+v", synced.Plan.Scope)
	}
	for _, name := range []string{"s1", "s2", "s3"} {
		if !slices.Contains(synced.Plan.Scope.Refreshed, model.Address{Type: "oci_streaming_stream", Name: name}) {
			t.Errorf("%s is not among the refreshed %v", name, synced.Plan.Scope.Refreshed)
		}
	}
	bed.WantEmptyPlan()
}

func TestRecreatedAndDeleted(t *testing.T) {
	var orders *nosql.Table
	bed, table, index := exportedTable(t, func(c ocisim.Console) {
		orders = addTable(c, "orders")
		addIndex(c, orders, "by_date")
	})
	c := inApp(bed.Console)

	c.Purge(index)
	c.Delete(table)
	table = addTable(c, "carts")
	index = addIndex(c, table, "by_owner")
	wantChanges(t, sync(bed).Want(0), "recreated "+carts, "recreated "+byOwner)
	bed.WantEmptyPlan()

	c.Purge(index)
	c.Purge(orders)
	ocisim.Add(c, &staleTable{ID: orders.Id, Name: orders.Name})
	wantChanges(t, sync(bed).Want(0),
		"deleted "+byOwner, "deleted oci_nosql_table.orders", "deleted oci_nosql_index.by_date")
	bed.WantEmptyPlan()

	// Now Search gives no reason to list tables anywhere.
	c.Purge(table)
	c.Purge(ocisim.Find[staleTable](c, "orders"))
	wantChanges(t, sync(bed).Want(0), "deleted "+carts)
}

func TestRepairBindsARecreatedObject(t *testing.T) {
	bed, table, index := exportedTable(t)
	c := inApp(bed.Console)
	c.Purge(index)
	c.Purge(table)
	table = addTable(c, "carts")
	addIndex(c, table, "by_owner")
	bed.Tfsync("repair", "--yes").Want(0).WantOutput(carts, byOwner)
	if !strings.Contains(bed.Read("terraform.tfstate"), *table.Id) {
		t.Error("state lacks the new table")
	}
	bed.WantEmptyPlan()
}

func TestFailedListProvesNoAbsence(t *testing.T) {
	bed, table, index := exportedTable(t)
	c := inApp(bed.Console)

	bed.Sim.Deny(c.CompartmentID())
	if denied := status(bed).Want(3); strings.Contains(denied.Stdout, `"kind": "deleted"`) {
		t.Errorf("a denied compartment was taken for an empty one:\n%s", denied)
	}
	bed.Sim.Allow(c.CompartmentID())

	// By default the provider retries a server's error for two minutes.
	bed.Setenv("OCI_RETRY_DURATION_SECONDS", "0")
	recovered := bed.Sim.Fail("ListTables", http.StatusInternalServerError)
	status(bed).Want(3).WantOutput("oci_nosql_table", "500")
	recovered()

	bed.Sim.Fail("ListTables", http.StatusNotFound)
	addTable(c, "orders")
	wantChanges(t, sync(bed).Want(0), "new oci_nosql_table.orders")

	c.Purge(index)
	c.Purge(table)
	wantChanges(t, sync(bed).Want(3), "unknown "+carts, "unknown "+byOwner)
	if codeOf(bed, carts) == "" {
		t.Error("a table left the code although nothing could list it")
	}
}

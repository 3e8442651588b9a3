// Package generated_test proves the long-tail types, all at once, on objects that are filled from the SDK's models.
package generated_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/ocisim/generated"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

// claimed are the types that `tfsync types` says a generated object has proven.
func claimed() (names []string) {
	for _, t := range catalog.New().Types {
		if slices.Contains(t.Proofs(), catalog.Generated) {
			names = append(names, t.Name)
		}
	}
	return names
}

func newBed(t *testing.T) (*testbed.Bed, *generated.API) {
	api, err := generated.New()
	if err != nil {
		t.Fatal(err)
	}
	api.Values = values()
	// Acme has the parents that are no long-tail types.
	bed := testbed.New(t, ocisim.Acme,
		testbed.WithSim(ocisim.Options{Fallback: withSearch(api), Without: leftToGenerator()}),
		testbed.WithProviderServices(api.Packages()...),
		// The provider has other names for these than the SDK.
		testbed.WithProviderServices("apm", "meteringcomputation"))
	server := ocisim.Find[core.Instance](bed.Console, "web-1")
	api.Values["ContainerVnic.vnicId"] = *bed.Console.PrimaryVNIC(server).Id
	api.Values["LogAnalyticsObjectCollectionRule.osNamespace"] = bed.Sim.Namespace()
	api.Values["LogAnalyticsObjectCollectionRule.osBucketName"] = "backups"
	return bed, api
}

// exportAll asks for each claimed type, and wants an empty plan.
func exportAll(t *testing.T, bed *testbed.Bed) app.Account {
	t.Helper()
	args := []string{"export", "--deep", "--json", "--type", "oci_objectstorage_bucket"}
	for _, name := range claimed() {
		args = append(args, "--type", name)
	}
	var exported struct {
		app.Account
		Plan app.Verdict
	}
	run := bed.Tfsync(args...)
	run.JSON(&exported)
	if run.Code != 0 || !exported.Plan.Empty {
		checkAccount(t, exported.Account)
		t.Fatalf("export exits %d, with the plan %+v\n%s", run.Code, exported.Plan, run.Stderr)
	}
	return exported.Account
}

func TestEachTypeIsExportedEditedAndDeleted(t *testing.T) {
	t.Parallel()
	bed, api := newBed(t)
	hosts := recordHosts(bed.Sim)
	account := exportAll(t, bed)
	checkAccount(t, account)
	checkGets(t, hosts, account)
	checkImportIDs(t, bed, account)
	checkOwned(t, account)
	checkLinks(t, bed)

	api.Edit()
	synced := bed.Tfsync("sync", "--yes", "--json", "--no-verify", "--no-audit")
	checkChanges(t, synced, merge.Changed, withNothingToEdit())
	bed.WantEmptyPlan()

	api.Delete()
	previewed := bed.Tfsync("sync", "--dry-run", "--json", "--confirm-deleted", "--no-audit")
	checkChanges(t, previewed, merge.Deleted, neverProvenGone())
}

func checkAccount(t *testing.T, account app.Account) {
	t.Helper()
	found := map[string]bool{}
	for _, seen := range account.Resources {
		found[seen.Type] = found[seen.Type] || seen.Fate == catalog.Wanted
		if seen.Fate == catalog.Unsupported || seen.Fate == catalog.Unreadable {
			t.Errorf("%s is %s: %s", seen.Type, seen.Fate, seen.Reason)
		}
	}
	for _, name := range claimed() {
		if !found[name] {
			t.Errorf("no %s was exported", name)
		}
	}
	if len(account.Absent)+len(account.Unlisted) > 0 {
		t.Errorf("not listed: %+v %+v", account.Absent, account.Unlisted)
	}
}

// checkImportIDs sees that a state without a lock file leads to the same objects.
func checkImportIDs(t *testing.T, bed *testbed.Bed, account app.Account) {
	t.Helper()
	var state struct {
		Resources []struct {
			Mode, Type, Name string
			Instances        []struct{ Attributes model.Object }
		}
	}
	if err := json.Unmarshal([]byte(bed.Read("terraform.tfstate")), &state); err != nil {
		t.Fatal(err)
	}
	listed := map[string]string{}
	for _, seen := range account.Resources {
		listed[seen.Address] = seen.ID
	}
	cat := catalog.New()
	for _, r := range state.Resources {
		if r.Mode != "managed" {
			continue
		}
		want := listed[r.Type+"."+r.Name]
		if got := cat.Type(r.Type).ImportIDOf(r.Instances[0].Attributes); got != want {
			t.Errorf("the state of %s gives the import ID %s, want %s", r.Type, got, want)
		}
	}
}

// checkChanges wants a change of one kind for each type but the exceptions, and none for those.
func checkChanges(t *testing.T, run testbed.Result, kind merge.Kind, exceptions []string) {
	t.Helper()
	var result struct {
		Changes []struct {
			Kind       merge.Kind
			Type, Note string
		}
	}
	run.JSON(&result)
	if len(result.Changes) == 0 {
		t.Fatalf("nothing is %s:\n%s", kind, run)
	}
	found := map[string]bool{}
	for _, change := range result.Changes {
		found[change.Type] = found[change.Type] || change.Kind == kind
		if change.Kind != kind && !slices.Contains(exceptions, change.Type) {
			t.Errorf("%s is %s, want %s: %s", change.Type, change.Kind, kind, change.Note)
		}
	}
	for _, name := range claimed() {
		if excepted := slices.Contains(exceptions, name); found[name] == excepted {
			t.Errorf("%s: seen to be %s: %t", name, kind, found[name])
		}
	}
}

// withNothingToEdit are the types whose arguments are all enumerations and links, or name the object.
func withNothingToEdit() []string {
	return []string{
		"oci_cloud_bridge_agent_plugin",
		"oci_fusion_apps_fusion_environment_admin_user",
		"oci_golden_gate_connection_assignment",
		"oci_nosql_configuration",
		"oci_oda_oda_private_endpoint_attachment",
		"oci_optimizer_enrollment_status",
		"oci_resource_analytics_monitored_region",
	}
}

// neverProvenGone are the types of which a tenancy, or a parent that stays, has at most one. OCI's answer for none is
// also its answer to a user without the right. The provider finds an admin user whether it exists or not.
func neverProvenGone() []string {
	return []string{
		"oci_artifacts_container_configuration",
		"oci_fusion_apps_fusion_environment_admin_user",
		"oci_jms_utils_analyze_applications_configuration",
		"oci_jms_utils_subscription_acknowledgment_configuration",
		"oci_license_manager_configuration",
		"oci_log_analytics_namespace_storage_archival_config",
		"oci_mysql_heat_wave_cluster",
		"oci_nosql_configuration",
		"oci_zpr_configuration",
	}
}

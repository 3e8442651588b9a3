package selection

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/cloudguard"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/objectstorage"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func wantUnlisted(t *testing.T, account app.Account, types ...string) {
	t.Helper()
	var got []string
	for _, u := range account.Unlisted {
		got = append(got, u.Types...)
	}
	slices.Sort(got)
	got = slices.Compact(got)
	if !slices.Equal(got, types) {
		t.Errorf("unlisted are %v, want %v", got, types)
	}
}

func TestRefusedSearchIsNamed(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	bed.Sim.Fail("SearchResources", 404)
	for _, command := range []string{"export --no-verify", "status", "sync --yes --no-verify"} {
		bed.Tfsync(strings.Fields(command)...).Want(3).WantOutput("the Search service", "SearchResources: 404")
	}
	survey(bed, 0, "--service", "identity", "--type", "oci_core_vcn")
}

func TestRefusalsThatCouldHideAnObject(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	c, _ := inApp(bed)
	c.CreateBucket("plain")
	bucket := c.CreateBucket("guarded")
	c.SetLifecycle(bucket, objectstorage.ObjectLifecycleRule{
		Name: new("expire"), Action: new("DELETE"), TimeUnit: "DAYS",
	})
	c.Replicate(bucket, ocisim.Phoenix, "copy")
	c.CreateVPN("office", c.CreateDRG("hub"), ocisim.Add(c, &core.Cpe{IpAddress: new("192.0.2.1")}), "192.168.0.0/24")
	vlan := ocisim.Add(c, &core.Vlan{DisplayName: new("appliances")})
	ocisim.Add(bed.Console, &cloudguard.Configuration{Status: "ENABLED", ReportingRegion: new(ocisim.Ashburn)})

	bed.Sim.Fail("ListVlans", ocisim.NoVMware)
	refuse(bed, func(call ocisim.Call) bool {
		inOnePlace := call.Query.Get("compartmentId") == c.CompartmentID() ||
			call.Query.Get("compartmentIdInSubtree") == "true"
		switch call.Op {
		case "GetObjectLifecyclePolicy", "ListReplicationPolicies", "ListIPSecConnectionTunnels",
			"ListDomains", "ListTargets":
			return true
		case "ListLogGroups", "ListAlarms", "ListDetectorRecipes":
			return inOnePlace
		}
		return call.Op == "ListCompartments" && call.Query.Get("accessLevel") == "ANY"
	})
	account := survey(bed, 3)
	wantUnlisted(t, account,
		"oci_cloud_guard_detector_recipe", "oci_cloud_guard_target", "oci_core_ipsec_connection_tunnel_management",
		"oci_core_vlan", "oci_identity_compartment", "oci_identity_domain", "oci_identity_domains_app",
		"oci_identity_domains_app_role", "oci_identity_domains_dynamic_resource_group", "oci_identity_domains_grant",
		"oci_identity_domains_group", "oci_identity_domains_identity_provider", "oci_identity_domains_password_policy",
		"oci_identity_domains_setting", "oci_identity_domains_user", "oci_logging_log", "oci_logging_log_group",
		"oci_monitoring_alarm", "oci_objectstorage_object_lifecycle_policy", "oci_objectstorage_replication_policy")
	wantFate(t, account, *vlan.Id, catalog.Unreadable, "Search shows it")

	// A compartment that cannot be seen could hold any type.
	wantUnlisted(t, survey(bed, 3, "--type", "oci_core_vcn"), "oci_identity_compartment")
}

func TestCloudGuardThatRefusesAllIsAbsentUnlessSearchShowsIt(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	refuse(bed, func(call ocisim.Call) bool { return call.Service == "cloudguard-cp-api" })
	scope := []string{"--type", "oci_cloud_guard_target,oci_cloud_guard_detector_recipe,oci_core_vcn"}
	absent := survey(bed, 0, scope...).Absent
	if len(absent) != 1 || !strings.Contains(absent[0].Reason, "never turned on") {
		t.Errorf("absent: %+v", absent)
	}

	target := ocisim.Add(bed.Console, &cloudguard.Target{DisplayName: new("root")})
	account := survey(bed, 3, scope...)
	wantFate(t, account, *target.Id, catalog.Unreadable, "Search shows it")
	if len(account.Absent) > 0 {
		t.Errorf("absent: %+v", account.Absent)
	}
}

func TestServiceWithNoHostIsAbsent(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	bed.Console.CreateTopic("alerts", "Alerts")
	bed.Sim.RemoveHost("ocvps")
	bed.Tfsync("export", "--no-verify").Want(0).WantOutput("oci_ocvp_sddc", "no host name in this region")
	bed.Tfsync("status").Want(0)
	bed.Tfsync("sync", "--yes", "--no-verify").Want(0)

	// Search shows a topic, so here it is DNS that is wrong.
	bed.Sim.RemoveHost("notification")
	wantUnlisted(t, survey(bed, 3), "oci_ons_notification_topic")
}

func TestRateLimitedServicesAreListedEverywhere(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	var last ocisim.Console
	for i := range 60 {
		last = bed.Console.Compartment("team-"+strconv.Itoa(i), "Empty")
	}
	changeAfterSearch(bed, []string{"ListTopics", "ListVaults"}, func() {
		last.CreateTopic("pager", "Paging")
		last.CreateVault("keys", "DEFAULT")
	})

	// Subscriptions would wait for a minute, and keys for six seconds.
	var account app.Account
	result := bed.Tfsync("export", "--no-verify", "--no-import", "--json", "--take-stack", "all",
		"--exclude", "oci_ons_subscription", "--exclude", "oci_kms_key", "--exclude", "identity").Want(0)
	result.WantOutput("Waiting for OCI's limit of 10 keymanagement calls a second").JSON(&account)
	wantFate(t, account, "pager", catalog.Wanted, "")
	wantFate(t, account, "keys", catalog.Wanted, "")
}

package selection

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// fate is what a test expects of one object.
type fate struct {
	id     string
	fate   catalog.Fate
	reason string
}

func oddServers(c ocisim.Console, subnet *core.Subnet) []fate {
	server := c.Launch(ocisim.Server{Name: "public", Subnet: subnet, PublicIP: true})
	spare := c.TerminateKeepingBootVolume(c.Launch(ocisim.Server{Name: "retired", Subnet: subnet}))
	backups := c.AssignBackupPolicy(spare, c.OracleBackupPolicy("bronze"))
	gateway := c.CreateNATGateway(ocisim.Find[core.Vcn](c, "main"), "nat")
	ephemeral := ocisim.Where[core.PublicIp](c, "scope", "AVAILABILITY_DOMAIN")[0]
	target := c.CreateMountTarget(subnet, "broken")
	target.LifecycleState = "FAILED"
	c.Save(target)
	return []fate{
		{*c.BootVolumeOf(server).Id, catalog.Owned, "its instance"},
		{*spare.Id, catalog.Wanted, ""},
		{*backups.Id, catalog.Wanted, ""},
		{*c.CloneBootVolume(spare, "clone").Id, catalog.Wanted, ""},
		{*c.PrimaryVNIC(server).Id, catalog.Owned, "that it connects"},
		{*ephemeral.Id, catalog.Owned, "assigned to"},
		{*gateway.PublicIpId, catalog.Owned, "assigned to"},
		{*target.Id, catalog.Unsupported, "FAILED"},
		{target.PrivateIpIds[0], catalog.Owned, "its VNIC"},
	}
}

func oddDatabases(c ocisim.Console) (fates []fate) {
	homeOn := func(cluster *string, name string) *database.DbHome {
		return ocisim.Add(c, &database.DbHome{DisplayName: &name, VmClusterId: cluster, DbVersion: new("19.26.0.0.0")})
	}
	for name, cluster := range map[string]*string{
		"ONSITE": ocisim.Add(c, &database.VmCluster{DisplayName: new("onsite")}).Id,
		"SCALE":  ocisim.Add(c, &database.ExadbVmCluster{DisplayName: new("scale")}).Id,
	} {
		home := homeOn(cluster, name+"-home")
		db := c.CreateDatabase(home, name)
		standby := ocisim.AddUnder(c, db, &database.DataGuardAssociation{Role: "PRIMARY", PeerRole: "STANDBY"})
		fates = append(fates,
			fate{*home.Id, catalog.Wanted, ""},
			fate{*db.Id, catalog.Wanted, ""},
			fate{*c.CreatePluggableDatabase(db, "EXTRA").Id, catalog.Wanted, ""},
			fate{*standby.Id, catalog.Unsupported, "Data Guard"},
		)
	}
	stray := homeOn(new(c.OCID("futurecluster")), "stray")
	// The list of clusters is skipped where there is no rack, unless Search knows better.
	rackless := ocisim.Add(c, &database.CloudVmCluster{DisplayName: new("rackless")})
	return append(fates,
		fate{*stray.Id, catalog.Unsupported, "tfsync does not list"},
		fate{*homeOn(rackless.Id, "rackless-home").Id, catalog.Wanted, ""},
		fate{*rackless.Id, catalog.Unsupported, "no configuration plans empty"},
	)
}

func scheduledKeys(c ocisim.Console) []fate {
	vault := c.CreateVault("leaving", "DEFAULT")
	inside := c.CreateKey(vault, "inside", "AES", 32)
	vault.LifecycleState = "PENDING_DELETION"
	vault.TimeOfDeletion = &common.SDKTime{Time: time.Date(2031, time.May, 4, 12, 0, 0, 0, time.UTC)}
	key := c.CreateKey(c.CreateVault("staying", "DEFAULT"), "old", "AES", 32)
	key.LifecycleState = "SCHEDULING_DELETION"
	c.Save(vault, key)
	const dated = "scheduled for deletion on 2031-05-04, and its name is still taken"
	return []fate{
		{*vault.Id, catalog.Terminated, dated},
		{*inside.Id, catalog.Terminated, dated},
		{*key.Id, catalog.Terminated, "scheduled for deletion, and its name is still taken"},
	}
}

func refusedZone(c ocisim.Console) []fate {
	zone := c.CreateZone("_msdcs.example.com", nil)
	c.AddRecords(zone, "dc", "A", "192.0.2.1")
	return []fate{
		{*zone.Id, catalog.Unsupported, "refuses the zone name _msdcs.example.com"},
		{"dc._msdcs.example.com A", catalog.Unsupported, "refuses the zone name"},
	}
}

func TestEveryObjectHasATrueFate(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	c, subnet := inApp(bed)
	want := slices.Concat(oddServers(c, subnet), oddDatabases(c), scheduledKeys(c), refusedZone(c))

	var result struct {
		app.Account
		Plan app.Verdict
	}
	bed.Tfsync("export", "--json").Want(0).JSON(&result)
	for _, w := range want {
		wantFate(t, result.Account, w.id, w.fate, w.reason)
	}
	for _, o := range c.Objects() {
		counted := slices.ContainsFunc(result.Resources, func(seen app.Seen) bool {
			return strings.HasSuffix(seen.ID, o.Fields["id"])
		})
		if o.Kind.Search != "" && o.Fields["compartmentId"] != "" && !counted {
			t.Errorf("%s %q has no fate", o.Kind.Name, o.Name())
		}
	}
	if !result.Plan.Empty || !slices.Equal(result.OtherRegions, []string{ocisim.Phoenix}) {
		t.Errorf("the plan is %+v, and the other regions are %v", result.Plan, result.OtherRegions)
	}

	// None of it troubles a later run.
	bed.Tfsync("status").Want(0)
	bed.Tfsync("sync", "--yes", "--no-verify").Want(0)
}

func TestWhatStillExistsKeepsItsBlock(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	c, subnet := inApp(bed)
	target := c.CreateMountTarget(subnet, "files")
	c.Delete(c.CreateVault("leaving", "DEFAULT"))
	bed.Tfsync("export", "--no-verify").Want(0).
		WantOutput("other subscribed regions: "+ocisim.Phoenix, "its name is still taken", `"leaving"`)

	ocisim.Edit(c, "app", func(app *identity.Compartment) { app.LifecycleState = "DELETING" })
	c.CreateVolume("latecomer", 1, 50)
	bed.Tfsync("sync", "--yes").Want(0).WantOutput("No changes")
	if !strings.Contains(bed.Read("identity.tf"), `"app"`) || !strings.Contains(bed.Read("storage.tf"), "latecomer") {
		t.Error("a compartment in DELETING lost its block, or its contents were not listed")
	}

	target.LifecycleState = "FAILED"
	c.Save(target)
	bed.Tfsync("sync", "--yes", "--no-verify").Want(3).WantOutput("it exists in the state FAILED")
	if !strings.Contains(bed.Read("storage.tf"), `"files"`) ||
		!strings.Contains(bed.Read("terraform.tfstate"), *target.Id) {
		t.Error("a FAILED mount target was removed")
	}
}

func TestWhatOnlySearchShowsHasAFate(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	c, _ := inApp(bed)
	elsewhere := bed.Console.Compartment("elsewhere", "Out of scope").CreateVolume("far", 1, 50)
	bucket := c.CreateBucket("excluded")
	stale := c.CreateVolume("stale", 1, 50)
	changeAfterSearch(bed, []string{"ListVolumes"}, func() { c.Purge(stale) })

	account := survey(bed, 0, "--compartment", "app", "--exclude", "oci_objectstorage_bucket", "--take-stack", "all")
	wantFate(t, account, *elsewhere.Id, catalog.Filtered, "outside the chosen compartments")
	wantFate(t, account, *bucket.Id, catalog.Filtered, "outside the chosen types")
	wantFate(t, account, *stale.Id, catalog.Terminated, "no longer lists it")
}

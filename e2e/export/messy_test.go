package export

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"
	fw "github.com/oracle/oci-go-sdk/v65/networkfirewall"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMessyTenancy(t *testing.T) {
	each(t, oneHalf, messy, nil, func(bed *testbed.Bed, s setting) {
		t, c := bed.T, bed.Console
		wantCleanCode(bed)
		network := map[string]string{"hcl": "network.tf", "tfvars": "network.auto.tfvars"}[s.layout]
		if strings.Contains(bed.Read(network), "Old.") {
			t.Error("the code has some of the tags that the provider cannot read")
		}
		clone := bed.In(t.TempDir())
		for name, text := range bed.Files() {
			if name != hclgen.SecretsFile || s.layout == "hcl" {
				clone.Write(name, text)
			}
		}
		clone.WantEmptyPlan()
		lock, _ := read(bed)
		count := map[string]int{}
		for addr := range lock.Entries {
			count[addr.Type]++
		}
		for name, want := range map[string]int{
			"oci_identity_user": 1, "oci_identity_tag": 2, "oci_core_network_security_group_security_rule": 2,
			"oci_core_private_ip": 1,
			"oci_core_instance":   5, "oci_core_volume_attachment": 1, "oci_database_db_system": 3, "oci_dns_rrset": 6,
		} {
			if count[name] != want {
				t.Errorf("%d of %s, want %d", count[name], name, want)
			}
		}

		// What moves by itself is no change, not even to the lock file.
		before := bed.Files()
		ocisim.Edit(c, "source", func(v *core.Volume) { v.AutoTunedVpusPerGB = new(int64(30)) })
		nightly := ocisim.Where[database.Database](c, "dbName", "NIGHT")[0]
		nightly.LifecycleState = "BACKUP_IN_PROGRESS"
		c.Save(nightly)
		bed.Tfsync("status").Want(0)
		bed.Tfsync("generate").Want(0)
		bed.Tfsync("sync", "--yes", "--no-verify").Want(0)
		if diff := cmp.Diff(before, bed.Files()); diff != "" {
			t.Errorf("the folder changed:\n%.3000s", diff)
		}

		// A service's ports are not in its list.
		service := ocisim.Find[fw.TcpService](c, "https")
		service.PortRanges[0].MaximumPort = new(444)
		c.Save(service)
		bed.Tfsync("status").Want(2).WantOutput("maximum_port")
	})
}

// unreadable exports a tenancy, and returns why each unreadable object is so, by name.
func unreadable(bed *testbed.Bed, code int) map[string]string {
	var result app.Account
	bed.In(bed.T.TempDir()).Tfsync("export", "--no-verify", "--no-import", "--json").Want(code).JSON(&result)
	why := map[string]string{}
	for _, seen := range result.Resources {
		// What only Search shows is covered by e2e/selection.
		if seen.Fate == catalog.Unreadable && !strings.HasPrefix(seen.Reason, "Search shows it") {
			why[seen.Name] = seen.Reason
		}
	}
	return why
}

func TestSideCallsThatFail(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small)
	subnet := ocisim.Find[core.Subnet](bed.Console, "web")
	c := bed.Console.Beside(subnet)
	c.LaunchDBSystem(subnet, "orders", "VM.Standard2.1", "ORDERS")

	bed.Sim.Fail("ListVlans", ocisim.NoVMware)
	for _, op := range []string{"GetImage", "GetVolumeBackupPolicy"} {
		bed.Sim.Fail(op, 404)
	}
	unreadable(bed, 0)

	// Neither may be written with a part missing.
	bed.Sim.Fail("ListDbHomes", 404)
	c.Launch(ocisim.Server{Name: "starting", Subnet: subnet, Instance: core.Instance{LifecycleState: "PROVISIONING"}})
	why := unreadable(bed, 3)
	if len(why) != 2 || !strings.Contains(why["orders"], "ListDbHomes") ||
		!strings.Contains(why["starting"], "still PROVISIONING") {
		t.Errorf("unreadable: %q", why)
	}
}

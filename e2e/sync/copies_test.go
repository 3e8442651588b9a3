package sync

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// copies has things that were made from others, and things that no code can make.
func copies(s *ocisim.Sim) {
	ocisim.Small(s)
	c := inApp(s.Console())
	subnet := ocisim.Find[core.Subnet](c, "web")
	original := c.CreateVolume("original", 1, 50)
	clone := c.CreateVolume("clone", 1, 50)
	clone.SourceDetails = core.VolumeSourceFromVolumeDetails{Id: original.Id}
	c.Save(clone)

	c.TerminateKeepingBootVolume(c.Launch(ocisim.Server{Name: "retired", Subnet: subnet}))
	kept := c.TerminateKeepingBootVolume(c.Launch(ocisim.Server{Name: "old", Subnet: subnet}))
	c.Launch(ocisim.Server{Name: "revived", Subnet: subnet, BootVolume: kept})
	c.AssignBackupPolicy(kept, c.OracleBackupPolicy("gold"))

	ocisim.Add(c, &core.Image{
		DisplayName: new("golden"), OperatingSystem: new("Linux"), OperatingSystemVersion: new("9"),
		CreateImageAllowed: new(true),
	})
	_, db := c.LaunchDBSystem(subnet, "reserve", "VM.Standard.E4.Flex", "ORDERS")
	ocisim.AddUnder(c, db, &database.DataGuardAssociation{DatabaseId: db.Id, Role: "STANDBY", PeerRole: "PRIMARY"})
}

func TestCopiesAndWhatCannotBeMadeAgain(t *testing.T) {
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			f := folder{testbed.New(t, copies)}
			at := func(resourceType, label string) string {
				if layout == "tfvars" {
					return fmt.Sprintf("%s.this[%q]", resourceType, label)
				}
				return resourceType + "." + label
			}
			f.Tfsync("export", "--layout", layout).Want(0).WantOutput(
				at("oci_core_image", "golden")+": OCI does not say",
				at("oci_database_db_system", "reserve")+": it is a Data Guard standby",
				at("oci_core_boot_volume", "retired")+": only the launch of a server")
			f.expect("status", 0)
			refused := f.Terraform("plan", "-destroy", "-refresh=false").Want(1)
			if n := strings.Count(refused.Stderr, "Instance cannot be destroyed"); n < 3 {
				t.Errorf("prevent_destroy stopped %d destroys:\n%s", n, refused.Stderr)
			}

			c := inApp(f.Console)
			c.DeleteVolume(ocisim.Find[core.Volume](c, "original"))
			f.WantPlan("create " + at("oci_core_volume", "original"))

			c.Purge(ocisim.Find[core.BootVolume](c, "retired (Boot Volume)"))
			ocisim.Edit(c, "old (Boot Volume)", func(v *core.BootVolume) { v.SizeInGBs = new(int64(120)) })
			key := c.OCID("key")
			ocisim.Edit(c, "web-1 (Boot Volume)", func(v *core.BootVolume) { v.KmsKeyId = &key })
			f.expect("sync --yes", 0, "deleted volume.original", "deleted boot_volume.retired",
				"changed boot_volume.old", "changed instance.web_1")
			f.wantCode(`"120"`, "kms_key_id")
			f.Tfsync("forget", "--address", at("oci_core_image", "golden")).Want(0)
			f.settled()
		})
	}
}

func TestReleasedFolderStopsDependingOnAnOrigin(t *testing.T) {
	f := folder{testbed.New(t, copies)}
	f.Tfsync("export", "--no-verify", "--type", "oci_core_volume", "--type", "oci_core_image").Want(0)
	// The released version wrote neither a lifecycle block nor its record for these.
	for _, name := range []string{"storage.tf", "compute.tf"} {
		f.Write(name, regexp.MustCompile(`(?s)\n  lifecycle \{.*?\n  \}\n`).ReplaceAllString(f.Read(name), ""))
	}
	records := regexp.MustCompile(`(?s),\n      "ignore": \[.*?\n      \]|\n      "lifecycle": \{.*?\},`)
	f.Write("tfsync.lock.json", records.ReplaceAllString(f.Read("tfsync.lock.json"), ""))
	if strings.Contains(f.code()+f.Read("tfsync.lock.json"), "never replace") {
		t.Fatal("the folder still ignores the origin")
	}

	f.WantUnchangedBy(func() { f.expect("status", 0) })
	f.expect("sync --yes", 0)
	f.wantCode("prevent_destroy = true")
	f.Console.DeleteVolume(ocisim.Find[core.Volume](f.Console, "original"))
	f.WantPlan("create oci_core_volume.original")
}

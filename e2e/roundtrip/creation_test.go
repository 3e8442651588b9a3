package roundtrip_test

import (
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/dns"

	"github.com/tfsync/tfsync/e2e/roundtrip"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// unreadBack has the settings that the provider reads in another form than it creates them.
func unreadBack(s *ocisim.Sim) {
	ocisim.Small(s)
	server := ocisim.Find[core.Instance](s.Console(), "web-1")
	c := s.Console().Beside(server)

	vcn := c.CreateVCN("inside", "10.9.0.0/16", "inside")
	vcn.Ipv6PrivateCidrBlocks = []string{"fd00:1::/48"}
	c.Save(vcn)
	c.CreateZone("inside.example", ocisim.Find[dns.View](c, *c.ResolverOf(vcn).DefaultViewId))

	c.CreateFileSystem("shared")

	members := []string{*c.CreateVolume("logs", 1, 50).Id}
	group := ocisim.Add(c, &core.VolumeGroup{
		DisplayName: new("nightly"), AvailabilityDomain: server.AvailabilityDomain, VolumeIds: members,
		SourceDetails: core.VolumeGroupSourceFromVolumesDetails{VolumeIds: members},
		SizeInGBs:     new(int64(50)), SizeInMBs: new(int64(50 * 1024)), IsHydrated: new(true),
	})
	c.AssignBackupPolicy(group, c.OracleBackupPolicy("silver"))

	boot := c.CloneBootVolume(c.BootVolumeOf(server), "clone")
	c.Launch(ocisim.Server{Name: "web-2", Subnet: ocisim.Find[core.Subnet](c, "web"), BootVolume: boot})
}

func TestOneApplyCreatesWhatIsNotReadBack(t *testing.T) {
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			trip := export(t, "", unreadBack, func(*ocisim.Sim) {}, layout)
			trip.target.Apply()
			for _, difference := range roundtrip.Compare(trip.source.Sim, trip.target.Sim) {
				t.Error(difference)
			}

			// A lookup that waited for this update would replace the zone.
			ocisim.Edit(trip.target.Console, "inside", func(vcn *core.Vcn) { vcn.DisplayName = new("renamed") })
			update := map[string]string{"hcl": "oci_core_vcn.inside", "tfvars": `oci_core_vcn.this["inside"]`}
			trip.target.WantPlan("update " + update[layout])
			trip.target.Destroy("-refresh=false")
		})
	}
}

func TestEditOfAPoolsConfigurationCreatesTheNewOneFirst(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, acme)
	bed.Tfsync("export", "--no-verify", "--type=oci_core_instance_pool", "--type=oci_core_instance_configuration").
		Want(0)
	editResources(bed, func(kind, _ string, body *hclwrite.Body) {
		if kind == "oci_core_instance_configuration" {
			launch := body.FirstMatchingBlock("instance_details", nil).Body().FirstMatchingBlock("launch_details", nil)
			setRaw(launch.Body(), "shape", `"VM.Standard.E5.Flex"`)
		}
	})
	bed.Apply().WantOutput("1 added, 1 changed, 1 destroyed")
}

package roundtrip_test

import (
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

func TestApplyChangesAnExportedTenancy(t *testing.T) {
	bed := testbed.New(t, ocisim.Small)
	bed.Tfsync("export", "--no-verify").Want(0)
	bed.Replace("compute.tf", `"web-1"`, `"shop-1"`)
	bed.Replace("compute.tf", `"front"`, `"back"`)
	bed.Replace("storage.tf", `"100"`, `"200"`)
	bed.Replace("storage.tf", "oci_identity_compartment.app.id", "var.tenancy_ocid")
	bed.Replace("network.tf", `"HTTPS"`, `"TLS"`)
	bed.Apply()

	c := bed.Console
	if zone := c.PrimaryVNIC(ocisim.Find[core.Instance](c, "shop-1")).FreeformTags["zone"]; zone != "back" {
		t.Errorf("the VNIC's zone is %q", zone)
	}
	if v := ocisim.Find[core.Volume](c, "data"); *v.SizeInGBs != 200 || *v.CompartmentId != bed.Sim.TenancyID() {
		t.Errorf("the volume was not resized and moved: %v", v)
	}
	if rules := ocisim.Where[core.SecurityRule](c, "description", "TLS"); len(rules) != 1 {
		t.Errorf("%d rules have the new description", len(rules))
	}

	bed.Destroy("-refresh=false")
	if vcns := ocisim.Where[core.Vcn](c); len(vcns) > 0 {
		t.Errorf("left after the destroy: %v", vcns)
	}
	bed.Write("launch_override.tf", `resource "oci_core_instance" "web_1" { is_pv_encryption_in_transit_enabled = true }`)
	bed.Apply()
	ocisim.Find[core.Instance](c, "shop-1")
	bed.WantEmptyPlan()
}

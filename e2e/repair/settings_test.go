package repair

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

const westCode = `
terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
locals { regions = { west = "us-phoenix-1" } }

provider "oci" { config_file_profile = "WEST" }

provider "oci" {
  alias  = "by_local"
  region = local.regions["west"]
}

resource "oci_core_vcn" "a" {
  compartment_id = var.compartment_id
  display_name   = "a"
}

resource "oci_core_vcn" "b" {
  provider       = oci.by_local
  compartment_id = var.compartment_id
  display_name   = "b"
}
`

func TestRepairUnderTheFoldersOwnSettings(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	west := bed.Console.Beside(ocisim.Find[core.Vcn](bed.Console, "main")).InRegion(ocisim.Phoenix)
	a := west.CreateVCN("a", "10.1.0.0/16", "")
	b := west.CreateVCN("b", "10.2.0.0/16", "")
	config := bed.Read(bed.Home + "/.oci/config")
	bed.Write(bed.Home+"/.oci/config",
		config+strings.NewReplacer("DEFAULT", "WEST", ocisim.Ashburn, ocisim.Phoenix).Replace(config))
	bed.Write("main.tf", westCode)
	bed.Write("prod.tfvars", fmt.Sprintf("compartment_id = %q\n", west.CompartmentID()))

	t.Log("the regions are not written out, and the script must keep the variables and the workspace")
	bed.Tfsync("explain", "--", "-var-file=prod.tfvars").Want(2).
		WantOutput(*a.Id, *b.Id, "tfsync repair -- -var-file=prod.tfvars")
	bed.Tfsync("repair", "--emit", "steps.sh", "--", "-var-file", "prod.tfvars").Want(2).WantOutput("2 to bind", *a.Id)
	bed.Sh("-c", "TF_WORKSPACE=other sh steps.sh").Want(0)
	if got := entryAt(bed, "oci_core_vcn.b").Attributes["id"]; got != *b.Id {
		t.Fatalf("the state holds %v", got)
	}

	t.Log("the only namesake of a gone object is one that the next apply destroys")
	var doc model.Object
	must(t, json.Unmarshal([]byte(bed.Read("terraform.tfstate")), &doc))
	block := model.List(doc, "resources")[0].(model.Object)
	live, err := json.Marshal(model.Get(block, "instances.0"))
	must(t, err)
	model.Get(block, "instances.0").(model.Object)["deposed"] = "00000001"
	block["instances"] = append(model.List(block, "instances"),
		json.RawMessage(strings.ReplaceAll(string(live), *a.Id, west.OCID("vcn"))))
	text, err := json.Marshal(doc)
	must(t, err)
	bed.Write("terraform.tfstate", string(text))
	bed.Tfsync("repair", "--yes", "--", "-var-file=prod.tfvars").Want(2).
		WantOutput("0 bound", "is a deposed object of oci_core_vcn.a")

	t.Log("a script of another tenancy")
	bed.Write("far.sh", "terraform import oci_core_vcn.c ocid1.vcn.oc1.uk-london-1.aaaa\n")
	bed.Tfsync("import", "--script", "far.sh").Want(1).WantOutput("lies in uk-london-1, to which tenancy")

	t.Log("code in JSON syntax")
	other := bed.In("json")
	other.Write("main.tf.json", fmt.Sprintf(`{"terraform": {"required_providers": {"oci": {"source": "oracle/oci"}}},
		"resource": {"oci_core_vcn": {"v": {"compartment_id": %q, "display_name": "main"}}}}`, west.CompartmentID()))
	other.Tfsync("explain").Want(2).WantOutput("1. recreated", "JSON syntax")
}

func TestSyncExplainsWhatItWithholds(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small)
	bed.Tfsync("export", "--service", "compute", "--no-verify").Want(0)
	server := ocisim.Find[core.Instance](bed.Console, "web-1")
	bed.Replace("compute.tf", "  display_name ", "  ipxe_script = \"x\"\n  display_name ")
	now := bed.Console.Beside(server).Recreate(server, nil)
	bed.Tfsync("sync", "--yes", "--patch", "fix.patch").Want(2).WantOutput("forced at compute.tf")
	bed.Run(bed.Command("git", "apply", "fix.patch")).Want(0)
	bed.Tfsync("sync", "--yes", "--no-verify")
	if got := entryAt(bed, "oci_core_instance.web_1").Attributes["id"]; got != *now.Id {
		t.Errorf("after the patch the state holds %v", got)
	}
}

package modules

import (
	"os"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func TestWhatNoInputCanTakeIsReported(t *testing.T) {
	t.Parallel()
	e := built(t, "company")
	c := e.shop

	t.Log("without its var file, the folder would seem to destroy half of the estate")
	e.Tfsync("status").Want(1).WantOutput("-- -var-file=envs/prod.tfvars")

	t.Log("a module's constant, a value that others share, and an object without siblings")
	ocisim.Edit(c, "operators", func(p *identity.Policy) { p.Description = new("Night work") })
	ocisim.Edit(c, "web-2", func(server *core.Instance) { server.FreeformTags["company"] = "other" })
	gateway := c.CreateNATGateway(ocisim.Find[core.Vcn](c, "shop"), "nat")
	c.CreateRouteTable(ocisim.Find[core.Vcn](c, "shop"), "theirs")
	before := e.inputs()
	e.wantUnchanged("modules", func() {
		e.run("sync", "--yes").Want(2).
			WantOutput("not written", "main.tf:", `module.others["batch"]`, "--add oci_core_nat_gateway.nat")
	})
	if e.inputs() != before {
		t.Errorf("the inputs have changed: %s", e.inputs())
	}

	t.Log("they stay drift, and do not turn into edits of the user's")
	if kinds := e.status().kinds(); kinds["changed"] != 2 || kinds["new"] != 2 || len(kinds) != 2 {
		t.Error(e.run("status"))
	}

	t.Log("an object gets a block only on request, or is forgotten")
	e.run("sync", "--yes", "--add", "oci_core_nat_gateway.nta").Want(1).WantOutput("oci_core_nat_gateway.nat")
	e.run("sync", "--yes", "--add", "oci_core_nat_gateway.nat").Want(2)
	if block := e.Read("core_nat_gateway_nat.tf"); !strings.Contains(block, *gateway.VcnId) {
		t.Error(block)
	}
	e.run("forget", "--address", "oci_core_route_table.theirs").Want(0)
	if kinds := e.status().kinds(); kinds["changed"] != 2 || len(kinds) != 1 {
		t.Error(e.run("status"))
	}
	e.Apply(e.planFlags...).WantOutput("0 added, 2 changed, 0 destroyed")
	e.run("status").Want(0)
}

func TestEditsOfTheUsersStay(t *testing.T) {
	t.Parallel()
	e := built(t, "cd3")
	const values = "shop_instances.auto.tfvars"
	e.Replace(values, `ocpus           = "1"`, `ocpus           = "2"`)
	e.Replace(values, "size_in_gbs        = 50", "size_in_gbs        = 100")
	ocisim.Edit(e.shop, "web-1", func(server *core.Instance) { server.FreeformTags["owner"] = "ana" })
	ocisim.Edit(e.shop, "data", func(volume *core.Volume) { volume.SizeInGBs = new(int64(200)) })

	e.run("sync", "--yes").Want(2).WantOutput("1 conflict", "1 pending")
	e.wantInputs(`ocpus = "2"`, "size_in_gbs = 100", "ana")
	e.run("sync", "--yes", "--prefer", "cloud").Want(2)
	e.wantInputs(`ocpus = "2"`, "size_in_gbs = 200")
	e.Apply().WantOutput("0 added, 1 changed, 0 destroyed")

	t.Log("with the lock file, a refresh does not make a console change look like an edit")
	e.run("sync", "--yes").Want(0)
	ocisim.Edit(e.shop, "app", func(subnet *core.Subnet) { subnet.DisplayName = new("front") })
	e.Apply("-refresh-only")
	e.run("status").Want(2).WantOutput("1 conflict")
	e.run("sync", "--yes", "--prefer", "cloud").Want(0)
	e.wantInputs(`display_name = "front"`)
}

// The evaluator does not know that a precondition fails, or what another provider's resource does with a value.
func TestTheTrialPlanRefusesAnEdit(t *testing.T) {
	t.Parallel()
	e := built(t, "zone")
	e.Write("guards.tf", `
resource "terraform_data" "inventory" {
  input = var.instances_configuration.instances["WEB-1"].freeform_tags
}

resource "terraform_data" "budget" {
  lifecycle {
    precondition {
      condition     = try(var.instances_configuration.block_volumes.DATA.volume_size, 50) <= 100
      error_message = "Volumes over 100 GB need approval."
    }
  }
}
`)
	e.Apply()
	ocisim.Edit(e.shop, "data", func(volume *core.Volume) { volume.SizeInGBs = new(int64(200)) })
	ocisim.Edit(e.shop, "web-1", func(server *core.Instance) { server.FreeformTags["owner"] = "ana" })
	ocisim.Edit(e.shop, "app", func(subnet *core.Subnet) { subnet.DisplayName = new("front") })

	e.run("sync", "--yes", "--no-verify").Want(2).WantOutput("need approval", "terraform_data.inventory")
	e.wantInputs(`"display_name": "front"`, "!200", "!ana")
}

func TestWhatWasNotComparedIsNamed(t *testing.T) {
	t.Parallel()
	e := built(t, "zone")
	e.Write("stamp.tf", `resource "terraform_data" "stamp" { input = "one" }`+"\n")
	e.Apply()
	e.Replace("stamp.tf", "one", "two")
	unverified := e.run("status", "--no-verify").Want(0).WantOutput("terraform_data.stamp")
	if strings.Contains(unverified.Stdout, "agree") {
		t.Error(unverified)
	}
	e.run("status").Want(2).WantOutput("plans to update terraform_data.stamp")
}

func TestSecretsStayOutOfInputsAndReports(t *testing.T) {
	t.Parallel()
	const password = "Hunter2-Hunter2"
	e := newEstate(t)
	e.Write("main.tf", providerBlock+`
provider "oci" { region = "us-ashburn-1" }
variable "compartment_id" {}
variable "tags" {}
resource "oci_core_vcn" "shop" {
  compartment_id = var.compartment_id
  display_name   = "shop"
  cidr_blocks    = ["10.0.0.0/16"]
  freeform_tags  = var.tags
}
`)
	e.Write("terraform.tfvars", "tags = { team = \"shop\" }\n")
	e.Init()
	e.Apply()
	ocisim.Edit(e.shop, "shop", func(vcn *core.Vcn) { vcn.FreeformTags["db_password"] = password })
	results := e.run("status", "--html", "drift.html").Want(2).String()
	results += e.run("status", "--json").String()
	results += e.run("sync", "--yes").Want(2).String()
	files := e.Files()
	files["the output"] = results
	for name, text := range files {
		if strings.Contains(text, password) && !strings.Contains(name, "tfstate") {
			t.Errorf("%s holds the secret: %s", name, text)
		}
	}
}

func TestAnInstalledModuleIsNeverEdited(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	e.top.In("library").CopySample("modules/company/modules/access")
	e.top.In("library").Sh("-c",
		"git init -q . && git add . && git -c user.name=test -c user.email=test@example.com commit -qm module").Want(0)
	e.Write("main.tf", providerBlock+`
provider "oci" { region = "us-ashburn-1" }
variable "compartment_id" {}
module "access" {
  source         = "git::file://`+e.top.Path("library")+`"
  compartment_id = var.compartment_id
  group          = "Operators"
  grants         = ["read all-resources"]
}
`)
	e.Init()
	e.Apply()
	ocisim.Edit(e.shop, "operators", func(p *identity.Policy) {
		p.Description = new("Night work")
		p.Statements = append(p.Statements, "Allow group Operators to use instances in compartment shop")
	})

	t.Log("in a fresh checkout, status installs the module somewhere else")
	if err := os.RemoveAll(e.Path(".terraform")); err != nil {
		t.Fatal(err)
	}
	e.run("status").Want(2).WantOutput("Night work")
	if _, err := os.Stat(e.Path(".terraform")); err == nil {
		t.Error("status has run init in the folder")
	}
	e.run("sync", "--yes").Want(2).
		WantOutput("not written", "main.tf:10", "1 is risky", "would undo what was not written")
	e.wantInputs(`["read all-resources", "use instances"]`)
	if installed := e.Read(".terraform/modules/access/main.tf"); installed != e.top.Read("library/main.tf") {
		t.Error(installed)
	}
}

func TestCodeOnlySyncLeavesStateToTheMerge(t *testing.T) {
	t.Parallel()
	e := built(t, "cd3")
	e.changeInConsole()
	stored := e.Read("terraform.tfstate")
	e.run("sync", "--yes", "--code-only").Want(0).
		WantOutput("2 wait in imports.tf", "run `tfsync import` before any apply")
	if e.Read("terraform.tfstate") != stored {
		t.Error("state was written")
	}
	e.run("import").Want(0).WantOutput("2 bound")
	if _, remains := e.Files()["imports.tf"]; remains {
		t.Error("imports.tf remains")
	}
	e.WantEmptyPlan()
	e.run("sync", "--yes").Want(0)
	e.run("status", "--no-verify").Want(0)
}

func TestASharedStateGetsOnlyWhatOldCodeCanBear(t *testing.T) {
	t.Parallel()
	e := built(t, "company")
	e.Write("backend.tf", "terraform {\n  backend \"local\" {\n    path = \"../shared.tfstate\"\n  }\n}\n")
	e.Terraform("init", "-migrate-state", "-force-copy").Want(0)
	e.shop.AllowTCP(e.group(), "10.0.0.0/16", 9090, "metrics")
	e.shop.Delete(e.rule("console"))
	ocisim.Edit(e.shop, "data", func(volume *core.Volume) { volume.SizeInGBs = new(int64(200)) })

	t.Log("the new rule waits for the merge, and the deleted one would renumber another")
	e.run("sync", "--yes").Want(2).WantOutput("1 wait in imports.tf", "not written")
	e.wantInputs("metrics", "8080", "data_size = 200")
	if strings.Contains(e.top.Read("shared.tfstate"), "metrics") {
		t.Error("a checkout with the old code would destroy the new rule")
	}
	e.wantUnchanged("root", func() { e.run("sync", "--yes").Want(2) })
	e.Apply(e.planFlags...).WantOutput("1 imported, 1 added, 0 changed, 0 destroyed")
	e.run("status").Want(0)
}

func TestLookupsFollowARename(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	e.Write("main.tf", providerBlock+shopNetwork)
	e.Init()
	e.Apply()
	e.Write("terraform.tfvars", "groups = {\n  web = { vcn_name = \"shop\" },\n}\n")
	e.Write("groups.tf", `
variable "groups" {}

data "oci_core_vcns" "named" {
  for_each       = var.groups
  compartment_id = var.compartment_id
  display_name   = each.value.vcn_name
}

resource "oci_core_network_security_group" "this" {
  for_each       = var.groups
  compartment_id = var.compartment_id
  vcn_id         = data.oci_core_vcns.named[each.key].virtual_networks[0].id
  display_name   = each.key
}

resource "oci_core_subnet" "this" {
  for_each       = var.subnets
  compartment_id = var.compartment_id
  vcn_id         = oci_core_vcn.shop.id
  display_name   = each.key
  cidr_block     = each.value
}

resource "oci_core_route_table_attachment" "this" {
  for_each       = oci_core_subnet.this
  subnet_id      = each.value.id
  route_table_id = oci_core_vcn.shop.default_route_table_id
}

variable "subnets" {
  default = { app = "10.0.1.0/24", old = "10.0.2.0/24" }
}
`)
	e.Apply()
	vcn := ocisim.Edit(e.shop, "shop", func(vcn *core.Vcn) { vcn.DisplayName = new("store") })
	e.shop.CreateNSG(vcn, "jobs")
	e.shop.Delete(ocisim.Find[core.Subnet](e.shop, "old"))

	e.run("sync", "--yes").Want(0).WantOutput(`gone with oci_core_subnet.this["old"]`, "No changes")
	e.wantInputs(`web = { vcn_name = "store" }, jobs = { vcn_name = "store" }, }`, `!"shop" }`, "!old =")
}

func TestAfterAnImportTheCloudMayBePreferred(t *testing.T) {
	t.Parallel()
	e := newEstate(t)
	vcn := e.shop.CreateVCN("shop", "10.0.0.0/16", "")
	vcn.FreeformTags = map[string]string{"team": "web", "owner": "ana"}
	e.shop.Save(vcn)
	tagged := strings.Replace(shopNetwork, "  cidr_blocks", "  freeform_tags  = { team = \"db\" }\n  cidr_blocks", 1)
	e.Write("main.tf", providerBlock+tagged)
	e.run("import", "--bind", "oci_core_vcn.shop="+*vcn.Id).Want(0)

	e.run("status").Want(2).WantOutput("1 conflict")
	e.run("sync", "--yes", "--prefer", "cloud").Want(0).WantOutput("No changes")
	e.wantInputs(`{ team = "web", owner = "ana" }`)
}

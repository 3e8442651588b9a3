package sync

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/dns"
	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// cut takes a resource's block out of a file, and returns it.
func (f folder) cut(file, resourceType, name string) string {
	f.T.Helper()
	pattern := regexp.MustCompile(`(?s)resource "` + resourceType + `" "` + name + `" \{.*?\n\}\n`)
	block := pattern.FindString(f.Read(file))
	if block == "" {
		f.T.Fatalf("%s has no %s.%s", file, resourceType, name)
	}
	f.Replace(file, block, "")
	return block
}

func TestRefactoringIsNoDifference(t *testing.T) {
	f := exported(t, ocisim.Small, "terraform")
	c := f.Console

	t.Log("spellings that the provider takes for the same value, and a count that moves an address unasked")
	f.set("compute.tf", "source_type", `"image"`, `"IMAGE"`)
	f.set("network.tf", "dns_label", `"web"`, `"WEB"`)
	f.set("network.tf", "enabled", "true", "true\n  count = 1")
	f.Replace("network.tf", "oci_core_internet_gateway.internet.id", "oci_core_internet_gateway.internet[0].id")
	f.wantOtherDifference("oci_core_internet_gateway.internet[0]")
	f.expect("sync --yes", 0)
	f.expect("status", 0)

	t.Log("the state holds what a sync on another branch added")
	branch := f.Files()
	logs := c.Beside(ocisim.Find[core.Vcn](c, "main")).CreateVolume("logs", 1, 50)
	f.expect("sync --yes", 0, "new volume.logs")
	for _, name := range []string{"storage.tf", "tfsync.lock.json", "tenancy.xlsx", "import.sh"} {
		f.Write(name, branch[name])
	}
	if note := f.expect("status", 2, "pending volume.logs")[0].Note; !strings.Contains(note, "destroys") {
		t.Errorf("status says %q", note)
	}
	c.DeleteVolume(logs)
	f.Terraform("state", "rm", "oci_core_volume.logs").Want(0)

	t.Log("a block moves into a module, and another is released")
	const attachment, assignment = "oci_core_volume_attachment", "oci_core_volume_backup_policy_assignment"
	toVariables := strings.NewReplacer(
		"oci_core_instance.web_1.id", "var.server", "oci_core_volume.data.id", "var.volume")
	moved := toVariables.Replace(f.cut("storage.tf", attachment, "web_1_data"))
	f.cut("storage.tf", assignment, "data")
	f.Write("disk/main.tf", moved+`
variable "server" {}
variable "volume" {}
terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}
`)
	f.Write("mine.tf", `module "disk" {
  source = "./disk"
  server = oci_core_instance.web_1.id
  volume = oci_core_volume.data.id
}
moved {
  from = `+attachment+`.web_1_data
  to   = module.disk.`+attachment+`.web_1_data
}
removed {
  from = `+assignment+`.data
  lifecycle {
    destroy = false
  }
}
`)
	f.Terraform("get").Want(0)
	ocisim.Edit(c, "internet", func(g *core.InternetGateway) { g.IsEnabled = new(false) })
	if all := f.run(0, "sync", "--yes"); len(all) != 1 || all[0].Address != "oci_core_internet_gateway.internet[0]" {
		t.Errorf("sync says %+v", all)
	}
	f.Terraform("apply", "-auto-approve").Want(0).WantOutput("0 added, 0 changed, 0 destroyed")
	f.WantUnchangedBy(func() { f.expect("sync --yes", 0) })
}

func TestWindowsFilesAndAListThatEmpties(t *testing.T) {
	f := exported(t, ocisim.Tiny, "terraform", "--layout", "tfvars")
	vcn := ocisim.Find[core.Vcn](f.Console, "main")
	c := f.Console.Beside(vcn)
	for name, content := range f.Files() {
		if name != "tenancy.xlsx" && name != "terraform.tfstate" {
			f.Write(name, "\ufeff"+strings.ReplaceAll(content, "\n", "\r\n"))
		}
	}
	f.WantUnchangedBy(func() { f.expect("sync --yes", 0) })

	resolver := c.ResolverOf(vcn)
	view := ocisim.Add(c, &dns.View{DisplayName: new("inside")})
	resolver.AttachedViews = []dns.AttachedView{{ViewId: view.Id}}
	c.Save(resolver)
	f.expect("sync --yes", 0, "new dns_resolver.main", "new dns_view.inside")
	if !strings.Contains(f.Read("import.sh"), *view.Id) {
		t.Error("import.sh was left behind")
	}
	resolver.AttachedViews = []dns.AttachedView{}
	c.Save(resolver)
	must(t, os.Remove(f.Path("terraform.tfstate")))
	f.run(0, "sync", "--yes").get(t, "changed dns_resolver.main")
	f.settled()
}

func TestImportBlockAndEditsOnThreeSides(t *testing.T) {
	f := exported(t, ocisim.Tiny, "terraform")
	vcn := ocisim.Find[core.Vcn](f.Console, "main")
	gateway := f.Console.Beside(vcn).CreateNATGateway(vcn, "made by hand")
	f.Write("mine.tf", `import {
  to = oci_core_nat_gateway.out
  id = "`+*gateway.Id+`"
}
resource "oci_core_nat_gateway" "out" {
  compartment_id = oci_core_vcn.main.compartment_id
  vcn_id         = oci_core_vcn.main.id
  display_name   = "out"
}
`)
	cidr := f.cell("SubnetsVLANs", "10.0.1.0/24")
	f.editWorkbook(func(book *excelize.File) error { return book.SetCellStr("SubnetsVLANs", cidr, "10.0.1.0/25") })
	f.set("network.tf", "display_name", `"web"`, `"front"`)
	ocisim.Edit(f.Console, "web", func(s *core.Subnet) { s.FreeformTags = map[string]string{"tier": "web"} })

	// The subnet is pending once in the code and once in the workbook.
	pending := []string{"pending nat_gateway.out", "pending subnet.web", "pending subnet.web"}
	f.expect("sync --yes", 2, append(pending, "changed subnet.web")...)
	f.WantUnchangedBy(func() { f.expect("sync --yes", 2, pending...) })
	f.Tfsync("generate").Want(0)
	f.wantCode(`"front"`, `"10.0.1.0/25"`, `tier = "web"`, `!"made by hand"`)
	f.WantPlan("update oci_core_nat_gateway.out", "update oci_core_subnet.web")
}

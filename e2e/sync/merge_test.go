package sync

import (
	"encoding/base64"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func TestLocalEditsAndExpressions(t *testing.T) {
	f := exported(t, ocisim.Small, "terraform")
	c := f.Console
	rename := func(from, to string) { ocisim.Edit(c, from, func(v *core.Vcn) { v.DisplayName = &to }) }

	t.Log("a local edit stays, beside a console change to the same resource")
	f.set("network.tf", "display_name", `"main"`, `"ours"`)
	ocisim.Edit(c, "main", func(v *core.Vcn) { v.FreeformTags = map[string]string{"team": "blue"} })
	f.expect("sync --yes", 2, "changed vcn.main", "pending vcn.main")
	f.wantCode(`"ours"`, `team = "blue"`)
	f.WantPlan("update oci_core_vcn.main")

	t.Log("a conflict stays until it is settled")
	rename("main", "theirs")
	f.expect("sync --yes", 2, "conflict vcn.main")
	f.WantUnchangedBy(func() { f.expect("sync --yes", 2, "conflict vcn.main") })
	f.expect("sync --yes --prefer local", 2, "pending vcn.main")
	f.wantCode(`"ours"`, `!"theirs"`)

	t.Log("an edit that was applied is no difference, and does not conflict with a later change")
	rename("theirs", "ours")
	f.expect("status", 0)
	f.Terraform("apply", "-refresh-only", "-auto-approve").Want(0)
	rename("ours", "later")
	f.expect("sync --yes", 0, "changed vcn.main")

	t.Log("a value moves with its local, unless that is shared; ignore_changes is honoured")
	f.appendTo("mine.tf", "locals {\n  gateway = \"internet\"\n  tier = \"web\"\n}\n")
	f.set("network.tf", "display_name", `"internet"`, "local.gateway")
	f.set("network.tf", "display_name", `"web"`, "local.tier")
	f.set("network.tf", "display_name", `"web"`, "local.tier")
	f.set("storage.tf", "display_name", `"data"`, "\"data\"\n  lifecycle {\n    ignore_changes = [size_in_gbs]\n  }")
	ocisim.Edit(c, "internet", func(g *core.InternetGateway) { g.DisplayName = new("outside") })
	ocisim.Edit(c, "web", func(s *core.Subnet) { s.DisplayName = new("front") })
	ocisim.Edit(c, "data", func(v *core.Volume) { v.SizeInGBs = new(int64(200)) })
	all := f.expect("sync --yes", 2, "changed internet_gateway.internet", "conflict subnet.web")
	if note := all.get(t, "conflict subnet.web").Note; !strings.Contains(note, ".tf:") {
		t.Errorf("the conflict does not say where: %s", note)
	}
	f.wantCode(`gateway = "outside"`, `tier = "web"`, "display_name = local.gateway", "!200")
	ocisim.Edit(c, "front", func(s *core.Subnet) { s.DisplayName = new("web") })
	f.expect("sync --yes", 0)

	t.Log("an applied argument that the provider never reads is not pending, and stays in state")
	f.set("compute.tf", "shape", `"VM.Standard.E4.Flex"`, "\"VM.Standard.E4.Flex\"\n  preserve_boot_volume = true")
	f.expect("status", 2, "pending instance.web_1")
	f.Write("terraform.tfstate",
		regexp.MustCompile(`("preserve_boot_volume": ?)null`).ReplaceAllString(f.Read("terraform.tfstate"), "${1}true"))
	f.expect("status", 0)

	t.Log("a secret is said to have changed, and goes only to the secrets file")
	script := base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\necho other"))
	ocisim.Edit(c, "web-1", func(i *core.Instance) { i.Metadata["user_data"] = script })
	a := f.expect("sync --yes", 0, "changed instance.web_1")[0].Attributes
	if len(a) != 1 || a[0].New != "(sensitive)" {
		t.Errorf("the attributes are %+v", a)
	}
	for name, content := range f.Files() {
		if strings.Contains(content, script) != (name == "secrets.auto.tfvars" || name == "terraform.tfstate") &&
			!strings.HasSuffix(name, ".backup") {
			t.Errorf("%s is wrong about the secret", name)
		}
	}
	f.settled()
}

func TestHandwrittenMovedDeletedAndForgotten(t *testing.T) {
	f := exported(t, ocisim.Small, "terraform")
	vcn := ocisim.Find[core.Vcn](f.Console, "main")
	c := f.Console.Beside(vcn)

	t.Log("a block that the user applied is recognised, and so is one whose object was made by hand")
	const mine = `resource "oci_core_network_security_group" "mine" {
  compartment_id = oci_core_vcn.main.compartment_id
  vcn_id         = oci_core_vcn.main.id
  display_name   = "mine"
}

resource "oci_core_network_security_group_security_rule" "ssh" {
  network_security_group_id = oci_core_network_security_group.mine.id
  direction                 = "INGRESS"
  protocol                  = "6"
  source                    = "10.0.0.0/8"
  tcp_options {
    destination_port_range {
      min = 22
      max = 22
    }
  }
}

resource "oci_core_nat_gateway" "out" {
  compartment_id = oci_core_vcn.main.compartment_id
  vcn_id         = oci_core_vcn.main.id
  display_name   = "out"
}

moved {
  from = oci_core_internet_gateway.internet
  to   = oci_core_internet_gateway.edge
}
`
	nsg := c.CreateNSG(vcn, "mine")
	rule := c.AllowTCP(nsg, "10.0.0.0/8", 22, "")
	c.CreateNATGateway(vcn, "out")
	f.Write("mine.tf", mine)
	f.Write("network.tf",
		strings.NewReplacer(`"oci_core_internet_gateway" "internet"`, `"oci_core_internet_gateway" "edge"`,
			"oci_core_internet_gateway.internet", "oci_core_internet_gateway.edge").Replace(f.Read("network.tf")))
	f.Terraform("import", "oci_core_network_security_group.mine", *nsg.Id).Want(0)
	f.Terraform("import", "oci_core_network_security_group_security_rule.ssh",
		"networkSecurityGroups/"+*nsg.Id+"/securityRules/"+*rule.Id).Want(0)
	ocisim.Edit(c, "internet", func(g *core.InternetGateway) { g.IsEnabled = new(false) })
	f.expect("sync --yes", 0, "changed internet_gateway.edge", "new nat_gateway.out")
	if f.Read("mine.tf") != mine {
		t.Errorf("mine.tf became:\n%s", f.Read("mine.tf"))
	}
	f.settled()

	t.Log("what is deleted leaves, unless it is kept")
	c.Purge(ocisim.Where[core.VolumeBackupPolicyAssignment](c)[0])
	const assignment = "deleted volume_backup_policy_assignment.data"
	f.WantUnchangedBy(func() { f.expect("sync --yes --keep-deleted", 2, assignment) }, "import.sh")
	f.Write("outputs.tf", "output \"backup\" {\n  value = oci_core_volume_backup_policy_assignment.data.id\n}\n")
	note := f.expect("sync --yes", 2, "conflict volume_backup_policy_assignment.data")[0].Note
	if !strings.Contains(note, "outputs.tf:2") {
		t.Errorf("the conflict says %q", note)
	}
	must(t, os.Remove(f.Path("outputs.tf")))
	f.expect("sync --yes", 0, assignment)
	f.wantCode("!policy_assignment", "!ocid1.volumebackuppolicy")
	if f.stateID("oci_core_volume_backup_policy_assignment.data") != "" ||
		strings.Contains(f.Read("tfsync.lock.json")+f.Read("import.sh"), "ocid1.volumebackuppolicy") {
		t.Error("the assignment or its policy's variable is left somewhere")
	}

	t.Log("what is forgotten stays in the cloud, and is not offered again")
	f.Tfsync("forget", "--address", "oci_core_subnet.wbe").Want(1).WantOutput("oci_core_subnet.web")
	f.Tfsync("forget", "--address", "oci_core_subnet.web", "--no-verify").Want(0)
	f.wantCode(`!"oci_core_subnet"`, "subnet_id = var.web_subnet_id")
	if f.stateID("oci_core_subnet.web") != "" || f.cell("SubnetsVLANs", "10.0.1.0/24") != "" {
		t.Error("the subnet is still in the state or the workbook")
	}
	ocisim.Edit(c, "web-1", func(i *core.Instance) { i.DisplayName = new("web-01") })
	f.expect("sync --yes", 0, "changed instance.web_1")
	f.settled()
}

func TestWorkbookEditsSurvive(t *testing.T) {
	f := exported(t, ocisim.Small, "terraform", "--layout", "tfvars")
	shape := f.cell("Instances", "E4.Flex")
	f.editWorkbook(func(book *excelize.File) error {
		if _, err := book.NewSheet("Notes"); err != nil {
			return err
		}
		must(t, book.SetCellStr("Notes", "A3", "ask finance"))
		return book.SetCellStr("Instances", shape, "VM.Standard.E5.Flex::1")
	})
	ocisim.Edit(f.Console, "web-1", func(i *core.Instance) { i.FreeformTags = map[string]string{"owner": "ops"} })

	f.Write("~$tenancy.xlsx", "")
	f.WantUnchangedBy(func() { f.Tfsync("sync", "--yes").Want(1).WantOutput("open in Excel") })
	must(t, os.Remove(f.Path("~$tenancy.xlsx")))

	f.expect("sync --yes", 2, "changed instance.web_1", "pending instance.web_1")
	f.WantUnchangedBy(func() { f.expect("sync --yes", 2, "pending instance.web_1") })
	if f.cell("Instances", "E5.Flex") == "" || f.cell("Instances", "owner=ops") == "" ||
		f.cell("Notes", "ask finance") == "" {
		t.Error("the workbook lost an edit, a sheet or the console's change")
	}
	f.wantCode("E4.Flex")

	ocisim.Edit(f.Console, "web-1", func(i *core.Instance) { i.Shape = new("VM.Standard3.Flex") })
	f.expect("sync --yes", 2, "changed instance.web_1", "conflict instance.web_1")
	f.expect("sync --yes --prefer cloud", 0)
	if f.cell("Instances", "Standard3.Flex") == "" {
		t.Error("--prefer cloud left the workbook's shape")
	}

	t.Log("a workbook with an error is left for the user to correct")
	cidr := f.cell("SubnetsVLANs", "10.0.1.0/24")
	f.editWorkbook(func(book *excelize.File) error { return book.SetCellStr("SubnetsVLANs", cidr, "10.0.1.0/99") })
	ocisim.Edit(f.Console, "data", func(v *core.Volume) { v.DisplayName = new("archive") })
	f.Tfsync("sync", "--yes", "--no-verify").Want(2).WantOutput("tfsync validate")
	f.editWorkbook(func(book *excelize.File) error {
		if got, _ := book.GetCellValue("SubnetsVLANs", cidr); got != "10.0.1.0/99" {
			t.Errorf("the cell became %q", got)
		}
		return book.SetCellStr("SubnetsVLANs", cidr, "10.0.1.0/24")
	})
	if f.cell("BlockVolumes", "archive") == "" {
		t.Error("the rest of the workbook did not follow")
	}
	f.settled()
}

package modules

import (
	"fmt"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

const listModule = providerBlock + `
variable "vcn" {}
variable "name" {}
variable "access" {}

resource "oci_core_security_list" "this" {
  compartment_id = var.vcn.compartment_id
  vcn_id         = var.vcn.id
  display_name   = var.name

  dynamic "ingress_security_rules" {
    for_each = var.access
    content {
      protocol = "6"
      source   = ingress_security_rules.value.from
      tcp_options {
        min = ingress_security_rules.value.port
        max = ingress_security_rules.value.port
      }
    }
  }
}
`

// ownCode is what the users of an exported folder have written in it.
const ownCode = `
module "admin" {
  source = "./modules/list"
  vcn    = oci_core_vcn.main
  name   = "admin"
  access = [{ from = "10.0.0.0/16", port = 22 }]
}

module "backup" {
  source = "./modules/list"
  vcn    = oci_core_vcn.main
  name   = "backup"
  access = [{ from = "10.0.0.0/16", port = 873 }]
}

locals {
  database_ports = [1521] # the listener

  monitors = {
    metrics = 9090
    logs    = 514
  }
}

resource "oci_core_security_list" "database" {
  compartment_id = oci_core_vcn.main.compartment_id
  vcn_id         = oci_core_vcn.main.id
  display_name   = "database"

  dynamic "ingress_security_rules" {
    for_each = local.database_ports
    content {
      protocol = "6"
      source   = "10.0.0.0/16"
      tcp_options {
        min = ingress_security_rules.value
        max = ingress_security_rules.value
      }
    }
  }
}

resource "oci_core_network_security_group_security_rule" "monitors" {
  for_each                  = local.monitors
  network_security_group_id = oci_core_network_security_group.web.id
  direction                 = "INGRESS"
  protocol                  = "6"
  description               = each.key
  source                    = "10.0.0.0/16"
  source_type               = "CIDR_BLOCK"

  tcp_options {
    destination_port_range {
      min = each.value
      max = each.value
    }
  }
}
`

func TestOrdinaryTerraformInAnExportedFolder(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small)
	e := &estate{Bed: bed, top: bed, shop: bed.Console.Beside(ocisim.Find[core.Subnet](bed.Console, "web"))}
	c := e.shop
	e.run("export", "--no-verify").Want(0)
	e.Write("modules/list/main.tf", listModule)
	e.Write("own.tf", ownCode)
	e.Terraform("init").Want(0)
	e.Apply()
	e.run("sync", "--yes").Want(0)
	e.run("status", "--no-verify").Want(0).WantOutput("Tenancy, code, workbook and state agree.")

	allow := func(list, source string, port int) {
		ocisim.Edit(c, list, func(l *core.SecurityList) {
			l.IngressSecurityRules = append(l.IngressSecurityRules, ocisim.IngressTCP(source, port))
		})
	}
	allow("admin", ocisim.Anywhere, 22)
	allow("database", "10.0.0.0/16", 2484)
	c.AllowTCP(e.group(), "10.0.0.0/16", 4317, "traces")
	c.Delete(e.rule("logs"))
	old := ocisim.Find[core.SecurityList](c, "backup")
	c.Delete(old)
	again := c.CreateSecurityList(ocisim.Find[core.Vcn](c, "main"), "backup", ocisim.IngressTCP("10.0.5.0/24", 873))
	again.EgressSecurityRules = nil
	c.Save(again)
	ocisim.Edit(c, "data", func(volume *core.Volume) { volume.SizeInGBs = new(int64(200)) })

	found := e.status()
	const want = "map[changed:3 deleted:1 new:1 recreated:1]"
	if got := fmt.Sprint(found.kinds()); got != want || found.Changes[0].Risk == "" {
		t.Errorf("want %s, the open SSH port first: %s", want, e.run("status"))
	}
	e.wantUnchanged("modules", func() { e.run("sync", "--yes").Want(0) })
	e.WantEmptyPlan()
	e.wantInputs(`{ from = "0.0.0.0/0", port = 22 }`, "[1521, 2484] # the listener", "traces = 4317",
		"!logs", `"10.0.5.0/24"`)
	e.wantUnchanged(".", func() {
		e.run("sync", "--yes").Want(0)
		e.run("status", "--no-verify").Want(0).WantOutput("Tenancy, code, workbook and state agree.")
	})
}

package origin

import (
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

func servers() map[string]string {
	return map[string]string{
		"main.tf": `
variable "servers" {
  type = map(object({
    size      = string
    ocpus     = optional(number, 1)
    name      = optional(string)
    disk_tb   = optional(number)
    tags      = optional(map(string), {})
    vnic_tags = optional(map(string))
    plugins   = optional(map(string), {})
    subnet    = optional(string, "front")
  }))
}
variable "env" { default = "prod" }

locals {
  shapes = { small = "VM.Standard.E4.Flex", large = "VM.Standard.E5.Flex" }
  common = { team = "ops" }
}

resource "oci_core_subnet" "these" {
  for_each     = toset(["front", "back"])
  display_name = "${var.env}-${each.key}"
}

module "server" {
  source    = "./server"
  for_each  = var.servers
  shape     = lookup(local.shapes, each.value.size, each.value.size)
  ocpus     = each.value.ocpus
  name      = coalesce(each.value.name, each.key)
  disk      = each.value.disk_tb == null ? 50 : each.value.disk_tb * 1024
  tags      = merge(local.common, each.value.tags)
  vnic_tags = each.value.vnic_tags
  plugins   = each.value.plugins
  subnet_id = oci_core_subnet.these[each.value.subnet].id
}
`,
		"server/main.tf": `
variable "shape" {}
variable "ocpus" {}
variable "name" {}
variable "disk" {}
variable "tags" {}
variable "vnic_tags" {}
variable "plugins" {}
variable "subnet_id" {}

resource "oci_core_instance" "this" {
  shape         = var.shape
  display_name  = var.name
  freeform_tags = var.tags
  fault_domain  = "FAULT-DOMAIN-1"
  shape_config { ocpus = var.ocpus }
  source_details { boot_volume_size_in_gbs = var.disk }
  create_vnic_details {
    subnet_id     = var.subnet_id
    freeform_tags = var.vnic_tags != null ? var.vnic_tags : var.tags
  }
  agent_config {
    dynamic "plugins_config" {
      for_each = var.plugins
      content {
        name          = plugins_config.key
        desired_state = upper(plugins_config.value)
      }
    }
  }
}
`,
		"terraform.tfvars": `
servers = {
  # The shop.
  web = {
    size    = "small" # for now
    disk_tb = 1
    tags    = { role = "web" }
    plugins = { Bastion = "enabled" }
  }
  db = {
    size      = "small"
    vnic_tags = { zone = "back" }
  }
}
`,
	}
}

const (
	web = `module.server["web"].oci_core_instance.this`
	db  = `module.server["db"].oci_core_instance.this`
)

func TestAValueGoesToWhereItComesFrom(t *testing.T) {
	runExamples(t, servers(), []example{
		{"a key for the value", func(e *estate) { e.set(web, "shape", `"VM.Standard.E5.Flex"`) }, `
terraform.tfvars
-    size    = "small" # for now
+    size    = "large" # for now
`},
		{"a value that no key has", func(e *estate) { e.set(db, "shape", `"VM.Standard3.Flex"`) }, `
terraform.tfvars
-    size      = "small"
+    size      = "VM.Standard3.Flex"
`},
		{"the default of an optional attribute", func(e *estate) { e.set(db, "shape_config.0.ocpus", `4`) }, `
terraform.tfvars
+    ocpus     = 4
`},
		{"the default of coalesce", func(e *estate) { e.set(db, "display_name", `"db ${"$"}{x}"`) }, `
terraform.tfvars
+    name      = "db $${x}"
`},
		{"arithmetic", func(e *estate) { e.set(web, "source_details.0.boot_volume_size_in_gbs", `"2048"`) }, `
terraform.tfvars
-    disk_tb = 1
+    disk_tb = 2
`},
		{"the other branch", func(e *estate) { e.set(db, "source_details.0.boot_volume_size_in_gbs", `"512"`) }, `
terraform.tfvars
+    disk_tb   = 0.5
`},
		{"a key for an OCID", func(e *estate) {
			e.set(db, "create_vnic_details.0.subnet_id", `id(oci_core_subnet.these["back"])`)
		}, `
terraform.tfvars
+    subnet    = "back"
`},
		{"a new tag", func(e *estate) { e.set(db, "freeform_tags.cost", `"42"`) }, `
terraform.tfvars
+    tags      = { cost = "42" }
`},
		{"a shared tag is overridden", func(e *estate) { e.set(db, "freeform_tags.team", `"dba"`) }, `
terraform.tfvars
+    tags      = { team = "dba" }
`},
		{"a tag that goes from server and VNIC", func(e *estate) {
			e.set(web, "freeform_tags.role", `null`)
			e.set(web, "create_vnic_details.0.freeform_tags.role", `null`)
		}, `
terraform.tfvars
-    tags    = { role = "web" }
+    tags    = {}
`},
		{"a VNIC gets tags of its own", func(e *estate) {
			e.set(web, "create_vnic_details.0.freeform_tags.nic", `"1"`)
		}, `
terraform.tfvars
-    size    = "small" # for now
-    disk_tb = 1
-    tags    = { role = "web" }
-    plugins = { Bastion = "enabled" }
+    size      = "small" # for now
+    disk_tb   = 1
+    tags      = { role = "web" }
+    plugins   = { Bastion = "enabled" }
+    vnic_tags = { nic = "1", role = "web", team = "ops" }
`},
		{"a plugin in its siblings' case", func(e *estate) {
			e.set(web, "agent_config.0.plugins_config.0.desired_state", `"DISABLED"`)
			e.set(web, "agent_config.0.plugins_config.1", `{ name = "Management Agent", desired_state = "ENABLED" }`)
		}, `
terraform.tfvars
-    plugins = { Bastion = "enabled" }
+    plugins = { Bastion = "disabled", "Management Agent" = "enabled" }
`},
		{"a first plugin", func(e *estate) {
			e.set(db, "agent_config.0.plugins_config", `[{ name = "Management Agent", desired_state = "ENABLED" }]`)
		}, `
terraform.tfvars
+    plugins   = { "Management Agent" = "enabled" }
`},
		{"a default that all objects follow", func(e *estate) {
			e.set(`oci_core_subnet.these["front"]`, "display_name", `"live-front"`)
			e.set(`oci_core_subnet.these["back"]`, "display_name", `"live-back"`)
		}, `
terraform.tfvars
+env = "live"
`},
	})
}

func TestWhatOthersShareStays(t *testing.T) {
	runExamples(t, servers(), []example{
		{"a value in a shared module", func(e *estate) { e.set(web, "fault_domain", `"FAULT-DOMAIN-2"`) }, `
not ` + web + ` fault_domain: main.tf:25: ` +
			`several objects share the module, and it has no input for it (server/main.tf:14)
`},
		{"a tag that also feeds the VNIC", func(e *estate) { e.set(web, "freeform_tags.role", `"shop"`) }, `
not ` + web + ` freeform_tags.role: terraform.tfvars:6: an edit there would do, ` +
			`but it also feeds create_vnic_details[0].freeform_tags.role, which did not change that way
`},
		{"a tag that also feeds another server", func(e *estate) { e.set(db, "freeform_tags.team", `null`) }, `
not ` + db + ` freeform_tags.team: main.tf:17: an edit there would do, ` +
			`but it also feeds ` + web + `, which did not change that way
`},
		{"one change of two", func(e *estate) {
			e.set(`oci_core_subnet.these["front"]`, "display_name", `"live-front"`)
			e.set(db, "shape_config.0.ocpus", `4`)
		}, `
terraform.tfvars
+    ocpus     = 4
not oci_core_subnet.these["front"] display_name: terraform.tfvars:15: an edit there would do, ` +
			`but it also feeds oci_core_subnet.these["back"], which did not change that way
`},
		{"a secret", func(e *estate) {
			e.set(db, "freeform_tags.password", `"hunter2"`)
			e.Goals[0].Want = model.P("freeform_tags.password").Set(e.Goals[0].Want, model.Secret{Value: "hunter2"})
		}, `
not ` + db + ` freeform_tags.password: main.tf:25: the new value is a secret, and tfsync writes none into your files
`},
	})
}

func TestTheSourceThatWinsIsEdited(t *testing.T) {
	files := map[string]string{
		"main.tf": `
variable "size" { default = 50 }
resource "oci_core_volume" "data" { size_in_gbs = var.size }
`,
		"envs/prod.tfvars":     "size = 60\n",
		"envs/dev.tfvars.json": "{\n  \"size\": \"70\"\n}\n",
		"envs/empty.tfvars":    "# Nothing yet.\n",
	}
	for _, test := range []struct{ flags, environment, want string }{
		{"", "", "main.tf\n-variable \"size\" { default = 50 }\n+variable \"size\" { default = 100 }\n"},
		{"-var-file=envs/prod.tfvars", "TF_VAR_size=80", "envs/prod.tfvars\n-size = 60\n+size = 100\n"},
		{"-var-file=envs/prod.tfvars -var-file=./envs/dev.tfvars.json", "",
			"envs/dev.tfvars.json\n-  \"size\": \"70\"\n+  \"size\": \"100\"\n"},
		{"-var-file=envs/empty.tfvars", "", "envs/empty.tfvars\n+size = 100\n"},
		{"", "TF_VAR_size=80",
			"not oci_core_volume.data size_in_gbs: main.tf:1: its value comes from TF_VAR_size, which is in no file\n"},
		{"-var-file=envs/prod.tfvars -var size=90", "",
			"not oci_core_volume.data size_in_gbs: main.tf:1: its value comes from -var size, which is in no file\n"},
	} {
		flags, err := lang.ParseFlags(strings.Fields(test.flags))
		if err != nil {
			t.Fatal(err)
		}
		e := newEstate(t, files, eval.Options{Flags: flags, Environment: []string{test.environment}})
		e.set("oci_core_volume.data", "size_in_gbs", `"100"`)
		if got := describe(Follow(e.Task)); got != test.want {
			t.Errorf("with %q and %q, got:\n%swant:\n%s", test.flags, test.environment, got, test.want)
		}
	}
}

func TestBlocksOfTheUsersOwn(t *testing.T) {
	files := map[string]string{
		"main.tf": `
resource "oci_core_route_table" "a" {}
resource "oci_core_route_table" "b" {}

resource "oci_core_subnet" "app" {
  display_name   = "app"
  route_table_id = oci_core_route_table.a.id
}

module "own" {
  source = "./own"
}

module "theirs" {
  source = "example.com/acme/list/oci"
}
`,
		"own/main.tf":                       listModule,
		".terraform/modules/theirs/main.tf": listModule,
		".terraform/modules/modules.json":   `{"Modules": [{"Key": "theirs", "Dir": ".terraform/modules/theirs"}]}`,
	}
	ssh := `{ protocol = "6", source = "0.0.0.0/0", source_type = "CIDR_BLOCK", ` +
		`tcp_options = [{ min = 22, max = 22 }] }`
	runExamples(t, files, []example{
		{"another reference", func(e *estate) {
			e.set("oci_core_subnet.app", "route_table_id", `id(oci_core_route_table.b)`)
		}, `
main.tf
-  route_table_id = oci_core_route_table.a.id
+  route_table_id = oci_core_route_table.b.id
`},
		{"an omitted argument", func(e *estate) {
			e.set("oci_core_subnet.app", "freeform_tags", `{ a = "1", b = "2" }`)
		}, `
main.tf
+  freeform_tags  = { a = "1", b = "2" }
`},
		{"a deleted block", func(e *estate) { e.remove("oci_core_route_table.b") }, `
main.tf
-resource "oci_core_route_table" "b" {}
`},
		{"a block that another refers to", func(e *estate) { e.remove("oci_core_route_table.a") }, `
not oci_core_route_table.a: main.tf:1: an edit there would do, ` +
			`but it also feeds oci_core_subnet.app, which did not change that way
`},
		{"a call gains an argument", func(e *estate) {
			e.set("module.theirs.oci_core_security_list.this", "display_name", `"edge"`)
		}, `
main.tf
+  name   = "edge"
`},
		{"a module of one's own", func(e *estate) {
			e.set("module.own.oci_core_security_list.this", "ingress_security_rules.1", ssh)
		}, `
own/main.tf
+  }
+
+  ingress_security_rules {
+    protocol = "6"
+    source   = "0.0.0.0/0"
+    tcp_options {
+      max = 22
+      min = 22
+    }
`},
		{"an installed module", func(e *estate) {
			e.set("module.theirs.oci_core_security_list.this", "ingress_security_rules.1", ssh)
		}, `
not module.theirs.oci_core_security_list.this ingress_security_rules: main.tf:13: ` +
			`the module is installed, and has no input for it (.terraform/modules/theirs/main.tf:3)
`},
		{"other workspaces", func(e *estate) {
			e.SharedRoot = true
			e.set("oci_core_subnet.app", "display_name", `"shop"`)
		}, `
not oci_core_subnet.app display_name: main.tf:5: the other workspaces share that code
`},
	})
}

const listModule = `
variable "name" { default = "list" }

resource "oci_core_security_list" "this" {
  display_name = var.name

  ingress_security_rules {
    protocol = "1"
    source   = "10.0.0.0/16"
  }
}
`

func TestSiftSplitsOnlyOnAFailure(t *testing.T) {
	for _, test := range []struct {
		bad, kept string
		tests     int
	}{{"", "abcdefgh", 1}, {"c", "abdefgh", 7}, {"abcdefgh", "", 15}} {
		tests := 0
		kept, err := Sift([]rune("abcdefgh"), func(some []rune) (bool, error) {
			tests++
			return !strings.ContainsAny(string(some), test.bad), nil
		})
		if string(kept) != test.kept || tests != test.tests || err != nil {
			t.Errorf("with %q bad, kept %q after %d tests (%v)", test.bad, string(kept), tests, err)
		}
	}
}

func TestValidationsAndIgnoredArguments(t *testing.T) {
	files := map[string]string{
		"terraform.tfvars": `names = ["web"]` + "\n",
		"main.tf": `
variable "names" {
  validation {
    condition     = alltrue([for name in var.names : length(name) < 8])
    error_message = "Too long."
  }
}

resource "oci_core_vcn" "this" {
  count         = length(var.names)
  display_name  = var.names[count.index]
  freeform_tags = { team = "net" }

  lifecycle {
    ignore_changes = [freeform_tags]
  }
}
`,
	}
	runExamples(t, files, []example{
		{"a value that the validation refuses", func(e *estate) {
			e.set("oci_core_vcn.this[0]", "display_name", `"far too long"`)
		}, `
not oci_core_vcn.this[0] display_name: terraform.tfvars:1: an edit there would do, ` +
			`but the validation at main.tf:3 refuses the value
`},
		{"a new object need not have what the code ignores", func(e *estate) {
			e.add("oci_core_vcn", `{ display_name = "db" }`)
		}, `
terraform.tfvars
-names = ["web"]
+names = ["web", "db"]
oci_core_vcn.new0 is now oci_core_vcn.this[1]
`},
	})
}

package explain

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

type object = model.Object

// Each way of passing a value on must blame the deferred lookup that gives it,
// and not the other one.
func TestTracesThroughExpressions(t *testing.T) {
	for _, expr := range []string{
		`data.oci_core_subnets.a.subnets[0].id`,
		`data.oci_core_subnets.a.subnets.*.id[0]`,
		`one(data.oci_core_subnets.a.subnets[*].id)`,
		`local.both.a`,
		`"${local.both["a"]}"`,
		`lookup(local.both, "a", null)`,
		`lookup({}, "a", local.both.a)`,
		`merge({ a = local.both.b }, local.both).a`,
		`merge([{ b = local.both.b }, { a = local.both.a }]...)["a"]`,
		`try(local.both.c, local.both.a, local.both.b)`,
		`coalesce("", local.both.a)`,
		`length(keys(local.both)) == 2 ? local.both.a : local.both.b`,
		`{ for k, v in local.both : upper(k) => v }["A"]`,
		`[for k, v in local.both : v if k == "a"][0]`,
		`element([local.both.b, local.both.a], 1)`,
		`format("%s", trimspace(local.both.a))`,
	} {
		report := explainMain(t, `
resource "oci_core_vcn" "main" {}
data "oci_core_subnets" "a" { depends_on = [oci_core_vcn.main] }
data "oci_core_subnets" "b" { depends_on = [oci_core_vcn.main] }
locals { both = { a = data.oci_core_subnets.a.subnets[0].id, b = data.oci_core_subnets.b.subnets[0].id } }
resource "oci_file_storage_mount_target" "x" { subnet_id = `+expr+` }`, newPlan().
			update("oci_core_vcn.main", object{"id": "vcn"}, object{"display_name": "new"}).
			deferred("data.oci_core_subnets.a", "subnets").deferred("data.oci_core_subnets.b", "subnets").
			replace("oci_file_storage_mount_target.x", object{"subnet_id": "subnet"}, object{"subnet_id": unknown},
				"subnet_id"))
		if len(report.Findings) != 1 || report.Findings[0].Location != "main.tf:3" ||
			strings.Contains(text(report), "main.tf:4") {
			t.Errorf("%s:\n%s", expr, text(report))
		}
	}
}

func TestLookupOfAReplacedResourceIsNotBlamed(t *testing.T) {
	report := explainMain(t, `
resource "oci_core_subnet" "a" { dns_label = "new" }
data "oci_core_subnets" "a" { depends_on = [oci_core_subnet.a] }
resource "oci_file_storage_mount_target" "x" { subnet_id = data.oci_core_subnets.a.subnets[0].id }`, newPlan().
		replace("oci_core_subnet.a", object{"id": "subnet", "dns_label": "old"}, object{"dns_label": "new"},
			"dns_label").
		deferred("data.oci_core_subnets.a", "subnets").
		replace("oci_file_storage_mount_target.x", object{"subnet_id": "subnet"}, object{"subnet_id": unknown},
			"subnet_id"))
	if f := only(t, report, Replaced); len(f.Destroys) != 2 || f.Diff != "" {
		t.Error(text(report))
	}
}

func TestOldProviderHidesFaultDomains(t *testing.T) {
	code := load(t, map[string]string{
		".terraform.lock.hcl": `provider "example.com/oracle/oci" { version = "6.9.0" }`,
		"main.tf": `
variable "domains" { type = list(string) }
resource "oci_containerengine_node_pool" "pool" {
  node_config_details {
    size = 3
    dynamic "placement_configs" {
      for_each = ["x:ad-1", "x:ad-2"]
      iterator = ad
      content {
        availability_domain = ad.value
        subnet_id           = "subnet"
        fault_domains       = var.domains
      }
    }
  }
}`})
	explain := func(domains ...any) *Report {
		placements := []any{
			object{"availability_domain": "x:ad-2", "subnet_id": "subnet", "fault_domains": []any{}},
			object{"availability_domain": "X:AD-1", "subnet_id": "subnet", "fault_domains": []any{}},
		}
		config := object{"size": 3.0, "placement_configs": placements}
		p := newPlan().keep("oci_containerengine_node_pool.pool", object{"node_config_details": []any{config}})
		p.Variables = map[string]*tfjson.PlanVariable{"domains": {Value: domains}}
		return analyze(t, Input{Plan: p.Plan, Code: code, Schema: schema.Embedded()})
	}
	none(t, explain())
	f := only(t, explain("FAULT-DOMAIN-1"), HiddenChange)
	wantIn(t, f.Cause+f.Fix+f.Location, "placement_configs.fault_domains", "from 6.9.0 to 6.10.0",
		"-replace=oci_containerengine_node_pool.pool", "main.tf:12")
}

func TestOtherSpellingsAreNoHiddenChange(t *testing.T) {
	none(t, explainMain(t, `
provider "oci" { ignore_defined_tags = ["Ops.Owner"] }
resource "oci_core_instance" "a" {
  availability_domain = "x:ad-1"
  display_name        = "ignored"
  shape               = file("unknown")
  defined_tags        = { "Ops.Owner" = "me", "ops.team" = "web" }
  extended_metadata   = { a = jsonencode({ x = 1, y = 2 }) }
  source_details { boot_volume_size_in_gbs = 50 }
  lifecycle { ignore_changes = [display_name] }
}
resource "oci_database_db_home" "a" { db_version = "19.0.0.0" }
resource "oci_dns_zone" "a" { name = "example.com." }`, newPlan().
		keep("oci_core_instance.a", object{
			"availability_domain": "X:AD-1", "display_name": "live", "shape": "any",
			"defined_tags":      object{"Ops.Owner": "you", "Ops.Team": "web"},
			"extended_metadata": object{"a": `{"y": 2, "x": 1}`},
			"source_details":    []any{object{"boot_volume_size_in_gbs": "50"}},
		}).
		keep("oci_database_db_home.a", object{"db_version": "19.21.0.0.0"}).
		keep("oci_dns_zone.a", object{"name": "example.com"})))
}

func TestWorstComesFirstAndEveryDestroyIsListed(t *testing.T) {
	p := newPlan().
		keep("oci_core_instance.quiet", object{"extended_metadata": object{}}).was(object{"extended_metadata": nil}).
		update("oci_core_vcn.tagged", object{"freeform_tags": object{"k": "v"}},
			object{"freeform_tags": object{}}).was(object{"freeform_tags": object{}}).
		update("oci_core_vcn.meant", object{"freeform_tags": object{"k": "v"}}, object{"freeform_tags": object{}}).
		destroy("oci_core_vcn.removed", object{}, tfjson.ActionReasonDeleteBecauseNoResourceConfig).
		destroy("oci_core_vcn.old", object{"display_name": "hub"}, tfjson.ActionReasonDeleteBecauseNoResourceConfig).
		create("oci_core_vcn.new", object{"display_name": "hub"}).
		destroy(`module.gone["a"].oci_core_vcn.a`, object{}, tfjson.ActionReasonDeleteBecauseNoModule).
		destroy(`module.gone["b"].oci_core_drg.a`, object{}, tfjson.ActionReasonDeleteBecauseNoModule).
		replace("terraform_data.follower", object{}, nil)
	p.last().ActionReason = tfjson.ActionReasonReplaceByTriggers
	p.replace("oci_core_vcn.tainted", object{}, nil).last().ActionReason = tfjson.ActionReasonReplaceBecauseTainted
	report := explainMain(t, `
resource "oci_core_vcn" "tainted" {}
resource "terraform_data" "follower" {
  lifecycle { replace_triggered_by = [oci_core_vcn.tainted] }
}`, p)
	var got []string
	for _, f := range report.Findings {
		got = append(got, fmt.Sprint(f.Kind, f.Affected))
	}
	if diff := cmp.Diff([]string{
		`destroyed[module.gone["a"].oci_core_vcn.a module.gone["b"].oci_core_drg.a]`,
		"replaced[oci_core_vcn.tainted terraform_data.follower]",
		"destroyed[oci_core_vcn.removed]",
		"destroyed[oci_core_vcn.old]",
		"lost-setting[oci_core_vcn.tagged]",
		"noise[oci_core_instance.quiet]",
	}, got); diff != "" {
		t.Error(diff)
	}
	wantIn(t, text(report), "terraform untaint oci_core_vcn.tainted", "to   = oci_core_vcn.new")
}

func TestSecretsAreNeverPrinted(t *testing.T) {
	dir := write(t, map[string]string{"main.tf": `
resource "oci_core_instance" "a" {
  metadata = {
    user_data = <<-EOT
      hush-new
    EOT
  }
}
resource "oci_core_vcn" "a" { dns_label = sensitive("hush-label") }
resource "oci_core_vcn" "b" {
  freeform_tags = {}
}
resource "oci_database_autonomous_database" "a" { admin_password = "hush-password" }
`})
	p := newPlan().
		replace("oci_core_instance.a", object{"metadata": object{"user_data": "hush-old"}},
			object{"metadata": object{"user_data": "hush-new"}}, "metadata").
		keep("oci_database_autonomous_database.a", object{"admin_password": "hush-state"}).
		update("oci_core_vcn.b", object{"freeform_tags": object{"db_pass": "hush-tag"}},
			object{"freeform_tags": object{}}).was(object{"freeform_tags": nil}).
		replace("oci_core_vcn.a", object{"dns_label": "hush-was"}, object{"dns_label": "hush-label"}, "dns_label")
	p.last().Change.AfterSensitive = object{"dns_label": true}
	report := analyze(t, Input{Plan: p.Plan, Code: loadDir(t, dir), Schema: schema.Embedded()})
	encoded, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	patch, _ := Patch(dir, report)
	all := text(report) + string(encoded) + string(patch)
	if strings.Contains(all, "hush") || len(report.Findings) != 3 {
		t.Errorf("%s\n%s", text(report), patch)
	}
	wantIn(t, patched(t, dir, p, "main.tf"), `ignore_changes = [metadata["user_data"]]`)
}

func TestEditsFitTheCodeAsWritten(t *testing.T) {
	p := newPlan().replace("oci_core_instance.a", object{"metadata": object{"user_data": "old", "motd": "old"}},
		object{
			"metadata": object{"user_data": "new", "motd": "new"}, "compute_cluster_id": "c",
		}, "metadata", "compute_cluster_id")
	const head, both = `resource "oci_core_instance" "a" {`, `compute_cluster_id, metadata["user_data"]`
	for name, c := range map[string]struct{ before, after string }{
		"empty": {head + "}", head + "\n  lifecycle {\n    ignore_changes = [" + both + "]\n  }\n}"},
		"one line": {
			head + " shape = 1 }\n",
			head + "\n  shape = 1\n\n  lifecycle {\n    ignore_changes = [" + both + "]\n  }\n}\n",
		},
		"mark and CRLF": {
			"\ufeff" + head + "\r\n}\r\n",
			"\ufeff" + head + "\r\n  lifecycle {\r\n    ignore_changes = [" + both + "]\r\n  }\r\n}\r\n",
		},
		"lifecycle": {
			head + "\n  lifecycle {\n    prevent_destroy = false\n  }\n}\n",
			head + "\n  lifecycle {\n    prevent_destroy = false\n    ignore_changes  = [" + both + "]\n  }\n}\n",
		},
		"short list": {
			head + "\n  lifecycle { ignore_changes = [shape] }\n}\n",
			head + "\n  lifecycle { ignore_changes = [shape, " + both + "] }\n}\n",
		},
		"long list": {
			head + "\n  lifecycle {\n    ignore_changes = [\n      shape # why\n    ]\n  }\n}\n",
			head + "\n  lifecycle {\n    ignore_changes = [\n      shape, # why\n      compute_cluster_id,\n" +
				"      metadata[\"user_data\"],\n    ]\n  }\n}\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := patched(t, write(t, map[string]string{"main.tf": c.before}), p, "main.tf")
			if diff := cmp.Diff(c.after, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestPatchReachesAModuleBesideTheFolder(t *testing.T) {
	top := write(t, map[string]string{
		"my region/main.tf": `module "m" { source = "../modules/m" }`,
		"modules/m/main.tf": "resource \"oci_core_instance\" \"a\" {\n}\n",
	})
	p := newPlan().replace("module.m.oci_core_instance.a", object{}, object{"compute_cluster_id": "c"},
		"compute_cluster_id")
	wantIn(t, patched(t, filepath.Join(top, "my region"), p, "../modules/m/main.tf"),
		"ignore_changes = [compute_cluster_id]")
}

func TestInstalledModuleIsTracedButNotEdited(t *testing.T) {
	dir := write(t, map[string]string{
		"main.tf": `data "oci_core_images" "all" {}
module "m" {
  source = "acme/server/oci"
  image  = data.oci_core_images.all.images[0].id
}
`,
		".terraform/modules/modules.json": `{"Modules":[{"Key":"m","Dir":".terraform/modules/m"}]}`,
		".terraform/modules/m/main.tf": "variable \"image\" {}\n" +
			"resource \"oci_core_instance\" \"a\" {\n  source_details { source_id = var.image }\n}\n",
	})
	source := func(id string) object { return object{"source_details": []any{object{"source_id": id}}} }
	p := newPlan().read("data.oci_core_images.all", object{"images": []any{object{"id": "new"}}}).
		update("module.m.oci_core_instance.a", source("old"), source("new"))
	report := analyze(t, Input{Plan: p.Plan, Code: loadDir(t, dir), Schema: schema.Embedded()})
	if f := only(t, report, MovingInput); len(f.Destroys) != 1 {
		t.Errorf("a new boot source is not counted as a destroy: %+v", f)
	}
	wantIn(t, patched(t, dir, p, "main.tf"), `image  = "old"`)
}

func TestSharedCodeDoesNotGetOneInstancesRule(t *testing.T) {
	rules := func(ports ...float64) object {
		list := []any{}
		for _, port := range ports {
			list = append(list, object{
				"protocol": "6", "source": "10.0.0.0/8", "tcp_options": []any{object{"min": port, "max": port}},
			})
		}
		return object{"ingress_security_rules": list}
	}
	f := only(t, explainMain(t, `resource "oci_core_security_list" "a" { count = 2 }`, newPlan().
		keep("oci_core_security_list.a[0]", rules(22)).
		update("oci_core_security_list.a[1]", rules(22, 80, 30080), rules(22)).was(rules(22, 80))), LostSetting)
	wantIn(t, f.Fix, "min = 30080")
	if f.Diff != "" || strings.Contains(f.Fix, "min = 80") {
		t.Errorf("%s\n%s", f.Fix, f.Diff)
	}
}

func TestModuleWithTwoCallersDoesNotGetOnesValue(t *testing.T) {
	code := load(t, map[string]string{
		"main.tf":   "module \"a\" { source = \"./m\" }\nmodule \"b\" { source = \"./m\" }",
		"m/main.tf": `resource "oci_core_vcn" "this" { freeform_tags = {} }`,
	})
	p := newPlan().update("module.a.oci_core_vcn.this", object{"freeform_tags": object{"k": "mine"}},
		object{"freeform_tags": object{}})
	bound := map[string]bool{p.last().Address: true}
	f := only(t, analyze(t, Input{Plan: p.Plan, Code: code, Schema: schema.Embedded(), Bound: bound}), LostSetting)
	wantIn(t, f.Fix, `freeform_tags = { k = "mine" }`)
	if f.Diff != "" {
		t.Error(f.Diff)
	}
}

func TestValueFromTheClockMoves(t *testing.T) {
	f := only(t, explainMain(t, `
locals { built = formatdate("YYYY", timestamp()) }
resource "oci_core_vcn" "a" { freeform_tags = { team = "web", built = local.built } }`, newPlan().
		update("oci_core_vcn.a", object{"freeform_tags": object{"team": "web", "built": "2025"}},
			object{"freeform_tags": unknown})), MovingInput)
	wantIn(t, f.Cause+f.Location+f.Diff, "timestamp()", "main.tf:2", `ignore_changes = [freeform_tags["built"]]`)

	always := only(t, explainMain(t, `resource "terraform_data" "a" { triggers_replace = timestamp() }`, newPlan().
		replace("terraform_data.a", object{"triggers_replace": "then"}, object{"triggers_replace": unknown},
			"triggers_replace")), MovingInput)
	if always.Diff != "" {
		t.Errorf("a step that is meant to run every time is edited:\n%s", always.Diff)
	}
}

func TestStepInAnotherModuleReachesItsHost(t *testing.T) {
	code := load(t, map[string]string{
		"main.tf": `
module "operator" {
  source = "./operator"
  count  = 1
}
resource "oci_core_instance" "bastion" {}
module "tools" {
  source  = "./tools"
  host    = length(module.operator) > 0 ? lookup(element(module.operator, 0), "ip", "") : ""
  bastion = oci_core_instance.bastion.public_ip
}`,
		"operator/main.tf": "resource \"oci_core_instance\" \"this\" {}\n" +
			"output \"ip\" { value = oci_core_instance.this.private_ip }",
		"tools/main.tf": `
variable "host" {}
variable "bastion" {}
resource "null_resource" "install" {
  connection {
    host         = var.host
    bastion_host = var.bastion
  }
  provisioner "file" {}
}`})
	const operator, bastion = "module.operator[0].oci_core_instance.this", "oci_core_instance.bastion"
	explain := func(rebuilt, kept string) *Report {
		p := newPlan().keep("module.tools.null_resource.install", object{}).
			keep(kept, object{"private_ip": "10.0.0.1"}).
			create(rebuilt, object{"private_ip": unknown, "public_ip": unknown})
		return analyze(t, Input{Plan: p.Plan, Code: code, Schema: schema.Embedded()})
	}
	wantIn(t, only(t, explain(bastion, operator), StaleProvisioner).Cause,
		"If module.operator.oci_core_instance.this has been rebuilt")
	wantIn(t, only(t, explain(operator, bastion), StaleProvisioner).Fix, "Pass the host's ID",
		"-replace=module.tools.null_resource.install")
}

func TestTwoLookupsOfOneNameGetTwoLocals(t *testing.T) {
	dir := write(t, map[string]string{"main.tf": `
resource "oci_core_vcn" "main" {}
data "oci_core_subnets" "web" { vcn_id = oci_core_vcn.main.id }
data "oci_core_vlans" "web" { vcn_id = oci_core_vcn.main.id }
resource "oci_file_storage_mount_target" "x" { subnet_id = coalesce(data.oci_core_subnets.web.subnets[0].id, "") }
resource "oci_file_storage_mount_target" "y" { subnet_id = data.oci_core_vlans.web.vlans[0].id }
`})
	p := newPlan().update("oci_core_vcn.main", object{"id": "vcn"}, object{"display_name": "new"}).
		deferred("data.oci_core_subnets.web", "subnets").deferred("data.oci_core_vlans.web", "vlans")
	for _, name := range []string{"x", "y"} {
		p.replace("oci_file_storage_mount_target."+name, object{"subnet_id": "subnet"}, object{"subnet_id": unknown},
			"subnet_id")
	}
	wantIn(t, patched(t, dir, p, "main.tf"), "vcn_id = local.for_web_core_vcn_main_id }",
		"vcn_id = local.for_web_core_vcn_main_id_too }")
}

func TestEditAfterASavedPlanIsNoHiddenChange(t *testing.T) {
	in := Input{
		Plan: newPlan().keep("oci_core_vcn.a", object{"display_name": "old"}).Plan, Schema: schema.Embedded(),
		Code: load(t, map[string]string{"main.tf": `resource "oci_core_vcn" "a" { display_name = "new" }`}),
	}
	only(t, analyze(t, in), HiddenChange)
	in.Saved = time.Now().Add(-time.Hour)
	report := analyze(t, in)
	none(t, report)
	wantIn(t, text(report), "the code is newer than the plan")
}

func TestPatchAppliesInsideARepository(t *testing.T) {
	top := write(t, map[string]string{"envs/prod/my servers.tf": "resource \"oci_core_instance\" \"a\" {\n}\n"})
	if out, err := exec.CommandContext(t.Context(), "git", "init", top).CombinedOutput(); err != nil {
		t.Fatalf("git init: %v %s", err, out)
	}
	p := newPlan().replace("oci_core_instance.a", object{}, object{"compute_cluster_id": "c"}, "compute_cluster_id")
	wantIn(t, patched(t, filepath.Join(top, "envs", "prod"), p, "my servers.tf"),
		"ignore_changes = [compute_cluster_id]")
}

func TestLoadRefusesWhatItCannotRead(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"does one call itself":  {"main.tf": `module "m" { source = "./" }`},
		"m/main.tf:1: Unclosed": {"main.tf": `module "m" { source = "./m" }`, "m/main.tf": "locals {"},
		"run terraform init":    {".terraform/modules/modules.json": "{"},
	} {
		if _, err := Load(write(t, files), eval.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	report := explainMain(t, `module "m" { source = "acme/m/oci" }`,
		newPlan().replace("module.m.oci_core_vcn.a", object{"dns_label": "a"}, object{"dns_label": "b"}, "dns_label"))
	only(t, report, Replaced)
	wantIn(t, text(report), "module.m: it is not installed")
}

package explain

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	tfplan "github.com/tfsync/tfsync/internal/tf/plan"
)

// largeCode has the shapes that cost most: a module instance for each
// resource, and a merge of all of one module's outputs in each call of another.
func largeCode() map[string]string {
	return map[string]string{
		"main.tf": `
variable "subnets" { type = map(object({ cidr = string, vcn = string })) }
variable "servers" { type = map(object({ subnet = string, lookup = bool })) }
resource "oci_core_vcn" "main" { display_name = "new" }
module "subnets" {
  source   = "./subnet"
  for_each = var.subnets != null ? var.subnets : {}
  name     = each.key
  cidr     = each.value.cidr
  vcn      = length(regexall("ocid1.vcn.oc*", each.value.vcn)) > 0 ? each.value.vcn : oci_core_vcn.main.id
}
data "oci_core_subnets" "found" {
  for_each     = { for name, server in var.servers : name => server if server.lookup }
  display_name = each.value.subnet
  depends_on   = [module.subnets]
}
module "servers" {
  source   = "./server"
  for_each = var.servers
  name     = each.key
  subnet = (each.value.lookup ? data.oci_core_subnets.found[each.key].subnets.*.id[0] :
  merge(module.subnets.*...)[each.value.subnet]["id"])
}`,
		"subnet/main.tf": `
variable "name" {}
variable "cidr" {}
variable "vcn" {}
resource "oci_core_subnet" "this" {
  display_name  = var.name
  cidr_block    = var.cidr
  vcn_id        = var.vcn
  freeform_tags = { team = "web" }
}
output "id" { value = oci_core_subnet.this.id }`,
		"server/main.tf": `
variable "name" {}
variable "subnet" {}
resource "oci_core_instance" "this" {
  display_name = var.name
  shape        = "VM.Standard.E4.Flex"
  create_vnic_details {
    subnet_id = var.subnet
  }
}`,
	}
}

// filled gives an object every attribute of its type, as state does.
func filled(block *schema.Block, values model.Object) model.Object {
	for name, f := range block.Fields {
		if _, ok := values[name]; !ok {
			values[name] = map[schema.Kind]any{
				schema.String: "a value of the usual length", schema.List: []any{}, schema.Set: []any{},
			}[f.Kind]
		}
	}
	return values
}

// largePlan has n subnets and n servers. Every fifth server is replaced.
func largePlan(n int) *tfjson.Plan {
	p := newPlan().update("oci_core_vcn.main", model.Object{"id": "vcn", "display_name": "old"},
		model.Object{"display_name": "new"})
	types := schema.Embedded()
	subnets := model.Object{}
	servers := model.Object{}
	for i := range n {
		subnet := fmt.Sprint("subnet", i)
		server := fmt.Sprint("server", i)
		subnets[subnet] = model.Object{"cidr": "10.0.0.0/24", "vcn": "main"}
		servers[server] = model.Object{"subnet": subnet, "lookup": i%5 == 0}
		p.keep(fmt.Sprintf("module.subnets[%q].oci_core_subnet.this", subnet), filled(types("oci_core_subnet"), object{
			"id": "id-" + subnet, "display_name": subnet, "cidr_block": "10.0.0.0/24", "vcn_id": "vcn",
			"freeform_tags": object{"team": "web"},
		}))
		address := fmt.Sprintf("module.servers[%q].oci_core_instance.this", server)
		live := filled(types("oci_core_instance"), model.Object{
			"id": "id-" + server, "display_name": server, "shape": "VM.Standard.E4.Flex",
			"create_vnic_details": []any{object{"subnet_id": "id-" + subnet}},
		})
		if i%5 != 0 {
			p.keep(address, live)
			continue
		}
		p.deferred(fmt.Sprintf("data.oci_core_subnets.found[%q]", server), "subnets")
		p.replace(address, live, model.Object{"create_vnic_details": []any{model.Object{"subnet_id": unknown}}},
			"create_vnic_details.0.subnet_id")
	}
	p.Variables = map[string]*tfjson.PlanVariable{"subnets": {Value: subnets}, "servers": {Value: servers}}
	state := &tfjson.StateModule{}
	for _, c := range p.ResourceChanges {
		if before, ok := c.Change.Before.(model.Object); ok {
			resource := &tfjson.StateResource{
				Address: c.Address, Mode: c.Mode, Type: c.Type, Name: c.Name, AttributeValues: before,
			}
			module := &tfjson.StateModule{Address: c.ModuleAddress, Resources: []*tfjson.StateResource{resource}}
			state.ChildModules = append(state.ChildModules, module)
		}
	}
	p.PlannedValues = &tfjson.StateValues{RootModule: state}
	p.PriorState = &tfjson.State{FormatVersion: "1.0", Values: p.PlannedValues}
	return p.Plan
}

func TestManyReplacementsAreOneFinding(t *testing.T) {
	report := analyze(t, Input{Plan: largePlan(250), Code: load(t, largeCode()), Schema: schema.Embedded()})
	if f := only(t, report, DeferredRead); len(f.Destroys) != 50 || f.Location != "main.tf:15" {
		t.Errorf("%d destroys at %s", len(f.Destroys), f.Location)
	}
}

// BenchmarkExplain10000 goes from the plan's JSON and the files to the findings.
func BenchmarkExplain10000(b *testing.B) {
	dir := write(b, largeCode())
	data, err := json.Marshal(largePlan(5000))
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		plan, err := tfplan.Parse(data)
		if err != nil {
			b.Fatal(err)
		}
		code := loadDir(b, dir)
		report := Analyze(Input{Plan: plan, Code: code, Schema: schema.Embedded()})
		if f := only(b, report, DeferredRead); len(f.Destroys) != 1000 {
			b.Fatalf("%d destroys", len(f.Destroys))
		}
	}
}

// BenchmarkExplain10000Blocks is the other extreme: each resource has its own
// block, and its own finding with an edit.
func BenchmarkExplain10000Blocks(b *testing.B) {
	p := newPlan()
	types := schema.Embedded()
	var code strings.Builder
	for i := range 10_000 {
		name := fmt.Sprint("subnet", i)
		fmt.Fprintf(&code, "resource \"oci_core_subnet\" %q {\n  display_name  = %[1]q\n  freeform_tags = {}\n}\n\n",
			name)
		live := filled(types("oci_core_subnet"), model.Object{
			"id": name, "display_name": name, "freeform_tags": model.Object{"team": "web"},
		})
		untagged := object{"freeform_tags": object{}}
		p.update("oci_core_subnet."+name, live, untagged).was(untagged)
	}
	dir := write(b, map[string]string{"main.tf": code.String()})
	for b.Loop() {
		report := Analyze(Input{Plan: p.Plan, Code: loadDir(b, dir), Schema: types})
		if len(report.Findings) != 10_000 {
			b.Fatalf("%d findings", len(report.Findings))
		}
	}
}

// lostTags has n entries in one file of variables, each of which has lost a tag. Extra goes into each entry.
func lostTags(t testing.TB, n int, extra string) Input {
	p := newPlan()
	servers := model.Object{}
	var values strings.Builder
	for i := range n {
		name := fmt.Sprint("server", i)
		servers[name] = model.Object{"ip": "10.0.0.1"}
		values.WriteString("  " + name + " = {\n" + extra + "    ip = \"10.0.0.1\"\n  }\n")
		p.update(fmt.Sprintf("module.servers[%q].oci_core_instance.this", name),
			server("10.0.0.1", model.Object{"name": name}), model.Object{"freeform_tags": nil}).
			was(model.Object{"freeform_tags": nil})
	}
	p.Variables = map[string]*tfjson.PlanVariable{"servers": {Value: servers}}
	files := cd3()
	files["servers.auto.tfvars"] = "servers = {\n" + values.String() + "}\n"
	return Input{Plan: p.Plan, Code: load(t, files), Schema: schema.Embedded(), EveryEdit: true}
}

func BenchmarkPatch(b *testing.B) {
	for _, n := range []int{200, 2000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			in := lostTags(b, n, "")
			for b.Loop() {
				if edits := strings.Count(patchOf(Analyze(in)), "+    tags"); edits != n {
					b.Fatalf("%d edits", edits)
				}
			}
		})
	}
}

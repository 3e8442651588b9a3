package modules

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

// This file generates trees of modules. Each passes a map of items down, and changes it on the way.

const providerBlock = `
terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}
`

// transformations are what a module may do to var.items. Some lose, share or double what they are given.
func transformations() []string {
	each := func(changes string) string { return "{ for k, v in var.items : k => merge(v, { " + changes + " }) }" }
	return []string{
		"var.items",
		"jsondecode(jsonencode(var.items))",
		each(`name = "x-${v.name}"`),
		each(`name = upper(v.name)`),
		each(`name = format("%s-%d", v.name, length(v.ports))`),
		each(`name = coalesce(try(v.title, null), v.name)`),
		each(`tags = merge({ layer = "one" }, v.tags)`),
		each(`tags = merge(v.tags, { called = v.name })`),
		each(`tags = values(var.items)[0].tags`),
		each(`ports = [for port in v.ports : port + 1000]`),
		each(`ports = distinct(concat(v.ports, [443]))`),
		each(`ports = [for port in v.ports : port if port != 23]`),
		`{ for flat in flatten([for k, v in var.items : [merge(v, { key = k })]]) : "re-${flat.key}" => flat }`,
		`{ for v in values(var.items) : v.name => v }`,
		`merge(var.items, { for k, v in var.items : "${k}-copy" => merge(v, { name = "${v.name}-copy" }) })`,
	}
}

const leafModule = providerBlock + `
variable "vcn" {}
variable "items" {}

locals {
  listed = values(var.items)
  rules  = merge([for k, v in var.items : { for port in v.ports : "${k}:${port}" => { group = k, port = port } }]...)
}

resource "oci_core_network_security_group" "this" {
  for_each       = var.items
  compartment_id = var.vcn.compartment_id
  vcn_id         = var.vcn.id
  display_name   = each.value.name
  freeform_tags  = each.value.tags
}
%s`

// leafParts are what a leaf has besides its groups.
func leafParts() []string {
	return []string{`
resource "oci_core_network_security_group_security_rule" "this" {
  for_each                  = local.rules
  network_security_group_id = oci_core_network_security_group.this[each.value.group].id
  direction                 = "INGRESS"
  protocol                  = "6"
  source                    = "10.0.0.0/16"
  source_type               = "CIDR_BLOCK"
  tcp_options {
    destination_port_range {
      min = each.value.port
      max = each.value.port
    }
  }
}
`, `
resource "oci_core_security_list" "this" {
  count          = length(local.listed)
  compartment_id = var.vcn.compartment_id
  vcn_id         = var.vcn.id
  display_name   = lookup(local.listed[count.index], "list_name", "ports")
  dynamic "ingress_security_rules" {
    for_each = local.listed[count.index].ports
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
`}
}

const wrapperModule = `
variable "vcn" {}
variable "items" {}

module "inner" {
  source = "../%s"
  vcn    = var.vcn
  items  = %s
}
`

const withDefaults = `{ for k, v in var.items : k => ` +
	`merge(v, { tags = lookup(v, "tags", {}), ports = try(v.ports, [22]) }) }`

func pick[T any](r *rand.Rand, all []T) T { return all[r.IntN(len(all))] }

// writeTree adds one tree to an estate. It returns the file that has its items.
func (e *estate) writeTree(r *rand.Rand, tree string) (file string) {
	inner := tree + "_leaf"
	e.top.Write("modules/"+inner+"/main.tf", fmt.Sprintf(leafModule, pick(r, leafParts())))
	depth := r.IntN(3)
	for level := range depth + 1 {
		change := pick(r, transformations())
		if level == depth {
			change = withDefaults
		}
		name := fmt.Sprintf("%s_%d", tree, level)
		e.top.Write("modules/"+name+"/main.tf", fmt.Sprintf(wrapperModule, inner, change))
		inner = name
	}

	items := map[string]map[string]any{
		"a": {"name": tree + "-first", "tags": map[string]string{"team": "a"}, "ports": []int{80, 8000 + r.IntN(100)}},
		"b": {"name": tree + "-second"},
	}
	// JSON is also HCL and YAML.
	encoded, _ := json.MarshalIndent(items, "", "  ")
	value := string(encoded)
	code := fmt.Sprintf(`module %q {
  source = "../modules/%s"
  vcn    = oci_core_vcn.shop
  items  = ITEMS
}
`, tree, inner)
	variable := strings.Replace(code, "ITEMS", "var."+tree, 1) + fmt.Sprintf("variable %q {}\n", tree)
	type source struct{ file, text, code string }
	chosen := pick(r, []source{
		{tree + ".auto.tfvars", tree + " = " + value + "\n", variable},
		{tree + ".auto.tfvars.json", fmt.Sprintf("{%q: %s}\n", tree, value), variable},
		{
			tree + "_values.tf", "locals {\n  " + tree + " = " + value + "\n}\n",
			strings.Replace(code, "ITEMS", "local."+tree, 1),
		},
		{tree + ".json", value, strings.Replace(code, "ITEMS", `jsondecode(file("`+tree+`.json"))`, 1)},
		{tree + ".yaml", value, strings.Replace(code, "ITEMS", `yamldecode(file("`+tree+`.yaml"))`, 1)},
		{tree + ".tf", "", strings.Replace(code, "ITEMS", value, 1)},
	})
	e.Write(chosen.file, chosen.text)
	e.Write(tree+".tf", chosen.code)
	return chosen.file
}

terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "name" {}
variable "cidr" {}
variable "subnets" { type = map(string) }
variable "web_rules" {}
variable "admin_access" {}

resource "oci_core_vcn" "this" {
  compartment_id = var.compartment_id
  display_name   = var.name
  cidr_blocks    = [var.cidr]
}

resource "oci_core_subnet" "this" {
  for_each       = var.subnets
  compartment_id = var.compartment_id
  vcn_id         = oci_core_vcn.this.id
  display_name   = each.key
  cidr_block     = each.value
}

resource "oci_core_security_list" "admin" {
  compartment_id = var.compartment_id
  vcn_id         = oci_core_vcn.this.id
  display_name   = "admin"

  dynamic "ingress_security_rules" {
    for_each = var.admin_access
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

module "web" {
  source         = "../firewall"
  compartment_id = var.compartment_id
  vcn_id         = oci_core_vcn.this.id
  name           = "web"
  rules          = var.web_rules
  default_source = var.cidr
}

output "subnet_ids" { value = { for name, subnet in oci_core_subnet.this : name => subnet.id } }
output "web_nsg_id" { value = module.web.id }

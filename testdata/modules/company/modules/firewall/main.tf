terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "vcn_id" {}
variable "name" {}
variable "default_source" {}

variable "rules" {
  type = list(object({ name = string, port = number, from = optional(string) }))
}

resource "oci_core_network_security_group" "this" {
  compartment_id = var.compartment_id
  vcn_id         = var.vcn_id
  display_name   = var.name
}

resource "oci_core_network_security_group_security_rule" "in" {
  count                     = length(var.rules)
  network_security_group_id = oci_core_network_security_group.this.id
  direction                 = "INGRESS"
  protocol                  = "6"
  description               = var.rules[count.index].name
  source                    = coalesce(var.rules[count.index].from, var.default_source)
  source_type               = "CIDR_BLOCK"

  tcp_options {
    destination_port_range {
      min = var.rules[count.index].port
      max = var.rules[count.index].port
    }
  }
}

output "id" { value = oci_core_network_security_group.this.id }

terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "vcn_id" {}
variable "display_name" {}
variable "key_name" {}
variable "seclist_details" {}

resource "oci_core_security_list" "security_list" {
  compartment_id = var.compartment_id
  vcn_id         = var.vcn_id
  display_name   = var.display_name

  dynamic "ingress_security_rules" {
    for_each = var.seclist_details[var.key_name].ingress_sec_rules != null ? var.seclist_details[var.key_name].ingress_sec_rules : []
    content {
      protocol    = ingress_security_rules.value.protocol
      source      = ingress_security_rules.value.source
      description = ingress_security_rules.value.description

      dynamic "tcp_options" {
        for_each = try(ingress_security_rules.value.options.tcp, [])
        content {
          min = tcp_options.value.destination_port_range_min
          max = tcp_options.value.destination_port_range_max
        }
      }
    }
  }
}

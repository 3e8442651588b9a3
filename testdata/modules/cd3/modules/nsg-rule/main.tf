terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "nsg_id" {}
variable "direction" {}
variable "protocol" {}
variable "description" {}
variable "source_addr" {}
variable "source_type" {}
variable "key_name" {}
variable "nsg_rules_details" {}

resource "oci_core_network_security_group_security_rule" "nsg_rule" {
  network_security_group_id = var.nsg_id
  direction                 = var.direction
  protocol                  = var.protocol
  description               = var.description
  source                    = var.source_addr
  source_type               = var.source_type

  dynamic "tcp_options" {
    for_each = try(var.nsg_rules_details[var.key_name].options.tcp, [])
    content {
      destination_port_range {
        min = tcp_options.value.destination_port_range_min
        max = tcp_options.value.destination_port_range_max
      }
    }
  }
}

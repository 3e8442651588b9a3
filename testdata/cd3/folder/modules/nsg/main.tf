terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "vcn_id" {}
variable "display_name" {}

resource "oci_core_network_security_group" "network_security_group" {
  compartment_id = var.compartment_id
  vcn_id         = var.vcn_id
  display_name   = var.display_name
}

output "nsg_tf_id" { value = oci_core_network_security_group.network_security_group.id }

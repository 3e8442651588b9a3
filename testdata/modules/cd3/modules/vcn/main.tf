terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "cidr_blocks" {}
variable "display_name" {}

resource "oci_core_vcn" "vcn" {
  compartment_id = var.compartment_id
  cidr_blocks    = var.cidr_blocks
  display_name   = var.display_name
}

output "vcn_tf_id" { value = oci_core_vcn.vcn.id }

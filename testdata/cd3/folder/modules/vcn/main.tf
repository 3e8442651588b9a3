terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "display_name" {}
variable "cidr_blocks" {}

resource "oci_core_vcn" "vcn" {
  compartment_id = var.compartment_id
  display_name   = var.display_name
  cidr_blocks    = var.cidr_blocks
}

output "vcn_tf_id" { value = oci_core_vcn.vcn.id }

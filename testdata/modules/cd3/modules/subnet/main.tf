terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "vcn_id" {}
variable "cidr_block" {}
variable "freeform_tags" {}
variable "display_name" {}

resource "oci_core_subnet" "subnet" {
  compartment_id = var.compartment_id
  vcn_id         = var.vcn_id
  cidr_block     = var.cidr_block
  freeform_tags  = var.freeform_tags
  display_name   = var.display_name
}

output "subnet_tf_id" { value = oci_core_subnet.subnet.id }

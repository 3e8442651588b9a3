terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "vcn_id" {}
variable "display_name" {}
variable "cidr_block" {}
variable "freeform_tags" {}

resource "oci_core_subnet" "subnet" {
  compartment_id = var.compartment_id
  vcn_id         = var.vcn_id
  display_name   = var.display_name
  cidr_block     = var.cidr_block
  freeform_tags  = var.freeform_tags
}

terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "availability_domain" {}

resource "oci_core_volume" "own" {
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = "in-module"
}

terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "group" {}
variable "grants" { type = list(string) }

resource "oci_identity_policy" "this" {
  compartment_id = var.compartment_id
  name           = lower(var.group)
  description    = "Day-to-day work"
  statements     = [for grant in var.grants : "Allow group ${var.group} to ${grant} in compartment shop"]
}

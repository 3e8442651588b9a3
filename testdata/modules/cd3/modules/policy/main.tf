terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "policy_name" {}
variable "policy_description" {}
variable "policy_statements" {}

resource "oci_identity_policy" "policy" {
  compartment_id = var.compartment_id
  name           = var.policy_name
  description    = var.policy_description
  statements     = var.policy_statements
}

terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "policies_configuration" {}

locals {
  policies = { for key, policy in var.policies_configuration.supplied_policies : key => merge(policy, { scope = var.compartment_id }) }
}

resource "oci_identity_policy" "these" {
  for_each       = local.policies
  compartment_id = each.value.scope
  name           = each.value.name
  description    = each.value.description
  statements     = each.value.statements
}

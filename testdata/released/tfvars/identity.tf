variable "compartments" {
  description = "One entry for each oci_identity_compartment.this."
  type = map(object({
    name           = string
    description    = string
    compartment_id = optional(string)
  }))
  default = {}
}

locals {
  compartments_links = merge(
    { "var.tenancy_ocid" = var.tenancy_ocid },
  )
}

resource "oci_identity_compartment" "this" {
  for_each = var.compartments

  name           = each.value.name
  description    = each.value.description
  compartment_id = try(startswith(each.value.compartment_id, "ocid"), true) ? each.value.compartment_id : local.compartments_links[each.value.compartment_id]
}

variable "policies" {
  description = "One entry for each oci_identity_policy.this."
  type = map(object({
    name           = string
    description    = string
    compartment_id = string
    statements     = list(string)
  }))
  default = {}
}

locals {
  policies_links = merge(
    { "var.tenancy_ocid" = var.tenancy_ocid },
  )
}

resource "oci_identity_policy" "this" {
  for_each = var.policies

  name           = each.value.name
  description    = each.value.description
  compartment_id = startswith(each.value.compartment_id, "ocid") ? each.value.compartment_id : local.policies_links[each.value.compartment_id]
  statements     = each.value.statements
}

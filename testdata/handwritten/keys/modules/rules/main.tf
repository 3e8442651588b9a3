terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment" {}
variable "vcn_ids" {}

resource "terraform_data" "gateway" {
  for_each = toset(var.vcn_ids)
  input    = each.value
}

# Terraform only reports this one once the first is out of the way.
resource "oci_core_route_table" "private" {
  for_each = { for gateway in terraform_data.gateway : gateway.id => gateway }

  compartment_id = var.compartment
  vcn_id         = each.value.input
}

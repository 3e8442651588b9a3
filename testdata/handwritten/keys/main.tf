# The simulator creates nothing, so terraform_data stands for what must be applied first.
terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment" {}

resource "terraform_data" "unrelated" {}

module "network" {
  source = "./modules/network"
}

module "rules" {
  source = "./modules/rules"

  compartment = var.compartment
  vcn_ids     = module.network.vcn_ids
}

# The healthy twin: names are the keys, and IDs the values.
resource "oci_core_network_security_group" "named" {
  for_each = { hub = module.network.vcn_ids[0] }

  compartment_id = var.compartment
  vcn_id         = each.value
}

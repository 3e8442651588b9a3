# With no required_providers, this module gets hashicorp/oci.
variable "compartment_id" {}

resource "oci_core_vcn" "old" {
  compartment_id = var.compartment_id
  display_name   = "legacy"
  cidr_blocks    = ["10.9.0.0/16"]
}

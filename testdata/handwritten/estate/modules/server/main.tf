terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "name" {}
variable "compartment" {}
variable "subnet" {}

data "oci_identity_availability_domains" "all" {
  compartment_id = var.compartment
}

locals {
  ads = [for ad in data.oci_identity_availability_domains.all.availability_domains : ad.name]
}

resource "oci_core_instance" "this" {
  compartment_id      = var.compartment
  availability_domain = element(local.ads, 0)
  display_name        = var.name
  shape               = "VM.Standard.E4.Flex"

  create_vnic_details {
    subnet_id        = var.subnet
    assign_public_ip = false
  }
}

output "id" {
  value = oci_core_instance.this.id
}

output "ip" {
  value = oci_core_instance.this.private_ip
}

terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "availability_domain" {}
variable "display_name" {}
variable "size_in_gbs" {}
variable "attach_to_instance" {}

resource "oci_core_volume" "block_volume" {
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = var.display_name
  size_in_gbs         = var.size_in_gbs
}

resource "oci_core_volume_attachment" "block_vol_instance_attachment" {
  count           = length(var.attach_to_instance)
  attachment_type = "paravirtualized"
  instance_id     = var.attach_to_instance[0]
  volume_id       = oci_core_volume.block_volume.id
}

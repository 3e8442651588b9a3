terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "name" {}
variable "compartment_id" {}
variable "domain" {}
variable "image_id" {}
variable "policy_id" {}
variable "subnet_id" {}
variable "user_data" {}

resource "oci_core_instance" "this" {
  compartment_id      = var.compartment_id
  availability_domain = var.domain
  display_name        = var.name
  shape               = "VM.Standard.E4.Flex"
  metadata            = { user_data = var.user_data }

  create_vnic_details {
    subnet_id        = var.subnet_id
    assign_public_ip = false
  }

  source_details {
    source_type = "image"
    source_id   = var.image_id
  }
}

resource "oci_core_volume" "data" {
  compartment_id      = var.compartment_id
  availability_domain = var.domain
  display_name        = "data"
}

resource "oci_core_volume_attachment" "data" {
  count           = 1
  attachment_type = "paravirtualized"
  instance_id     = oci_core_instance.this.id
  volume_id       = oci_core_volume.data.id
}

resource "oci_core_volume_backup_policy_assignment" "boot" {
  asset_id  = oci_core_instance.this.boot_volume_id
  policy_id = var.policy_id
}

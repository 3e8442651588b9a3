terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "availability_domain" {}
variable "image_id" {}
variable "subnet_id" {}
variable "name" {}
variable "nsg_ids" { default = [] }
variable "shape" { default = "VM.Standard.E4.Flex" }
variable "ocpus" { default = 1 }
variable "private_ip" { default = null }
variable "tags" { default = {} }
variable "cost_tags" { default = null }
variable "nic_tags" { default = null }
variable "plugins" { default = {} }
variable "data_size" { default = 0 }

resource "oci_core_instance" "this" {
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = var.name
  shape               = var.shape
  freeform_tags       = var.tags
  defined_tags        = var.cost_tags

  shape_config {
    ocpus = var.ocpus
  }

  create_vnic_details {
    subnet_id        = var.subnet_id
    assign_public_ip = false
    private_ip       = var.private_ip
    nsg_ids          = var.nsg_ids
    freeform_tags    = var.nic_tags
  }

  agent_config {
    dynamic "plugins_config" {
      for_each = var.plugins
      content {
        name          = plugins_config.key
        desired_state = plugins_config.value ? "ENABLED" : "DISABLED"
      }
    }
  }

  source_details {
    source_type = "image"
    source_id   = var.image_id
  }
}

resource "oci_core_volume" "data" {
  count               = var.data_size > 0 ? 1 : 0
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = "data"
  size_in_gbs         = var.data_size
}

resource "oci_core_volume_attachment" "data" {
  count           = length(oci_core_volume.data)
  attachment_type = "paravirtualized"
  instance_id     = oci_core_instance.this.id
  volume_id       = oci_core_volume.data[0].id
}

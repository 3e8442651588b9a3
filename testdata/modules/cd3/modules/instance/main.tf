terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "availability_domain" {}
variable "image_id" {}
variable "display_name" {}
variable "subnet_id" {}
variable "nsg_ids" {}
variable "shape" {}
variable "ocpu_count" {}
variable "memory_in_gbs" {}
variable "private_ip" {}
variable "freeform_tags" {}
variable "defined_tags" {}
variable "vnic_freeform_tags" {}
variable "plugins_details" {}

locals {
  plugins = var.plugins_details != null ? var.plugins_details : {}
}

resource "oci_core_instance" "instance" {
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = var.display_name
  shape               = var.shape
  freeform_tags       = var.freeform_tags
  defined_tags        = var.defined_tags

  shape_config {
    ocpus         = var.ocpu_count
    memory_in_gbs = var.memory_in_gbs
  }

  create_vnic_details {
    subnet_id        = var.subnet_id
    assign_public_ip = false
    private_ip       = var.private_ip
    nsg_ids          = var.nsg_ids
    freeform_tags    = var.vnic_freeform_tags
  }

  agent_config {
    dynamic "plugins_config" {
      for_each = local.plugins
      content {
        name          = plugins_config.key
        desired_state = plugins_config.value
      }
    }
  }

  source_details {
    source_type = "image"
    source_id   = var.image_id
  }
}

output "instance_tf_id" { value = oci_core_instance.instance.id }

terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "availability_domain" {}
variable "display_name" {}
variable "subnet_id" {}
variable "source_image_id" {}
variable "private_ip" {}
variable "freeform_tags" {}
variable "defined_tags" {}
variable "vnic_freeform_tags" {}
variable "vnic_defined_tags" {}
variable "plugins_details" {}

resource "oci_core_instance" "instance" {
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = var.display_name
  shape               = "VM.Standard.E4.Flex"
  freeform_tags       = var.freeform_tags
  defined_tags        = var.defined_tags

  agent_config {
    dynamic "plugins_config" {
      for_each = var.plugins_details
      content {
        name          = keys(plugins_config.value)[0]
        desired_state = values(plugins_config.value)[0]
      }
    }
  }

  create_vnic_details {
    subnet_id        = var.subnet_id
    assign_public_ip = false
    private_ip       = var.private_ip
    freeform_tags    = var.vnic_freeform_tags != null ? var.vnic_freeform_tags : var.freeform_tags
    defined_tags     = var.vnic_defined_tags != null ? var.vnic_defined_tags : var.defined_tags
  }

  source_details {
    source_type = "image"
    source_id   = var.source_image_id
  }
}

output "instance_tf_id" { value = oci_core_instance.instance.id }

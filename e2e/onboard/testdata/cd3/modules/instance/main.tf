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

resource "oci_core_instance" "instance" {
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = var.display_name
  shape               = "VM.Standard.E4.Flex"

  create_vnic_details {
    subnet_id        = var.subnet_id
    assign_public_ip = false
  }

  source_details {
    source_type = "image"
    source_id   = var.source_image_id
  }
}

output "instance_tf_id" { value = oci_core_instance.instance.id }

terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "availability_domain" {}
variable "image_id" {}
variable "network_dependency" {}

variable "instances_configuration" {
  type = object({
    default_shape = string
    instances = map(object({
      name                = string
      shape               = optional(string)
      flex_shape_settings = optional(object({ ocpus = optional(number, 1), memory = optional(number) }), {})
      networking = object({
        subnet_id               = string
        private_ip              = optional(string)
        network_security_groups = optional(list(string), [])
        freeform_tags           = optional(map(string))
      })
      cloud_agent   = optional(object({ plugins = optional(list(object({ name = string, enabled = bool }))) }))
      freeform_tags = optional(map(string))
      defined_tags  = optional(map(string))
    }))
    block_volumes = optional(map(object({
      display_name       = string
      volume_size        = optional(number, 50)
      attach_to_instance = optional(string)
    })), {})
  })
}

locals {
  module_tag = { "made-by" = "compute" }
}

resource "oci_core_instance" "these" {
  for_each            = var.instances_configuration.instances
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = each.value.name
  shape               = coalesce(each.value.shape, var.instances_configuration.default_shape)
  freeform_tags       = merge(local.module_tag, each.value.freeform_tags)
  defined_tags        = each.value.defined_tags

  shape_config {
    ocpus         = each.value.flex_shape_settings.ocpus
    memory_in_gbs = each.value.flex_shape_settings.memory
  }

  create_vnic_details {
    subnet_id        = var.network_dependency.subnets[each.value.networking.subnet_id].id
    assign_public_ip = false
    private_ip       = each.value.networking.private_ip
    nsg_ids          = [for key in each.value.networking.network_security_groups : var.network_dependency.network_security_groups[key].id]
    freeform_tags    = each.value.networking.freeform_tags
  }

  agent_config {
    dynamic "plugins_config" {
      iterator = plugin
      for_each = try(each.value.cloud_agent.plugins, [])
      content {
        name          = plugin.value.name
        desired_state = plugin.value.enabled ? "ENABLED" : "DISABLED"
      }
    }
  }

  source_details {
    source_type = "image"
    source_id   = var.image_id
  }
}

resource "oci_core_volume" "these" {
  for_each            = var.instances_configuration.block_volumes
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = each.value.display_name
  size_in_gbs         = each.value.volume_size
}

resource "oci_core_volume_attachment" "these" {
  for_each        = { for key, volume in var.instances_configuration.block_volumes : key => volume if volume.attach_to_instance != null }
  attachment_type = "paravirtualized"
  instance_id     = oci_core_instance.these[each.value.attach_to_instance].id
  volume_id       = oci_core_volume.these[each.key].id
}

output "instance_ids" {
  value = { for key, instance in oci_core_instance.these : key => instance.id }
}

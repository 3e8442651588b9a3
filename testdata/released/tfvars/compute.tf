variable "instances" {
  description = "One entry for each oci_core_instance.this."
  type = map(object({
    display_name        = optional(string)
    compartment_id      = string
    availability_domain = string
    fault_domain        = optional(string)
    shape               = optional(string)
    metadata            = optional(map(string))
    agent_config = optional(object({
      are_all_plugins_disabled = optional(bool)
      is_management_disabled   = optional(bool)
      is_monitoring_disabled   = optional(bool)
      plugins_config = optional(list(object({
        name          = string
        desired_state = string
      })), [])
    }))
    availability_config = optional(object({
      is_live_migration_preferred = optional(bool)
      recovery_action             = optional(string)
    }))
    create_vnic_details = optional(object({
      display_name           = optional(string)
      assign_public_ip       = optional(string)
      hostname_label         = optional(string)
      private_ip             = optional(string)
      skip_source_dest_check = optional(bool)
      subnet_id              = optional(string)
      nsg_ids                = optional(list(string))
      freeform_tags          = optional(map(string))
    }))
    instance_options = optional(object({
      are_legacy_imds_endpoints_disabled = optional(bool)
    }))
    launch_options = optional(object({
      boot_volume_type                    = optional(string)
      firmware                            = optional(string)
      is_consistent_volume_naming_enabled = optional(bool)
      is_pv_encryption_in_transit_enabled = optional(bool)
      network_type                        = optional(string)
      remote_data_volume_type             = optional(string)
    }))
    shape_config = optional(object({
      memory_in_gbs = optional(number)
      ocpus         = optional(number)
    }))
    source_details = optional(object({
      boot_volume_size_in_gbs         = optional(string)
      boot_volume_vpus_per_gb         = optional(string)
      is_preserve_boot_volume_enabled = optional(bool)
      source_id                       = optional(string)
      source_type                     = string
    }))
  }))
  default = {}
}

locals {
  instances_links = merge(
    { "var.ad1" = var.ad1 },
    { "var.oracle_linux_9_5_2025_02_28_0_image_id" = var.oracle_linux_9_5_2025_02_28_0_image_id },
    { for k, r in oci_core_network_security_group.this : "network_security_group.${k}" => r.id },
    { for k, r in oci_core_subnet.this : "subnet.${k}" => r.id },
    { for k, r in oci_identity_compartment.this : "compartment.${k}" => r.id },
  )
}

resource "oci_core_instance" "this" {
  for_each = var.instances

  display_name        = each.value.display_name
  compartment_id      = startswith(each.value.compartment_id, "ocid") ? each.value.compartment_id : local.instances_links[each.value.compartment_id]
  availability_domain = try(local.instances_links[each.value.availability_domain], each.value.availability_domain)
  fault_domain        = each.value.fault_domain
  shape               = each.value.shape
  metadata            = each.value.metadata == null ? null : { for k, v in each.value.metadata : k => try(lookup(var.secrets, regex("^secret\\.(.+)", v)[0], null), v) }

  dynamic "agent_config" {
    for_each = each.value.agent_config[*]
    content {
      are_all_plugins_disabled = agent_config.value.are_all_plugins_disabled
      is_management_disabled   = agent_config.value.is_management_disabled
      is_monitoring_disabled   = agent_config.value.is_monitoring_disabled

      dynamic "plugins_config" {
        for_each = agent_config.value.plugins_config
        content {
          name          = plugins_config.value.name
          desired_state = plugins_config.value.desired_state
        }
      }
    }
  }

  dynamic "availability_config" {
    for_each = each.value.availability_config[*]
    content {
      is_live_migration_preferred = availability_config.value.is_live_migration_preferred
      recovery_action             = availability_config.value.recovery_action
    }
  }

  dynamic "create_vnic_details" {
    for_each = each.value.create_vnic_details[*]
    content {
      display_name           = create_vnic_details.value.display_name
      assign_public_ip       = create_vnic_details.value.assign_public_ip
      hostname_label         = create_vnic_details.value.hostname_label
      private_ip             = create_vnic_details.value.private_ip
      skip_source_dest_check = create_vnic_details.value.skip_source_dest_check
      subnet_id              = try(startswith(create_vnic_details.value.subnet_id, "ocid"), true) ? create_vnic_details.value.subnet_id : local.instances_links[create_vnic_details.value.subnet_id]
      nsg_ids                = create_vnic_details.value.nsg_ids == null ? null : [for v in create_vnic_details.value.nsg_ids : startswith(v, "ocid") ? v : local.instances_links[v]]

      freeform_tags = create_vnic_details.value.freeform_tags
    }
  }

  dynamic "instance_options" {
    for_each = each.value.instance_options[*]
    content {
      are_legacy_imds_endpoints_disabled = instance_options.value.are_legacy_imds_endpoints_disabled
    }
  }

  dynamic "launch_options" {
    for_each = each.value.launch_options[*]
    content {
      boot_volume_type                    = launch_options.value.boot_volume_type
      firmware                            = launch_options.value.firmware
      is_consistent_volume_naming_enabled = launch_options.value.is_consistent_volume_naming_enabled
      is_pv_encryption_in_transit_enabled = launch_options.value.is_pv_encryption_in_transit_enabled
      network_type                        = launch_options.value.network_type
      remote_data_volume_type             = launch_options.value.remote_data_volume_type
    }
  }

  dynamic "shape_config" {
    for_each = each.value.shape_config[*]
    content {
      memory_in_gbs = shape_config.value.memory_in_gbs
      ocpus         = shape_config.value.ocpus
    }
  }

  dynamic "source_details" {
    for_each = each.value.source_details[*]
    content {
      boot_volume_size_in_gbs         = source_details.value.boot_volume_size_in_gbs
      boot_volume_vpus_per_gb         = source_details.value.boot_volume_vpus_per_gb
      is_preserve_boot_volume_enabled = source_details.value.is_preserve_boot_volume_enabled
      source_id                       = try(startswith(source_details.value.source_id, "ocid"), true) ? source_details.value.source_id : local.instances_links[source_details.value.source_id]
      source_type                     = source_details.value.source_type
    }
  }

  lifecycle {
    ignore_changes = [
      # a secret, which only state and the git-ignored secrets file hold
      metadata["user_data"],
    ]
  }
}

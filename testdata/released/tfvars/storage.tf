variable "volumes" {
  description = "One entry for each oci_core_volume.this."
  type = map(object({
    display_name        = optional(string)
    compartment_id      = string
    availability_domain = string
    size_in_gbs         = optional(string)
    vpus_per_gb         = optional(string)
  }))
  default = {}
}

locals {
  volumes_links = merge(
    { "var.ad1" = var.ad1 },
    { for k, r in oci_identity_compartment.this : "compartment.${k}" => r.id },
  )
}

resource "oci_core_volume" "this" {
  for_each = var.volumes

  display_name        = each.value.display_name
  compartment_id      = startswith(each.value.compartment_id, "ocid") ? each.value.compartment_id : local.volumes_links[each.value.compartment_id]
  availability_domain = try(local.volumes_links[each.value.availability_domain], each.value.availability_domain)
  size_in_gbs         = each.value.size_in_gbs
  vpus_per_gb         = each.value.vpus_per_gb
}

variable "objectstorage_buckets" {
  description = "One entry for each oci_objectstorage_bucket.this."
  type = map(object({
    name                  = string
    compartment_id        = string
    access_type           = optional(string)
    auto_tiering          = optional(string)
    namespace             = string
    object_events_enabled = optional(bool)
    storage_tier          = optional(string)
    versioning            = optional(string)
  }))
  default = {}
}

locals {
  objectstorage_buckets_links = merge(
    { "var.namespace" = var.namespace },
    { for k, r in oci_identity_compartment.this : "compartment.${k}" => r.id },
  )
}

resource "oci_objectstorage_bucket" "this" {
  for_each = var.objectstorage_buckets

  name                  = each.value.name
  compartment_id        = startswith(each.value.compartment_id, "ocid") ? each.value.compartment_id : local.objectstorage_buckets_links[each.value.compartment_id]
  access_type           = each.value.access_type
  auto_tiering          = each.value.auto_tiering
  namespace             = try(local.objectstorage_buckets_links[each.value.namespace], each.value.namespace)
  object_events_enabled = each.value.object_events_enabled
  storage_tier          = each.value.storage_tier
  versioning            = each.value.versioning
}

variable "volume_backup_policy_assignments" {
  description = "One entry for each oci_core_volume_backup_policy_assignment.this."
  type = map(object({
    asset_id  = string
    policy_id = string
  }))
  default = {}
}

locals {
  volume_backup_policy_assignments_links = merge(
    { "var.bronze_volumebackuppolicy_id" = var.bronze_volumebackuppolicy_id },
    { for k, r in oci_core_volume.this : "volume.${k}" => r.id },
  )
}

resource "oci_core_volume_backup_policy_assignment" "this" {
  for_each = var.volume_backup_policy_assignments

  asset_id  = startswith(each.value.asset_id, "ocid") ? each.value.asset_id : local.volume_backup_policy_assignments_links[each.value.asset_id]
  policy_id = startswith(each.value.policy_id, "ocid") ? each.value.policy_id : local.volume_backup_policy_assignments_links[each.value.policy_id]
}

variable "objectstorage_object_lifecycle_policies" {
  description = "One entry for each oci_objectstorage_object_lifecycle_policy.this."
  type = map(object({
    bucket    = string
    namespace = string
    rules = optional(list(object({
      name        = string
      action      = string
      is_enabled  = bool
      target      = optional(string)
      time_amount = string
      time_unit   = string
    })), [])
  }))
  default = {}
}

locals {
  objectstorage_object_lifecycle_policies_links = merge(
    { "var.namespace" = var.namespace },
    { for k, r in oci_objectstorage_bucket.this : "objectstorage_bucket.${k}.name" => r.name },
  )
}

resource "oci_objectstorage_object_lifecycle_policy" "this" {
  for_each = var.objectstorage_object_lifecycle_policies

  bucket    = try(local.objectstorage_object_lifecycle_policies_links[each.value.bucket], each.value.bucket)
  namespace = try(local.objectstorage_object_lifecycle_policies_links[each.value.namespace], each.value.namespace)

  dynamic "rules" {
    for_each = each.value.rules
    content {
      name        = rules.value.name
      action      = rules.value.action
      is_enabled  = rules.value.is_enabled
      target      = rules.value.target
      time_amount = rules.value.time_amount
      time_unit   = rules.value.time_unit
    }
  }
}

variable "volume_attachments" {
  description = "One entry for each oci_core_volume_attachment.this."
  type = map(object({
    display_name                        = optional(string)
    instance_id                         = string
    volume_id                           = string
    attachment_type                     = string
    is_pv_encryption_in_transit_enabled = optional(bool)
    is_read_only                        = optional(bool)
    is_shareable                        = optional(bool)
  }))
  default = {}
}

locals {
  volume_attachments_links = merge(
    { for k, r in oci_core_instance.this : "instance.${k}" => r.id },
    { for k, r in oci_core_volume.this : "volume.${k}" => r.id },
  )
}

resource "oci_core_volume_attachment" "this" {
  for_each = var.volume_attachments

  display_name                        = each.value.display_name
  instance_id                         = startswith(each.value.instance_id, "ocid") ? each.value.instance_id : local.volume_attachments_links[each.value.instance_id]
  volume_id                           = startswith(each.value.volume_id, "ocid") ? each.value.volume_id : local.volume_attachments_links[each.value.volume_id]
  attachment_type                     = each.value.attachment_type
  is_pv_encryption_in_transit_enabled = each.value.is_pv_encryption_in_transit_enabled
  is_read_only                        = each.value.is_read_only
  is_shareable                        = each.value.is_shareable
}

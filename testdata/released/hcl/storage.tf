resource "oci_core_volume" "data" {
  display_name        = "data"
  compartment_id      = oci_identity_compartment.app.id
  availability_domain = var.ad1
  size_in_gbs         = "100"
  vpus_per_gb         = "10"
}

resource "oci_objectstorage_bucket" "backups" {
  name                  = "backups"
  compartment_id        = oci_identity_compartment.app.id
  access_type           = "NoPublicAccess"
  auto_tiering          = "Disabled"
  namespace             = var.namespace
  object_events_enabled = false
  storage_tier          = "Standard"
  versioning            = "Disabled"
}

resource "oci_core_volume_backup_policy_assignment" "data" {
  asset_id  = oci_core_volume.data.id
  policy_id = var.bronze_volumebackuppolicy_id
}

resource "oci_objectstorage_object_lifecycle_policy" "backups" {
  bucket    = oci_objectstorage_bucket.backups.name
  namespace = var.namespace

  rules {
    name        = "expire"
    action      = "DELETE"
    is_enabled  = true
    target      = "objects"
    time_amount = "30"
    time_unit   = "DAYS"
  }
}

resource "oci_core_volume_attachment" "web_1_data" {
  display_name                        = "volumeattachment20250303090001"
  instance_id                         = oci_core_instance.web_1.id
  volume_id                           = oci_core_volume.data.id
  attachment_type                     = "paravirtualized"
  is_pv_encryption_in_transit_enabled = false
  is_read_only                        = false
  is_shareable                        = false
}

resource "oci_core_volume" "data" {
  display_name        = "data"
  compartment_id      = var.app_compartment_id
  availability_domain = var.ad1
  size_in_gbs         = "100"
  vpus_per_gb         = "10"
}

resource "oci_core_volume_backup_policy_assignment" "data" {
  asset_id  = oci_core_volume.data.id
  policy_id = var.bronze_volume_backup_policy_id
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

resource "oci_core_volume" "elsewhere" {
  display_name        = "elsewhere"
  compartment_id      = var.app_compartment_id
  availability_domain = var.ad1
  size_in_gbs         = "50"
  vpus_per_gb         = "10"

  freeform_tags = {
    team = "other"
  }
}

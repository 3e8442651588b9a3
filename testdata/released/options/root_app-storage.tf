resource "oci_core_boot_volume" "app_old" {
  display_name        = "old (Boot Volume)"
  compartment_id      = oci_identity_compartment.root_app.id
  availability_domain = var.ad1
  size_in_gbs         = "50"
  vpus_per_gb         = "10"

  source_details {
    type = "bootVolume"
  }

  lifecycle {
    # This code cannot make it again: only the launch of a server makes a boot volume that is no copy.
    prevent_destroy = true

    ignore_changes = [
      # the provider requires a source, and this volume has none
      source_details,
    ]
  }
}

resource "oci_core_volume" "app_data" {
  display_name        = "data"
  compartment_id      = oci_identity_compartment.root_app.id
  availability_domain = var.ad1
  size_in_gbs         = "100"
  vpus_per_gb         = "10"
}

resource "oci_core_volume_attachment" "app_web_1_data" {
  display_name                        = "volumeattachment20250303090001"
  instance_id                         = oci_core_instance.app_web_1.id
  volume_id                           = oci_core_volume.app_data.id
  attachment_type                     = "paravirtualized"
  is_pv_encryption_in_transit_enabled = false
  is_read_only                        = false
  is_shareable                        = false
}

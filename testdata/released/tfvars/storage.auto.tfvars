# A value such as "vcn.main" is the ID of that resource, "var.name" is a variable
# from terraform.tfvars, and "secret.name" is an entry of secrets.auto.tfvars.

volumes = {
  data = {
    display_name        = "data"
    compartment_id      = "compartment.app"
    availability_domain = "var.ad1"
    size_in_gbs         = "100"
    vpus_per_gb         = "10"
  }
}

objectstorage_buckets = {
  backups = {
    name                  = "backups"
    compartment_id        = "compartment.app"
    access_type           = "NoPublicAccess"
    auto_tiering          = "Disabled"
    namespace             = "var.namespace"
    object_events_enabled = false
    storage_tier          = "Standard"
    versioning            = "Disabled"
  }
}

volume_backup_policy_assignments = {
  data = {
    asset_id  = "volume.data"
    policy_id = "var.bronze_volumebackuppolicy_id"
  }
}

objectstorage_object_lifecycle_policies = {
  backups = {
    bucket    = "objectstorage_bucket.backups.name"
    namespace = "var.namespace"
    rules = [
      {
        name        = "expire"
        action      = "DELETE"
        is_enabled  = true
        target      = "objects"
        time_amount = "30"
        time_unit   = "DAYS"
      },
    ]
  }
}

volume_attachments = {
  web_1_data = {
    display_name                        = "volumeattachment20250303090001"
    instance_id                         = "instance.web_1"
    volume_id                           = "volume.data"
    attachment_type                     = "paravirtualized"
    is_pv_encryption_in_transit_enabled = false
    is_read_only                        = false
    is_shareable                        = false
  }
}

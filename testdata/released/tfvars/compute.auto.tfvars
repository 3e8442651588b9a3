# A value such as "vcn.main" is the ID of that resource, "var.name" is a variable
# from terraform.tfvars, and "secret.name" is an entry of secrets.auto.tfvars.

instances = {
  web_1 = {
    display_name        = "web-1"
    compartment_id      = "compartment.app"
    availability_domain = "var.ad1"
    fault_domain        = "FAULT-DOMAIN-1"
    shape               = "VM.Standard.E4.Flex"
    metadata = {
      ssh_authorized_keys = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHRmc3luYy1zaW11bGF0ZWQta2V5LTAwMDAwMDAw ops@example.com"
      user_data           = "secret.instance.web_1.metadata.user_data"
    }
    agent_config = {
      are_all_plugins_disabled = false
      is_management_disabled   = false
      is_monitoring_disabled   = false
      plugins_config = [
        {
          name          = "Compute Instance Monitoring"
          desired_state = "ENABLED"
        },
        {
          name          = "Bastion"
          desired_state = "DISABLED"
        },
      ]
    }
    availability_config = {
      is_live_migration_preferred = false
      recovery_action             = "RESTORE_INSTANCE"
    }
    create_vnic_details = {
      display_name           = "web-1"
      assign_public_ip       = "false"
      hostname_label         = "web-1"
      private_ip             = "10.0.1.2"
      skip_source_dest_check = false
      subnet_id              = "subnet.web"
      nsg_ids                = ["network_security_group.web"]
      freeform_tags = {
        zone = "front"
      }
    }
    instance_options = {
      are_legacy_imds_endpoints_disabled = true
    }
    launch_options = {
      boot_volume_type                    = "PARAVIRTUALIZED"
      firmware                            = "UEFI_64"
      is_consistent_volume_naming_enabled = true
      is_pv_encryption_in_transit_enabled = true
      network_type                        = "PARAVIRTUALIZED"
      remote_data_volume_type             = "PARAVIRTUALIZED"
    }
    shape_config = {
      memory_in_gbs = 16
      ocpus         = 1
    }
    source_details = {
      boot_volume_size_in_gbs         = "50"
      boot_volume_vpus_per_gb         = "10"
      is_preserve_boot_volume_enabled = false
      source_id                       = "var.oracle_linux_9_5_2025_02_28_0_image_id"
      source_type                     = "image"
    }
  }
}

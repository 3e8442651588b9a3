resource "oci_core_instance" "web_1" {
  display_name                        = "web-1"
  compartment_id                      = var.app_compartment_id
  availability_domain                 = var.ad1
  fault_domain                        = "FAULT-DOMAIN-1"
  shape                               = "VM.Standard.E4.Flex"
  is_pv_encryption_in_transit_enabled = true
  metadata = {
    ssh_authorized_keys = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHRmc3luYy1zaW11bGF0ZWQta2V5LTAwMDAwMDAw ops@example.com"
    user_data           = lookup(var.secrets, "instance.web_1.metadata.user_data", null)
  }

  agent_config {
    are_all_plugins_disabled = false
    is_management_disabled   = false
    is_monitoring_disabled   = false

    plugins_config {
      name          = "Compute Instance Monitoring"
      desired_state = "ENABLED"
    }

    plugins_config {
      name          = "Bastion"
      desired_state = "DISABLED"
    }
  }

  availability_config {
    recovery_action = "RESTORE_INSTANCE"
  }

  create_vnic_details {
    display_name           = "web-1"
    assign_public_ip       = "false"
    hostname_label         = "web-1"
    private_ip             = "10.0.1.2"
    skip_source_dest_check = false
    subnet_id              = oci_core_subnet.web.id
    nsg_ids                = [oci_core_network_security_group.web.id]

    freeform_tags = {
      zone = "front"
    }
  }

  instance_options {
    are_legacy_imds_endpoints_disabled = true
  }

  launch_options {
    boot_volume_type                    = "PARAVIRTUALIZED"
    firmware                            = "UEFI_64"
    is_consistent_volume_naming_enabled = true
    is_pv_encryption_in_transit_enabled = true
    network_type                        = "PARAVIRTUALIZED"
    remote_data_volume_type             = "PARAVIRTUALIZED"
  }

  shape_config {
    memory_in_gbs = 16
    ocpus         = 1
  }

  source_details {
    boot_volume_size_in_gbs = "50"
    boot_volume_vpus_per_gb = "10"
    source_id               = var.oracle_linux_image_id
    source_type             = "image"
  }

  lifecycle {
    ignore_changes = [
      # it only counts at creation
      is_pv_encryption_in_transit_enabled,
      # a secret, which only state and the git-ignored secrets file hold
      metadata["user_data"],
    ]
  }
}

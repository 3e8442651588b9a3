data "oci_core_images" "latest" {
  compartment_id = local.compartment
  sort_by        = "TIMECREATED"
  sort_order     = "DESC"
}

resource "oci_core_instance" "bastion" {
  compartment_id      = local.compartment
  availability_domain = var.ad
  shape               = local.shape

  source_details {
    source_type = "image"
    source_id   = data.oci_core_images.latest.images[0].id
  }
}

resource "oci_core_instance" "pinned" {
  compartment_id      = local.compartment
  availability_domain = var.ad
  shape               = local.shape

  source_details {
    source_type = "image"
    source_id   = var.ids["golden-1"]
  }
}

variable "boot_script" {
  type = string
}

resource "oci_core_instance" "booted" {
  compartment_id      = local.compartment
  availability_domain = var.ad
  shape               = local.shape
  metadata            = { user_data = var.boot_script, motd = "hello" }
}

resource "oci_core_instance" "tuned" {
  compartment_id      = local.compartment
  availability_domain = var.ad
  shape               = local.shape

  create_vnic_details {
    subnet_id        = var.ids["web"]
    assign_public_ip = false
    freeform_tags    = { zone = "front" }
  }

  agent_config {
    plugins_config {
      name          = "Bastion"
      desired_state = "DISABLED"
    }
  }
}

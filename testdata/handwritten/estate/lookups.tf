module "held" {
  source   = "./modules/server"
  for_each = toset(["held-1", "held-2"])

  name        = each.key
  compartment = local.compartment
  subnet      = var.ids["web"]

  depends_on = [oci_core_security_list.web]
}

module "free" {
  source = "./modules/server"

  name        = "free"
  compartment = oci_core_security_list.web.compartment_id
  subnet      = var.ids["web"]
}

resource "oci_core_volume_attachment" "data" {
  attachment_type = "paravirtualized"
  instance_id     = merge(module.held.*...)["held-1"].id
  volume_id       = var.ids["data"]
}

data "oci_core_subnets" "web" {
  compartment_id = oci_core_security_list.web.compartment_id
  display_name   = "web"
}

resource "oci_core_instance" "lookup" {
  compartment_id      = local.compartment
  availability_domain = var.ad
  shape               = local.shape

  create_vnic_details {
    subnet_id        = data.oci_core_subnets.web.subnets.*.id[0]
    assign_public_ip = false
  }
}

data "oci_core_subnets" "oci_subnets" {
  depends_on     = [module.subnets]
  for_each       = var.instances
  compartment_id = var.compartment_id
  display_name   = each.value.subnet_id
}

module "instances" {
  source              = "../modules/instance"
  for_each            = var.instances
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = each.key
  subnet_id           = data.oci_core_subnets.oci_subnets[each.key].subnets.*.id[0]
  source_image_id     = var.image_id
  private_ip          = each.value.private_ip
  freeform_tags       = each.value.freeform_tags
  defined_tags        = each.value.defined_tags
  vnic_freeform_tags  = each.value.vnic_freeform_tags
  vnic_defined_tags   = each.value.vnic_defined_tags
  plugins_details     = each.value.plugins_details != null ? each.value.plugins_details : []
}

module "block-volumes" {
  source              = "../modules/block-volume"
  for_each            = var.blockvolumes
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = each.key
  size_in_gbs         = lookup(each.value, "size_in_gbs", null)
  instance_id         = merge(module.instances.*...)[each.value.instance]["instance_tf_id"]
}

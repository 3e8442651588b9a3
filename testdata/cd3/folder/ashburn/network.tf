module "vcns" {
  source         = "../modules/vcn"
  for_each       = var.vcns
  compartment_id = var.compartment_id
  display_name   = each.key
  cidr_blocks    = each.value.cidr_blocks
}

module "subnets" {
  source         = "../modules/subnet"
  for_each       = var.subnets
  compartment_id = var.compartment_id
  vcn_id         = merge(module.vcns.*...)[each.value.vcn_id]["vcn_tf_id"]
  display_name   = each.value.display_name
  cidr_block     = each.value.cidr_block
  freeform_tags  = lookup(each.value, "freeform_tags", {})
}

module "nsgs" {
  source         = "../modules/nsg"
  for_each       = var.nsgs
  compartment_id = var.compartment_id
  vcn_id         = merge(module.vcns.*...)[each.value.vcn_id]["vcn_tf_id"]
  display_name   = each.value.display_name
}

module "nsg-rules" {
  source   = "../modules/nsg-rule"
  for_each = var.nsg_rules
  nsg_id   = merge(module.nsgs.*...)[each.value.nsg_id]["nsg_tf_id"]
  port     = each.value.port
}

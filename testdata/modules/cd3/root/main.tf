module "vcns" {
  source   = "../modules/vcn"
  for_each = var.vcns != null ? var.vcns : {}

  compartment_id = var.compartment_id
  cidr_blocks    = each.value.cidr_blocks
  display_name   = each.value.display_name
}

module "subnets" {
  source   = "../modules/subnet"
  for_each = var.subnets != null ? var.subnets : {}

  compartment_id = var.compartment_id
  vcn_id         = length(regexall("ocid1.vcn.oc*", each.value.vcn_id)) > 0 ? each.value.vcn_id : merge(module.vcns.*...)[each.value.vcn_id]["vcn_tf_id"]
  cidr_block     = each.value.cidr_block
  freeform_tags  = each.value.freeform_tags
  display_name   = each.value.display_name
}

module "security-lists" {
  source   = "../modules/sec-list"
  for_each = var.seclists != null ? var.seclists : {}

  compartment_id  = var.compartment_id
  vcn_id          = merge(module.vcns.*...)[each.value.vcn_id]["vcn_tf_id"]
  display_name    = each.value.display_name
  key_name        = each.key
  seclist_details = var.seclists
}

module "nsgs" {
  source   = "../modules/nsg"
  for_each = var.nsgs != null ? var.nsgs : {}

  compartment_id = var.compartment_id
  vcn_id         = merge(module.vcns.*...)[each.value.vcn_id]["vcn_tf_id"]
  display_name   = each.value.display_name
}

module "nsg-rules" {
  source   = "../modules/nsg-rule"
  for_each = var.nsg_rules != null ? var.nsg_rules : {}

  nsg_id            = length(regexall("ocid1.networksecuritygroup.oc*", each.value.nsg_id)) > 0 ? each.value.nsg_id : merge(module.nsgs.*...)[each.value.nsg_id]["nsg_tf_id"]
  direction         = each.value.direction
  protocol          = each.value.protocol
  description       = each.value.description
  source_addr       = each.value.source
  source_type       = each.value.source_type
  key_name          = each.key
  nsg_rules_details = var.nsg_rules
}

module "instances" {
  source   = "../modules/instance"
  for_each = var.instances != null ? var.instances : {}

  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  image_id            = var.image_id
  display_name        = each.value.display_name
  subnet_id           = merge(module.subnets.*...)[each.value.subnet_id]["subnet_tf_id"]
  nsg_ids             = each.value.nsg_ids != null ? [for nsg in each.value.nsg_ids : merge(module.nsgs.*...)[nsg]["nsg_tf_id"]] : null
  shape               = each.value.shape
  ocpu_count          = each.value.ocpus
  memory_in_gbs       = each.value.memory_in_gbs
  private_ip          = each.value.private_ip
  freeform_tags       = each.value.freeform_tags
  defined_tags        = each.value.defined_tags
  vnic_freeform_tags  = each.value.vnic_freeform_tags
  plugins_details     = each.value.plugins_details
}

module "block-volumes" {
  source   = "../modules/block-volume"
  for_each = var.blockvolumes != null ? var.blockvolumes : {}

  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = each.value.display_name
  size_in_gbs         = each.value.size_in_gbs
  attach_to_instance  = each.value.attach_to_instance != null ? [merge(module.instances.*...)[each.value.attach_to_instance]["instance_tf_id"]] : []
}

module "iam-policies" {
  source   = "../modules/policy"
  for_each = var.policies

  compartment_id     = var.compartment_id
  policy_name        = each.value.name
  policy_description = each.value.policy_description
  policy_statements  = each.value.policy_statements
}

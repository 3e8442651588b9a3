terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}

variable "network_configuration" {
  type = object({
    default_freeform_tags = optional(map(string))
    network_configuration_categories = map(object({
      vcns = optional(map(object({
        display_name  = string
        cidr_blocks   = list(string)
        freeform_tags = optional(map(string))
        subnets = optional(map(object({
          display_name = string
          cidr_block   = string
        })))
        security_lists = optional(map(object({
          display_name = string
          ingress_rules = optional(list(object({
            description  = optional(string)
            protocol     = string
            src          = string
            src_type     = string
            dst_port_min = optional(number)
            dst_port_max = optional(number)
          })))
        })))
        network_security_groups = optional(map(object({
          display_name = string
          ingress_rules = optional(map(object({
            description  = optional(string)
            protocol     = string
            src          = string
            src_type     = string
            dst_port_min = optional(number)
            dst_port_max = optional(number)
          })))
        })))
      })))
    }))
  })
}

locals {
  protocols = { ALL = "all", ICMP = "1", TCP = "6", UDP = "17" }

  vcns = {
    for flat in flatten([
      for category_key, category in var.network_configuration.network_configuration_categories : [
        for vcn_key, vcn in coalesce(category.vcns, {}) : {
          key   = vcn_key
          name  = vcn.display_name
          cidrs = vcn.cidr_blocks
          tags  = merge(vcn.freeform_tags, var.network_configuration.default_freeform_tags)
          parts = vcn
        }
      ]
    ]) : flat.key => flat
  }

  subnets = merge([
    for vcn in local.vcns : { for key, subnet in coalesce(vcn.parts.subnets, {}) : key => merge(subnet, { vcn_key = vcn.key }) }
  ]...)

  lists = merge([
    for vcn in local.vcns : { for key, list in coalesce(vcn.parts.security_lists, {}) : key => merge(list, { vcn_key = vcn.key }) }
  ]...)

  groups = {
    for flat in flatten([
      for vcn in local.vcns : [
        for key, group in coalesce(vcn.parts.network_security_groups, {}) : {
          key     = key
          vcn_key = vcn.key
          name    = group.display_name
          rules   = group.ingress_rules
        }
      ]
    ]) : flat.key => flat
  }

  ingress = {
    for flat in flatten([
      for group in local.groups : [
        for key, rule in coalesce(group.rules, {}) : {
          key       = "${group.key}.${key}"
          group_key = group.key
          text      = rule.description
          number    = local.protocols[rule.protocol]
          from      = rule.src
          from_type = rule.src_type
          ports     = rule.dst_port_min == null ? [] : [{ low = rule.dst_port_min, high = rule.dst_port_max }]
        }
      ]
    ]) : flat.key => flat
  }
}

resource "oci_core_vcn" "these" {
  for_each       = local.vcns
  compartment_id = var.compartment_id
  display_name   = each.value.name
  cidr_blocks    = each.value.cidrs
  freeform_tags  = each.value.tags
}

resource "oci_core_subnet" "these" {
  for_each       = local.subnets
  compartment_id = var.compartment_id
  vcn_id         = oci_core_vcn.these[each.value.vcn_key].id
  display_name   = each.value.display_name
  cidr_block     = each.value.cidr_block
}

resource "oci_core_security_list" "these" {
  for_each       = local.lists
  compartment_id = var.compartment_id
  vcn_id         = oci_core_vcn.these[each.value.vcn_key].id
  display_name   = each.value.display_name

  dynamic "ingress_security_rules" {
    iterator = rule
    for_each = [for r in coalesce(each.value.ingress_rules, []) : r if r.protocol == "TCP"]
    content {
      protocol    = local.protocols[rule.value.protocol]
      description = rule.value.description
      source      = rule.value.src
      source_type = rule.value.src_type

      tcp_options {
        min = rule.value.dst_port_min
        max = rule.value.dst_port_max
      }
    }
  }
}

resource "oci_core_network_security_group" "these" {
  for_each       = local.groups
  compartment_id = var.compartment_id
  vcn_id         = oci_core_vcn.these[each.value.vcn_key].id
  display_name   = each.value.name
}

resource "oci_core_network_security_group_security_rule" "ingress" {
  for_each                  = local.ingress
  network_security_group_id = oci_core_network_security_group.these[each.value.group_key].id
  direction                 = "INGRESS"
  description               = each.value.text
  protocol                  = each.value.number
  source                    = each.value.from
  source_type               = each.value.from_type

  dynamic "tcp_options" {
    for_each = each.value.number == "6" ? each.value.ports : []
    content {
      destination_port_range {
        min = tcp_options.value.low
        max = tcp_options.value.high
      }
    }
  }
}

output "provisioned" {
  value = {
    subnets                 = { for key, subnet in oci_core_subnet.these : key => { id = subnet.id } }
    network_security_groups = { for key, group in oci_core_network_security_group.these : key => { id = group.id } }
  }
}

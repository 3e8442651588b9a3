variable "vcns" {
  description = "One entry for each oci_core_vcn.this."
  type = map(object({
    display_name   = optional(string)
    compartment_id = string
    dns_label      = optional(string)
    is_ipv6enabled = optional(bool)
    cidr_blocks    = optional(list(string))
  }))
  default = {}
}

locals {
  vcns_links = merge(
    { for k, r in oci_identity_compartment.this : "compartment.${k}" => r.id },
  )
}

resource "oci_core_vcn" "this" {
  for_each = var.vcns

  display_name   = each.value.display_name
  compartment_id = startswith(each.value.compartment_id, "ocid") ? each.value.compartment_id : local.vcns_links[each.value.compartment_id]
  dns_label      = each.value.dns_label
  is_ipv6enabled = each.value.is_ipv6enabled
  cidr_blocks    = each.value.cidr_blocks
}

variable "default_dhcp_options" {
  description = "One entry for each oci_core_default_dhcp_options.this."
  type = map(object({
    display_name               = optional(string)
    compartment_id             = optional(string)
    manage_default_resource_id = string
    domain_name_type           = optional(string)
    options = optional(list(object({
      type                = string
      server_type         = optional(string)
      search_domain_names = optional(list(string))
    })), [])
  }))
  default = {}
}

locals {
  default_dhcp_options_links = merge(
    { for k, r in oci_core_vcn.this : "vcn.${k}.default_dhcp_options_id" => r.default_dhcp_options_id },
    { for k, r in oci_identity_compartment.this : "compartment.${k}" => r.id },
  )
}

resource "oci_core_default_dhcp_options" "this" {
  for_each = var.default_dhcp_options

  display_name               = each.value.display_name
  compartment_id             = try(startswith(each.value.compartment_id, "ocid"), true) ? each.value.compartment_id : local.default_dhcp_options_links[each.value.compartment_id]
  manage_default_resource_id = startswith(each.value.manage_default_resource_id, "ocid") ? each.value.manage_default_resource_id : local.default_dhcp_options_links[each.value.manage_default_resource_id]
  domain_name_type           = each.value.domain_name_type

  dynamic "options" {
    for_each = each.value.options
    content {
      type                = options.value.type
      server_type         = options.value.server_type
      search_domain_names = options.value.search_domain_names
    }
  }
}

variable "default_security_lists" {
  description = "One entry for each oci_core_default_security_list.this."
  type = map(object({
    display_name               = optional(string)
    compartment_id             = optional(string)
    manage_default_resource_id = string
    egress_security_rules = optional(list(object({
      description      = optional(string)
      protocol         = string
      destination      = string
      destination_type = optional(string)
      stateless        = optional(bool)
      icmp_options = optional(object({
        type = number
        code = optional(number)
      }))
      tcp_options = optional(object({
        min = optional(number)
        max = optional(number)
        source_port_range = optional(object({
          min = number
          max = number
        }))
      }))
      udp_options = optional(object({
        min = optional(number)
        max = optional(number)
        source_port_range = optional(object({
          min = number
          max = number
        }))
      }))
    })), [])
    ingress_security_rules = optional(list(object({
      description = optional(string)
      protocol    = string
      source      = string
      source_type = optional(string)
      stateless   = optional(bool)
      icmp_options = optional(object({
        type = number
        code = optional(number)
      }))
      tcp_options = optional(object({
        min = optional(number)
        max = optional(number)
        source_port_range = optional(object({
          min = number
          max = number
        }))
      }))
      udp_options = optional(object({
        min = optional(number)
        max = optional(number)
        source_port_range = optional(object({
          min = number
          max = number
        }))
      }))
    })), [])
  }))
  default = {}
}

locals {
  default_security_lists_links = merge(
    { for k, r in oci_core_vcn.this : "vcn.${k}.default_security_list_id" => r.default_security_list_id },
    { for k, r in oci_identity_compartment.this : "compartment.${k}" => r.id },
  )
}

resource "oci_core_default_security_list" "this" {
  for_each = var.default_security_lists

  display_name               = each.value.display_name
  compartment_id             = try(startswith(each.value.compartment_id, "ocid"), true) ? each.value.compartment_id : local.default_security_lists_links[each.value.compartment_id]
  manage_default_resource_id = startswith(each.value.manage_default_resource_id, "ocid") ? each.value.manage_default_resource_id : local.default_security_lists_links[each.value.manage_default_resource_id]

  dynamic "egress_security_rules" {
    for_each = each.value.egress_security_rules
    content {
      description      = egress_security_rules.value.description
      protocol         = egress_security_rules.value.protocol
      destination      = egress_security_rules.value.destination
      destination_type = egress_security_rules.value.destination_type
      stateless        = egress_security_rules.value.stateless

      dynamic "icmp_options" {
        for_each = egress_security_rules.value.icmp_options[*]
        content {
          type = icmp_options.value.type
          code = icmp_options.value.code
        }
      }

      dynamic "tcp_options" {
        for_each = egress_security_rules.value.tcp_options[*]
        content {
          min = tcp_options.value.min
          max = tcp_options.value.max

          dynamic "source_port_range" {
            for_each = tcp_options.value.source_port_range[*]
            content {
              min = source_port_range.value.min
              max = source_port_range.value.max
            }
          }
        }
      }

      dynamic "udp_options" {
        for_each = egress_security_rules.value.udp_options[*]
        content {
          min = udp_options.value.min
          max = udp_options.value.max

          dynamic "source_port_range" {
            for_each = udp_options.value.source_port_range[*]
            content {
              min = source_port_range.value.min
              max = source_port_range.value.max
            }
          }
        }
      }
    }
  }

  dynamic "ingress_security_rules" {
    for_each = each.value.ingress_security_rules
    content {
      description = ingress_security_rules.value.description
      protocol    = ingress_security_rules.value.protocol
      source      = ingress_security_rules.value.source
      source_type = ingress_security_rules.value.source_type
      stateless   = ingress_security_rules.value.stateless

      dynamic "icmp_options" {
        for_each = ingress_security_rules.value.icmp_options[*]
        content {
          type = icmp_options.value.type
          code = icmp_options.value.code
        }
      }

      dynamic "tcp_options" {
        for_each = ingress_security_rules.value.tcp_options[*]
        content {
          min = tcp_options.value.min
          max = tcp_options.value.max

          dynamic "source_port_range" {
            for_each = tcp_options.value.source_port_range[*]
            content {
              min = source_port_range.value.min
              max = source_port_range.value.max
            }
          }
        }
      }

      dynamic "udp_options" {
        for_each = ingress_security_rules.value.udp_options[*]
        content {
          min = udp_options.value.min
          max = udp_options.value.max

          dynamic "source_port_range" {
            for_each = udp_options.value.source_port_range[*]
            content {
              min = source_port_range.value.min
              max = source_port_range.value.max
            }
          }
        }
      }
    }
  }
}

variable "internet_gateways" {
  description = "One entry for each oci_core_internet_gateway.this."
  type = map(object({
    display_name   = optional(string)
    compartment_id = string
    vcn_id         = string
    enabled        = optional(bool)
  }))
  default = {}
}

locals {
  internet_gateways_links = merge(
    { for k, r in oci_core_vcn.this : "vcn.${k}" => r.id },
    { for k, r in oci_identity_compartment.this : "compartment.${k}" => r.id },
  )
}

resource "oci_core_internet_gateway" "this" {
  for_each = var.internet_gateways

  display_name   = each.value.display_name
  compartment_id = startswith(each.value.compartment_id, "ocid") ? each.value.compartment_id : local.internet_gateways_links[each.value.compartment_id]
  vcn_id         = startswith(each.value.vcn_id, "ocid") ? each.value.vcn_id : local.internet_gateways_links[each.value.vcn_id]
  enabled        = each.value.enabled
}

variable "network_security_groups" {
  description = "One entry for each oci_core_network_security_group.this."
  type = map(object({
    display_name   = optional(string)
    compartment_id = string
    vcn_id         = string
  }))
  default = {}
}

locals {
  network_security_groups_links = merge(
    { for k, r in oci_core_vcn.this : "vcn.${k}" => r.id },
    { for k, r in oci_identity_compartment.this : "compartment.${k}" => r.id },
  )
}

resource "oci_core_network_security_group" "this" {
  for_each = var.network_security_groups

  display_name   = each.value.display_name
  compartment_id = startswith(each.value.compartment_id, "ocid") ? each.value.compartment_id : local.network_security_groups_links[each.value.compartment_id]
  vcn_id         = startswith(each.value.vcn_id, "ocid") ? each.value.vcn_id : local.network_security_groups_links[each.value.vcn_id]
}

variable "default_route_tables" {
  description = "One entry for each oci_core_default_route_table.this."
  type = map(object({
    display_name               = optional(string)
    compartment_id             = optional(string)
    manage_default_resource_id = string
    route_rules = optional(list(object({
      network_entity_id = string
      destination       = optional(string)
      destination_type  = optional(string)
    })), [])
  }))
  default = {}
}

locals {
  default_route_tables_links = merge(
    { for k, r in oci_core_internet_gateway.this : "internet_gateway.${k}" => r.id },
    { for k, r in oci_core_vcn.this : "vcn.${k}.default_route_table_id" => r.default_route_table_id },
    { for k, r in oci_identity_compartment.this : "compartment.${k}" => r.id },
  )
}

resource "oci_core_default_route_table" "this" {
  for_each = var.default_route_tables

  display_name               = each.value.display_name
  compartment_id             = try(startswith(each.value.compartment_id, "ocid"), true) ? each.value.compartment_id : local.default_route_tables_links[each.value.compartment_id]
  manage_default_resource_id = startswith(each.value.manage_default_resource_id, "ocid") ? each.value.manage_default_resource_id : local.default_route_tables_links[each.value.manage_default_resource_id]

  dynamic "route_rules" {
    for_each = each.value.route_rules
    content {
      network_entity_id = startswith(route_rules.value.network_entity_id, "ocid") ? route_rules.value.network_entity_id : local.default_route_tables_links[route_rules.value.network_entity_id]
      destination       = route_rules.value.destination
      destination_type  = route_rules.value.destination_type
    }
  }
}

variable "network_security_group_security_rules" {
  description = "One entry for each oci_core_network_security_group_security_rule.this."
  type = map(object({
    description               = optional(string)
    direction                 = string
    protocol                  = string
    network_security_group_id = string
    destination               = optional(string)
    destination_type          = optional(string)
    source                    = optional(string)
    source_type               = optional(string)
    stateless                 = optional(bool)
    icmp_options = optional(object({
      type = number
      code = optional(number)
    }))
    tcp_options = optional(object({
      destination_port_range = optional(object({
        min = number
        max = number
      }))
      source_port_range = optional(object({
        min = number
        max = number
      }))
    }))
    udp_options = optional(object({
      destination_port_range = optional(object({
        min = number
        max = number
      }))
      source_port_range = optional(object({
        min = number
        max = number
      }))
    }))
  }))
  default = {}
}

locals {
  network_security_group_security_rules_links = merge(
    { for k, r in oci_core_network_security_group.this : "network_security_group.${k}" => r.id },
  )
}

resource "oci_core_network_security_group_security_rule" "this" {
  for_each = var.network_security_group_security_rules

  description               = each.value.description
  direction                 = each.value.direction
  protocol                  = each.value.protocol
  network_security_group_id = startswith(each.value.network_security_group_id, "ocid") ? each.value.network_security_group_id : local.network_security_group_security_rules_links[each.value.network_security_group_id]
  destination               = each.value.destination
  destination_type          = each.value.destination_type
  source                    = each.value.source
  source_type               = each.value.source_type
  stateless                 = each.value.stateless

  dynamic "icmp_options" {
    for_each = each.value.icmp_options[*]
    content {
      type = icmp_options.value.type
      code = icmp_options.value.code
    }
  }

  dynamic "tcp_options" {
    for_each = each.value.tcp_options[*]
    content {
      dynamic "destination_port_range" {
        for_each = tcp_options.value.destination_port_range[*]
        content {
          min = destination_port_range.value.min
          max = destination_port_range.value.max
        }
      }

      dynamic "source_port_range" {
        for_each = tcp_options.value.source_port_range[*]
        content {
          min = source_port_range.value.min
          max = source_port_range.value.max
        }
      }
    }
  }

  dynamic "udp_options" {
    for_each = each.value.udp_options[*]
    content {
      dynamic "destination_port_range" {
        for_each = udp_options.value.destination_port_range[*]
        content {
          min = destination_port_range.value.min
          max = destination_port_range.value.max
        }
      }

      dynamic "source_port_range" {
        for_each = udp_options.value.source_port_range[*]
        content {
          min = source_port_range.value.min
          max = source_port_range.value.max
        }
      }
    }
  }
}

variable "subnets" {
  description = "One entry for each oci_core_subnet.this."
  type = map(object({
    display_name               = optional(string)
    compartment_id             = string
    vcn_id                     = string
    cidr_block                 = optional(string)
    dhcp_options_id            = optional(string)
    dns_label                  = optional(string)
    prohibit_internet_ingress  = optional(bool)
    prohibit_public_ip_on_vnic = optional(bool)
    route_table_id             = optional(string)
    security_list_ids          = optional(list(string))
  }))
  default = {}
}

locals {
  subnets_links = merge(
    { for k, r in oci_core_default_dhcp_options.this : "default_dhcp_options.${k}" => r.id },
    { for k, r in oci_core_default_route_table.this : "default_route_table.${k}" => r.id },
    { for k, r in oci_core_default_security_list.this : "default_security_list.${k}" => r.id },
    { for k, r in oci_core_vcn.this : "vcn.${k}" => r.id },
    { for k, r in oci_identity_compartment.this : "compartment.${k}" => r.id },
  )
}

resource "oci_core_subnet" "this" {
  for_each = var.subnets

  display_name               = each.value.display_name
  compartment_id             = startswith(each.value.compartment_id, "ocid") ? each.value.compartment_id : local.subnets_links[each.value.compartment_id]
  vcn_id                     = startswith(each.value.vcn_id, "ocid") ? each.value.vcn_id : local.subnets_links[each.value.vcn_id]
  cidr_block                 = each.value.cidr_block
  dhcp_options_id            = try(startswith(each.value.dhcp_options_id, "ocid"), true) ? each.value.dhcp_options_id : local.subnets_links[each.value.dhcp_options_id]
  dns_label                  = each.value.dns_label
  prohibit_internet_ingress  = each.value.prohibit_internet_ingress
  prohibit_public_ip_on_vnic = each.value.prohibit_public_ip_on_vnic
  route_table_id             = try(startswith(each.value.route_table_id, "ocid"), true) ? each.value.route_table_id : local.subnets_links[each.value.route_table_id]
  security_list_ids          = each.value.security_list_ids == null ? null : [for v in each.value.security_list_ids : startswith(v, "ocid") ? v : local.subnets_links[v]]
}

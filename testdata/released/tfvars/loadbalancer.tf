variable "load_balancer_load_balancers" {
  description = "One entry for each oci_load_balancer_load_balancer.this."
  type = map(object({
    display_name                 = string
    compartment_id               = string
    shape                        = string
    ip_mode                      = optional(string)
    is_delete_protection_enabled = optional(bool)
    is_private                   = optional(bool)
    is_request_id_enabled        = optional(bool)
    request_id_header            = optional(string)
    subnet_ids                   = list(string)
    shape_details = optional(object({
      maximum_bandwidth_in_mbps = number
      minimum_bandwidth_in_mbps = number
    }))
  }))
  default = {}
}

locals {
  load_balancer_load_balancers_links = merge(
    { for k, r in oci_core_subnet.this : "subnet.${k}" => r.id },
    { for k, r in oci_identity_compartment.this : "compartment.${k}" => r.id },
  )
}

resource "oci_load_balancer_load_balancer" "this" {
  for_each = var.load_balancer_load_balancers

  display_name                 = each.value.display_name
  compartment_id               = startswith(each.value.compartment_id, "ocid") ? each.value.compartment_id : local.load_balancer_load_balancers_links[each.value.compartment_id]
  shape                        = each.value.shape
  ip_mode                      = each.value.ip_mode
  is_delete_protection_enabled = each.value.is_delete_protection_enabled
  is_private                   = each.value.is_private
  is_request_id_enabled        = each.value.is_request_id_enabled
  request_id_header            = each.value.request_id_header
  subnet_ids                   = [for v in each.value.subnet_ids : startswith(v, "ocid") ? v : local.load_balancer_load_balancers_links[v]]

  dynamic "shape_details" {
    for_each = each.value.shape_details[*]
    content {
      maximum_bandwidth_in_mbps = shape_details.value.maximum_bandwidth_in_mbps
      minimum_bandwidth_in_mbps = shape_details.value.minimum_bandwidth_in_mbps
    }
  }
}

variable "load_balancer_backend_sets" {
  description = "One entry for each oci_load_balancer_backend_set.this."
  type = map(object({
    name             = string
    load_balancer_id = string
    policy           = string
    health_checker = optional(object({
      protocol            = string
      interval_ms         = optional(number)
      is_force_plain_text = optional(bool)
      port                = optional(number)
      retries             = optional(number)
      return_code         = optional(number)
      timeout_in_millis   = optional(number)
      url_path            = optional(string)
    }))
  }))
  default = {}
}

locals {
  load_balancer_backend_sets_links = merge(
    { for k, r in oci_load_balancer_load_balancer.this : "load_balancer_load_balancer.${k}" => r.id },
  )
}

resource "oci_load_balancer_backend_set" "this" {
  for_each = var.load_balancer_backend_sets

  name             = each.value.name
  load_balancer_id = startswith(each.value.load_balancer_id, "ocid") ? each.value.load_balancer_id : local.load_balancer_backend_sets_links[each.value.load_balancer_id]
  policy           = each.value.policy

  dynamic "health_checker" {
    for_each = each.value.health_checker[*]
    content {
      protocol            = health_checker.value.protocol
      interval_ms         = health_checker.value.interval_ms
      is_force_plain_text = health_checker.value.is_force_plain_text
      port                = health_checker.value.port
      retries             = health_checker.value.retries
      return_code         = health_checker.value.return_code
      timeout_in_millis   = health_checker.value.timeout_in_millis
      url_path            = health_checker.value.url_path
    }
  }
}

variable "load_balancer_backends" {
  description = "One entry for each oci_load_balancer_backend.this."
  type = map(object({
    load_balancer_id = string
    backendset_name  = string
    backup           = optional(bool)
    drain            = optional(bool)
    ip_address       = string
    offline          = optional(bool)
    port             = number
    weight           = optional(number)
  }))
  default = {}
}

locals {
  load_balancer_backends_links = merge(
    { for k, r in oci_load_balancer_backend_set.this : "load_balancer_backend_set.${k}.name" => r.name },
    { for k, r in oci_load_balancer_load_balancer.this : "load_balancer_load_balancer.${k}" => r.id },
  )
}

resource "oci_load_balancer_backend" "this" {
  for_each = var.load_balancer_backends

  load_balancer_id = startswith(each.value.load_balancer_id, "ocid") ? each.value.load_balancer_id : local.load_balancer_backends_links[each.value.load_balancer_id]
  backendset_name  = try(local.load_balancer_backends_links[each.value.backendset_name], each.value.backendset_name)
  backup           = each.value.backup
  drain            = each.value.drain
  ip_address       = each.value.ip_address
  offline          = each.value.offline
  port             = each.value.port
  weight           = each.value.weight
}

variable "load_balancer_listeners" {
  description = "One entry for each oci_load_balancer_listener.this."
  type = map(object({
    name                     = string
    protocol                 = string
    load_balancer_id         = string
    default_backend_set_name = string
    port                     = number
    connection_configuration = optional(object({
      idle_timeout_in_seconds = string
    }))
  }))
  default = {}
}

locals {
  load_balancer_listeners_links = merge(
    { for k, r in oci_load_balancer_backend_set.this : "load_balancer_backend_set.${k}.name" => r.name },
    { for k, r in oci_load_balancer_load_balancer.this : "load_balancer_load_balancer.${k}" => r.id },
  )
}

resource "oci_load_balancer_listener" "this" {
  for_each = var.load_balancer_listeners

  name                     = each.value.name
  protocol                 = each.value.protocol
  load_balancer_id         = startswith(each.value.load_balancer_id, "ocid") ? each.value.load_balancer_id : local.load_balancer_listeners_links[each.value.load_balancer_id]
  default_backend_set_name = try(local.load_balancer_listeners_links[each.value.default_backend_set_name], each.value.default_backend_set_name)
  port                     = each.value.port

  dynamic "connection_configuration" {
    for_each = each.value.connection_configuration[*]
    content {
      idle_timeout_in_seconds = connection_configuration.value.idle_timeout_in_seconds
    }
  }
}

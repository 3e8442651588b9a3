locals {
  ports = [22, 443]
}

resource "oci_core_vcn" "main" {
  compartment_id = local.compartment
  display_name   = "main"
  defined_tags   = { "Ops.Team" = "net" }
}

resource "oci_core_security_list" "web" {
  compartment_id = local.compartment
  vcn_id         = oci_core_vcn.main.id

  egress_security_rules {
    protocol    = "all"
    destination = "0.0.0.0/0"
  }

  dynamic "ingress_security_rules" {
    for_each = local.ports
    content {
      protocol    = "6"
      source      = "10.0.0.0/16"
      source_type = "CIDR_BLOCK"
      stateless   = false
      tcp_options {
        min = ingress_security_rules.value
        max = ingress_security_rules.value
      }
    }
  }
}

# Kubernetes adds a rule to this one.
resource "oci_core_security_list" "cluster" {
  compartment_id = local.compartment
  vcn_id         = oci_core_vcn.main.id

  egress_security_rules {
    protocol    = "all"
    destination = "0.0.0.0/0"
  }
}

# The test takes a rule out of this one on purpose.
resource "oci_core_security_list" "tidy" {
  compartment_id = local.compartment
  vcn_id         = oci_core_vcn.main.id

  dynamic "egress_security_rules" {
    for_each = ["0.0.0.0/0"]
    content {
      protocol    = "all"
      destination = egress_security_rules.value
    }
  }
}

resource "oci_core_subnet" "spare" {
  compartment_id = local.compartment
  vcn_id         = oci_core_vcn.main.id
  display_name   = "spare"
  cidr_block     = "10.0.2.0/24"
}

resource "oci_core_internet_gateway" "internet" {
  compartment_id = local.compartment
  vcn_id         = oci_core_vcn.main.id
  freeform_tags  = { role = "exit" }
}

resource "oci_load_balancer_rule_set" "redirects" {
  for_each = { old = "EXACT_MATCH", steady = "EXACT_MATCH" }

  load_balancer_id = var.ids["balancer"]
  name             = each.key

  items {
    action        = "REDIRECT"
    response_code = 301
    conditions {
      attribute_name  = "PATH"
      attribute_value = "/old"
      operator        = each.value
    }
    redirect_uri {
      protocol = "https"
      host     = "example.com"
      port     = 443
      path     = "/new"
      query    = "?moved=1"
    }
  }
}

terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "domain" {}
variable "image_id" {}
variable "policy_id" {}
variable "user_data" {}

provider "oci" {}

provider "oci" {
  alias  = "west"
  region = "us-phoenix-1"
}

resource "oci_core_vcn" "main" {
  compartment_id = var.compartment_id
  display_name   = "main"
  cidr_blocks    = ["10.0.0.0/16"]
}

resource "oci_core_subnet" "tier" {
  count          = 1
  compartment_id = var.compartment_id
  vcn_id         = oci_core_vcn.main.id
  display_name   = "web"
  cidr_block     = "10.0.1.0/24"
}

resource "oci_core_network_security_group" "web" {
  compartment_id = var.compartment_id
  vcn_id         = oci_core_vcn.main.id
  display_name   = "web"
}

resource "oci_core_network_security_group_security_rule" "https" {
  network_security_group_id = oci_core_network_security_group.web.id
  direction                 = "INGRESS"
  protocol                  = "6"
  source                    = "0.0.0.0/0"
  source_type               = "CIDR_BLOCK"

  tcp_options {
    destination_port_range {
      min = 443
      max = 443
    }
  }
}

resource "oci_core_vcn" "standby" {
  provider       = oci.west
  compartment_id = var.compartment_id
  display_name   = "main"
  cidr_blocks    = ["10.0.0.0/16"]
}

module "web" {
  source         = "../modules/server"
  for_each       = toset(["web-1"])
  name           = each.key
  compartment_id = var.compartment_id
  domain         = var.domain
  image_id       = var.image_id
  policy_id      = var.policy_id
  subnet_id      = oci_core_subnet.tier[0].id
  user_data      = var.user_data
}

resource "null_resource" "other" {}

output "kept" { value = 12345678901234567890 }

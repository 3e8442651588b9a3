terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

provider "oci" {
  region = "us-ashburn-1"
}

variable "compartment_id" {}
variable "availability_domain" {}
variable "image_id" {}
variable "servers" { default = {} }
variable "data_size" { default = 10 }

locals {
  common_tags = { company = "acme" }

  web_rules = [
    { name = "https", port = 443 },
    { name = "console", port = 8080 }, # until the new one is live
    { name = "http", port = 80 },
  ]
}

module "network" {
  source         = "../modules/network"
  compartment_id = var.compartment_id
  name           = "shop"
  cidr           = "10.0.0.0/16"
  subnets        = { app = "10.0.1.0/24" }
  web_rules      = local.web_rules
  admin_access   = [{ from = "10.0.0.0/16", port = 22 }]
}

module "web_1" {
  source              = "../modules/server"
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  image_id            = var.image_id
  subnet_id           = module.network.subnet_ids["app"]
  nsg_ids             = [module.network.web_nsg_id]

  name      = "web-1"
  tags      = merge(local.common_tags, { role = "web" })
  plugins   = { Bastion = false }
  data_size = var.data_size
}

module "others" {
  source              = "../modules/server"
  for_each            = var.servers
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  image_id            = var.image_id
  subnet_id           = module.network.subnet_ids["app"]

  name       = each.key
  shape      = lookup(each.value, "shape", "VM.Standard.E4.Flex")
  private_ip = try(each.value.address, null)
  tags       = local.common_tags
}

module "access" {
  source         = "../modules/access"
  compartment_id = var.compartment_id
  group          = "Operators"
  grants         = ["read all-resources"]
}

resource "oci_objectstorage_bucket" "invoices" {
  compartment_id = var.compartment_id
  namespace      = data.oci_objectstorage_namespace.this.namespace
  name           = "invoices"
}

data "oci_objectstorage_namespace" "this" {}

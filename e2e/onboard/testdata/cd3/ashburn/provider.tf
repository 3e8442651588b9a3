terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

provider "oci" {
  region = var.region
}

variable "region" { default = "us-ashburn-1" }
variable "compartment_id" {}
variable "availability_domain" {}
variable "image_id" {}
variable "vcns" { default = {} }
variable "subnets" { default = {} }
variable "nsgs" { default = {} }
variable "nsg_rules" { default = {} }
variable "instances" { default = {} }
variable "blockvolumes" { default = {} }

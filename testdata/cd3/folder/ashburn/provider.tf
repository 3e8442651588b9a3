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
variable "blockvolumes" { default = {} }

variable "instances" {
  type = map(object({
    subnet_id          = string
    private_ip         = optional(string)
    freeform_tags      = optional(map(string))
    defined_tags       = optional(map(string))
    vnic_freeform_tags = optional(map(string))
    vnic_defined_tags  = optional(map(string))
    plugins_details    = optional(list(map(string)))
  }))
  default = {}
}

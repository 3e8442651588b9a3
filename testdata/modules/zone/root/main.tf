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
variable "network_configuration" { type = any }
variable "instances_configuration" { type = any }

module "network" {
  source                = "../modules/networking"
  compartment_id        = var.compartment_id
  network_configuration = var.network_configuration
}

module "compute" {
  source                  = "../modules/compute"
  compartment_id          = var.compartment_id
  availability_domain     = var.availability_domain
  image_id                = var.image_id
  instances_configuration = var.instances_configuration
  network_dependency      = module.network.provisioned
}

module "policies" {
  source                 = "../modules/policies"
  compartment_id         = var.compartment_id
  policies_configuration = yamldecode(file("${path.module}/config/iam.yaml")).policies_configuration
}

output "servers" {
  value = module.compute.instance_ids
}

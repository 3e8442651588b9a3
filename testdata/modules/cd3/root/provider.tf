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

# Each trap in this folder has a healthy twin beside it. The plan is empty until
# the test springs them.
terraform {
  required_providers {
    oci  = { source = "oracle/oci" }
    null = { source = "hashicorp/null" }
  }
}

provider "oci" {
}

variable "ids" {
  description = "The OCIDs of the simulated tenancy, by name."
  type        = map(string)
}

variable "ad" {
  type = string
}

locals {
  compartment = var.ids["app"]
  shape       = "VM.Standard.E4.Flex"
}

terraform {
  # Terraform 1.16.0 skips all but the first import block of a for_each resource.
  required_version = ">= 1.5.7, != 1.16.0"

  required_providers {
    oci = {
      source  = "oracle/oci"
      version = "8.3.0"
    }
  }
}

locals {
  # OCI sets these tags itself. An entry with a prefix reaches the tags of a nested block.
  ignored_defined_tags = [
    "Oracle-Tags.CreatedBy",
    "Oracle-Tags.CreatedOn",
    "0.defined_tags.Oracle-Tags.CreatedBy",
    "0.defined_tags.Oracle-Tags.CreatedOn",
    "0.database.0.defined_tags.Oracle-Tags.CreatedBy",
    "0.database.0.defined_tags.Oracle-Tags.CreatedOn",
  ]
}

provider "oci" {
  region              = var.region
  ignore_defined_tags = local.ignored_defined_tags
}

resource "oci_identity_compartment" "app" {
  name           = "app"
  description    = "The application"
  compartment_id = var.tenancy_ocid
}

resource "oci_identity_policy" "readers" {
  name           = "readers"
  description    = "Look at the application"
  compartment_id = var.tenancy_ocid
  statements     = ["Allow any-user to inspect buckets in compartment app"]
}

resource "oci_identity_compartment" "root_app" {
  name           = "app"
  description    = "The application"
  compartment_id = var.tenancy_ocid
}

# A value such as "vcn.main" is the ID of that resource, "var.name" is a variable
# from terraform.tfvars, and "secret.name" is an entry of secrets.auto.tfvars.

compartments = {
  app = {
    name           = "app"
    description    = "The application"
    compartment_id = "var.tenancy_ocid"
  }
}

policies = {
  readers = {
    name           = "readers"
    description    = "Look at the application"
    compartment_id = "var.tenancy_ocid"
    statements     = ["Allow any-user to inspect buckets in compartment app"]
  }
}

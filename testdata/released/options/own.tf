module "own" {
  source              = "./own"
  compartment_id      = oci_core_volume.app_data.compartment_id
  availability_domain = oci_core_volume.app_data.availability_domain
}

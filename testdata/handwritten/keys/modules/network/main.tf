resource "terraform_data" "vcn" {
  count = 2
}

output "vcn_ids" {
  value = terraform_data.vcn[*].id
}

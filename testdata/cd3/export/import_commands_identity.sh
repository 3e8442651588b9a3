#!/bin/bash

terraform init

# Made-up objects
terraform import "module.iam-compartments[\"Bakery\"].oci_identity_compartment.compartment" ocid1.compartment.oc1..aaaamadeupbakery
terraform import "module.iam-groups[\"bakers\"].oci_identity_user_group_membership.user_group_membership[\"ada@example.com\"]" ocid1.groupmembership.oc1..aaaamadeupada
terraform import "module.tag-keys[\"Bakery_Shift\"].oci_identity_tag.tag" "tagNamespaces/ocid1.tagnamespace.oc1..aaaamadeupbakery/tags/Shift"

terraform plan

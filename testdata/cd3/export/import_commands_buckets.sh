#!/bin/bash

terraform init

# Made-up objects
terraform import "module.oss-buckets[\"receipts\"].oci_objectstorage_bucket.bucket" n/madeup/b/receipts
terraform import "module.oss-buckets[\"receipts\"].oci_objectstorage_object_lifecycle_policy.lifecycle_policy[0]" n/madeup/b/receipts/l

terraform plan

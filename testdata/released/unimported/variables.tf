variable "tenancy_ocid" {
  description = "OCID of the tenancy, which is also its root compartment"
  type        = string
}

variable "region" {
  description = "Identifier of the region"
  type        = string
}

variable "ad1" {
  description = "Name of availability domain 1"
  type        = string
}

variable "ad2" {
  description = "Name of availability domain 2"
  type        = string
}

variable "ad3" {
  description = "Name of availability domain 3"
  type        = string
}

variable "app_compartment_id" {
  description = "OCID of the compartment \"app\", which this code does not create"
  type        = string
}

variable "oracle_linux_image_id" {
  description = "OCID of the image \"Oracle-Linux-9.5-2025.02.28-0\", which this code does not create"
  type        = string
}

variable "bronze_volume_backup_policy_id" {
  description = "OCID of the volumebackuppolicy \"bronze\", which this code does not create"
  type        = string
}

variable "secrets" {
  description = "Passwords, keys and user data, set in secrets.auto.tfvars. Only creating a resource needs them."
  type        = map(string)
  default     = {}
  sensitive   = true
}

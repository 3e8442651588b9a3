variable "vcns" { default = {} }
variable "nsgs" { default = {} }
variable "policies" { default = {} }

variable "subnets" {
  type = map(object({
    vcn_id        = string
    display_name  = string
    cidr_block    = string
    freeform_tags = optional(map(any))
  }))
  default = {}
}

variable "seclists" {
  type = map(object({
    vcn_id       = string
    display_name = optional(string)
    ingress_sec_rules = optional(list(object({
      protocol    = string
      source      = string
      description = optional(string)
      options     = optional(map(list(map(string))))
    })))
  }))
  default = {}
}

variable "nsg_rules" {
  type = map(object({
    nsg_id      = string
    direction   = string
    protocol    = string
    description = optional(string)
    source      = optional(string)
    source_type = optional(string)
    options     = optional(map(any))
  }))
  default = {}
}

variable "instances" {
  type = map(object({
    display_name       = string
    subnet_id          = string
    shape              = string
    ocpus              = optional(string)
    memory_in_gbs      = optional(number)
    private_ip         = optional(string)
    nsg_ids            = optional(list(string))
    freeform_tags      = optional(map(any))
    defined_tags       = optional(map(any))
    vnic_freeform_tags = optional(map(any))
    plugins_details    = optional(map(any))
  }))
  default = {}
}

variable "blockvolumes" {
  type = map(object({
    display_name       = string
    size_in_gbs        = optional(string)
    attach_to_instance = optional(string)
  }))
  default = {}
}

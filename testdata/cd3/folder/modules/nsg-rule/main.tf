terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "nsg_id" {}
variable "port" {}

resource "oci_core_network_security_group_security_rule" "nsg_rule" {
  network_security_group_id = var.nsg_id
  direction                 = "INGRESS"
  protocol                  = "6"
  source                    = "0.0.0.0/0"
  source_type               = "CIDR_BLOCK"

  tcp_options {
    destination_port_range {
      min = var.port
      max = var.port
    }
  }
}

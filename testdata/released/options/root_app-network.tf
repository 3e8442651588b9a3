resource "oci_core_vcn" "app_main" {
  display_name   = "main"
  compartment_id = oci_identity_compartment.root_app.id
  dns_label      = "main"
  is_ipv6enabled = false
  cidr_blocks    = ["10.0.0.0/16"]
}

resource "oci_core_default_dhcp_options" "app_main" {
  display_name               = "Default DHCP Options for main"
  compartment_id             = oci_identity_compartment.root_app.id
  manage_default_resource_id = oci_core_vcn.app_main.default_dhcp_options_id
  domain_name_type           = "CUSTOM_DOMAIN"

  options {
    type                = "SearchDomain"
    search_domain_names = ["main.oraclevcn.com"]
  }

  options {
    type        = "DomainNameServer"
    server_type = "VcnLocalPlusInternet"
  }
}

resource "oci_core_default_security_list" "app_main" {
  display_name               = "Default Security List for main"
  compartment_id             = oci_identity_compartment.root_app.id
  manage_default_resource_id = oci_core_vcn.app_main.default_security_list_id

  egress_security_rules {
    protocol         = "all"
    destination      = "0.0.0.0/0"
    destination_type = "CIDR_BLOCK"
    stateless        = false
  }

  ingress_security_rules {
    protocol    = "1"
    source      = "10.0.0.0/16"
    source_type = "CIDR_BLOCK"
    stateless   = false

    icmp_options {
      type = 3
    }
  }

  ingress_security_rules {
    protocol    = "1"
    source      = "0.0.0.0/0"
    source_type = "CIDR_BLOCK"
    stateless   = false

    icmp_options {
      type = 3
      code = 4
    }
  }

  ingress_security_rules {
    protocol    = "6"
    source      = "0.0.0.0/0"
    source_type = "CIDR_BLOCK"
    stateless   = false

    tcp_options {
      min = 22
      max = 22
    }
  }
}

resource "oci_core_internet_gateway" "app_internet" {
  display_name   = "internet"
  compartment_id = oci_identity_compartment.root_app.id
  vcn_id         = oci_core_vcn.app_main.id
  enabled        = true
}

resource "oci_core_network_security_group" "app_web" {
  display_name   = "web"
  compartment_id = oci_identity_compartment.root_app.id
  vcn_id         = oci_core_vcn.app_main.id
}

resource "oci_core_network_security_group_security_rule" "app_web_ingress_tcp_443_any" {
  description               = "HTTPS"
  direction                 = "INGRESS"
  protocol                  = "6"
  network_security_group_id = oci_core_network_security_group.app_web.id
  source                    = "0.0.0.0/0"
  source_type               = "CIDR_BLOCK"
  stateless                 = false

  tcp_options {
    destination_port_range {
      min = 443
      max = 443
    }
  }
}

resource "oci_core_default_route_table" "app_main" {
  display_name               = "Default Route Table for main"
  compartment_id             = oci_identity_compartment.root_app.id
  manage_default_resource_id = oci_core_vcn.app_main.default_route_table_id

  route_rules {
    network_entity_id = oci_core_internet_gateway.app_internet.id
    destination       = "0.0.0.0/0"
    destination_type  = "CIDR_BLOCK"
  }
}

resource "oci_core_subnet" "app_web" {
  display_name               = "web"
  compartment_id             = oci_identity_compartment.root_app.id
  vcn_id                     = oci_core_vcn.app_main.id
  cidr_block                 = "10.0.1.0/24"
  dhcp_options_id            = oci_core_default_dhcp_options.app_main.id
  dns_label                  = "web"
  prohibit_internet_ingress  = false
  prohibit_public_ip_on_vnic = false
  route_table_id             = oci_core_default_route_table.app_main.id
  security_list_ids          = [oci_core_default_security_list.app_main.id]
}

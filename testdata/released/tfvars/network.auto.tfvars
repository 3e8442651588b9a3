# A value such as "vcn.main" is the ID of that resource, "var.name" is a variable
# from terraform.tfvars, and "secret.name" is an entry of secrets.auto.tfvars.

vcns = {
  main = {
    display_name   = "main"
    compartment_id = "compartment.app"
    dns_label      = "main"
    is_ipv6enabled = false
    cidr_blocks    = ["10.0.0.0/16"]
  }
}

default_dhcp_options = {
  main = {
    display_name               = "Default DHCP Options for main"
    compartment_id             = "compartment.app"
    manage_default_resource_id = "vcn.main.default_dhcp_options_id"
    domain_name_type           = "CUSTOM_DOMAIN"
    options = [
      {
        type                = "SearchDomain"
        search_domain_names = ["main.oraclevcn.com"]
      },
      {
        type        = "DomainNameServer"
        server_type = "VcnLocalPlusInternet"
      },
    ]
  }
}

default_security_lists = {
  main = {
    display_name               = "Default Security List for main"
    compartment_id             = "compartment.app"
    manage_default_resource_id = "vcn.main.default_security_list_id"
    egress_security_rules = [
      {
        protocol         = "all"
        destination      = "0.0.0.0/0"
        destination_type = "CIDR_BLOCK"
        stateless        = false
      },
    ]
    ingress_security_rules = [
      {
        protocol    = "1"
        source      = "10.0.0.0/16"
        source_type = "CIDR_BLOCK"
        stateless   = false
        icmp_options = {
          type = 3
        }
      },
      {
        protocol    = "1"
        source      = "0.0.0.0/0"
        source_type = "CIDR_BLOCK"
        stateless   = false
        icmp_options = {
          type = 3
          code = 4
        }
      },
      {
        protocol    = "6"
        source      = "0.0.0.0/0"
        source_type = "CIDR_BLOCK"
        stateless   = false
        tcp_options = {
          min = 22
          max = 22
        }
      },
    ]
  }
}

internet_gateways = {
  internet = {
    display_name   = "internet"
    compartment_id = "compartment.app"
    vcn_id         = "vcn.main"
    enabled        = true
  }
}

network_security_groups = {
  web = {
    display_name   = "web"
    compartment_id = "compartment.app"
    vcn_id         = "vcn.main"
  }
}

default_route_tables = {
  main = {
    display_name               = "Default Route Table for main"
    compartment_id             = "compartment.app"
    manage_default_resource_id = "vcn.main.default_route_table_id"
    route_rules = [
      {
        network_entity_id = "internet_gateway.internet"
        destination       = "0.0.0.0/0"
        destination_type  = "CIDR_BLOCK"
      },
    ]
  }
}

network_security_group_security_rules = {
  web_ingress_tcp_443_any = {
    description               = "HTTPS"
    direction                 = "INGRESS"
    protocol                  = "6"
    network_security_group_id = "network_security_group.web"
    source                    = "0.0.0.0/0"
    source_type               = "CIDR_BLOCK"
    stateless                 = false
    tcp_options = {
      destination_port_range = {
        min = 443
        max = 443
      }
    }
  }
}

subnets = {
  web = {
    display_name               = "web"
    compartment_id             = "compartment.app"
    vcn_id                     = "vcn.main"
    cidr_block                 = "10.0.1.0/24"
    dhcp_options_id            = "default_dhcp_options.main"
    dns_label                  = "web"
    prohibit_internet_ingress  = false
    prohibit_public_ip_on_vnic = false
    route_table_id             = "default_route_table.main"
    security_list_ids          = ["default_security_list.main"]
  }
}

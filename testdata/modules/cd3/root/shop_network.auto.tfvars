############################
# Network
############################
vcns = {
  shop = {
    display_name = "shop"
    cidr_blocks  = ["10.0.0.0/16"]
  },
  ##Add New VCNs for ashburn here##
}

subnets = {
  shop_app = {
    vcn_id       = "shop"
    display_name = "app"
    cidr_block   = "10.0.1.0/24"
  },
}

seclists = {
  shop_admin = {
    vcn_id       = "shop"
    display_name = "admin"
    ingress_sec_rules = [
      {
        protocol = "6"
        source   = "10.0.0.0/16"
        options = {
          tcp = [{
            destination_port_range_max = "22"
            destination_port_range_min = "22"
          }]
        }
      },
      ####ADD_NEW_INGRESS_SEC_RULES #ashburn_shop_admin# ####
    ]
  },
}

nsgs = {
  shop_web = {
    vcn_id       = "shop"
    display_name = "web"
  },
}

nsg_rules = {
  # The load balancer's way in.
  shop_web_security_rule1 = {
    nsg_id      = "shop_web"
    direction   = "INGRESS"
    protocol    = "6"
    description = "https"
    source      = "10.0.0.0/16"
    source_type = "CIDR_BLOCK"
    options = {
      tcp = [{
        destination_port_range_max = "443"
        destination_port_range_min = "443"
      }]
    }
  },
  shop_web_security_rule2 = {
    nsg_id      = "shop_web"
    direction   = "INGRESS"
    protocol    = "6"
    description = "http"
    source      = "10.0.0.0/16"
    source_type = "CIDR_BLOCK"
    options = {
      tcp = [{
        destination_port_range_max = "80"
        destination_port_range_min = "80"
      }]
    }
  },
  shop_web_security_rule3 = {
    nsg_id      = "shop_web"
    direction   = "INGRESS"
    protocol    = "6"
    description = "console"
    source      = "10.0.0.0/16"
    source_type = "CIDR_BLOCK"
    options = {
      tcp = [{
        destination_port_range_max = "8080"
        destination_port_range_min = "8080"
      }]
    }
  },
}

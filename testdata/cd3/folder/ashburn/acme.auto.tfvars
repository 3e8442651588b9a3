vcns         = { main = { cidr_blocks = ["10.0.0.0/16"] } }
subnets      = { main_web = { vcn_id = "main", display_name = "web", cidr_block = "10.0.1.0/24" } }
nsgs         = { main_web = { vcn_id = "main", display_name = "web" } }
nsg_rules    = { main_web_security_rule1 = { nsg_id = "main_web", port = 443 } }
instances    = { web-1 = { subnet_id = "web" } }
blockvolumes = { data = { instance = "web-1" } }

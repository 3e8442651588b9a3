instances = {
  web-1 = {
    display_name    = "web-1"
    subnet_id       = "shop_app"
    shape           = "VM.Standard.E4.Flex"
    ocpus           = "1" # enough outside the sales
    nsg_ids         = ["shop_web"]
    freeform_tags   = { "role" = "web" }
    plugins_details = { "Bastion" = "DISABLED" }
  },
  web-2 = {
    display_name = "web-2"
    subnet_id    = "shop_app"
    shape        = "VM.Standard.E4.Flex"
    ocpus        = "1"
    private_ip   = "10.0.1.22" # in the firewall's list
  },
  batch = {
    display_name = "batch"
    subnet_id    = "shop_app"
    shape        = "VM.Standard.E4.Flex"
    ocpus        = "1"
  },
}

blockvolumes = {
  data = {
    display_name       = "data"
    size_in_gbs        = 50
    attach_to_instance = "web-1"
  },
}

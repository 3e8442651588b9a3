# Objects that exist in OCI and are not in the state yet. "tfsync import" brings
# them in and removes this file. So does the next apply, after which you can delete it.
#
# Terraform's plan of these imports prints their secrets, and "tfsync import" does not:
#   oci_core_instance.web_1

import {
  to = oci_core_vcn.main
  id = "ocid1.vcn.oc1.iad.aaaaaaaaac37bx3jrnwiswcujnyml5uhjxzjoyzvapphqli5r4zyncp3zdiq"
}

import {
  to = oci_core_default_dhcp_options.main
  id = "ocid1.dhcpoptions.oc1.iad.aaaaaaaazckkefolu4oiytw24lpqbd64hcnl3jvmly7hwm7pvgs6n2re6fda"
}

import {
  to = oci_core_internet_gateway.internet
  id = "ocid1.internetgateway.oc1.iad.aaaaaaaauea2dizpcuxrbchroi3yxnnliaqpht5y2ydwc3echtmbzb73czia"
}

import {
  to = oci_core_default_route_table.main
  id = "ocid1.routetable.oc1.iad.aaaaaaaa42bo6qq4iwjta4bzbllr4p34otq26qbr6247xww5nx54qpy5dzsq"
}

import {
  to = oci_core_default_security_list.main
  id = "ocid1.securitylist.oc1.iad.aaaaaaaarikizqvilrtixkwjv7jghcj4ode4pnybqb2minzzggv67vsbvtzq"
}

import {
  to = oci_core_network_security_group.web
  id = "ocid1.networksecuritygroup.oc1.iad.aaaaaaaawgavr6hporrc5vgx4oahsfm375ch7xybc3nt3virz4ehxtnp3aba"
}

import {
  to = oci_core_subnet.web
  id = "ocid1.subnet.oc1.iad.aaaaaaaanvnscksaws7qj67mvwobqi4d2vkfovwhmybp6l2kvb32kckwheya"
}

import {
  to = oci_core_instance.web_1
  id = "ocid1.instance.oc1.iad.aaaaaaaazgl2ketri7gwjdjyreqfkyap4voopdu66d34kv4tr3nvuggawjfa"
}

import {
  to = oci_core_network_security_group_security_rule.web_ingress_tcp_443_any
  id = "networkSecurityGroups/ocid1.networksecuritygroup.oc1.iad.aaaaaaaawgavr6hporrc5vgx4oahsfm375ch7xybc3nt3virz4ehxtnp3aba/securityRules/5WULDP27IZ"
}

import {
  to = oci_core_volume.data
  id = "ocid1.volume.oc1.iad.aaaaaaaacya2nk6lf3y5qvwero6axuaiiimv2y24vufprrz43ndniwdk4s5q"
}

import {
  to = oci_core_volume.elsewhere
  id = "ocid1.volume.oc1.iad.aaaaaaaaxtrpvig32oc5hrsfcs4kz4ghnelarnsjyjyurpdnhobfv7okp4ea"
}

import {
  to = oci_core_volume_attachment.web_1_data
  id = "ocid1.volumeattachment.oc1.iad.aaaaaaaahprlwjnkz5jlmehrdjxf3b6g4vc762vf5lhlnp3vynbzp5d27dxa"
}

import {
  to = oci_core_volume_backup_policy_assignment.data
  id = "ocid1.volumebackuppolicyassign.oc1.iad.aaaaaaaajxuwhqqvbgbthr2mkahlutikn2zpaj4soutvwnsjk4pqph6fddna"
}

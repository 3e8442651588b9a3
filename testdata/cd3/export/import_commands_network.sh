# The shebang need not be the first line.
#!/bin/bash

terraform init

# Made-up objects
terraform import "module.vcns[\"front\"].oci_core_vcn.vcn" ocid1.vcn.oc1.ap-sydney-1.aaaamadeupfront
terraform import "module.route-tables[\"front_outward\"].oci_core_route_table.route_table[0]" ocid1.routetable.oc1.ap-sydney-1.aaaamadeupoutward
terraform import "module.nsg-rules[\"front_ovens_security_rule1\"].oci_core_network_security_group_security_rule.nsg_rule" networkSecurityGroups/ocid1.networksecuritygroup.oc1.ap-sydney-1.aaaamadeupovens/securityRules/4F2A9C
terraform import "module.drg-route-rules[\"junction_from-front_route_rule1\"].oci_core_drg_route_table_route_rule.drg_route_rule" drgRouteTables/ocid1.drgroutetable.oc1.ap-sydney-1.aaaamadeupfront/routeRules/7B1D
terraform import "module.dns-rrsets[\"inside_bakery_internal_oven_bakery_internal_A\"].oci_dns_rrset.rrset" zoneNameOrId/ocid1.dns-zone.oc1.ap-sydney-1.aaaamadeupinside/domain/oven.bakery.internal/rtype/A/scope/PRIVATE/viewId/ocid1.dnsview.oc1.ap-sydney-1.aaaamadeupinside

terraform plan

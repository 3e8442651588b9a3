package catalog

import "slices"

// LinkTypes are the rules, and the types that only join other things. To destroy one
// loses no data and ends no server. They are all that a sync may stage for destruction.
//
// Gateways and security groups are not here: Terraform would try to destroy one
// before it has updated the resource that names it.
func LinkTypes() []string {
	return []string{
		"oci_budget_alert_rule",
		"oci_core_drg_attachment",
		"oci_core_drg_route_distribution_statement",
		"oci_core_drg_route_table_route_rule",
		"oci_core_network_security_group_security_rule",
		"oci_core_vnic_attachment",
		"oci_core_volume_attachment",
		"oci_core_volume_backup_policy_assignment",
		"oci_dns_steering_policy_attachment",
		"oci_events_rule",
		"oci_file_storage_export",
		"oci_identity_domains_grant",
		"oci_identity_policy",
		"oci_identity_user_group_membership",
		"oci_load_balancer_backend",
		"oci_load_balancer_listener",
		"oci_network_firewall_network_firewall_policy_decryption_rule",
		"oci_network_firewall_network_firewall_policy_nat_rule",
		"oci_network_firewall_network_firewall_policy_security_rule",
		"oci_network_firewall_network_firewall_policy_tunnel_inspection_rule",
		"oci_network_load_balancer_backend",
		"oci_network_load_balancer_listener",
		"oci_objectstorage_object_lifecycle_policy",
		"oci_ons_subscription",
	}
}

// IsLink reports whether a type is one of LinkTypes.
func IsLink(name string) bool { return slices.Contains(LinkTypes(), currentName(name)) }

package catalog

import (
	"slices"
	"strings"
)

// Proof is a way in which the tests take a type through the real provider to an empty plan.
type Proof string

// The proofs, strongest first.
const (
	// Recording is by replies that were recorded from OCI itself.
	Recording Proof = "real recording"
	// RoundTrip is by a simulated object that is exported, and created again from its code.
	RoundTrip Proof = "round trip"
	// Generated is by an object that is filled from the SDK's model, and then edited and deleted.
	Generated Proof = "generated object"
)

// recordedTypes are those of which the recordings hold an object that is exported. A test checks the list.
const recordedTypes = `
apigateway_deployment apigateway_gateway autoscaling_auto_scaling_configuration budget_alert_rule budget_budget
containerengine_cluster containerengine_node_pool core_boot_volume core_cpe core_cross_connect
core_cross_connect_group core_default_dhcp_options core_default_route_table core_default_security_list
core_dhcp_options core_drg core_drg_attachment core_image core_instance core_instance_configuration core_instance_pool
core_internet_gateway core_ipsec core_nat_gateway core_network_security_group core_private_ip core_public_ip
core_remote_peering_connection core_route_table core_security_list core_subnet core_vcn core_virtual_circuit
core_vnic_attachment core_volume core_volume_attachment core_volume_backup_policy core_volume_backup_policy_assignment
core_volume_group database_autonomous_container_database database_autonomous_database database_database
database_db_home database_db_system dns_steering_policy dns_steering_policy_attachment email_sender
file_storage_export file_storage_export_set file_storage_file_system file_storage_mount_target file_storage_snapshot
health_checks_http_monitor health_checks_ping_monitor identity_compartment identity_dynamic_group identity_group
identity_policy identity_tag identity_tag_default identity_tag_namespace identity_user
identity_user_capabilities_management identity_user_group_membership kms_key kms_vault load_balancer_backend
load_balancer_backend_set load_balancer_certificate load_balancer_hostname load_balancer_listener
load_balancer_load_balancer load_balancer_rule_set monitoring_alarm objectstorage_bucket
objectstorage_object_lifecycle_policy ons_notification_topic ons_subscription streaming_stream waas_waas_policy`

// Proofs says how a type was proven. It has none if it is not exported.
func (t *Type) Proofs() (proofs []Proof) {
	if t.List == nil || t.Unsupported != "" {
		return nil
	}
	isIn := func(names string) bool {
		return slices.Contains(strings.Fields(names), strings.TrimPrefix(t.Name, "oci_"))
	}
	if isIn(recordedTypes) {
		proofs = append(proofs, Recording)
	}
	if t.LongTail {
		return append(proofs, Generated)
	}
	return append(proofs, RoundTrip)
}

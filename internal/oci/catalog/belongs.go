package catalog

import (
	"maps"
	"slices"
	"strings"
)

// link leads from a listed object to another, by the list's reply alone.
type link struct {
	// types are those that the other object can have, without "oci_".
	types []string
	// id is a template for its import ID.
	id string
	// unless is a field of the object that rules the link out if it is set.
	unless string
}

func to(id string, types ...string) link { return link{id: id, types: types} }

// target returns the import ID that a link leads to, or "" if the object lacks a field of it.
func (l link) target(o *Object) string {
	if l.unless != "" && o.Text(l.unless) != "" {
		return ""
	}
	complete := true
	id := ExpandID(l.id, func(name string) string {
		// A field without "^" is the object's own: that of a parent would lead elsewhere.
		text := o.Text(name)
		if strings.HasPrefix(name, "^") {
			text = o.Field(name)
		}
		complete = complete && text != ""
		return text
	})
	if !complete {
		return ""
	}
	return id
}

// wholes says what the objects of each type belong to. A key is a list of types without "oci_", in which a final "*"
// stands for any ending. To belong is more than to refer: a server refers to its subnet, and is no part of it.
func wholes() map[string][]link {
	table := coreWholes()
	maps.Copy(table, otherWholes())
	return table
}

// above leads to the object under which another was listed.
func above(resourceType string) []link { return []link{to("{^id}", resourceType)} }

func coreWholes() map[string][]link {
	vcn := to("{vcnId}", "core_vcn")
	server := to("{instanceId}", "core_instance")
	drg := to("{drgId}", "core_drg")
	return map[string][]link{
		"core_subnet core_vlan core_network_security_group":           {vcn},
		"core_internet_gateway core_nat_gateway core_service_gateway": {vcn},
		"core_local_peering_gateway core_vtap":                        {vcn},
		"core_route_table core_security_list core_dhcp_options":       {vcn},
		"core_default_*": {vcn},

		"core_network_security_group_security_rule": above("core_network_security_group"),

		"core_drg_attachment": {drg, vcn, to("{networkDetails.id}", "core_vcn")},

		"core_drg_attachment_management core_remote_peering_connection": {drg},
		"core_drg_route_table core_drg_route_distribution":              {drg},

		"core_drg_route_table_route_rule":         above("core_drg_route_table"),
		"core_drg_route_distribution_statement":   above("core_drg_route_distribution"),
		"core_ipsec_connection_tunnel_management": above("core_ipsec"),

		"core_vnic_attachment core_volume_attachment": {server},
		"core_private_ip": {
			to("{^instanceId}", "core_instance"),
			to("{vlanId}", "core_vlan"),
			{id: "{subnetId}", types: []string{"core_subnet"}, unless: "vnicId"},
		},
		"core_public_ip": {to("{assignedEntityId}", "core_private_ip", "core_nat_gateway")},
		"core_volume_backup_policy_assignment": {
			to("{assetId}", "core_volume", "core_boot_volume", "core_volume_group"),
			to("{^instanceId}", "core_instance"),
		},
	}
}

func otherWholes() map[string][]link {
	return map[string][]link{
		"load_balancer_backend_set load_balancer_certificate load_balancer_listener load_balancer_hostname " +
			"load_balancer_path_route_set load_balancer_load_balancer_routing_policy load_balancer_rule_set " +
			"load_balancer_ssl_cipher_suite": above("load_balancer_load_balancer"),
		"load_balancer_backend": {to("loadBalancers/{^id}/backendSets/{^name}", "load_balancer_backend_set")},

		"network_load_balancer_backend_set network_load_balancer_listener": above(
			"network_load_balancer_network_load_balancer"),
		"network_load_balancer_backend": {
			to("networkLoadBalancers/{^id}/backendSets/{^name}", "network_load_balancer_backend_set"),
		},
		"network_firewall_network_firewall_policy_*": above("network_firewall_network_firewall_policy"),

		"containerengine_node_pool containerengine_virtual_node_pool": {to("{clusterId}", "containerengine_cluster")},

		"containerengine_addon": above("containerengine_cluster"),
		"ocvp_cluster":          above("ocvp_sddc"),

		"database_cloud_vm_cluster": {to("{cloudExadataInfrastructureId}", "database_cloud_exadata_infrastructure")},
		"database_db_home": {
			to("{dbSystemId}", "database_db_system"),
			to("{vmClusterId}", "database_cloud_vm_cluster", "database_vm_cluster", "database_exadb_vm_cluster"),
		},
		"database_database": above("database_db_home"),

		"database_pluggable_database database_data_guard_association": above("database_database"),

		"file_storage_export file_storage_snapshot": above("file_storage_file_system"),

		"file_storage_export_set":  above("file_storage_mount_target"),
		"file_storage_replication": {to("{sourceId}", "file_storage_file_system")},

		"objectstorage_object_lifecycle_policy objectstorage_replication_policy": {
			to("n/{^namespace}/b/{^name}", "objectstorage_bucket"),
		},

		"dns_resolver":                   {to("{attachedVcnId}", "core_vcn")},
		"dns_resolver_endpoint":          above("dns_resolver"),
		"dns_zone":                       {to("{viewId}", "dns_view")},
		"dns_rrset":                      above("dns_zone"),
		"dns_steering_policy_attachment": {to("{steeringPolicyId}", "dns_steering_policy")},

		"identity_domains_*":                    above("identity_domain"),
		"identity_tag":                          above("identity_tag_namespace"),
		"identity_user_group_membership":        above("identity_group"),
		"identity_user_capabilities_management": {to("{id}", "identity_user")},

		"kms_key":               {to("{vaultId}", "kms_vault")},
		"kms_vault_replication": above("kms_vault"),
		"logging_log":           above("logging_log_group"),
		"ons_subscription":      {to("{topicId}", "ons_notification_topic")},
		"budget_alert_rule":     above("budget_budget"),
	}
}

// companions says what comes with the objects of a type, where only their reply tells.
// A volume's own reply, for one, names no server.
func companions() map[string][]link {
	return map[string][]link{
		"core_volume_attachment": {to("{volumeId}", "core_volume")},
		"core_instance":          {to("{sourceDetails.bootVolumeId}", "core_boot_volume")},
		"dns_resolver":           {to("{defaultViewId}", "dns_view")},
	}
}

// addLinks gives each type its rows of the tables.
func (c *Catalog) addLinks() {
	for names, links := range wholes() {
		for name := range strings.FieldsSeq(names) {
			for _, t := range c.named(name) {
				t.wholes = links
			}
		}
	}
	for name, links := range companions() {
		c.byName["oci_"+name].companions = links
	}
}

// named returns the types that a name in a table of links stands for.
func (c *Catalog) named(name string) []*Type {
	prefix, open := strings.CutSuffix("oci_"+name, "*")
	return c.where(func(t *Type) bool { return t.Name == prefix || open && strings.HasPrefix(t.Name, prefix) })
}

// BelongsTo returns the import IDs of the objects that a listed object is directly a part of, such as a subnet's VCN.
// A compartment is never one of them. The chain can lead through an owned object: a public IP belongs to a private
// one, and that to its server.
func (o *Object) BelongsTo() []string { return targets(o, o.Type.wholes) }

// Brings returns the import IDs of the objects that come with a listed one, such as an attachment's volume.
func (o *Object) Brings() []string { return targets(o, o.Type.companions) }

func targets(o *Object, links []link) (ids []string) {
	for _, l := range links {
		if id := l.target(o); id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Parts returns the types whose objects can directly belong to an object of a type, sorted by name.
func (c *Catalog) Parts(resourceType string) []*Type {
	return c.where(func(t *Type) bool { return leadTo(t.wholes, currentName(resourceType)) })
}

// Wholes is the reverse of Parts.
func (c *Catalog) Wholes(part *Type) []*Type {
	return c.where(func(t *Type) bool { return leadTo(part.wholes, t.Name) })
}

// Brought returns the types whose objects can come with one of a type.
func (c *Catalog) Brought(bringer *Type) []*Type {
	return c.where(func(t *Type) bool { return leadTo(bringer.companions, t.Name) })
}

// Bringers is the reverse of Brought.
func (c *Catalog) Bringers(brought *Type) []*Type {
	return c.where(func(t *Type) bool { return leadTo(t.companions, brought.Name) })
}

func leadTo(links []link, resourceType string) bool {
	name := strings.TrimPrefix(resourceType, "oci_")
	return slices.ContainsFunc(links, func(l link) bool { return slices.Contains(l.types, name) })
}

func (c *Catalog) where(pick func(*Type) bool) []*Type {
	var picked []*Type
	for _, t := range c.Types {
		if pick(t) {
			picked = append(picked, t)
		}
	}
	return picked
}

// NamedAfterAnother reports whether the objects of a type often share the name of what they came with or hold.
// Whoever gives that name means the other.
func (t *Type) NamedAfterAnother() bool {
	return slices.Contains([]string{
		CompartmentType, "oci_core_private_ip", "oci_core_drg_attachment", "oci_dns_resolver", "oci_dns_view",
		"oci_database_db_home", "oci_database_database", "oci_database_pluggable_database",
	}, t.Name)
}

// StockNames returns, by type, the names of what OCI makes with an object.
func StockNames(resourceType, name string) map[string]string {
	if resourceType != "oci_core_vcn" {
		return nil
	}
	return map[string]string{
		"oci_core_route_table":   "Default Route Table for " + name,
		"oci_core_security_list": "Default Security List for " + name,
		"oci_core_dhcp_options":  "Default DHCP Options for " + name,
		"oci_dns_resolver":       name,
	}
}

// ComesWithItsWhole reports whether OCI makes the type's objects with what they belong to,
// so that code which leaves one out lacks nothing.
func (t *Type) ComesWithItsWhole() bool {
	return strings.HasPrefix(t.Name, "oci_core_default_") || slices.Contains([]string{
		"oci_containerengine_addon",
		"oci_core_drg_attachment_management",
		"oci_core_drg_route_distribution",
		"oci_core_drg_route_distribution_statement",
		"oci_core_drg_route_table",
		"oci_core_ipsec_connection_tunnel_management",
		"oci_database_database",
		"oci_database_db_home",
		"oci_database_pluggable_database",
		"oci_dns_resolver",
		"oci_file_storage_export_set",
		"oci_identity_domains_setting",
		"oci_identity_user_capabilities_management",
		"oci_ocvp_cluster",
	}, t.Name)
}

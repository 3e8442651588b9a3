package catalog

import (
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// longTailQuirks complete the types of longtail.tsv for which a row is not enough.
func longTailQuirks() map[string]func(*Type) {
	mend := func(f func(*Draft)) func(*Type) {
		return func(t *Type) { t.Adjust = f }
	}
	return map[string]func(*Type){
		"bds_auto_scaling_configuration":                 mend(mendClusterScaling),
		"certificates_management_certificate":            mend(mendCertificate),
		"certificates_management_certificate_authority":  mend(mendAuthority),
		"container_instances_container_instance":         mend(mendContainerInstance),
		"email_email_ip_pool":                            mend(listOf("outbound_ips", "outbound_ips_response", "outbound_ip")),
		"generative_ai_generative_ai_private_endpoint":   mend(mendDNSPrefix),
		"psql_configuration":                             mend(mendPostgreSQLConfiguration),
		"psql_db_system":                                 mend(mendPostgreSQL),
		"resource_analytics_resource_analytics_instance": mend(mendResourceAnalytics),
		"vault_secret":                                   mend(mendVaultSecret),

		"database_management_cloud_exadata_infrastructure":       mend(listOf("vm_cluster_ids", "vm_clusters", "id")),
		"database_management_external_exadata_infrastructure":    mend(listOf("db_system_ids", "database_systems", "id")),
		"database_management_external_my_sql_database_connector": mend(mendMySQLConnector),
	}
}

func mendClusterScaling(d *Draft) { d.Supply("is_enabled", d.State["state"] != "INACTIVE") }

func mendDNSPrefix(d *Draft) {
	prefix, _, _ := strings.Cut(model.Text(d.State, "fqdn"), ".")
	d.Supply("dns_prefix", prefix)
}

// listOf supplies an argument from one attribute of each element of a list that the provider does read.
func listOf(argument, list, attribute string) func(*Draft) {
	return func(d *Draft) {
		var values []any
		for _, element := range model.List(d.State, list) {
			values = append(values, model.Text(element, attribute))
		}
		d.Supply(argument, values)
	}
}

func mendMySQLConnector(d *Draft) {
	details := someOf(d.State,
		"credential_type", "external_database_id", "host_name", "macs_agent_id", "network_protocol", "port", "ssl_secret_id")
	details["display_name"] = d.State["name"]
	d.Supply("connector_details", []any{details})
	// With true, OCI would only try the connection, and create nothing.
	d.Supply("is_test_connection_param", false)
}

// mendPostgreSQLConfiguration picks the overrides out of all settings, which is what the provider reads.
func mendPostgreSQLConfiguration(d *Draft) {
	var overrides []any
	for _, setting := range model.List(d.State, "configuration_details.0.items") {
		if attributes, _ := setting.(model.Object); model.Text(attributes, "overriden_config_value") != "" {
			overrides = append(overrides, someOf(attributes, "config_key", "overriden_config_value"))
		}
	}
	d.Supply("db_configuration_overrides", []any{model.Object{"items": overrides}})
}

func mendResourceAnalytics(d *Draft) {
	d.AskForSecret("subnet_id")
	if model.IsEmpty(d.Config["adw_admin_password"]) {
		d.Set("adw_admin_password", []any{model.Object{"password_type": "PLAIN_TEXT"}})
		d.IgnoreUnreturned("adw_admin_password")
		d.AskForSecret("adw_admin_password.0.password")
	}
}

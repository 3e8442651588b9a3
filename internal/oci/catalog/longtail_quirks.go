package catalog

import (
	"maps"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// quirks complete the types of longtail.tsv for which a row is not enough. The keys lack "oci_".
type quirks map[string]func(*Type)

// longTailQuirks takes a function that returns any type by its name.
func longTailQuirks(typeOf func(name string) *Type) quirks {
	all := quirks{
		"bds_auto_scaling_configuration":                 adjustWith(adjustClusterScaling),
		"certificates_management_certificate":            adjustWith(adjustCertificate),
		"certificates_management_certificate_authority":  adjustWith(adjustAuthority),
		"generative_ai_generative_ai_private_endpoint":   adjustWith(adjustDNSPrefix),
		"resource_analytics_resource_analytics_instance": adjustWith(adjustResourceAnalytics),

		"email_email_ip_pool": supplyList("outbound_ips", "outbound_ips_response", "outbound_ip"),
		"email_sender":        titleBy("emailAddress"),

		"database_management_cloud_exadata_infrastructure":    supplyList("vm_cluster_ids", "vm_clusters", "id"),
		"database_management_external_exadata_infrastructure": supplyList("db_system_ids", "database_systems", "id"),

		"database_management_external_my_sql_database_connector": adjustWith(adjustMySQLConnector),
	}
	maps.Copy(all, landingZoneQuirks(typeOf))
	maps.Copy(all, workloadQuirks())
	return all
}

func adjustWith(adjust func(*Draft)) func(*Type) {
	return func(t *Type) { t.Adjust = adjust }
}

// titleBy is for a type that has its name in a field of its own, which Search calls displayName.
func titleBy(field string) func(*Type) {
	return func(t *Type) { t.Title = "{" + field + "} {displayName}" }
}

// supplyList supplies an argument from one attribute of each element of a list that the provider does read.
func supplyList(argument, list, attribute string) func(*Type) {
	return adjustWith(func(d *Draft) {
		var values []any
		for _, element := range model.List(d.State, list) {
			values = append(values, model.Text(element, attribute))
		}
		d.Supply(argument, values)
	})
}

func adjustClusterScaling(d *Draft) { d.Supply("is_enabled", d.State["state"] != "INACTIVE") }

func adjustDNSPrefix(d *Draft) {
	prefix, _, _ := strings.Cut(model.Text(d.State, "fqdn"), ".")
	d.Supply("dns_prefix", prefix)
}

func adjustMySQLConnector(d *Draft) {
	details := pick(d.State, "credential_type", "external_database_id", "host_name", "macs_agent_id",
		"network_protocol", "port", "ssl_secret_id")
	details["display_name"] = d.State["name"]
	d.Supply("connector_details", []any{details})
	// With true, OCI would only try the connection, and create nothing.
	d.Supply("is_test_connection_param", false)
}

func adjustResourceAnalytics(d *Draft) {
	d.AskForSecret("subnet_id")
	if model.IsEmpty(d.Config["adw_admin_password"]) {
		d.Set("adw_admin_password", []any{model.Object{"password_type": "PLAIN_TEXT"}})
		d.IgnoreUnreturned("adw_admin_password")
		d.AskForSecret("adw_admin_password.0.password")
	}
}

// pick returns those of the named values that are set.
func pick(values model.Object, names ...string) model.Object {
	picked := model.Object{}
	for _, name := range names {
		if !model.IsEmpty(values[name]) {
			picked[name] = values[name]
		}
	}
	return picked
}

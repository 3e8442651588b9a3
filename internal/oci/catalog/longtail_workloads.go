package catalog

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
)

// workloadQuirks are those of the services that applications run on most.
func workloadQuirks() quirks {
	return quirks{
		"apigateway_deployment": func(t *Type) {
			t.wholes = []link{to("{gatewayId}", "apigateway_gateway")}
			// All kinds of backend share one block, as do all kinds of authentication.
			t.ZeroIsUnset = []string{
				"status", "max_age_in_seconds", "max_cache_duration_in_hours", "max_clock_skew_in_seconds",
				"max_expiry_duration_in_hours", "is_ssl_verify_disabled",
			}
		},
		"container_instances_container_instance": func(t *Type) {
			// User 0 is root, while no user means the image's own.
			t.ZeroIsUnset = []string{
				"failure_threshold", "success_threshold", "initial_delay_in_seconds", "interval_in_seconds",
				"memory_limit_in_gbs", "vcpus_limit", "partition", "run_as_user", "run_as_group",
			}
			t.Adjust = adjustContainerInstance
		},
		// The SDK asks a newer version of the API than the provider does, which a realm may not have yet.
		"functions_application": func(t *Type) { t.ReplyIsOptional = true },
		"functions_function":    zeroIsUnset("count"),

		// An index is wherever its table is. With this in the code, moving the table would replace the index.
		"nosql_index": func(t *Type) { t.Drop = append(t.Drop, "compartment_id") },

		"psql_configuration": func(t *Type) {
			dropSystemTags(t)
			t.Adjust = adjustPostgreSQLConfiguration
		},
		"psql_db_system": func(t *Type) {
			t.ZeroIsUnset = []string{"retention_days", "retention_period", "is_having_restore_config_overrides"}
			t.Adjust = adjustPostgreSQL
		},

		"vault_secret": func(t *Type) {
			titleBy("secretName")(t)
			t.ZeroIsUnset = []string{
				"is_enforced_on_deleted_secret_versions", "is_secret_content_retrieval_blocked_on_expiry",
				"passphrase_length",
			}
			t.Adjust = adjustVaultSecret
		},

		"waf_network_address_list": dropSystemTags,
		"waf_web_app_firewall":     dropSystemTags,
		"waf_web_app_firewall_policy": func(t *Type) {
			dropSystemTags(t)
			t.ZeroIsUnset = []string{"code", "action_duration_in_seconds", "collaborative_action_threshold"}
		},
	}
}

// dropSystemTags is for a type whose schema offers them as an argument, although only OCI sets them.
func dropSystemTags(t *Type) { t.Drop = append(t.Drop, "system_tags") }

// adjustContainerInstance gives a place to registry logins and to the contents of files, which OCI never returns.
func adjustContainerInstance(d *Draft) {
	for i, container := range model.List(d.Config, "containers") {
		// OCI takes a group only with a user, so there a 0 was meant.
		group := model.Get(container, "security_context.0.run_as_group")
		if group != nil && group != model.Number("0") {
			user := model.Path{"containers", i, "security_context", 0, "run_as_user"}
			d.Config = user.Set(d.Config, user.Get(d.State))
		}
	}
	for i, login := range model.List(d.Config, "image_pull_secrets") {
		if model.Text(login, "secret_type") == "BASIC" {
			d.AskForSecretAt(model.Path{"image_pull_secrets", i, "username"})
			d.AskForSecretAt(model.Path{"image_pull_secrets", i, "password"})
		}
	}
	for i, volume := range model.List(d.Config, "volumes") {
		for j := range model.List(volume, "configs") {
			d.AskForSecretAt(model.Path{"volumes", i, "configs", j, "data"})
		}
	}
}

// adjustVaultSecret gives the content a place, unless OCI generates it. Reading it is a right of its own.
func adjustVaultSecret(d *Draft) {
	if d.State["is_auto_generation_enabled"] == true {
		d.SeedAndIgnore("enable_auto_generation", true)
		return
	}
	d.Set("secret_content.0.content_type", "BASE64")
	d.IgnoreUnreturned("secret_content")
	d.AskForSecret("secret_content.0.content")
}

// adjustPostgreSQL writes the credentials, of which the provider reads only the name, and into another attribute.
func adjustPostgreSQL(d *Draft) {
	if d.Config["credentials"] == nil {
		details := model.Object{"password_type": "PLAIN_TEXT"}
		d.Set("credentials", []any{model.Object{
			"username":         model.Text(d.State, "admin_username"),
			"password_details": []any{details},
		}})
	}
	d.IgnoreUnreturned("credentials")
	if model.Get(d.Config, "credentials.0.password_details.0.secret_id") == nil {
		d.AskForSecret("credentials.0.password_details.0.password")
	}
}

// adjustPostgreSQLConfiguration picks the overrides out of all settings, which is what the provider reads.
func adjustPostgreSQLConfiguration(d *Draft) {
	var overrides []any
	for _, setting := range model.List(d.State, "configuration_details.0.items") {
		attributes, _ := setting.(model.Object)
		if model.Text(attributes, "overriden_config_value") != "" {
			overrides = append(overrides, pick(attributes, "config_key", "overriden_config_value"))
		}
	}
	d.Supply("db_configuration_overrides", []any{model.Object{"items": overrides}})

	// OCI gives a configuration for several shapes the name of their family, which is no shape.
	shapes := model.List(d.State, "compatible_shapes")
	if len(shapes) > 0 && !slices.Contains(shapes, d.State["shape"]) {
		d.Set("shape", nil)
	}
}

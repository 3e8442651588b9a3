package catalog

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
)

// workloadQuirks are those of the services that applications run on most.
func workloadQuirks() quirks {
	return quirks{
		"apigateway_deployment": func(t *Type) { t.wholes = []link{to("{gatewayId}", "apigateway_gateway")} },

		"container_instances_container_instance": adjustWith(adjustContainerInstance),

		// An index is wherever its table is. With this in the code, moving the table would replace the index.
		"nosql_index": func(t *Type) { t.Drop = append(t.Drop, "compartment_id") },
		"psql_configuration": func(t *Type) {
			dropSystemTags(t)
			t.Adjust = adjustPostgreSQLConfiguration
		},
		"psql_db_system": adjustWith(adjustPostgreSQL),
		"vault_secret": func(t *Type) {
			titleBy("secretName")(t)
			t.Adjust = adjustVaultSecret
		},
		"waf_network_address_list":    dropSystemTags,
		"waf_web_app_firewall":        dropSystemTags,
		"waf_web_app_firewall_policy": dropSystemTags,
	}
}

// dropSystemTags is for a type whose schema offers them as an argument, although only OCI sets them.
func dropSystemTags(t *Type) { t.Drop = append(t.Drop, "system_tags") }

// adjustContainerInstance gives a place to registry logins and to the contents of files, which OCI never returns.
func adjustContainerInstance(d *Draft) {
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

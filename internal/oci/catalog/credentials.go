package catalog

import (
	"github.com/tfsync/tfsync/internal/model"
)

// mendPostgreSQL writes the credentials, of which the provider reads only the name, and into another attribute.
func mendPostgreSQL(d *Draft) {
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

// mendVaultSecret gives the content a place, unless OCI generates it. Reading it is a right of its own.
func mendVaultSecret(d *Draft) {
	if d.State["is_auto_generation_enabled"] == true {
		d.Seed("enable_auto_generation", true)
		d.IgnoreChanges(model.P("enable_auto_generation"), NotReadBack)
		return
	}
	d.Set("secret_content.0.content_type", "BASE64")
	d.IgnoreUnreturned("secret_content")
	d.AskForSecret("secret_content.0.content")
}

// mendContainerInstance gives a place to registry logins and to the contents of files.
func mendContainerInstance(d *Draft) {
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

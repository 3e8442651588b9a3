package catalog

import (
	"time"

	"github.com/tfsync/tfsync/internal/model"
)

// The provider requires a block of settings for a certificate or an authority, and never reads it
// back. It does store the same values of the reply elsewhere, so the block is seeded from there.

func mendCertificate(d *Draft) {
	const block = "certificate_config"
	config := issuedAs(d.State, "certificate_profile_type", "key_algorithm", "signature_algorithm")
	if names := model.List(d.State, "current_version.0.subject_alternative_names"); len(names) > 0 {
		config["subject_alternative_names"] = names
	}
	external := config["config_type"] == "MANAGED_EXTERNALLY_ISSUED_BY_INTERNAL_CA"
	if external {
		// Its signing request says all else.
		config = someOf(config, "config_type", "issuer_certificate_authority_id", "validity", "version_name")
	}
	d.Seed(block, []any{config})
	if external {
		d.IgnoreUnreturned(block)
		d.AskForSecret(block + ".0.csr_pem")
	}
	d.IgnoreChanges(model.P(block), NotReadBack)
}

func mendAuthority(d *Draft) {
	const block = "certificate_authority_config"
	d.Seed(block, []any{issuedAs(d.State, "signing_algorithm")})
	d.IgnoreChanges(model.P(block), NotReadBack)
}

// issuedAs returns the settings that certificates and authorities share, and further ones.
func issuedAs(state model.Object, further ...string) model.Object {
	config := someOf(state, append(further, "config_type", "issuer_certificate_authority_id")...)
	if config["issuer_certificate_authority_id"] == state["id"] {
		// A root is its own issuer.
		delete(config, "issuer_certificate_authority_id")
	}
	if subject, _ := model.Get(state, "subject.0").(model.Object); subject != nil {
		config["subject"] = []any{withoutEmpty(subject)}
	}
	if name := model.Text(state, "current_version.0.version_name"); name != "" {
		config["version_name"] = name
	}
	// The start is left out, since a new one is valid from when it is issued.
	const asGoPrints = "2006-01-02 15:04:05.999999999 -0700 MST"
	end, err := time.Parse(asGoPrints, model.Text(state, "current_version.0.validity.0.time_of_validity_not_after"))
	if err == nil {
		config["validity"] = []any{model.Object{"time_of_validity_not_after": end.UTC().Format(time.RFC3339Nano)}}
	}
	return config
}

// someOf returns those of the named values that are set.
func someOf(values model.Object, names ...string) model.Object {
	some := model.Object{}
	for _, name := range names {
		some[name] = values[name]
	}
	return withoutEmpty(some)
}

func withoutEmpty(values model.Object) model.Object {
	set := model.Object{}
	for name, v := range values {
		if !model.IsEmpty(v) {
			set[name] = v
		}
	}
	return set
}

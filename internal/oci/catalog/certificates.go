package catalog

import (
	"maps"
	"slices"
	"time"

	"github.com/tfsync/tfsync/internal/model"
)

// The provider requires a block of settings for a certificate or an authority, and never reads it
// back. It does store the same values of the reply elsewhere, so the block is seeded from there.

func adjustCertificate(d *Draft) {
	const block = "certificate_config"
	config := issueSettings(d.State, "certificate_profile_type", "key_algorithm", "signature_algorithm")
	if names := model.List(d.State, "current_version.0.subject_alternative_names"); len(names) > 0 {
		config["subject_alternative_names"] = names
	}
	external := config["config_type"] == "MANAGED_EXTERNALLY_ISSUED_BY_INTERNAL_CA"
	if external {
		// The signing request holds the subject, the names and the key.
		config = pick(config, "config_type", "issuer_certificate_authority_id", "validity", "version_name")
	}
	d.Seed(block, []any{config})
	if external {
		d.IgnoreUnreturned(block)
		d.AskForSecret(block + ".0.csr_pem")
	}
	d.IgnoreChanges(model.P(block), NotReadBack)
}

func adjustAuthority(d *Draft) {
	const block = "certificate_authority_config"
	d.SeedAndIgnore(block, []any{issueSettings(d.State, "signing_algorithm")})
}

// issueSettings returns the settings that certificates and authorities share, and further ones.
func issueSettings(state model.Object, further ...string) model.Object {
	config := pick(state, append(further, "config_type", "issuer_certificate_authority_id")...)
	if config["issuer_certificate_authority_id"] == state["id"] {
		// A root is its own issuer.
		delete(config, "issuer_certificate_authority_id")
	}
	if subject, _ := model.Get(state, "subject.0").(model.Object); subject != nil {
		config["subject"] = []any{pick(subject, slices.Collect(maps.Keys(subject))...)}
	}
	if name := model.Text(state, "current_version.0.version_name"); name != "" {
		config["version_name"] = name
	}
	// The start is left out, since a new one is valid from when it is issued.
	const stateLayout = "2006-01-02 15:04:05.999999999 -0700 MST"
	notAfter := model.Text(state, "current_version.0.validity.0.time_of_validity_not_after")
	end, err := time.Parse(stateLayout, notAfter)
	if err == nil {
		config["validity"] = []any{model.Object{"time_of_validity_not_after": end.UTC().Format(time.RFC3339Nano)}}
	}
	return config
}

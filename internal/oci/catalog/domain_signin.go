package catalog

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
)

// defaultPasswordPolicy is the ID of the policy that applies where no other does.
const defaultPasswordPolicy = "PasswordPolicy"

// signInTypes say how users sign in to a domain.
func (l identityDomains) signInTypes() []*Type {
	return []*Type{
		inDomain("identityProviders", Type{
			Name:            "oci_identity_domains_identity_provider",
			List:            l.providers,
			StateBeforeRead: askForAllAttributes(),
			Title:           "{partnerName}",
			KnownBy:         []string{"idcs_endpoint", "partner_name"},
			Owner: func(_ Scan, o *Object) string {
				return ownedIf(madeByOracle(o.Item) || o.Text("type") == "LOCAL", "OCI")
			},
			Exposes:  []string{"id"},
			Volatile: []string{"lastNotificationSentTime"},
			// It names the attribute mapping that the domain makes with each identity provider.
			Drop:   []string{"jit_user_prov_attributes"},
			Adjust: func(d *Draft) { askOnlyIfSet(d, "tags") },
		}),
		inDomain("passwordPolicies", Type{
			Name:            "oci_identity_domains_password_policy",
			List:            l.passwordPolicies,
			StateBeforeRead: askForAllAttributes(),
			KnownBy:         []string{"idcs_endpoint", "name"},
			Owner:           passwordPolicyOwner,
			Volatile:        []string{"configuredPasswordPolicyRules"},
			Adjust:          adjustPasswordPolicy,
		}),
		inDomain("settings", Type{
			Name:            "oci_identity_domains_setting",
			List:            l.settings,
			StateBeforeRead: askForAllAttributes(),
			Title:           "{^displayName}",
			KnownBy:         []string{"idcs_endpoint"},
			Owner:           func(_ Scan, o *Object) string { return ownedIf(!hasOwnSettings(o.Item), "its domain") },
			Adjust:          adjustSettings,
		}),
	}
}

// changedByUser reports whether the last change was not Oracle's.
func changedByUser(item *Item) bool {
	return item.Doc["idcsLastModifiedBy"] != nil && !isOracle(item, "idcsLastModifiedBy")
}

func passwordPolicyOwner(_ Scan, o *Object) string {
	switch o.Text("id") {
	case defaultPasswordPolicy:
		return ownedIf(!changedByUser(o.Item), "its domain")
	case "SimplePasswordPolicy", "StandardPasswordPolicy":
		// These are templates, which nobody can change.
		return "OCI"
	}
	return ownedIf(madeByOracle(o.Item), "OCI")
}

func adjustPasswordPolicy(d *Draft) {
	askOnlyIfSet(d, "tags")
	if d.State["id"] == defaultPasswordPolicy {
		d.Protect("a domain comes with its default password policy, which Terraform can only import")
	}
}

// hasOwnSettings also looks at values, since an upgrade by Oracle hides who changed them before it.
func hasOwnSettings(settings *Item) bool {
	offAtFirst := []string{
		"signingCertPublicAccess", "customBranding", "enableTermsOfUse", "isHostedPage",
		"cloudGateCorsSettings.cloudGateCorsEnabled",
	}
	emptyAtFirst := []string{"allowedDomains", "companyNames", "images", "loginTexts", "tenantCustomClaims"}
	isFilled := func(field string) bool { return !model.IsEmpty(settings.Doc[field]) }
	return changedByUser(settings) || slices.ContainsFunc(offAtFirst, settings.True) ||
		slices.ContainsFunc(emptyAtFirst, isFilled)
}

func adjustSettings(d *Draft) {
	askOnlyIfSet(d, "tags", "prev_issuer")
	d.Seed("setting_id", d.State["id"])
	d.IgnoreChanges(model.P("setting_id"), NotReadBack)
}

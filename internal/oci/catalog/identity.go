package catalog

import (
	"slices"

	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/model"
)

// CompartmentType is the type that holds all others.
const CompartmentType = "oci_identity_compartment"

// PaaSCompartment belongs to Oracle, with all that is in it.
const PaaSCompartment = "ManagedCompartmentForPaaS"

func identityTypes() []*Type {
	type sdk = identity.IdentityClient
	iam := identity.NewIdentityClientWithConfigurationProvider
	authentication := inTenancy(call(iam, sdk.GetAuthenticationPolicy))
	authentication.WhyOff = func(*Item) string {
		return "OCI refuses it, as it does to a user who may not inspect authentication-policies"
	}

	return slices.Concat(classicPrincipalTypes(), tagTypes(), []*Type{{
		Name:  CompartmentType,
		List:  &List{Call: call(iam, sdk.ListCompartments), Global: true, Per: Compartments},
		Owner: builtIn("name", PaaSCompartment),
	}, {
		Name: "oci_identity_network_source",
		List: inTenancy(call(iam, sdk.ListNetworkSources)),
	}, {
		Name:  "oci_identity_policy",
		List:  inCompartments(call(iam, sdk.ListPolicies)).global(),
		Owner: builtIn("name", "Tenant Admin Policy", "PSM-root-policy"),
	}, {
		Name:     "oci_identity_authentication_policy",
		List:     authentication,
		ImportID: "authenticationPolicies/{compartmentId}",
		Title:    "tenancy",
		KnownBy:  []string{"compartment_id"},
		Owner:    func(_ Scan, o *Object) string { return ownedIf(hasDefaultAuthentication(o.Item), "OCI") },
	}})
}

func hasDefaultAuthentication(policy *Item) bool {
	defaults := map[string]string{
		"minimumPasswordLength":         "12",
		"isLowercaseCharactersRequired": "true",
		"isUppercaseCharactersRequired": "true",
		"isNumericCharactersRequired":   "true",
		"isSpecialCharactersRequired":   "true",
		"isUsernameContainmentAllowed":  "false",
	}
	for field, value := range defaults {
		if set := policy.Text("passwordPolicy." + field); set != "" && set != value {
			return false
		}
	}
	return len(model.List(policy.Doc, "networkPolicy.networkSourceIds")) == 0
}

// classicPrincipalTypes are the users and groups of classic IAM, which are also those of the Default domain.
func classicPrincipalTypes() []*Type {
	type sdk = identity.IdentityClient
	iam := identity.NewIdentityClientWithConfigurationProvider
	users := inTenancy(call(iam, sdk.ListUsers))
	groups := inTenancy(call(iam, sdk.ListGroups))
	logins := []string{"lastSuccessfulLoginTime", "previousSuccessfulLoginTime"}
	federated := func(_ Scan, o *Object) string {
		return ownedIf(o.Text("identityProviderId") != "", "an identity provider")
	}

	return []*Type{{
		Name:     "oci_identity_user",
		List:     users,
		Owner:    federated,
		Volatile: logins,
	}, {
		Name:     "oci_identity_user_capabilities_management",
		List:     users,
		ImportID: "capabilities/{id}",
		Within:   "{id}",
		Owner:    federated,
		Volatile: logins,
	}, {
		Name:  "oci_identity_group",
		List:  groups,
		Owner: builtIn("name", "Administrators", "Domain_Administrators", "All Domain Users"),
	}, {
		Name: "oci_identity_user_group_membership",
		List: under(groups, call(iam, sdk.ListUserGroupMemberships, "CompartmentId={tenancy}", "GroupId={id}")),
		Describe: func(s Scan, o *Object) []string {
			return []string{o.Field("^name"), nameOf(s, users, o.Text("userId"))}
		},
		Owner:   builtIn("^name", "All Domain Users"),
		KnownBy: []string{"group_id", "user_id"},
	}, {
		Name: "oci_identity_dynamic_group",
		// In tenancies with identity domains, the list omits the matching rule.
		List: inTenancy(call(iam, sdk.ListDynamicGroups)).get(call(iam, sdk.GetDynamicGroup, "DynamicGroupId={id}")),
	}}
}

// oracleTags is the tag namespace that OCI gives each tenancy.
const oracleTags = "Oracle-Tags"

func tagTypes() []*Type {
	type sdk = identity.IdentityClient
	iam := identity.NewIdentityClientWithConfigurationProvider
	namespaces := inCompartments(call(iam, sdk.ListTagNamespaces)).global()
	tags := under(namespaces, call(iam, sdk.ListTags, "TagNamespaceId={id}")).
		get(call(iam, sdk.GetTag, "TagNamespaceId={^id}", "TagName={name}"))
	getNamespace := call(iam, sdk.GetTagNamespace, "TagNamespaceId={tagNamespaceId}")

	return []*Type{{
		Name:   "oci_identity_tag_namespace",
		List:   namespaces,
		Unique: [][]string{{"name"}},
		Owner:  builtIn("name", oracleTags),
	}, {
		Name: "oci_identity_tag",
		List: tags,
		// This is the one importer that does not unescape the name.
		ImportID: "tagNamespaces/{^id}/tags/{=name}",
		Title:    "{^name} {name}",
		Owner:    builtIn("^name", oracleTags),
		Adjust: func(d *Draft) {
			if model.Text(d.State, "validator.0.validator_type") == "DEFAULT" {
				d.Set("validator", nil)
				d.IgnoreChanges(model.P("validator"),
					"OCI reports the validator DEFAULT, which the provider refuses as input")
			}
		},
	}, {
		Name:  "oci_identity_tag_default",
		List:  inCompartments(call(iam, sdk.ListTagDefaults)).global(),
		Title: "{tagDefinitionName}",
		Owner: func(s Scan, o *Object) string {
			namespace := nameOf(s, namespaces, o.Text("tagNamespaceId"))
			if namespace == "" {
				// It lies outside the scope.
				namespace = model.Text(s.Ask(getNamespace, o.Item), "name")
			}
			return ownedIf(namespace == oracleTags, "OCI")
		},
	}}
}

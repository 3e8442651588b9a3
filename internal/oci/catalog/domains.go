package catalog

import (
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/common"
	"github.com/oracle/oci-go-sdk/v65/identity"
	"github.com/oracle/oci-go-sdk/v65/identitydomains"

	"github.com/tfsync/tfsync/internal/model"
)

// domainExtension starts the names of the blocks that extend a domain's users and groups.
const domainExtension = "urnietfparamsscimschemasoracleidcsextension"

// onRequest asks for members and matching rules, which a reply otherwise lacks.
const onRequest = "AttributeSets=all"

// DomainURL returns the identity domain that an import ID is in, or "".
func DomainURL(importID string) string {
	rest, found := strings.CutPrefix(importID, "idcsEndpoint/https://")
	if !found {
		return ""
	}
	host, _, _ := strings.Cut(rest, "/")
	return "https://" + host
}

// The classic API serves the Default domain too. Its users and groups are
// exported as classic resources, which every tenancy has and every import route
// reads whole, and only those of other domains as domain resources.
func domainTypes() []*Type {
	type sdk = identitydomains.IdentityDomainsClient
	scim := func(p common.ConfigurationProvider) (sdk, error) {
		return identitydomains.NewIdentityDomainsClientWithConfigurationProvider(p, "")
	}
	domains := inCompartments(call(identity.NewIdentityClientWithConfigurationProvider, identity.IdentityClient.ListDomains)).global()
	list := func(c Call) *List {
		c.Args = append(c.Args, "Host={url}", "Count=1000")
		in := func(isDefault bool) *List {
			return under(domains, c).when(func(_ Scan, domain *Item) bool {
				serving := !slices.Contains([]string{"INACTIVE", "CREATING"}, domain.Text("lifecycleState"))
				return serving && isDefault == (domain.Text("type") == "DEFAULT")
			})
		}
		// Nothing is lost if the Default domain refuses: the classic lists have it all.
		return in(false).also(in(true).elective())
	}
	members := groupMembers{all: list(call(scim, sdk.ListGroups, onRequest)), get: call(scim, sdk.GetGroup)}
	entry := func(t Type, collection string, builtIns ...string) *Type {
		t.ImportID, t.Exposes = "idcsEndpoint/{^url}/"+collection+"/{id}", []string{"id", "ocid"}
		t.Volatile, t.Drop = append(t.Volatile, "meta", "idcsLastModifiedBy", "idcsLastUpgradedInRelease"), append(t.Drop, "ocid")
		t.Owner = func(s Scan, o *Object) string {
			s.Name(o.Field("^url"), o.Field("^displayName"))
			if o.Field("^type") == "DEFAULT" {
				return "its classic twin"
			}
			return builtIn("displayName", builtIns...)(s, o)
		}
		return &t
	}
	asked := model.Object{"attribute_sets": []any{"all"}}

	return []*Type{
		entry(Type{
			Name: "oci_identity_domains_user", List: list(call(scim, sdk.ListUsers)), Title: "{userName}",
			KnownBy:  []string{"idcs_endpoint", "user_name"},
			Volatile: affixed("urn:ietf:params:scim:schemas:oracle:idcs:extension:", ":User", "userState", "passwordState", "mfa", "adaptive"),
			// These are for the user to change, or change with each sign-in.
			Drop: affixed(domainExtension, "_user", "user_state", "mfa", "adaptive", "passwordless", "security_questions", "sff",
				"self_registration", "social_account", "terms_of_use"),
		}, "users"),
		members.extend(entry(Type{
			Name: "oci_identity_domains_group", List: list(call(scim, sdk.ListGroups)), Prime: asked,
			KnownBy: []string{"idcs_endpoint", "display_name"},
		}, "groups", "Domain_Administrators", "All Domain Users")),
		entry(Type{
			Name: "oci_identity_domains_dynamic_resource_group", List: list(call(scim, sdk.ListDynamicResourceGroups, onRequest)), Prime: asked,
			KnownBy: []string{"idcs_endpoint", "display_name"},
		}, "dynamicResourceGroups"),
	}
}

func affixed(prefix, suffix string, names ...string) []string {
	out := make([]string, len(names))
	for i, name := range names {
		out[i] = prefix + name + suffix
	}
	return out
}

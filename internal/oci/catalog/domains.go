package catalog

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/common"
	"github.com/oracle/oci-go-sdk/v65/identity"
	"github.com/oracle/oci-go-sdk/v65/identitydomains"

	"github.com/tfsync/tfsync/internal/model"
)

// domainTypePrefix starts the names of the types whose objects are inside an identity domain.
const domainTypePrefix = "oci_identity_domains_"

// allAttributes asks for what a domain returns only on request, such as members and matching rules.
const allAttributes = "AttributeSets=all"

// domainSDK speaks SCIM to one identity domain.
type domainSDK = identitydomains.IdentityDomainsClient

// connectToDomain leaves the endpoint open, since each call brings its own.
func connectToDomain(p common.ConfigurationProvider) (domainSDK, error) {
	return identitydomains.NewIdentityDomainsClientWithConfigurationProvider(p, "")
}

// DomainURL returns the identity domain that an import ID is in, or "".
func DomainURL(importID string) string {
	rest, found := strings.CutPrefix(importID, "idcsEndpoint/https://")
	if !found {
		return ""
	}
	host, _, _ := strings.Cut(rest, "/")
	return "https://" + host
}

// IsDomainLink reports whether a value in a resource is the ID of another object in its identity domain.
// A group's members do not count: a variable for each would bury the others.
func IsDomainLink(resourceType, pattern, value string) bool {
	isLink := strings.HasSuffix(pattern, ".value") || pattern == "entitlement.attribute_value"
	return isLink && pattern != "members.value" && strings.HasPrefix(resourceType, domainTypePrefix) &&
		IsDomainID(value)
}

var domainIDPattern = regexp.MustCompile(`^[0-9a-f]{32}$`)

// IsDomainID reports whether a text has the form of the IDs that an identity domain gives its objects.
func IsDomainID(text string) bool { return domainIDPattern.MatchString(text) }

// identityDomains holds the lists of domains and of what is in them.
type identityDomains struct {
	all *List

	users, groups, groupsWithMembers, dynamicGroups *List
	apps, appRoles, grants                          *List
	providers, passwordPolicies, settings           *List
}

func newIdentityDomains() identityDomains {
	iam := identity.NewIdentityClientWithConfigurationProvider
	all := inCompartments(call(iam, identity.IdentityClient.ListDomains)).global()
	// A refusal by the Default domain hides none of its users and groups: the classic lists have them too.
	principals := func(c Call) *List { return inOtherDomains(all, c).also(inDefaultDomain(all, c).optional()) }
	// Every tenancy has that domain, and rights in classic IAM do not open it. So its refusal is noted, and no error.
	others := func(c Call) *List {
		inDefault := inDefaultDomain(all, c)
		inDefault.WhyOff = func(*Item) string { return "the Default identity domain refuses this user" }
		return inOtherDomains(all, c).also(inDefault)
	}
	const fullPage = "Count=1000"
	return identityDomains{
		all:               all,
		users:             principals(call(connectToDomain, domainSDK.ListUsers, fullPage)),
		groups:            principals(call(connectToDomain, domainSDK.ListGroups, fullPage)),
		groupsWithMembers: principals(call(connectToDomain, domainSDK.ListGroups, fullPage, allAttributes)),
		dynamicGroups: principals(call(connectToDomain, domainSDK.ListDynamicResourceGroups,
			fullPage, allAttributes)),

		apps:             others(call(connectToDomain, domainSDK.ListApps, fullPage, allAttributes)),
		appRoles:         others(call(connectToDomain, domainSDK.ListAppRoles, fullPage)),
		grants:           others(call(connectToDomain, domainSDK.ListGrants, fullPage)),
		providers:        others(call(connectToDomain, domainSDK.ListIdentityProviders, fullPage, allAttributes)),
		passwordPolicies: others(call(connectToDomain, domainSDK.ListPasswordPolicies, fullPage, allAttributes)),
		settings:         others(call(connectToDomain, domainSDK.GetSetting, "SettingId=Settings", allAttributes)),
	}
}

func inDefaultDomain(domains *List, c Call) *List { return inDomains(domains, c, isDefaultDomain) }

func inOtherDomains(domains *List, c Call) *List {
	return inDomains(domains, c, func(domain *Item) bool { return !isDefaultDomain(domain) })
}

// inDomains makes a call at the endpoint of each chosen domain that is in service.
func inDomains(domains *List, c Call, chosen func(domain *Item) bool) *List {
	c.Args = append(slices.Clip(c.Args), "Host={url}")
	return under(domains, c).when(func(_ Scan, domain *Item) bool {
		return domain.State() != "INACTIVE" && domain.State() != "CREATING" && chosen(domain)
	})
}

func isDefaultDomain(domain *Item) bool { return domain.Text("type") == "DEFAULT" }

func domainTypes() []*Type {
	lists := newIdentityDomains()
	domain := &Type{
		Name:         "oci_identity_domain",
		List:         lists.all,
		Unique:       [][]string{{"display_name"}},
		IncompleteIn: []string{"CREATING"},
		Owner: func(_ Scan, o *Object) string {
			// The second is what Oracle made of a tenancy's Identity Cloud Service.
			return ownedIf(isDefaultDomain(o.Item) || o.Name == "OracleIdentityCloudService", "OCI")
		},
		// It activates and deactivates the domain.
		Drop:    []string{"state"},
		Exposes: []string{"url"},
	}
	return slices.Concat([]*Type{domain}, lists.principalTypes(), lists.appTypes(), lists.signInTypes())
}

// inDomain completes the entry of a type with what all that are inside a domain have in common.
// The collection is the type's name in import IDs.
func inDomain(collection string, t Type) *Type {
	t.ImportID = "idcsEndpoint/{^url}/" + collection + "/{id}"
	t.Volatile = append(t.Volatile, "meta", "idcsLastModifiedBy", "idcsLastUpgradedInRelease")
	t.Drop = append(t.Drop, "ocid")
	owner := t.Owner
	t.Owner = func(s Scan, o *Object) string {
		// Every object passes here, and those that stay outside the folder need a title for their variable.
		s.Name(o.Field("^url"), o.Field("^displayName"))
		nameInDomain(s, o.Item)
		return owner(s, o)
	}
	return &t
}

// nameInDomain gives an item's ID a title, such as "Default::admins".
func nameInDomain(s Scan, item *Item) {
	if name := nameOfDomainItem(item); name != "" {
		s.Name(item.Text("id"), item.Field("^displayName")+"::"+name)
	}
}

func nameOfDomainItem(item *Item) string {
	return cmp.Or(item.Text("userName"), item.Text("displayName"))
}

// askForAllAttributes makes the provider ask for what a domain returns only on request.
func askForAllAttributes() model.Object { return model.Object{"attribute_sets": []any{"all"}} }

// askOnlyIfSet takes that request out of code and state, unless it brought one of some arguments.
// An import block cannot make the request, so code that has it plans an update.
func askOnlyIfSet(d *Draft, onRequest ...string) {
	if !slices.ContainsFunc(onRequest, func(name string) bool { return d.Config[name] != nil }) {
		d.Seed("attribute_sets", nil)
	}
}

// isOracle reports whether a field such as idcsCreatedBy names the service that sets up each domain.
func isOracle(item *Item, field string) bool {
	return item.Text(field+".type") == "App" && item.Text(field+".display") == "idcssm"
}

func madeByOracle(item *Item) bool { return isOracle(item, "idcsCreatedBy") }

package ocisim

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/oracle/oci-go-sdk/v65/identity"
	scim "github.com/oracle/oci-go-sdk/v65/identitydomains"
)

const (
	scimCore      = "urn:ietf:params:scim:schemas:core:2.0:"
	scimOracle    = "urn:ietf:params:scim:schemas:oracle:idcs:"
	scimPageLimit = 50
)

// Each domain speaks SCIM at a host of its own. The Default domain shows the
// objects of the classic API.
func domainService() Service {
	stored := func(model any, path string) Kind {
		return Kind{Model: model, Path: "/admin/v1/" + path, Global: true, PerHost: true, NoList: true, NoGet: true}
	}
	return Service{
		Host: "identity",
		Kinds: []Kind{
			{Model: identity.Domain{}, Path: "/20160918/domains", OCID: "domain", Global: true, Gone: Vanishes},
			stored(scim.User{}, "Users"), stored(scim.Group{}, "Groups"), stored(scim.DynamicResourceGroup{}, "DynamicResourceGroups"),
		},
		Routes: slices.Concat(
			scimRoutes("User", func(u *identity.User) scim.User { return scimUser(*u.Id, *u.Name) }, func(url.Values, *scim.User) {}),
			scimRoutes("Group", func(g *identity.Group) scim.Group { return scimGroup(*g.Id, *g.Name, g.Description) },
				askedMembers),
			scimRoutes("DynamicResourceGroup", func(g *identity.DynamicGroup) scim.DynamicResourceGroup {
				return scimDynamicGroup(*g.Id, *g.Name, g.Description, g.MatchingRule)
			}, askedRule),
		),
		Acme: acmeDomains,
	}
}

func askedRule(query url.Values, group *scim.DynamicResourceGroup) {
	if !asksForAll(query) {
		group.MatchingRule = nil
	}
}

// scimRoutes serves one collection. withhold clears what a query does not ask for.
func scimRoutes[Classic, T any](name string, twin func(*Classic) T, withhold func(url.Values, *T)) []Route {
	serve := func(answer func(*Request, []T) Reply) func(*Request) Reply {
		return func(r *Request) Reply {
			domains := Select[identity.Domain](r, nil, "url", "https://"+r.Host+":443")
			if len(domains) == 0 {
				return statusReply(http.StatusUnauthorized)
			}
			if !r.sim.domainCalls.admits(r.Host, domains[0].Fields["licenseType"], time.Now()) {
				return statusReply(http.StatusTooManyRequests)
			}
			var all []T
			for _, o := range Select[T](r, nil) {
				all = append(all, *o.Model.(*T))
			}
			if domains[0].Fields["type"] == "DEFAULT" {
				for _, o := range Select[Classic](r, nil) {
					all = append(all, twin(o.Model.(*Classic)))
				}
			}
			for i := range all {
				withhold(r.Query, &all[i])
			}
			return answer(r, all)
		}
	}
	path := "/admin/v1/" + name + "s"
	return []Route{
		{Op: "ListDomain" + name + "s", Path: path, Handle: serve(scimPage[T])},
		{Op: "GetDomain" + name, Path: path + "/{key}", Handle: serve(func(r *Request, all []T) Reply {
			for i := range all {
				if text(field(&all[i], "id")) == r.HTTP.PathValue("key") {
					return scimReply(all[i], all[i:i+1])
				}
			}
			return NotFound()
		})},
	}
}

func scimPage[T any](r *Request, all []T) Reply {
	start, _ := strconv.Atoi(r.Query.Get("startIndex"))
	count, _ := strconv.Atoi(r.Query.Get("count"))
	start, count = max(start, 1), min(cmp.Or(count, scimPageLimit), cmp.Or(r.sim.paging.Size, maxLimit))
	page := all[min(start-1, len(all)):min(start-1+count, len(all))]
	return scimReply(map[string]any{
		"schemas":      []string{"urn:ietf:params:scim:api:messages:2.0:ListResponse"},
		"totalResults": len(all), "startIndex": start, "itemsPerPage": count, "Resources": append([]T{}, page...),
	}, page)
}

func scimID(ocid string) *string { return new(fmt.Sprintf("%x", sha256.Sum256([]byte(ocid)))[:32]) }

func scimUser(ocid, name string) scim.User {
	return scim.User{Schemas: []string{scimCore + "User"}, Id: scimID(ocid), Ocid: &ocid, UserName: &name, Active: new(true)}
}

func scimGroup(ocid, name string, description *string) scim.Group {
	return scim.Group{
		Schemas: []string{scimCore + "Group", scimOracle + "extension:group:Group"}, Id: scimID(ocid), Ocid: &ocid, DisplayName: &name,
		UrnIetfParamsScimSchemasOracleIdcsExtensionGroupGroup: &scim.ExtensionGroupGroup{Description: description},
	}
}

func scimDynamicGroup(ocid, name string, description, rule *string) scim.DynamicResourceGroup {
	return scim.DynamicResourceGroup{
		Schemas: []string{scimOracle + "DynamicResourceGroup"}, Id: scimID(ocid), Ocid: &ocid, DisplayName: &name, Description: description, MatchingRule: rule,
	}
}

// CreateDomain creates an identity domain and returns a console at its endpoint.
func (c Console) CreateDomain(name string, kind identity.DomainTypeEnum) Console {
	address := "https://idcs-" + *scimID(c.OCID("domain")) + ".identity.oraclecloud.com:443"
	Add(c, &identity.Domain{DisplayName: &name, Description: &name, Type: kind, Url: &address, HomeRegionUrl: &address, HomeRegion: &c.region, LicenseType: new("free")})
	return c.At(address)
}

// CreateDomainUser adds a user, whose name is an e-mail address, to the console's domain.
func (c Console) CreateDomainUser(email string) *scim.User {
	user, yes := scimUser(c.InRegion("").OCID("user"), email), new(true)
	mailbox, _, _ := strings.Cut(email, "@")
	user.Schemas = append(user.Schemas, scimOracle+"extension:capabilities:User")
	user.Name = &scim.UserName{FamilyName: &mailbox, Formatted: &mailbox}
	for _, kind := range []scim.UserEmailsTypeEnum{"work", "recovery"} {
		user.Emails = append(user.Emails, scim.UserEmails{Type: kind, Value: &email, Primary: new(kind == "work"), Secondary: new(false), Verified: new(false)})
	}
	user.UrnIetfParamsScimSchemasOracleIdcsExtensionCapabilitiesUser = &scim.ExtensionCapabilitiesUser{
		CanUseApiKeys: yes, CanUseAuthTokens: yes, CanUseConsolePassword: yes, CanUseCustomerSecretKeys: new(false),
		CanUseOAuth2ClientCredentials: yes, CanUseSmtpCredentials: new(false), CanUseDbCredentials: yes,
	}
	return Add(c, &user)
}

// CreateDomainGroup adds a group to the console's domain.
func (c Console) CreateDomainGroup(name, description string, members ...*scim.User) *scim.Group {
	group := scimGroup(c.InRegion("").OCID("group"), name, &description)
	for _, user := range members {
		group.Members = append(group.Members, scim.GroupMembers{Type: "User", Value: user.Id, Ocid: user.Ocid, Name: user.UserName})
	}
	return Add(c, &group)
}

func acmeDomains(a *AcmeTenancy) {
	a.Root.CreateDomain("Default", "DEFAULT")
	c := a.Security.CreateDomain("partners", "SECONDARY")
	c.CreateDomainGroup("Domain_Administrators", "Administrators of the domain")
	c.CreateDomainGroup("auditors", "Outside auditors", c.CreateDomainUser("audit@example.org"), c.CreateDomainUser("compliance@example.org"))
	Add(c, new(scimDynamicGroup(c.InRegion("").OCID("dynamicgroup"), "scanners", new("The partners' scanners"),
		new("ALL {instance.compartment.id = '"+a.Security.compartment+"'}"))))

	Add(a.Root, &identity.NetworkSources{
		Name: new("offices"), Description: new("Where staff sign in from"), PublicSourceList: []string{"203.0.113.0/24", "198.51.100.7"}, Services: []string{"all"},
		VirtualSourceList: []identity.NetworkSourcesVirtualSourceList{{VcnId: a.HubVCN.Id, IpRanges: []string{"10.0.0.0/24"}}},
	})
}

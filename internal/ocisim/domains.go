package ocisim

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/identity"
	scim "github.com/oracle/oci-go-sdk/v65/identitydomains"
)

// The names of SCIM schemas start with one of these.
const (
	scimCore   = "urn:ietf:params:scim:schemas:core:2.0:"
	scimOracle = "urn:ietf:params:scim:schemas:oracle:idcs:"
)

// Each domain speaks SCIM at a host of its own. The Default domain also shows the
// users and groups of the classic API.
func domainService() Service {
	s := Service{Host: "identity", Acme: acmeDomains, Kinds: []Kind{
		{Model: identity.Domain{}, Path: "/20160918/domains", OCID: "domain", Global: true, Gone: Vanishes},
	}}
	classicUsers := asInDefaultDomain(func(u *identity.User) *scim.User { return scimUser(u.Name) })
	classicGroups := asInDefaultDomain(func(g *identity.Group) *scim.Group { return scimGroup(g.Name, g.Description) })
	classicDynamicGroups := asInDefaultDomain(func(g *identity.DynamicGroup) *scim.DynamicResourceGroup {
		return scimDynamicGroup(g.Name, g.Description, g.MatchingRule)
	})
	scimCollection[scim.User]{path: "Users", classic: classicUsers}.addTo(&s)
	scimCollection[scim.Group]{path: "Groups", classic: classicGroups, withhold: keepAskedMembers}.addTo(&s)
	scimCollection[scim.DynamicResourceGroup]{
		path: "DynamicResourceGroups", classic: classicDynamicGroups, onRequest: []string{"matchingRule"},
	}.addTo(&s)
	scimCollection[scim.App]{
		path: "Apps", onRequest: []string{"appIcon", "appThumbnail", "identityProviders", "hashedClientSecret"},
	}.addTo(&s)
	scimCollection[scim.AppRole]{path: "AppRoles"}.addTo(&s)
	scimCollection[scim.Grant]{path: "Grants"}.addTo(&s)
	scimCollection[scim.IdentityProvider]{path: "IdentityProviders"}.addTo(&s)
	scimCollection[scim.PasswordPolicy]{path: "PasswordPolicies"}.addTo(&s)
	scimCollection[scim.Setting]{path: "Settings", onRequest: []string{"prevIssuer"}}.addTo(&s)
	return s
}

// asInDefaultDomain returns the objects of a kind of the classic API, as the Default domain shows them.
func asInDefaultDomain[Classic, T any](show func(*Classic) *T) func(*Request) []T {
	return func(r *Request) (all []T) {
		for _, o := range Select[Classic](r, nil) {
			shown := show(o.Model.(*Classic))
			setValue(shown, "ocid", new(o.ID()))
			setValue(shown, "id", DomainID(o.ID()))
			all = append(all, *shown)
		}
		return all
	}
}

// DomainID returns the ID that an identity domain has for the object with an OCID.
func DomainID(ocid string) *string {
	sum := sha256.Sum256([]byte(ocid))
	return new(fmt.Sprintf("%x", sum[:16]))
}

func scimUser(name *string) *scim.User {
	return &scim.User{Schemas: []string{scimCore + "User"}, UserName: name, Active: new(true)}
}

func scimGroup(name, description *string) *scim.Group {
	return &scim.Group{
		Schemas:     []string{scimCore + "Group", scimOracle + "extension:group:Group"},
		DisplayName: name,
		UrnIetfParamsScimSchemasOracleIdcsExtensionGroupGroup: &scim.ExtensionGroupGroup{Description: description},
	}
}

func scimDynamicGroup(name, description, rule *string) *scim.DynamicResourceGroup {
	return &scim.DynamicResourceGroup{
		Schemas:     []string{scimOracle + "DynamicResourceGroup"},
		DisplayName: name, Description: description, MatchingRule: rule,
	}
}

// CreateDomain creates an identity domain with what OCI puts in each, and returns a console at its endpoint.
func (c Console) CreateDomain(name string, kind identity.DomainTypeEnum) Console {
	domain := &identity.Domain{
		DisplayName: &name, Description: &name, Type: kind, HomeRegion: &c.region, LicenseType: new("free"),
	}
	c.giveEndpoint(domain)
	Add(c, domain)
	c.addDomainBuiltins(domain)
	return c.At(*domain.Url)
}

func (c Console) giveEndpoint(domain *identity.Domain) {
	domain.Url = new("https://idcs-" + *DomainID(c.OCID("domain")) + ".identity.oraclecloud.com:443")
	domain.HomeRegionUrl = domain.Url
}

// domainURL is the endpoint of the domain at a host.
func domainURL(host string) string { return "https://" + host + ":443" }

// addDomainBuiltins adds a few of the objects that a real domain starts with.
func (c Console) addDomainBuiltins(domain *identity.Domain) {
	c = c.At(*domain.Url)
	creator := &scim.IdcsCreatedBy{Type: "App", Display: new("idcssm"), Value: new("idcssm")}
	modifier := convert[scim.IdcsLastModifiedBy](creator)
	if domain.Type != "DEFAULT" {
		c.CreateDomainGroup("Domain_Administrators", "Administrators of the domain")
	}
	app := AddToDomain(c, &scim.App{
		Id: new("IDCSAppId"), DisplayName: new("IDCS Application"), IsOPCService: new(true), IdcsCreatedBy: creator,
		BasedOnTemplate: &scim.AppBasedOnTemplate{Value: new("IDCSAppTemplateId")},
	})
	AddToDomain(c, &scim.AppRole{
		DisplayName: new("User Administrator"), App: &scim.AppRoleApp{Value: app.Id}, IdcsCreatedBy: creator,
	})
	AddToDomain(c, &scim.PasswordPolicy{
		Id: new("PasswordPolicy"), Name: new("defaultPasswordPolicy"), PasswordStrength: "Custom", MinLength: new(12),
		IdcsCreatedBy: creator, IdcsLastModifiedBy: modifier,
	})
	AddToDomain(c, &scim.Setting{
		Id: new("Settings"), Schemas: []string{scimOracle + "Settings"},
		CsrAccess: "none", Locale: new("en"), SigningCertPublicAccess: new(false),
		IdcsCreatedBy: creator, IdcsLastModifiedBy: modifier,
	})
}

// AddToDomain is Add for a console at a domain's endpoint. It also fills in the IDs and the schema.
func AddToDomain[T any](c Console, model *T) *T {
	c.identifyInDomain(model, Where[identity.Domain](c, "url", domainURL(c.host))[0])
	if field(model, "schemas").IsNil() {
		setValue(model, "schemas", []string{scimOracle + kindFor[T](c.sim).Name})
	}
	return Add(c, model)
}

// identifyInDomain gives a new object its OCID and its domain's, and an ID if it has none.
func (c Console) identifyInDomain(model any, domain *identity.Domain) {
	ocid := c.InRegion("").OCID(domainOCIDType(model))
	setValue(model, "ocid", &ocid)
	setValue(model, "domainOcid", domain.Id)
	if field(model, "id").IsNil() {
		setValue(model, "id", DomainID(ocid))
	}
}

// domainOCIDType is the type part of the OCID of an object in a domain.
func domainOCIDType(model any) string {
	_, name, _ := strings.Cut(strings.ToLower(fmt.Sprintf("%T", model)), ".")
	switch name {
	case "user", "group":
		return name
	case "dynamicresourcegroup":
		return "dynamicgroup"
	}
	return "domain" + name
}

// InDomain returns the objects of a type that AddToDomain put in the console's domain.
func InDomain[T any](c Console) []*T {
	return Where[T](c, "domainOcid", *Where[identity.Domain](c, "url", domainURL(c.host))[0].Id)
}

// CreateDomainUser adds a user, whose name is an e-mail address, to the console's domain.
func (c Console) CreateDomainUser(email string) *scim.User {
	yes := new(true)
	no := new(false)
	mailbox, _, _ := strings.Cut(email, "@")
	user := scimUser(&email)
	user.Schemas = append(user.Schemas, scimOracle+"extension:capabilities:User")
	user.Name = &scim.UserName{FamilyName: &mailbox, Formatted: &mailbox}
	user.Emails = []scim.UserEmails{
		{Type: "work", Value: &email, Primary: yes, Secondary: no, Verified: no},
		{Type: "recovery", Value: &email, Primary: no, Secondary: no, Verified: no},
	}
	user.UrnIetfParamsScimSchemasOracleIdcsExtensionCapabilitiesUser = &scim.ExtensionCapabilitiesUser{
		CanUseApiKeys: yes, CanUseAuthTokens: yes, CanUseConsolePassword: yes, CanUseCustomerSecretKeys: no,
		CanUseOAuth2ClientCredentials: yes, CanUseSmtpCredentials: no, CanUseDbCredentials: yes,
	}
	return AddToDomain(c, user)
}

// CreateDomainGroup adds a group to the console's domain.
func (c Console) CreateDomainGroup(name, description string, members ...*scim.User) *scim.Group {
	group := scimGroup(&name, &description)
	for _, user := range members {
		member := scim.GroupMembers{Type: "User", Value: user.Id, Ocid: user.Ocid, Name: user.UserName}
		group.Members = append(group.Members, member)
	}
	return AddToDomain(c, group)
}

// CreateDomainApp adds a confidential application, whose client secret has SecretMarker in it.
func (c Console) CreateDomainApp(name string) *scim.App {
	return AddToDomain(c, &scim.App{
		DisplayName: &name, Description: &name, Name: DomainID(name), Active: new(true),
		BasedOnTemplate: &scim.AppBasedOnTemplate{Value: new("CustomWebAppTemplateId")},
		IsOAuthClient:   new(true), ClientType: "confidential", ClientSecret: new(clientSecret),
		AllowedGrants: []string{"authorization_code"}, RedirectUris: []string{"https://" + name + ".example.com/login"},
	})
}

const clientSecret = "idcscs-" + SecretMarker

// GrantRole grants an app's role to the group with an ID.
func (c Console) GrantRole(role *scim.AppRole, groupID *string) *scim.Grant {
	return AddToDomain(c, &scim.Grant{
		GrantMechanism: "ADMINISTRATOR_TO_GROUP",
		Grantee:        &scim.GrantGrantee{Type: "Group", Value: groupID},
		App:            &scim.GrantApp{Value: role.App.Value},
		Entitlement:    &scim.GrantEntitlement{AttributeName: new("appRoles"), AttributeValue: role.Id},
	})
}

func acmeDomains(a *AcmeTenancy) {
	AddToDomain(a.Root.CreateDomain("Default", "DEFAULT"), &scim.IdentityProvider{
		PartnerName: new("corporate-sso"), Description: new("Staff sign-in"), Type: "SAML", Enabled: new(true),
		PartnerProviderId: new("https://sso.example.com"), IdpSsoUrl: new("https://sso.example.com/saml"),
		AuthnRequestBinding: "Redirect", NameIdFormat: new("saml-emailaddress"),
	})
	acmePartnerDomain(a)
	acmeSignIn(a)
}

func acmePartnerDomain(a *AcmeTenancy) {
	c := a.Security.CreateDomain("partners", "SECONDARY")
	auditors := c.CreateDomainGroup("auditors", "Outside auditors",
		c.CreateDomainUser("audit@example.org"), c.CreateDomainUser("compliance@example.org"))
	rule := "ALL {instance.compartment.id = '" + a.Security.compartment + "'}"
	AddToDomain(c, scimDynamicGroup(new("scanners"), new("The partners' scanners"), &rule))

	portal := c.CreateDomainApp("portal")
	reader := AddToDomain(c, &scim.AppRole{
		DisplayName: new("reader"), Description: new("Reads reports"), AvailableToGroups: new(true),
		App: &scim.AppRoleApp{Value: portal.Id, Display: portal.DisplayName},
	})
	c.GrantRole(reader, auditors.Id)
	AddToDomain(c, &scim.PasswordPolicy{
		Name: new("auditors"), Description: new("Longer passwords"), PasswordStrength: "Custom", MinLength: new(16),
		Priority: new(1), Groups: []scim.PasswordPolicyGroups{{Value: auditors.Id}},
	})
	settings := InDomain[scim.Setting](c)[0]
	settings.SigningCertPublicAccess = new(true)
	c.Save(settings)
}

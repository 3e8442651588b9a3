package ocisim

import (
	"net/url"

	"github.com/oracle/oci-go-sdk/v65/identity"
)

func identityService() Service {
	return Service{
		Host: "identity", Base: "/20160918",
		Kinds: identityKinds(),
		Routes: []Route{
			{Op: "GetTenancy", Path: "/tenancies/{id}", Handle: getTenancy},
			{Op: "ListRegionSubscriptions", Path: "/tenancies/{id}/regionSubscriptions", Handle: listRegions},
			{Op: "ListAvailabilityDomains", Path: "/availabilityDomains", Handle: listAvailabilityDomains},
			{Op: "ListCompartments", Path: "/compartments", Handle: listCompartments},
			{Op: "GetCompartment", Path: "/compartments/{key}", Handle: getCompartment},
		},
		Provide: addAuthenticationPolicy,
		Acme:    acmeIdentity,
	}
}

func identityKinds() []Kind {
	kinds := []Kind{{
		Model: identity.Compartment{}, Path: "/compartments", OCID: "compartment", Search: "Compartment",
		Subtree: "compartmentIdInSubtree", NoGet: true, NoList: true,
	}, {
		Model: identity.User{}, Path: "/users", OCID: "user", Gone: Vanishes, Search: "User",
	}, {
		Model: identity.Group{}, Path: "/groups", OCID: "group", Gone: Vanishes, Search: "Group",
	}, {
		Model: identity.UserGroupMembership{}, Path: "/userGroupMemberships", OCID: "groupmembership", Gone: Vanishes,
		Need: []string{compartmentField, "userId|groupId"},
	}, {
		Model: identity.DynamicGroup{}, Path: "/dynamicGroups", OCID: "dynamicgroup", Gone: Vanishes,
	}, {
		Model: identity.NetworkSources{}, Name: "NetworkSource", Path: "/networkSources", OCID: "networksource",
		Gone: Vanishes,
	}, {
		Model: identity.AuthenticationPolicy{}, Path: "/authenticationPolicies", Key: compartmentField, NoList: true,
	}, {
		Model: identity.Policy{}, Path: "/policies", OCID: "policy", Gone: Vanishes, Search: "Policy",
	}, {
		Model: identity.TagNamespace{}, Path: "/tagNamespaces", OCID: "tagnamespace", Search: "TagNamespace",
		Subtree: "includeSubcompartments", Summary: identity.TagNamespaceSummary{},
	}, {
		Model: identity.Tag{}, Path: "/tagNamespaces/{tagNamespaceId}/tags", Key: "name", OCID: "tagdefinition",
		Summary: identity.TagSummary{},
	}, {
		Model: identity.TagDefault{}, Path: "/tagDefaults", OCID: "tagdefault", Gone: Vanishes, Search: "TagDefault",
		Need: []string{"compartmentId|id|tagDefinitionId"},
	}}
	for i := range kinds {
		kinds[i].Global = true
	}
	return kinds
}

func addAuthenticationPolicy(c Console) {
	yes := new(true)
	Add(c, &identity.AuthenticationPolicy{
		CompartmentId: &c.compartment,
		NetworkPolicy: &identity.NetworkPolicy{NetworkSourceIds: []string{}},
		PasswordPolicy: &identity.PasswordPolicy{
			MinimumPasswordLength: new(12), IsUsernameContainmentAllowed: new(false),
			IsLowercaseCharactersRequired: yes, IsUppercaseCharactersRequired: yes,
			IsNumericCharactersRequired: yes, IsSpecialCharactersRequired: yes,
		},
	})
}

func getTenancy(r *Request) Reply {
	s := r.sim
	if r.HTTP.PathValue("id") != s.tenancy {
		return NotFound()
	}
	return JSON(identity.Tenancy{
		Id: &s.tenancy, Name: &s.name, Description: &s.name, HomeRegionKey: new(regionKey(s.regions[0])),
	})
}

func listRegions(r *Request) Reply {
	if r.HTTP.PathValue("id") != r.sim.tenancy {
		return NotFound()
	}
	var subscriptions []identity.RegionSubscription
	for i, region := range r.sim.regions {
		subscriptions = append(subscriptions, identity.RegionSubscription{
			RegionName: &region, RegionKey: new(regionKey(region)), Status: "READY", IsHomeRegion: new(i == 0),
		})
	}
	return JSON(subscriptions)
}

func listAvailabilityDomains(r *Request) Reply {
	var domains []identity.AvailabilityDomain
	for n := 1; n <= 3; n++ {
		name := r.sim.Console().InRegion(r.Region).AD(n)
		id := "ocid1.availabilitydomain." + r.sim.realm + ".." + url.PathEscape(name[5:])
		domains = append(domains, identity.AvailabilityDomain{Name: &name, Id: &id, CompartmentId: &r.sim.tenancy})
	}
	return JSON(domains)
}

func listCompartments(r *Request) Reply {
	if r.Query.Get("compartmentIdInSubtree") == "true" && r.Query.Get(compartmentField) != r.sim.tenancy {
		return Failure(400, "InvalidParameter", "compartmentId must be the tenancy when compartmentIdInSubtree is true")
	}
	return r.list(kindFor[identity.Compartment](r.sim))
}

// getCompartment also answers for the root, which no list holds.
func getCompartment(r *Request) Reply {
	s := r.sim
	if r.HTTP.PathValue("key") != s.tenancy || !s.allowed(s.tenancy) {
		return r.get(kindFor[identity.Compartment](s))
	}
	return JSON(identity.Compartment{
		Id: &s.tenancy, Name: &s.name, Description: &s.name, LifecycleState: "ACTIVE", TimeCreated: createdAt(0),
	})
}

// Compartment creates a compartment in the current one, and returns a console in it.
func (c Console) Compartment(name, description string) Console {
	return c.In(*Add(c, &identity.Compartment{Name: &name, Description: &description}).Id)
}

// CreateUser creates a user with the default capabilities, as a member of some groups.
func (c Console) CreateUser(user *identity.User, groups ...*identity.Group) *identity.User {
	yes := new(true)
	user.Capabilities = &identity.UserCapabilities{
		CanUseConsolePassword: yes, CanUseApiKeys: yes, CanUseAuthTokens: yes, CanUseSmtpCredentials: yes,
		CanUseDbCredentials: yes, CanUseCustomerSecretKeys: yes, CanUseOAuth2ClientCredentials: yes,
	}
	root := c.In(c.sim.tenancy)
	Add(root, user)
	for _, group := range groups {
		Add(root, &identity.UserGroupMembership{UserId: user.Id, GroupId: group.Id})
	}
	return user
}

// CreateTag defines a tag. With values, it accepts only those.
func (c Console) CreateTag(namespace *identity.TagNamespace, name, description string, values ...string) *identity.Tag {
	tag := &identity.Tag{
		TagNamespaceName: namespace.Name, Name: &name, Description: &description, IsCostTracking: new(false),
	}
	if len(values) > 0 {
		tag.Validator = identity.EnumTagDefinitionValidator{Values: values}
	}
	return AddUnder(c, namespace, tag)
}

// CreateTagDefault makes a tag a default of the current compartment.
func (c Console) CreateTagDefault(tag *identity.Tag, value string) *identity.TagDefault {
	return Add(c, &identity.TagDefault{
		TagNamespaceId: tag.TagNamespaceId, TagDefinitionId: tag.Id, TagDefinitionName: tag.Name, Value: &value,
	})
}

// AddBuiltins adds the identity objects that a real tenancy starts with. From
// then on, new objects get the tags Oracle-Tags.CreatedBy and CreatedOn.
func (c Console) AddBuiltins() {
	root := c.In(c.sim.tenancy)
	root.Compartment("ManagedCompartmentForPaaS", "Used by Oracle platform services")
	Add(root, &identity.Group{Name: new("Administrators"), Description: new("Administrators")})
	Add(root, &identity.Group{Name: new("All Domain Users"), Description: new("A group representing all users.")})
	Add(root, &identity.Policy{
		Name: new("Tenant Admin Policy"), Description: new("Tenant Admin Policy"),
		Statements: []string{"ALLOW GROUP Administrators to manage all-resources IN TENANCY"},
	})
	namespace := Add(root, &identity.TagNamespace{Name: new("Oracle-Tags"), Description: new("Automatic tags")})
	root.CreateTagDefault(root.CreateTag(namespace, "CreatedBy", "Who created the resource"), "${iam.principal.name}")
	root.CreateTagDefault(root.CreateTag(namespace, "CreatedOn", "When the resource was created"), "${oci.datetime}")

	c.sim.mu.Lock()
	defer c.sim.mu.Unlock()
	c.sim.defaultTags = Tags("Oracle-Tags",
		"CreatedBy", "default/platform-admin", "CreatedOn", "2025-03-03T09:00:00.000Z")
}

// Tags builds the defined tags of one namespace from key and value pairs.
func Tags(namespace string, pairs ...string) map[string]map[string]any {
	tags := map[string]any{}
	for key, value := range fieldMap(pairs) {
		tags[key] = value
	}
	return map[string]map[string]any{namespace: tags}
}

func acmeIdentity(a *AcmeTenancy) {
	root := a.Root
	root.AddBuiltins()
	a.Network = root.Compartment("network", "Shared networks")
	a.Security = root.Compartment("security", "Keys, logs and audit")
	apps := root.Compartment("apps", "Application teams")
	a.Prod = apps.Compartment("prod", "Production")
	a.Dev = apps.Compartment("dev", "Development")
	a.Data = a.Prod.Compartment("data", "Production databases")
	root.Delete(Add(root, &identity.Compartment{Name: new("pilot"), Description: new("Finished pilot")}))

	operations := Add(root, &identity.TagNamespace{Name: new("Operations"), Description: new("Ownership and cost")})
	environment := root.CreateTag(operations, "Environment", "Stage of the workload", "prod", "dev", "shared")
	costCenter := root.CreateTag(operations, "CostCenter", "Who pays")
	costCenter.IsCostTracking = new(true)
	root.Save(costCenter)
	a.Dev.CreateTagDefault(environment, "dev")

	acmeAccess(root, apps, a.Prod)
}

// acmeAccess adds the users and groups, and what they may do.
func acmeAccess(root, apps, prod Console) {
	group := func(name, description string) *identity.Group {
		return Add(root, &identity.Group{Name: &name, Description: &description})
	}
	policy := func(in Console, name, description string, statements ...string) {
		Add(in, &identity.Policy{Name: &name, Description: &description, Statements: statements})
	}
	networkAdmins := group("network-admins", "Run the shared networks")
	developers := group("developers", "Build the shop")
	admin := &identity.User{
		Id: new(root.sim.UserID()), Name: new("platform-admin"),
		Description: new("Platform team account"), Email: new("platform@example.com"),
	}
	root.CreateUser(admin, Find[identity.Group](root, "Administrators"), networkAdmins)
	root.CreateUser(&identity.User{Name: new("ci-deployer"), Description: new("Deploys from the pipeline")}, developers)
	Add(root, &identity.DynamicGroup{
		Name: new("prod-servers"), Description: new("Servers in production"),
		MatchingRule: new("ALL {instance.compartment.id = '" + prod.compartment + "'}"),
	})
	policy(root, "network-admins", "Manage the shared networks",
		"Allow group network-admins to manage virtual-network-family in compartment network",
		"Allow group network-admins to manage dns in compartment network")
	policy(apps, "developers", "Work in dev, look at prod",
		"Allow group developers to manage all-resources in compartment dev",
		"Allow group developers to read all-resources in compartment prod",
		"Allow dynamic-group prod-servers to read objects in compartment prod")
}

// acmeSignIn asks for longer passwords, and lets staff sign in only from the offices. It needs the networks.
func acmeSignIn(a *AcmeTenancy) {
	offices := Add(a.Root, &identity.NetworkSources{
		Name: new("offices"), Description: new("Where staff sign in from"), Services: []string{"all"},
		PublicSourceList: []string{"203.0.113.0/24", "198.51.100.7"},
		VirtualSourceList: []identity.NetworkSourcesVirtualSourceList{
			{VcnId: a.HubVCN.Id, IpRanges: []string{"10.0.0.0/24"}},
		},
	})
	policy := Where[identity.AuthenticationPolicy](a.Root)[0]
	policy.PasswordPolicy.MinimumPasswordLength = new(14)
	policy.NetworkPolicy.NetworkSourceIds = []string{*offices.Id}
	a.Root.Save(policy)
}

package ocisim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/identity"
)

func identityWrites() []writable {
	yes := new(true)
	return []writable{
		{
			model: identity.Compartment{}, unique: "name", held: true,
			create: forms{identity.CreateCompartmentDetails{}}, update: forms{identity.UpdateCompartmentDetails{}},
			more: []operation{action("MoveCompartment", "moveCompartment", moveCompartment)},
		},
		{
			model: identity.User{}, unique: "name", held: true,
			create: forms{identity.CreateUserDetails{}}, update: forms{identity.UpdateUserDetails{}},
			defaults: identity.User{Capabilities: &identity.UserCapabilities{
				CanUseConsolePassword: yes, CanUseApiKeys: yes, CanUseAuthTokens: yes, CanUseSmtpCredentials: yes,
				CanUseDbCredentials: yes, CanUseCustomerSecretKeys: yes, CanUseOAuth2ClientCredentials: yes,
			}},
			more: []operation{action("UpdateUserCapabilities", "", updateCapabilities).at("PUT /{key}/capabilities")},
		},
		{
			model: identity.Group{}, unique: "name", held: true,
			create: forms{identity.CreateGroupDetails{}}, update: forms{identity.UpdateGroupDetails{}},
		},
		{model: identity.UserGroupMembership{}, create: forms{identity.AddUserToGroupDetails{}}},
		{
			model: identity.DynamicGroup{}, unique: "name",
			create: forms{identity.CreateDynamicGroupDetails{}}, update: forms{identity.UpdateDynamicGroupDetails{}},
		},
		{
			model: identity.NetworkSources{}, unique: "name", loose: true,
			create: forms{identity.CreateNetworkSourceDetails{}}, update: forms{identity.UpdateNetworkSourceDetails{}},
		},
		{model: identity.AuthenticationPolicy{}, update: forms{identity.UpdateAuthenticationPolicyDetails{}}},
		{
			model: identity.Policy{}, unique: "name", prepare: checks(checkStatements),
			create: forms{identity.CreatePolicyDetails{}}, update: forms{identity.UpdatePolicyDetails{}},
		},
		{
			model: identity.TagNamespace{}, unique: "name", deleting: mustBeEmpty,
			create: forms{identity.CreateTagNamespaceDetails{}}, update: forms{identity.UpdateTagNamespaceDetails{}},
		},
		{
			model: identity.Tag{}, defaults: identity.Tag{IsCostTracking: new(false)},
			create: forms{identity.CreateTagDetails{}}, update: forms{identity.UpdateTagDetails{}},
			prepare: checks(prepareTag), deleting: checks(mustBeRetired),
		},
		{
			model: identity.TagDefault{}, prepare: checks(prepareTagDefault),
			create: forms{identity.CreateTagDefaultDetails{}}, update: forms{identity.UpdateTagDefaultDetails{}},
		},
	}
}

func moveCompartment(w *write, compartment *identity.Compartment, to *identity.MoveCompartmentDetails) error {
	if w.sim.within(*to.TargetCompartmentId, *compartment.Id) {
		return invalid("a compartment cannot move into itself")
	}
	w.moveTo(*to.TargetCompartmentId)
	return nil
}

func updateCapabilities(w *write, _ *identity.User, _ *identity.UpdateUserCapabilitiesDetails) error {
	return w.change(tree{"capabilities": treeOf(convert[identity.UserCapabilities](w.body))})
}

var statementCompartment = regexp.MustCompile(`(?i)\b(?:in|to) compartment (id )?'?([^\s']+)`)

// checkStatements wants each compartment that a policy names to be the policy's own, or below it.
func checkStatements(w *write, policy *identity.Policy) error {
	for _, statement := range policy.Statements {
		match := statementCompartment.FindStringSubmatch(statement)
		if match == nil {
			continue
		}
		id := match[2]
		if match[1] == "" {
			id = w.compartmentAt(match[2])
		}
		if !w.sim.within(id, w.compartment) {
			return invalid("Compartment {%s} does not exist or is not part of the policy compartment subtree", match[2])
		}
	}
	return nil
}

// compartmentAt follows a path such as "apps:dev" from the current compartment,
// whose own name may come first. It returns "" if the path leads nowhere.
func (w *write) compartmentAt(path string) string {
	id := w.compartment
	for i, name := range strings.Split(path, ":") {
		children := Where[identity.Compartment](w.Console, compartmentField, id)
		at := slices.IndexFunc(children, func(c *identity.Compartment) bool { return strings.EqualFold(*c.Name, name) })
		own := w.byID(id)
		switch {
		case at >= 0:
			id = *children[at].Id
		case i > 0 || own == nil || !strings.EqualFold(own.Name(), name):
			return ""
		}
	}
	return id
}

func mustBeEmpty(w *write) error {
	if children := w.children(w.object); len(children) > 0 {
		return conflict("%s %q still holds %s %q", w.kind.Name, w.name(), children[0].Kind.Name, children[0].Name())
	}
	return nil
}

func prepareTag(w *write, tag *identity.Tag) error {
	tag.TagNamespaceName = new(w.parent.Name())
	// The default validator is the way to have none.
	if _, none := tag.Validator.(identity.DefaultTagDefinitionValidator); none {
		tag.Validator = nil
	}
	return nil
}

func mustBeRetired(_ *write, tag *identity.Tag) error {
	if !*tag.IsRetired {
		return conflict("the tag %s must be retired first", *tag.Name)
	}
	return nil
}

func prepareTagDefault(w *write, tagDefault *identity.TagDefault) error {
	tag := linked[identity.Tag](w, tagDefault.TagDefinitionId)
	if tag == nil {
		return absent("tagDefinitionId leads to no tag")
	}
	tagDefault.TagNamespaceId = tag.TagNamespaceId
	tagDefault.TagDefinitionName = tag.Name
	return nil
}

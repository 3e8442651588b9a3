package catalog

import (
	"fmt"

	"github.com/tfsync/tfsync/internal/model"
)

// principalTypes are the users and groups of domains.
//
// The classic API serves those of the Default domain too. They are exported as classic resources, which every
// tenancy has and every import route reads whole.
func (l identityDomains) principalTypes() []*Type {
	const (
		replyExtension = "urn:ietf:params:scim:schemas:oracle:idcs:extension:%s:User"
		blockExtension = "urnietfparamsscimschemasoracleidcsextension%s_user"
	)
	ids := []string{"id", "ocid"}
	return []*Type{
		inDomain("users", Type{
			Name:    "oci_identity_domains_user",
			List:    l.users,
			Title:   "{userName}",
			KnownBy: []string{"idcs_endpoint", "user_name"},
			Owner:   principalOwner,
			Exposes: ids,
			// These are for the user to change, or change with each sign-in.
			Volatile: formatEach(replyExtension, "userState", "passwordState", "mfa", "adaptive"),
			Drop: formatEach(blockExtension, "user_state", "mfa", "adaptive", "passwordless", "security_questions",
				"sff", "self_registration", "social_account", "terms_of_use"),
		}),
		inDomain("groups", Type{
			Name:            "oci_identity_domains_group",
			List:            l.groups,
			StateBeforeRead: askForAllAttributes(),
			KnownBy:         []string{"idcs_endpoint", "display_name"},
			Owner:           l.groupOwner,
			Exposes:         ids,
			AlsoRead:        l.members,
			WhyUnsupported:  refusedGroup,
		}),
		inDomain("dynamicResourceGroups", Type{
			Name:            "oci_identity_domains_dynamic_resource_group",
			List:            l.dynamicGroups,
			StateBeforeRead: askForAllAttributes(),
			KnownBy:         []string{"idcs_endpoint", "display_name"},
			Owner:           principalOwner,
			Exposes:         ids,
		}),
	}
}

func formatEach(format string, names ...string) []string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = fmt.Sprintf(format, name)
	}
	return texts
}

func principalOwner(_ Scan, o *Object) string {
	return ownedIf(o.Field("^type") == "DEFAULT", "its classic IAM resource")
}

// mostMembers is how many group members one reply of an identity domain can hold.
// A call whose reply would hold more fails, whether it is for one group or a page of them.
const mostMembers = 10_000

// tooManyMembersFact is set for a group that has more than mostMembers.
const tooManyMembersFact = "tooManyMembers"

// groupOwner also measures each of the user's own groups, since refusedGroup can make no call.
func (l identityDomains) groupOwner(s Scan, o *Object) string {
	if owner := principalOwner(s, o); owner != "" {
		return owner
	}
	if o.Name == "Domain_Administrators" || o.Name == "All Domain Users" {
		return "OCI"
	}
	o.Facts[tooManyMembersFact] = l.hasTooManyMembers(s, o)
	return ""
}

// refusedGroup says why a group cannot be exported, or "". The provider reads all the members in one call,
// and an update would remove those that it had not read.
func refusedGroup(o *Object) string {
	if o.Facts[tooManyMembersFact] == true {
		return "a group of more than 10,000 members, which the provider cannot read"
	}
	return ""
}

// members returns a group's members, for its fingerprint. Where the list with members works, it saves a call
// for each group.
func (l identityDomains) members(s Scan, o *Object) []any {
	if group := first(s.Where(l.groupsWithMembers, "id", o.Text("id"))); group != nil {
		return []any{group.Doc["members"]}
	}
	return []any{s.Get(getDomainGroup(allAttributes), o.Item)["members"]}
}

func (l identityDomains) hasTooManyMembers(s Scan, o *Object) bool {
	isListed := first(s.Where(l.groupsWithMembers, "id", o.Text("id"))) != nil
	if isListed || s.Try(getDomainGroup(allAttributes), o.Item) != nil {
		return false
	}
	// Those calls may have failed for another cause, so ask for the first member past the limit.
	pastLimit := fmt.Sprintf("Attributes=members[startIndex=%d&count=1]", mostMembers+1)
	return len(model.List(s.Try(getDomainGroup(pastLimit), o.Item), "members")) > 0
}

func getDomainGroup(attributes string) Call {
	return call(connectToDomain, domainSDK.GetGroup, "Host={^url}", "GroupId={id}", attributes)
}

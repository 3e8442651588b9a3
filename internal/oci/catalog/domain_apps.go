package catalog

import (
	"cmp"
	"strings"
)

// appTypes are the applications of domains, their roles, and the grants of both.
func (l identityDomains) appTypes() []*Type {
	return []*Type{
		inDomain("apps", Type{
			Name:            "oci_identity_domains_app",
			List:            l.apps,
			StateBeforeRead: askForAllAttributes(),
			KnownBy:         []string{"idcs_endpoint", "display_name"},
			Owner:           func(_ Scan, o *Object) string { return ownedIf(isOraclesApp(o.Item), "OCI") },
			Exposes:         []string{"id", "ocid"},
			// No argument holds the client secret. The others follow from roles, grants and sign-ins.
			Volatile: []string{
				"clientSecret", "hashedClientSecret",
				"accounts", "grants", "grantedAppRoles", "adminRoles", "userRoles",
			},
			Adjust: func(d *Draft) { askOnlyIfSet(d, "tags", "app_icon", "app_thumbnail", "identity_providers") },
		}),
		// Roles and grants have no StateBeforeRead: after an import block, attribute_sets would replace them.
		inDomain("appRoles", Type{
			Name:    "oci_identity_domains_app_role",
			List:    l.appRoles,
			Title:   "{app.display} {displayName}",
			KnownBy: []string{"idcs_endpoint", "app.0.value", "display_name"},
			Owner:   l.appRoleOwner,
			Exposes: []string{"id"},
		}),
		inDomain("grants", Type{
			Name:     "oci_identity_domains_grant",
			List:     l.grants,
			Describe: l.describeGrant,
			KnownBy:  []string{"idcs_endpoint", "grantee.0.value", "app.0.value", "entitlement.0.attribute_value"},
			Owner:    l.grantOwner,
			Volatile: []string{"isFulfilled"},
		}),
	}
}

// isOraclesApp recognises the apps that come with a domain, and those that Oracle's services register in it.
func isOraclesApp(app *Item) bool {
	return madeByOracle(app) || app.True("isOPCService") || app.True("infrastructure")
}

// namesOraclesApp reports whether a field of an object holds the ID of such an app.
func (l identityDomains) namesOraclesApp(s Scan, o *Object, field string) bool {
	s.Need(l.apps, o.Parent)
	app := first(s.Where(l.apps, "id", o.Text(field)))
	return app != nil && isOraclesApp(app)
}

func (l identityDomains) appRoleOwner(s Scan, o *Object) string {
	return ownedIf(madeByOracle(o.Item) || l.namesOraclesApp(s, o, "app.value"), "OCI")
}

// grantOwner leaves the user only the grants that an administrator made, in the console or from a file.
func (l identityDomains) grantOwner(s Scan, o *Object) string {
	switch mechanism := o.Text("grantMechanism"); {
	case mechanism == "GROUP_MEMBERSHIP":
		return "the grant to the user's group"
	case !strings.HasPrefix(mechanism, "ADMINISTRATOR_") && !strings.HasPrefix(mechanism, "IMPORT_"):
		return "the service that made it"
	case o.Text("grantee.type") == "App" && l.namesOraclesApp(s, o, "grantee.value"):
		return "OCI"
	}
	return ownedIf(madeByOracle(o.Item), "OCI")
}

// describeGrant names a grant after who gets it, and the role or else the app that is granted.
func (l identityDomains) describeGrant(s Scan, o *Object) []string {
	name := func(list *List, field string) string {
		if list == nil {
			return ""
		}
		item := first(s.Where(list, "id", o.Text(field)))
		if item == nil {
			return ""
		}
		// The scan may be for grants alone.
		nameInDomain(s, item)
		return nameOfDomainItem(item)
	}
	grantees := map[string]*List{
		"User": l.users, "Group": l.groups, "DynamicResourceGroup": l.dynamicGroups, "App": l.apps,
	}
	return []string{
		name(grantees[o.Text("grantee.type")], "grantee.value"),
		cmp.Or(name(l.appRoles, "entitlement.attributeValue"), name(l.apps, "app.value")),
	}
}

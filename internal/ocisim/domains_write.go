package ocisim

import (
	"net/http"
	"slices"

	"github.com/oracle/oci-go-sdk/v65/identity"
	scim "github.com/oracle/oci-go-sdk/v65/identitydomains"
)

func domainWrites() []writable {
	// In SCIM the request is the model itself.
	row := func(model any, unique string, prepare hook) writable {
		return writable{
			model: model, create: forms{model}, update: forms{model}, unique: unique, replaces: true,
			prepare: func(w *write) error {
				err := placeInDomain(w)
				if err != nil || prepare == nil {
					return err
				}
				return prepare(w)
			},
		}
	}
	settings := row(scim.Setting{}, "", nil)
	settings.create = nil
	return []writable{
		{
			model: identity.Domain{}, unique: "displayName",
			create: forms{identity.CreateDomainDetails{}}, update: forms{identity.UpdateDomainDetails{}},
			defaults: identity.Domain{Type: "SECONDARY", IsHiddenOnLogin: new(false)},
			prepare:  checks(prepareDomain), deleting: checks(mustBeInactive),
			created: does(func(w *write, domain *identity.Domain) { w.addDomainBuiltins(domain) }),
			parts:   []related{domainContents},
			// The provider waits for a work request that says UPDATED.
			more: []operation{{name: "DeleteDomain", route: "DELETE /{key}", reports: "UPDATED", run: (*write).delete}},
		},
		row(scim.User{}, "userName", nil),
		row(scim.Group{}, "displayName", checks(prepareMembers)),
		row(scim.DynamicResourceGroup{}, "displayName", nil),
		row(scim.App{}, "displayName", checks(prepareApp)),
		row(scim.AppRole{}, "", checks(prepareAppRole)),
		row(scim.Grant{}, "", checks(checkGrant)),
		row(scim.IdentityProvider{}, "partnerName", nil),
		row(scim.PasswordPolicy{}, "name", nil),
		settings,
	}
}

func prepareDomain(w *write, domain *identity.Domain) error {
	if !slices.Contains(w.sim.regions, *domain.HomeRegion) {
		return invalid("the tenancy is not subscribed to %s", *domain.HomeRegion)
	}
	if w.isNew() {
		w.giveEndpoint(domain)
	}
	return nil
}

func mustBeInactive(_ *write, domain *identity.Domain) error {
	if domain.LifecycleState != "INACTIVE" {
		return refuse(http.StatusPreconditionFailed, "PreConditionFailed", "the domain must be deactivated first")
	}
	return nil
}

func domainContents(w *write, domain *Object) []*Object {
	return slices.DeleteFunc(w.Objects(), func(o *Object) bool { return o.Fields["domainOcid"] != domain.ID() })
}

// placeInDomain gives a model the fields that no request can set.
func placeInDomain(w *write) error {
	domains := Where[identity.Domain](w.Console, "url", domainURL(w.host))
	if len(domains) == 0 {
		return refuse(http.StatusUnauthorized, "NotAuthenticated", "no domain is at %s", w.host)
	}
	w.compartment = *domains[0].CompartmentId
	if w.isNew() {
		w.identifyInDomain(w.model, domains[0])
		return nil
	}
	for _, name := range []string{"id", "ocid", "domainOcid", "idcsCreatedBy"} {
		field(w.model, name).Set(field(w.old, name))
	}
	return nil
}

// linkedInDomain returns the object with an ID in the domain of a write, or the refusal of a link to nothing.
func linkedInDomain[T any](w *write, id *string) (*T, error) {
	for _, model := range InDomain[T](w.Console) {
		if text(field(model, "id")) == *id {
			return model, nil
		}
	}
	return nil, invalid("the domain has no %s with the ID %s", kindFor[T](w.sim).Name, *id)
}

func prepareMembers(w *write, group *scim.Group) error {
	for i, member := range group.Members {
		user, err := linkedInDomain[scim.User](w, member.Value)
		if err != nil {
			return err
		}
		group.Members[i].Ocid = user.Ocid
		group.Members[i].Name = user.UserName
	}
	return nil
}

func prepareApp(_ *write, app *scim.App) error {
	if app.ClientType == "confidential" {
		app.ClientSecret = new(clientSecret)
	}
	return nil
}

func prepareAppRole(w *write, role *scim.AppRole) error {
	app, err := linkedInDomain[scim.App](w, role.App.Value)
	if err != nil {
		return err
	}
	role.App.Display = app.DisplayName
	return nil
}

func checkGrant(w *write, grant *scim.Grant) (err error) {
	if grant.Entitlement != nil {
		_, err = linkedInDomain[scim.AppRole](w, grant.Entitlement.AttributeValue)
	}
	return err
}

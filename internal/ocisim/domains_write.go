package ocisim

import (
	"net/http"

	"github.com/oracle/oci-go-sdk/v65/identity"
	scim "github.com/oracle/oci-go-sdk/v65/identitydomains"
)

// In SCIM the request is the model itself.
func domainWrites() []writable {
	row := func(model any, ocidType, unique string) writable {
		return writable{
			model: model, create: forms{model}, update: forms{model}, unique: unique, replaces: true,
			prepare: func(w *write) error { return prepareInDomain(w, ocidType) },
		}
	}
	return []writable{
		row(scim.User{}, "user", "userName"),
		row(scim.Group{}, "group", "displayName"),
		row(scim.DynamicResourceGroup{}, "dynamicgroup", "displayName"),
	}
}

func prepareInDomain(w *write, ocidType string) error {
	domains := Where[identity.Domain](w.Console, "url", "https://"+w.host+":443")
	if len(domains) == 0 {
		return refuse(http.StatusUnauthorized, "NotAuthenticated", "no domain is at %s", w.host)
	}
	w.compartment = *domains[0].CompartmentId
	ocid := w.InRegion("").OCID(ocidType)
	if !w.isNew() {
		ocid = w.object.Fields["ocid"]
	}
	setValue(w.model, "ocid", &ocid)
	setValue(w.model, "id", scimID(ocid))
	group, ok := w.model.(*scim.Group)
	if !ok {
		return nil
	}
	for i, member := range group.Members {
		users := Where[scim.User](w.Console, "id", *member.Value)
		if len(users) == 0 {
			return invalid("a member leads to nothing: %s", *member.Value)
		}
		group.Members[i].Ocid = users[0].Ocid
		group.Members[i].Name = users[0].UserName
	}
	return nil
}

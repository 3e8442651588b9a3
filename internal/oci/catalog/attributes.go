package catalog

import "github.com/tfsync/tfsync/internal/model"

// LookupPrefix returns how the OCID starts that the code looks up under an attribute
// such as model.PrimaryVNIC. It is "" for an attribute that the provider has itself.
func LookupPrefix(attribute string) string {
	return map[string]string{
		model.PrimaryVNIC: "ocid1.vnic.",
		model.PrimaryIP:   "ocid1.privateip.",
		model.Resolver:    "ocid1.dnsresolver.",
		model.DefaultView: "ocid1.dnsview.",
		model.AllRoutes:   "ocid1.drgroutedistribution.",
		model.VCNRoutes:   "ocid1.drgroutedistribution.",
	}[attribute]
}

// IsMadeUpAtCreation reports whether OCI gives an argument a new value in each object
// that it creates, as it does with the name of an attachment.
func IsMadeUpAtCreation(resourceType string, at model.Path) bool {
	return IsLink(resourceType) && at.String() == "display_name"
}

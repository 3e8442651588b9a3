package catalog

import (
	"slices"
	"strings"
)

// ServicesFor returns the SDK packages that the provider must load for a type of resource or of
// data source, or nil if they are not known. For a type without an entry of its own, which every
// data source that lists is, it goes by the entries whose names begin with the same word.
func (c *Catalog) ServicesFor(typeName string) (services []string) {
	if t := c.Type(typeName); t != nil {
		return t.ProviderServices()
	}
	word, _, _ := strings.Cut(strings.TrimPrefix(typeName, "oci_"), "_")
	for _, t := range c.Types {
		if strings.HasPrefix(t.Name, "oci_"+word+"_") {
			services = append(services, t.ProviderServices()...)
		}
	}
	slices.Sort(services)
	return slices.Compact(services)
}

// servicesOf returns the SDK package with which the provider reads a long-tail type, and its own name for that.
func servicesOf(row *Row) []string {
	switch service, _, _ := strings.Cut(row.Get, "."); service {
	case "":
		return nil
	case "apmcontrolplane":
		return []string{service, "apm"}
	case "keymanagement":
		return []string{service, "kms"}
	case "usageapi":
		return []string{service, "meteringcomputation"}
	default:
		return []string{service}
	}
}

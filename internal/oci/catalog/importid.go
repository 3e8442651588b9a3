package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/tfsync/tfsync/internal/model"
)

// ImportIDOf works out the import ID from an object's state. For most types that
// is its id; a child whose id leaves out the parent has it in an attribute.
func (t *Type) ImportIDOf(state model.Object) string {
	id := model.Text(state, "id")
	if !strings.Contains(t.ImportID, "/") || strings.Contains(id, "/") {
		return id
	}
	return ExpandID(t.ImportID, func(field string) string {
		switch field {
		case "^url":
			return model.Text(state, "idcs_endpoint")
		case "^id":
			return parentIDIn(state)
		}
		return model.Text(state, SnakeCase(strings.TrimLeft(field, "^")))
	})
}

// parentIDIn returns the first OCID in a state that is not that of a compartment.
func parentIDIn(state model.Object) string {
	for _, name := range slices.Sorted(maps.Keys(state)) {
		text, _ := state[name].(string)
		isCompartment := name == "compartment_id" || name == "tenancy_id"
		if strings.HasSuffix(name, "_id") && strings.HasPrefix(text, "ocid1.") && !isCompartment {
			return text
		}
	}
	return ""
}

// SnakeCase gives the attribute's name for most fields of the API. It is wrong for those like sizeInGBs.
func SnakeCase(field string) string {
	var b strings.Builder
	for _, r := range field {
		if unicode.IsUpper(r) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// Key identifies a cloud object, under whichever type and region a list, the code or state has it.
type Key struct{ Type, Region, ID string }

// KeyOf returns the key of the object with an import ID.
func KeyOf(resourceType, region, id string) Key {
	if strings.Contains(id, "ocid1.") || strings.HasPrefix(resourceType, "oci_identity_") {
		region = ""
	}
	// A VCN's default route table can be managed under either of two types.
	return Key{strings.Replace(currentName(resourceType), "_default_", "_", 1), region, id}
}

// currentName replaces the old names that the provider still takes.
func currentName(resourceType string) string {
	switch resourceType {
	case "oci_core_virtual_network":
		return "oci_core_vcn"
	case "oci_load_balancer":
		return "oci_load_balancer_load_balancer"
	case "oci_load_balancer_backendset":
		return "oci_load_balancer_backend_set"
	}
	return resourceType
}

// Marks returns, by name, what identifies an object whatever it is called and wherever it is.
func (t *Type) Marks(state model.Object) map[string]string {
	switch {
	case t.OCIDIn != "":
		return map[string]string{"OCID": model.Text(state, t.OCIDIn)}
	case t.Name != "oci_core_instance":
		return nil
	case model.Text(state, "boot_volume_id") == "" && model.Text(state, "source_details.0.source_type") == "bootVolume":
		return map[string]string{"boot volume": model.Text(state, "source_details.0.source_id")}
	}
	return map[string]string{"boot volume": model.Text(state, "boot_volume_id")}
}

// ImportIDFromArguments returns the import ID of a type that no list has, but
// whose arguments name the one object that it can stand for. It is "" for any
// other type, and while an argument is not known.
func ImportIDFromArguments(resourceType string, arguments model.Object) (id string, derivable bool) {
	if resourceType != "oci_core_route_table_attachment" {
		return "", false
	}
	subnet := model.Text(arguments, "subnet_id")
	table := model.Text(arguments, "route_table_id")
	if subnet == "" || table == "" {
		return "", true
	}
	return subnet + "/" + table, true
}

// Key returns the object's key.
func (o *Object) Key() Key { return KeyOf(o.Type.Name, o.Region, o.ID) }

// Global reports whether a type is listed in the home region alone.
func (t *Type) Global() bool {
	top := t.List
	for top != nil && top.Under != nil {
		top = top.Under
	}
	return top != nil && top.Global
}

// ClassicType returns the type under which an identity domain's user or group is
// listed if that is the default domain, or nil.
func (c *Catalog) ClassicType(name string) *Type {
	noun, inDomain := strings.CutPrefix(name, domainTypePrefix)
	if !inDomain {
		return nil
	}
	return c.Type("oci_identity_" + strings.Replace(noun, "_resource", "", 1))
}

// Compare orders objects by type, region and ID.
func Compare(a, b *Object) int {
	return cmp.Or(cmp.Compare(a.Type.Name, b.Type.Name), cmp.Compare(a.Region, b.Region), cmp.Compare(a.ID, b.ID))
}

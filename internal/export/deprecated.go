package export

import (
	"fmt"
	"strconv"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// carriedElsewhere lists the arguments whose value the code holds in another
// unit or in another resource, which no comparison of values can find out.
func carriedElsewhere(resourceType string) []string {
	// The provider reads these from 8.9.0 on. Each address is an oci_core_ipv6.
	const ipv6Addresses = "create_vnic_details.ipv6address_ipv6subnet_cidr_pair_details"
	return map[string][]string{
		// A server that starts from a boot volume has that volume's image.
		"oci_core_instance":        {"image", ipv6Addresses},
		"oci_core_vnic_attachment": {ipv6Addresses},
		// The policy is an oci_core_volume_backup_policy_assignment.
		"oci_core_volume":      {"size_in_mbs", "backup_policy_id"},
		"oci_core_boot_volume": {"backup_policy_id"},
		// An attachment is always in its server's compartment.
		"oci_core_volume_attachment": {"compartment_id"},
		"oci_core_virtual_circuit":   {"customer_bgp_asn"},
	}[resourceType]
}

// outdated returns the test for an argument to leave out as deprecated: it is
// not set, or the arguments that are not deprecated hold all that it does. A
// provider may deprecate an argument and still read the value into it alone.
func outdated(block *schema.Block, state model.Object) func(at model.Path, f *schema.Field) bool {
	var current map[string]bool
	return func(at model.Path, f *schema.Field) bool {
		if !f.Deprecated {
			return false
		}
		if current == nil {
			current = currentValues(block, state)
		}
		for value := range valuesIn(block, at, at.Get(state)) {
			if !current[value] {
				return false
			}
		}
		return true
	}
}

// currentValues holds the values of the arguments that are not deprecated.
func currentValues(block *schema.Block, state model.Object) map[string]bool {
	current := map[string]bool{}
	for value, paths := range valuesIn(block, nil, state) {
		for _, at := range paths {
			if !block.Any(at, func(f *schema.Field) bool { return f.Deprecated }) {
				current[value] = true
			}
		}
	}
	return current
}

// valuesIn finds where each value is set at or below a path. It passes over false
// and 0, which is how the provider stores what is not set.
func valuesIn(block *schema.Block, under model.Path, v any) map[string][]model.Path {
	found := map[string][]model.Path{}
	model.Walk(v, func(inner model.Path, leaf any) {
		at := under.With(inner...)
		unset := model.IsEmpty(leaf) || leaf == false || leaf == model.Number("0")
		if !unset && isArgument(block, at) {
			value := valueKey(at, leaf)
			found[value] = append(found[value], at)
		}
	})
	return found
}

func isArgument(block *schema.Block, at model.Path) bool {
	readOnly := func(f *schema.Field) bool { return f.Computed && !f.Settable() }
	return !block.Any(at, readOnly)
}

// valueKey adds its argument's name to a number or a switch, since two unrelated
// ones are often equal.
func valueKey(at model.Path, leaf any) string {
	text := fmt.Sprint(leaf)
	if _, err := strconv.ParseFloat(text, 64); err == nil || text == "true" {
		return fmt.Sprint(at[len(at)-1], "=", text)
	}
	return text
}

// Package quirks is the part of the catalog that needs no SDK: what OCI or the provider
// does with single arguments, where the provider's schema does not say.
package quirks

import (
	"github.com/hashicorp/go-version"

	"github.com/tfsync/tfsync/internal/model"
)

// Argument is what is known of one argument of one resource type. Most have the zero value.
type Argument struct {
	// Replaces says that a change replaces the resource or its boot volume. The provider decides that in code.
	Replaces bool
	// HasInPlaceKeys marks a map whose keys change in place, but for those with Replaces.
	// A plan blames the whole map for a replacement.
	HasInPlaceKeys bool
	// FixedIn is the first release of the provider that notices a change of the argument.
	FixedIn string

	// refused completes "OCI refuses to". It holds for a change to refusedValue, or without one for any decrease.
	refused, refusedValue string
}

// arguments is by resource type and path, without indexes.
var arguments = map[string]Argument{
	"oci_containerengine_cluster.endpoint_config.subnet_id": {Replaces: true},
	"oci_core_instance.metadata":                            {HasInPlaceKeys: true},
	"oci_core_instance.metadata.ssh_authorized_keys":        {Replaces: true},
	"oci_core_instance.metadata.user_data":                  {Replaces: true},
	"oci_core_instance.source_details.source_id":            {Replaces: true},
	"oci_core_instance.source_details.source_type":          {Replaces: true},

	"oci_containerengine_node_pool.node_config_details.placement_configs.fault_domains": {FixedIn: "6.10.0"},

	"oci_core_boot_volume.size_in_gbs":                         {refused: "shrink a boot volume"},
	"oci_core_instance.source_details.boot_volume_size_in_gbs": {refused: "shrink a boot volume"},
	"oci_core_volume.size_in_gbs":                              {refused: "shrink a volume"},
	"oci_core_volume.size_in_mbs":                              {refused: "shrink a volume"},
	"oci_database_db_system.data_storage_size_in_gb":           {refused: "shrink a DB system's storage"},
	"oci_database_db_system.reco_storage_size_in_gb":           {refused: "shrink a DB system's storage"},
	"oci_mysql_mysql_db_system.data_storage_size_in_gb":        {refused: "shrink a DB system's storage"},

	"oci_containerengine_cluster.kubernetes_version": {refused: "take a cluster back to an older Kubernetes"},
	"oci_objectstorage_bucket.versioning": {
		refused:      "turn a bucket's versioning off, which can only be suspended",
		refusedValue: "Disabled",
	},
}

// Of returns what is known of the argument at a path.
func Of(resourceType string, at model.Path) Argument { return arguments[resourceType+"."+at.Pattern()] }

// Refusal completes "OCI refuses to" for a change of the argument, or is "" if OCI accepts it.
func (a Argument) Refusal(before, after any) string {
	if a.refusedValue != "" {
		if model.Sprint(after) == a.refusedValue {
			return a.refused
		}
		return ""
	}
	if a.refused != "" && isDecrease(before, after) {
		return a.refused
	}
	return ""
}

// isDecrease reads a number as a version with one part.
func isDecrease(before, after any) bool {
	from, fromErr := version.NewVersion(model.Sprint(before))
	to, toErr := version.NewVersion(model.Sprint(after))
	return fromErr == nil && toErr == nil && to.LessThan(from)
}

// Type is what is known of a resource type as a whole.
type Type struct {
	// BootSource is the argument whose change shows as an update, and yet wipes the boot volume.
	BootSource model.Path
	// Trigger is set for a type that only runs provisioners, and names the argument that makes it run them again.
	Trigger string
}

var types = map[string]Type{
	"oci_core_instance": {BootSource: model.Path{"source_details", 0, "source_id"}},
	"null_resource":     {Trigger: "triggers"},
	"terraform_data":    {Trigger: "triggers_replace"},
}

// OfType returns what is known of a resource type.
func OfType(resourceType string) Type { return types[resourceType] }

// Field is what is known of the arguments or nested blocks of one name, in whichever type has them.
type Field struct {
	// Implied is the value that OCI gives the argument if a rule leaves it out.
	Implied string
	// Key is the argument that tells one of these blocks from the others.
	Key string
	// Unordered marks a list of blocks that the provider takes in any order.
	Unordered bool
	// NeverRemoved marks blocks that are turned off by an argument, so that nobody means to leave one out.
	NeverRemoved bool
}

var fields = map[string]Field{
	"configurations":   {Unordered: true},
	"destination_type": {Implied: "CIDR_BLOCK"},
	"options":          {Key: "type"},
	"plugins_config":   {NeverRemoved: true},
	"route_rules":      {Key: "destination"},
	"route_type":       {Implied: "STATIC"},
	"source_type":      {Implied: "CIDR_BLOCK"},
}

// OfField returns what is known of a name.
func OfField(name string) Field { return fields[name] }

// TaggedBlock is the nested block whose tags the provider's ignore_defined_tags names as "0.defined_tags.KEY".
const TaggedBlock = "create_vnic_details"

package catalog

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// This file holds what is peculiar to single types when a resource is matched with a live object.

// IsGlobalWith reports whether an object with some attributes is listed in the home region alone.
// A DNS zone is, unless it lies in a private view.
func (t *Type) IsGlobalWith(attributes model.Object) bool {
	return t.Global() || t.Name == "oci_dns_zone" && model.Text(attributes, "view_id") == ""
}

// ZoneIn returns the name or OCID of a record set's zone, or "". The zone's OCID tells the records' region.
func ZoneIn(attributes model.Object) string { return model.Text(attributes, "zone_name_or_id") }

// IDArgument returns the argument that holds the OCID of an object which OCI makes itself, and
// which code only takes over. It is "" for other types.
func IDArgument(typeName string) string {
	return map[string]string{"oci_dns_resolver": "resolver_id"}[typeName]
}

// CIDRArguments are those that give a network its addresses.
func CIDRArguments() []string { return []string{"cidr_block", "cidr_blocks"} }

// NamesNetwork reports whether an argument names the VCN or the DNS view that an object lies in.
func NamesNetwork(argument string) bool { return argument == "vcn_id" || argument == "view_id" }

// MayNameParent reports whether an argument that cannot change names an object's parent.
// A subnet is none: what is made again in another one still stands for the old object.
func MayNameParent(argument string) bool {
	return strings.HasSuffix(argument, "_id") && !strings.Contains(argument, "subnet")
}

// ListedMarks returns those of an object's Marks that its list shows, besides its own OCID.
func (o *Object) ListedMarks() []string { return []string{o.Exposes["boot_volume_id"]} }

// NamedAfter returns the OCID of the object whose name a workbook uses for this one, or "".
// A resolver is known by its VCN.
func (o *Object) NamedAfter() string { return o.Text("attachedVcnId") }

// IsEditedThroughParts reports whether the audit log has some edits of an object under the OCIDs
// that it exposes, as it has those of a server's VNIC and boot volume.
func (t *Type) IsEditedThroughParts() bool { return t.Name == "oci_core_instance" }

// ReplyFieldOf returns the field of a listed object that has the value of an argument for an
// image or an SSH key, or "". A workbook calls those by names of its own.
func ReplyFieldOf(argument string) string {
	return map[string]string{
		"metadata.ssh_authorized_keys": "metadata.ssh_authorized_keys",
		"ssh_public_key":               "sshPublicKey",
		"ssh_public_keys":              "sshPublicKeys.0",
		"source_details.source_id":     "sourceDetails.imageId",
		"node_source_details.image_id": "nodeSourceDetails.imageId",
	}[argument]
}

// TypesNaming returns the types whose lists can give a value to a variable of some kind.
func (c *Catalog) TypesNaming(kind string) []string {
	// Titles are qualified by the name of a VCN.
	names := []string{"oci_core_vcn"}
	if kind == model.KindDomainURL {
		// Its list goes through every identity domain.
		names = append(names, "oci_identity_domains_group")
	}
	if kind == model.KindDomainObject {
		for _, noun := range []string{"user", "group", "dynamic_resource_group", "app", "app_role"} {
			names = append(names, domainTypePrefix+noun)
		}
	}
	for _, t := range c.Types {
		if kind != "" && strings.HasSuffix(strings.ReplaceAll(t.Name, "_", ""), kind) {
			names = append(names, t.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

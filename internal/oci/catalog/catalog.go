// Package catalog says, for each resource type, how to list it, what its import
// ID is, who may own it, and where the provider needs help. It has one file per
// service. What a resource looks like is the provider's business.
package catalog

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// Type is one Terraform resource type. Its fields are grouped by the step that uses them. Most
// types need only Name and List.
//
// Templates are expanded by Item.Expand. Patterns are dotted paths without
// indexes, such as "create_vnic_details.subnet_id".
type Type struct {
	// Name is the provider's, such as "oci_core_vcn".
	Name string
	// Service names the type's .tf file, and is what --service matches.
	Service string

	// Listing: how a scan finds the objects, and which of them are exported.

	// List finds the objects.
	List *List
	// LongTail types are rows of a table. The provider lists them, and its read is their fingerprint.
	LongTail bool
	// Is tells this type's objects from others in a shared list.
	Is func(Scan, *Object) bool
	// Unsupported says why the type is not exported. If it has a List, its objects
	// are still accounted for.
	Unsupported string
	// WhyUnsupported says why the provider cannot manage an object of a supported type, or "".
	WhyUnsupported func(*Object) string
	// Owner says what owns an object that is not the user's to manage, or "".
	Owner func(Scan, *Object) string
	// IncompleteIn are the lifecycle states in which the provider reads only a part of an object.
	IncompleteIn []string

	// Fingerprints: how a scan tells that an object has changed.

	// AlsoRead returns the further replies that the provider reads for an object, so that its
	// fingerprint covers them. It may also set the object's Facts and Exposes.
	AlsoRead func(Scan, *Object) []any
	// Volatile are fields of the API's reply that change by themselves and reach no argument.
	Volatile []string

	// Identity and matching: what an object is called, where it belongs, and how it is recognised.

	// ImportID is a template; the default is "{id}".
	ImportID string
	// OCIDIn is the attribute with the OCID of a type whose ID is made of its name.
	OCIDIn string
	// Title is a template for the object's name; the default is its display name.
	Title string
	// Describe works out the parts of the name where a template cannot.
	Describe func(Scan, *Object) []string
	// Within is a template for the OCID of the thing that holds the object. The
	// default is its VCN, else the item that it was listed under.
	Within string
	// KnownBy are the attributes by which a recreated object is recognised, where
	// its name and parent will not do. They are dotted paths with indexes, and
	// "a|b" is the first of the two that is set.
	KnownBy []string
	// Unique are sets of attributes whose values OCI lets only one object have.
	Unique [][]string
	// wholes lead to what an object is a part of, and companions to what comes with it.
	wholes, companions []link

	// Reading: how the provider gets an object into state.

	// Needs are the services that the provider must load to read the type, besides that of its list's call.
	Needs []string
	// ReadLists means that the provider reads an object by listing its parent's,
	// through the networking client.
	ReadLists bool
	// StateBeforeRead holds arguments with which the provider reads more than it would from an ID alone.
	StateBeforeRead model.Object
	// FindBy maps arguments to templates, for a type that the provider looks up by
	// its arguments and not by its ID.
	FindBy map[string]string
	// GetReply returns the call that gets the API's reply for an object that no list of its own showed,
	// and the object's path in that reply. The reply tells a null from a zero, and FindBy and Adjust
	// may need it. The default is the list's Get.
	GetReply func(importID string) (Call, model.Path)
	// ReplyIsOptional means that the object is read without that reply if OCI refuses the call.
	ReplyIsOptional bool
	// CheckRead finds the gaps that the provider leaves in a state when it swallows an error.
	// The read is then repeated.
	CheckRead func(o *Object, state model.Object) error

	// Writing code: how a state becomes a configuration.

	// Drop are patterns that the code leaves out, such as the power state, or an argument that repeats another.
	Drop []string
	// Unreturned are required arguments that the provider does not read: see Row.
	Unreturned []string
	// Adjust edits the derived configuration before the provider checks it.
	Adjust func(*Draft)
	// SeedsFromList is set where Adjust copies values that the provider never reads out of the
	// listed object, so that an ID alone gives an incomplete state.
	SeedsFromList bool

	// Linking: how IDs and names in the configuration become references.

	// Exposes are attributes, besides id, that other resources refer to, as
	// dotted paths with indexes.
	Exposes []string
	// ComesWith returns the IDs in an object that OCI made with the thing that holds it,
	// by the attribute under which the code looks each up from that thing.
	ComesWith func(*Object) map[string]string
	// TakesOver means that the resource only configures an object that exists without
	// it. Others name the object as it does, and so need not wait for it.
	TakesOver bool
	// ByName links arguments that hold another resource's name. It maps a
	// pattern to that resource's import ID, as a template over the enclosing
	// block and the state, in which {} is the name. For a resource in another
	// region, "@" and the attribute that holds the region follow.
	ByName map[string]string
	// NamedBy is the attribute that such links refer to; the default is "name".
	NamedBy string
	// OnlyLinked are patterns that are left out unless they refer to a resource
	// in the folder, because otherwise OCI chose the value.
	OnlyLinked []string
	// Mutual are the arguments by which two resources name each other, the link
	// first. Only one of the two keeps them.
	Mutual []string
	// UnlinkInCycle are the patterns whose references are the first to become variables in a cycle.
	UnlinkInCycle []string
}

// ErrUnsupported marks a failure of the provider that no second try can get past.
var ErrUnsupported = errors.New("the provider cannot manage it")

// Catalog holds every type.
type Catalog struct {
	// Types are sorted by name.
	Types []*Type
	// LeftOut are the provider's other types, each with its reason in Unsupported.
	LeftOut []*Type
	// Leftovers stands for what Search finds and no type covers.
	Leftovers *Type
	// SearchTypes stand for what Search finds of the types that have lists.
	SearchTypes []*SearchType
	byName      map[string]*Type
}

// New builds the catalog. Types share lists, so use one catalog for a run.
func New() *Catalog {
	l := newShared()
	c := &Catalog{byName: map[string]*Type{}}
	c.add("identity", identityTypes())
	c.add("identity", domainTypes())
	c.add("network", networkTypes(l))
	c.add("network", gatewayTypes(l))
	c.add("network", drgTypes(l))
	c.add("network", drgRoutingTypes(l.drgs))
	c.add("compute", computeTypes(l))
	c.add("storage", volumeTypes(l))
	c.add("storage", fileStorageTypes())
	c.add("storage", bucketTypes())
	c.add("database", databaseTypes())
	c.add("database", autonomousTypes())
	c.add("mysql", mysqlTypes())
	c.add("kms", kmsTypes())
	c.add("governance", governanceTypes())
	c.add("monitoring", monitoringTypes())
	c.add("logging", loggingTypes())
	c.add("cloudguard", cloudGuardTypes())
	c.add("dns", dnsTypes())
	c.add("dns", steeringTypes())
	c.add("oke", okeTypes(l))
	c.add("network", connectivityTypes(l))
	c.add("compute", fleetTypes(l))
	c.add("compute", marketplaceTypes())
	c.add("loadbalancer", loadBalancerTypes(l))
	c.add("loadbalancer", networkLoadBalancerTypes(l))
	c.add("firewall", firewallTypes())
	c.add("vmware", vmwareTypes(l))
	vcns := c.byName["oci_core_vcn"].List
	c.add("network", vtapTypes(vcns, c.byName["oci_logging_log"].List))
	c.add("compute", computeClusterTypes(vcns, l.instances))
	for name := range strings.FieldsSeq(needVCN) {
		c.byName["oci_"+name].List.ifAny(vcns, nil)
	}
	c.addLongTail()
	slices.SortFunc(c.Types, func(a, b *Type) int { return strings.Compare(a.Name, b.Name) })
	c.addLinks()
	return c
}

func (c *Catalog) add(service string, types []*Type) {
	for _, t := range types {
		t.Service = cmp.Or(t.Service, service)
		t.ImportID = cmp.Or(t.ImportID, "{id}")
		if t.GetReply == nil && t.ImportID == "{id}" && t.List != nil {
			t.GetReply = getReplyBy(t.List.Get)
		}
		c.Types = append(c.Types, t)
		c.byName[t.Name] = t
	}
}

// Type returns the entry for a Terraform type, by its name or an old one, or nil.
func (c *Catalog) Type(name string) *Type { return c.byName[currentName(name)] }

// ServiceOf names the file that holds a type's resources.
func (c *Catalog) ServiceOf(name string) string {
	if t := c.byName[name]; t != nil {
		return t.Service
	}
	return "other"
}

// listOp is the call that finds the type's objects, or nil.
func (t *Type) listOp() *client.Op {
	for l := t.List; l != nil; l = l.Under {
		if l.Op != nil {
			return l.Op
		}
	}
	return nil
}

// FoundBy names that call, or is "".
func (t *Type) FoundBy() string {
	if t.LongTail && t.List != nil {
		return t.List.Source.Name
	}
	if op := t.listOp(); op != nil {
		return op.Name
	}
	return ""
}

// ProviderServices are the services that the provider must load to read a type,
// or nil if that is not known.
func (t *Type) ProviderServices() []string {
	if op := t.listOp(); op != nil && !t.LongTail {
		return append(slices.Clip(t.Needs), op.Service)
	}
	return t.Needs
}

// Noun is a word for the type, for where a name will not do: "subnet".
func (t *Type) Noun() string { return model.NounOf(t.Name) }

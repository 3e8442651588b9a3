package model

import (
	"maps"
	"slices"
	"strings"
)

// Estate is everything that one folder manages. The tenancy, the code, the
// workbook and the lock file are each read into one.
type Estate struct {
	// Regions are region identifiers. The first uses the default provider,
	// and the others an alias.
	Regions []string
	// HomeRegion holds the identity resources. It is one of Regions.
	HomeRegion string
	// Variables declares each Input that the resources use, by name, and
	// always TenancyInput.
	Variables map[string]Variable
	// Resources are sorted by address.
	Resources []*Resource
	// NameTemplate is the convention by which a resource that joins them is named.
	NameTemplate NameTemplate
}

// TenancyInput is the variable that holds the tenancy's OCID, which is also
// that of the root compartment.
const TenancyInput = "tenancy_ocid"

// Variable declares an Input.
type Variable struct {
	Description string `json:"description"`
	Value       string `json:"value,omitempty"`
	// Kind says what the value is: one of the Kind constants, or for an OCID
	// its type part, such as "image" or "compartment".
	Kind string `json:"kind"`
	// Title is what people call the thing: "AD1", an image's name, the path
	// of a compartment. A workbook shows it in place of the value.
	Title string `json:"title,omitempty"`
	// Region is set where the value only holds in one region.
	Region string `json:"region,omitempty"`
}

// Kinds of variable whose value is no OCID.
const (
	KindRegion       = "region"
	KindAD           = "availability_domain"
	KindNamespace    = "namespace"
	KindServiceLabel = "service_label"
	KindDomainURL    = "identity_domain_url"
	KindDomainObject = "identity_domain_object"
	KindSSHKey       = "ssh_key"
)

// Resource is one managed object.
type Resource struct {
	Address Address
	Region  string
	// ID is the import ID, or "" while the resource is bound to nothing.
	ID string
	// Config holds the arguments that are set, by the provider's names.
	Config Object
	// Ignore is the block's ignore_changes.
	Ignore []Ignore
	// Guards are the other settings of its lifecycle block.
	Guards Guards
}

// Guards keep an apply from doing what OCI refuses, or what cannot be undone.
type Guards struct {
	// PreventDestroy says why the code could not make the object again, or is "".
	PreventDestroy string `json:"prevent_destroy,omitempty"`
	// CreateBeforeDestroy is for an object that cannot change, nor go while it is in use.
	CreateBeforeDestroy bool `json:"create_before_destroy,omitempty"`
}

// Gained returns g with the guards that after has and before lacks.
func (g Guards) Gained(before, after Guards) Guards {
	if before.PreventDestroy == "" && after.PreventDestroy != "" {
		g.PreventDestroy = after.PreventDestroy
	}
	if !before.CreateBeforeDestroy && after.CreateBeforeDestroy {
		g.CreateBeforeDestroy = true
	}
	return g
}

// Ignore is one entry of ignore_changes.
type Ignore struct {
	Path   Path
	Reason string // "" for an entry that the user wrote
}

// IsUsers reports whether the user wrote the entry. tfsync then overlooks changes at
// the path too, whereas it still compares what it ignores only to keep the plan empty.
func (i Ignore) IsUsers() bool { return i.Reason == "" }

// IsSetByOthers reports whether an autoscaler sets the value, so that a change is no drift.
func (i Ignore) IsSetByOthers() bool { return strings.HasSuffix(i.Reason, " owns it") }

// The reasons to ignore an argument that only says how to create the object.
const (
	AtCreation = "it only counts at creation"
	AnOrigin   = "where a copy came from must never replace it"
)

// IsForCreation reports whether the value is no setting of the live object, so that a change is no drift.
func (i Ignore) IsForCreation() bool { return i.Reason == AtCreation || i.Reason == AnOrigin }

// Ignores reports whether Terraform disregards changes at a path.
func (r *Resource) Ignores(at Path) bool {
	return slices.ContainsFunc(r.Ignore, func(i Ignore) bool { return at.HasPrefix(i.Path) })
}

// References returns the resources that r refers to, sorted.
func (r *Resource) References() []Address {
	var to []Address
	Walk(r.Config, func(_ Path, leaf any) {
		if ref, ok := leaf.(Ref); ok {
			to = append(to, ref.To)
		}
	})
	slices.SortFunc(to, Address.Compare)
	return slices.Compact(to)
}

// Sort puts the resources in address order.
func (e *Estate) Sort() {
	slices.SortFunc(e.Resources, func(a, b *Resource) int { return a.Address.Compare(b.Address) })
}

// ByAddress indexes the resources.
func (e *Estate) ByAddress() map[Address]*Resource {
	index := make(map[Address]*Resource, len(e.Resources))
	for _, r := range e.Resources {
		index[r.Address] = r
	}
	return index
}

// Clone returns a copy whose resources can be edited.
func (e *Estate) Clone() *Estate {
	out := *e
	out.Resources = make([]*Resource, len(e.Resources))
	for i, r := range e.Resources {
		out.Resources[i] = new(*r)
	}
	out.Sort()
	return &out
}

// WithInputsOf returns e with the regions of another estate, and with its variables beside e's own.
func (e *Estate) WithInputsOf(other *Estate) *Estate {
	out := &Estate{
		Regions:    other.Regions,
		HomeRegion: other.HomeRegion,
		Variables:  map[string]Variable{},
		Resources:  e.Resources,
	}
	maps.Copy(out.Variables, e.Variables)
	maps.Copy(out.Variables, other.Variables)
	return out
}

// Renamed returns a copy of e in which the resources, and the references to
// them, have their new addresses.
func (e *Estate) Renamed(moves map[Address]Address) *Estate {
	if len(moves) == 0 {
		return e.Clone()
	}
	out := *e
	out.Resources = make([]*Resource, len(e.Resources))
	for i, r := range e.Resources {
		moved := *r
		if to, ok := moves[r.Address]; ok {
			moved.Address = to
		}
		moved.Config, _ = MapParts(r.Config, func(_ Path, leaf any) any {
			if ref, ok := leaf.(Ref); ok {
				if to, ok := moves[ref.To]; ok {
					return Ref{To: to, Attr: ref.Attr}
				}
			}
			return leaf
		}).(Object)
		out.Resources[i] = &moved
	}
	out.Sort()
	return &out
}

// InOrder returns the resources so that each follows those it refers to, and
// otherwise as they are in e.
func (e *Estate) InOrder() []*Resource {
	waiting := e.ByAddress()
	ordered := make([]*Resource, 0, len(e.Resources))
	var visit func(Address)
	visit = func(addr Address) {
		r, ok := waiting[addr]
		if !ok {
			return
		}
		delete(waiting, addr)
		for _, to := range r.References() {
			visit(to)
		}
		ordered = append(ordered, r)
	}
	for _, r := range e.Resources {
		visit(r.Address)
	}
	return ordered
}

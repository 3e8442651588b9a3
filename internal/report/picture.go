package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
)

const (
	compartmentType = "oci_identity_compartment"
	rootName        = "root"
)

// Compartments returns the path of the compartment that holds each resource.
// One with no compartment of its own is where the resource that it refers to is.
func Compartments(e *model.Estate) map[model.Address]string {
	resources := e.ByAddress()
	paths := map[model.Address]string{}
	for _, r := range e.InOrder() {
		path := rootName
		switch in := r.Config["compartment_id"].(type) {
		case model.Ref:
			if parent := resources[in.To]; parent != nil {
				path = paths[in.To]
				if in.To.Type == compartmentType {
					path = childPath(path, name(parent))
				}
			}
		case model.Input:
			if in.Name != model.TenancyInput {
				path = cmp.Or(e.Variables[in.Name].Title, in.Value)
			}
		case string:
			path = in
		default:
			if to := r.References(); len(to) > 0 {
				path = paths[to[0]]
			}
		}
		paths[r.Address] = cmp.Or(path, rootName)
	}
	return paths
}

func childPath(parent, child string) string {
	if parent == rootName {
		return child
	}
	return parent + "::" + child
}

func name(r *model.Resource) string {
	return secret.Redact(cmp.Or(model.Text(r.Config, "display_name"), model.Text(r.Config, "name"), r.Address.Label()))
}

// box is a compartment, VCN, subnet or server in the picture, or a changed
// resource of another type, drawn inside the nearest of those.
type box struct {
	Shape, Name, Detail, Address string
	Kinds                        []merge.Kind
	Risky                        bool
	Inside                       []*box
	// Open is set where the box has a difference in it, or the estate is small.
	Open bool
}

// shapeOf returns how a type is drawn and the attribute shown beside its name.
func shapeOf(resourceType string) (shape, detail string) {
	switch resourceType {
	case compartmentType:
		return "compartment", ""
	case "oci_core_vcn":
		return "vcn", "cidr_blocks.0"
	case "oci_core_subnet":
		return "subnet", "cidr_block"
	case "oci_core_instance":
		return "server", "shape"
	}
	return "other", ""
}

// smallEstate is the most boxes that are all shown unfolded.
const smallEstate = 150

type picture struct {
	resources map[model.Address]*model.Resource
	paths     map[model.Address]string
	boxes     map[model.Address]*box
	// outside holds the root, and the compartments that the folder does not manage.
	outside map[string]*box
}

func draw(e *model.Estate, changes []merge.Change) *box {
	kinds := map[model.Address][]merge.Kind{}
	risks := map[model.Address]bool{}
	for _, c := range changes {
		risks[c.Address] = risks[c.Address] || c.Risk != ""
		kinds[c.Address] = append(kinds[c.Address], c.Kind)
	}
	root := &box{Shape: "compartment", Name: rootName}
	p := picture{
		resources: e.ByAddress(),
		paths:     Compartments(e),
		boxes:     map[model.Address]*box{},
		outside:   map[string]*box{rootName: root},
	}
	// In this order a container is drawn before what it holds, even if edited code has a cycle.
	for _, r := range e.InOrder() {
		shape, detail := shapeOf(r.Address.Type)
		if shape == "other" && kinds[r.Address] == nil {
			continue
		}
		b := &box{
			Shape:   shape,
			Name:    name(r),
			Detail:  model.Text(r.Config, detail),
			Address: r.Address.String(),
			Kinds:   kinds[r.Address],
			Risky:   risks[r.Address],
		}
		if shape == "other" {
			shortType := strings.TrimPrefix(strings.TrimPrefix(r.Address.Type, "oci_"), "core_")
			b.Detail = strings.ReplaceAll(shortType, "_", " ")
		}
		container := cmp.Or(p.container(r, 2), p.compartment(p.paths[r.Address]))
		container.Inside = append(container.Inside, b)
		p.boxes[r.Address] = b
		if shape == "compartment" {
			p.outside[childPath(p.paths[r.Address], b.Name)] = b
		}
	}
	root.arrange()
	if len(p.boxes) <= smallEstate {
		root.unfold()
	}
	root.Open = true
	return root
}

// container finds the server, subnet or VCN that a resource belongs to, through at
// most depth other resources.
func (p picture) container(r *model.Resource, depth int) *box {
	for _, path := range []string{
		"instance_id", "create_vnic_details.0.subnet_id", "subnet_id", "vcn_id", "manage_default_resource_id",
		"network_security_group_id",
	} {
		ref, ok := model.Get(r.Config, path).(model.Ref)
		if !ok || p.resources[ref.To] == nil {
			continue
		}
		if b := p.boxes[ref.To]; b != nil && b.Shape != "other" {
			return b
		}
		if depth > 0 {
			return p.container(p.resources[ref.To], depth-1)
		}
	}
	return nil
}

func (p picture) compartment(path string) *box {
	if p.outside[path] == nil {
		p.outside[path] = &box{Shape: "compartment", Name: path}
		p.outside[rootName].Inside = append(p.outside[rootName].Inside, p.outside[path])
	}
	return p.outside[path]
}

func (b *box) unfold() {
	b.Open = true
	for _, inner := range b.Inside {
		inner.unfold()
	}
}

// arrange sorts the box, opens it if there is a difference inside, and reports whether it shows one.
func (b *box) arrange() (marked bool) {
	order := []string{"other", "server", "subnet", "vcn", "compartment"}
	slices.SortStableFunc(b.Inside, func(x, y *box) int {
		return cmp.Or(slices.Index(order, x.Shape)-slices.Index(order, y.Shape), cmp.Compare(x.Name, y.Name))
	})
	for _, inner := range b.Inside {
		marked = inner.arrange() || marked
	}
	b.Open = marked
	return marked || len(b.Kinds) > 0
}

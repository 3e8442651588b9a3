package hclgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
)

// rootCompartment names the files of the tenancy's own resources.
const rootCompartment = "root"

// families says which resources belong together.
type families struct {
	opts      Options
	estate    *model.Estate
	resources map[model.Address]*model.Resource
	// sorted has the resources as byBlock orders them.
	sorted []*model.Resource
	// parent leads to the resource of the same service that another is a part of, such as a subnet's VCN.
	parent map[model.Address]model.Address
	// compartments holds what compartmentOf has found.
	compartments map[model.Address]string
}

func familiesOf(e *model.Estate, opts Options) *families {
	f := &families{
		opts: opts, estate: e, resources: e.ByAddress(), sorted: slices.Concat(byBlock(e)...),
		parent: map[model.Address]model.Address{}, compartments: map[model.Address]string{},
	}
	depth := depths(e)
	for _, r := range e.Resources {
		if parent, ok := f.findParent(r, depth); ok {
			f.parent[r.Address] = parent
		}
	}
	return f
}

// findParent picks, of the arguments that refer to the resource's own service, the one that binds closest.
func (f *families) findParent(r *model.Resource, depth map[model.Address]int) (parent model.Address, found bool) {
	best := 0
	for _, name := range sortedKeys(r.Config) {
		ref, isRef := r.Config[name].(model.Ref)
		// In code that refers in a circle, the depths keep a resource from being its own ancestor.
		if !isRef || f.resources[ref.To] == nil || depth[ref.To] >= depth[r.Address] {
			continue
		}
		if f.opts.stem(ref.To.Type) != f.opts.stem(r.Address.Type) {
			continue
		}
		closeness := f.closeness(r.Address.Type, name)
		if closeness > best || closeness > 0 && closeness == best && depth[ref.To] > depth[parent] {
			parent = ref.To
			best = closeness
		}
	}
	return parent, best > 0
}

// closeness ranks the arguments that may name a parent, the likeliest highest. It is 0 for one that never does.
func (f *families) closeness(resourceType, argument string) int {
	required := false
	if b := f.opts.Schema(resourceType); b != nil && b.Fields[argument] != nil {
		required = b.Fields[argument].Required
	}
	switch {
	case argument == "compartment_id" && resourceType != compartmentType:
		return 0
	case slices.Contains([]string{"backendset_name", "backend_set_name", "instance_id"}, argument):
		return 4
	case required && isID(argument):
		return 3
	case required:
		return 2
	case isID(argument):
		return 1
	}
	return 0
}

// compartmentOf names the compartment of a resource, for a file's name. One that
// states none, such as a rule, is in that of what it refers to.
func (f *families) compartmentOf(addr model.Address) string {
	if name, ok := f.compartments[addr]; ok {
		return name
	}
	// This is the answer for code that refers in a circle, too.
	f.compartments[addr] = rootCompartment
	r := f.resources[addr]
	parent, hasParent := f.parent[addr]
	switch link := r.Config["compartment_id"].(type) {
	case model.Ref:
		if link.Attr == "id" {
			f.compartments[addr] = compartmentName(link.To.Label())
		} else if f.resources[link.To] != nil {
			f.compartments[addr] = f.compartmentOf(link.To)
		}
	case model.Input:
		if link.Name != model.TenancyInput {
			f.compartments[addr] = compartmentName(cmp.Or(f.estate.Variables[link.Name].Title, link.Name))
		}
	default:
		others := slices.DeleteFunc(r.References(), func(to model.Address) bool { return f.resources[to] == nil })
		if hasParent {
			f.compartments[addr] = f.compartmentOf(parent)
		} else if len(others) > 0 {
			f.compartments[addr] = f.compartmentOf(others[0])
		}
	}
	return f.compartments[addr]
}

// compartmentName has no hyphen, so that prod-* matches the files of prod alone, and can start a variable's name.
func compartmentName(title string) string {
	name := model.Slug(title)
	if name == rootCompartment || !hclsyntax.ValidIdentifier(name) {
		return strings.TrimSuffix("compartment_"+name, "_")
	}
	return name
}

// stem is the name of a resource's file, without extension.
func (f *families) stem(addr model.Address, files Files) string {
	if files == ByCompartment {
		return f.compartmentOf(addr) + "-" + f.opts.stem(addr.Type)
	}
	return f.opts.stem(addr.Type)
}

// grouped orders some resources, given as in sorted, so that each is followed by
// its children. Each group is one that has no parent among them, with its descendants.
func (f *families) grouped(resources []*model.Resource) (groups [][]*model.Resource) {
	among := map[model.Address]bool{}
	children := map[model.Address][]*model.Resource{}
	for _, r := range resources {
		among[r.Address] = true
		children[f.parent[r.Address]] = append(children[f.parent[r.Address]], r)
	}
	var descend func(group []*model.Resource, r *model.Resource) []*model.Resource
	descend = func(group []*model.Resource, r *model.Resource) []*model.Resource {
		group = append(group, r)
		for _, child := range children[r.Address] {
			group = descend(group, child)
		}
		return group
	}
	for _, r := range resources {
		if !among[f.parent[r.Address]] {
			groups = append(groups, descend(nil, r))
		}
	}
	return groups
}

// ancestors returns a resource's parent, the parent of that, and so on.
func (f *families) ancestors(addr model.Address) (line []model.Address) {
	for parent, ok := f.parent[addr]; ok; parent, ok = f.parent[parent] {
		line = append(line, parent)
	}
	return line
}

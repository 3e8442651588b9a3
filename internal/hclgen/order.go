package hclgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// The arguments of a block come in these groups, after those in leading.
const (
	rankParent = iota + 100
	rankScalar
	rankList
	rankMap
	rankBlock
	rankTags
)

// leading are the arguments that say what a thing is.
var leading = []string{
	"display_name", "name", "description", "compartment_id", "manage_default_resource_id", "vcn_id",
	"availability_domain", "fault_domain", "shape", "direction", "protocol", "type", "min", "max",
}

func rank(name string, f *schema.Field) int {
	switch i := slices.Index(leading, name); {
	case f == nil:
		return rankScalar
	case f.IsBlock:
		return rankBlock
	case i >= 0:
		return i
	case name == "defined_tags" || name == "freeform_tags":
		return rankTags
	case f.Kind == schema.Map:
		return rankMap
	case f.Elem != nil:
		return rankList
	case f.Required && strings.HasSuffix(name, "_id"):
		return rankParent
	}
	return rankScalar
}

func compareArguments(b *schema.Block, x, y string) int {
	return cmp.Or(cmp.Compare(rank(x, b.Fields[x]), rank(y, b.Fields[y])), cmp.Compare(x, y))
}

// ordered returns the names of a block's arguments in the order of writing.
func ordered[V any](b *schema.Block, arguments map[string]V) []string {
	return slices.SortedFunc(maps.Keys(arguments), func(x, y string) int { return compareArguments(b, x, y) })
}

// depths gives each resource the length of the longest chain of references
// that starts at it.
func depths(e *model.Estate) map[model.Address]int {
	depth := make(map[model.Address]int, len(e.Resources))
	for _, r := range e.InOrder() {
		n := 0
		for _, to := range r.References() {
			n = max(n, depth[to]+1)
		}
		depth[r.Address] = n
	}
	return depth
}

// byBlock groups resources by the block that declares them. A type comes after
// those that it builds on, so a file starts with the VCNs and not the subnets.
func byBlock(e *model.Estate) [][]*model.Resource {
	least := map[string]int{}
	for addr, depth := range depths(e) {
		if old, ok := least[addr.Type]; !ok || depth < old {
			least[addr.Type] = depth
		}
	}
	sorted := slices.SortedFunc(slices.Values(e.Resources), func(a, b *model.Resource) int {
		x, y := a.Address, b.Address
		if x.Type != y.Type {
			return cmp.Or(cmp.Compare(least[x.Type], least[y.Type]), cmp.Compare(x.Type, y.Type))
		}
		return cmp.Or(cmp.Compare(tableRank(x), tableRank(y)), x.Compare(y))
	})
	var blocks [][]*model.Resource
	for i, r := range sorted {
		if i == 0 || r.Address.Block() != sorted[i-1].Address.Block() {
			blocks = append(blocks, nil)
		}
		blocks[len(blocks)-1] = append(blocks[len(blocks)-1], r)
	}
	return blocks
}

// tableRank puts the tables of the default region before the others.
func tableRank(addr model.Address) int {
	if addr.Key != nil && strings.HasPrefix(addr.Name, firstTable) {
		return 0
	}
	return 1
}

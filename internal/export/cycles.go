package export

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// breakCycles replaces one link of each cycle with what unlink returns for it.
// OCI allows cycles, such as a subnet whose route table points at a server in
// it, and Terraform does not.
func breakCycles(cat *catalog.Catalog, e *model.Estate, unlink func(model.Ref) any) {
	graph := referenceGraph{resources: e.ByAddress(), acyclic: map[model.Address]bool{}}
	for _, r := range e.Resources {
		for !graph.acyclic[r.Address] {
			cycle := graph.findCycle([]*model.Resource{r})
			if cycle != nil && !breakCycle(cat, cycle, unlink) {
				break
			}
		}
	}
}

type referenceGraph struct {
	resources map[model.Address]*model.Resource
	// acyclic holds the resources from which no cycle can be reached.
	acyclic map[model.Address]bool
}

// findCycle searches depth first from the last resource of a path. It returns nil if there is no cycle.
func (g referenceGraph) findCycle(path []*model.Resource) []*model.Resource {
	last := path[len(path)-1]
	for _, to := range last.References() {
		next := g.resources[to]
		if start := slices.Index(path, next); start >= 0 {
			return path[start:]
		}
		if next == nil || g.acyclic[to] {
			continue
		}
		if cycle := g.findCycle(append(path, next)); cycle != nil {
			return cycle
		}
	}
	g.acyclic[last.Address] = true
	return nil
}

// breakCycle removes one link of a cycle, if it can one that the catalog offers for that. It reports whether it
// removed any.
func breakCycle(cat *catalog.Catalog, cycle []*model.Resource, unlink func(model.Ref) any) bool {
	isOffered := func(r *model.Resource, at model.Path) bool {
		t := cat.Type(r.Address.Type)
		return t != nil && slices.Contains(t.UnlinkInCycle, at.Pattern())
	}
	anyLink := func(*model.Resource, model.Path) bool { return true }
	return unlinkFirst(cycle, isOffered, unlink) || unlinkFirst(cycle, anyLink, unlink)
}

// unlinkFirst replaces the references from one resource of a cycle to the next, among those that may be replaced.
func unlinkFirst(
	cycle []*model.Resource, mayReplace func(*model.Resource, model.Path) bool, unlink func(model.Ref) any,
) (unlinked bool) {
	// The same cycle is broken in the same place, wherever the search entered it.
	lastFirst := func(a, b *model.Resource) int { return b.Address.Compare(a.Address) }
	for _, r := range slices.SortedFunc(slices.Values(cycle), lastFirst) {
		next := cycle[(slices.Index(cycle, r)+1)%len(cycle)]
		config, _ := model.MapParts(r.Config, func(at model.Path, leaf any) any {
			ref, isRef := leaf.(model.Ref)
			if !isRef || ref.To != next.Address || unlink(ref) == nil || !mayReplace(r, at) {
				return leaf
			}
			unlinked = true
			return unlink(ref)
		}).(model.Object)
		if unlinked {
			r.Config = config
			return true
		}
	}
	return false
}

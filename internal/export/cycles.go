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
	resources, clear := e.ByAddress(), map[model.Address]bool{}
	var cycleFrom func(trail []*model.Resource) []*model.Resource
	cycleFrom = func(trail []*model.Resource) []*model.Resource {
		r := trail[len(trail)-1]
		for _, to := range r.References() {
			next := resources[to]
			if at := slices.Index(trail, next); at >= 0 {
				return trail[at:]
			}
			if next != nil && !clear[to] {
				if cycle := cycleFrom(append(trail, next)); cycle != nil {
					return cycle
				}
			}
		}
		clear[r.Address] = true
		return nil
	}
	for _, r := range e.Resources {
		for !clear[r.Address] {
			if cycle := cycleFrom([]*model.Resource{r}); cycle != nil && !cut(cat, cycle, unlink) {
				break
			}
		}
	}
}

// cut removes the weakest link of a cycle. It reports whether it could.
func cut(cat *catalog.Catalog, cycle []*model.Resource, unlink func(model.Ref) any) bool {
	// The same cycle is cut in the same place, wherever the search entered it.
	order := slices.SortedFunc(slices.Values(cycle), func(a, b *model.Resource) int { return b.Address.Compare(a.Address) })
	for _, onlyWeak := range []bool{true, false} {
		for _, r := range order {
			next, t, done := cycle[(slices.Index(cycle, r)+1)%len(cycle)], cat.Type(r.Address.Type), false
			config, _ := model.MapParts(r.Config, func(at model.Path, leaf any) any {
				ref, ok := leaf.(model.Ref)
				if !ok || ref.To != next.Address || unlink(ref) == nil || onlyWeak && (t == nil || !slices.Contains(t.Weak, at.Pattern())) {
					return leaf
				}
				done = true
				return unlink(ref)
			}).(model.Object)
			if done {
				r.Config = config
				return true
			}
		}
	}
	return false
}

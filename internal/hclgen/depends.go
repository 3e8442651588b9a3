package hclgen

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// depends_on is written only on resources, where it orders an apply and makes no
// value unknown. On a data source it would put the read off, and replace what uses it.
const (
	dependsOnArgument = "depends_on"
	// DependsOnComment stands above each one that tfsync wrote.
	DependsOnComment = "# Named above in text, so they must exist first."
)

// ordering says which blocks wait for which, beyond their references.
type ordering struct {
	// dependsOn holds each block's depends_on, sorted.
	dependsOn map[model.Address][]model.Address
	// unmet holds, for a resource, those that it names and cannot wait for.
	unmet map[model.Address][]model.Address
}

// Unordered returns, for each resource, those that it names in text and that Terraform cannot
// create first: they depend on it, or are entries of its own table. One apply may not be enough.
func Unordered(e *model.Estate) map[model.Address][]model.Address { return orderOf(e).unmet }

func orderOf(e *model.Estate) ordering {
	o := ordering{dependsOn: map[model.Address][]model.Address{}, unmet: map[model.Address][]model.Address{}}
	index := newNameIndex(e)
	if len(index) == 0 {
		return o
	}
	edges := graph{}
	for _, r := range e.Resources {
		for _, to := range r.References() {
			edges.add(edge{r.Address.Block(), to.Block()})
		}
	}
	for _, r := range e.Resources {
		for _, to := range index.namedBy(r) {
			switch wait := (edge{r.Address.Block(), to.Block()}); {
			case edges[wait.from][wait.to]:
				// A reference orders them already.
			case edges.allows(wait):
				edges.add(wait)
				o.dependsOn[wait.from] = append(o.dependsOn[wait.from], wait.to)
			default:
				o.unmet[r.Address] = append(o.unmet[r.Address], to)
			}
		}
	}
	for _, blocks := range o.dependsOn {
		slices.SortFunc(blocks, model.Address.Compare)
	}
	return o
}

func dependsOnText(blocks []model.Address) string {
	names := make([]string, len(blocks))
	for i, block := range blocks {
		names[i] = block.String()
	}
	return DependsOnComment + "\n" + dependsOnArgument + " = " + list(names)
}

// editDependsOn follows the names that a block gains and loses. Entries that the user added or removed stay so.
func (ed *editor) editDependsOn(d *declaration, addr model.Address) {
	had := ed.orderBefore.dependsOn[model.Address{Type: d.Labels[0], Name: d.Labels[1]}]
	want := ed.writer.order.dependsOn[addr]
	add := slices.DeleteFunc(slices.Clone(want), func(to model.Address) bool { return slices.Contains(had, to) })
	attr := d.Body.Attributes[dependsOnArgument]
	if attr == nil && len(add) > 0 {
		ed.out.Body(d.Block).Append(splice.Item{Text: dependsOnText(add), Paragraph: true})
	}
	entries, isList := exprOf(attr).(*hclsyntax.TupleConsExpr)
	if !isList {
		return
	}
	var stale []hcl.Range
	for _, entry := range entries.Exprs {
		steps, _ := hcl.AbsTraversalForExpr(entry)
		to, _, ok := model.AddressOf(steps)
		leaves := ok && canBeNamed(to.Type) && ed.instances[to] != nil && ed.wanted[ed.addressAfter(to)] == nil
		if leaves || slices.Contains(had, to) && !slices.Contains(want, to) {
			stale = append(stale, entry.Range())
		}
		add = slices.DeleteFunc(add, func(block model.Address) bool { return block == to })
	}
	if len(add) == 0 && len(stale) > 0 && len(stale) == len(entries.Exprs) {
		ed.out.Body(d.Block).Remove(attr.SrcRange, DependsOnComment)
		return
	}
	for _, at := range stale {
		ed.out.Tuple(entries).Remove(at)
	}
	for _, to := range add {
		ed.out.Tuple(entries).Append(splice.Item{Text: to.String()})
	}
}

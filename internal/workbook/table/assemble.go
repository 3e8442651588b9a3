package table

import (
	"reflect"
	"slices"
)

// assemble puts the elements back into their lists, the innermost first.
func (r *reader) assemble() {
	members := map[entryKey][]*Node{}
	for _, e := range r.entries {
		if e.part.Block != "" {
			key := entryKey{e.node.Parent, e.part}
			members[key] = append(members[key], e.node)
		}
	}
	for _, e := range slices.Backward(r.entries) {
		for _, p := range slices.Backward(e.part.children) {
			if p.Block != "" {
				e.node.assemble(p, members[entryKey{e.node, p}])
			}
		}
	}
}

// assemble rebuilds one list. Members are in the order of their rows.
func (n *Node) assemble(p *part, members []*Node) {
	// An element that no row shows stays, and a new one follows the row above it.
	var order []*Node
	after := map[*Node][]*Node{}
	var last *Node
	for _, e := range members {
		if e.isNew || e.moved {
			after[last] = append(after[last], e)
		} else {
			last = e
		}
	}
	order = after[nil]
	for _, e := range n.lists[p] {
		if !e.removed() && !e.moved {
			order = append(append(order, e), after[e]...)
		}
	}
	if p.Ordered && len(order) == len(members) && adjacent(members) {
		if !slices.Equal(order, members) {
			n.graph.report(members[0].line.place(p.columns[0].Header), Warning,
				"the order of these rows has changed, and OCI tries each "+p.Noun+" in turn",
				"put them back unless that is what you want")
		}
		order = members
	}
	if len(order) == 0 && len(n.lists[p]) == 0 {
		return
	}
	list := make([]any, len(order))
	for i, e := range order {
		list[i] = e.Config
		if e.scalar {
			list[i] = e.Config[scalarKey]
		}
	}
	if p.View == nil && !reflect.DeepEqual(list, n.Get(p.Block)) {
		n.Set(p.Block, list)
	} else if p.View != nil && !reflect.DeepEqual(list, p.View.Get(n)) {
		p.View.Set(n, list)
	}
}

// adjacent reports whether elements are on rows that follow one another. Rows
// that a sort has scattered say nothing about their order.
func adjacent(members []*Node) bool {
	for i := 1; i < len(members); i++ {
		if members[i].line.seq != members[i-1].line.seq+1 || members[i].line.row < 0 {
			return false
		}
	}
	return true
}

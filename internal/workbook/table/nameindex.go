package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// nameIndex finds the resources of one type. Names are in lower case.
type nameIndex struct {
	byName, byOldName, byLabel map[string][]*Node
	// scoped caches the namesakes by their scope, so that a name which every VCN
	// uses costs no more than any other.
	scoped map[string]map[string]*scopeIndex
}

type scopeIndex struct {
	of    func(n *Node) any
	nodes map[string][]*Node
}

func (s *scopeIndex) add(n *Node) {
	key := scopeKey(s.of(n))
	s.nodes[key] = append(s.nodes[key], n)
}

func (x *nameIndex) add(n *Node) {
	name := strings.ToLower(n.Name())
	label := n.Address.Label()
	if n.isNew {
		label = cmp.Or(n.label, model.Slug(n.Name()))
	}
	x.byName[name] = append(x.byName[name], n)
	x.byLabel[label] = append(x.byLabel[label], n)
	if n.base != nil {
		if old := strings.ToLower(nameOf(n.base.Config)); old != name {
			x.byOldName[old] = append(x.byOldName[old], n)
		}
	}
	for _, s := range x.scoped[name] {
		s.add(n)
	}
}

func (g *graph) nameIndex(resourceType string) *nameIndex {
	x := g.names[resourceType]
	if x == nil {
		x = &nameIndex{
			byName:    map[string][]*Node{},
			byOldName: map[string][]*Node{},
			byLabel:   map[string][]*Node{},
			scoped:    map[string]map[string]*scopeIndex{},
		}
		for _, n := range g.byType[resourceType] {
			if n.exists() {
				x.add(n)
			}
		}
		g.names[resourceType] = x
	}
	return x
}

// namesakes returns the resources of a name that may be in a scope.
func (x *nameIndex) namesakes(t Target, name, scope string) []*Node {
	const worthIndexing = 16
	all := x.byName[name]
	if scope == "" || len(all) < worthIndexing {
		return all
	}
	if x.scoped[name] == nil {
		x.scoped[name] = map[string]*scopeIndex{}
	}
	key := t.Noun + " " + t.scopePath
	if x.scoped[name][key] == nil {
		x.scoped[name][key] = &scopeIndex{of: t.ScopeOf, nodes: map[string][]*Node{}}
		for _, n := range all {
			x.scoped[name][key].add(n)
		}
	}
	// Those without a scope may be rows whose own cell for it is wrong.
	return slices.Concat(x.scoped[name][key].nodes[scope], x.scoped[name][key].nodes[""])
}

package explain

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// node is a declaration in Terraform's graph of dependencies, which knows no
// instances. Its name is that of a resource, or starts with var, local, output,
// module (all that is in a module) or call (what must precede a module).
type node struct {
	in   *eval.Module
	name string
}

func (n node) isResource() bool { return n.in.Resources[n.name] != nil }
func (n node) address() string  { return eval.Join(n.in.Path, n.name) }

// nodeOf returns the declaration that a reference names.
func nodeOf(m *eval.Module, ref hcl.Traversal) node {
	name, rest := eval.Split(model.PathOf(ref))
	if child := m.Children[strings.TrimPrefix(name, "module.")]; child != nil {
		for i := range min(2, len(rest)) {
			if _, isAttr := ref[2+i].(hcl.TraverseAttr); isAttr {
				return node{child, "output." + eval.TextOf(rest, i)}
			}
		}
	}
	return node{m, name}
}

func (a *analysis) nodesIn(m *eval.Module, attrs ...*hclsyntax.Attribute) (nodes []node) {
	for _, attr := range attrs {
		if attr != nil {
			for _, ref := range a.run.References(attr.Expr) {
				nodes = append(nodes, nodeOf(m, ref))
			}
		}
	}
	return nodes
}

// dependencies returns what a node directly depends on.
func (a *analysis) dependencies(n node) (nodes []node) {
	m := n.in
	if m.Parent != nil {
		nodes = append(nodes, node{m.Parent, "call." + m.Name})
	}
	inBody := func(block *hclsyntax.Block) {
		if block != nil {
			lang.EachArgument(block.Body, func(attr *hclsyntax.Attribute) {
				nodes = append(nodes, a.nodesIn(m, attr)...)
			})
		}
	}
	switch kind, name, _ := strings.Cut(n.name, "."); {
	case kind == "var" && m.Parent != nil:
		nodes = append(nodes, a.nodesIn(m.Parent, m.Call().Body.Attributes[name])...)
	case kind == "local":
		nodes = append(nodes, a.nodesIn(m, m.Locals[name])...)
	case kind == "output":
		inBody(m.Outputs[name])
	case kind == "call":
		attrs := m.Calls[name].Body.Attributes
		nodes = append(nodes, a.nodesIn(m, attrs["count"], attrs["for_each"], attrs["depends_on"])...)
	case kind == "module" && m.Children[name] != nil:
		inBody(m.Calls[name])
		nodes = append(nodes, node{m, "call." + name})
		child := m.Children[name]
		for _, resource := range sortedKeys(child.Resources) {
			nodes = append(nodes, node{child, resource})
		}
		for _, call := range sortedKeys(child.Calls) {
			nodes = append(nodes, node{child, "module." + call})
		}
	default:
		inBody(m.Resources[n.name])
	}
	return nodes
}

// upstream returns the nodes and all that they depend on, nearest first.
func (a *analysis) upstream(start ...node) (nodes []node) {
	seen := map[node]bool{}
	for queue := start; len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen[n] {
			seen[n] = true
			nodes = append(nodes, n)
			queue = append(queue, a.dependencies(n)...)
		}
	}
	return nodes
}

package hclgen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/hclgen/eval"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Locate returns the place, as "file:line", that is nearest to where a
// resource's value is written. It returns "" if the code lacks the resource.
func (c *Code) Locate(addr model.Address, at model.Path) string {
	in := c.instances[addr]
	if in == nil {
		return ""
	}
	if in.block.table != nil && c.entry(in) != nil {
		return lang.Location(c.nearest(c.entry(in), at, in.scope).Range())
	}
	return lang.Location(c.nearestInBlock(in.block.Block, at, in.scope))
}

// nearestInBlock follows a path through nested blocks, and then into an argument, as far as it can.
func (c *Code) nearestInBlock(block *hclsyntax.Block, at model.Path, scope *eval.Scope) hcl.Range {
	if len(at) == 0 {
		return block.TypeRange
	}
	name, _ := at[0].(string)
	rest := at[1:]
	if attr := block.Body.Attributes[name]; attr != nil {
		return c.nearest(attr.Expr, rest, scope).Range()
	}
	nested := lang.Blocks(block.Body, name)
	if len(nested) == 0 {
		return block.TypeRange
	}
	if len(rest) > 0 {
		if i, isIndex := rest[0].(int); isIndex {
			return c.nearestInBlock(nested[min(i, len(nested)-1)], rest[1:], scope)
		}
	}
	return c.nearestInBlock(nested[0], rest, scope)
}

// nearest follows a path into literal objects and lists as far as it can.
func (c *Code) nearest(expr hclsyntax.Expression, at model.Path, scope *eval.Scope) hclsyntax.Expression {
	for _, step := range at {
		// A table holds a lone block as an object, with no index.
		if _, isObject := expr.(*hclsyntax.ObjectConsExpr); isObject && step == 0 {
			continue
		}
		inner := c.child(expr, step, scope)
		if inner == nil {
			break
		}
		expr = inner
	}
	return expr
}

func exprOf(attr *hclsyntax.Attribute) hclsyntax.Expression {
	if attr == nil {
		return nil
	}
	return attr.Expr
}

// pathOf returns the steps of an expression that is one reference, or nil.
func pathOf(expr hclsyntax.Expression) model.Path {
	if e, ok := expr.(*hclsyntax.ScopeTraversalExpr); ok {
		return model.PathOf(e.Traversal)
	}
	return nil
}

// rootAndName returns the first two steps of a reference, such as "var" and "region". Both are "" for a shorter one.
func rootAndName(path model.Path) (root, name string) {
	if len(path) < 2 {
		return "", ""
	}
	return fmt.Sprint(path[0]), fmt.Sprint(path[1])
}

// items indexes an object's items by key. Of two with one key, the last counts. The object may be nil.
func (c *Code) items(object *hclsyntax.ObjectConsExpr, scope *eval.Scope) map[string]hclsyntax.ObjectConsItem {
	if object == nil {
		return nil
	}
	items := make(map[string]hclsyntax.ObjectConsItem, len(object.Items))
	for _, item := range object.Items {
		if key, ok := c.eval.Key(item.KeyExpr, scope); ok {
			items[key] = item
		}
	}
	return items
}

func itemRange(item hclsyntax.ObjectConsItem) hcl.Range {
	return hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
}

// child returns the part of a literal object or list at one step, or nil.
func (c *Code) child(expr hclsyntax.Expression, step any, scope *eval.Scope) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range slices.Backward(e.Items) {
			if key, ok := c.eval.Key(item.KeyExpr, scope); ok && key == step {
				return item.ValueExpr
			}
		}
	case *hclsyntax.TupleConsExpr:
		if i, ok := step.(int); ok && i < len(e.Exprs) {
			return e.Exprs[i]
		}
	}
	return nil
}

// withoutSpaces drops the spaces that do not tell two expressions apart.
func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// mention is one reference in the code.
type mention struct {
	hcl.Traversal
	path model.Path
	// in is the top-level block that holds it.
	in *hclsyntax.Block
}

// symbol is the first two steps of a reference, such as var.region or oci_core_vcn.hub.
type symbol struct{ root, name any }

func symbolOf(reference model.Path) symbol { return symbol{reference[0], reference[1]} }

// mentions returns the references in a module, by their symbol, apart
// from those of the blocks that only speak of addresses.
func mentions(module *lang.Module) map[symbol][]mention {
	found := map[symbol][]mention{}
	for _, name := range sortedKeys(module.Files) {
		for _, block := range module.Files[name].Body.Blocks {
			if block.Type == "moved" || block.Type == "removed" || block.Type == "import" {
				continue
			}
			_ = hclsyntax.VisitAll(block, func(node hclsyntax.Node) hcl.Diagnostics {
				if e, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && len(e.Traversal) > 1 {
					path := model.PathOf(e.Traversal)
					key := symbolOf(path)
					found[key] = append(found[key], mention{e.Traversal, path, block})
				}
				return nil
			})
		}
	}
	// The attributes of a body are visited in no set order.
	for _, all := range found {
		slices.SortStableFunc(all, func(a, b mention) int {
			x, y := a.SourceRange(), b.SourceRange()
			return cmp.Or(cmp.Compare(x.Filename, y.Filename), x.Start.Byte-y.Start.Byte)
		})
	}
	return found
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
)

// Moved returns the address that the moved blocks of every module give an entry of state.
func (r *Run) Moved(addr model.Address) model.Address {
	// Terraform refuses a cycle, so no chain is longer than this in code that plans.
	for range MaxDepth {
		next := r.movedOnce(addr)
		if next == addr {
			break
		}
		addr = next
	}
	return addr
}

func (r *Run) movedOnce(addr model.Address) model.Address {
	if !r.Code.hasMoves {
		return addr
	}
	text, prefix := addr.String(), ""
	calls := addr.Calls()
	for m := r.Code.Root; m != nil; calls = calls[1:] {
		for _, block := range m.Others {
			if moved, applies := moveBy(block, strings.TrimPrefix(text, prefix)); applies {
				if to, err := model.ParseAddress(prefix + moved); err == nil {
					return to
				}
			}
		}
		if len(calls) == 0 {
			break
		}
		prefix += "module." + calls[0].Name + KeyText(calls[0].Key) + "."
		m = m.Children[calls[0].Name]
	}
	return addr
}

// moveBy applies a block to an address within the block's module.
func moveBy(block *hclsyntax.Block, address string) (moved string, applies bool) {
	attrs := block.Body.Attributes
	if block.Type != "moved" || attrs["from"] == nil || attrs["to"] == nil {
		return "", false
	}
	from := addressIn(attrs["from"].Expr)
	to := addressIn(attrs["to"].Expr)
	rest, matches := strings.CutPrefix(address, from)
	// With a key on either side, the block is about one instance.
	wholeBlock := !strings.HasSuffix(from, "]") && !strings.HasSuffix(to, "]")
	endsAtStep := rest == "" || rest[0] == '.' || rest[0] == '[' && wholeBlock
	return to + rest, from != "" && matches && endsAtStep
}

// addressIn spells the address of a resource or a module as Terraform prints it, or is "".
func addressIn(expr hcl.Expression) string {
	steps, _ := hcl.AbsTraversalForExpr(expr)
	return Spell(steps)
}

// Spell writes a traversal as Terraform prints an address.
func Spell(steps hcl.Traversal) string {
	var b strings.Builder
	for i, step := range model.PathOf(steps) {
		if _, isKey := steps[i].(hcl.TraverseIndex); isKey {
			b.WriteString(KeyText(step))
		} else {
			b.WriteString("." + model.Path{step}.String())
		}
	}
	return strings.TrimPrefix(strings.TrimPrefix(b.String(), "."), "resource.")
}

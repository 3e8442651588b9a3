package hclgen

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// move is a moved block.
type move struct {
	block    *hclsyntax.Block
	from, to model.Address
}

// movedBlocks returns the moved blocks that name resources, by their source.
func (c *Code) movedBlocks() map[model.Address]move {
	moves := map[model.Address]move{}
	for _, block := range c.module.Others {
		if block.Type != "moved" {
			continue
		}
		from, fromOK := lang.AddressIn(block.Body.Attributes["from"])
		if to, toOK := lang.AddressIn(block.Body.Attributes["to"]); fromOK && toOK {
			moves[from] = move{block, from, to}
		}
	}
	return moves
}

func (c *Code) followMoves(known *model.Estate) (map[model.Address]model.Address, error) {
	addresses := make([]model.Address, len(known.Resources))
	for i, r := range known.Resources {
		addresses[i] = r.Address
	}
	return c.Follow(addresses)
}

// Follow takes each address that a moved block names to the end of its chain
// of moves, and makes the moves that Terraform implies.
func (c *Code) Follow(addresses []model.Address) (map[model.Address]model.Address, error) {
	blocks, moves := c.movedBlocks(), map[model.Address]model.Address{}
	named := map[model.Address]bool{}
	for _, m := range blocks {
		named[m.from.Block()], named[m.to.Block()] = true, true
	}
	for _, start := range addresses {
		addr := start
		for steps := 0; ; steps++ {
			m, ok := blocks[addr]
			if !ok {
				// Where neither end has a key, every instance moves and keeps its own.
				if m, ok = blocks[addr.Block()]; !ok || m.to.Key != nil {
					break
				}
				m.to.Key = addr.Key
			}
			if steps > len(blocks) {
				return nil, fmt.Errorf("%s: the moved blocks take %s round in a circle: remove one", lang.Location(m.block.TypeRange), start)
			}
			addr = m.to
		}
		if addr == start && !named[start.Block()] {
			addr = c.impliedMove(start)
		}
		if addr != start {
			moves[start] = addr
		}
	}
	return moves, nil
}

// impliedMove is what Terraform does unasked when a block gains or loses count.
func (c *Code) impliedMove(addr model.Address) model.Address {
	if addr.Key != nil && addr.Key != 0 {
		return addr
	}
	block := c.module.Resources[addr.Block().String()]
	if block == nil || block.Body.Attributes["for_each"] != nil {
		return addr
	}
	if addr.Key = nil; block.Body.Attributes["count"] != nil {
		addr.Key = 0
	}
	return addr
}

// Released returns the resource blocks that a removed block takes out of state
// and leaves in the cloud.
func (c *Code) Released() map[model.Address]bool {
	released := map[model.Address]bool{}
	for _, block := range c.module.Others {
		from, ok := lang.AddressIn(block.Body.Attributes["from"])
		if block.Type != "removed" || !ok {
			continue
		}
		for _, lifecycle := range block.Body.Blocks {
			if destroy := lifecycle.Body.Attributes["destroy"]; destroy != nil {
				value, _ := destroy.Expr.Value(nil) // Terraform takes only a literal here
				released[from] = value.RawEquals(cty.False)
			}
		}
	}
	return released
}

// Import is an import block.
type Import struct {
	File string
	// ID is "" where it is not known.
	ID string
}

// Imports returns the import blocks by their target.
func (c *Code) Imports() map[model.Address]Import {
	imports := map[model.Address]Import{}
	for _, block := range c.module.Others {
		to, ok := lang.AddressIn(block.Body.Attributes["to"])
		id := block.Body.Attributes["id"]
		if block.Type != "import" || !ok || id == nil {
			continue
		}
		found := Import{File: block.TypeRange.Filename}
		switch v, _ := c.eval.Value(id.Expr, nil); v := v.(type) {
		case string:
			found.ID = v
		case model.Input:
			found.ID = v.Value
		}
		imports[to] = found
	}
	return imports
}

// Lacks reports whether the code is sure to have no OCI resource at an address.
func (c *Code) Lacks(addr model.Address) bool {
	if block := c.blocks[addr.Block()]; block != nil {
		return !block.unexpanded && c.instances[addr] == nil
	}
	return addr.Module == "" && len(c.module.Unread) == 0
}

func movedText(from, to model.Address) string {
	var out lines
	out.attr("from", from.String())
	out.attr("to", to.String())
	return "moved " + out.braces()
}

// Retired returns the addresses that moved and removed blocks take objects from.
// Terraform would move or forget a new object there too, or refuse the code.
func (c *Code) Retired() (retired []model.Address) {
	for _, block := range c.module.Others {
		from, ok := lang.AddressIn(block.Body.Attributes["from"])
		if ok && (block.Type == "moved" || block.Type == "removed") {
			retired = append(retired, from)
		}
	}
	return retired
}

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
	blocks := c.movedBlocks()
	named := map[model.Address]bool{}
	for _, m := range blocks {
		named[m.from.Block()] = true
		named[m.to.Block()] = true
	}
	moves := map[model.Address]model.Address{}
	for _, start := range addresses {
		end, err := endOfMoves(blocks, start)
		if err != nil {
			return nil, err
		}
		if end == start && !named[start.Block()] {
			end = c.impliedMove(start)
		}
		if end != start {
			moves[start] = end
		}
	}
	return moves, nil
}

func endOfMoves(blocks map[model.Address]move, start model.Address) (model.Address, error) {
	addr := start
	for steps := 0; ; steps++ {
		m, moves := nextMove(blocks, addr)
		if !moves {
			return addr, nil
		}
		if steps > len(blocks) {
			return addr, fmt.Errorf("%s: the moved blocks take %s round in a circle: remove one",
				lang.Location(m.block.TypeRange), start)
		}
		addr = m.to
	}
}

func nextMove(blocks map[model.Address]move, addr model.Address) (move, bool) {
	if m, ok := blocks[addr]; ok {
		return m, true
	}
	// Where neither end has a key, every instance moves and keeps its own.
	m, ok := blocks[addr.Block()]
	if !ok || m.to.Key != nil {
		return move{}, false
	}
	m.to.Key = addr.Key
	return m, true
}

// impliedMove is what Terraform does without a moved block when a block gains or loses count.
func (c *Code) impliedMove(addr model.Address) model.Address {
	if addr.Key != nil && addr.Key != 0 {
		return addr
	}
	block := c.module.Resources[addr.Block().String()]
	if block == nil || block.Body.Attributes["for_each"] != nil {
		return addr
	}
	addr.Key = nil
	if block.Body.Attributes["count"] != nil {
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

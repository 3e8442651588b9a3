package inputs

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/plan"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// The provider treats some spellings as equal that its schema does not mention, and some code
// is beyond the evaluator. A plan of just those parts has the last word.

// Doubts is what only a plan can settle.
type Doubts struct {
	// Pending are the addresses whose code seems to have edits that are not applied.
	Pending []string
	// Unsure are the addresses that could not be compared.
	Unsure []string
	// Whole names what no -target can pick: outputs, other providers' data sources, and files.
	Whole []string
}

// Names lists all that is not compared.
func (d Doubts) Names() []string { return slices.Concat(d.Unsure, d.Whole) }

// Hear drops the pending edits that a plan does not show. The plan must cover all of the doubts.
func (c *Comparison) Hear(planned *tfjson.Plan) {
	c.planned = plan.ByAddress(planned)
	for _, r := range c.resources {
		change := c.planned[r.addr]
		r.pending = slices.DeleteFunc(r.pending, func(a merge.Attribute) bool {
			return !changes(change, r.block, a.Path[:1])
		})
	}
}

// HasPending reports whether there is anything that a plan could show to be no edit after all.
func (c *Comparison) HasPending() bool {
	return slices.ContainsFunc(c.resources, func(r *resource) bool { return len(r.pending) > 0 })
}

// changes reports whether a plan's entry, which may be nil, changes an argument.
func changes(change *tfjson.ResourceChange, block *schema.Block, argument model.Path) bool {
	if plan.ActionOf(change) == plan.NoOp {
		return false
	}
	before, after := plan.Objects(change)
	// A resource that is to be bound is only created in that plan.
	return before == nil || !block.At(argument).Equal(argument.Get(before), argument.Get(after))
}

// Doubts lists what the comparison leaves to a plan.
func (c *Comparison) Doubts() (d Doubts) {
	d.Unsure = slices.Clone(c.unexpanded)
	for _, r := range c.resources {
		if r.stateResource == nil || r.found.Live != nil || c.isLeftToResync(r.addr) {
			continue
		}
		if r.unsure && r.cloud != nil {
			d.Unsure = append(d.Unsure, r.addr.String())
		}
		if len(r.pending) > 0 {
			d.Pending = append(d.Pending, r.addr.String())
		}
	}
	d.Unsure = append(d.Unsure, c.ofOtherProviders()...)
	d.Whole = slices.Concat(c.Code.Unread, c.outputsInDoubt())
	for _, addr := range model.SortedAddresses(c.world.foreign) {
		d.Whole = append(d.Whole, addr.String())
	}
	return d
}

// ofOtherProviders names the blocks of other providers that have an instance in the code or in state.
func (c *Comparison) ofOtherProviders() []string {
	blocks := map[string]bool{}
	sites, _ := c.run.Instances()
	addresses := model.SortedAddresses(c.stored)
	for _, site := range sites {
		addresses = append(addresses, site.Address())
	}
	for _, addr := range addresses {
		if !state.IsOCI(addr) && c.covers(addr) {
			blocks[addr.Block().String()] = true
		}
	}
	return slices.Sorted(maps.Keys(blocks))
}

// outputsInDoubt names the outputs that state does not plainly have as the code gives them.
func (c *Comparison) outputsInDoubt() (names []string) {
	stored := c.State.Outputs()
	for _, name := range slices.Sorted(maps.Keys(c.Code.Root.Outputs)) {
		value := model.Revealed(eval.Plain(c.run.Root.Output(model.Path{name})))
		if model.Holds(value, nil, model.IsOpaque) || !(*schema.Field)(nil).Equal(value, stored[name]) {
			names = append(names, "output."+name)
		}
		delete(stored, name)
	}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		names = append(names, "output."+name)
	}
	return names
}

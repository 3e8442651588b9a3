package generate

import (
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// Replacement is a resource that the next apply would destroy and create again.
type Replacement struct {
	Address model.Address `json:"address"`
	// Arguments are those whose edits force it.
	Arguments []string `json:"arguments"`
}

// Replacements finds the edits that force one. The cloud holds the resources as last agreed, at the plan's addresses.
// An edit that takes an earlier one back replaces nothing.
func (p *Plan) Replacements(schemas schema.Source, cloud *model.Estate) []Replacement {
	found := []Replacement{}
	if len(p.Changes) == 0 {
		return found
	}
	live := cloud.ByAddress()
	code := p.Code.Code.Estate.ByAddress()
	for _, change := range p.Changes {
		r := code[change.Address]
		block := schemas(change.Address.Type)
		if change.Kind != merge.Changed || r == nil || block == nil {
			continue
		}
		pending := change.Attributes
		if old := live[change.Address]; old != nil {
			pending = merge.Edits(block, old.Config, r, nil)
		}
		var arguments []string
		for _, edit := range pending {
			isNew := slices.ContainsFunc(change.Attributes, func(a merge.Attribute) bool {
				return a.Path.Overlaps(edit.Path)
			})
			if isNew && !r.Ignores(edit.Path) && forces(block, r.Address.Type, edit) {
				arguments = append(arguments, edit.Path.Pattern())
			}
		}
		if arguments != nil {
			slices.Sort(arguments)
			found = append(found, Replacement{Address: change.Address, Arguments: slices.Compact(arguments)})
		}
	}
	return found
}

// forces also looks into a block or a map that comes or goes as a whole.
func forces(block *schema.Block, resourceType string, edit merge.Attribute) bool {
	forced := merge.Replaces(block, resourceType, edit.Path)
	for _, v := range []any{edit.Old, edit.New} {
		at := edit.Path
		// An element of a set has the set's path.
		if _, isElement := v.(model.Object); isElement && block.At(at).Is(schema.Set) {
			at = at.With(0)
		}
		model.Walk(v, func(inner model.Path, leaf any) {
			forced = forced || leaf != nil && merge.Replaces(block, resourceType, at.With(inner...))
		})
	}
	return forced
}

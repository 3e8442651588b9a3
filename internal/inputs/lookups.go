package inputs

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// Code that looks an object up by its name breaks when the console renames that, so each lookup must follow.

// rename is a change of an object's name that a sync takes into the code.
type rename struct {
	addr                    model.Address
	attribute, id, from, to string
}

func (d *decider) renames(goals []origin.Goal) (renames []rename) {
	for _, r := range d.resources {
		for _, attribute := range []string{"display_name", "name"} {
			isGoal := func(g origin.Goal) bool { return g.Address == r.addr && g.Want[attribute] == r.after[attribute] }
			if r.stateResource != nil && touches(r.taken, model.Path{attribute}) && slices.ContainsFunc(goals, isGoal) {
				renames = append(renames, rename{
					addr:      r.addr,
					attribute: attribute,
					id:        model.Text(r.entry.Attributes, "id"),
					from:      model.Text(r.before, attribute),
					to:        model.Text(r.after, attribute),
				})
			}
		}
	}
	return renames
}

// wasFoundIn reports whether the result that state has of a data source holds the renamed object.
func (n rename) wasFoundIn(result model.Object) (found bool) {
	model.Walk(result, func(at model.Path, leaf any) {
		if last := len(at) - 1; leaf == n.id && at[last] == "id" {
			found = found || at[:last].With(n.attribute).Get(result) == n.from
		}
	})
	return found
}

// addLookups gives a goal to each data source that asks for an old name. It returns whose name that is.
func (d *decider) addLookups(task *origin.Task) map[model.Address]model.Address {
	owners := map[model.Address]model.Address{}
	renames := d.renames(task.Goals)
	for _, addr := range model.SortedAddresses(d.data) {
		site, declared := d.run.Site(addr)
		if len(renames) == 0 || !declared || !site.Exists() || d.world.dataSchemas[addr.Type] == nil {
			continue
		}
		goal := origin.Goal{Address: addr, Want: site.Config()}
		for _, n := range renames {
			if n.wasFoundIn(d.data[addr].Attributes) && n.rewrite(site, &goal) {
				owners[addr] = n.addr
			}
		}
		if len(goal.Paths) > 0 {
			task.Goals = append(task.Goals, goal)
		}
	}
	task.Schemas = func(blockType string) *schema.Block {
		if block := d.world.dataSchemas[blockType]; block != nil {
			return block
		}
		return d.SchemaOf(blockType)
	}
	return owners
}

// rewrite puts the new name wherever a data source's arguments have the old, and reports whether they do.
func (n rename) rewrite(site eval.Site, goal *origin.Goal) (asks bool) {
	model.Walk(site.Config(), func(at model.Path, leaf any) {
		if leaf == n.from {
			goal.Want = at.Set(goal.Want, n.to)
			goal.Paths = append(goal.Paths, at)
			asks = true
		}
	})
	return asks
}

// creditLookups counts the edits of each lookup as those of the renamed resource, so that a plan judges them together.
func (d *decider) creditLookups(owners map[model.Address]model.Address) {
	for lookup, owner := range owners {
		outcome := d.followed.Outcomes[owner]
		outcome.Locations = append(outcome.Locations, d.followed.Outcomes[lookup].Locations...)
		slices.Sort(outcome.Locations)
	}
}

// Package generate decides how the edits in a workbook become code. It does no I/O.
package generate

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// Plan is what a workbook's edits do to a folder. Its addresses are the final ones.
type Plan struct {
	// After is the estate that the code is to say, and Code what the editor makes of that.
	After *model.Estate
	Code  *hclgen.Edited
	// Workbook is what the workbook is to show. Base is what it agrees with the
	// code on: an edit that was refused or in conflict is not in it, and so is
	// found again.
	Workbook, Base *model.Estate
	// Moves are the addresses that the layout changes, as hclgen.Place gives them.
	Moves map[model.Address]model.Address
	// Changes are the edits that were taken, and the conflicts.
	Changes []merge.Change
}

// Same reports whether reading a workbook left its base as it was.
func Same(base, book *model.Estate) bool {
	return slices.EqualFunc(base.Resources, book.Resources, func(a, b *model.Resource) bool {
		return a.Address == b.Address && reflect.DeepEqual(a.Config, b.Config)
	})
}

// Alike reports whether a workbook that was read without a base says what a base does.
func Alike(schemas schema.Source, base, book *model.Estate) bool {
	plain := map[model.Address]model.Address{}
	for _, r := range base.Resources {
		plain[r.Address] = plainAddress(r.Address)
	}
	base = base.Renamed(plain)
	book = WithValues(book, base.Variables)
	return slices.EqualFunc(base.Resources, book.Resources, func(a, b *model.Resource) bool {
		return a.Address == b.Address && schemas(a.Address.Type).AsField().Equal(a.Config, b.Config)
	})
}

// Start returns the estate of a new folder, at its final addresses.
func Start(book *model.Estate, opts hclgen.Options) *model.Estate {
	return withRegions(book.Renamed(hclgen.Place(opts.Layout, book)))
}

// withRegions gives each region's variable its value.
func withRegions(estate *model.Estate) *model.Estate {
	e := new(*estate)
	e.Variables = maps.Clone(e.Variables)
	regions := e.Regions
	if len(regions) == 0 {
		// The first row will name it.
		regions = []string{""}
	}
	for _, region := range regions {
		e.Variables[hclgen.RegionInput(e, region)] = model.Variable{
			Description: "Identifier of a region",
			Value:       region,
			Kind:        model.KindRegion,
		}
	}
	return e
}

// Unset lists the variables that have no value, each with its description.
func Unset(e *model.Estate) []string {
	used := map[string]bool{model.TenancyInput: true}
	for _, r := range e.Resources {
		model.Walk(r.Config, func(_ model.Path, leaf any) {
			if in, ok := leaf.(model.Input); ok {
				used[in.Name] = true
			}
		})
	}
	var unset []string
	for _, name := range slices.Sorted(maps.Keys(used)) {
		if v := e.Variables[name]; v.Value == "" {
			unset = append(unset, name+": "+v.Description)
		}
	}
	return unset
}

// Decide merges a workbook into the code. Base is what the workbook was read against.
func Decide(schemas schema.Source, base, book *model.Estate, code *hclgen.Code) (*Plan, error) {
	moves := freeLabels(base, book, code)
	maps.Copy(moves, code.Moves)
	base = WithValues(base.Renamed(code.Moves), code.Estate.Variables)
	book = WithValues(book.Renamed(moves), code.Estate.Variables)

	merged := merge.MergeEstates(schemas, base, book, code.Estate, merge.Options{})
	after := withSecrets(merged.Estate, book)
	if len(code.Estate.Regions) == 0 {
		after = withRegions(after)
	}
	placed := code.Place(after)
	edited, err := code.Edit(after.Renamed(placed), placed)
	if err != nil {
		return nil, err
	}
	plan := &Plan{
		After:    after.Renamed(placed),
		Code:     edited,
		Workbook: book.Renamed(placed),
		Moves:    placed,
		Base:     withoutRefused(merged.Base.Renamed(placed), base.Renamed(placed), edited.Refused),
	}
	for _, c := range merged.Changes {
		c.Address = cmp.Or(placed[c.Address], c.Address)
		if c.Kind != merge.Pending {
			plan.Changes = append(plan.Changes, c)
		}
	}
	return plan, nil
}

// freeLabels renames the workbook's new resources whose labels the code has given to others.
func freeLabels(base, book *model.Estate, code *hclgen.Code) map[model.Address]model.Address {
	inCode := map[model.Address]bool{}
	for _, r := range code.Estate.Resources {
		inCode[plainAddress(r.Address)] = true
	}
	taken := maps.Clone(inCode)
	for _, r := range book.Resources {
		taken[plainAddress(r.Address)] = true
	}
	known := base.ByAddress()
	moves := map[model.Address]model.Address{}
	for _, r := range book.Resources {
		withLabel := func(label string) model.Address { return model.Address{Type: r.Address.Type, Name: label} }
		if known[r.Address] != nil || !inCode[withLabel(r.Address.Name)] {
			continue
		}
		isTaken := func(label string) bool { return taken[withLabel(label)] }
		free := withLabel(model.Labels([]model.Wish{{Name: r.Address.Name}}, isTaken)[0])
		moves[r.Address] = free
		taken[free] = true
	}
	return moves
}

// plainAddress is type.label, whichever module or map the layout puts the resource in.
func plainAddress(addr model.Address) model.Address {
	return model.Address{Type: addr.Type, Name: addr.Label()}
}

// WithValues gives an estate's inputs the values that the user has set since it
// was stored, so that setting a variable does not count as an edit of its users.
func WithValues(e *model.Estate, variables map[string]model.Variable) *model.Estate {
	out := *e
	out.Variables = maps.Clone(e.Variables)
	out.Resources = make([]*model.Resource, len(e.Resources))
	for name, v := range out.Variables {
		if now, ok := variables[name]; ok {
			v.Value = now.Value
			out.Variables[name] = v
		}
	}
	for i, r := range e.Resources {
		updated := *r
		updated.Config, _ = model.MapParts(r.Config, func(_ model.Path, leaf any) any {
			if in, ok := leaf.(model.Input); ok {
				return model.Input{Name: in.Name, Value: cmp.Or(out.Variables[in.Name].Value, in.Value)}
			}
			return leaf
		}).(model.Object)
		out.Resources[i] = &updated
	}
	return &out
}

// withSecrets adds the passwords that were typed into the workbook. The merge
// cannot see them, since all secrets are alike to it.
func withSecrets(e, book *model.Estate) *model.Estate {
	out := *e
	typed := book.ByAddress()
	out.Resources = slices.Clone(e.Resources)
	for i, r := range out.Resources {
		if typed[r.Address] == nil {
			continue
		}
		model.Walk(typed[r.Address].Config, func(at model.Path, leaf any) {
			if secret, ok := leaf.(model.Secret); ok && secret.Value != "" {
				updated := *out.Resources[i]
				old, _ := at.Get(updated.Config).(model.Secret)
				updated.Config = at.Set(updated.Config, model.Secret{Name: old.Name, Value: secret.Value})
				out.Resources[i] = &updated
			}
		})
	}
	return &out
}

// withoutRefused takes back from the next base the edits that the code did not get.
func withoutRefused(next, base *model.Estate, refused []hclgen.Refusal) *model.Estate {
	resources := next.ByAddress()
	old := base.ByAddress()
	for _, refusal := range refused {
		was := old[refusal.Address]
		now := resources[refusal.Address]
		switch {
		case was == nil:
		case now == nil:
			resources[refusal.Address] = was
			next.Resources = append(next.Resources, was)
		case len(refusal.Path) == 0:
			now.Config = was.Config
		default:
			// The whole attribute, since an index into the code's list may mean another element here.
			now.Config = refusal.Path[:1].Set(now.Config, refusal.Path[:1].Get(was.Config))
		}
	}
	next.Sort()
	return next
}

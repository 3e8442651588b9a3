package hclgen

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// decide works out the estate that the code is to hold: after, with the code's own
// values wherever they mean the same, and with what must stay. It returns the
// secrets by name.
func (ed *editor) decide(after *model.Estate) (map[string]string, error) {
	ed.before = ed.Estate.ByAddress()
	if len(ed.moves) > 0 {
		ed.before = ed.Estate.Renamed(ed.moves).ByAddress()
	}
	ed.inputs = maps.Clone(ed.Estate.Variables)
	for name, v := range usedInputs(after) {
		if _, ok := ed.inputs[name]; !ok {
			ed.inputs[name] = v
		}
	}
	for name, v := range after.Variables {
		v.Value = cmp.Or(v.Value, ed.inputs[name].Value)
		ed.inputs[name] = v
	}

	want := &model.Estate{Regions: after.Regions, HomeRegion: after.HomeRegion, Variables: ed.inputs}
	for _, r := range after.Resources {
		decided, err := ed.decideResource(r)
		if err != nil {
			return nil, err
		}
		want.Resources = append(want.Resources, decided)
	}
	if err := ed.keepNeeded(want); err != nil {
		return nil, err
	}
	want.Sort()
	want, secrets := nameSecrets(want)
	ed.want = want
	ed.wanted = want.ByAddress()
	return secrets, nil
}

func (ed *editor) decideResource(r *model.Resource) (*model.Resource, error) {
	old := ed.before[r.Address]
	if old != nil && r.Region != "" && old.Region != "" && r.Region != old.Region {
		at := ed.Locate(ed.instanceBefore(r.Address).Address, nil)
		return nil, fmt.Errorf("%s: %s is in %s, but its provider is for %s", at, r.Address, r.Region, old.Region)
	}
	if old != nil && reflect.DeepEqual(old.Config, r.Config) {
		return r, nil
	}
	b, err := ed.opts.schemaOf(r.Address)
	if err != nil {
		return nil, err
	}
	decided := *r
	changes := r.Config
	if old != nil {
		decided.Config, changes = ed.decideConfig(b, old, r.Config)
	}
	if err := checkArguments(b, changes, nil); err != nil {
		return nil, fmt.Errorf("%s: %w", r.Address, err)
	}
	if old == nil || len(changes) > 0 {
		ed.changed[r.Address] = true
	}
	return &decided, nil
}

// decideConfig returns the arguments that a resource of the code is to have, and those of them that change.
func (ed *editor) decideConfig(b *schema.Block, old *model.Resource, after model.Object) (all, changes model.Object) {
	all = keepEquivalentFields(b.AsField(), fields(ed.withInputValues(old.Config)), fields(ed.withInputValues(after)))
	changes = model.Object{}
	for _, name := range differing(old.Config, all) {
		switch isProtected := ed.protected.arguments[model.Ref{To: old.Address, Attr: name}]; {
		case !isProtected:
			changes[name] = all[name]
		case old.Config[name] == nil:
			delete(all, name)
		default:
			all[name] = old.Config[name]
		}
	}
	return all, changes
}

// keepNeeded adds the code's resources that must stay although after lacks
// them: hand-written ones, and whatever a resource that stays refers to.
func (ed *editor) keepNeeded(want *model.Estate) error {
	present := want.ByAddress()
	keep := func(addr model.Address) {
		if present[addr] == nil {
			present[addr] = ed.before[addr]
			want.Resources = append(want.Resources, ed.before[addr])
		}
	}
	for _, addr := range ed.Handwritten {
		keep(ed.addressAfter(addr))
	}
	for addr := range ed.before {
		if ed.protected.symbols[reference(addr).String()] {
			keep(addr)
		}
	}
	want.Sort()
	// The list grows on the way, since what is kept may refer to more.
	for i := 0; i < len(want.Resources); i++ {
		r := want.Resources[i]
		for _, to := range r.References() {
			if present[to] != nil || ed.before[to] == nil && !ed.changed[r.Address] || ed.isForeign(to) {
				continue
			}
			if ed.before[to] == nil {
				return fmt.Errorf("%s refers to %s, which is not in the code", r.Address, to)
			}
			ed.protected.keepResource(Refusal{Address: to, Location: ed.locateReference(r, to), Why: stillReferredTo})
			keep(to)
		}
	}
	return nil
}

// isForeign reports whether an address is that of another provider's resource.
func (ed *editor) isForeign(addr model.Address) bool {
	return ed.blocks[addr.Block()] == nil && ed.module.Resources[addr.Block().String()] != nil
}

func (ed *editor) locateReference(from *model.Resource, to model.Address) string {
	in := ed.instanceBefore(from.Address)
	if in == nil {
		return ed.Locate(ed.instanceBefore(to).Address, nil)
	}
	var paths []model.Path
	model.Walk(from.Config, func(at model.Path, leaf any) {
		if ref, ok := leaf.(model.Ref); ok && ref.To == to {
			paths = append(paths, at)
		}
	})
	return ed.Locate(in.Address, slices.MinFunc(paths, comparePaths))
}

// withInputValues gives each Input the value that its variable is to have.
func (ed *editor) withInputValues(v any) any {
	return model.MapParts(v, func(_ model.Path, leaf any) any {
		if in, ok := leaf.(model.Input); ok {
			return model.Input{Name: in.Name, Value: ed.inputs[in.Name].Value}
		}
		return leaf
	})
}

// writtenAlike reports whether two values have one expression, whatever their variables and secrets hold.
func writtenAlike(a, b any) bool {
	return reflect.DeepEqual(a, b) || reflect.DeepEqual(model.AsWritten(a), model.AsWritten(b))
}

// differing returns the keys whose values are written differently, sorted.
func differing(a, b model.Object) []string {
	both := model.Object{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return slices.DeleteFunc(sortedKeys(both), func(key string) bool { return writtenAlike(a[key], b[key]) })
}

// keepEquivalent returns after, made of the parts of before that mean the same, and
// with the elements of a set in before's order.
func keepEquivalent(f *schema.Field, before, after any) any {
	old, wasSecret := before.(model.Secret)
	if secret, ok := after.(model.Secret); ok && wasSecret {
		if old.Name == ownSecret && secret.Name == "" && secret.Value != "" {
			// The user's literal is out of date, and its successor goes to the secrets file.
			return secret
		}
		if old.Name != ownSecret {
			old.Value = cmp.Or(secret.Value, old.Value)
		}
		return old
	}
	oldObject, wasObject := before.(model.Object)
	oldList, wasList := before.([]any)
	if object, ok := after.(model.Object); ok && wasObject {
		return keepEquivalentFields(f, oldObject, object)
	}
	if list, ok := after.([]any); ok && wasList {
		return keepEquivalentElements(f, oldList, list)
	}
	if f.Equal(before, after) && (before != nil || !clearsComputed(f, after)) {
		return before
	}
	return after
}

// clearsComputed reports whether a value is the {} or [] that empties an argument
// which the provider would leave alone if it were omitted.
func clearsComputed(f *schema.Field, v any) bool {
	return f != nil && f.Optional && f.Computed && !f.IsBlock && f.Elem != nil && v != nil && model.IsEmpty(v)
}

func keepEquivalentFields(f *schema.Field, before, after model.Object) model.Object {
	out := model.Object{}
	for _, side := range []model.Object{before, after} {
		for key := range side {
			if _, done := out[key]; done {
				continue
			}
			// A key that comes or goes is a change to a map, even with an empty value.
			if f.Is(schema.Map) && (before[key] == nil || after[key] == nil) {
				out[key] = after[key]
			} else {
				out[key] = keepEquivalent(f.Step(key), before[key], after[key])
			}
		}
	}
	maps.DeleteFunc(out, func(_ string, v any) bool { return v == nil })
	return out
}

func keepEquivalentElements(f *schema.Field, before, after []any) []any {
	inNewOrder := slices.Clone(after)
	inOldOrder := []any{}
	paired := map[int]bool{}
	for i, j := range merge.Align(f, before, after) {
		if j >= 0 {
			inNewOrder[j] = keepEquivalent(f.Step(j), before[i], after[j])
			inOldOrder = append(inOldOrder, inNewOrder[j])
			paired[j] = true
		}
	}
	if !f.Is(schema.Set) {
		return inNewOrder
	}
	for j, e := range after {
		if !paired[j] {
			inOldOrder = append(inOldOrder, e)
		}
	}
	return inOldOrder
}

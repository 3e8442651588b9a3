package hclgen

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// verify compares the edited code with what was wanted. An argument that has
// another value is protected, so that the next round leaves it alone.
func (ed *editor) verify(result *Code) error {
	if got := len(result.instances); got != len(ed.wanted) {
		return unsafeEdit(fmt.Errorf("it would declare %d resources and not %d", got, len(ed.wanted)))
	}
	for name, v := range result.Estate.Variables {
		if want := ed.inputs[name].Value; want != "" && v.Value != want {
			return unsafeEdit(fmt.Errorf("var.%s would not be %q: set it in %s", name, want, InputsFile))
		}
	}
	refused := map[model.Ref]bool{}
	for _, r := range ed.refused {
		refused[r.argument()] = true
	}
	for _, want := range ed.want.Resources {
		got := result.instances[want.Address]
		if got == nil {
			return unsafeEdit(fmt.Errorf("it would lack %s", want.Address))
		}
		if reflect.DeepEqual(got.Config, want.Config) {
			continue
		}
		for _, name := range differing(got.Config, want.Config) {
			if refused[model.Ref{To: want.Address, Attr: name}] || ed.sameArgument(got.Resource, want, name) {
				continue
			}
			if err := ed.refuseWrongValue(want, name, result); err != nil {
				return err
			}
		}
	}
	return nil
}

// sameArgument reports whether an argument means the same in two versions of a resource.
func (ed *editor) sameArgument(a, b *model.Resource, name string) bool {
	var f *schema.Field
	if block := ed.opts.Schema(a.Address.Type); block != nil {
		f = block.Fields[name]
	}
	// The text of a user's expression does not count, since a move rewrites the references in it.
	withoutSource := func(_ model.Path, leaf any) any {
		if _, ok := leaf.(model.Opaque); ok {
			return model.Opaque{}
		}
		return leaf
	}
	valueIn := func(r *model.Resource) any { return model.Map(ed.withInputValues(r.Config[name]), withoutSource) }
	return f.Equal(valueIn(a), valueIn(b))
}

// refuseWrongValue finds the edit to give up when an argument of the edited code lacks the wanted value.
func (ed *editor) refuseWrongValue(r *model.Resource, name string, result *Code) error {
	at := model.Path{name}
	old := ed.before[r.Address]
	if old == nil {
		const why = "the block's own expression gives it another value"
		ed.refused = append(ed.refused, Refusal{r.Address, at, result.Locate(r.Address, at), why})
		return nil
	}
	place := ed.Locate(ed.instanceBefore(r.Address).Address, at)
	if !writtenAlike(old.Config[name], r.Config[name]) {
		why := cmp.Or(ed.whyEachNotEditable(ed.instanceBefore(r.Address)),
			"the code's own expression would not give the new value: change it by hand")
		ed.protected.keepValue(Refusal{r.Address, at, place, why})
		return nil
	}
	// The argument was not to change, so it is computed from another that did.
	if ed.keepConsulted(place) {
		return nil
	}
	return unsafeEdit(fmt.Errorf("%s: %s of %s would change too: write its value there as it stands",
		place, name, r.Address))
}

// keepConsulted protects the changed arguments that users' expressions compute with, and reports whether there are any.
func (ed *editor) keepConsulted(place string) (found bool) {
	const why = "other values are computed from it: change it by hand"
	for ref := range ed.consulted {
		to := ed.addressAfter(ref.To)
		if ed.wanted[to] != nil && !writtenAlike(ed.before[to].Config[ref.Attr], ed.wanted[to].Config[ref.Attr]) {
			ed.protected.keepValue(Refusal{to, model.Path{ref.Attr}, place, why})
			found = true
		}
	}
	return found
}

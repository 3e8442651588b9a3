package origin

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// op says what is to happen to the part of a value at some path.
type op int

const (
	// opSet gives it the request's value, or unsets it for nil.
	opSet op = iota
	// opRemove takes it out of its collection.
	opRemove
	// opRename gives it the request's value as its key.
	opRename
	// opAppend adds the request's value to it as one more element.
	opAppend
	// opLocate changes nothing, and finds the entry in the user's files that it comes from.
	opLocate
)

// request is the edit that a walk carries from a resource's argument back to the inputs.
type request struct {
	op    op
	value any
	// key is for an element that joins a map.
	key string
	// copied is the text of the value to add, where it was copied from a sibling.
	copied *copied
	// hints are values to try where an input only has to be set, and keys that name the right parent.
	hints []any
	// declared is the type of the value, if a variable on the way says.
	declared cty.Type
	// flattened means that the collection to grow may lie inside others.
	flattened bool
	// inTable means that the walk has entered a table in which an input is looked up.
	inTable bool
}

// copied is an entry as it is written.
type copied struct {
	format datafile.Format
	text   string
	// keyed says that it was an item of a map.
	keyed bool
}

func (w request) to(op op, value any) request {
	return request{op: op, value: value, hints: w.hints, inTable: w.inTable}
}

// needsOriginal reports whether the request is about something that must be there already.
func (w request) needsOriginal() bool { return w.op != opAppend && (w.op != opSet || w.value == nil) }

// holdsIn reports whether the part of an expression at a path is as requested already.
func (w request) holdsIn(e eval.Env, expr hclsyntax.Expression, at model.Path) bool {
	if slices.ContainsFunc(at, isMember) {
		return w.op == opRemove && model.IsEmpty(open(e.Value(expr)))
	}
	v := e.ValueAt(expr, at)
	switch w.op {
	case opSet:
		return v != cty.NilVal && same(open(v), w.value)
	case opRemove:
		return v == cty.NilVal && e.Value(expr).IsKnown()
	case opAppend:
		elements, _ := eval.ElementsOf(v)
		return len(elements) > 0
	}
	return false
}

// candidate is one set of edits that may fulfil a request. Only evaluating the edited code tells.
type candidate struct {
	edits []datafile.Edit
	// entry is what opLocate has found.
	entry entry
	// cost grows with each step that a person would not take first.
	cost int
	// depth is how far inside an input the edit lies. A deeper one is more likely to be about one object.
	depth int
	// fills says that the edits only set what was not set.
	fills bool
}

// addCost adds to the cost of some candidates.
func addCost(candidates []candidate, by int) []candidate {
	for i := range candidates {
		candidates[i].cost += by
	}
	return candidates
}

func sortByCost(candidates []candidate) []candidate {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(a.cost-b.cost, b.depth-a.depth) })
	return candidates
}

// both returns the candidates that would do one thing and another, from the likeliest few of each.
func both(first, second []candidate) (candidates []candidate) {
	const few = 3
	for _, a := range sortByCost(first)[:min(few, len(first))] {
		for _, b := range sortByCost(second)[:min(few, len(second))] {
			candidates = append(candidates, candidate{
				edits: slices.Concat(a.edits, b.edits), cost: a.cost + b.cost, depth: a.depth,
			})
		}
	}
	return candidates
}

// member is a step that leads to the element of a set, which has no index.
type member struct{ value any }

func isMember(step any) bool {
	_, is := step.(*member)
	return is
}

// stepTo is the step that leads to an element.
func stepTo(element eval.Element) any {
	if element.Step == (eval.AnyStep{}) {
		return &member{open(element.Value)}
	}
	return element.Step
}

// indexIn finds the member among the elements that a set was made of. The set's type may have added defaults.
func (m *member) indexIn(elements []any) int {
	if i := slices.IndexFunc(elements, func(element any) bool { return same(element, m.value) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(elements, func(element any) bool {
		fits := true
		model.Walk(element, func(at model.Path, leaf any) { fits = fits && same(leaf, at.Get(m.value)) })
		return fits
	})
}

// open is a value as plain data, whether or not it is sensitive.
func open(v cty.Value) any {
	v, _ = eval.OrUnknown(v).UnmarkDeep()
	return lang.Plain(v, nil)
}

// same takes 5 for "5", and null for "", as the provider does.
func same(a, b any) bool { return (*schema.Field)(nil).Equal(a, b) }

// typeAt is the part of a type at a path, or any.
func typeAt(t cty.Type, at model.Path) cty.Type {
	for _, step := range at {
		name, _ := step.(string)
		switch {
		case t.IsCollectionType():
			t = t.ElementType()
		case t.IsObjectType() && t.HasAttribute(name):
			t = t.AttributeType(name)
		default:
			return cty.DynamicPseudoType
		}
	}
	return t
}

// conformed spells a value as a type asks: a number without quotes, an object with just its attributes.
func conformed(v any, t cty.Type) any {
	switch v := v.(type) {
	case nil, datafile.Text:
		return v
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = conformed(element, typeAt(t, model.Path{i}))
		}
		return list
	case model.Object:
		return conformedObject(v, t)
	}
	if t == cty.NilType || !t.IsPrimitiveType() {
		return v
	}
	if converted := eval.Converted(lang.Value(v), t); converted.IsKnown() {
		return open(converted)
	}
	return v
}

func conformedObject(v model.Object, t cty.Type) model.Object {
	object := model.Object{}
	for key, element := range v {
		if !t.IsObjectType() || t.HasAttribute(key) {
			object[key] = conformed(element, typeAt(t, model.Path{key}))
		}
	}
	if !t.IsObjectType() {
		return object
	}
	for name := range t.AttributeTypes() {
		if _, set := object[name]; !set && !t.AttributeOptional(name) {
			object[name] = nil
		}
	}
	return object
}

// fresh returns the values that fulfil a request at a path of something that is not written at all.
func (w request) fresh(file datafile.File, at model.Path) (values []any) {
	if w.needsOriginal() || slices.ContainsFunc(at, func(step any) bool { return step != 0 && !isName(step) }) {
		return nil
	}
	switch {
	case w.op == opSet:
		values = []any{conformed(w.value, w.declared)}
	case w.declared.IsMapType() || !w.declared.IsCollectionType() && w.copied != nil && w.copied.keyed:
		values = []any{model.Object{w.key: w.element(file)}}
	case w.declared.IsCollectionType():
		values = []any{[]any{w.element(file)}}
	default:
		values = []any{[]any{w.element(file)}, model.Object{w.key: w.element(file)}, w.element(file)}
	}
	for i := range values {
		for _, step := range slices.Backward(at) {
			if name, named := step.(string); named {
				values[i] = model.Object{name: values[i]}
			} else {
				values[i] = []any{values[i]}
			}
		}
	}
	return values
}

func isName(step any) bool {
	_, is := step.(string)
	return is
}

// element is the value that opAppend adds. YAML's text depends on where it stands, so it is written anew.
func (w request) element(file datafile.File) any {
	if w.copied != nil && w.copied.format == file.Format && file.Format != datafile.YAML {
		return datafile.Text(w.copied.text)
	}
	return conformed(w.value, typeAt(w.declared, model.Path{0}))
}

// appliedTo returns a default with the request fulfilled at a path, or nil.
func (w request) appliedTo(file datafile.File, value any, at model.Path) any {
	if slices.ContainsFunc(at, isMember) || model.IsEmpty(value) || model.Holds(value, nil, model.IsOpaque) {
		return nil
	}
	at = model.Path{"value"}.With(at...)
	holder := model.Object{"value": value}
	switch collection := at.Get(holder); {
	case w.op == opRemove && collection != nil:
		return at.Set(holder, nil)["value"]
	case w.op == opSet && len(at) > 1:
		return at.Set(holder, conformed(w.value, w.declared))["value"]
	case w.op == opAppend:
		return at.Set(holder, w.grown(file, collection))["value"]
	}
	return nil
}

func (w request) grown(file datafile.File, collection any) any {
	if object, isObject := collection.(model.Object); isObject {
		object = maps.Clone(object)
		object[w.key] = w.element(file)
		return object
	}
	list, _ := collection.([]any)
	return append(slices.Clone(list), w.element(file))
}

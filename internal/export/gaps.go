package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// Gap is an argument for which the API's reply has a value, and state has none.
type Gap struct {
	Path model.Path
	// Value is the reply's, in the form that state has.
	Value any
}

// Gaps finds what the provider did not read back, or failed to store, and the catalog has not dealt with.
func (l *Live) Gaps() []Gap {
	doc := l.ownReply()
	if len(doc) == 0 {
		return nil
	}
	gaps := gapsIn(l.Schema, nil, l.State, doc)
	gaps = slices.DeleteFunc(gaps, func(gap Gap) bool { return l.isDealtWith(gap.Path) })
	slices.SortFunc(gaps, func(a, b Gap) int { return strings.Compare(a.Path.String(), b.Path.String()) })
	return gaps
}

// Unstored returns the values of a reply that a state lacks, by their paths.
func Unstored(block *schema.Block, state, doc model.Object) model.Object {
	values := model.Object{}
	for _, gap := range gapsIn(block, nil, state, doc) {
		values[gap.Path.String()] = gap.Value
	}
	return values
}

// isDealtWith reports whether an argument is written, ignored, or left out on purpose.
func (l *Live) isDealtWith(at model.Path) bool {
	if hasValue(at.Get(l.Config)) || (&model.Resource{Ignore: l.Ignore}).Ignores(at) {
		return true
	}
	return slices.ContainsFunc(slices.Concat(l.dropped(), l.Object.Type.Statuses()), func(pattern string) bool {
		return strings.HasPrefix(at.Pattern()+".", pattern+".")
	})
}

func gapsIn(block *schema.Block, at model.Path, state, doc model.Object) (gaps []Gap) {
	replied := replyOf(doc)
	for name, f := range block.Fields {
		if !f.Settable() || f.Deprecated || isAlwaysRead(name) {
			continue
		}
		v, has := replied[plainName(name)]
		if !IsUnset(state[name]) {
			gaps = append(gaps, gapsInElements(f, at.With(name), state[name], v)...)
			continue
		}
		if !has && f.IsBlock && f.Required {
			// The provider makes such a block of the reply's own fields.
			v = doc
		}
		if value := asArgument(f, v); hasValue(value) {
			gaps = append(gaps, Gap{Path: at.With(name), Value: value})
		}
	}
	return gaps
}

// isAlwaysRead names the arguments that can only be missing because the object changed after it was listed.
func isAlwaysRead(name string) bool {
	return name == "description" || name == "display_name" || strings.HasSuffix(name, "_tags")
}

// gapsInElements looks into a list of blocks. An element of a set has no path by which to seed it.
func gapsInElements(f *schema.Field, at model.Path, stored, replied any) (gaps []Gap) {
	if !f.IsBlock || f.Kind != schema.List {
		return nil
	}
	states, _ := stored.([]any)
	docs := asList(replied)
	if len(states) != len(docs) {
		return nil
	}
	for i := range states {
		state, _ := states[i].(model.Object)
		doc, _ := docs[i].(model.Object)
		// The provider may have sorted the list.
		if len(states) == 1 || isSameElement(state, replyOf(doc)) {
			gaps = append(gaps, gapsIn(f.Elem.Block, at.With(i), state, doc)...)
		}
	}
	return gaps
}

func isSameElement(state model.Object, replied reply) bool {
	for name, v := range state {
		if text, isText := replied[plainName(name)].(string); isText && !IsUnset(v) && v != text {
			return false
		}
	}
	return true
}

// hasValue looks for anything but blanks, zeros and the placeholders of secrets.
func hasValue(v any) (found bool) {
	model.Walk(v, func(_ model.Path, leaf any) {
		if !IsUnset(leaf) && leaf != (model.Secret{}) {
			found = true
		}
	})
	return found
}

// asList wraps a single value: the provider makes a list of one block of what the API has as an object.
func asList(v any) []any {
	if list, isList := v.([]any); isList || v == nil {
		return list
	}
	return []any{v}
}

// asArgument converts a value of a reply to a field's form, or returns nil if it has another shape.
func asArgument(f *schema.Field, v any) any {
	doc, isObject := v.(model.Object)
	switch {
	case v == nil:
		return nil
	case f.Kind == schema.List || f.Kind == schema.Set:
		var elements []any
		for _, element := range asList(v) {
			if converted := asArgument(f.Elem, element); !model.IsEmpty(converted) {
				elements = append(elements, converted)
			}
		}
		return elements
	case isObject && f.Kind == schema.Object:
		return asBlock(f.Block, doc)
	case isObject && f.Kind == schema.Map:
		return asMap(doc)
	}
	return asScalar(f.Kind, v)
}

func asBlock(block *schema.Block, doc model.Object) model.Object {
	replied := replyOf(doc)
	arguments := model.Object{}
	for name, f := range block.Fields {
		if v := asArgument(f, replied[plainName(name)]); f.Settable() && !f.Deprecated && !model.IsEmpty(v) {
			arguments[name] = v
		}
	}
	return arguments
}

// asMap joins the levels of a nested map with dots, as the provider does for defined tags.
func asMap(doc model.Object) model.Object {
	flat := model.Object{}
	model.Walk(doc, func(at model.Path, leaf any) {
		if leaf != nil {
			flat[at.Pattern()] = fmt.Sprint(leaf)
		}
	})
	return flat
}

func asScalar(kind schema.Kind, v any) any {
	switch v.(type) {
	case string:
		if kind == schema.String {
			return v
		}
	case bool:
		if kind == schema.Bool {
			return v
		}
	case model.Number:
		// The provider keeps a 64-bit number as text.
		if kind == schema.String && !isZero(v) {
			return fmt.Sprint(v)
		}
		if kind == schema.Number {
			return v
		}
	}
	return nil
}

package export

import (
	"regexp"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// neverZero matches the arguments for which 0 is no value: timeouts, ports and VLAN numbers.
var neverZero = regexp.MustCompile(`\.(\w*timeout\w*|(\w+_)?port|vlan)$`)

// omitMadeUpZeros leaves out each false and 0 that OCI did not say. Inside a block the
// provider stores those for a null, and OCI takes them for a choice when they are sent back.
func (l *Live) omitMadeUpZeros() {
	replies := l.replies()
	if replies != nil {
		l.Config = withoutMadeUp(l.Schema, l.Config, repliesIn(replies[0]), replies, false)
		return
	}
	if !l.Object.Type.LongTail {
		return
	}
	// Without a reply, only a zero that cannot be meant is known to be made up.
	model.Walk(l.Config, func(at model.Path, leaf any) {
		if leaf == model.Number("0") && neverZero.MatchString(at.Pattern()) {
			l.Config = at.Set(l.Config, nil)
		}
	})
}

// withoutMadeUp works on one block. sources are the parts of the reply that it may have been
// read from. Where it has none, the provider has rearranged things, and any part of around counts.
func withoutMadeUp(block *schema.Block, config model.Object, sources []reply, around any, nested bool) model.Object {
	kept := make(model.Object, len(config))
	for name, v := range config {
		f := block.Fields[name]
		switch {
		case f.IsBlock && hasZero(v):
			if blocks := blocksWithoutMadeUp(f, v, fieldsOf(sources, plainName(name)), around); blocks != nil {
				kept[name] = blocks
			}
		case f.Required || !isZero(v) || !isMadeUp(plainName(name), sources, around, nested):
			kept[name] = v
		}
	}
	return kept
}

func blocksWithoutMadeUp(f *schema.Field, v any, replied []any, around any) any {
	elements, isList := v.([]any)
	if !isList {
		return v
	}
	sources := repliesIn(replied)
	if len(sources) > 0 {
		around = replied
	}
	kept := make([]any, len(elements))
	for i, element := range elements {
		config, _ := element.(model.Object)
		kept[i] = withoutMadeUp(f.Elem.Block, config, sourcesOf(config, sources), around, true)
	}
	if len(kept) == 1 && model.IsEmpty(kept[0]) && !f.Required {
		return nil
	}
	return kept
}

func isMadeUp(field string, sources []reply, around any, nested bool) bool {
	named := fieldsOf(sources, field)
	switch {
	case len(named) > 0:
		return !slices.ContainsFunc(named, func(v any) bool { return v != nil })
	case !nested:
		// At the top state has nulls, so the provider has worked this value out.
		return false
	}
	return !isAnswered(field, around)
}

// isAnswered reports whether a field is a zero anywhere in a reply.
func isAnswered(field string, v any) bool {
	switch v := v.(type) {
	case model.Object:
		for name, inner := range v {
			if isZero(inner) && plainName(name) == field || isAnswered(field, inner) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(v, func(inner any) bool { return isAnswered(field, inner) })
	}
	return false
}

// fieldsOf returns a field of each reply that has it, even as a null.
func fieldsOf(replies []reply, field string) (values []any) {
	for _, r := range replies {
		if v, has := r[field]; has {
			values = append(values, v)
		}
	}
	return values
}

// sourcesOf picks the elements of a reply's list that have a block's texts. A set has no order to go by.
func sourcesOf(config model.Object, elements []reply) []reply {
	if len(elements) < 2 {
		return elements
	}
	for name, v := range config {
		text, isText := v.(string)
		if !isText {
			continue
		}
		field := plainName(name)
		var same []reply
		for _, element := range elements {
			if element[field] == text {
				same = append(same, element)
			}
		}
		if len(same) > 0 {
			elements = same
		}
	}
	return elements
}

func hasZero(v any) bool {
	switch v := v.(type) {
	case model.Object:
		for _, inner := range v {
			if hasZero(inner) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(v, hasZero)
	}
	return isZero(v)
}

package export

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// omitMadeUpZeros leaves out each false and 0 that OCI did not say. Inside a block the
// provider stores those for a null, and OCI takes them for a choice when they are sent back.
func (l *Live) omitMadeUpZeros() {
	replies := l.replies()
	if replies == nil {
		return
	}
	top := evidence{sources: repliesIn(replies[0]), around: replies, trustsState: !l.Object.Type.LongTail}
	l.Config = withoutMadeUp(l.Schema, l.Config, top)
}

// evidence is what the API's replies say about one block of the configuration.
type evidence struct {
	// sources are the objects of the reply that the block may have been read from.
	sources []reply
	// around is the nearest part of the replies that is known to hold the block. It is searched where the
	// provider has rearranged things, so that no source has a field.
	around any
	// trustsState is set for the top-level arguments of a type with an entry of its own. Where the
	// reply has no field for one of those, the provider has worked its value out.
	trustsState bool
}

// withoutMadeUp works on one block.
func withoutMadeUp(block *schema.Block, config model.Object, e evidence) model.Object {
	kept := make(model.Object, len(config))
	for name, v := range config {
		f := block.Fields[name]
		switch {
		case f.IsBlock && hasZero(v):
			if blocks := blocksWithoutMadeUp(f, v, fieldsOf(e.sources, plainName(name)), e.around); blocks != nil {
				kept[name] = blocks
			}
		case f.Required || !isZero(v) || !e.isMadeUp(plainName(name)):
			kept[name] = v
		}
	}
	return kept
}

// blocksWithoutMadeUp works on a list of blocks. It returns nil for an optional block of which nothing is left.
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
		inner := evidence{sources: sourcesOf(config, sources), around: around}
		kept[i] = withoutMadeUp(f.Elem.Block, config, inner)
	}
	if len(kept) == 1 && model.IsEmpty(kept[0]) && !f.Required {
		return nil
	}
	return kept
}

// isMadeUp reports whether the zero in an argument stands for a null in the reply, or for no field at all.
func (e evidence) isMadeUp(field string) bool {
	replied := fieldsOf(e.sources, field)
	switch {
	case len(replied) > 0:
		return !slices.ContainsFunc(replied, func(v any) bool { return v != nil })
	case e.trustsState:
		return false
	}
	return !isZeroIn(field, e.around)
}

// isZeroIn reports whether a field is a zero anywhere in a reply.
func isZeroIn(field string, v any) bool {
	switch v := v.(type) {
	case model.Object:
		for name, inner := range v {
			if isZero(inner) && plainName(name) == field || isZeroIn(field, inner) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(v, func(inner any) bool { return isZeroIn(field, inner) })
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

package explain

import (
	"maps"
	"reflect"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/schema/quirks"
)

// versions holds a list or set as it was last applied, as it is live, and as it is planned.
type versions struct {
	field *schema.Field
	name  string
	// applied is what the last apply left.
	applied, live, planned []any
	// imported is set where the code was never applied, so that it cannot mean to remove anything.
	imported bool
}

// merge keeps the code's own edits, and all that was done to the object elsewhere. The order is the live one.
func (v versions) merge() loss {
	l := loss{field: v.field}
	var kept, lost, regained []any
	// from holds the index of the planned element that each kept one stands for, or -1.
	var from []int
	pairs := v.pair()
	for i, live := range v.live {
		element := live
		j := pairs[i]
		switch {
		case j < 0 && !v.imported && fitsAny(v.field.Elem, v.applied, live, sameValue):
			continue
		case j < 0:
			lost = append(lost, live)
		case !fits(v.field.Elem, live, v.planned[j], sameValue):
			element = v.mergeElement(live, v.planned[j])
			if !fits(v.field.Elem, element, v.planned[j], sameValue) {
				lost = append(lost, live)
			}
		}
		kept = append(kept, element)
		from = append(from, j)
	}
	for j, planned := range v.planned {
		switch {
		case slices.Contains(pairs, j):
		case !model.IsOpaque(planned) && fitsAny(v.field.Elem, v.applied, planned, sameValue):
			regained = append(regained, planned)
		default:
			at := 0
			for earlier := j - 1; earlier >= 0 && at == 0; earlier-- {
				at = slices.Index(from, earlier) + 1
			}
			kept = slices.Insert(kept, at, planned)
			from = slices.Insert(from, at, j)
		}
	}
	l.kept = kept
	l.lost = lost
	l.regained = regained
	return l
}

// pair returns, for each live element, the index of the planned one that it becomes, or -1.
func (v versions) pair() []int {
	pairs := slices.Repeat([]int{-1}, len(v.live))
	taken := make([]bool, len(v.planned))
	unchanged := func(live, planned any) bool { return fits(v.field.Elem, live, planned, sameValue) }
	for _, matches := range []func(live, planned any) bool{reflect.DeepEqual, unchanged, v.isSameElement} {
		for j, planned := range v.planned {
			for i := 0; i < len(v.live) && !taken[j]; i++ {
				if pairs[i] < 0 && matches(v.live[i], planned) {
					pairs[i] = j
					taken[j] = true
				}
			}
		}
	}
	return pairs
}

func (v versions) find(list []any, element any) int {
	return slices.IndexFunc(list, func(other any) bool { return v.isSameElement(element, other) })
}

// isSameElement reports whether two blocks are versions of one, which a list cannot hold twice.
func (v versions) isSameElement(live, other any) bool {
	object, isObject := other.(model.Object)
	if !isObject {
		return false
	}
	for _, key := range []string{quirks.OfField(v.name).Key, "name", "key", "display_name"} {
		if text := model.Text(live, key); key != "" && text != "" {
			return text == object[key]
		}
	}
	// What a rule lets through makes it the rule that it is.
	object = maps.Clone(object)
	delete(object, "description")
	delete(object, "stateless")
	return len(object) > 0 && fits(v.field.Elem, live, object, sameValue)
}

// mergeElement gives each argument of a block the live value, unless only the code has changed it.
func (v versions) mergeElement(live, planned any) model.Object {
	var applied any
	if i := v.find(v.applied, live); i >= 0 {
		applied = v.applied[i]
	}
	merged, _ := planned.(model.Object)
	liveObject, _ := live.(model.Object)
	merged = maps.Clone(merged)
	for name, value := range liveObject {
		changedOutside := applied != nil && !sameValue(model.Path{name}.Get(applied), value)
		neverApplied := (applied == nil || v.imported) && !model.IsEmpty(value)
		if changedOutside || neverApplied {
			merged[name] = value
		}
	}
	return merged
}

// isReordered reports whether a list has its elements in another order than the planned one.
func (v versions) isReordered(kept any) bool {
	return !v.field.Is(schema.Set) && !fits(v.field, kept, v.planned, sameValue)
}

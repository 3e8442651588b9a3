package merge

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// set merges by element. Ours keeps its order, and their additions follow.
func (m *merger) set(f *schema.Field, at model.Path, base, theirs, ours []any) (merged, agreed any) {
	inTheirs := m.exact.align(f, at, base, theirs)
	inOurs := m.local.align(f, at, base, ours)
	theirNew := inTheirs.added(len(theirs))
	ourNew := inOurs.added(len(ours))
	out := slices.Clone(ours)
	next := []any{}
	// merge takes an element's versions in base and theirs, either of which may be nil, and its index in ours.
	merge := func(old, their any, j int) {
		var kept, agreed any
		if j == unpaired {
			kept, agreed = m.whole(f.Elem, at, old, their, nil)
			out = append(out, kept)
		} else {
			out[j], agreed = m.element(f, at, j, old, their, ours[j])
		}
		next = append(next, agreed)
	}
	for i, b := range base {
		merge(b, pick(theirs, inTheirs[i]), inOurs[i])
	}
	// An element that both added is most often ours, applied.
	both := m.local.alignSame(f, at, picks(theirs, theirNew), picks(ours, ourNew))
	for i, j := range both {
		if j != unpaired {
			j = ourNew[j]
		}
		merge(nil, theirs[theirNew[i]], j)
	}
	for _, j := range both.added(len(ourNew)) {
		merge(nil, nil, ourNew[j])
	}
	return distinct(f, present(out)), distinct(f, present(next))
}

// element merges the element that ours has at index j.
func (m *merger) element(f *schema.Field, list model.Path, j int, base, theirs, ours any) (merged, agreed any) {
	elem := f.Step(j)
	at := list.With(j)
	if base == nil || theirs == nil {
		return m.whole(elem, elementPath(f, list, j), base, theirs, ours)
	}
	// A set's elements have no identity, so two edits of one are not blended:
	// that could make a security rule that nobody wrote.
	if f.Is(schema.Set) && !m.exact.same(elem, at, base, theirs) && !m.local.same(elem, at, base, ours) {
		return m.whole(elem, list, base, theirs, ours)
	}
	return m.value(elem, at, base, theirs, ours)
}

// list merges by position. Where both sides inserted at one place, or the same
// element at two, no order is right, and the list is in conflict as a whole.
func (m *merger) list(f *schema.Field, at model.Path, base, theirs, ours []any) (merged, agreed any) {
	if len(base) == 0 && len(theirs) == 1 && len(ours) == 1 && f != nil && f.MaxItems == 1 && f.IsBlock {
		base = []any{model.Object{}}
	}
	inTheirs := m.exact.align(f, at, base, theirs)
	inOurs := m.local.align(f, at, base, ours)
	theirNew := insertions(inTheirs, len(theirs))
	ourNew := insertions(inOurs, len(ours))
	if m.clash(f, at, theirs, ours, theirNew, ourNew) {
		if m.local.same(f, at, theirs, ours) {
			return ours, theirs
		}
		return m.bothChanged(m.exact.diff(f, at, base, theirs), Attribute{Path: at, Old: base, New: theirs, Ours: ours})
	}
	var out, next []any
	// merge takes an element's version in base, which may be nil, and its indexes in theirs and ours.
	merge := func(old any, i, j int) {
		var kept, agreed any
		if j == unpaired {
			kept, agreed = m.whole(f.Step(0), at.With(max(i, len(present(out)))), old, pick(theirs, i), nil)
		} else {
			kept, agreed = m.element(f, at, j, old, pick(theirs, i), ours[j])
		}
		out = append(out, kept)
		next = append(next, agreed)
	}
	for gap := range len(base) + 1 {
		for n := range max(len(theirNew[gap]), len(ourNew[gap])) {
			merge(nil, nth(theirNew[gap], n), nth(ourNew[gap], n))
		}
		if gap < len(base) {
			merge(base[gap], inTheirs[gap], inOurs[gap])
		}
	}
	return present(out), present(next)
}

// insertions returns, for each gap in the first list, the indexes of what the
// second list, of length n, has put there.
func insertions(pairs pairing, n int) [][]int {
	gaps := make([][]int, len(pairs)+1)
	gap := 0
	for j, i := range pairs.inverse(n) {
		if i == unpaired {
			gaps[gap] = append(gaps[gap], j)
		} else {
			gap = i + 1
		}
	}
	return gaps
}

// clash reports whether the sides inserted different elements at one place, or the same element at two.
func (m *merger) clash(f *schema.Field, at model.Path, theirs, ours []any, theirNew, ourNew [][]int) bool {
	gapOf := map[string]int{}
	for gap, added := range theirNew {
		for _, key := range elementKeys(f, picks(theirs, added)) {
			gapOf[key] = gap
		}
	}
	for gap, added := range ourNew {
		for n, j := range added {
			if n < len(theirNew[gap]) {
				if !m.local.same(f.Step(j), at.With(j), theirs[theirNew[gap][n]], ours[j]) {
					return true
				}
			} else if _, twice := gapOf[f.Step(j).Key(ours[j])]; twice {
				return true
			}
		}
	}
	return false
}

func nth(indexes []int, n int) int {
	if n < len(indexes) {
		return indexes[n]
	}
	return unpaired
}

func pick(list []any, i int) any {
	if i == unpaired {
		return nil
	}
	return list[i]
}

func picks(list []any, indexes []int) []any {
	out := make([]any, len(indexes))
	for n, i := range indexes {
		out[n] = list[i]
	}
	return out
}

func present(list []any) []any {
	return slices.DeleteFunc(slices.Clone(list), func(v any) bool { return v == nil })
}

func distinct(f *schema.Field, set []any) []any {
	seen := map[string]bool{}
	return slices.DeleteFunc(set, func(v any) bool {
		key := f.Elem.Key(v)
		// Secrets compare alike, but two of them are two elements.
		twice := seen[key] && len(secret.Paths(model.Object{"": v})) == 0
		seen[key] = true
		return twice
	})
}

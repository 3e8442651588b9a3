package merge

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// set merges by element. Ours keeps its order, and their additions follow.
func (m *merger) set(f *schema.Field, at model.Path, base, theirs, ours []any) (merged, agreed any) {
	inTheirs, inOurs := m.exact.align(f, at, base, theirs), m.local.align(f, at, base, ours)
	theirNew, ourNew := inTheirs.added(len(theirs)), inOurs.added(len(ours))
	out, next := slices.Clone(ours), []any{}
	merge := func(b, t any, j int) {
		var v, a any
		if j == unpaired {
			v, a = m.whole(f.Elem, at, b, t, nil)
			out = append(out, v)
		} else {
			out[j], a = m.element(f, at, j, b, t, ours[j])
		}
		next = append(next, a)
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
	elem, at := f.Step(j), list.With(j)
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
	inTheirs, inOurs := m.exact.align(f, at, base, theirs), m.local.align(f, at, base, ours)
	theirNew, ourNew := insertions(inTheirs, len(theirs)), insertions(inOurs, len(ours))
	if m.clash(f, at, theirs, ours, theirNew, ourNew) {
		if m.local.same(f, at, theirs, ours) {
			return ours, theirs
		}
		return m.bothChanged(m.exact.diff(f, at, base, theirs), Attribute{Path: at, Old: base, New: theirs, Ours: ours})
	}
	var out, next []any
	merge := func(b any, i, j int) {
		var v, a any
		if j == unpaired {
			v, a = m.whole(f.Step(0), at.With(max(i, len(present(out)))), b, pick(theirs, i), nil)
		} else {
			v, a = m.element(f, at, j, b, pick(theirs, i), ours[j])
		}
		out, next = append(out, v), append(next, a)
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
	gaps, gap := make([][]int, len(pairs)+1), 0
	for j, i := range pairs.inverse(n) {
		if i == unpaired {
			gaps[gap] = append(gaps[gap], j)
		} else {
			gap = i + 1
		}
	}
	return gaps
}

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

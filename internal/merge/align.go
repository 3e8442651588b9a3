package merge

import (
	"cmp"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// pairing gives, for each element of one list, the index of what it became in
// another.
type pairing []int

const unpaired = -1

func newPairing(n int) pairing { return slices.Repeat(pairing{unpaired}, n) }

// removed returns the indexes in the first list that have no pair.
func (p pairing) removed() (out []int) {
	for i, j := range p {
		if j == unpaired {
			out = append(out, i)
		}
	}
	return out
}

// added returns the indexes in the second list, of length n, that have no pair.
func (p pairing) added(n int) []int { return p.inverse(n).removed() }

func (p pairing) inverse(n int) pairing {
	out := newPairing(n)
	for i, j := range p {
		if j != unpaired {
			out[j] = i
		}
	}
	return out
}

// Align returns, for each element of one list or set, the index of what it
// became in another, or -1 if it was removed.
func Align(f *schema.Field, before, after []any) []int {
	return comparer{}.align(f, nil, before, after)
}

// Counterpart follows a path of one version of a resource into another, whose
// lists and sets may have another order. It returns nil if the value is not there.
func Counterpart(block *schema.Block, from, to model.Object, at model.Path) model.Path {
	var found model.Path
	for n, step := range at {
		if i, inList := step.(int); inList {
			a, _ := at[:n].Get(from).([]any)
			b, _ := found.Get(to).([]any)
			step = Align(block.At(at[:n]), a, b)[i]
			if step == unpaired {
				return nil
			}
		}
		found = found.With(step)
	}
	if found.Get(to) == nil {
		return nil
	}
	return found
}

// align pairs the elements that stayed, and those that were edited.
func (c comparer) align(f *schema.Field, at model.Path, a, b []any) pairing {
	if !f.Is(schema.Set) {
		return c.alignOrdered(f, at, a, b)
	}
	pairs := c.alignSame(f, at, a, b)
	pairSimilar(pairs, a, b)
	return pairs
}

// alignSame pairs the elements of two sets that mean the same.
func (c comparer) alignSame(f *schema.Field, at model.Path, a, b []any) pairing {
	pairs := newPairing(len(a))
	free := map[string][]int{}
	for j, key := range elementKeys(f, b) {
		free[key] = append(free[key], j)
	}
	for i, key := range elementKeys(f, a) {
		if js := free[key]; len(js) > 0 {
			pairs[i] = js[0]
			free[key] = js[1:]
		}
	}
	// An element that omits more fits more, so the fullest choose first.
	added := pairs.added(len(b))
	removed := pairs.removed()
	slices.SortStableFunc(added, func(x, y int) int { return len(leaves(b[y])) - len(leaves(b[x])) })
	for _, j := range added {
		if n := slices.IndexFunc(removed, func(i int) bool { return c.same(f.Elem, at.With(j), a[i], b[j]) }); n >= 0 {
			pairs[removed[n]] = j
			removed = slices.Delete(removed, n, n+1)
		}
	}
	return pairs
}

// pairSimilar takes a block that left a set and one that joined it for one
// edited block, if they share most of their values. The closest pair first.
func pairSimilar(pairs pairing, a, b []any) {
	type option struct {
		i, j  int
		share float64
	}
	var options []option
	added := pairs.added(len(b))
	after := make([]map[string]string, len(b))
	for _, j := range added {
		after[j] = leaves(b[j])
	}
	for _, i := range pairs.removed() {
		before := leaves(a[i])
		for _, j := range added {
			shared := 0
			for path, key := range before {
				if after[j][path] == key {
					shared++
				}
			}
			if most := max(len(before), len(after[j])); shared > 0 && 2*shared >= most {
				options = append(options, option{i, j, float64(shared) / float64(most)})
			}
		}
	}
	slices.SortStableFunc(options, func(x, y option) int { return cmp.Compare(y.share, x.share) })
	taken := map[int]bool{}
	for _, o := range options {
		if pairs[o.i] == unpaired && !taken[o.j] {
			pairs[o.i] = o.j
			taken[o.j] = true
		}
	}
}

// leaves maps the path of each known value in v to its key.
func leaves(v any) map[string]string {
	out := map[string]string{}
	model.Walk(v, func(at model.Path, leaf any) {
		if !model.IsEmpty(leaf) && !model.IsOpaque(leaf) {
			out[at.String()] += (*schema.Field)(nil).Key(leaf)
		}
	})
	return out
}

// alignOrdered pairs the longest common subsequence. In a run that was
// replaced, it pairs the elements that still mean the same at its end, and the
// rest by position.
func (c comparer) alignOrdered(f *schema.Field, at model.Path, a, b []any) pairing {
	pairs := newPairing(len(a))
	i := 0
	j := 0
	// advance pairs by position up to these ends, and leaves the rest of the longer side unpaired.
	advance := func(endA, endB int) {
		for n := range min(endA-i, endB-j) {
			pairs[i+n] = j + n
		}
		i = endA
		j = endB
	}
	for _, run := range lcs.DiffLines(elementKeys(f, a), elementKeys(f, b)) {
		advance(run.Start, run.ReplStart)
		endA := run.End
		endB := run.ReplEnd
		for endA > i && endB > j && !c.same(f.Step(j), at.With(j), a[i], b[j]) &&
			c.same(f.Step(endB-1), at.With(endB-1), a[endA-1], b[endB-1]) {
			endA--
			endB--
		}
		advance(endA, endB)
		advance(run.End, run.ReplEnd)
	}
	advance(len(a), len(b))
	return pairs
}

func elementKeys(f *schema.Field, list []any) []string {
	keys := make([]string, len(list))
	for i, e := range list {
		keys[i] = f.Step(i).Key(e)
	}
	return keys
}

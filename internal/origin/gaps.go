package origin

import (
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/schema/quirks"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// gap is one difference between what the code of an instance says and what it is to say.
type gap struct {
	kind gapKind
	// path has the indexes of the code. For a missing element it is that of the list.
	path  model.Path
	field *schema.Field
	want  any
	got   any
	// soft means that the code leaves the value to OCI or ignores its changes, so that no plan shows the gap.
	soft bool

	// site is the block that has, or lacks, the argument. outer are the blocks around it, outermost first.
	site  eval.Site
	outer []eval.Site
	// argument is the index in path of the argument's name.
	argument int
	// index is where a missing element belongs.
	index int
}

type gapKind int

// The kinds, in the order in which they are closed.
const (
	extra gapKind = iota
	differs
	missing
)

func (g gap) name() string { return eval.TextOf(g.path, g.argument) }

// inside is the rest of the path, within the argument's value.
func (g gap) inside() model.Path { return g.path[g.argument+1:] }

// weight counts the values that are wrong, so that each step towards the goal lessens it.
func (g gap) weight() int {
	n := max(len(leavesOf(g.want)), len(leavesOf(g.got)), 1)
	if g.kind != differs || model.IsOpaque(g.got) && g.field != nil && g.field.IsBlock {
		n++
	}
	if g.soft {
		return n
	}
	return 2 * n
}

// signature is the same for a gap that an edit has left as it was.
func (g gap) signature() string {
	return g.path.Pattern() + "\x00" + g.field.Key(g.want) + "\x00" + g.field.Key(g.got)
}

func weigh(gaps []gap) (total int) {
	for _, g := range gaps {
		total += g.weight()
	}
	return total
}

// leavesOf returns the values that are set, in the order of their paths.
func leavesOf(v any) (leaves []any) {
	switch v := v.(type) {
	case model.Object:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			leaves = append(leaves, leavesOf(v[name])...)
		}
	case []any:
		for _, element := range v {
			leaves = append(leaves, leavesOf(element)...)
		}
	default:
		if !model.IsEmpty(v) && v != false {
			leaves = append(leaves, v)
		}
	}
	return leaves
}

// target is what one instance is to say.
type target struct {
	schema *schema.Block
	want   model.Object
	// must are the paths that the code is to set even where it could leave them to OCI.
	must []model.Path
}

// measure collects the gaps of one instance.
type measure struct {
	target
	blocks []eval.Site
	gaps   []gap
}

func (t target) gapsOf(site eval.Site) []gap {
	m := measure{target: t}
	m.block(site, t.schema, nil, t.want)
	if len(m.gaps) == 0 {
		return nil
	}
	code := model.Resource{Ignore: lang.Ignored(site.Block)}
	for i, g := range m.gaps {
		m.gaps[i].soft = g.soft || code.Ignores(g.path)
	}
	return m.gaps
}

func (m *measure) add(g gap) {
	last := len(m.blocks) - 1
	g.site = m.blocks[last]
	g.outer = slices.Clone(m.blocks[:last])
	m.gaps = append(m.gaps, g)
}

func (m *measure) block(site eval.Site, block *schema.Block, at model.Path, want model.Object) {
	m.blocks = append(m.blocks, site)
	names := slices.AppendSeq(site.Names(), maps.Keys(want))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if field := block.Fields[name]; field != nil && field.Settable() {
			m.argument(site, gap{kind: differs, path: at.With(name), field: field, want: want[name], argument: len(at)})
		}
	}
	m.blocks = m.blocks[:len(m.blocks)-1]
}

func (m *measure) argument(site eval.Site, g gap) {
	g.got = site.Argument(g.name())
	if model.IsOpaque(g.got) && model.IsOpaque(g.want) || equal(g.field, g.want, g.got) {
		return
	}
	if (g.got == nil || g.got == "") && g.field.Optional && g.field.Computed {
		g.soft = true
		g.want = m.mustHave(g.field, g.path, g.want)
		if g.want == nil {
			return
		}
	}
	switch {
	case model.IsOpaque(g.got) || model.IsOpaque(g.want):
		m.add(g)
	case g.field.Is(schema.Map):
		m.keys(g)
	case g.field.Elem != nil:
		m.elements(site, g)
	default:
		m.add(g)
	}
}

// equal reports whether an apply would leave a value alone.
func equal(f *schema.Field, want, got any) bool {
	if model.IsSecret(want) || model.IsSecret(got) {
		return textOf(want) == textOf(got)
	}
	if f.Equal(want, got) {
		return !model.Holds([]any{want, got}, nil, model.IsSecret) || same(model.Revealed(want), model.Revealed(got))
	}
	return model.IsEmpty(got) && f.IsDefault(want) || model.IsEmpty(want) && f.IsDefault(got)
}

func textOf(v any) string { return model.Sprint(model.Revealed(v)) }

// implied reports whether a value is the one that OCI gives a rule which names none.
func implied(name string, v any) bool { return v != "" && v == quirks.OfField(name).Implied }

// mustHave returns the part of an omitted value that the code is to set, or nil.
func (m *measure) mustHave(f *schema.Field, at model.Path, want any) any {
	covered := slices.ContainsFunc(m.must, at.HasPrefix)
	leadsOn := slices.ContainsFunc(m.must, func(must model.Path) bool { return must.HasPrefix(at) })
	blocks, _ := want.([]any)
	switch {
	case model.IsEmpty(want) || implied(eval.TextOf(at, len(at)-1), want):
		return nil
	case covered || leadsOn && (!f.IsBlock || f.MaxItems != 1):
		return want
	case !leadsOn:
		return nil
	}
	whole, _ := blocks[0].(model.Object)
	part := model.Object{}
	for name, v := range whole {
		field := f.Elem.Step(name)
		if needed := m.mustHave(field, at.With(0, name), v); needed != nil {
			part[name] = needed
		} else if field != nil && field.Required {
			part[name] = v
		}
	}
	return []any{part}
}

func (m *measure) keys(whole gap) {
	want, _ := whole.want.(model.Object)
	got, _ := whole.got.(model.Object)
	names := slices.AppendSeq(slices.Collect(maps.Keys(want)), maps.Keys(got))
	slices.Sort(names)
	for _, key := range slices.Compact(names) {
		g := whole
		g.path = whole.path.With(key)
		g.field = whole.field.Elem
		g.want = want[key]
		g.got = got[key]
		if g.want == nil {
			g.kind = extra
		}
		bothUnknown := model.IsOpaque(g.want) && model.IsOpaque(g.got)
		if !bothUnknown && ((g.want == nil) != (g.got == nil) || textOf(g.want) != textOf(g.got)) {
			m.add(g)
		}
	}
}

// elements pairs those that agree, and then each that is left with the nearest other.
func (m *measure) elements(site eval.Site, whole gap) {
	want, _ := whole.want.([]any)
	got, _ := whole.got.([]any)
	sites, _ := site.Nested(whole.name())
	inner := func(i, j int) []gap {
		sub := measure{target: m.target, blocks: slices.Clone(m.blocks)}
		g := whole
		g.path = whole.path.With(j)
		g.field = whole.field.Elem
		g.want = want[i]
		g.got = got[j]
		if object, isBlock := g.want.(model.Object); isBlock && j < len(sites) {
			sub.block(sites[j], g.field.Block, g.path, object)
		} else if !equal(g.field, g.want, g.got) {
			sub.add(g)
		}
		return sub.gaps
	}
	pairs := pairUp(whole.field, want, got, func(i, j int) int { return weigh(inner(i, j)) })
	paired := map[int]bool{}
	next := 0
	for i, j := range pairs {
		if j >= 0 {
			m.gaps = append(m.gaps, inner(i, j)...)
			paired[j] = true
			next = j + 1
			continue
		}
		m.add(gap{
			kind: missing, path: whole.path, field: whole.field.Elem, want: want[i],
			soft: whole.soft, argument: whole.argument, index: next,
		})
	}
	for j := range got {
		if !paired[j] {
			m.add(gap{
				kind: extra, path: whole.path.With(j), field: whole.field.Elem, got: got[j], argument: whole.argument,
			})
		}
	}
}

// pairUp gives, for each wanted element, the index of the code's element that is to become it, or -1.
func pairUp(f *schema.Field, want, got []any, distance func(i, j int) int) []int {
	if !f.Is(schema.Set) {
		return merge.Align(f, want, got)
	}
	pairs := slices.Repeat([]int{-1}, len(want))
	free := map[string][]int{}
	for j, element := range got {
		free[f.Elem.Key(element)] = append(free[f.Elem.Key(element)], j)
	}
	for i, element := range want {
		if key := f.Elem.Key(element); len(free[key]) > 0 {
			pairs[i] = free[key][0]
			free[key] = free[key][1:]
		}
	}
	type option struct{ i, j, distance int }
	var options []option
	left := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(free))...)))
	for i := range want {
		for _, j := range left {
			if pairs[i] < 0 {
				options = append(options, option{i, j, distance(i, j)})
			}
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return a.distance - b.distance })
	for _, o := range options {
		if pairs[o.i] < 0 && !slices.Contains(pairs, o.j) {
			pairs[o.i] = o.j
		}
	}
	return pairs
}

// completed returns a configuration with an object's values wherever it leaves them to OCI.
// Code that comes to spell those out changes nothing.
func completed(block *schema.Block, config, object model.Object) model.Object {
	whole := maps.Clone(config)
	if whole == nil {
		whole = model.Object{}
	}
	for name, f := range block.Fields {
		set, _ := config[name].([]any)
		actual, _ := object[name].([]any)
		switch {
		case (config[name] == nil || config[name] == "") && f.Optional && f.Computed && object[name] != nil:
			whole[name] = object[name]
		case f.IsBlock && f.MaxItems == 1 && len(set) == 1 && len(actual) == 1:
			inner, _ := set[0].(model.Object)
			has, _ := actual[0].(model.Object)
			whole[name] = []any{completed(f.Elem.Block, inner, has)}
		}
	}
	return whole
}

// unitOf cuts a path down to what is written whole or not at all: one value, one key of a map, or one list.
func unitOf(block *schema.Block, at model.Path) model.Path {
	for n := 1; n < len(at); n++ {
		if f := block.At(at[:n]); f != nil && f.Elem != nil && f.Kind != schema.Map && (!f.IsBlock || f.MaxItems != 1) {
			return at[:n]
		}
	}
	return at
}

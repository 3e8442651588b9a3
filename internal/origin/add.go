package origin

import (
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// A new element is written in the shape of its siblings. The entry of the most similar one is edited in a
// scratch version until it describes the new element, and a copy of the result is added beside the original.

// mostSiblings is how many are tried as the model for a new element.
const mostSiblings = 3

// sibling is an element that the code has already.
type sibling struct {
	// object is the resource that it is in, and path leads to it there.
	object model.Address
	path   model.Path
	// from is where it comes from.
	from     position
	distance int
}

// candidatesToAdd yields the candidates that would add a missing element to a list, a set or a type of blocks.
func (s *search) candidatesToAdd(v *version, a aim, g gap) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		for _, like := range s.siblingsOf(v, a, g) {
			for _, w := range s.candidatesToCopy(v, a, g, like) {
				if !yield(w) {
					return
				}
			}
		}
		for _, w := range s.candidatesToStart(v, a, g) {
			if !yield(w) {
				return
			}
		}
	}
}

// siblingsOf returns the most similar elements of the same list, and of that list in other instances of the block.
func (s *search) siblingsOf(v *version, a aim, g gap) []sibling {
	siblings := elementsAt(g.site, a.object, g)
	if whole := a.target.schema.At(g.path); !whole.Is(schema.Set) && len(siblings) > 0 {
		// Order counts, so only a neighbour's entry shows where the new one goes.
		before := max(g.index-1, 0)
		after := min(g.index+1, len(siblings))
		return siblings[min(before, after):after]
	}
	own, _ := v.siteOf(a.object)
	for _, object := range model.SortedAddresses(s.configs) {
		isOther := object != a.object && object.Type == a.object.Type
		if a.within != nil || !isOther || g.path.Get(s.configs[object]) == nil {
			continue
		}
		other, found := v.siteOf(object)
		inner, has := blockAt(other, g.path[:g.argument])
		if found && has && other.Block.TypeRange == own.Block.TypeRange {
			for _, like := range elementsAt(inner, object, g) {
				like.distance++
				siblings = append(siblings, like)
			}
		}
	}
	slices.SortStableFunc(siblings, func(x, y sibling) int { return x.distance - y.distance })
	return siblings[:min(len(siblings), mostSiblings)]
}

// blockAt follows a path of blocks.
func blockAt(site eval.Site, at model.Path) (eval.Site, bool) {
	for ; len(at) >= 2 && site.Block != nil; at = at[2:] {
		sites, _ := site.Nested(eval.TextOf(at, 0))
		i, _ := at[1].(int)
		if i >= len(sites) {
			return site, false
		}
		site = sites[i]
	}
	return site, site.Block != nil
}

// elementsAt returns the elements that a block has where a gap lacks one. A block that is written out has no entry.
func elementsAt(site eval.Site, object model.Address, g gap) (siblings []sibling) {
	g.site = site
	values, _ := site.Argument(g.name()).([]any)
	blocks, _ := site.Nested(g.name())
	for i, value := range values {
		like := sibling{object: object, path: g.path.With(i), distance: shapeDistance(g.want, value)}
		if i < len(blocks) {
			like.from, _ = generator(blocks[i].Env, site.Bound)
		} else {
			like.from, _ = argumentOf(g, model.Path{i})
		}
		siblings = append(siblings, like)
	}
	return siblings
}

// shapeDistance counts the values in which two elements differ. To lack a value counts far more than to have another.
func shapeDistance(want, got any) (distance int) {
	count := func(a, b any) {
		model.Walk(a, func(at model.Path, leaf any) {
			switch other := at.Get(b); {
			case model.IsEmpty(leaf) || leaf == false || same(leaf, other):
			case other == nil && len(at) > 1:
				distance += 8
			default:
				distance += 2
			}
		})
	}
	count(want, got)
	count(got, want)
	return distance
}

func (s *search) candidatesToCopy(v *version, a aim, g gap, like sibling) (candidates []candidate) {
	site, found := v.siteOf(like.object)
	if like.from.expr == nil || !found {
		return nil
	}
	config := site.Config()
	draft := aim{object: like.object, unit: like.path[:len(like.path)-1]}
	draft.target = target{schema: a.target.schema, want: like.path.Set(config, g.want), must: []model.Path{draft.unit}}
	for _, original := range s.entries(v, like.from) {
		reshaped, found := s.reshaped(v, original, draft)
		switch {
		case !found:
		case like.object != a.object:
			candidates = append(candidates, s.candidates(v, copyOf(v, reshaped, g.want), collectionsOf(g)...)...)
		default:
			index := len(datafile.Items(original.collection))
			if i, _ := like.path[len(like.path)-1].(int); !a.target.schema.At(g.path).Is(schema.Set) {
				index = original.index + min(max(g.index-i, 0), 1)
			}
			edit := original.insertCopy(v.run.Root.Top(), reshaped, index, keyName(g.want))
			candidates = append(candidates, candidate{edits: []datafile.Edit{edit}})
		}
	}
	return candidates
}

// entries returns the entries in the user's files that an element may come from: at most the two likeliest.
func (s *search) entries(v *version, from ...position) (found []entry) {
	for _, w := range s.candidates(v, request{op: opLocate}, from...) {
		known := slices.ContainsFunc(found, func(e entry) bool { return e.at() == w.entry.at() })
		if !known && len(found) < 2 {
			found = append(found, w.entry)
		}
	}
	return found
}

// reshaped returns an entry as it would be if it described something else, as far as edits inside it can do that.
func (s *search) reshaped(v *version, original entry, draft aim) (entry, bool) {
	mark := original.bookmark(v.code)
	draft.within = &mark
	known := len(s.obstacles)
	code := s.closeGaps(v, draft).code
	s.obstacles = s.obstacles[:known]
	return mark.in(code)
}

// copyOf is the request to add an entry to another collection.
func copyOf(v *version, e entry, want any) request {
	root := v.run.Root.Top()
	return request{
		op:     opAppend,
		value:  open(root.Value(e.value())),
		key:    keyLike(e.key(root), keyName(want)),
		copied: &copied{e.file.Format, e.file.Copy(e.value().Range()), e.key(root) != ""},
	}
}

// keyName is what to make the key of a new entry of.
func keyName(element any) string {
	if title := titleOf(element); title != "" {
		return title
	}
	name := "rule"
	for _, options := range []string{"tcp", "udp"} {
		if ports := leavesOf(model.Get(element, options+"_options")); len(ports) > 0 {
			name = options + " " + model.Sprint(ports[0])
		}
	}
	return name
}

// collectionsOf returns the expressions that give the elements of a gap's list.
func collectionsOf(g gap) []position {
	if from, isSet := argumentOf(g, nil); isSet {
		return []position{from}
	}
	return dynamicBlocks(g.site, g.name())
}

func dynamicBlocks(site eval.Site, name string) (positions []position) {
	for _, block := range lang.Blocks(site.Block.Body, name) {
		if forEach := block.Body.Attributes["for_each"]; block.Type == "dynamic" && forEach != nil {
			positions = append(positions, start(site.Env, forEach.Expr, nil))
		}
	}
	return positions
}

// candidatesToStart adds an element that has no sibling to copy: with the provider's argument
// names, or empty, to be filled in by later edits.
func (s *search) candidatesToStart(v *version, a aim, g gap) (candidates []candidate) {
	seeds := []any{spelledOut(g.field.Block, g.want)}
	leaves := leavesOf(seeds[0])
	if g.field.Block != nil {
		seeds = append(seeds, model.Object{})
	}
	if name := model.Text(g.want, "name"); name != "" && len(leaves) == 2 {
		other := leaves[1-slices.Index(leaves, any(name))]
		seeds = append(seeds, model.Object{name: other}, other)
	} else if g.field.Block != nil && len(leaves) > 0 {
		seeds = append(seeds, leaves[0])
	}
	for _, seed := range seeds {
		key := keyName(g.want)
		if model.Text(g.want, "name") == "" {
			key = model.Slug(key)
		}
		req := request{op: opAppend, value: seed, key: key, hints: leaves}
		candidates = append(candidates, s.candidates(v, req, collectionsOf(g)...)...)
	}
	return slices.Concat(candidates, s.candidatesToRegroup(v, g, leaves), s.candidatesToWriteOut(v, a, g))
}

// candidatesToRegroup is for a module that has a dynamic block for each shape of rule. To gain ports,
// a rule must come to pass the filter of another.
func (s *search) candidatesToRegroup(v *version, g gap, hints []any) (candidates []candidate) {
	if len(g.outer) == 0 {
		return nil
	}
	parent := g.outer[len(g.outer)-1]
	from, isDynamic := generator(g.site.Env, parent.Bound)
	if !isDynamic {
		return nil
	}
	blocks := dynamicBlocks(parent, eval.TextOf(g.path, g.argument-2))
	for _, own := range s.entries(v, from) {
		w := s.newWalker(v)
		w.filters = true
		all := s.walkAll(w, request{op: opAppend, hints: hints}, blocks)
		candidates = append(candidates, slices.DeleteFunc(all, func(w candidate) bool { return !own.holds(w) })...)
	}
	return candidates
}

// candidatesToWriteOut adds a block, or a whole list, to a block that is the user's own.
func (s *search) candidatesToWriteOut(v *version, a aim, g gap) []candidate {
	switch {
	case g.site.Block.Body.Attributes[g.name()] != nil:
		return nil
	case g.field.Block == nil:
		return s.candidatesToSet(v, gap{
			path: g.path, site: g.site, argument: g.argument, soft: g.soft, want: g.path.Get(a.target.want),
		}, nil)
	}
	if a.target.schema.At(g.path).Is(schema.Set) {
		g.index = len(g.site.Block.Body.Blocks)
	}
	return s.inBlock(v, g, g.want, func(file datafile.File) datafile.Edit { return addBlock(file, g) })
}

// lengths returns the collections whose length a count is.
func lengths(count hclsyntax.Expression) (collections []hclsyntax.Expression) {
	for _, call := range lang.Calls(count) {
		if call.Name == "length" && len(call.Args) == 1 {
			collections = append(collections, call.Args[0])
		}
	}
	return collections
}

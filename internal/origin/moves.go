package origin

import (
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// nextVersions yields the versions that might close a gap, the likeliest first.
func (s *search) nextVersions(v *version, a aim, g gap) iter.Seq[*version] {
	return func(yield func(*version) bool) {
		if model.Holds(g.want, nil, model.IsSecret) {
			why := "the new value is a secret, and tfsync writes none into your files"
			s.obstacles = append(s.obstacles, Obstacle{Location: ownLine(s.start, a.object), Why: why})
			return
		}
		if model.Holds(g.want, nil, model.IsOpaque) {
			return
		}
		candidates := slices.Values(s.candidatesToClose(v, a, g))
		if g.kind == missing {
			candidates = s.candidatesToAdd(v, a, g)
		}
		for w := range s.thenExtended(v, g, candidates) {
			next := s.try(v, w, a.within)
			if next != nil {
				next = s.followed(v, next, a.object)
			}
			if next != nil && g.kind == missing {
				next = s.fillIn(next, a, g)
			}
			if next != nil && !yield(next) {
				return
			}
		}
	}
}

// fillIn goes on with an element that was just added, which need not be right at once.
func (s *search) fillIn(v *version, a aim, g gap) *version {
	gaps, _ := a.gapsIn(v)
	stillMissing := func(now gap) bool { return now.signature() == g.signature() }
	if slices.ContainsFunc(gaps, stillMissing) {
		return nil
	}
	a.guarded = false
	return s.closeGaps(v, a)
}

// argumentOf is the position of a gap inside its argument, if the block has that argument.
func argumentOf(g gap, inside model.Path) (position, bool) {
	attr := g.site.Block.Body.Attributes[g.name()]
	if attr == nil {
		return position{}, false
	}
	from := start(g.site.Env, attr.Expr, inside)
	if from.Value(attr.Expr).Type().IsSetType() {
		from.at = from.byMember()
	}
	return from, true
}

// blockPosition stands for a block, to ask whether it may be edited.
func blockPosition(site eval.Site) position {
	return start(site.Env, &hclsyntax.LiteralValueExpr{SrcRange: site.Block.TypeRange}, nil)
}

func (s *search) candidatesToClose(v *version, a aim, g gap) []candidate {
	from, isSet := argumentOf(g, g.inside())
	switch {
	case g.kind == missing:
		return nil
	case g.kind == extra && isSet:
		return s.candidates(v, request{op: opRemove}, from)
	case g.kind == extra:
		return s.candidatesToDropBlock(v, g)
	case !isSet && !g.field.IsBlock:
		return s.candidatesToSet(v, g, g.path[:g.argument+1].Get(a.target.want))
	case !isSet:
		return nil
	}
	candidates := s.candidates(v, request{op: opSet, value: g.want, hints: leavesOf(g.want)}, from)
	if len(g.inside()) == 1 && isName(g.inside()[0]) {
		// A map of the object's own may take the place of the one that it inherits.
		whole := g.path[:g.argument+1].Get(a.target.want)
		if whole != nil && !model.Holds(whole, nil, model.IsSecret) && !model.Holds(whole, nil, model.IsOpaque) {
			candidates = append(candidates,
				s.candidates(v, request{op: opSet, value: whole}, from.on(from.expr, nil))...)
		}
	}
	return sortByCost(candidates)
}

// candidatesToSet adds an argument that a block lacks. A module does not gain one that it could leave to OCI.
func (s *search) candidatesToSet(v *version, g gap, whole any) []candidate {
	if len(g.inside()) == 0 || whole == nil {
		whole = nested(g.inside(), g.want)
	}
	return s.inBlock(v, g, whole, func(file datafile.File) datafile.Edit {
		return addArgument(file, g.site.Block, g.name(), whole)
	})
}

func nested(at model.Path, v any) any { return model.Path{"value"}.With(at...).Set(nil, v)["value"] }

// inBlock is the candidate that edits the block of a gap itself, if that is the user's own.
func (s *search) inBlock(v *version, g gap, value any, edit func(datafile.File) datafile.Edit) []candidate {
	w := s.newWalker(v)
	at := blockPosition(g.site)
	if g.soft && at.Parent != nil || model.Holds(value, nil, model.IsSecret) {
		w.obstruct(at, "the module has no input for it")
	} else if file, editable := w.editable(at, request{}); editable {
		return w.one(at, edit(file))
	}
	s.obstacles = append(s.obstacles, w.obstacles...)
	return nil
}

func (s *search) candidatesToDropBlock(v *version, g gap) []candidate {
	sites, _ := g.site.Nested(g.name())
	i, _ := g.path[len(g.path)-1].(int)
	if from, isDynamic := generator(sites[i].Env, g.site.Bound); isDynamic {
		return s.candidates(v, request{op: opRemove}, from)
	}
	return s.inBlock(v, g, nil, func(file datafile.File) datafile.Edit {
		at := sites[i].Block.Range()
		return file.InHCL(at, func(set *splice.Set) { set.Body(g.site.Block).Remove(at) })
	})
}

// addBlock writes a missing block out, beside those of its type.
func addBlock(file datafile.File, g gap) datafile.Edit {
	writer := BlockWriter{Keeps: isWorthWriting}
	item := splice.Item{Text: writer.Text(g.name(), g.field.Block, g.want), Paragraph: true}
	siblings := lang.Blocks(g.site.Block.Body, g.name())
	return file.InHCL(g.site.Block.Range(), func(set *splice.Set) {
		body := set.Body(g.site.Block)
		switch {
		case len(siblings) == 0:
			body.Append(item)
		case g.index == 0:
			body.InsertBefore(siblings[0].Range(), item)
		default:
			body.InsertAfter(siblings[min(g.index, len(siblings))-1].Range(), item)
		}
	})
}

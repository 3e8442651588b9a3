package origin

import (
	"iter"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// thenExtended yields some candidates, and last the one that wraps the argument in a merge or a concat.
// That leaves a shared or computed collection as it is.
func (s *search) thenExtended(v *version, g gap, candidates iter.Seq[candidate]) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		for w := range candidates {
			if !yield(w) {
				return
			}
		}
		if attr := g.site.Block.Body.Attributes[g.name()]; s.MayExtend && attr != nil {
			if edit, possible := s.extension(v, g, attr.Expr); possible {
				// The candidates before it may have used up the tries.
				s.tries = min(s.tries, maxTries-1)
				yield(candidate{edits: []datafile.Edit{edit}})
			}
		}
	}
}

func (s *search) extension(v *version, g gap, expr hclsyntax.Expression) (edit datafile.Edit, possible bool) {
	file, editable := s.newWalker(v).editable(blockPosition(g.site), request{})
	if !editable || model.IsEmpty(g.want) && g.want != "" {
		return edit, false
	}
	at := expr.Range()
	text := string(at.SliceBytes(file.Source))
	switch key, isKey := g.path[len(g.path)-1].(string); {
	case g.kind == missing && !g.field.Is(schema.Object):
		text = "concat(tolist(" + text + "), [" + file.Literal(g.want) + "])"
	case g.kind == differs && isKey && len(g.inside()) == 1:
		text = "merge(" + text + ", { " + lang.Item(key, file.Literal(g.want)) + " })"
	default:
		return edit, false
	}
	return file.InHCL(at, func(set *splice.Set) { set.Rewrite(at, text) }), true
}

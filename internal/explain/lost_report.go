package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

func (a *analysis) reportLoss(r *resource, l loss) *Finding {
	name := pathText(a.fieldOf(r), l.at)
	at := a.rangeOf(r, l.at)
	refused := refusal(r, l.at)
	kind := LostSetting
	if l.why == "" {
		kind = Refused
	}
	f := a.finding(kind, a.blockAddress(r)+" "+name+refused, func(f *Finding) {
		f.Location = location(at)
		f.Cause = fmt.Sprintf("An apply would remove or overwrite, in %s of %s, a setting %s.",
			name, a.blockAddress(r), l.why)
		f.Fix = "If it should go, apply. To keep it, put it in the code."
		if refused != "" {
			f.Cause = fmt.Sprintf("An apply would fail over %s of %s: OCI refuses to %s.",
				name, a.blockAddress(r), refused)
			f.Fix = "Put the live value in the code. Only a new object can have the planned one."
		}
	})
	f.affect(r, []Step{stepAt(at, a.describeLoss(r, l))})
	if l.keys == nil {
		a.cover(f, r, l.at, l.kept)
	}
	for _, key := range l.keys {
		a.cover(f, r, l.at.With(key), model.Path{key}.Get(l.kept))
	}
	f.writeBacks = append(f.writeBacks, &writeBack{r: r, loss: l})
	return f
}

func (a *analysis) describeLoss(r *resource, l loss) string {
	name := pathText(a.fieldOf(r), l.at)
	show := func(v any) string { return literal(withoutZeros(a.masked(r, l.at, v))) }
	switch {
	case l.field.Elem == nil:
		planned := a.show(r, l.at, l.at.Get(r.after))
		return fmt.Sprintf("%s has %s = %s, and would get %s", r.address, name, a.show(r, l.at, l.lost), planned)
	case !model.IsEmpty(l.lost) && !model.IsEmpty(l.regained):
		return fmt.Sprintf("%s loses from %s: %s, and gets %s", r.address, name, show(l.lost), show(l.regained))
	case !model.IsEmpty(l.lost):
		return fmt.Sprintf("%s loses from %s: %s", r.address, name, show(l.lost))
	case !model.IsEmpty(l.regained):
		return fmt.Sprintf("%s gets in %s what it does not have: %s", r.address, name, show(l.regained))
	}
	return fmt.Sprintf("%s has its %s in another order than the code", r.address, name)
}

// keptLines is all that the code should say for the argument, so that it can take the place of what is there.
func (a *analysis) keptLines(r *resource, l loss) string {
	title := "# " + r.address + ", " + pathText(a.fieldOf(r), l.at)
	if l.field.Elem != nil {
		title += ", in full"
	}
	lines := l.lines(a.masked(r, l.at, withoutOracleTags(l.at, l.kept)))
	return "\n" + strings.TrimRight(indented(title+"\n"+cmp.Or(lines, "# no such block"), "  "), "\n")
}

// withoutZeros drops from each block what is not set.
func withoutZeros(v any) any {
	return model.Map(v, func(at model.Path, leaf any) any {
		if len(at) > 1 && (isZero(leaf) || model.IsOpaque(leaf)) {
			return nil
		}
		return leaf
	})
}

// lines is the code for a value of the loss's argument or blocks.
func (l loss) lines(v any) string {
	name := eval.TextOf(l.at, len(l.at)-1)
	if !l.field.IsBlock {
		return name + " = " + literal(v)
	}
	list, _ := v.([]any)
	writer := origin.BlockWriter{Style: reportStyle(), Keeps: isWorthShowing}
	blocks := make([]string, len(list))
	for i, element := range list {
		blocks[i] = writer.Text(name, l.field.Elem.Block, element)
	}
	return strings.Join(blocks, "\n")
}

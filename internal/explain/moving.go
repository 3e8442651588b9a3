package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// movingType matches the data sources that list releases, or fetch something
// that Terraform has no hold on.
var movingType = regexp.MustCompile(`(images|versions|_option|_listings?|_packages)$|^(http|external)$`)

// moves reports whether a source can give another value although no code changed.
func (s source) moves() bool {
	if s.r == nil || !s.r.isData() {
		return s.call != ""
	}
	return movingType.MatchString(s.r.typ) || !model.IsEmpty(s.r.after["sort_by"])
}

func (a *analysis) movesAt(r *resource, at model.Path) bool {
	return slices.ContainsFunc(a.sourcesOf(r, at, everySource), source.moves)
}

// moving finds the moving values behind a known difference.
func (a *analysis) moving(r *resource, d merge.Attribute) (reasons []reason) {
	if model.IsEmpty(d.Old) || d.New == nil {
		return nil
	}
	for _, s := range a.sourcesOf(r, d.Path, everySource) {
		if s.moves() {
			reasons = append(reasons, a.movingSource(r, d.Path, s).then(s.steps()...))
		}
	}
	return reasons
}

func (a *analysis) movingSource(r *resource, at model.Path, s source) reason {
	key := s.at.String()
	where := s.at
	what := s.name() + " gives a new value on every run"
	if s.r != nil {
		key = a.blockAddress(s.r)
		where = a.rangeOf(s.r, nil)
		what = key + " looks up the latest of something, and now finds another"
	}
	f := a.finding(MovingInput, key, func(f *Finding) {
		f.Cause = what + "."
		f.Location = location(where)
		f.Fix = "Pin the value, or ignore changes to the one argument that it feeds. " +
			"New resources then still get the current value."
	})
	f.fix.expect(stopsChanging, r, at)
	movesToo := func(instance *resource) bool { return a.movesAt(instance, at) }
	switch code, ok := a.siteOf(r); {
	case s.call != "" && strings.HasPrefix(eval.TextOf(at, 0), "triggers"):
		f.details = append(f.details, "\nThe patch leaves "+a.blockAddress(r)+" alone: "+
			"a trigger like this is how a step is made to run every time.")
	case !ok || code.Installed && a.pin(f, r, at, s):
	case isTags(at[:max(len(at), 1)-1]) && !a.concernsAll(r, at, movesToo):
		f.details = append(f.details, "\nThe patch leaves "+a.blockAddress(r)+" alone: other objects share its code.")
	default:
		f.fix.ignore(code, a.ignorable(r, at))
	}
	return reason{Finding: f, chain: []Step{stepAt(where, what)}}
}

// pin writes the live value in place of the argument that carries the moving one
// into an installed module, where ignore_changes cannot be added.
func (a *analysis) pin(f *Finding, r *resource, at model.Path, s source) bool {
	old, ok := at.Get(r.before).(string)
	hasOtherValue := func(instance *resource) bool { return at.Get(instance.before) != old }
	if !ok || a.isSecret(r, at, old) || slices.ContainsFunc(a.byBlockAddress[a.blockAddress(r)], hasOtherValue) {
		return false
	}
	for h := s.via; h != nil; h = h.earlier {
		if !h.Installed && !h.Shared && len(h.inside) == 0 && sameValue(h.plain(), at.Get(r.after)) {
			f.fix.add(h.Folder, editor{h.Folder}.replace(h.attr.Expr.Range(), literal(old)))
			return true
		}
	}
	return false
}

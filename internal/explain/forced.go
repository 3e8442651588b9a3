package explain

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// whyChanged explains a replacement over a value that the code itself gives.
func (a *analysis) whyChanged(r *resource, d merge.Attribute) reason {
	name := pathText(a.fieldOf(r), d.Path)
	// Resources that take the value from one place share a cause.
	origin, chain := a.originOf(r, d.Path)
	text := a.describeChanged(r, d, name)
	f := a.finding(text.kind, origin+" "+name+" "+text.cause, func(f *Finding) {
		f.Cause = text.cause
		f.Location = location(a.rangeOf(r, d.Path))
		f.Fix = text.fix
	})
	a.fixForced(f, r, d)
	return reason{Finding: f, chain: chain}
}

// originOf names where the value at a path comes from, and returns the way from there.
func (a *analysis) originOf(r *resource, at model.Path) (origin string, chain []Step) {
	from, found := mainSource(a.sourcesOf(r, at, everySource))
	if !found {
		return a.blockAddress(r), nil
	}
	first := stepAt(from.at, "the value is written in the code")
	if from.r != nil || from.input != "" {
		first.What = "the value comes from " + from.name()
	}
	return from.name(), append([]Step{first}, from.steps()...)
}

// wording is what a finding says.
type wording struct {
	kind       Kind
	cause, fix string
}

func (a *analysis) describeChanged(r *resource, d merge.Attribute, name string) wording {
	const takeLiveValue = "Put the live value in the code, or let it replace."
	ignoreChanges := "ignore_changes = [" + a.ignorable(r, d.Path) + "]"
	switch old, changedOutside := a.lastApplied(r, d.Path); {
	case unknownAt(d.New, nil):
		cause := name + " is not known until apply, and cannot change in place. " +
			"The unknown value could not be traced further."
		return wording{Replaced, cause, "Give it a value that is known at plan time."}
	case strings.HasSuffix(eval.TextOf(d.Path, 0), "metadata") && len(d.Path) > 1:
		cause := "The code's " + name + " differs from the live object's, and a change to it replaces the resource."
		fix := "If the change is meant, let it replace. If not, ignore this one key: " + ignoreChanges
		return wording{Forced, cause, fix}
	case model.IsEmpty(d.Old) && !changedOutside && a.schemaOf(r) != nil:
		cause := "The code sets " + name + ", which state lacks and which cannot change in place. " +
			"Either the object has none, or it is one that an import never fills."
		return wording{Forced, cause, "If the object was made with this value, ignore the attribute: " + ignoreChanges}
	case changedOutside:
		cause := name + " was changed outside Terraform from " + a.show(r, d.Path, old) +
			", and cannot be changed back in place."
		return wording{Replaced, cause, takeLiveValue}
	case a.isImported(r, d.Path):
		cause := "The object has another " + name + " than the code, and it cannot change in place."
		return wording{Replaced, cause, takeLiveValue}
	}
	cause := "The code changes " + name + ", which cannot change in place."
	return wording{Replaced, cause, "If that is not meant, put the old value back."}
}

// fixForced ignores what only counts at creation, and else gives the code the live value, unless the user changed it.
func (a *analysis) fixForced(f *Finding, r *resource, d merge.Attribute) {
	s, ok := a.siteOf(r)
	if !ok || unknownAt(d.New, nil) {
		return
	}
	_, changedOutside := a.lastApplied(r, d.Path)
	at := wholeAt(r, d.Path)
	isWritten := func(w *writeBack) bool { return w.r == r && slices.Equal(w.at, at) }
	switch {
	case f.Kind == Forced && (!s.Installed || a.Code.outline):
		f.fix.ignore(s, a.ignorable(r, d.Path))
		f.fix.expect(stopsChanging, r, d.Path)
	case a.schemaOf(r) == nil || slices.ContainsFunc(f.writeBacks, isWritten):
	case f.Kind == Forced || changedOutside || a.isImported(r, d.Path):
		live := at.Get(r.before)
		l := loss{at: at, field: a.schemaOf(r).At(at), lost: live, kept: live}
		f.writeBacks = append(f.writeBacks, &writeBack{r: r, loss: l})
	}
}

// mainSource picks the source that most likely changed: anything before text
// that is written in the code.
func mainSource(sources []source) (source, bool) {
	for _, s := range sources {
		if s.r != nil || s.input != "" {
			return s, true
		}
	}
	for _, s := range sources {
		if s.via != nil {
			return s, true
		}
	}
	return source{}, false
}

// lastApplied returns what state held at a path before the refresh, and
// whether the refresh found something else.
func (a *analysis) lastApplied(r *resource, at model.Path) (old any, changed bool) {
	if r.drift == nil || a.schemaOf(r) == nil {
		return nil, false
	}
	old = at.Get(r.drift.Change.Before)
	return old, !a.schemaOf(r).At(at).Equal(old, at.Get(r.before))
}

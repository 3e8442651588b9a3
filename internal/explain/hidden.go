package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/schema/quirks"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// findHiddenChanges compares the code with the object that an apply would leave.
func (a *analysis) findHiddenChanges(r *resource) {
	root := a.fieldOf(r)
	if root == nil || !r.stays() || a.Code.outline || a.codeIsNewer {
		return
	}
	s, ok := a.siteOf(r)
	if !ok {
		return
	}
	for _, d := range mismatches(root, nil, r.after, stated(s.Config())) {
		if !s.Ignores(d.Path) && !a.isTolerated(r, d) {
			a.reportHidden(r, d)
		}
	}
}

// stated is the code of a block without what it leaves empty, and without the text of its secrets.
func stated(v any) any {
	switch v := v.(type) {
	case model.Secret:
		return model.Secret{}
	case model.Object:
		object := model.Object{}
		for name, inner := range v {
			if !model.IsEmpty(inner) {
				object[name] = stated(inner)
			}
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, inner := range v {
			list[i] = stated(inner)
		}
		return list
	}
	return v
}

// mismatches lists what code asks for and an object lacks. It differs from
// merge.Edits in taking each spelling that the provider accepts as the same.
func mismatches(f *schema.Field, at model.Path, actual, want any) (found []merge.Attribute) {
	if f == nil || f.Sensitive || model.IsEmpty(want) || model.IsOpaque(actual) || fits(f, actual, want, sameMeaning) {
		return nil
	}
	if object, ok := want.(model.Object); ok {
		for _, key := range sortedKeys(object) {
			found = append(found, mismatches(f.Step(key), at.With(key), model.Path{key}.Get(actual), object[key])...)
		}
		return found
	}
	have, _ := actual.([]any)
	blocks, _ := want.([]any)
	if !f.IsBlock || len(have) != len(blocks) {
		return []merge.Attribute{{Path: at, Old: actual, New: want}}
	}
	for i, block := range blocks {
		nearest := mismatches(f.Elem, at.With(i), have[i], block)
		if f.Is(schema.Set) || quirks.OfField(eval.TextOf(at, 0)).Unordered {
			for _, other := range have {
				if differences := mismatches(f.Elem, at.With(i), other, block); len(differences) < len(nearest) {
					nearest = differences
				}
			}
		}
		found = append(found, nearest...)
	}
	return found
}

// isTolerated reports whether the provider passes over a difference on purpose.
func (a *analysis) isTolerated(r *resource, d merge.Attribute) bool {
	if last := len(d.Path) - 1; isDefinedTag(d.Path) {
		return a.isIgnoredTag(d.Path) || hasKeyFold(d.Path[:last].Get(r.after), eval.TextOf(d.Path, last), d.New)
	}
	// Outside a set, that is an argument which only counts at creation, and which
	// an import left empty.
	inSet := a.schemaOf(r).Any(d.Path, func(f *schema.Field) bool { return f.Is(schema.Set) })
	neverRead := model.IsEmpty(d.Old) && !inSet
	return neverRead || sameStem(d.Path, d.Old, d.New)
}

// hasKeyFold reports whether a map has a value under a key in any letter case.
func hasKeyFold(tags any, key string, value any) bool {
	object, _ := tags.(model.Object)
	return slices.ContainsFunc(sortedKeys(object), func(k string) bool {
		return strings.EqualFold(k, key) && sameValue(object[k], value)
	})
}

func (a *analysis) reportHidden(r *resource, d merge.Attribute) {
	field := d.Path.Pattern()
	at := a.rangeOf(r, d.Path)
	f := a.finding(HiddenChange, a.blockAddress(r)+" "+field, func(f *Finding) {
		f.Location = location(at)
		f.Cause = fmt.Sprintf("The code changes %s of %s, but the provider does not see it, so no apply will send it.",
			field, a.blockAddress(r))
		f.Fix = a.upgradeAdvice(quirks.Of(r.typ, d.Path).FixedIn)
		for n := len(d.Path) - 1; n > 0; n-- {
			if set := a.schemaOf(r).At(d.Path[:n]); set.Is(schema.Set) && set.IsBlock {
				f.Fix += fmt.Sprintf(" To force it, change another argument of the same %s block in the same edit: "+
					"the whole block is then sent.", d.Path[n-1])
				break
			}
		}
		f.Fix += " You can also make the change in the console, or have the resource destroyed and created again:"
	})
	f.details = append(f.details, a.command("apply", flag("-replace", r.address)))
	f.affect(r, []Step{
		stepAt(at, fmt.Sprintf("the code has %s for %s", a.show(r, d.Path, d.New), d.Path)),
		{What: fmt.Sprintf("%s has %s there, and the plan keeps it", r.address, a.show(r, d.Path, d.Old))},
	})
}

// upgradeAdvice takes the release of the provider that fixes a hidden change, or "" if none is known.
func (a *analysis) upgradeAdvice(fixedIn string) string {
	have, err := version.NewVersion(a.Code.ProviderVersion())
	switch {
	case fixedIn == "" || err == nil && !have.LessThan(version.Must(version.NewVersion(fixedIn))):
		return "No provider version is known to fix this."
	case err == nil:
		return fmt.Sprintf("Upgrade the OCI provider from %s to %s or later, which sees this change.", have, fixedIn)
	}
	return "Upgrade the OCI provider to " + fixedIn + " or later, which sees this change."
}

package explain

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// isTags reports whether a path is that of a map of tags.
func isTags(at model.Path) bool { return strings.HasSuffix(eval.TextOf(at, len(at)-1), "_tags") }

func isDefinedTag(at model.Path) bool { return len(at) > 1 && at[len(at)-2] == "defined_tags" }

func isOracleTag(at model.Path) bool {
	return isDefinedTag(at) && strings.HasPrefix(strings.ToLower(eval.TextOf(at, len(at)-1)), "oracle-tags.")
}

// tagEntry is how ignore_defined_tags names a tag: by its path less the first step.
func tagEntry(at model.Path) string {
	steps := make([]string, len(at)-1)
	for i, step := range at[1:] {
		steps[i] = fmt.Sprint(step)
	}
	return strings.Join(steps, ".")
}

// ignoresTag reports whether a provider block ignores a tag, or might.
func (a *analysis) ignoresTag(provider *hclsyntax.Block, entry string) bool {
	attr := provider.Body.Attributes["ignore_defined_tags"]
	return attr != nil && model.Holds(lang.Plain(a.run.Root.Top().Value(attr.Expr), nil), nil, func(leaf any) bool {
		return model.IsOpaque(leaf) || strings.EqualFold(fmt.Sprint(leaf), entry)
	})
}

func (a *analysis) isIgnoredTag(at model.Path) bool {
	ignores := func(provider *hclsyntax.Block) bool { return a.ignoresTag(provider, tagEntry(at)) }
	return isOracleTag(at) || slices.ContainsFunc(a.run.Root.OCIProviders(), ignores)
}

func withoutOracleTags(at model.Path, v any) any {
	tags, isMap := v.(model.Object)
	if !isMap {
		return v
	}
	tags = maps.Clone(tags)
	maps.DeleteFunc(tags, func(key string, _ any) bool { return isOracleTag(at.With(key)) })
	return tags
}

// strippedOracleTags returns the paths of the tags that OCI set and an update takes away.
func strippedOracleTags(r *resource) (paths []model.Path) {
	model.Walk(r.before, func(at model.Path, live any) {
		if isOracleTag(at) && !unknownAt(r.after, at) &&
			!hasKeyFold(at[:len(at)-1].Get(r.after), eval.TextOf(at, len(at)-1), live) {
			paths = append(paths, slices.Clone(at))
		}
	})
	model.SortPaths(paths)
	return paths
}

// findOracleTags accounts for the tags that OCI set. Where an update takes the user's own tags
// too it is not harmless, so they join the finding about those.
func (a *analysis) findOracleTags(r *resource, lostTags *Finding) {
	for _, at := range strippedOracleTags(r) {
		if sameValue(at.Get(r.before), at.Get(a.intended(r))) {
			continue
		}
		f := lostTags
		where := a.rangeOf(r, at)
		if f == nil {
			f = a.finding(Noise, "Oracle-Tags", func(f *Finding) {
				f.Location = location(where)
				f.Cause = "OCI adds Oracle-Tags to what it creates. The code's defined_tags lack them, so the plan " +
					"tries to remove them. Losing those does no harm; any other change is listed apart."
				f.Fix = "Have the provider ignore them with ignore_defined_tags. " +
					"A tag inside a block needs its path there."
			})
			f.affect(r, []Step{stepAt(where, r.address+" is updated to remove "+pathText(a.fieldOf(r), at))})
		}
		a.coverWhole(f, r, at)
		a.removesOracleTags[r] = true
		if s, ok := a.siteOf(r); ok && len(a.run.Root.OCIProviders()) == 0 {
			f.fix.ignore(s, a.ignorable(r, at))
		}
		a.ignoreInProviders(&f.fix, at)
		f.fix.expect(stopsChanging, r, at)
	}
}

// ignoreInProviders adds a tag to the ignore_defined_tags of each provider block that lacks it.
func (a *analysis) ignoreInProviders(c *codeFix, at model.Path) {
	for _, block := range a.run.Root.OCIProviders() {
		if !a.ignoresTag(block, tagEntry(at)) && !a.Code.outline {
			c.ignores = append(c.ignores, ignore{a.run.Root.Folder, block, model.Quote(tagEntry(at))})
		}
	}
}

// tagVariable matches what OCI replaces in the value of a defined tag when it stores it.
var tagVariable = regexp.MustCompile(`\$\{(iam\.principal\.(name|type)|oci\.datetime)\}`)

func tagVariableAt(r *resource, at model.Path) string {
	planned, _ := at.Get(r.after).(string)
	return tagVariable.FindString(planned)
}

// findTagVariables finds the tags that differ on every plan, because OCI has expanded them.
func (a *analysis) findTagVariables(r *resource) {
	if r.action() != plan.Update {
		return
	}
	for _, d := range a.differences(r) {
		variable := tagVariableAt(r, d.Path)
		if variable == "" || !isDefinedTag(d.Path) || model.IsEmpty(d.Old) {
			continue
		}
		name := pathText(a.fieldOf(r), d.Path)
		at := a.rangeOf(r, d.Path)
		f := a.finding(TagVariable, a.blockAddress(r)+" "+name, func(f *Finding) {
			f.Location = location(at)
			f.Cause = fmt.Sprintf("%s of %s holds %s, which OCI expands when it stores the tag. "+
				"Every plan then differs, and every apply overwrites the value.", name, a.blockAddress(r), variable)
			f.Fix = "Ignore changes to this one tag: new resources still get it. " +
				"Where the code is not this resource's alone, name the tag in the provider's ignore_defined_tags, " +
				"and let a tag default set it on new ones."
		})
		f.affect(r, []Step{a.effect(r, d)})
		a.coverWhole(f, r, d.Path)
		f.fix.expect(stopsChanging, r, d.Path)
		hasVariable := func(instance *resource) bool { return tagVariableAt(instance, d.Path) != "" }
		if s, ok := a.siteOf(r); ok && !s.Installed && a.concernsAll(r, d.Path, hasVariable) {
			f.fix.ignore(s, a.ignorable(r, d.Path))
		} else {
			a.ignoreInProviders(&f.fix, d.Path)
		}
	}
}

// concernsAll reports whether what holds for a resource's value at a path holds for all that share its block.
// Only then may the block ignore a tag.
func (a *analysis) concernsAll(r *resource, at model.Path, holds func(instance *resource) bool) bool {
	s, _ := a.siteOf(r)
	if ownsCode(s) {
		return true
	}
	instances := a.byBlockAddress[a.blockAddress(r)]
	if slices.ContainsFunc(instances, func(instance *resource) bool { return !holds(instance) }) {
		return false
	}
	isGiven := func(from source) bool { return from.input != "" || path.Dir(from.at.Filename) != s.Dir }
	return len(instances) > 1 && !s.Shared || !slices.ContainsFunc(a.sourcesOf(r, at, everySource), isGiven)
}

// ownsCode reports whether a block stands for one object, and cannot come to stand for more.
func ownsCode(s eval.Site) bool {
	for in := s.Scope; in.Parent != nil; in = in.Caller.Scope {
		if in.Installed || in.Shared || in.Key() != nil {
			return false
		}
	}
	return s.Key == nil && !s.Installed
}

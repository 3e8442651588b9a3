package explain

import (
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// findDriftNoise finds the "changes outside Terraform" that are none.
func (a *analysis) findDriftNoise() {
	for _, r := range a.drifted {
		if plan.ActionOf(r.drift) != plan.Update {
			continue
		}
		before, after := plan.Objects(r.drift)
		if paths := emptied(nil, before, after); len(paths) > 0 {
			a.reportDrift(r, "empty", "that an unset value reads back as empty ("+firstFew(paths)+")")
		}
		if a.removesOracleTags[r] || !hasOracleTags(before) && !hasOracleTags(after) {
			continue
		}
		diffs := merge.Diff(a.schemaOf(r), before, after)
		isUsers := func(d merge.Attribute) bool { return !isOracleTag(d.Path) }
		if len(diffs) > 0 && !slices.ContainsFunc(diffs, isUsers) {
			a.reportDrift(r, "tag drift", "tags that OCI sets itself (Oracle-Tags)")
		}
	}
}

func hasOracleTags(object model.Object) (found bool) {
	model.Walk(object, func(at model.Path, _ any) { found = found || isOracleTag(at) })
	return found
}

func (a *analysis) reportDrift(r *resource, cause, what string) {
	f := a.finding(Noise, cause, func(f *Finding) {
		f.Cause = `"Objects have changed outside of Terraform" only records ` + what +
			". It is harmless, and causes no change in the plan."
		f.Location = location(a.rangeOf(r, nil))
		f.Fix = "Nothing needs fixing. The next apply clears it, as does:" + a.command("apply", "-refresh-only")
	})
	f.Affected = append(f.Affected, r.address)
}

// emptied lists the unset collections that read back as empty. Terraform does not
// show that for a string.
func emptied(at model.Path, before, after any) (paths []string) {
	if before == nil && after != nil && after != "" && model.IsEmpty(after) {
		return []string{at.String() + " = " + literal(after)}
	}
	switch after := after.(type) {
	case model.Object:
		for _, key := range sortedKeys(after) {
			paths = append(paths, emptied(at.With(key), model.Path{key}.Get(before), after[key])...)
		}
	case []any:
		// In a longer list, an index need not mean the same element on both sides.
		if old, _ := before.([]any); len(old) == 1 && len(after) == 1 {
			return emptied(at.With(0), old[0], after[0])
		}
	}
	return paths
}

// findRewrittenSets finds the rule sets that a plan prints as removed and added
// again, and shows the rules that really differ.
func (a *analysis) findRewrittenSets(r *resource, reported []loss) {
	for _, name := range sortedKeys(r.after) {
		at := model.Path{name}
		field := a.fieldOf(r).Step(name)
		isReported := slices.ContainsFunc(reported, func(l loss) bool { return l.at[0] == name })
		if !field.Is(schema.Set) || !field.IsBlock || isReported {
			continue
		}
		removed, added, rewritten := pairUp(field, model.List(r.before, name), model.List(r.after, name))
		if rewritten == 0 || len(removed)+len(added) == 0 {
			continue
		}
		where := a.rangeOf(r, at)
		var chain []Step
		for _, side := range []struct {
			verb     string
			elements []any
		}{{"removed", removed}, {"added", added}} {
			for _, element := range side.elements {
				shown := model.Get(withoutZeros(a.masked(r, at, []any{element})), "0")
				chain = append(chain, Step{What: side.verb + ": " + literal(shown)})
			}
		}
		a.finding(Noise, r.address+" "+name, func(f *Finding) {
			f.Cause = fmt.Sprintf("The plan prints %d unchanged %s of %s as removed and added again. "+
				"Only what is listed here differs.", rewritten, name, r.address)
			f.Location = location(where)
			f.Fix = "Nothing needs fixing: an apply sends the whole set in one call, and the plan is quiet after it."
		}).affect(r, chain)
	}
}

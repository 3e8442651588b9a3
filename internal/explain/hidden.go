package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/reconcile"
	"github.com/tfsync/tfsync/internal/schema"
)

// findHiddenChanges compares the code with the object that an apply would leave.
func (a *analysis) findHiddenChanges(r *resource) {
	root := a.fieldOf(r)
	if root == nil || !r.stays() || a.Code.outline {
		return
	}
	s, ok := a.siteOf(r)
	if !ok {
		return
	}
	config := s.config()
	for name, want := range config {
		if root.Step(name) == nil || fits(root.Step(name), r.after[name], want, sameMeaning) {
			delete(config, name)
		}
	}
	if len(config) == 0 {
		return
	}
	for _, d := range reconcile.Edits(root.Block, r.after, &model.Resource{Config: config, Ignore: s.ignored()}, nil) {
		if a.isHidden(r, d) {
			a.reportHidden(r, d)
		}
	}
}

func (a *analysis) isHidden(r *resource, d reconcile.Attribute) bool {
	f := a.schemaOf(r).At(d.Path)
	switch actual, _ := d.Path.Get(r.after).([]any); {
	case model.IsEmpty(d.New) || isMasked(d.New) || unknownAt(d.Old, nil) || sameStem(d.Path, d.Old, d.New):
		return false
	case isSet(f) && d.Old == nil && len(actual) > 0:
		return !fitsAny(f.Elem, actual, d.New, sameMeaning)
	case isDefinedTag(d.Path):
		return !a.isIgnoredTag(d.Path) && !hasKeyFold(d.Path[:len(d.Path)-1].Get(r.after), textOf(d.Path, len(d.Path)-1), d.New)
	case strings.HasPrefix(d.Path.Pattern(), "configurations.") || d.Path.Pattern() == "load_balancers":
		// The provider compares these lists without their order.
		list, _ := r.after[textOf(d.Path, 0)].([]any)
		return !holdsAt(list, nil, func(leaf any) bool { return sameMeaning(leaf, d.New) })
	}
	return !fits(f, d.Old, d.New, sameMeaning)
}

// hasKeyFold reports whether a map has a value under a key in any letter case.
func hasKeyFold(tags any, key string, value any) bool {
	object, _ := tags.(model.Object)
	return slices.ContainsFunc(sortedKeys(object), func(k string) bool { return strings.EqualFold(k, key) && sameValue(object[k], value) })
}

func (a *analysis) reportHidden(r *resource, d reconcile.Attribute) {
	field, at := d.Path.Pattern(), a.rangeOf(r, d.Path)
	f := a.finding(HiddenChange, a.static(r)+" "+field, func(f *Finding) {
		f.Location = location(at)
		f.Cause = fmt.Sprintf("The code changes %s of %s, but the provider does not see it, so no apply will send it.", field, a.static(r))
		f.Fix = a.upgradeAdvice(r.typ, field)
		if a.schemaOf(r).Any(d.Path, func(f *schema.Field) bool { return f.Kind == schema.Set && f.IsBlock }) {
			f.Fix += fmt.Sprintf(" To force it, change another argument of the same %s block in the same edit, such as a description: the whole block is then sent.", d.Path[0])
		}
		f.Fix += " You can also make the change in the console, or rebuild the resource:"
	})
	f.details = append(f.details, a.command("apply", flag("-replace", r.address)))
	f.affect(r, []Step{
		stepAt(at, fmt.Sprintf("the code has %s for %s", a.show(r, d.Path, d.New), d.Path)),
		{What: fmt.Sprintf("%s has %s there, and the plan keeps it", r.address, a.show(r, d.Path, d.Old))},
	})
}

// upgradeAdvice adds what is known of a case. Finding one does not depend on it.
func (a *analysis) upgradeAdvice(resourceType, field string) string {
	fixedIn := map[string]string{"oci_containerengine_node_pool node_config_details.placement_configs.fault_domains": "6.10.0"}[resourceType+" "+field]
	have, err := version.NewVersion(a.Code.providerVersion)
	switch {
	case fixedIn == "" || err == nil && !have.LessThan(version.Must(version.NewVersion(fixedIn))):
		return "No provider version is known to fix this."
	case err == nil:
		return fmt.Sprintf("Upgrade the OCI provider from %s to %s or later, which sees this change.", have, fixedIn)
	}
	return "Upgrade the OCI provider to " + fixedIn + " or later, which sees this change."
}

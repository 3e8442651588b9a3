package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/schema/quirks"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// loss is what an update undoes in one argument or nested block type, although nobody asked for that.
type loss struct {
	at    model.Path
	field *schema.Field
	why   string
	// lost is what the object has and would lose. Regained is what it lacks and would get.
	lost, regained any
	// kept is what the code would have to say: its own edits, and nothing undone.
	kept any
	// keys are the entries of a map that are lost or regained.
	keys []string
}

// The grounds for taking a loss to be unintended.
const (
	setOutside  = "that was set outside Terraform"
	setBefore   = "that the object had when it was imported"
	setWithOCIs = "that seems to have come with OCI's own tags, as those of a tag default do"
	ownTags     = "of the object's own, because the code gives it its parent's tags or none"
	notInConfig = "that the code does not list"
)

func (a *analysis) findLostSettings(r *resource) {
	root := a.fieldOf(r)
	if root == nil || r.action() != plan.Update {
		return
	}
	losses := a.lossesAt(r, root, nil)
	var last *Finding
	for _, l := range losses {
		if f := a.reportLoss(r, l); isTags(l.at) {
			last = f
		}
	}
	a.findOracleTags(r, last)
	a.findRewrittenSets(r, losses)
}

// lossesAt passes over what other findings account for.
func (a *analysis) lossesAt(r *resource, f *schema.Field, at model.Path) (losses []loss) {
	before := at.Get(r.before)
	after := at.Get(a.intended(r))
	if model.IsOpaque(after) || f.Equal(before, after) {
		return nil
	}
	switch {
	case f.Kind == schema.Object:
		for _, name := range sortedKeys(f.Block.Fields) {
			field := f.Block.Fields[name]
			if field.Settable() && (!field.Deprecated || len(a.argumentsOf(r, at.With(name))) > 0) {
				losses = append(losses, a.lossesAt(r, field, at.With(name))...)
			}
		}
		return losses
	case f.IsBlock && f.MaxItems == 1 && !model.IsEmpty(before) && !model.IsEmpty(after):
		return a.lossesAt(r, f.Elem, at.With(0))
	case f.Kind == schema.Map:
		return a.lostKeys(r, f, at)
	case f.Elem != nil:
		return a.lostElements(r, f, at)
	}
	why := a.whyUnintended(r, at)
	switch {
	case sameValue(before, after):
	case model.IsEmpty(before) && a.comesBack(r, at):
		return []loss{{at: at, field: f, why: setOutside, regained: after}}
	case !model.IsEmpty(before) && (why != "" || refusal(r, at) != ""):
		return []loss{{at: at, field: f, why: why, lost: before, kept: before}}
	}
	return nil
}

// whyUnintended says why the live value at a path is none that the code once had.
func (a *analysis) whyUnintended(r *resource, at model.Path) string {
	if _, changed := a.lastApplied(r, at); changed {
		return setOutside
	}
	if a.isImported(r, at) {
		return setBefore
	}
	return ""
}

// refusal says what OCI would refuse about the planned value at a path, or is "".
func refusal(r *resource, at model.Path) string {
	// A new boot volume may have any size.
	if r.bootSource() != nil {
		return ""
	}
	return quirks.Of(r.typ, at).Refusal(at.Get(r.before), at.Get(r.after))
}

// comesBack reports whether an update restores a value that was removed outside Terraform.
func (a *analysis) comesBack(r *resource, at model.Path) bool {
	old, changed := a.lastApplied(r, at)
	// OCI does not give a secret back, which only looks like a removal.
	return changed && sameValue(old, at.Get(r.after)) && !isMasked(a.masked(r, at, old))
}

func (a *analysis) lostKeys(r *resource, f *schema.Field, at model.Path) []loss {
	before, _ := at.Get(r.before).(model.Object)
	after, _ := at.Get(a.intended(r)).(model.Object)
	lost := model.Object{}
	regained := model.Object{}
	kept := model.Object{}
	maps.Copy(kept, after)
	l := loss{at: at, field: f, lost: lost, regained: regained, kept: kept}
	for _, key := range sortedKeys(before) {
		if why := a.whyKeyIsLost(r, at, key); why != "" {
			l.why = why
			lost[key] = before[key]
			kept[key] = before[key]
		}
	}
	for _, key := range sortedKeys(after) {
		switch {
		case before[key] != nil || isOracleTag(at.With(key)):
			continue
		case a.comesBack(r, at.With(key)):
			l.why = setOutside
		case a.inheritsTag(r, at, key):
			l.why = cmp.Or(l.why, ownTags)
		default:
			continue
		}
		regained[key] = after[key]
		delete(kept, key)
	}
	l.keys = append(sortedKeys(lost), sortedKeys(regained)...)
	if len(l.keys) == 0 {
		return nil
	}
	return []loss{l}
}

// whyKeyIsLost returns "" for a key that stays, or that the user means to go.
func (a *analysis) whyKeyIsLost(r *resource, at model.Path, key string) string {
	live := at.With(key).Get(r.before)
	after, _ := at.Get(a.intended(r)).(model.Object)
	planned, stays := after[key]
	switch {
	case stays && fits(nil, live, planned, sameValue), isOracleTag(at.With(key)):
		return ""
	case isDefinedTag(at.With(key)) && hasKeyFold(after, key, live):
		return ""
	}
	old, _ := a.lastApplied(r, at)
	switch why := a.whyUnintended(r, at.With(key)); {
	case why != "":
		return why
	case old != nil && (model.Path{key}).Get(old) == nil:
		return setOutside
	case a.losesOwnTag(r, at, key):
		return ownTags
	case !stays && len(strippedOracleTags(r)) > 0 && isTags(at):
		// Any apply would have taken OCI's tags away, so none has written this object's.
		return setWithOCIs
	}
	return ""
}

// parentsOf returns the resources whose tags the map at a path could be a copy of.
func (a *analysis) parentsOf(r *resource, at model.Path) (parents []*resource) {
	switch {
	case !isTags(at):
		return nil
	case len(at) > 1:
		return []*resource{r}
	}
	for name, v := range r.before {
		if id, _ := v.(string); name != "id" && name != "compartment_id" && a.byID[id] != nil && a.byID[id] != r {
			parents = append(parents, a.byID[id])
		}
	}
	return parents
}

// copiesTags reports whether the code gives the map at a path the tags of a parent.
// That is how code that was generated with one set of tags for both looks after an import.
func copiesTags(r *resource, at model.Path, parent *resource) bool {
	tags := at[len(at)-1:]
	own := withoutOracleTags(at, at.Get(r.after))
	return !model.IsEmpty(own) && untyped.Equal(own, withoutOracleTags(tags, tags.Get(parent.after)))
}

// losesOwnTag reports whether a child loses a tag that its parent never had, on its way to the parent's tags or none.
func (a *analysis) losesOwnTag(r *resource, at model.Path, key string) bool {
	getsNone := len(at) > 1 && model.IsEmpty(withoutOracleTags(at, at.Get(r.after)))
	return slices.ContainsFunc(a.parentsOf(r, at), func(parent *resource) bool {
		isOwn := !sameValue(at[len(at)-1:].With(key).Get(parent.before), at.With(key).Get(r.before))
		return isOwn && (getsNone || copiesTags(r, at, parent))
	})
}

// inheritsTag reports whether an imported child gains a tag only because its parent has it.
func (a *analysis) inheritsTag(r *resource, at model.Path, key string) bool {
	return a.isImported(r, at) && slices.ContainsFunc(a.parentsOf(r, at), func(parent *resource) bool {
		return at[len(at)-1:].With(key).Get(parent.before) != nil && copiesTags(r, at, parent)
	})
}

func (a *analysis) lostElements(r *resource, f *schema.Field, at model.Path) []loss {
	v := versions{field: f, name: eval.TextOf(at, len(at)-1), imported: a.isImported(r, at)}
	v.live, _ = at.Get(r.before).([]any)
	v.planned, _ = at.Get(a.intended(r)).([]any)
	why := a.whyUnintended(r, at)
	switch {
	case why == setOutside:
		v.applied, _ = at.Get(r.drift.Change.Before).([]any)
	case why == "" && quirks.OfField(v.name).NeverRemoved:
		why = notInConfig
		isLeftOut := func(element any) bool { return v.find(v.planned, element) < 0 }
		v.applied = slices.DeleteFunc(slices.Clone(v.live), isLeftOut)
	case why == "":
		return nil
	}
	l := v.merge()
	if model.IsEmpty(l.lost) && model.IsEmpty(l.regained) && (why == notInConfig || !v.isReordered(l.kept)) {
		return nil
	}
	l.at = at
	l.why = why
	return []loss{l}
}

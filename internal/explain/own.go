package explain

import (
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// OwnEdit is a change in a plan that no finding accounts for. As far as state can tell, the user asked for it.
type OwnEdit struct {
	Address  string      `json:"address"`
	Action   plan.Action `json:"action"`
	Location string      `json:"location,omitempty"`
	// Gone marks the create of what was deleted outside Terraform, and is still in the code.
	Gone bool `json:"gone,omitempty"`
	// Attributes are those that an update changes.
	Attributes []EditedAttribute `json:"attributes,omitempty"`
}

// EditedAttribute has its values in HCL, fit to print. One that is "" is not set.
type EditedAttribute struct {
	Path string `json:"path"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

// intended is what a plan makes of an object, less what the findings so far account for.
func (a *analysis) intended(r *resource) model.Object {
	if r.intended == nil {
		r.intended = a.planned(r)
	}
	return r.intended
}

// cover has a finding account for the change at a path. Once it is fixed, the plan has the given value there.
func (a *analysis) cover(f *Finding, r *resource, at model.Path, fixed any) {
	if f.Attributes == nil {
		f.Attributes = map[string][]string{}
	}
	f.Attributes[r.address] = sortedSet(append(f.Attributes[r.address], at.String()))
	r.intended = at.Set(a.intended(r), fixed)
}

// coverWhole has a finding account for all that changes at a path.
func (a *analysis) coverWhole(f *Finding, r *resource, at model.Path) {
	at = wholeAt(r, at)
	a.cover(f, r, at, at.Get(r.before))
}

// wholeAt cuts a path off at a list, since the two sides of a change number its elements differently.
func wholeAt(r *resource, at model.Path) model.Path {
	for n := range at {
		if _, isIndex := at[n].(int); isIndex && !isSingleBlock(r, at[:n]) {
			return at[:n]
		}
	}
	return at
}

func isSingleBlock(r *resource, at model.Path) bool {
	before, _ := at.Get(r.before).([]any)
	after, _ := at.Get(r.after).([]any)
	_, isBlock := model.Get(before, "0").(model.Object)
	return isBlock && len(before) == 1 && len(after) == 1
}

// findFollowingUpdate gives an update that only follows from a replacement to that one's finding.
func (a *analysis) findFollowingUpdate(r *resource) {
	if r.action() != plan.Update || !unknownAt(a.intended(r), nil) {
		return
	}
	for _, d := range a.differences(r) {
		if !unknownAt(d.New, nil) {
			continue
		}
		for _, why := range a.whyUnknown(r, d.Path) {
			if len(why.Destroys) > 0 && why.deferral == nil {
				a.recordEffect(why.then(a.effect(r, d)), r)
				a.coverWhole(why.Finding, r, d.Path)
			}
		}
	}
}

// ownEdits lists all that the plan does and the findings do not account for.
func (a *analysis) ownEdits(findings []*Finding) []OwnEdit {
	explained := map[string]bool{}
	for _, f := range findings {
		for _, address := range f.Affected {
			isAboutCreate := f.Kind == Recreated || f.Kind == NameTaken
			explained[address] = explained[address] || isAboutCreate || f.Attributes[address] != nil
		}
	}
	edits := []OwnEdit{}
	for _, r := range a.changes {
		if !r.pending() || plan.Deletes(r.change) || a.Only != nil && !a.Only[r.address] {
			continue
		}
		edit := OwnEdit{Address: r.address, Action: r.action(), Gone: r.isGone()}
		if r.action() == plan.Update {
			edit.Attributes = a.editedAttributes(r)
		}
		if len(edit.Attributes) > 0 || !explained[r.address] {
			edit.Location = location(a.rangeOf(r, nil))
			edits = append(edits, edit)
		}
	}
	return edits
}

func (a *analysis) editedAttributes(r *resource) (edited []EditedAttribute) {
	for _, d := range a.differences(r) {
		show := func(v any) string {
			if v == nil {
				return ""
			}
			if _, isBlock := v.(model.Object); isBlock {
				v = model.Get(withoutZeros([]any{v}), "0")
			}
			return a.show(r, d.Path, v)
		}
		edited = append(edited, EditedAttribute{Path: d.Path.String(), Old: show(d.Old), New: show(d.New)})
	}
	return edited
}

func (e OwnEdit) text() string {
	text := string(e.Action) + " " + e.Address
	if e.Location != "" {
		text += "  (" + e.Location + ")"
	}
	if e.Gone {
		text += "\n  it was deleted outside Terraform, and the code still has it"
	}
	for _, attr := range e.Attributes {
		switch {
		case attr.New == "":
			text += "\n  " + attr.Path + ": removes " + attr.Old
		case attr.Old == "":
			text += "\n  " + attr.Path + ": adds " + attr.New
		default:
			text += "\n  " + attr.Path + ": " + attr.Old + " -> " + attr.New
		}
	}
	return text
}

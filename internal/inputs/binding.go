package inputs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// This file is about the objects that were found for resources which had none, or whose own is gone.

// hazardOf says why an object that was found for a resource must not be bound, or is "".
func (d *decider) hazardOf(r *resource, withheld map[model.Address]string) string {
	l := r.found.Live
	if l == nil || r.code == nil || d.isOffer() {
		return ""
	}
	for _, other := range d.resources {
		isLeft := other.found.Live != nil && (withheld[other.addr] != "" || d.verdict(other.addr) == choose.Skip)
		if isLeft && other != r && r.refersTo(other) {
			return "it follows " + other.addr.String() + ", which is not bound"
		}
	}
	if why := cmp.Or(d.Unsafe[l.Object.Key()], d.Refused[r.addr]); why != "" {
		return why
	}
	if replacing := r.replacingEdits(d.editedCode(r)); len(replacing) > 0 {
		why := "the code's " + merge.PathList(replacing) + " would replace the live object"
		for _, obstacle := range d.outcomeOf(r.addr).Obstacles {
			why = joinNotes(why, obstacle.String())
		}
		return why
	}
	if d.mustWait(r) && l.ImportPrintsSecret() {
		return "the plan of an import block would print its secrets: make its edits by hand, and run `tfsync repair`"
	}
	return ""
}

// editedCode is a resource's code after the edits that origin has made.
func (d *decider) editedCode(r *resource) *model.Resource {
	site, _ := d.followed.Run.Site(d.placeOf(r.addr))
	return &model.Resource{Config: withoutBlanks(r.block, site.Config()), Ignore: r.code.Ignore}
}

// replacingEdits lists the arguments by which some code would replace the resource's live object.
func (r *resource) replacingEdits(code *model.Resource) []merge.Attribute {
	return merge.OnlyReplacing(r.block, r.addr.Type, merge.Edits(r.block, r.after, code, nil))
}

func (r *resource) refersTo(other *resource) bool {
	return model.Holds(r.after, nil, func(id any) bool { return id == other.cloud["id"] })
}

// mustWait reports whether older code would destroy or replace the object that was found for a resource.
func (d *decider) mustWait(r *resource) bool {
	endangers := func(other *resource) bool {
		isNeeded := other == r || other.found.Live != nil && r.refersTo(other)
		return isNeeded && other.code != nil && len(other.replacingEdits(other.code)) > 0
	}
	return d.CodeOnly || d.Shared && (r.stateResource == nil || slices.ContainsFunc(d.resources, endangers))
}

func (d *decider) settleBinding(r *resource, withheld string) {
	kind := merge.Recreated
	if r.stateResource == nil {
		kind = merge.New
	}
	var finding *merge.Change
	whole := false
	switch verdict := d.verdict(r.addr); {
	case verdict == choose.Skip:
		finding = d.report(r, kind, merge.Unsettled, choose.NoteSkipped, r.taken)
	case withheld != "":
		finding = d.report(r, merge.Conflict, merge.Withheld, "not bound, because "+withheld, r.taken)
	case verdict == choose.Reject:
		finding = d.report(r, kind, merge.Settled, choose.NoteBoundAnyway, r.taken)
	default:
		finding, whole = d.take(r, kind)
	}
	finding.Evidence = r.found.Evidence
	if r.stateResource != nil {
		finding.OldID = r.object.ID
	} else {
		finding.Note = cmp.Or(finding.Note, "the code describes it already")
	}
	if finding.Standing != merge.Settled {
		return
	}
	if d.CodeOnly && r.stateResource != nil {
		finding.Note = joinNotes(finding.Note, choose.NoteImportFirst)
	}
	if len(r.pending) > 0 {
		d.report(r, merge.Pending, merge.Unsettled, "", r.pending)
	}
	if len(r.conflicts) > 0 {
		d.report(r, merge.Conflict, merge.Unsettled, "", r.conflicts)
	}
	d.Edited = append(d.Edited, r.addr)
	provider := state.ProviderConfig(d.seen.ProviderSource, r.site.ProviderAlias())
	slot := bind.Slot{Address: d.placeOf(r.addr), Provider: provider}
	if r.stateResource != nil {
		slot.Old = r.entry
		slot.Provider = r.entry.Provider
		d.vacate(r)
	}
	base := d.bind(r, slot)
	if !whole && r.stateResource != nil && d.verdict(r.addr) == choose.Take {
		base.Cloud = r.oldBase()
		base.Fingerprint = project.Disputed
	}
}

// bind puts the object that was found for a resource into state, or leaves that to an import
// block. It returns the resource's entry in the lock file.
func (d *decider) bind(r *resource, slot bind.Slot) *project.Entry {
	l := r.found.Live
	change := d.Set.At(slot.Address)
	entry := bind.Entry(l, slot)
	change.State = project.StateEdit{Action: project.Bind, Entry: entry}
	if d.mustWait(r) {
		change.State = project.StateEdit{Action: project.Wait}
	}
	cloud := lockValues(d.SchemaOf(slot.Address.Type), entry)
	base := &project.Entry{ID: l.Object.ID, Fingerprint: l.Fingerprint, Cloud: cloud}
	change.Other = project.To(base)
	d.Binding[slot.Address] = l.Object
	return base
}

// Wants describes the resources that are in the code, and for which Terraform would find no object.
func (c *Comparison) Wants() map[model.Address]bind.Want {
	wants := map[model.Address]bind.Want{}
	for _, r := range c.resources {
		switch {
		case r.code == nil || r.stateResource == nil && c.isLeftToResync(r.addr):
		case r.stateResource == nil:
			known, _ := model.Map(model.Revealed(r.code.Config), withoutUnknown).(model.Object)
			wants[r.addr] = c.Locator.Want(r.addr, c.regionOf(*r.site), known)
		case r.seen.MayBeReplaced() && !r.goneWithAnother:
			attributes := maps.Clone(r.entry.Attributes)
			wants[r.addr] = bind.Want{Key: r.addr.String(), Object: r.object, Attributes: attributes}
		}
	}
	return wants
}

// OpenBinds picks the --bind choices that this comparison decides on, and that do not hold already.
func (c *Comparison) OpenBinds(binds map[model.Address]string) map[string]string {
	open := map[string]string{}
	for addr, id := range binds {
		if !c.isLeftToResync(addr) && c.stored[addr].Attributes["id"] != id {
			open[addr.String()] = id
		}
	}
	return open
}

func withoutUnknown(_ model.Path, leaf any) any {
	if model.IsOpaque(leaf) {
		return nil
	}
	return leaf
}

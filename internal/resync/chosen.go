package resync

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
)

// A change that is not taken is one that the merge never sees. So the verdicts are
// read against the decision that takes everything, and the merge then runs again on
// observations that lack what is left out.

const (
	noteNeedsLeft    = "left as drift, because it needs a change that is not taken"
	noteNotInRegions = "rejected, but the code has no provider for its region: delete it by hand"
	noteDescribed    = "rejected, but the code describes it: delete it by hand, or take it out of the code"
)

// chosen holds what the user's verdicts lead to. Its addresses are those that the user was shown.
type chosen struct {
	// all is the proposal that takes everything, and offer is its decision, which the user was shown.
	all   *proposal
	offer *Decision
	// unplaced leads from an address of the offer to the one that the proposal has for it.
	unplaced map[model.Address]model.Address
	// left says why the code at an address stays as it is. It includes the objects that are staged for destruction.
	left     map[model.Address]string
	rejected map[model.Address]rejection
}

func (x *Index) decideChosen(opts Options, source string) (*Decision, error) {
	// The user chose before any trial plan, and what that withholds must not shift the addresses.
	offered := opts
	offered.Unsafe = nil
	all, offer, err := x.decideSafely(offered, source)
	if err != nil {
		return nil, err
	}
	c := &chosen{
		all:      all,
		offer:    offer,
		unplaced: all.unplaced(),
		left:     map[model.Address]string{},
		rejected: map[model.Address]rejection{},
	}
	c.applyVerdicts(opts.Verdicts)
	c.leaveDependants()
	_, d, err := c.observations().decideSafely(opts, source)
	if err != nil {
		return nil, err
	}
	for addr, why := range c.left {
		c.report(d.Set.At(addr), addr, why)
	}
	d.Set.Lock.Labels = c.labelsToKeep(d.Agreed)
	d.Estate = union(d.Estate, offer.Estate)
	return d, nil
}

// unplacedAddress turns an address of the offer into the proposal's.
func (c *chosen) unplacedAddress(addr model.Address) model.Address {
	return cmp.Or(c.unplaced[addr], addr)
}

func (c *chosen) applyVerdicts(verdicts choose.Verdicts) {
	for _, finding := range c.offer.Set.Findings() {
		addr := finding.Address
		switch verdict := verdicts[addr]; {
		case !choose.IsOffered(finding):
		case verdict == choose.Skip:
			c.left[addr] = choose.NoteSkipped
		case verdict == choose.Reject && finding.Kind == merge.New:
			c.left[addr] = c.all.rejectNew(c.unplacedAddress(addr))
		case verdict == choose.Reject:
			r, whyNot := c.all.reject(c.unplacedAddress(addr), finding)
			if whyNot != "" {
				c.left[addr] = whyNot
			} else {
				c.rejected[addr] = r
			}
		}
	}
}

// rejectNew says what becomes of a new object that is rejected.
func (p *proposal) rejectNew(addr model.Address) string {
	switch {
	case p.byAddress[addr] != nil:
		return noteDescribed
	case !catalog.IsLink(addr.Type) || p.lives[addr] == nil:
		return choose.NoteNoLink
	case p.opts.CodeOnly || p.opts.NoImport:
		return choose.NoteNotStaged
	case !slices.Contains(p.Code.Estate.Regions, p.cloud[addr].Region):
		return noteNotInRegions
	}
	return choose.NoteStaged
}

// leaveDependants leaves out each change that needs one which is left out. That includes a resource
// without a finding of its own, such as one that refers to a recreated object.
func (c *chosen) leaveDependants() {
	isLeft := func(addr model.Address) bool { return c.left[addr] != "" }
	for before := -1; before < len(c.left); {
		before = len(c.left)
		for addr, needed := range c.offer.Needs {
			// Code that stays as it is needs nothing, unless it gets another object.
			r, isRejected := c.rejected[addr]
			standsAlone := isRejected && r.kind != merge.Recreated
			if !isLeft(addr) && !standsAlone && slices.ContainsFunc(needed, isLeft) {
				c.left[addr] = noteNeedsLeft
				delete(c.rejected, addr)
			}
		}
	}
}

// observations returns a copy of the index that has seen nothing of what is left out.
func (c *chosen) observations() *Index {
	x := *c.all.Index
	x.rejected = map[model.Address]rejection{}
	for addr, r := range c.rejected {
		x.rejected[c.unplacedAddress(addr)] = r
	}
	x.managed = c.withVerdicts(x.managed)
	x.orphans = c.withVerdicts(x.orphans)
	x.byAddress = map[model.Address]*managedResource{}
	for _, m := range x.managed {
		x.byAddress[m.addr] = m
	}

	unseen := map[catalog.Key]bool{}
	labels := map[string]string{}
	for addr, l := range c.all.lives {
		unseen[l.Object.Key()] = c.left[c.all.placed(addr)] != ""
		labels[l.Object.ID] = addr.Label()
	}
	for _, l := range c.all.heldBack {
		unseen[l.Object.Key()] = c.left[findingOf(l, merge.New, merge.Settled, "").Address] != ""
	}
	x.unmanaged = slices.DeleteFunc(slices.Clone(x.unmanaged), func(o live.Observation) bool {
		return unseen[o.Object.Key()]
	})
	x.giveLabels(labels)
	return &x
}

func (c *chosen) withVerdicts(managed []*managedResource) []*managedResource {
	managed = slices.Clone(managed)
	for i, observed := range managed {
		m := *observed
		addr := c.all.placed(m.addr)
		switch {
		case c.left[addr] != "":
			m.presence = unknown
			m.seen = live.Observation{Object: m.object}
			m.live = nil
		case c.rejected[addr].kind == merge.Deleted:
			// Code that was never agreed with the cloud is yet to be created.
			m.base = nil
		}
		managed[i] = &m
	}
	return managed
}

// giveLabels fixes the labels of new objects. The labels are by import ID.
func (x *Index) giveLabels(labels map[string]string) {
	for i, o := range x.unmanaged {
		if label := labels[o.Object.ID]; label != "" && o.Live != nil {
			labelled := *o.Live
			labelled.Label = label
			x.unmanaged[i].Live = &labelled
		}
	}
}

// labelsToKeep returns the labels of the new objects that are left out, so that the next sync offers
// them under the same addresses. A type is skipped if the next sync would arrive at its labels anyway.
func (c *chosen) labelsToKeep(agreed *model.Estate) map[string]string {
	offered := map[*catalog.Object]model.Address{}
	for addr, why := range c.left {
		unplaced := c.unplacedAddress(addr)
		if l := c.all.lives[unplaced]; l != nil && c.all.byAddress[unplaced] == nil && why != choose.NoteStaged {
			offered[l.Object] = unplaced
		}
	}
	known := export.Known{Estate: agreed, NameTemplate: c.all.Lock.Settings.NameTemplate}
	wouldChange := map[string]bool{}
	for o, later := range export.Names(c.all.inv, slices.Collect(maps.Keys(offered)), known) {
		wouldChange[later.Type] = wouldChange[later.Type] || later != offered[o]
	}
	labels := map[string]string{}
	for o, addr := range offered {
		if wouldChange[addr.Type] {
			labels[o.ID] = addr.Label()
		}
	}
	return labels
}

// report gives an address that was left out the findings that it had in the offer.
func (c *chosen) report(change *project.Change, addr model.Address, why string) {
	change.Findings = nil
	if offered := c.offer.Set.Changes[addr]; offered != nil {
		change.Findings = slices.Clone(offered.Findings)
	}
	for i := range change.Findings {
		finding := &change.Findings[i]
		if finding.Standing != merge.Settled {
			continue
		}
		finding.Standing = merge.Unsettled
		finding.Note = why
		if why == choose.NoteStaged {
			finding.Kind = merge.Pending
			unplaced := c.unplacedAddress(addr)
			entry := bind.Entry(c.all.lives[unplaced], c.all.slot(unplaced))
			change.State = project.StateEdit{Action: project.Stage, Entry: entry}
		}
	}
}

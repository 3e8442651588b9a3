package discover

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// scanType lists a type, and gives each of its objects a fate.
func (r *region) scanType(t *catalog.Type) {
	listed := r.list(t.List)
	siblings := map[*catalog.Item]int{}
	for _, item := range listed.items {
		siblings[item.Parent]++
	}
	var wait sync.WaitGroup
	// An item can come twice when a list changes between its pages.
	seen := map[string]bool{}
	for _, item := range listed.items {
		o := t.Listed(r.name, item)
		o.Siblings = siblings[item.Parent]
		if seen[o.ID] || r.narrowing != nil && !r.chosenOf(t).ids[o.ID] {
			continue
		}
		seen[o.ID] = true
		wait.Go(func() { r.addObject(o) })
	}
	wait.Wait()
	r.record(func(inv *Inventory) { r.noteCoverage(inv, t, listed) })
}

// noteCoverage records how much of a type the scan has seen.
func (r *region) noteCoverage(inv *Inventory, t *catalog.Type, listed *listing) {
	inv.Listed[TypeIn{t.Name, r.name}] = listed.whole() && r.narrowing == nil
	if listed.absent != nil {
		inv.Absences = append(inv.Absences, Absence{Type: t.Name, Region: r.name, Why: listed.absent.Error()})
	}
	// If Search failed, the long-tail types say so, or else the filters ask for none of them.
	if t == r.catalog.Leftovers {
		return
	}
	for _, f := range listed.failures {
		failure := Failure{Type: t.Name, Region: r.name, Compartment: f.Compartment, Err: f.Err}
		if failure.Compartment == "" {
			failure.Compartment = r.anyPlace()
		}
		if r.filter.covers(failure.Compartment) {
			inv.Failures = append(inv.Failures, failure)
		}
	}
}

func (r *region) addObject(o *catalog.Object) {
	t := o.Type
	view := &hookView{region: r, err: o.Err}
	if t.Is != nil && !t.Is(view, o) {
		return
	}
	if !o.Ended && t.Describe != nil {
		o.SetName(t.Describe(view, o))
	}
	o.Fate, o.Why = r.fateOf(view, o)
	if o.Fate == catalog.Wanted {
		r.takeFingerprint(view, o)
	}
	r.record(func(inv *Inventory) { inv.Objects = append(inv.Objects, o) })
	if o.Fate == catalog.Wanted && r.found != nil {
		r.found(o)
	}
}

// fateOf returns the first reason not to export an object, or Wanted.
func (r *region) fateOf(view *hookView, o *catalog.Object) (_ catalog.Fate, why string) {
	t := o.Type
	if o.Ended {
		return catalog.Terminated, whyEnded(o)
	}
	if t.Owner != nil {
		if owner := t.Owner(view, o); owner != "" {
			return catalog.Owned, owner
		}
	}
	if why := r.filter.rejects(o, r.chosenOf(t).ids); why != "" {
		return catalog.Filtered, why
	}
	if t.Unsupported != "" {
		return catalog.Unsupported, o.Expand(t.Unsupported)
	}
	if t.WhyUnsupported != nil && t.WhyUnsupported(o) != "" {
		return catalog.Unsupported, t.WhyUnsupported(o)
	}
	if state := o.Text("lifecycleState"); slices.Contains(t.IncompleteIn, state) {
		return catalog.Unreadable, "it is still " + state + ": run `tfsync sync` once it is ready"
	}
	return catalog.Wanted, ""
}

// takeFingerprint makes an object unreadable if a call that its fingerprint covers has failed.
func (r *region) takeFingerprint(view *hookView, o *catalog.Object) {
	t := o.Type
	o.Replies = []any{o.Doc}
	if t.AlsoRead != nil {
		o.Replies = append(o.Replies, t.AlsoRead(view, o)...)
	}
	if view.err != nil {
		o.Fate = catalog.Unreadable
		o.Why = client.Describe(view.err)
		return
	}
	if t.LongTail {
		// A list has only a summary of it.
		o.Replies = nil
		o.Fingerprint = r.longTailFingerprint(o)
		return
	}
	o.Fingerprint = fingerprint(o.Replies, t.Volatile)
}

func whyEnded(o *catalog.Object) string { return cmp.Or(o.ScheduledForDeletion(), o.State()) }

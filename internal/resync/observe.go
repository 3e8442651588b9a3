package resync

import (
	"slices"

	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
)

// Seen is what a run found in the tenancy.
type Seen struct {
	Inventory *discover.Inventory
	// Claimed has an observation of each of the index's Claims.
	Claimed live.Observations
	// Listed has one of each object in scope, claimed or not.
	Listed []live.Observation
	// ProviderSource is the full address of the installed provider. It is needed only if something was read.
	ProviderSource string
}

// WorthReading reports whether a listed object must be read through the provider.
// It is safe for concurrent use.
func (x *Index) WorthReading(o *catalog.Object) bool {
	if m := x.claimed[o.Key()]; m != nil {
		return !m.unchanged(o)
	}
	return x.LeftAlone(o) == ""
}

// unchanged reports whether the lock file and state both vouch for a listed object.
func (m *managedResource) unchanged(o *catalog.Object) bool {
	settled := m.stateMatchesLock() && m.base != nil && !m.stateDiffers && !m.outdated && !m.secrets.unsettled
	same := o.ID == m.entry.ID && o.Fingerprint != "" && o.Fingerprint == m.entry.Fingerprint
	return settled && same && repliesWith(o, m.secrets.expected)
}

// Claims returns the objects that the folder names, whose presence a run must find out.
func (x *Index) Claims() (claims []*catalog.Object) {
	for _, m := range slices.Concat(x.managed, x.orphans) {
		claims = append(claims, m.claims...)
	}
	return claims
}

// Changed returns those of the resources' claims that must be read. A scan has read
// most of them, but none that is outside its scope.
func (x *Index) Changed(inv *discover.Inventory) (changed []*catalog.Object) {
	for _, m := range x.managed {
		for _, claim := range m.claims {
			if listed := inv.Find(claim.Type.Name, claim.Region, claim.ID); listed == nil || !m.unchanged(listed) {
				changed = append(changed, claim)
			}
		}
	}
	return changed
}

// Referrers returns the unchanged objects whose links may be different now: they
// name something that is gone or replaced, or that may join the folder.
func (x *Index) Referrers(seen Seen) (referrers []*catalog.Object) {
	observed := x.with(seen)
	joining := map[string]bool{}
	for _, o := range observed.unmanaged {
		if o.Live != nil {
			markAll(joining, o.Live.IDs())
		}
	}
	for _, m := range observed.managed {
		if m.live != nil && m.object.ID != m.entry.ID {
			markAll(joining, m.live.IDs())
		}
	}
	for _, m := range observed.managed {
		if m.presence == present && m.live == nil && observed.linksMayDiffer(m.base.Config, joining) {
			referrers = append(referrers, m.object)
		}
	}
	return referrers
}

func markAll(set map[string]bool, ids []string) {
	for _, id := range ids {
		set[id] = true
	}
}

func (x *Index) linksMayDiffer(config model.Object, joining map[string]bool) (found bool) {
	model.Walk(config, func(_ model.Path, leaf any) {
		switch leaf := leaf.(type) {
		case model.Input:
			found = found || joining[leaf.Value]
		case model.Ref:
			to := x.byAddress[leaf.To]
			found = found || to == nil || to.seen.MayBeReplaced() || to.object != nil && to.object.ID != to.entry.ID
		}
	})
	return found
}

// with returns a copy of the index in which each resource has its observation.
func (x *Index) with(seen Seen) *Index {
	observed := *x
	observed.inv = seen.Inventory
	observed.byAddress = make(map[model.Address]*managedResource, len(x.managed))
	observed.managed = nil
	observed.orphans = nil
	held := map[catalog.Key]bool{}
	for _, m := range x.managed {
		m = m.with(seen.Claimed)
		observed.managed = append(observed.managed, m)
		observed.byAddress[m.addr] = m
		if m.object != nil {
			held[m.object.Key()] = true
		}
	}
	for _, m := range x.orphans {
		observed.orphans = append(observed.orphans, m.with(seen.Claimed))
	}
	for _, o := range seen.Listed {
		inScope := o.Object.Fate == catalog.Wanted || o.Object.Fate == catalog.Unreadable
		if inScope && !held[o.Object.Key()] && x.LeftAlone(o.Object) == "" {
			observed.unmanaged = append(observed.unmanaged, o)
		}
	}
	return &observed
}

// with returns a copy of a resource that stands for the first of its claims which is not gone.
func (m *managedResource) with(claimed live.Observations) *managedResource {
	observed := *m
	if len(m.claims) == 0 {
		return &observed
	}
	mayExist := func(o *catalog.Object) bool { return claimed.Of(o).Presence != live.Gone }
	chosen := max(0, slices.IndexFunc(m.claims, mayExist))
	observed.seen = claimed.Of(m.claims[chosen])
	observed.object = observed.seen.Object
	observed.live = observed.seen.Live
	observed.inState = chosen == 0 && m.stateID != ""
	switch {
	case observed.seen.Presence == live.Gone:
		observed.presence = gone
		observed.live = nil
	case observed.seen.Unread():
		observed.presence = unknown
	default:
		observed.presence = present
	}
	return &observed
}

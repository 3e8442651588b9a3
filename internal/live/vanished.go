package live

import (
	"fmt"
	"maps"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
)

// OCI can answer every list with [] and every get with 404 while nothing is
// deleted, as when a policy changes. When this many objects vanish with no terminal
// state seen, that is taken to be the cause.
const (
	// massInEmptyCompartment holds where no list shows anything in their compartment.
	massInEmptyCompartment = 3
	// massOfEmptyLists holds where only the lists of their own types show nothing.
	massOfEmptyLists = 10
)

// shown holds where the lists found anything, terminated objects included.
type shown struct {
	compartments map[string]bool
	types        map[typeInCompartment]bool
}

type typeInCompartment struct{ resourceType, compartment string }

func shownBy(scans []*discover.Inventory) shown {
	s := shown{compartments: map[string]bool{}, types: map[typeInCompartment]bool{}}
	for _, inv := range scans {
		for _, o := range inv.Objects {
			s.types[typeInCompartment{o.Type.Name, o.Compartment}] = true
			// Identity, and Search for the long tail, answer by other rules than the services do.
			if !o.Type.Global() && !o.Type.LongTail {
				s.compartments[o.Compartment] = true
			}
		}
	}
	return s
}

// doubtMassDisappearance turns gone into unknown for the objects that went
// without a trace, if too many did.
func doubtMassDisappearance(found Observations, tenancy *discover.Tenancy, scans []*discover.Inventory) Observations {
	vanished := map[catalog.Key]*catalog.Object{}
	for key, seen := range found {
		compartment := tenancy.Compartments[seen.Object.Compartment]
		if seen.Presence == Gone && !seen.terminal && (compartment == nil || !compartment.Ended) {
			vanished[key] = seen.Object
		}
	}
	if len(vanished) < massInEmptyCompartment {
		return found
	}
	lists := shownBy(scans)
	// If a list still shows other objects, access to it was not lost.
	maps.DeleteFunc(vanished, func(_ catalog.Key, o *catalog.Object) bool {
		return o.Compartment != "" && lists.types[typeInCompartment{o.Type.Name, o.Compartment}]
	})
	if !isMass(vanished, lists) {
		return found
	}
	doubted := maps.Clone(found)
	for key := range vanished {
		seen := found[key]
		seen.Presence = Unknown
		seen.Why = fmt.Sprintf("it is one of %d resources that vanished together, with no terminal state seen, "+
			"as they do when access is lost: if they were deleted, run `tfsync sync --confirm-deleted`", len(vanished))
		doubted[key] = seen
	}
	return doubted
}

// isMass counts only what lies in a compartment, since rules and the like go with their parents.
func isMass(vanished map[catalog.Key]*catalog.Object, lists shown) bool {
	total := 0
	byCompartment := map[string]int{}
	for _, o := range vanished {
		if o.Compartment != "" {
			total++
			byCompartment[o.Compartment]++
		}
	}
	for compartment, n := range byCompartment {
		if n >= massInEmptyCompartment && !lists.compartments[compartment] {
			return true
		}
	}
	return total >= massOfEmptyLists
}

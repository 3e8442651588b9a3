package live

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
)

// Presence says whether an object exists.
type Presence int

// Only a gone object may leave code or state.
const (
	Unknown Presence = iota
	Present
	Gone
)

// Observation is what a run found out about one object.
type Observation struct {
	// Object is as its list has it, or else as it was asked for.
	Object   *catalog.Object
	Presence Presence
	// Why is the cause of Unknown, or why a present object could not be read.
	// For a gone one it is "", or says that its name is still taken.
	Why string
	// NotFound means that the provider finds nothing there, as Terraform would.
	NotFound bool
	// Live is nil unless the provider read the object.
	Live *export.Live

	// terminal means that a list showed the end of the object, or of its parent.
	terminal bool
}

// Unread reports whether the object may exist, with values that nobody has seen.
func (o Observation) Unread() bool {
	return o.Presence == Unknown || o.Presence == Present && o.Why != ""
}

// MayBeReplaced reports whether a namesake can stand for the object. Where OCI refuses the list
// of a long-tail type, nothing proves that one is gone. But to Terraform it is, and a namesake
// that can be read shows that access is not the cause.
func (o Observation) MayBeReplaced() bool {
	return o.Presence == Gone || o.NotFound && o.Object.Type.LongTail
}

// Observations are those of the objects that a caller asked about.
type Observations map[catalog.Key]Observation

// Of returns the observation of an object.
func (all Observations) Of(object *catalog.Object) Observation { return all[object.Key()] }

// reading is the provider's answer. With neither field set, it was not asked.
type reading struct {
	live *export.Live
	err  error
}

func find(inv *discover.Inventory, object *catalog.Object) *catalog.Object {
	if inv == nil {
		return nil
	}
	return inv.Find(object.Type.Name, object.Region, object.ID)
}

// judge weighs the provider's answer, the scan that lists the object's type, and
// a later scan of every compartment. Either scan may be nil.
//
// OCI answers "not found" also when access is denied. So gone means a terminal
// state, or "not found" for a type that was listed without error wherever it could be.
func judge(asked *catalog.Object, read reading, first, second *discover.Inventory) Observation {
	listed := find(first, asked)
	seen := Observation{Object: cmp.Or(listed, asked), Live: read.live, NotFound: errors.Is(read.err, ErrNotFound)}
	switch {
	case listed != nil && listed.Fate == catalog.Terminated:
		return seen.ended(listed)
	case read.live != nil, listed != nil && read.err == nil && listed.Fate != catalog.Unreadable:
		seen.Presence = Present
		return seen
	case listed != nil:
		return seen.listedButUnread(read.err, second)
	case read.err == nil:
		seen.Why = "it was neither listed nor read"
		return seen
	case !seen.NotFound:
		seen.Why = read.err.Error()
		return seen
	case asked.Type.List == nil:
		seen.Why = "it was not found, but tfsync cannot list its type to make sure"
		return seen
	}
	if proven := seen.absentFrom(first); proven.Presence == Gone || second == nil {
		return proven
	}
	return seen.absentFrom(second)
}

func (o Observation) ended(listed *catalog.Object) Observation {
	o.Presence = Gone
	o.Why = listed.ScheduledForDeletion()
	o.terminal = true
	return o
}

// listedButUnread is present, unless it went between its list and a later one.
func (o Observation) listedButUnread(cause error, later *discover.Inventory) Observation {
	if after := o.absentFrom(later); after.Presence == Gone {
		return after
	}
	o.Presence = Present
	o.Why = o.Object.Why
	if cause != nil {
		o.Why = cause.Error()
	}
	return o
}

// absentFrom judges an object that could not be read by one scan, which may be nil.
func (o Observation) absentFrom(inv *discover.Inventory) Observation {
	object := o.Object
	o.Why = "it was not found, but its type could not be listed in every compartment"
	if inv == nil {
		return o
	}
	if listed := find(inv, object); listed != nil && listed.Fate == catalog.Terminated {
		return o.ended(listed)
	} else if listed != nil {
		o.Why = "OCI lists it, but this user may not read it; " + client.ReadNeeds(object.Type.Name)
		return o
	}
	everywhere, scanned := inv.Listed[discover.TypeIn{Type: object.Type.Name, Region: object.Region}]
	// A child whose ID holds its parent's can be nowhere else.
	for _, part := range strings.Split(object.ID, "/")[1:] {
		switch parent := inv.ByOCID(part); {
		case parent == nil:
		case parent.Fate == catalog.Terminated:
			return o.ended(parent)
		case object.Type.LongTail:
			// Its list may have been refused, or not made at all, with no failure.
		case parent.Fate == catalog.Wanted && scanned && failure(inv, object, parent.Compartment) == nil:
			everywhere = true
		}
	}
	if everywhere {
		o.Presence = Gone
		o.Why = ""
	} else if f := failure(inv, object, ""); f != nil {
		o.Why = fmt.Sprintf("it was not found, but could be in %s, which could not be listed: %s",
			inv.Tenancy.Path(f.Compartment), cause(f))
	}
	return o
}

func cause(f *discover.Failure) string {
	if client.Denied(f.Err) {
		return "not authorised; " + client.CallNeeds(f.Err)
	}
	return f.Err.Error()
}

// failure returns a failed list of an object's type in a compartment, or in any if that is "".
func failure(inv *discover.Inventory, object *catalog.Object, compartment string) *discover.Failure {
	for i, f := range inv.Failures {
		isThere := f.Region == object.Region && (compartment == "" || f.Compartment == compartment)
		if f.Type == object.Type.Name && isThere {
			return &inv.Failures[i]
		}
	}
	return nil
}

// worthListingAgain reports whether a later or wider list could show that an object is gone.
func worthListingAgain(seen Observation, first *discover.Inventory) bool {
	object := seen.Object
	switch {
	case !seen.Unread() || object.Type.List == nil || object.Fate == catalog.Unsupported:
		return false
	case first != nil && failure(first, object, "") != nil:
		return false
	}
	return seen.NotFound || seen.Presence == Present
}

package catalog

import (
	"slices"
	"strings"
	"time"

	"github.com/tfsync/tfsync/internal/oci/client"
)

// State is the item's lifecycle state. Search spells some in lower case.
func (i *Item) State() string { return strings.ToUpper(i.Text("lifecycleState")) }

// IsInTransition reports whether OCI is still working on the item.
func (i *Item) IsInTransition() bool {
	return slices.Contains([]string{"CREATING", "PROVISIONING", "UPDATING", "ATTACHING", "RESTORING"}, i.State())
}

// IsDetached reports whether a reply is that of an attachment which has ended. OCI still answers for one.
func IsDetached(reply client.Doc) bool { return reply["lifecycleState"] == "DETACHED" }

// AwaitsDeletion reports whether the item is in the waiting period that vaults, keys, secrets, certificates,
// protected databases and MySQL backups have before OCI deletes them. A key waits with its vault.
func (i *Item) AwaitsDeletion() bool {
	if i == nil {
		return false
	}
	waiting := []string{"SCHEDULING_DELETION", "PENDING_DELETION", "DELETE_SCHEDULED"}
	return slices.Contains(waiting, i.State()) || i.State() != "DELETED" && i.Parent.AwaitsDeletion()
}

// ScheduledForDeletion says that an object is waiting to be deleted, and what follows from that. It is "" for any
// other object.
func (o *Object) ScheduledForDeletion() string {
	if !o.AwaitsDeletion() {
		return ""
	}
	when := ""
	if at, err := time.Parse(time.RFC3339, o.Field("timeOfDeletion")); err == nil {
		when = " on " + at.UTC().Format(time.DateOnly)
	}
	return "it is scheduled for deletion" + when +
		", and its name is still taken until then: cancel the deletion to get it back"
}

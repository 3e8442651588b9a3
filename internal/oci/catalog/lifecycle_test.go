package catalog

import (
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/oci/client"
)

func TestScheduledForDeletion(t *testing.T) {
	const undated = "it is scheduled for deletion, and its name is still taken"
	for _, c := range []struct {
		doc  client.Doc
		want string
	}{
		{
			client.Doc{"lifecycleState": "PENDING_DELETION", "timeOfDeletion": "2027-02-01T09:30:00.000Z"},
			"it is scheduled for deletion on 2027-02-01, and its name is still taken",
		},
		{client.Doc{"lifecycleState": "SCHEDULING_DELETION"}, undated},
		{client.Doc{"lifecycleState": "Delete_Scheduled"}, undated},
		{client.Doc{"lifecycleState": "CANCELLING_DELETION"}, ""},
		{client.Doc{"lifecycleState": "DELETED", "timeOfDeletion": "2027-02-01T09:30:00.000Z"}, ""},
		{nil, ""},
	} {
		got := (&Object{Item: &Item{Doc: c.doc}}).ScheduledForDeletion()
		if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%v gives %q, want %q", c.doc, got, c.want)
		}
	}
}

package live

import (
	"slices"
	"time"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
)

// stateTime is how the provider writes most times into state.
const stateTime = "2006-01-02 15:04:05.999999999 -0700 MST"

// HasCurrentAttributes reports whether a state entry has the computed attributes that the API's
// replies show, such as a server's public IP. The lock file records arguments alone, so its
// fingerprint can match although state is older than the cloud.
//
// An attribute that no reply has a field for is taken to be current.
func HasCurrentAttributes(o *catalog.Object, block *schema.Block, attributes model.Object) bool {
	if len(o.Replies) == 0 {
		return false
	}
	own, _ := o.Replies[0].(model.Object)
	further := documentsIn(o.Replies[1:])
	for name, f := range block.Fields {
		if !f.Computed || f.IsBlock || f.Deprecated || f.Sensitive || f.Kind == schema.Map || name == "id" {
			continue
		}
		listed := repliedAs(name, own)
		// The rest of a further reply is about another object: a VNIC has a name and a state of its own.
		if len(listed) == 0 {
			for _, doc := range further {
				listed = append(listed, export.FieldsNamed(doc, name)...)
			}
		}
		isStored := func(v any) bool { return isStoredAs(f, attributes[name], v) }
		if len(listed) > 0 && !slices.ContainsFunc(listed, isStored) {
			return false
		}
	}
	return true
}

func repliedAs(attribute string, doc model.Object) []any {
	if attribute == "state" && doc["state"] == nil {
		return export.FieldsNamed(doc, "lifecycle_state")
	}
	return export.FieldsNamed(doc, attribute)
}

// documentsIn flattens the replies that are lists.
func documentsIn(replies []any) (docs []model.Object) {
	for _, reply := range replies {
		switch reply := reply.(type) {
		case model.Object:
			docs = append(docs, reply)
		case []model.Object:
			docs = append(docs, reply...)
		case []any:
			docs = append(docs, documentsIn(reply)...)
		}
	}
	return docs
}

func isStoredAs(f *schema.Field, stored, listed any) bool {
	if furtherReplies(nil).sameValue(f, stored, listed) {
		return true
	}
	storedText, _ := stored.(string)
	listedText, _ := listed.(string)
	listedTime, err := time.Parse(time.RFC3339Nano, listedText)
	if err != nil {
		return false
	}
	return slices.ContainsFunc([]string{stateTime, time.RFC3339Nano}, func(layout string) bool {
		storedTime, err := time.Parse(layout, storedText)
		return err == nil && storedTime.Equal(listedTime)
	})
}

package live

import (
	"maps"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
)

func TestStateOlderThanTheRepliesIsNotCurrent(t *testing.T) {
	server := &catalog.Object{}
	server.Replies = []any{
		model.Object{"lifecycleState": "RUNNING", "timeCreated": "2025-03-01T10:00:00.5Z"},
		[]any{model.Object{"publicIp": "192.0.2.7", "lifecycleState": "AVAILABLE"}},
	}
	block := schema.Embedded()("oci_core_instance")
	current := model.Object{
		"state":        "RUNNING",
		"time_created": "2025-03-01 10:00:00.5 +0000 UTC",
		"public_ip":    "192.0.2.7",
	}
	if !HasCurrentAttributes(server, block, current) {
		t.Error("an entry with the replies' values is not current")
	}
	for name, value := range (model.Object{"state": "AVAILABLE", "time_created": "", "public_ip": ""}) {
		older := maps.Clone(current)
		older[name] = value
		if HasCurrentAttributes(server, block, older) {
			t.Errorf("an entry with %s = %q is current", name, value)
		}
	}
}

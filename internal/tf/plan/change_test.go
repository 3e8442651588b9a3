package plan_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

func TestChangeIsReadWithItsUnknownsAndMarks(t *testing.T) {
	parsed, err := plan.Parse([]byte(`{"format_version": "1.2", "resource_changes": [
		{"address": "a.b", "change": {
			"actions": ["delete", "create"],
			"before": {"id": "1"},
			"after": {"disks": [{"size": 5}]},
			"after_unknown": {"id": true, "disks": [{"id": true}]},
			"before_sensitive": {"disks": [{}, {"key": true}]},
			"replace_paths": [["disks", 0, "size"], ["rules", {"port": 22}, "port"]]
		}},
		{"address": "a.kept", "change": {"actions": ["forget", "create"]}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	rc := parsed.ResourceChanges[0]
	_, after := plan.Objects(rc)
	disk := model.Object{"id": model.Opaque{}, "size": model.Number("5")}
	if diff := cmp.Diff(model.Object{"id": model.Opaque{}, "disks": []any{disk}}, after); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]model.Path{{"disks", 0, "size"}, {"rules"}}, plan.ReplacePaths(rc)); diff != "" {
		t.Error(diff)
	}
	if !plan.IsSensitive(rc, model.P("disks.0.key")) || plan.IsSensitive(rc, model.P("disks.1.size")) {
		t.Error("a mark must cover its attribute in every element, and no other attribute")
	}
	if !plan.Deletes(rc) || plan.Deletes(parsed.ResourceChanges[1]) || plan.Deletes(nil) {
		t.Error("only a change with a delete deletes")
	}
}

func TestPreventedKnowsEachWording(t *testing.T) {
	got := plan.Prevented([]tfjson.Diagnostic{
		{Detail: `Resource a.b["x has y"] has lifecycle.prevent_destroy set, but the plan calls for this`},
		{Detail: `Resource instance module.m[0].a.c has prevent_destroy set, but the plan calls for it`},
		{Detail: `Resource a.d has no attribute "name"`},
	})
	if diff := cmp.Diff([]string{`a.b["x has y"]`, "module.m[0].a.c"}, got); diff != "" {
		t.Error(diff)
	}
}

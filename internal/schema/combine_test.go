package schema_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

type fields = map[string]*schema.Field

func TestCombine(t *testing.T) {
	rules := func(computed bool, inner fields) *schema.Field {
		elem := (&schema.Block{Fields: inner}).AsField()
		return &schema.Field{Kind: schema.List, IsBlock: true, Optional: true, Computed: computed, Elem: elem}
	}
	known := &schema.Field{Kind: schema.String, Optional: true, ForceNew: true, Default: "a", Spelling: schema.AnyCase}
	plain := &schema.Field{Kind: schema.String, Optional: true}
	embedded := &schema.Block{Fields: fields{
		"kept": known, "gone": known, "read_only": plain, "rules": rules(true, fields{"gone": plain}),
	}}
	installed := &schema.Block{Version: 1, Fields: fields{
		"kept":      plain,
		"new":       plain,
		"read_only": {Kind: schema.String, Computed: true},
		"rules":     rules(false, fields{}),
	}}
	got := schema.Combine(installed, embedded)
	got.AddDropped(model.Object{"kept": "x", "rules": []any{model.Object{"came_and_went": "x"}}})

	dropped := &schema.Field{Kind: schema.String, Optional: true, Deprecated: true, Dropped: true}
	want := &schema.Block{Version: 1, Fields: fields{
		"kept": known, "gone": dropped, "read_only": dropped,
		"new":   {Kind: schema.String, Optional: true, ForceNew: true},
		"rules": rules(true, fields{"gone": dropped, "came_and_went": dropped}),
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCombineChangesNothingOfTheEmbeddedVersion(t *testing.T) {
	server := schema.Embedded()("oci_core_instance")
	if diff := cmp.Diff(server, schema.Combine(server, server)); diff != "" {
		t.Error(diff)
	}
}

package export

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
)

func argument(kind schema.Kind) *schema.Field {
	return &schema.Field{Kind: kind, Optional: true, Computed: true}
}

func deprecated(f *schema.Field) *schema.Field {
	f.Deprecated = true
	return f
}

func nested(fields map[string]*schema.Field) *schema.Field {
	f := argument(schema.List)
	f.IsBlock = true
	f.Elem = (&schema.Block{Fields: fields}).AsField()
	return f
}

func TestDeprecatedArgumentStaysWhileNothingElseHoldsItsValue(t *testing.T) {
	action := map[string]*schema.Field{
		"topic_id": argument(schema.String),
		"id":       {Kind: schema.String, Computed: true},
	}
	block := &schema.Block{Fields: map[string]*schema.Field{
		"actions": nested(map[string]*schema.Field{
			"actions": deprecated(nested(action)),
			"action":  nested(action),
		}),
		"old_name":  deprecated(argument(schema.String)),
		"name":      argument(schema.String),
		"shown":     {Kind: schema.String, Computed: true},
		"old_limit": deprecated(argument(schema.Number)),
		"timeout":   argument(schema.Number),
	}}
	type object = model.Object
	one := func(o object) []any { return []any{o} }
	topic := object{"topic_id": "t"}
	read := object{"topic_id": "t", "id": "a"}
	for name, c := range map[string]struct{ state, want object }{
		"only the old block is read": {
			object{"actions": one(object{"actions": one(read)})},
			object{"actions": one(object{"actions": one(topic)})},
		},
		"both blocks are read": {
			object{"actions": one(object{"actions": one(read), "action": one(topic)})},
			object{"actions": one(object{"action": one(topic)})},
		},
		"another holds it":       {object{"old_name": "x", "name": "x"}, object{"name": "x"}},
		"the other differs":      {object{"old_name": "x", "name": "y"}, object{"old_name": "x", "name": "y"}},
		"the other is read-only": {object{"old_name": "x", "shown": "x"}, object{"old_name": "x"}},
		"it is not set":          {object{"old_name": "", "old_limit": model.Number("0")}, object{}},
		"numbers are equal by chance": {
			object{"old_limit": model.Number("60"), "timeout": model.Number("60")},
			object{"old_limit": model.Number("60"), "timeout": model.Number("60")},
		},
	} {
		o := (&catalog.Type{Name: "oci_thing"}).Unlisted(region, ocid("thing"))
		if diff := cmp.Diff(c.want, Stored(o, block, c.state).Config); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestWhatAnotherResourceOwnsIsLeftOut(t *testing.T) {
	w := newWorld()
	volume := w.add("oci_core_volume", "data", model.Object{
		"size_in_gbs": "50", "size_in_mbs": "51200", "backup_policy_id": ocid("bronze"),
	})
	if diff := cmp.Diff(model.Object{"size_in_gbs": "50"}, volume.Config); diff != "" {
		t.Error(diff)
	}
	for _, resourceType := range []string{"oci_core_instance", "oci_core_vnic_attachment"} {
		addresses := []any{model.Object{"ipv6address": "2001:db8::1", "ipv6_address": "2001:db8::1"}}
		vnic := model.Object{"display_name": "web", "ipv6address_ipv6subnet_cidr_pair_details": addresses}
		live := w.add(resourceType, "web", model.Object{"create_vnic_details": []any{vnic}})
		want := []any{model.Object{"display_name": "web"}}
		if diff := cmp.Diff(want, live.Config["create_vnic_details"]); diff != "" {
			t.Errorf("%s: %s", resourceType, diff)
		}
	}
}

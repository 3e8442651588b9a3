package schema_test

import (
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

func TestEqual(t *testing.T) {
	subnet := schema.Embedded()("oci_core_subnet").AsField()
	hub := model.Ref{To: model.Address{Type: "oci_core_vcn", Name: "hub"}, Attr: "id"}
	for name, c := range map[string]struct {
		field string
		a, b  any
		equal bool
	}{
		"set order":            {"security_list_ids", []any{"a", "b"}, []any{"b", "a"}, true},
		"list order":           {"ipv6cidr_blocks", []any{"a", "b"}, []any{"b", "a"}, false},
		"null and empty":       {"freeform_tags", nil, model.Object{}, true},
		"a tag with no value":  {"freeform_tags", nil, model.Object{"a": ""}, false},
		"an input's value":     {"vcn_id", model.Input{Name: "x", Value: "ocid"}, "ocid", true},
		"a reference and text": {"vcn_id", hub, "oci_core_vcn.hub.id", false},
		"false and unset":      {"prohibit_internet_ingress", false, nil, false},
	} {
		if got := subnet.Equal(model.Object{c.field: c.a}, model.Object{c.field: c.b}); got != c.equal {
			t.Errorf("%s: equal is %v", name, got)
		}
	}
}

func TestEmbeddedKnowsWhatReplaces(t *testing.T) {
	source := schema.Embedded()
	instance := source("oci_core_instance")
	forces := func(dotted string) bool {
		return instance.Any(model.P(dotted), func(f *schema.Field) bool { return f.ForceNew })
	}
	if !forces("create_vnic_details.0.subnet_id") || forces("display_name") || source("oci_nothing") != nil {
		t.Error("want a subnet to force replacement, a name not to, and no schema for an unknown type")
	}
}

package catalog

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/oci/client"
)

func TestLinksNameRealTypesAndFields(t *testing.T) {
	c := New()
	for names, links := range wholes() {
		for name := range strings.FieldsSeq(names) {
			if len(c.named(name)) == 0 {
				t.Errorf("%s is no type", name)
			}
			for _, typ := range c.named(name) {
				for _, l := range links {
					list := typ.List
					if l.id == "{^instanceId}" && !list.Under.has("instanceId") {
						// Only a further list finds those that are on servers.
						list = list.Also[0]
					}
					wantFields(t, list, l.id)
				}
			}
		}
		for _, l := range links {
			for _, name := range l.types {
				if c.Type("oci_"+name) == nil {
					t.Errorf("%s is no type", name)
				}
			}
		}
	}
}

func TestBelongsTo(t *testing.T) {
	c := New()
	// The documents go from the object up through its parents.
	for _, test := range []struct {
		resourceType string
		docs         []client.Doc
		want         []string
	}{
		{"oci_core_vcn", []client.Doc{{"id": "vcn", "compartmentId": "prod"}}, nil},
		{"oci_core_instance", []client.Doc{{"id": "web", "subnetId": "front"}}, nil},
		{"oci_core_default_route_table", []client.Doc{{"id": "table", "vcnId": "vcn"}}, []string{"vcn"}},
		{"oci_core_network_security_group_security_rule", []client.Doc{{"id": "1"}, {"id": "nsg"}}, []string{"nsg"}},
		{"oci_core_drg_attachment", []client.Doc{
			{"drgId": "drg", "vcnId": "vcn", "networkDetails": client.Doc{"id": "vcn"}},
		}, []string{"drg", "vcn"}},
		{"oci_core_private_ip", []client.Doc{
			{"vnicId": "vnic", "subnetId": "front"}, {"instanceId": "web", "vlanId": "vlan"},
		}, []string{"web"}},
		{"oci_core_private_ip", []client.Doc{{"subnetId": "front"}, {"id": "front"}}, []string{"front"}},
		{"oci_load_balancer_backend", []client.Doc{{"name": "a:80"}, {"name": "a b"}, {"id": "lb"}},
			[]string{"loadBalancers/lb/backendSets/a%20b"}},
		{"oci_objectstorage_object_lifecycle_policy", []client.Doc{{}, {"name": "logs", "namespace": "acme"}},
			[]string{"n/acme/b/logs"}},
	} {
		var item *Item
		for _, doc := range slices.Backward(test.docs) {
			item = &Item{Doc: doc, Parent: item}
		}
		if got := c.Type(test.resourceType).Listed("", item).BelongsTo(); !slices.Equal(got, test.want) {
			t.Errorf("%s %v belongs to %q, want %q", test.resourceType, test.docs, got, test.want)
		}
	}
}

func TestParts(t *testing.T) {
	var got []string
	for _, part := range New().Parts("oci_containerengine_cluster") {
		got = append(got, part.Noun())
	}
	want := []string{"addon", "cluster_workload_mapping", "node_pool", "virtual_node_pool"}
	if !slices.Equal(got, want) {
		t.Errorf("a cluster has the parts %q, want %q", got, want)
	}
}

package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

const (
	ownCompartment = "ocid1.compartment.oc1..own"
	ownTenancy     = "ocid1.tenancy.oc1..own"
)

// listsScan is a tenancy of two compartments, whose lists have given items.
type listsScan struct {
	Scan
	items map[*List][]*Item
}

func (listsScan) IsOutsideTenancy(id string) bool { return id != ownCompartment && id != ownTenancy }

func (s listsScan) Where(l *List, field, value string) []*Item {
	return slices.DeleteFunc(slices.Clone(s.items[l]), func(item *Item) bool { return item.Text(field) != value })
}

func objectOf(t *testing.T, text string) (object model.Object) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

// listedItem passes some attributes through a type's data source, as those of an object in ownCompartment.
func listedItem(t *testing.T, typ *Type, attributes string) *Item {
	t.Helper()
	source := typ.List.Source
	result := model.Object{"id": "ocid1.thing.oc1..a", "key": "a", "compartment_id": ownCompartment}
	maps.Copy(result, objectOf(t, attributes))
	if !source.IsSingle() {
		list := any([]any{result})
		if steps := model.P(source.items); len(steps) > 1 {
			list = []any{model.Object{"items": list}}
		}
		result = model.Object{fmt.Sprint(model.P(source.items)[0]): list}
	}
	docs, err := source.Docs(result, client.Args{"compartment_id": ownCompartment})
	if err != nil || len(docs) != 1 {
		t.Fatalf("%s has the items %v: %v", typ.Name, docs, err)
	}
	return &Item{Doc: docs[0]}
}

func TestWhatOCIMadeIsOwned(t *testing.T) {
	const (
		bySetUp = `[{"type": "App", "display": "idcssm"}]`
		byAdmin = `[{"type": "User", "display": "ada"}]`
	)
	cat := New()
	for _, c := range []struct{ name, oracles, users string }{
		{"queue_queue", `{"compartment_id": ""}`, `{}`},
		{"queue_queue", `{"compartment_id": "ocid1.compartment.oc1..oracles"}`, `{}`},
		{"generative_ai_model", `{"type": "BASE"}`, `{"type": "CUSTOM"}`},
		{"data_safe_alert_policy", `{"is_user_defined": false}`, `{"is_user_defined": true}`},
		{"data_safe_user_assessment", `{"type": "SAVED", "triggered_by": "SYSTEM"}`, `{"type": "SAVED"}`},
		{"log_analytics_log_analytics_entity_type", `{"internal_name": "omc_host_linux"}`, `{"internal_name": "till"}`},
		{"cloud_bridge_asset", `{"asset_source_ids": ["ocid1.ocbassetsource.oc1..a"]}`, `{"asset_source_ids": []}`},
		{"email_suppression", `{"reason": "HARDBOUNCE"}`, `{"reason": "MANUAL"}`},
		{"license_manager_configuration", `{"email_ids": []}`, `{"email_ids": ["ada@example.com"]}`},
		{"database_db_node", `{"freeform_tags": {}}`, `{"freeform_tags": {"team": "a"}}`},
		{"database_db_node", `{"defined_tags": {"Oracle-Tags.CreatedBy": "a"}}`, `{"defined_tags": {"Ops.Team": "a"}}`},
		{
			"os_management_hub_software_source",
			`{"software_source_type": "VENDOR", "compartment_id": "` + ownTenancy + `"}`,
			`{"software_source_type": "VENDOR"}`,
		},
		{"identity_domains_rule", `{"idcs_created_by": ` + bySetUp + `}`, `{"idcs_created_by": ` + byAdmin + `}`},
		{
			"identity_domains_kmsi_setting",
			`{"idcs_created_by": ` + bySetUp + `, "idcs_last_modified_by": ` + bySetUp + `}`,
			`{"idcs_created_by": ` + bySetUp + `, "idcs_last_modified_by": ` + byAdmin + `}`,
		},
	} {
		typ := cat.Type("oci_" + c.name)
		for attributes, want := range map[string]string{c.oracles: "OCI", c.users: ""} {
			if got := typ.Owner(listsScan{}, typ.Listed("", listedItem(t, typ, attributes))); got != want {
				t.Errorf("the owner of the %s %s is %q, want %q", c.name, attributes, got, want)
			}
		}
	}
}

func TestASearchResultIsJudgedByItsRead(t *testing.T) {
	cat := New()
	policies := cat.Type("oci_recovery_protection_policy")
	result := &Item{Doc: client.Doc{
		"id": "ocid1.a", "identifier": "ocid1.a", "resourceType": "ProtectionPolicy", "compartmentId": ownCompartment,
	}}
	if !policies.List.Source.NeedsRead(result) {
		t.Error("a policy that only Search shows needs no read")
	}
	if cat.Type("oci_queue_queue").List.Source.NeedsRead(result) {
		t.Error("a type without signs needs a read")
	}
	for isPredefined, want := range map[bool]string{true: "OCI", false: ""} {
		read := result.WithState(model.Object{"is_predefined_policy": isPredefined})
		if got := policies.Owner(listsScan{}, policies.Listed("", read)); got != want {
			t.Errorf("predefined is %t, and the owner is %q, want %q", isPredefined, got, want)
		}
	}
}

func TestOnlyAMissingCompartmentThatIsNoSignNeedsARead(t *testing.T) {
	source := &DataSource{byCompartment: true, signs: []string{"type=BASE"}}
	needsRead := map[string]bool{`{}`: true, `{"type": "BASE"}`: false, `{"compartmentId": "a"}`: false}
	for attributes, want := range needsRead {
		if got := source.NeedsRead(&Item{Doc: objectOf(t, attributes)}); got != want {
			t.Errorf("%s needs a read: %t", attributes, got)
		}
	}
}

func TestChildrenOfWhatOCIMadeAreNotListed(t *testing.T) {
	cat := New()
	rules := cat.Type("oci_data_safe_alert_policy_rule").List
	areListed := map[string]bool{`{"is_user_defined": true}`: true, `{"is_user_defined": false}`: false}
	for attributes, want := range areListed {
		policy := listedItem(t, cat.Type("oci_data_safe_alert_policy"), attributes)
		if got := rules.When(listsScan{}, policy); got != want {
			t.Errorf("the rules of the policy %s are listed: %t", attributes, got)
		}
	}
	if cat.Type("oci_database_db_node_console_connection").List.When != nil {
		t.Error("a user's connection to a node that OCI made is not looked for")
	}
}

func TestHostsThatAClustersCodeCreatesAreOwned(t *testing.T) {
	cat := New()
	hosts := cat.Type("oci_ocvp_esxi_host")
	sddc := &Item{Doc: objectOf(t,
		`{"initialConfiguration": {"initialClusterConfigurations": [{"displayName": "first", "esxiHostsCount": 2}]}}`)}
	for name, want := range map[string][]string{
		"first": {"", "its cluster", "its cluster"},
		"later": {"its cluster", "its cluster", "its cluster"},
	} {
		cluster := &Item{Doc: client.Doc{"id": "c", "displayName": name, "esxiHostsCount": 3}, Parent: sddc}
		scan := listsScan{items: map[*List][]*Item{cat.Type("oci_ocvp_cluster").List: {cluster}}}
		for _, year := range []string{"2026", "2024", "2025"} {
			host := &Item{Doc: client.Doc{"clusterId": "c", "timeCreated": year}}
			scan.items[hosts.List] = append(scan.items[hosts.List], host)
		}
		var got []string
		for _, host := range scan.items[hosts.List] {
			got = append(got, hosts.Owner(scan, hosts.Listed("", host)))
		}
		if !slices.Equal(got, want) {
			t.Errorf("the hosts of the %s cluster have the owners %q, want %q", name, got, want)
		}
	}
}

package export

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
)

const region = "us-ashburn-1"

// world drafts objects from states, and assembles them.
type world struct {
	cat     *catalog.Catalog
	schemas schema.Source
	inv     *discover.Inventory
	lives   []*Live
}

func newWorld() *world {
	return &world{cat: catalog.New(), schemas: schema.Embedded(), inv: &discover.Inventory{
		Tenancy: &discover.Tenancy{ID: "ocid1.tenancy.oc1..t", HomeRegion: region},
		Regions: []string{region},
		Titles:  map[string]string{},
	}}
}

func ocid(name string) string { return "ocid1.thing.oc1.iad." + name }

func (w *world) add(resourceType, name string, state model.Object) *Live {
	o := w.cat.Type(resourceType).Unlisted(region, ocid(name))
	o.Name = name
	o.OCID = o.ID
	state["id"] = o.ID
	live := Derive(o, provider.Instance{Schema: w.schemas(resourceType), State: state})
	w.lives = append(w.lives, live)
	w.inv.Objects = append(w.inv.Objects, o)
	return live
}

func (w *world) assemble(known *model.Estate) (*model.Estate, map[string]model.Object) {
	e, _ := Assemble(w.cat, w.inv, w.lives, Known{Estate: known})
	configs := map[string]model.Object{}
	for _, r := range e.Resources {
		configs[r.Address.Name] = r.Config
	}
	return e, configs
}

func ref(resourceType, name string) model.Ref {
	return model.Ref{To: model.Address{Type: resourceType, Name: name}, Attr: "id"}
}

func TestDraftHidesSecretsAndAutomaticTags(t *testing.T) {
	live := newWorld().add("oci_core_instance", "web", model.Object{
		"state": "STOPPED", "time_created": "now", "image": "deprecated", "fault_domain": "",
		"metadata":     model.Object{"user_data": "c2VjcmV0", "role": "web"},
		"defined_tags": model.Object{"Oracle-Tags.CreatedBy": "someone", "Ops.Team": ""},
	})
	want := model.Object{
		"metadata":     model.Object{"user_data": model.Secret{Value: "c2VjcmV0"}, "role": "web"},
		"defined_tags": model.Object{"Ops.Team": ""},
	}
	if diff := cmp.Diff(want, live.Config); diff != "" {
		t.Error(diff)
	}
	if len(live.Ignore) != 1 || live.Ignore[0].Path.String() != "metadata.user_data" {
		t.Errorf("want only user_data ignored, got %v", live.Ignore)
	}
}

func TestCycleGivesWayAtTheRoute(t *testing.T) {
	w := newWorld()
	w.add("oci_core_subnet", "guarded", model.Object{"route_table_id": ocid("routes")})
	toFirewall := model.Object{"network_entity_id": ocid("ip")}
	w.add("oci_core_route_table", "routes", model.Object{"route_rules": []any{toFirewall}})
	vnic := model.Object{"subnet_id": ocid("guarded")}
	firewall := w.add("oci_core_instance", "wall", model.Object{"create_vnic_details": []any{vnic}})
	firewall.Object.Exposes[model.PrimaryIP] = ocid("ip")
	_, configs := w.assemble(nil)
	got := []any{configs["guarded"]["route_table_id"], model.Get(configs["routes"], "route_rules.0.network_entity_id")}
	want := []any{ref("oci_core_route_table", "routes"), model.Input{Name: "wall_thing_id", Value: ocid("ip")}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOCIDsInTextAreLinkedButTagsAreNot(t *testing.T) {
	w := newWorld()
	w.add("oci_identity_compartment", "apps", model.Object{})
	w.add("oci_identity_dynamic_group", "servers", model.Object{
		"matching_rule": "ANY {instance.compartment.id = '" + ocid("apps") + "'}",
		"freeform_tags": model.Object{"for": ocid("apps")},
	})
	_, configs := w.assemble(nil)
	apps := ref("oci_identity_compartment", "apps")
	want := model.Object{
		"matching_rule": model.Template{"ANY {instance.compartment.id = '", apps, "'}"},
		"freeform_tags": model.Object{"for": model.Input{Name: "apps_thing_id", Value: ocid("apps")}},
	}
	if diff := cmp.Diff(want, configs["servers"]); diff != "" {
		t.Error(diff)
	}
}

func TestPeeringStaysOnTheSideThatHadIt(t *testing.T) {
	const gateway = "oci_core_local_peering_gateway"
	w := newWorld()
	w.add(gateway, "a", model.Object{"peer_id": ocid("b")})
	w.add(gateway, "b", model.Object{"peer_id": ocid("a")})
	known, configs := w.assemble(nil)
	if configs["a"]["peer_id"] != ref(gateway, "b") || configs["b"]["peer_id"] != nil {
		t.Fatalf("want the first side to hold the peer, got %v", configs)
	}
	known.Resources[0].Config = model.Object{}
	known.Resources[1].Config = model.Object{"peer_id": ref(gateway, "a")}
	_, configs = w.assemble(known)
	if configs["a"]["peer_id"] != nil || configs["b"]["peer_id"] != ref(gateway, "a") {
		t.Errorf("want the second side to keep it, got %v", configs)
	}
}

func TestRecreatedObjectOutsideTheFolderKeepsItsVariable(t *testing.T) {
	w := newWorld()
	w.inv.Titles[ocid("old")] = "hub"
	w.inv.Titles[ocid("new")] = "hub"
	subnet := w.add("oci_core_subnet", "app", model.Object{"vcn_id": ocid("old")})
	known, _ := w.assemble(nil)
	subnet.Config = model.Object{"vcn_id": ocid("new")}
	e, configs := w.assemble(known)
	want := model.Input{Name: "hub_thing_id", Value: ocid("new")}
	if configs["app"]["vcn_id"] != want || e.Variables[want.Name].Value != want.Value {
		t.Errorf("got %v and the variables %v", configs, e.Variables)
	}
}

// Otherwise a sync would take the argument for one that was applied and then removed from the code.
func TestStoredHasNoSeedThatStateLacks(t *testing.T) {
	const balancer = "oci_network_load_balancer_network_load_balancer"
	o := catalog.New().Type(balancer).Unlisted("", "")
	state := model.Object{"ip_addresses": []any{model.Object{"ip_address": "10.0.0.7", "is_public": false}}}
	if got := Stored(o, schema.Embedded()(balancer), state).Config["assigned_private_ipv4"]; got != nil {
		t.Errorf("the configuration has %v", got)
	}
}

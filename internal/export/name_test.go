package export

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
)

// labels returns those that the listing alone gives, in the order in which the objects were added.
func (w *world) labels(t *testing.T, known Known) []string {
	t.Helper()
	listed := Names(w.inv, w.inv.Objects, known)
	_, assembled := Assemble(w.cat, w.inv, w.lives, known)
	var labels []string
	for _, l := range w.lives {
		addr := listed[l.Object]
		if assembled[addr] != l {
			t.Errorf("the listing gives %s, and the export does not", addr)
		}
		labels = append(labels, addr.Name)
	}
	return labels
}

func TestDefaultNamesDoNotStutter(t *testing.T) {
	w := newWorld()
	w.add("oci_core_volume_attachment", "a", model.Object{}).Object.SetName([]string{"app0-vm0", "app0-vm0-data"})
	w.add("oci_core_drg_attachment_management", "DRG Attachment for RPC: east", model.Object{})
	w.add("oci_core_nat_gateway", "NAT gateway-shop", model.Object{})
	w.add("oci_core_boot_volume", "web (Boot Volume)", model.Object{})
	w.add("oci_load_balancer_listener", "443", model.Object{})
	want := []string{"app0_vm0_data", "rpc_east", "shop", "web", "listener_443"}
	if diff := cmp.Diff(want, w.labels(t, Known{})); diff != "" {
		t.Error(diff)
	}
}

func TestTemplateNamesOnlyWhatIsNew(t *testing.T) {
	w := newWorld()
	w.inv.Tenancy.Compartments = map[string]*discover.Compartment{"c": {Path: "Apps::Prod"}}
	add := func(resourceType, name string, doc client.Doc) *Live {
		l := w.add(resourceType, name, model.Object{})
		l.Object.Doc = doc
		l.Object.Compartment = "c"
		return l
	}
	add("oci_core_vcn", "old", client.Doc{})
	add("oci_core_vcn", "prod-hub", client.Doc{})
	teamTag := client.Doc{"Ops": client.Doc{"Team": "Shop"}}
	add("oci_core_network_security_group", "web", client.Doc{"definedTags": teamTag})
	add("oci_core_network_security_group_security_rule", "https", client.Doc{}).Object.Within = ocid("web")
	add("oci_core_instance", "db", client.Doc{"freeformTags": client.Doc{"password": "Tr0ub4dor-and-3"}})
	old := &model.Resource{Address: model.Address{Type: "oci_core_vcn", Name: "old"}, Region: region, ID: ocid("old")}
	known := Known{
		Estate:       &model.Estate{Resources: []*model.Resource{old}},
		NameTemplate: "{compartment}_{tag:ops.team}_{tag:password}_{name}",
	}
	want := []string{"old", "prod_hub", "prod_shop_web", "prod_shop_https", "prod_db"}
	if diff := cmp.Diff(want, w.labels(t, known)); diff != "" {
		t.Error(diff)
	}
}

func TestImagesAreToldApartByTheirUsers(t *testing.T) {
	w := newWorld()
	launch := func(server, image, title string) {
		id := "ocid1.image.oc1.iad." + image
		w.inv.Titles[id] = title
		w.add("oci_core_instance", server, model.Object{"source_details": []any{model.Object{"source_id": id}}})
	}
	source := func(config model.Object) string {
		input, _ := model.Get(config, "source_details.0.source_id").(model.Input)
		return input.Name
	}
	launch("db", "a", "Oracle-Linux-8.10-2025.01.31-0")
	launch("web", "b", "Oracle-Linux-9.5-2025.02.28-0")
	launch("ci", "c", "Canonical-Ubuntu-22.04-2025.01.31-1")
	known, configs := w.assemble(nil)
	got := []string{source(configs["db"]), source(configs["web"]), source(configs["ci"])}
	want := []string{"db_oracle_linux_image_id", "web_oracle_linux_image_id", "canonical_ubuntu_image_id"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	// A folder keeps the name that it has for a value, as one from an earlier release does.
	const released = "canonical_ubuntu_22_04_image_id"
	known.Variables[released] = known.Variables[want[2]]
	delete(known.Variables, want[2])
	_, configs = w.assemble(known)
	if source(configs["ci"]) != released {
		t.Errorf("the variable became %s", source(configs["ci"]))
	}
}

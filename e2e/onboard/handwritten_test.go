package onboard

import (
	"maps"
	"slices"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestExportRefusesAHandWrittenFolder(t *testing.T) {
	t.Parallel()
	const (
		requirement = "terraform {\n  required_providers {\n    oci = { source = \"oracle/oci\" }\n  }\n}\n"
		provider    = requirement + "provider \"oci\" {}\n"
		network     = "resource \"oci_core_vcn\" \"hub\" {\n  compartment_id = \"unused\"\n}\n"
	)
	for name, files := range map[string]map[string]string{
		"a resource": {"main.tf": provider + network},
		"a module":   {"main.tf": `module "hub" { source = "./hub" }`, "hub/main.tf": requirement + network},
		"JSON":       {"main.tf.json": `{"resource": {"oci_core_vcn": {"hub": {"compartment_id": "unused"}}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			bed := testbed.New(t, ocisim.Tiny)
			for file, content := range files {
				bed.Write(file, content)
			}
			before := everything(bed, ".")
			result := bed.Tfsync("export", "--no-verify")
			if after := everything(bed, "."); !maps.Equal(before, after) {
				t.Errorf("export wrote, and the folder has %v", slices.Sorted(maps.Keys(after)))
			}
			result.Want(1).WantOutput("tfsync adopt")
		})
	}
}

// underOldTypeNames writes a state that has a VCN, a load balancer and its backend
// set under the provider's old names. It returns their IDs by today's types.
func underOldTypeNames(bed *testbed.Bed, file string) map[string]string {
	subnet := ocisim.Find[core.Subnet](bed.Console, "web")
	c := bed.Console.Beside(subnet)
	balancer := *c.CreateLoadBalancer("shop", subnet, ocisim.BackendSet("web", 8080)).Id
	set := "loadBalancers/" + balancer + "/backendSets/web"
	named := func(id, name string) model.Object {
		return model.Object{"id": id, "compartment_id": c.CompartmentID(), "display_name": name}
	}
	writeState(bed, file, map[string]model.Object{
		"oci_core_virtual_network.main":    named(*subnet.VcnId, "main"),
		"oci_load_balancer.shop":           named(balancer, "shop"),
		"oci_load_balancer_backendset.web": {"id": set, "load_balancer_id": balancer, "name": "web"},
	})
	return map[string]string{
		"oci_core_vcn":                    *subnet.VcnId,
		"oci_load_balancer_load_balancer": balancer,
		"oci_load_balancer_backend_set":   set,
	}
}

// idsByType reads a state that has one resource of each type.
func idsByType(bed *testbed.Bed) map[string]string {
	ids := map[string]string{}
	for address, id := range bindings(bed) {
		addr, err := model.ParseAddress(address)
		must(bed.T, err)
		ids[addr.Type] = id
	}
	return ids
}

func TestAdoptKnowsTheProvidersOldTypeNames(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	want := underOldTypeNames(bed, "old/terraform.tfstate")
	bed.Tfsync("adopt", "new", "--from", "old").Want(0).WantOutput(`"No changes"`)

	t.Log("what was adopted is compared, and is not offered again")
	ocisim.Edit(bed.Console, "main", func(v *core.Vcn) { v.DisplayName = new("hub") })
	adopted := bed.In("new")
	adopted.Tfsync("sync", "--yes").Want(0).WantOutput(`"main" -> "hub"`, `"No changes"`)
	holders := map[string][]string{}
	for address, id := range bindings(adopted) {
		holders[id] = append(holders[id], address)
	}
	for resourceType, id := range want {
		if len(holders[id]) != 1 {
			t.Errorf("want one address for the %s, got %q", resourceType, holders[id])
		}
	}
}

func TestSkipStateKnowsTheProvidersOldTypeNames(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	theirs := underOldTypeNames(bed, "theirs.tfstate")
	bed.Tfsync("export", "out", "--skip-state", "theirs.tfstate", "--no-verify").Want(0)
	ours := idsByType(bed.In("out"))
	for resourceType := range theirs {
		if ours[resourceType] != "" {
			t.Errorf("both states hold the %s", resourceType)
		}
	}
	if ours["oci_core_subnet"] == "" {
		t.Error("the subnet, which the other state lacks, was left out")
	}
	bed.Tfsync("status", "out").Want(0)
}

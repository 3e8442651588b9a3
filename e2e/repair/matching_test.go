package repair

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/loadbalancer"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

const vcnAt = "oci_core_vcn.main"

// withCode returns Tiny's tenancy and a hand-written folder. The locals name Tiny's objects.
func withCode(t *testing.T, code string) (*testbed.Bed, ocisim.Console) {
	bed := testbed.New(t, ocisim.Tiny, testbed.WithProviderServices("loadbalancer"))
	subnet := ocisim.Find[core.Subnet](bed.Console, "web")
	bed.Write("providers.tf", fmt.Sprintf(`terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}
locals {
  compartment_id = %q
  vcn_id         = %q
  subnet_id      = %q
  route_table_id = %q
}
`, *subnet.CompartmentId, *subnet.VcnId, *subnet.Id, *subnet.RouteTableId))
	bed.Write("main.tf", code)
	bed.Init()
	return bed, bed.Console.Beside(subnet)
}

func vcnCode(cidr string) string {
	return fmt.Sprintf(`resource "oci_core_vcn" "main" {
  compartment_id = local.compartment_id
  display_name   = "main"
  cidr_blocks    = [%q]
}
`, cidr)
}

func subnetCode(name, cidr string) string {
	return fmt.Sprintf(`resource "oci_core_subnet" "web" {
  compartment_id = local.compartment_id
  vcn_id         = local.vcn_id
  display_name   = %q
  cidr_block     = %q
}
`, name, cidr)
}

// report is the JSON result of repair and import.
type report struct {
	Changes []struct {
		Kind, Address string
		Candidates    []string
	}
	Bound   []string
	Creates []struct{ Address, Fate, Why string }
}

// wantCreates checks the fate of each create that is left in the plan.
func wantCreates(t *testing.T, result testbed.Result, want map[string]string) {
	t.Helper()
	var out report
	result.JSON(&out)
	got := map[string]string{}
	for _, create := range out.Creates {
		got[create.Address] = create.Fate
		if create.Why == "" {
			t.Errorf("%s has no reason", create.Address)
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("want the creates %v from\n%s", want, result)
	}
}

func TestRepairLeavesWhatAnotherWorkspaceHolds(t *testing.T) {
	t.Parallel()
	bed, c := withCode(t, vcnCode("10.0.0.0/16"))
	id := *ocisim.Find[core.Vcn](c, "main").Id
	bed.Terraform("workspace", "new", "prod").Want(0)
	bed.Terraform("import", vcnAt, id).Want(0)
	bed.Terraform("workspace", "new", "dev").Want(0)
	for _, try := range []struct {
		name, cidr string
		args       []string
		mayFail    bool
	}{
		{name: "another CIDR", cidr: "10.1.0.0/16", args: []string{"repair", "--yes"}},
		{name: "the same CIDR", cidr: "10.0.0.0/16", args: []string{"repair", "--yes"}},
		{name: "import", cidr: "10.0.0.0/16", args: []string{"import"}},
		{name: "bind", cidr: "10.0.0.0/16", args: []string{"import", "--bind", vcnAt + "=" + id}, mayFail: true},
	} {
		bed.Write("main.tf", vcnCode(try.cidr))
		result := bed.Tfsync(try.args...)
		if result.Code == 1 && !try.mayFail {
			t.Errorf("%s: %s", try.name, result)
		}
		if strings.Contains(bed.Files()["terraform.tfstate.d/dev/terraform.tfstate"], id) {
			t.Errorf("%s: dev holds the VCN of prod after\n%s", try.name, result)
			bed.Terraform("state", "rm", vcnAt).Want(0)
		}
	}
}

func TestNamesakeWithAnotherCIDRIsAmbiguous(t *testing.T) {
	t.Parallel()
	bed, c := withCode(t, vcnCode("10.1.0.0/16")+subnetCode("web", "10.0.9.0/24"))
	ids := map[string]string{
		vcnAt:                 *ocisim.Find[core.Vcn](c, "main").Id,
		"oci_core_subnet.web": *ocisim.Find[core.Subnet](c, "web").Id,
	}
	var out report
	result := bed.Tfsync("repair", "--yes", "--json").Want(2)
	result.JSON(&out)
	if len(out.Bound) > 0 || len(out.Changes) != len(ids) {
		t.Fatalf("want two doubts and no binding from\n%s", result)
	}
	args := []string{"repair", "--yes"}
	for _, change := range out.Changes {
		if change.Kind != "ambiguous" || !slices.Equal(change.Candidates, []string{ids[change.Address]}) {
			t.Errorf("repair says %+v", change)
		}
		args = append(args, "--bind", change.Address+"="+ids[change.Address])
	}
	bed.Tfsync(args...).Want(0)
	for address, id := range ids {
		if got := entryAt(bed, address).Attributes["id"]; got != id {
			t.Errorf("after --bind, %s holds %v", address, got)
		}
	}
}

func TestRepairMatchesWhatCanExistOnlyOnce(t *testing.T) {
	t.Parallel()
	bed, _ := withCode(t, subnetCode("front", "10.0.1.0/24")+`
resource "oci_core_internet_gateway" "edge" {
  compartment_id = local.compartment_id
  vcn_id         = local.vcn_id
  display_name   = "edge"
}
`)
	want := map[string]string{"oci_core_internet_gateway.edge": "new", "oci_core_subnet.web": "new"}
	run(bed, 0, want, "repair", "--yes")
	bed.WantPlan("update oci_core_internet_gateway.edge", "update oci_core_subnet.web")
}

func TestRepairDoesNotPassOverARouteTableAttachment(t *testing.T) {
	t.Parallel()
	const address = "oci_core_route_table_attachment.web"
	bed, _ := withCode(t, `resource "oci_core_route_table_attachment" "web" {
  subnet_id      = local.subnet_id
  route_table_id = local.route_table_id
}
`)
	var out report
	result := bed.Tfsync("repair", "--yes", "--json")
	result.JSON(&out)
	// The attachment exists, so the one untrue answer is that it was not found.
	if slices.Contains(out.Bound, address) {
		result.Want(0)
		bed.WantEmptyPlan()
		return
	}
	wantCreates(t, result.Want(2), map[string]string{address: "not looked for"})
}

func TestEachUnmatchedCreateHasAFate(t *testing.T) {
	t.Parallel()
	for _, command := range [][]string{{"repair", "--yes", "--json"}, {"import", "--json"}} {
		t.Run(command[0], func(t *testing.T) {
			bed, c := withCode(t, subnetCode("later", "10.0.9.0/24"))
			want := map[string]string{"oci_core_subnet.web": "not found"}
			wantCreates(t, bed.Tfsync(command...).Want(0), want)

			const unlisted = `resource "oci_core_console_history" "boot" { instance_id = %q }`
			bed.Write("more.tf", fmt.Sprintf(unlisted, c.OCID("instance")))
			want["oci_core_console_history.boot"] = "not looked for"
			wantCreates(t, bed.Tfsync(command...).Want(2), want)
		})
	}
}

func TestFirstBindingIsNew(t *testing.T) {
	t.Parallel()
	bed, _ := withCode(t, vcnCode("10.0.0.0/16"))
	run(bed, 2, map[string]string{vcnAt: "new"}, "repair", "--dry-run")
	run(bed, 0, map[string]string{vcnAt: "new"}, "import")
}

const oldTypeNames = `resource "oci_core_virtual_network" "hub" {
  compartment_id = local.compartment_id
  display_name   = "hub"
  cidr_block     = "10.7.0.0/16"
}
resource "oci_load_balancer" "shop" {
  compartment_id = local.compartment_id
  display_name   = "shop"
  shape          = "flexible"
  subnet_ids     = [local.subnet_id]
  is_private     = true
}
resource "oci_load_balancer_backendset" "web" {
  load_balancer_id = oci_load_balancer.shop.id
  name             = "web"
  policy           = "ROUND_ROBIN"
  health_checker {
    protocol = "HTTP"
  }
}
`

func TestRepairKnowsTheProvidersOldTypeNames(t *testing.T) {
	t.Parallel()
	bed, c := withCode(t, oldTypeNames)
	create := func() {
		c.CreateVCN("hub", "10.7.0.0/16", "")
		c.CreateLoadBalancer("shop", ocisim.Find[core.Subnet](c, "web"), ocisim.BackendSet("web", 8080))
	}
	all := func(kind string) map[string]string {
		return map[string]string{
			"oci_core_virtual_network.hub":     kind,
			"oci_load_balancer.shop":           kind,
			"oci_load_balancer_backendset.web": kind,
		}
	}
	create()
	run(bed, 0, all("new"), "repair", "--yes")

	c.DeleteVCN(ocisim.Find[core.Vcn](c, "hub"))
	c.Delete(ocisim.Find[loadbalancer.LoadBalancer](c, "shop"))
	create()
	run(bed, 0, all("recreated"), "repair", "--yes")
	for _, action := range testbed.Actions(bed.Plan()) {
		if !strings.HasPrefix(action, "update ") {
			t.Errorf("the plan would still %s", action)
		}
	}
}

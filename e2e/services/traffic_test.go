package services

// These tests cover the services that carry or filter traffic, and
// the fleets behind them, whose parts the provider reads only in part.

import (
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/loadbalancer"
	"github.com/oracle/oci-go-sdk/v65/networkfirewall"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
)

func export(flags ...string) []string {
	args := []string{"export", "--no-verify"}
	for _, service := range []string{"loadbalancer", "firewall", "vmware", "bastion"} {
		args = append(args, "--service", service)
	}
	for _, pattern := range []string{
		"core_instance*", "core_dedicated_vm_host", "core_public_ip*", "core_cpe", "core_ipsec",
		"core_remote_peering_connection",
		"core_drg_attachment_management", "containerengine_addon", "containerengine_virtual_node_pool",
		"file_storage_replication",
	} {
		args = append(args, "--type", pattern)
	}
	return append(args, flags...)
}

// The workbook is what an export writes, less everything that ties it to that export.
func TestWorkbookIsImportedByName(t *testing.T) {
	bed := testbed.New(t, ocisim.Acme)
	source, design := bed.In("source"), bed.In("design")
	source.Tfsync("export", "--no-verify", "--no-import", "--region", "all", "--service",
		"network,loadbalancer,firewall,vmware",
		"--type", "identity_compartment").Want(0)
	source.Write("tenancy.xlsx", string(booktest.Edit(t, []byte(source.Read("tenancy.xlsx")), func(b *booktest.Book) {
		b.Anonymize()
		b.Must(b.DeleteSheet("Other Resources"))
	})))
	design.Tfsync("generate", "--workbook", source.Path("tenancy.xlsx")).Want(0)
	design.Tfsync("import").Want(0).WantOutput("No changes")
}

func TestConsoleChanges(t *testing.T) {
	bed := testbed.New(t, ocisim.Acme)
	c := bed.Console
	bed.Tfsync(export("--layout", "tfvars")...).Want(0)
	for name, content := range bed.Files() {
		for _, owned := range []string{"TCP-80", "batch_10_", "mgmt-1"} {
			if strings.HasSuffix(name, ".tfvars") && strings.Contains(content, owned) {
				t.Errorf("%s holds %s, which a service owns", name, owned)
			}
		}
	}

	ocisim.Edit(c, "shop", func(lb *loadbalancer.LoadBalancer) {
		http, https := lb.Listeners["http"], lb.Listeners["https"]
		http.RoutingPolicyName = https.RoutingPolicyName
		http.PathRouteSetName = nil
		https.RoutingPolicyName = nil
		lb.Listeners["http"] = http
		lb.Listeners["https"] = https
		lb.BackendSets["api"] = ocisim.BackendSet("api", 8443, "10.1.2.77")
		delete(lb.Certificates, "internal-ca")
	})
	ocisim.Edit(c, "batch", func(pool *core.InstancePool) { pool.Size = new(7) })
	ocisim.AppendRule(c, ocisim.Find[networkfirewall.NetworkFirewallPolicy](c, "perimeter"),
		&networkfirewall.SecurityRule{
			Name: new("log"), Action: "REJECT",
			Condition: &networkfirewall.SecurityRuleMatchCriteria{DestinationAddress: []string{"partners"}},
		})
	rpc := ocisim.Find[core.RemotePeeringConnection](c, "to-recovery")
	c.Purge(c.AttachmentOf(rpc))
	c.Purge(rpc)

	bed.Tfsync("sync", "--yes").Want(0).WantOutput("No changes")
	for name, counts := range map[string]map[string]int{
		"loadbalancer.auto.tfvars": {"routing_policy_name": 1, `"10.1.2.77"`: 1, `"10.1.2.2"`: 0, "internal_ca": 0},
		"firewall.auto.tfvars":     {`"deny-the-rest"`: 2},
		"terraform.tfstate":        {`"routing_policy_name": "by_path"`: 1, "ocid1.remotepeeringconnection.": 0},
	} {
		for text, want := range counts {
			if got := strings.Count(bed.Read(name), text); got != want {
				t.Errorf("%s has %s %d times, want %d", name, text, got, want)
			}
		}
	}
}

func TestUnusedServicesAreNotListed(t *testing.T) {
	bed := testbed.New(t, ocisim.Small)
	bed.Tfsync("export", "--no-verify", "--no-import").Want(0)
	calls := bed.Sim.Calls()
	for _, op := range []string{
		"ListRemotePeeringConnections", "ListIPSecConnections", "ListNetworkFirewalls",
		"ListVirtualNodePools", "ListReplications",
		"ListAutoScalingConfigurations", "ListEsxiHosts",
	} {
		if calls[op] > 0 {
			t.Errorf("%d calls of %s", calls[op], op)
		}
	}
}

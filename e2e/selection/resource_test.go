package selection

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// shop has one of each kind of application on the network "main", and a second of each that is never chosen.
func shop(s *ocisim.Sim) {
	network := s.Console().Compartment("network", "Networks")
	apps := s.Console().Compartment("apps", "Applications")
	for _, name := range []string{"main", "spare"} {
		vcn := network.CreateVCN(name, "10.0.0.0/16", name)
		network.CreateNATGateway(vcn, name+"-nat")
		// A team's subnet often lies in the team's compartment.
		subnet := apps.CreateSubnet(vcn, &core.Subnet{DisplayName: new(name + "-front"), CidrBlock: new("10.0.1.0/24")})
		apps.AllowTCP(apps.CreateNSG(vcn, name+"-nsg"), "10.0.0.0/16", 443, "HTTPS")

		server := apps.Launch(ocisim.Server{Name: name + "-web", Subnet: subnet})
		apps.AttachVNIC(server, subnet, &core.Vnic{DisplayName: new("admin")})
		apps.ReservePublicIP(name+"-ip", apps.AddSecondaryIP(apps.PrimaryVNIC(server), name+"-floating"))
		volume := network.CreateVolume(name+"-data", 1, 50)
		apps.AttachVolume(server, volume)
		apps.AssignBackupPolicy(volume, apps.OracleBackupPolicy("gold"))

		apps.CreateLoadBalancer(name+"-lb", subnet, ocisim.BackendSet(name+"-set", 80, "10.0.1.9"))
		apps.CreateNodePool(apps.CreateCluster(name+"-k8s", subnet, subnet), name+"-pool", subnet, 1)
	}
}

const (
	mainNetwork = `vcn.main default_dhcp_options.main default_route_table.main default_security_list.main
		nat_gateway.main_nat subnet.main_front network_security_group.main_nsg
		network_security_group_security_rule.main_nsg_ingress_tcp_443_10_0_0_0_16`
	mainServer = `instance.main_web vnic_attachment.main_web_admin private_ip.main_floating public_ip.main_ip
		volume.main_data volume_attachment.main_web_data volume_backup_policy_assignment.main_data`
	mainBalancer = `load_balancer_load_balancer.main_lb load_balancer_backend_set.main_set
		load_balancer_backend.main_set_10_0_1_9_80 load_balancer_listener.http`
	mainCluster = `containerengine_cluster.main_k8s containerengine_node_pool.main_pool`
)

func TestEachApplicationPlansEmpty(t *testing.T) {
	t.Parallel()
	tenancy := testbed.New(t, crowded(shop))
	// The VCN goes on to a sync, in the next test.
	for name, want := range map[string]string{
		"main-lb": mainBalancer, "MAIN-K8S": mainCluster, "main-web": mainServer,
	} {
		bed := tenancy.In(name)
		wantApplication(t, bed, name, want)
		if !strings.Contains(bed.Read("terraform.tfvars"), "main_front_subnet_id") {
			t.Errorf("want the subnet as a variable in:\n%s", bed.Read("terraform.tfvars"))
		}
	}
}

func wantApplication(t *testing.T, bed *testbed.Bed, name, want string) {
	t.Helper()
	result := export(bed, "--resource", name)
	wantAddresses(t, result, want)
	if result.Plan == nil || !result.Plan.Empty {
		t.Errorf("--resource %s: the plan is not empty: %+v", name, result.Plan)
	}
}

func wantSync(t *testing.T, bed *testbed.Bed, want ...string) {
	t.Helper()
	var synced struct {
		Changes []struct{ Kind, Address string }
	}
	bed.Tfsync("sync", "--yes", "--no-verify", "--json").Want(0).JSON(&synced)
	var got []string
	for _, change := range synced.Changes {
		got = append(got, change.Kind+" "+change.Address)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("sync (-want +got):\n%s", diff)
	}
}

func TestSyncBringsInANewSubnetOfTheVCNAndNothingElse(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, crowded(shop))
	wantApplication(t, bed, "main", mainNetwork)

	vcn := ocisim.Edit(bed.Console, "main", func(v *core.Vcn) { v.DisplayName = new("renamed") })
	late := bed.Console.Compartment("late", "Made after the export")
	back := late.CreateSubnet(vcn, &core.Subnet{DisplayName: new("back"), CidrBlock: new("10.0.2.0/24")})
	spare := ocisim.Find[core.Vcn](late, "spare")
	late.CreateSubnet(spare, &core.Subnet{DisplayName: new("other"), CidrBlock: new("10.0.2.0/24")})
	late.Launch(ocisim.Server{Name: "guest", Subnet: back})
	late.CreateVCN("main", "10.9.0.0/16", "again")
	// Its name makes it look like a part of that other VCN.
	late.CreateRouteTable(vcn, "Default Route Table for main")
	bed.Console.Purge(ocisim.Find[core.NatGateway](late, "main-nat"))
	wantSync(t, bed, "deleted oci_core_nat_gateway.main_nat", "new oci_core_route_table.main",
		"new oci_core_subnet.back", "changed oci_core_vcn.main")

	// A second choice adds to the first.
	bed.Tfsync("export", "--resource", "guest", "--no-verify").Want(0).WantOutput("oci_core_instance.guest")
	late.CreateNSG(vcn, "later")
	wantSync(t, bed, "new oci_core_network_security_group.later")
}

func TestSyncFollowsARecreatedServer(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small)
	export(bed, "--resource", "web-1", "--no-verify")
	server := bed.Console.Recreate(ocisim.Find[core.Instance](bed.Console, "web-1"), func(*ocisim.Server) {})
	console := bed.Console.Beside(server)
	console.AttachVolume(server, console.CreateVolume("logs", 1, 50))
	console.CreateVolume("loose", 1, 50)
	wantSync(t, bed, "recreated oci_core_instance.web_1", "new oci_core_volume.logs",
		"recreated oci_core_volume_attachment.web_1_data", "new oci_core_volume_attachment.web_1_logs")
	if !strings.Contains(bed.Read("tfsync.lock.json"), `"id": "`+*server.Id+`",
          "name": "web-1"`) {
		t.Errorf("the choice does not name the new server:\n%s", bed.Read("tfsync.lock.json")[:1000])
	}

	// A volume that no longer belongs to the server stays managed.
	console.Terminate(server)
	wantSync(t, bed, "deleted oci_core_instance.web_1",
		"deleted oci_core_volume_attachment.web_1_data", "deleted oci_core_volume_attachment.web_1_logs")
	bed.Tfsync("status").Want(0)
}

func TestTagTakesWhatBelongsToAnObject(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, shop)
	tags := map[string]string{"app": "shop"}
	ocisim.Edit(bed.Console, "main", func(v *core.Vcn) { v.FreeformTags = tags })
	ocisim.Edit(bed.Console, "main-web", func(i *core.Instance) { i.FreeformTags = tags })
	wantAddresses(t, preview(bed, "--tag", "app=shop", "--resource", "main-k8s"),
		mainNetwork+" "+mainServer+" "+mainCluster)
	wantAddresses(t, preview(bed, "--tag", "app=shop", "--exclude", "main-web"), mainNetwork)
	wantAddresses(t, preview(bed, "--tag", "app=shop", "--type", "core_volume"), "volume.main_data")
}

func TestNames(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, shop)
	team := bed.Console.Compartment("team", "A team")
	team.Compartment("prod", "The team's")
	bed.Console.Compartment("other", "Another").Compartment("prod", "The other's")
	namesake := team.CreateVCN("spare", "10.1.0.0/16", "namesake")
	for flags, want := range map[string][]string{
		"--resource spare": {
			"could be any of these", "oci_core_vcn in network", "in team", *namesake.Id,
		},
		"--resource mian-web":                 {"matches nothing", `"main-web", oci_core_instance in apps`},
		"--resource ocid1.vcn.oc1.iad.absent": {"matches nothing in us-ashburn-1"},
		"--resource team":                     {"use --compartment"},
		"--resource oke-main-pool-0":          {"owned by an OKE node pool"},
		"--resource=":                         {"needs a name"},
		"--compartment prod":                  {"could be any of these", "other::prod", "team::prod"},
		"--compartment prd":                   {"matches no compartment", "other::prod", "team::prod"},
	} {
		bed.Tfsync(append(strings.Fields(flags), "export", "--dry-run", "--no-verify")...).Want(1).WantOutput(want...)
	}
	const spare = "vcn.spare default_dhcp_options.spare default_route_table.spare default_security_list.spare"
	wantAddresses(t, preview(bed, "--resource", *namesake.Id), spare)
	wantAddresses(t, preview(bed, "--resource", "spare", "--compartment", "team"), spare)
	// Search shows no node pool.
	wantAddresses(t, preview(bed, "--resource", "main-pool"), "containerengine_node_pool.main_pool")

	bed.Sim.Fail("SearchResources", http.StatusNotFound)
	wantAddresses(t, preview(bed, "--resource", "main-web"), mainServer)
}

// The benchmark BenchmarkOneResource measures this in a large tenancy, with the reads.
func TestOneResourceListsATenthAtMost(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Generate(ocisim.ManyCompartments, 400, 7))
	calls := func(args ...string) int {
		bed.Sim.ResetCalls()
		preview(bed, append(args, "--exclude", "kms", "--exclude", "oci_ons_*")...)
		return bed.Sim.TotalCalls()
	}
	whole := calls()
	vcn := *ocisim.Where[core.Vcn](bed.Console)[0].DisplayName
	server := *ocisim.Where[core.Instance](bed.Console)[0].DisplayName
	for _, name := range []string{vcn, server} {
		if one := calls("--resource", name); 10*one > whole {
			t.Errorf("--resource %s made %d calls, and the whole %d: %v", name, one, whole, bed.Sim.Calls())
		}
	}
}

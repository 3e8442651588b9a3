package ocisim_test

import (
	"context"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/common"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"
	"github.com/oracle/oci-go-sdk/v65/resourcesearch"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func start(t *testing.T, fixture ocisim.Fixture, options ocisim.Options) *ocisim.Sim {
	t.Helper()
	sim, err := ocisim.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	fixture(sim)
	return sim
}

func connect(t *testing.T, sim *ocisim.Sim, client *common.BaseClient, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	client.HTTPClient = sim.HTTPClient()
	client.SetCustomClientConfiguration(common.CustomClientConfiguration{RetryPolicy: new(common.NoRetryPolicy())})
}

func network(t *testing.T, sim *ocisim.Sim) core.VirtualNetworkClient {
	t.Helper()
	client, err := core.NewVirtualNetworkClientWithConfigurationProvider(sim.ConfigurationProvider())
	connect(t, sim, &client.BaseClient, err)
	return client
}

// status is the HTTP status behind an error: 200 for none, 0 if there was no reply.
func status(err error) int {
	if failure, ok := common.IsServiceError(err); ok {
		return failure.GetHTTPStatusCode()
	}
	if err != nil {
		return 0
	}
	return http.StatusOK
}

func getVCN(ctx context.Context, client core.VirtualNetworkClient, vcn *core.Vcn) int {
	_, err := client.GetVcn(ctx, core.GetVcnRequest{VcnId: vcn.Id})
	return status(err)
}

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// listRules pages through an NSG's rules, calling between after each page.
func listRules(t *testing.T, sim *ocisim.Sim, between func([]core.SecurityRule)) (ids []string, sizes []int) {
	t.Helper()
	client := network(t, sim)
	nsg := ocisim.Where[core.NetworkSecurityGroup](sim.Console())[0]
	request := core.ListNetworkSecurityGroupSecurityRulesRequest{NetworkSecurityGroupId: nsg.Id}
	for {
		response, err := client.ListNetworkSecurityGroupSecurityRules(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		for _, rule := range response.Items {
			ids = append(ids, *rule.Id)
		}
		sizes = append(sizes, len(response.Items))
		request.Page = response.OpcNextPage
		if request.Page == nil {
			return ids, sizes
		}
		if between != nil {
			between(response.Items)
		}
	}
}

func TestPaging(t *testing.T) {
	sim := start(t, ocisim.Generate(ocisim.ManyRules, 18, 1), ocisim.Options{})
	all, sizes := listRules(t, sim, nil)
	want(t, "default pages", sizes, []int{10})

	sim.SetPaging(ocisim.Paging{Size: 3, Ragged: true})
	ids, sizes := listRules(t, sim, nil)
	want(t, "ragged pages", sizes, []int{1, 0, 3, 3, 1, 0, 2})
	want(t, "ragged items", ids, all)

	sim.SetPaging(ocisim.Paging{Size: 4, Shuffle: 7})
	c := sim.Console()
	shuffled, _ := listRules(t, sim, func(page []core.SecurityRule) {
		c.Delete(ocisim.Find[core.SecurityRule](c, *page[0].Id))
	})
	if slices.Equal(shuffled, all) {
		t.Error("the seed did not change the order")
	}
	want(t, "items listed while others are deleted", slices.Sorted(slices.Values(shuffled)),
		slices.Sorted(slices.Values(all)))
}

func TestConsoleChangesShow(t *testing.T) {
	sim := start(t, ocisim.Tiny, ocisim.Options{})
	c := sim.Console()
	client := network(t, sim)
	subnet := ocisim.Find[core.Subnet](c, "web")
	home := *subnet.CompartmentId
	list := func(compartment string, state core.SubnetLifecycleStateEnum) (found []string) {
		response, err := client.ListSubnets(t.Context(), core.ListSubnetsRequest{
			CompartmentId: &compartment, LifecycleState: state,
		})
		want(t, "status", status(err), 200)
		for _, s := range response.Items {
			found = append(found, *s.DisplayName+" "+string(s.LifecycleState))
		}
		return found
	}
	want(t, "at first", list(home, ""), []string{"web AVAILABLE"})
	ocisim.Edit(c, "web", func(s *core.Subnet) { s.DisplayName = new("front") })
	want(t, "renamed", list(home, ""), []string{"front AVAILABLE"})
	c.Move(subnet, sim.TenancyID())
	want(t, "moved from", list(home, ""), nil)
	c.Delete(subnet)
	want(t, "moved to, and deleted", list(sim.TenancyID(), ""), []string{"front TERMINATED"})
	want(t, "filtered", list(sim.TenancyID(), "AVAILABLE"), nil)
	c.Purge(subnet)
	want(t, "purged", list(sim.TenancyID(), ""), nil)
}

func TestRefusals(t *testing.T) {
	sim := start(t, ocisim.Tiny, ocisim.Options{})
	ctx := t.Context()
	client := network(t, sim)
	vcn := ocisim.Find[core.Vcn](sim.Console(), "main")

	sim.Deny(sim.TenancyID())
	want(t, "get below a denied compartment", getVCN(ctx, client, vcn), 404)
	_, err := client.ListVcns(ctx, core.ListVcnsRequest{CompartmentId: vcn.CompartmentId})
	want(t, "list below a denied compartment", status(err), 404)
	sim.Allow(*vcn.CompartmentId)
	want(t, "get in an allowed subtree", getVCN(ctx, client, vcn), 200)

	_, err = client.ListPrivateIps(ctx, core.ListPrivateIpsRequest{})
	want(t, "list without its mandatory parameter", status(err), 400)
	_, err = client.DeleteVcn(ctx, core.DeleteVcnRequest{VcnId: vcn.Id})
	want(t, "write", status(err), 403)
	want(t, "recorded writes", sim.Writes(), []string{
		"DELETE iaas.us-ashburn-1.oraclecloud.com/20160918/vcns/" + *vcn.Id,
	})
	_, err = client.ListAllowedPeerRegionsForRemotePeering(ctx, core.ListAllowedPeerRegionsForRemotePeeringRequest{})
	want(t, "unknown route", status(err), 404)
	want(t, "recorded unknown routes", len(sim.Unknown()), 1)

	stranger := network(t, start(t, ocisim.Tiny, ocisim.Options{Name: "other"}))
	stranger.HTTPClient = sim.HTTPClient()
	want(t, "another tenancy's key", getVCN(ctx, stranger, vcn), 401)
}

func TestRegionsAndRealms(t *testing.T) {
	sim := start(t, ocisim.Tiny, ocisim.Options{Regions: []string{"uk-gov-london-1", "uk-gov-cardiff-1"}})
	ctx := t.Context()
	client := network(t, sim)
	vcn := ocisim.Find[core.Vcn](sim.Console(), "main")
	want(t, "ID", (*vcn.Id)[:30], "ocid1.vcn.oc4.uk-gov-london-1.")
	want(t, "at home", getVCN(ctx, client, vcn), 200)
	client.SetRegion("uk-gov-cardiff-1")
	want(t, "in the other region", getVCN(ctx, client, vcn), 404)
	client.SetRegion(ocisim.Phoenix)
	want(t, "in a region without a subscription", getVCN(ctx, client, vcn), 401)

	iam, err := identity.NewIdentityClientWithConfigurationProvider(sim.ConfigurationProvider())
	connect(t, sim, &iam.BaseClient, err)
	iam.SetRegion("uk-gov-cardiff-1")
	_, err = iam.GetCompartment(ctx, identity.GetCompartmentRequest{CompartmentId: vcn.CompartmentId})
	want(t, "identity in the other region", status(err), 200)
}

func TestFaults(t *testing.T) {
	sim := start(t, ocisim.Tiny, ocisim.Options{})
	client := network(t, sim)
	vcn := ocisim.Find[core.Vcn](sim.Console(), "main")
	for fault, wanted := range map[ocisim.Fault]int{503: 503, ocisim.Reset: 0, ocisim.Pass: 200} {
		remove := sim.Fail("GetVcn", fault)
		want(t, "status under a fault", getVCN(t.Context(), client, vcn), wanted)
		remove()
	}
	remove := sim.Fail("GetVcn", ocisim.Hang)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	want(t, "a hanging call", getVCN(ctx, client, vcn), 0)
	remove()

	sim.SetFaults(ocisim.Faults{Throttle: 0.2, Seed: 1})
	sim.ResetCalls()
	seen := map[int]int{}
	for range 100 {
		seen[getVCN(t.Context(), client, vcn)]++
	}
	if seen[429] < 10 || seen[429] > 30 || seen[429]+seen[200] != 100 {
		t.Errorf("want about a fifth throttled, got %v", seen)
	}
	want(t, "calls", sim.Calls(), map[string]int{"GetVcn": 100})
}

func TestSearch(t *testing.T) {
	sim := start(t, ocisim.Small, ocisim.Options{})
	client, err := resourcesearch.NewResourceSearchClientWithConfigurationProvider(sim.ConfigurationProvider())
	connect(t, sim, &client.BaseClient, err)
	sim.Console().Delete(ocisim.Find[core.Volume](sim.Console(), "data"))
	for query, names := range map[string][]string{
		"query vcn, volume resources":                                      {"Vcn main", "Volume data"},
		"query vcn, volume resources where lifecycleState != 'terminated'": {"Vcn main"},
		"query all resources where displayName = 'web'":                    {"Subnet web", "NetworkSecurityGroup web"},
	} {
		response, err := client.SearchResources(t.Context(), resourcesearch.SearchResourcesRequest{
			SearchDetails: resourcesearch.StructuredSearchDetails{Query: &query},
		})
		want(t, "status", status(err), 200)
		var found []string
		for _, item := range response.Items {
			found = append(found, *item.ResourceType+" "+*item.DisplayName)
		}
		want(t, query, found, names)
	}
	want(t, "writes", sim.Writes(), nil)
}

func TestRecreateMovesVolumes(t *testing.T) {
	c := start(t, ocisim.Small, ocisim.Options{}).Console()
	old := ocisim.Find[core.Instance](c, "web-1")
	address := *c.PrimaryVNIC(old).PrivateIp
	fresh := c.Recreate(old, func(s *ocisim.Server) { s.Shape = "VM.Standard.E5.Flex" })

	want(t, "old state", old.LifecycleState, "TERMINATED")
	want(t, "new shape", *ocisim.Find[core.Instance](c, "web-1").Shape, "VM.Standard.E5.Flex")
	want(t, "address", *c.PrimaryVNIC(fresh).PrivateIp, address)
	attachments := ocisim.Where[core.ParavirtualizedVolumeAttachment](c)
	if len(attachments) != 1 || *attachments[0].InstanceId != *fresh.Id || *fresh.Id == *old.Id {
		t.Errorf("want one attachment, on a new instance; got %v", attachments)
	}
}

func TestFixturesAreRepeatable(t *testing.T) {
	fixtures := []ocisim.Fixture{ocisim.Acme, ocisim.Awkward}
	for _, shape := range ocisim.Shapes() {
		fixtures = append(fixtures, ocisim.Generate(shape, 120, 3))
	}
	for _, fixture := range fixtures {
		fields := func() (all []map[string]string) {
			for _, o := range start(t, fixture, ocisim.Options{}).Console().Objects() {
				all = append(all, o.Fields)
			}
			return all
		}
		want(t, "second build", fields(), fields())
	}
}

package catalog

import (
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/ocvp"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// vmware holds the lists of the VMware Solution, which also owns servers and addresses.
type vmware struct{ sddcs, esxiHosts *List }

// noVMware recognises how OCI refuses VLANs and SDDCs to a tenancy without the VMware Solution.
func noVMware(_ *Item, refusal *client.Error) bool {
	return strings.Contains(strings.ToLower(refusal.Message), "not whitelisted")
}

func newVMware() vmware {
	connect := ocvp.NewSddcClientWithConfigurationProvider
	sddcs := inCompartments(call(connect, ocvp.SddcClient.ListSddcs)).everywhere().none(noVMware).
		get(call(connect, ocvp.SddcClient.GetSddc, "SddcId={id}"))
	hosts := call(ocvp.NewEsxiHostClientWithConfigurationProvider, ocvp.EsxiHostClient.ListEsxiHosts, "SddcId={id}")
	return vmware{sddcs: sddcs, esxiHosts: under(sddcs, hosts)}
}

// isESXiHost makes no call for a virtual machine, which cannot be one.
func (v vmware) isESXiHost(s Scan, instance *Item) bool {
	isBareMetal := strings.HasPrefix(instance.Text("shape"), "BM.")
	return isBareMetal && len(s.Where(v.esxiHosts, "computeInstanceId", instance.Text("id"))) > 0
}

func (v vmware) isApplianceIP(s Scan, id string) bool {
	fields := []string{"vcenterPrivateIpId", "nsxManagerPrivateIpId", "nsxEdgeUplinkIpId", "hcxPrivateIpId"}
	return slices.ContainsFunc(fields, func(field string) bool { return len(s.Where(v.sddcs, field, id)) > 0 })
}

func vmwareTypes(l *shared) []*Type {
	connect := ocvp.NewClusterClientWithConfigurationProvider
	return []*Type{{
		Name:     "oci_ocvp_sddc",
		List:     l.sddcs,
		Volatile: []string{"timeHcxBillingCycleEnd", "timeHcxLicenseStatusUpdated"},
		Exposes:  []string{"nsx_edge_uplink_ip_id"},
		Adjust: func(d *Draft) {
			d.OmitZeros("initial_configuration.initial_cluster_configurations.initial_host_ocpu_count")
		},
	}, {
		Name: "oci_ocvp_cluster",
		List: under(l.sddcs, call(connect, ocvp.ClusterClient.ListClusters, "SddcId={id}")).
			get(call(connect, ocvp.ClusterClient.GetCluster, "ClusterId={id}")),
		Owner: func(_ Scan, o *Object) string {
			return ownedIf(isInitialCluster(o) || o.Text("vsphereType") == "MANAGEMENT", "its SDDC")
		},
	}}
}

// isInitialCluster reports whether the SDDC's own initial_configuration creates a cluster.
func isInitialCluster(o *Object) bool {
	initial := model.List(o.Parent.Doc, "initialConfiguration.initialClusterConfigurations")
	return slices.ContainsFunc(initial, func(c any) bool { return model.Text(c, "displayName") == o.Name })
}

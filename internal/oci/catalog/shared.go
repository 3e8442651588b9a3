package catalog

import (
	"strings"

	"github.com/oracle/oci-go-sdk/v65/containerengine"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/loadbalancer"
	"github.com/oracle/oci-go-sdk/v65/networkloadbalancer"

	"github.com/tfsync/tfsync/internal/model"
)

// shared holds the lists that more than one service's types use.
type shared struct {
	vmware

	drgs, subnets, vlans, natGateways, reservedIPs *List
	instances, bootAttachments, bootVolumes        *List
	instancePools, poolMembers, nodePools          *List
	loadBalancers, networkLoadBalancers            *List
}

func newShared() *shared {
	type network = core.VirtualNetworkClient
	vn := core.NewVirtualNetworkClientWithConfigurationProvider
	compute := core.NewComputeClientWithConfigurationProvider
	block := core.NewBlockstorageClientWithConfigurationProvider
	pools := core.NewComputeManagementClientWithConfigurationProvider
	oke := containerengine.NewContainerEngineClientWithConfigurationProvider
	lb := loadbalancer.NewLoadBalancerClientWithConfigurationProvider
	nlb := networkloadbalancer.NewNetworkLoadBalancerClientWithConfigurationProvider
	l := &shared{
		vmware:        newVMware(),
		drgs:          inCompartments(call(vn, network.ListDrgs)),
		subnets:       inCompartments(call(vn, network.ListSubnets)),
		vlans:         inCompartments(call(vn, network.ListVlans)).none(noVMware),
		natGateways:   inCompartments(call(vn, network.ListNatGateways)),
		reservedIPs:   inCompartments(call(vn, network.ListPublicIps, "Scope=REGION", "Lifetime=RESERVED")),
		instances:     inCompartments(call(compute, core.ComputeClient.ListInstances)),
		bootVolumes:   inCompartments(call(block, core.BlockstorageClient.ListBootVolumes)).servingOthers(),
		instancePools: inCompartments(call(pools, core.ComputeManagementClient.ListInstancePools)).everywhere(),
		nodePools: inCompartments(call(oke, containerengine.ContainerEngineClient.ListNodePools)).everywhere().
			get(call(oke, containerengine.ContainerEngineClient.GetNodePool, "NodePoolId={id}")),
		loadBalancers: inCompartments(call(lb, loadbalancer.LoadBalancerClient.ListLoadBalancers)),
		networkLoadBalancers: inCompartments(
			call(nlb, networkloadbalancer.NetworkLoadBalancerClient.ListNetworkLoadBalancers)),
	}
	l.poolMembers = under(l.instancePools, call(pools, core.ComputeManagementClient.ListInstancePoolInstances,
		"CompartmentId={compartmentId}", "InstancePoolId={id}"))
	// Equal calls are made once, so this is one call for each compartment and domain that has a server.
	l.bootAttachments = under(l.instances, call(compute, core.ComputeClient.ListBootVolumeAttachments,
		"CompartmentId={compartmentId}", "AvailabilityDomain={availabilityDomain}")).by("instanceId", "id")
	return l
}

// instanceOwner says which service made an instance. The owners' own lists are reliable.
// Tags catch the owners that the user may not list.
func (l *shared) instanceOwner(s Scan, instance *Item) string {
	id := instance.Text("id")
	hasPoolTag := model.Get(instance.Doc, "freeformTags.oci:compute:instancepool") != nil
	switch {
	case len(s.Where(l.nodePools, "nodes.*.id", id)) > 0 || madeByOKE(instance):
		return "an OKE node pool"
	case instance.Text("metadata.oke-pool-id") != "":
		// An old node has no tags, and its pool may be out of sight.
		return "an OKE node pool"
	case len(s.Where(l.poolMembers, "id", id)) > 0 || hasPoolTag:
		return "an instance pool"
	case l.isESXiHost(s, instance):
		return "a VMware SDDC"
	}
	return ""
}

// partOwner is the owner of something that is attached to an instance.
func (l *shared) partOwner(s Scan, instanceID string) string {
	if instance := first(s.Where(l.instances, "id", instanceID)); instance != nil {
		return l.instanceOwner(s, instance)
	}
	return ""
}

func madeByOKE(item *Item) bool {
	creator := item.Text("definedTags.Oracle-Tags.CreatedBy")
	return model.Get(item.Doc, "systemTags.orcl-containerengine") != nil || creator == "oke" ||
		strings.HasPrefix(creator, "ocid1.nodepool.") || strings.HasPrefix(creator, "ocid1.cluster.")
}

// ownedByOKE is the Owner of the types that Kubernetes makes for its workloads.
func ownedByOKE(_ Scan, o *Object) string { return ownedIf(madeByOKE(o.Item), "an OKE cluster") }

package catalog

import (
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/containerengine"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/loadbalancer"
	"github.com/oracle/oci-go-sdk/v65/networkloadbalancer"

	"github.com/tfsync/tfsync/internal/model"
)

// shared holds the lists that more than one service's types use.
type shared struct {
	vlans, instances, bootAttachments *List
	instancePools, poolMembers        *List
	vmware
	drgs, subnets                       *List
	natGateways, bootVolumes            *List
	nodePools                           *List
	reservedIPs                         *List
	loadBalancers, networkLoadBalancers *List
}

func newShared() *shared {
	compute, pools := core.NewComputeClientWithConfigurationProvider, core.NewComputeManagementClientWithConfigurationProvider
	oke := containerengine.NewContainerEngineClientWithConfigurationProvider
	l := &shared{
		vmware:        newVMware(),
		drgs:          inCompartments(call(core.NewVirtualNetworkClientWithConfigurationProvider, core.VirtualNetworkClient.ListDrgs)),
		subnets:       inCompartments(call(core.NewVirtualNetworkClientWithConfigurationProvider, core.VirtualNetworkClient.ListSubnets)),
		vlans:         inCompartments(call(core.NewVirtualNetworkClientWithConfigurationProvider, core.VirtualNetworkClient.ListVlans)).none(noVMware),
		instances:     inCompartments(call(compute, core.ComputeClient.ListInstances)),
		instancePools: inCompartments(call(pools, core.ComputeManagementClient.ListInstancePools)).everywhere(),
		nodePools: inCompartments(call(oke, containerengine.ContainerEngineClient.ListNodePools)).everywhere().
			get(call(oke, containerengine.ContainerEngineClient.GetNodePool, "NodePoolId={id}")),
	}
	l.natGateways = inCompartments(call(core.NewVirtualNetworkClientWithConfigurationProvider,
		core.VirtualNetworkClient.ListNatGateways))
	l.reservedIPs = inCompartments(call(core.NewVirtualNetworkClientWithConfigurationProvider,
		core.VirtualNetworkClient.ListPublicIps, "Scope=REGION", "Lifetime=RESERVED"))
	l.loadBalancers = inCompartments(call(loadbalancer.NewLoadBalancerClientWithConfigurationProvider,
		loadbalancer.LoadBalancerClient.ListLoadBalancers))
	l.networkLoadBalancers = inCompartments(call(networkloadbalancer.NewNetworkLoadBalancerClientWithConfigurationProvider,
		networkloadbalancer.NetworkLoadBalancerClient.ListNetworkLoadBalancers))
	l.bootVolumes = inCompartments(call(core.NewBlockstorageClientWithConfigurationProvider,
		core.BlockstorageClient.ListBootVolumes))
	l.poolMembers = under(l.instancePools, call(pools, core.ComputeManagementClient.ListInstancePoolInstances,
		"CompartmentId={compartmentId}", "InstancePoolId={id}"))
	// Equal calls are made once, so this is one call for each compartment and domain that has a server.
	l.bootAttachments = under(l.instances, call(compute, core.ComputeClient.ListBootVolumeAttachments,
		"CompartmentId={compartmentId}", "AvailabilityDomain={availabilityDomain}")).by("instanceId", "id")
	return l
}

// instanceOwner says which service made an instance. Links are sure; the tags
// catch the owners that the user may not list.
func (l *shared) instanceOwner(s Scan, instance *Item) string {
	id := instance.Text("id")
	switch {
	case len(s.Where(l.nodePools, "nodes.*.id", id)) > 0 || madeByOKE(instance):
		return "an OKE node pool"
	case instance.Text("metadata.oke-pool-id") != "":
		// An old node has no tags, and its pool may be out of sight.
		return "an OKE node pool"
	case len(s.Where(l.poolMembers, "id", id)) > 0 || model.Get(instance.Doc, "freeformTags.oci:compute:instancepool") != nil:
		return "an instance pool"
	case l.isESXiHost(s, instance):
		return "a VMware SDDC"
	}
	return ""
}

// partOwner is the owner of something that hangs on an instance.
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

func ownedIf(owned bool, owner string) string {
	if owned {
		return owner
	}
	return ""
}

// builtIn is the Owner of what OCI makes under a well-known name.
func builtIn(field string, names ...string) func(Scan, *Object) string {
	return func(_ Scan, o *Object) string { return ownedIf(slices.Contains(names, o.Field(field)), "OCI") }
}

func first(items []*Item) *Item {
	if len(items) == 0 {
		return nil
	}
	return items[0]
}

// nameOf returns the name of the item with an ID, or "".
func nameOf(s Scan, l *List, id string) string {
	if item := first(s.Where(l, "id", id)); item != nil {
		return item.Text("displayName") + item.Text("name")
	}
	return ""
}

// docs prepares items for a fingerprint.
func docs(items []*Item) []any {
	out := make([]any, len(items))
	for i, item := range items {
		out[i] = item.Doc
	}
	return out
}

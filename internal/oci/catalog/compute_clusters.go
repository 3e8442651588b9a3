package catalog

import (
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"
)

// computeClusterFact is the OCID of the compute cluster that an instance was launched in.
const computeClusterFact = "compute cluster"

// computeClusters finds RDMA network groups and their members. Members are bare metal instances, and lie in
// the compartment of their cluster.
type computeClusters struct {
	list                   Call
	besideServers, members *List
}

func newComputeClusters(instances *List) computeClusters {
	compute := core.NewComputeClientWithConfigurationProvider
	list := call(compute, core.ComputeClient.ListComputeClusters)
	besideServers := beside(instances, list).when(func(_ Scan, instance *Item) bool { return isBareMetal(instance) })
	members := under(besideServers, call(compute, core.ComputeClient.ListInstances,
		"CompartmentId={compartmentId}", "ComputeClusterId={id}"))
	return computeClusters{list: list, besideServers: besideServers, members: members}
}

func isBareMetal(instance *Item) bool { return strings.HasPrefix(instance.Text("shape"), "BM.") }

func computeClusterTypes(vcns, instances *List) []*Type {
	clusters := newComputeClusters(instances)
	get := call(core.NewComputeClientWithConfigurationProvider, core.ComputeClient.GetComputeCluster,
		"ComputeClusterId={id}")
	return []*Type{{
		Name: "oci_core_compute_cluster",
		List: inCompartments(clusters.list).get(get).
			onHints(Hint{List: beside(vcns, clusters.list)}, Hint{List: clusters.besideServers}),
	}}
}

// noteMembership records an instance's cluster, which its own reply does not name.
// It returns what that adds to the fingerprint.
func (c computeClusters) noteMembership(s Scan, instance *Object) []any {
	if !isBareMetal(instance.Item) {
		return nil
	}
	s.Want(c.members, instance.Compartment)
	member := first(s.Where(c.members, "id", instance.ID))
	if member == nil {
		return nil
	}
	cluster := member.Field("^id")
	instance.Facts[computeClusterFact] = cluster
	return []any{cluster}
}

// seedComputeCluster writes an instance's cluster, which the provider never reads.
func seedComputeCluster(d *Draft) {
	if cluster := d.Object.Facts[computeClusterFact]; cluster != nil {
		d.SeedForCreation("compute_cluster_id", cluster)
	}
}

package ocisim

import (
	"slices"

	"github.com/oracle/oci-go-sdk/v65/core"
)

// clusterMember records an instance's compute cluster, which the API shows only as a filter of ListInstances.
type clusterMember struct {
	InstanceID string `json:"instanceId"`
	ClusterID  string `json:"computeClusterId"`
}

// Search does not show compute clusters.
func computeClusterService() Service {
	s := coreService(
		Kind{
			Model: core.ComputeCluster{}, Path: "/computeClusters", OCID: "computecluster",
			Live: "ACTIVE", Gone: "DELETED", Wrapper: "items", Summary: core.ComputeClusterSummary{},
		},
		Kind{Model: clusterMember{}, Path: "/computeClusterMembers", NoList: true, NoGet: true},
	)
	s.Routes = []Route{{Op: "ListInstances", Path: "/instances", Handle: listInstances}}
	s.Acme = func(a *AcmeTenancy) { Add(a.Dev, &core.ComputeCluster{DisplayName: new("training")}) }
	return s
}

func computeClusterWrites() []writable {
	return []writable{{
		model:  core.ComputeCluster{},
		create: forms{core.CreateComputeClusterDetails{}}, update: forms{core.UpdateComputeClusterDetails{}},
	}}
}

func listInstances(r *Request) Reply {
	instances := kindFor[core.Instance](r.sim)
	cluster := r.Query.Get("computeClusterId")
	if cluster == "" {
		return r.list(instances)
	}
	return r.Page("", func() []*Object {
		return slices.DeleteFunc(r.matching(instances, nil, map[string]string{}), func(instance *Object) bool {
			return len(Select[clusterMember](r, nil, "instanceId", instance.ID(), "computeClusterId", cluster)) == 0
		})
	})
}

// LaunchInCluster is Launch for a member of a compute cluster.
func (c Console) LaunchInCluster(cluster *core.ComputeCluster, server Server) *core.Instance {
	instance := c.Launch(server)
	Add(c, &clusterMember{InstanceID: *instance.Id, ClusterID: *cluster.Id})
	return instance
}

package ocisim

import (
	"fmt"
	"maps"
	"strings"

	oke "github.com/oracle/oci-go-sdk/v65/containerengine"
	"github.com/oracle/oci-go-sdk/v65/core"
)

func okeWrites() []writable {
	no := new(false)
	return []writable{
		{
			model: oke.Cluster{}, created: does(completeCluster),
			create: forms{oke.CreateClusterDetails{}}, update: forms{oke.UpdateClusterDetails{}},
			defaults: oke.Cluster{
				Type: "BASIC_CLUSTER", ImagePolicyConfig: &oke.ImagePolicyConfig{IsPolicyEnabled: no},
			},
			parts: []related{
				pointingAt(oke.NodePool{}, "clusterId"), pointingAt(oke.VirtualNodePool{}, "clusterId"), endpointVNIC,
			},
			more: []operation{action("UpdateClusterEndpointConfig", "updateEndpointConfig",
				func(w *write, _ *oke.Cluster, _ *oke.UpdateClusterEndpointConfigDetails) error {
					return w.change(tree{"endpointConfig": w.body})
				})},
		},
		{
			model: oke.NodePool{}, prepare: checks(prepareNodePool), created: does(resizeNodePool),
			updated: does(resizeNodePool), create: forms{oke.CreateNodePoolDetails{}},
			update: forms{oke.UpdateNodePoolDetails{}}, parts: []related{workers},
		},
		{
			model: oke.VirtualNodePool{}, prepare: inheritVersion,
			create: forms{oke.CreateVirtualNodePoolDetails{}}, update: forms{oke.UpdateVirtualNodePoolDetails{}},
		},
		{
			model: oke.Addon{}, prepare: checks(prepareAddon),
			create: forms{oke.InstallAddonDetails{}}, update: forms{oke.UpdateAddonDetails{}},
		},
	}
}

// completeCluster adds a cluster's endpoint, and the add-ons that it cannot run without.
func completeCluster(w *write, cluster *oke.Cluster) {
	cluster.Metadata = &oke.ClusterMetadata{TimeCreated: createdAt(w.object.seq)}
	if cluster.EndpointConfig != nil && cluster.EndpointConfig.SubnetId != nil {
		subnet := linked[core.Subnet](w, cluster.EndpointConfig.SubnetId)
		vnic := w.addVNIC(subnet, &core.Vnic{DisplayName: new("oke-" + *cluster.Name)})
		cluster.Endpoints = &oke.ClusterEndpoints{PrivateEndpoint: new(*vnic.PrivateIp + ":6443")}
	}
	network := "Flannel"
	for _, option := range cluster.ClusterPodNetworkOptions {
		if _, native := option.(oke.OciVcnIpNativeClusterPodNetworkOptionDetails); native {
			network = "OciVcnIpNative"
		}
	}
	for _, name := range []string{"CoreDNS", "KubeProxy", network} {
		AddUnder(w.Console, cluster, &oke.Addon{Name: &name, CurrentInstalledVersion: cluster.KubernetesVersion})
	}
}

func endpointVNIC(w *write, cluster *Object) []*Object {
	fields := treeOf(cluster.Model)
	ip, _, _ := strings.Cut(fields.text("endpoints.privateEndpoint"), ":")
	return w.live(kindFor[core.Vnic](w.sim), nil, map[string]string{
		"subnetId": fields.text("endpointConfig.subnetId"), "privateIp": ip,
	})
}

func workers(w *write, pool *Object) (found []*Object) {
	for _, node := range pool.Model.(*oke.NodePool).Nodes {
		if worker := w.byID(*node.Id); worker != nil {
			found = append(found, worker)
		}
	}
	return found
}

func inheritVersion(w *write) error {
	version := field(w.model, "kubernetesVersion")
	if text(version) == "" {
		setText(version, w.byID(text(field(w.model, "clusterId"))).Fields["kubernetesVersion"])
	}
	return nil
}

// prepareNodePool fills in the older fields, which repeat the placement and the source.
func prepareNodePool(w *write, pool *oke.NodePool) error {
	if pool.NodeConfigDetails == nil && len(pool.SubnetIds) > 0 {
		// The old form has nothing else.
		return inheritVersion(w)
	}
	source, ok := pool.NodeSourceDetails.(oke.NodeSourceViaImageDetails)
	if !ok || pool.NodeConfigDetails == nil || len(pool.NodeConfigDetails.PlacementConfigs) == 0 {
		return notSimulated("a node pool without nodeSourceDetails and nodeConfigDetails")
	}
	pool.NodeImageId = source.ImageId
	if image := linked[core.Image](w, source.ImageId); image != nil {
		pool.NodeImageName = image.DisplayName
	}
	pool.NodeSource = oke.NodeSourceViaImageOption{ImageId: source.ImageId, SourceName: pool.NodeImageName}
	pool.SubnetIds = nil
	for _, placement := range pool.NodeConfigDetails.PlacementConfigs {
		pool.SubnetIds = append(pool.SubnetIds, *placement.SubnetId)
	}
	pool.QuantityPerSubnet = new(*pool.NodeConfigDetails.Size / len(pool.SubnetIds))
	return inheritVersion(w)
}

func resizeNodePool(w *write, pool *oke.NodePool) {
	config := pool.NodeConfigDetails
	if config == nil {
		// The nodes of a pool in the old form are not simulated.
		return
	}
	kept := min(*config.Size, len(pool.Nodes))
	for _, extra := range pool.Nodes[kept:] {
		w.remove(w.byID(*extra.Id))
	}
	pool.Nodes = pool.Nodes[:kept]
	for n := kept; n < *config.Size; n++ {
		placement := config.PlacementConfigs[n%len(config.PlacementConfigs)]
		worker := w.launchFor(Server{
			Name: fmt.Sprintf("oke-%s-%d", *pool.Name, n), Subnet: linked[core.Subnet](w, placement.SubnetId),
			Shape: *pool.NodeShape,
			Instance: core.Instance{
				FreeformTags: maps.Clone(config.FreeformTags),
				SystemTags: Tags("orcl-containerengine",
					"Cluster", *pool.ClusterId, "NodePool", *pool.Id, "NodeType", "managed"),
			},
		}, placement.AvailabilityDomain)
		pool.Nodes = append(pool.Nodes, oke.Node{
			Id: worker.Id, Name: worker.DisplayName, NodePoolId: pool.Id, SubnetId: placement.SubnetId,
			AvailabilityDomain: worker.AvailabilityDomain, KubernetesVersion: pool.KubernetesVersion,
			PrivateIp: w.PrimaryVNIC(worker).PrivateIp, LifecycleState: "ACTIVE",
		})
	}
}

func prepareAddon(w *write, addon *oke.Addon) error {
	if w.parent.Fields["type"] != "ENHANCED_CLUSTER" {
		return invalid("only an enhanced cluster takes add-ons")
	}
	addon.CurrentInstalledVersion = addon.Version
	if addon.Version == nil {
		addon.CurrentInstalledVersion = new(w.parent.Fields["kubernetesVersion"])
	}
	form, installing := w.form.(*oke.InstallAddonDetails)
	if !installing {
		return nil
	}
	addon.Name = form.AddonName
	if w.body["isOverrideExisting"] == true {
		deleteAll(w.Console, Under[oke.Addon](w.Console, w.parent.Model, "name", *addon.Name))
	}
	return nil
}

package ocisim

import (
	"fmt"

	oke "github.com/oracle/oci-go-sdk/v65/containerengine"
	"github.com/oracle/oci-go-sdk/v65/core"
)

const kubernetesVersion = "v1.32.1"

func okeService() Service {
	return Service{
		Host: "containerengine", Base: "/20180222",
		Kinds: []Kind{
			{
				Model: oke.Cluster{}, Path: "/clusters", OCID: "cluster", Summary: oke.ClusterSummary{},
				Search: "ClustersCluster",
			},
			{Model: oke.NodePool{}, Path: "/nodePools", OCID: "nodepool", Summary: oke.NodePoolSummary{}},
			{
				Model: oke.Addon{}, Path: "/clusters/{clusterId}/addons", Key: "name", Gone: Vanishes,
				Summary: oke.AddonSummary{},
			},
			{Model: oke.VirtualNodePool{}, Path: "/virtualNodePools", OCID: "virtualnodepool"},
		},
		Acme: acmeOKE,
	}
}

// CreateCluster creates a Kubernetes cluster with a private endpoint in one
// subnet and its load balancers in another.
func (c Console) CreateCluster(name string, endpoint, loadBalancers *core.Subnet) *oke.Cluster {
	vnic := c.createVNIC(endpoint, &core.Vnic{DisplayName: new("oke-" + name), IsPrimary: new(true)})
	return Add(c, &oke.Cluster{
		Name: &name, VcnId: endpoint.VcnId, KubernetesVersion: new(kubernetesVersion), Type: "ENHANCED_CLUSTER",
		EndpointConfig: &oke.ClusterEndpointConfig{
			SubnetId: endpoint.Id, IsPublicIpEnabled: new(false), NsgIds: []string{},
		},
		Endpoints: &oke.ClusterEndpoints{PrivateEndpoint: new(*vnic.PrivateIp + ":6443")},
		ClusterPodNetworkOptions: []oke.ClusterPodNetworkOptionDetails{
			oke.FlannelOverlayClusterPodNetworkOptionDetails{},
		},
		ImagePolicyConfig: &oke.ImagePolicyConfig{IsPolicyEnabled: new(false)},
		Metadata:          &oke.ClusterMetadata{TimeCreated: vnic.TimeCreated},
		Options: &oke.ClusterCreateOptions{
			ServiceLbSubnetIds: []string{*loadBalancers.Id},
			KubernetesNetworkConfig: &oke.KubernetesNetworkConfig{
				PodsCidr: new("10.244.0.0/16"), ServicesCidr: new("10.96.0.0/16"),
			},
			AddOns: &oke.AddOnOptions{
				IsKubernetesDashboardEnabled: new(false), IsTillerEnabled: new(false),
			},
			AdmissionControllerOptions: &oke.AdmissionControllerOptions{IsPodSecurityPolicyEnabled: new(false)},
		},
	})
}

// CreateNodePool creates a node pool and the worker instances that it owns.
func (c Console) CreateNodePool(cluster *oke.Cluster, name string, subnet *core.Subnet, size int) *oke.NodePool {
	image := c.PlatformImage()
	pool := Add(c, &oke.NodePool{
		Name:              &name,
		ClusterId:         cluster.Id,
		KubernetesVersion: cluster.KubernetesVersion,
		SshPublicKey:      new(SSHKey),
		NodeShape:         new("VM.Standard.E4.Flex"),
		NodeShapeConfig:   &oke.NodeShapeConfig{Ocpus: new(float32(1)), MemoryInGBs: new(float32(16))},
		NodeImageId:       image.Id,
		NodeImageName:     image.DisplayName,
		NodeMetadata:      map[string]string{},
		NodeSource:        oke.NodeSourceViaImageOption{ImageId: image.Id, SourceName: image.DisplayName},
		NodeSourceDetails: oke.NodeSourceViaImageDetails{ImageId: image.Id, BootVolumeSizeInGBs: new(int64(50))},
		InitialNodeLabels: []oke.KeyValue{{Key: new("name"), Value: &name}},
		SubnetIds:         []string{*subnet.Id},
		QuantityPerSubnet: &size,
		NodeEvictionNodePoolSettings: &oke.NodeEvictionNodePoolSettings{
			EvictionGraceDuration: new("PT1H"), IsForceDeleteAfterGraceDuration: new(false),
		},
		NodeConfigDetails: &oke.NodePoolNodeConfigDetails{
			Size: &size, NsgIds: []string{}, IsPvEncryptionInTransitEnabled: new(true),
			FreeformTags: map[string]string{"role": "worker"}, DefinedTags: map[string]map[string]any{},
			NodePoolPodNetworkOptionDetails: oke.FlannelOverlayNodePoolPodNetworkOptionDetails{},
			PlacementConfigs: []oke.NodePoolPlacementConfigDetails{
				{
					AvailabilityDomain: new(c.AD(1)), SubnetId: subnet.Id,
					FaultDomains: []string{"FAULT-DOMAIN-1", "FAULT-DOMAIN-2"},
				},
			},
		},
	})
	for n := range size {
		worker := c.Launch(Server{Name: fmt.Sprintf("oke-%s-%d", name, n), Subnet: subnet, Instance: core.Instance{
			FreeformTags: map[string]string{"role": "worker"},
			SystemTags: Tags("orcl-containerengine",
				"Cluster", *cluster.Id, "NodePool", *pool.Id, "NodeType", "managed"),
		}})
		pool.Nodes = append(pool.Nodes, oke.Node{
			Id: worker.Id, Name: worker.DisplayName, NodePoolId: pool.Id, SubnetId: subnet.Id,
			AvailabilityDomain: worker.AvailabilityDomain, KubernetesVersion: pool.KubernetesVersion,
			PrivateIp: c.PrimaryVNIC(worker).PrivateIp, LifecycleState: "ACTIVE",
		})
	}
	c.Save(pool)
	return pool
}

func acmeOKE(a *AcmeTenancy) {
	c := a.Prod
	cluster := c.CreateCluster("shop", a.AppSubnet, a.WebSubnet)
	pool := c.CreateNodePool(cluster, "general", a.AppSubnet, 2)

	claim := c.CreateVolume("csi-4f1c9a52-7d0e-4b7a-9c55-0e6b1f3d2a10", 1, 50)
	claim.SystemTags = Tags("orcl-containerengine", "Cluster", *cluster.Id)
	c.Save(claim)
	c.AttachVolume(Find[core.Instance](c, *pool.Nodes[0].Id), claim)
	acmeEnhancedOKE(a)
}

// acmeEnhancedOKE adds what only enhanced clusters have.
func acmeEnhancedOKE(a *AcmeTenancy) {
	c := a.Prod
	shop := Find[oke.Cluster](c, "shop")
	for _, name := range []string{"CoreDNS", "KubeProxy", "Flannel"} {
		AddUnder(c, shop, &oke.Addon{Name: &name, CurrentInstalledVersion: new(kubernetesVersion)})
	}
	AddUnder(c, shop, &oke.Addon{
		Name: new("CertManager"), CurrentInstalledVersion: new("v1.17.1"),
		Configurations: []oke.AddonConfiguration{{Key: new("numOfReplicas"), Value: new("2")}},
	})

	// Virtual nodes need a cluster whose pods take their addresses from the VCN.
	jobs := c.CreateCluster("jobs", a.AppSubnet, a.WebSubnet)
	jobs.ClusterPodNetworkOptions = []oke.ClusterPodNetworkOptionDetails{
		oke.OciVcnIpNativeClusterPodNetworkOptionDetails{},
	}
	c.Save(jobs)
	Add(c, &oke.VirtualNodePool{
		DisplayName: new("serverless"), ClusterId: jobs.Id, KubernetesVersion: jobs.KubernetesVersion, Size: new(1),
		NsgIds: []string{},
		PlacementConfigurations: []oke.PlacementConfiguration{
			{AvailabilityDomain: new(c.AD(1)), SubnetId: a.AppSubnet.Id, FaultDomain: []string{"FAULT-DOMAIN-1"}},
		},
		PodConfiguration: &oke.PodConfiguration{
			Shape: new("Pod.Standard.E4.Flex"), SubnetId: a.AppSubnet.Id, NsgIds: []string{*a.WebNSG.Id},
		},
		InitialVirtualNodeLabels: []oke.InitialVirtualNodeLabel{{Key: new("tier"), Value: new("jobs")}},
		Taints:                   []oke.Taint{{Key: new("virtual"), Value: new("true"), Effect: new("NoSchedule")}},
		SystemTags:               map[string]map[string]any{},
	})
}

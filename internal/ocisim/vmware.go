package ocisim

import (
	"fmt"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/ocvp"
)

func vmwareService() Service {
	return Service{
		Host: "ocvps", Base: "/20230701",
		Kinds: []Kind{
			{
				Model: ocvp.Sddc{}, Path: "/sddcs", OCID: "vmwaresddc", Wrapper: "items",
				Summary: ocvp.SddcSummary{}, Search: "VmwareSddc",
			},
			{
				Model: ocvp.Cluster{}, Path: "/clusters", OCID: "vmwarecluster", Wrapper: "items",
				Summary: ocvp.ClusterSummary{}, Need: []string{"compartmentId|sddcId"},
			},
			{
				Model: ocvp.EsxiHost{}, Path: "/esxiHosts", OCID: "vmwareesxihost", Wrapper: "items",
				Summary: ocvp.EsxiHostSummary{}, Need: []string{"compartmentId|sddcId|clusterId|computeInstanceId"},
			},
		},
		Acme: acmeVMware,
	}
}

func acmeVMware(a *AcmeTenancy) {
	c := a.Prod
	subnet := a.Network.CreateSubnet(a.ProdVCN, &core.Subnet{
		DisplayName: new("prod-vmware"), CidrBlock: new("10.1.32.0/24"), ProhibitPublicIpOnVnic: new(true),
	})
	vlan := func(name string) *string {
		n := c.next("vmware vlan")
		return Add(a.Network, &core.Vlan{
			VcnId: a.ProdVCN.Id, DisplayName: new("vmware-" + name),
			CidrBlock: new(fmt.Sprintf("10.1.%d.0/24", 32+n)), VlanTag: new(200 + n),
			RouteTableId: subnet.RouteTableId, NsgIds: []string{},
		}).Id
	}
	network := &ocvp.NetworkConfiguration{
		ProvisioningSubnetId: subnet.Id, VsphereVlanId: vlan("vsphere"), VmotionVlanId: vlan("vmotion"),
		VsanVlanId:    vlan("vsan"),
		NsxVTepVlanId: vlan("nsx-vtep"), NsxEdgeVTepVlanId: vlan("edge-vtep"),
		NsxEdgeUplink1VlanId: vlan("uplink-1"), NsxEdgeUplink2VlanId: vlan("uplink-2"),
	}
	appliance := func(name, address string) *string {
		return Add(a.Network, &core.PrivateIp{
			DisplayName: &name, IpAddress: &address, VlanId: network.VsphereVlanId, IsPrimary: new(false),
		}).Id
	}
	management := ocvp.InitialClusterConfiguration{
		DisplayName: new("management"), VsphereType: "MANAGEMENT", ComputeAvailabilityDomain: new(c.AD(1)),
		EsxiHostsCount: new(3), NetworkConfiguration: network,
		InstanceDisplayNamePrefix: new("mgmt"), InitialCommitment: "MONTH", WorkloadNetworkCidr: new("172.16.0.0/24"),
		InitialHostShapeName: new("BM.DenseIO.E4.128"), InitialHostOcpuCount: new(float32(32)),
		IsShieldedInstanceEnabled: new(false),
	}
	sddc := Add(c, &ocvp.Sddc{
		DisplayName: new("datacentre"), VmwareSoftwareVersion: new("8.0 update 3"),
		EsxiSoftwareVersion: new("esxi8u3-24280767-1"), SshAuthorizedKeys: new(SSHKey),
		HcxMode: "DISABLED", IsSingleHostSddc: new(false), ClustersCount: new(2),
		SystemTags:  map[string]map[string]any{},
		VcenterFqdn: new("vcenter.datacentre.example.com"), VcenterPrivateIpId: appliance("vcenter", "10.1.33.2"),
		NsxManagerFqdn: new("nsx.datacentre.example.com"), NsxManagerPrivateIpId: appliance("nsx-manager", "10.1.33.3"),
		InitialConfiguration: &ocvp.InitialConfiguration{
			InitialClusterConfigurations: []ocvp.InitialClusterConfiguration{management},
		},
	})
	c.createVMwareCluster(sddc, subnet, management)
	workload := management
	workload.DisplayName = new("workload")
	workload.VsphereType = "WORKLOAD"
	workload.InstanceDisplayNamePrefix = new("work")
	workload.WorkloadNetworkCidr = new("172.16.1.0/24")
	c.createVMwareCluster(sddc, subnet, workload)
}

// createVMwareCluster adds a cluster with the ESXi hosts and servers that it owns.
func (c Console) createVMwareCluster(sddc *ocvp.Sddc, subnet *core.Subnet, form ocvp.InitialClusterConfiguration) {
	cluster := Add(c, &ocvp.Cluster{
		SddcId: sddc.Id, VmwareSoftwareVersion: sddc.VmwareSoftwareVersion,
		EsxiSoftwareVersion: sddc.EsxiSoftwareVersion, DisplayName: form.DisplayName,
		VsphereType: form.VsphereType, ComputeAvailabilityDomain: form.ComputeAvailabilityDomain,
		EsxiHostsCount: form.EsxiHostsCount, NetworkConfiguration: form.NetworkConfiguration,
		InstanceDisplayNamePrefix: form.InstanceDisplayNamePrefix, InitialCommitment: form.InitialCommitment,
		WorkloadNetworkCidr: form.WorkloadNetworkCidr, InitialHostShapeName: form.InitialHostShapeName,
		InitialHostOcpuCount: form.InitialHostOcpuCount, IsShieldedInstanceEnabled: form.IsShieldedInstanceEnabled,
		SystemTags: map[string]map[string]any{},
	})
	for n := range *form.EsxiHostsCount {
		server := c.Launch(Server{
			Name: fmt.Sprintf("%s-%d", *form.InstanceDisplayNamePrefix, n+1), Subnet: subnet,
			Shape: *form.InitialHostShapeName, OCPUs: 32,
		})
		Add(c, &ocvp.EsxiHost{
			DisplayName: server.DisplayName, SddcId: sddc.Id, ClusterId: cluster.Id, ComputeInstanceId: server.Id,
			HostShapeName:             server.Shape,
			ComputeAvailabilityDomain: server.AvailabilityDomain, VmwareSoftwareVersion: sddc.VmwareSoftwareVersion,
			CurrentCommitment: form.InitialCommitment, NextCommitment: form.InitialCommitment,
		})
	}
}

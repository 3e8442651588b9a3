package ocisim

import (
	"cmp"
	"fmt"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/ocvp"
)

func vmwareWrites() []writable {
	clusters := pointingAt(ocvp.Cluster{}, "sddcId")
	hosts := pointingAt(ocvp.EsxiHost{}, "clusterId")
	return []writable{
		{
			model: ocvp.Sddc{}, created: does(completeSDDC), followers: []related{clusters},
			create: forms{ocvp.CreateSddcDetails{}}, update: forms{ocvp.UpdateSddcDetails{}},
			parts: []related{clusters, namedBy("vcenterPrivateIpId", "nsxManagerPrivateIpId")},
		},
		{
			model: ocvp.Cluster{}, prepare: checks(prepareVMwareCluster), created: does(addESXiHosts),
			create: forms{ocvp.CreateClusterDetails{}}, update: forms{ocvp.UpdateClusterDetails{}},
			// With each update of an SDDC, the provider sends its first cluster only a part of this.
			partial: "networkConfiguration",
			deleted: does(countClusters), followers: []related{hosts},
			parts: []related{hosts, hosts.then(namedBy("computeInstanceId"))},
		},
	}
}

// completeSDDC adds an SDDC's first clusters, and the addresses of its appliances.
func completeSDDC(w *write, sddc *ocvp.Sddc) {
	initial := sddc.InitialConfiguration.InitialClusterConfigurations
	for _, configuration := range initial {
		form := convert[ocvp.CreateClusterDetails](configuration)
		form.SddcId = sddc.Id
		cluster := w.also(ocvp.Cluster{}, form).model.(*ocvp.Cluster)
		cluster.VsphereType = configuration.VsphereType
		w.Save(cluster)
	}
	vlan := linked[core.Vlan](w, initial[0].NetworkConfiguration.VsphereVlanId)
	if vlan == nil {
		return
	}
	appliance := func(name string, n int) *string {
		return Add(w.Beside(vlan), &core.PrivateIp{
			DisplayName: &name, IpAddress: new(address(*vlan.CidrBlock, n)), VlanId: vlan.Id, IsPrimary: new(false),
		}).Id
	}
	sddc.VcenterFqdn = new("vcenter." + *sddc.DisplayName + ".example.com")
	sddc.VcenterPrivateIpId = appliance("vcenter", 2)
	sddc.NsxManagerFqdn = new("nsx." + *sddc.DisplayName + ".example.com")
	sddc.NsxManagerPrivateIpId = appliance("nsx-manager", 3)
}

func prepareVMwareCluster(w *write, cluster *ocvp.Cluster) error {
	sddc := linked[ocvp.Sddc](w, cluster.SddcId)
	if sddc == nil {
		return absent("sddcId leads to no SDDC")
	}
	w.beside(sddc.Id)
	cluster.VsphereType = cmp.Or(cluster.VsphereType, "WORKLOAD")
	cluster.VmwareSoftwareVersion = cmp.Or(cluster.VmwareSoftwareVersion, sddc.VmwareSoftwareVersion)
	cluster.EsxiSoftwareVersion = cmp.Or(cluster.EsxiSoftwareVersion, sddc.EsxiSoftwareVersion)
	cluster.InstanceDisplayNamePrefix = cmp.Or(cluster.InstanceDisplayNamePrefix, cluster.DisplayName)
	cluster.InitialHostShapeName = cmp.Or(cluster.InitialHostShapeName, new("BM.DenseIO2.52"))
	cluster.InitialHostOcpuCount = cmp.Or(cluster.InitialHostOcpuCount, new(float32(52)))
	return nil
}

// addESXiHosts adds a cluster's ESXi hosts, and the servers that they run on.
func addESXiHosts(w *write, cluster *ocvp.Cluster) {
	subnet := linked[core.Subnet](w, cluster.NetworkConfiguration.ProvisioningSubnetId)
	for n := 1; n <= *cluster.EsxiHostsCount; n++ {
		server := w.launchFor(Server{
			Name: fmt.Sprintf("%s-%d", *cluster.InstanceDisplayNamePrefix, n), Subnet: subnet,
			Shape: *cluster.InitialHostShapeName, OCPUs: *cluster.InitialHostOcpuCount,
		}, cluster.ComputeAvailabilityDomain)
		Add(w.Console, &ocvp.EsxiHost{
			DisplayName: server.DisplayName, SddcId: cluster.SddcId, ClusterId: cluster.Id,
			ComputeInstanceId: server.Id, HostShapeName: server.Shape,
			ComputeAvailabilityDomain: server.AvailabilityDomain, VmwareSoftwareVersion: cluster.VmwareSoftwareVersion,
			CurrentCommitment: cluster.InitialCommitment, NextCommitment: cluster.InitialCommitment,
		})
	}
	countClusters(w, cluster)
}

func countClusters(w *write, cluster *ocvp.Cluster) {
	sddc := linked[ocvp.Sddc](w, cluster.SddcId)
	sddc.ClustersCount = new(len(Where[ocvp.Cluster](w.Console, "sddcId", *sddc.Id)))
	w.Save(sddc)
}

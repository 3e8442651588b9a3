package catalog

import (
	"slices"

	"github.com/oracle/oci-go-sdk/v65/autoscaling"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/model"
)

// autoscaledFact is the key of Object.Facts for a pool whose size an autoscaler sets.
const autoscaledFact = "autoscaled"

// fleetTypes are what servers run on, and what launches them.
func fleetTypes(l *shared) []*Type {
	type sdk = core.ComputeManagementClient
	pools := core.NewComputeManagementClientWithConfigurationProvider
	compute := core.NewComputeClientWithConfigurationProvider
	getPool := call(pools, sdk.GetInstancePool, "InstancePoolId={id}")
	// Only a pool's hook asks for this list, so a tenancy without pools never calls it.
	autoscalers := inCompartments(call(autoscaling.NewAutoScalingClientWithConfigurationProvider,
		autoscaling.AutoScalingClient.ListAutoScalingConfigurations)).everywhere()
	configurations := inCompartments(call(pools, sdk.ListInstanceConfigurations)).
		get(call(pools, sdk.GetInstanceConfiguration, "InstanceConfigurationId={id}"))
	// OCI does not delete a configuration while a pool has it.
	l.instancePools.ifAny(configurations, nil)

	return []*Type{{
		Name: "oci_core_dedicated_vm_host",
		List: inCompartments(call(compute, core.ComputeClient.ListDedicatedVmHosts)).
			get(call(compute, core.ComputeClient.GetDedicatedVmHost, "DedicatedVmHostId={id}")),
		Volatile: []string{"remainingOcpus", "remainingMemoryInGBs", "remainingLocalVolumeInGBs", "capacityBins"},
	}, {
		Name: "oci_core_instance_configuration",
		List: configurations,
		AlsoRead: func(s Scan, o *Object) []any {
			nameImage(s, o.Text("instanceDetails.launchDetails.sourceDetails.imageId"))
			return nil
		},
		Adjust: adjustConfiguration,
	}, {
		Name: "oci_core_instance_pool",
		List: l.instancePools,
		AlsoRead: func(s Scan, o *Object) []any {
			s.Want(autoscalers, o.Compartment)
			isEnabled := func(autoscaler *Item) bool { return autoscaler.Doc["isEnabled"] != false }
			o.Facts[autoscaledFact] = slices.ContainsFunc(s.Where(autoscalers, "resource.id", o.ID), isEnabled)
			return []any{s.Get(getPool, o.Item), o.Facts[autoscaledFact]}
		},
		Volatile: []string{"currentSize", "lifecycleState"},
		Drop:     []string{"state"},
		ByName: map[string]string{
			"load_balancers.backend_set_name": "loadBalancers/{load_balancer_id}/backendSets/{}",
		},
		Adjust: adjustPool,
	}}
}

func adjustPool(d *Draft) {
	if d.Object.Facts[autoscaledFact] == true {
		d.IgnoreChanges(model.P("size"), "autoscaling owns it")
	}
	// The API takes one of the two ways to name the subnet.
	for i, placement := range model.List(d.Config, "placement_configurations") {
		if model.Get(placement, "primary_vnic_subnets") != nil {
			d.Config = model.Path{"placement_configurations", i, "primary_subnet_id"}.Set(d.Config, nil)
		}
	}
}

func adjustConfiguration(d *Draft) {
	// A configuration taken from a server holds that server's automatic tags. Here
	// they are plain data, and leaving them out would replace the configuration.
	model.Walk(d.State, func(at model.Path, leaf any) {
		if len(at) > 2 && at[len(at)-2] == "defined_tags" {
			d.Config = at.Set(d.Config, leaf)
		}
	})
}

// marketplaceTypes record that someone accepted an image's terms. A server that
// runs the image needs none of them in its code.
func marketplaceTypes() []*Type {
	const (
		noImport  = "the provider cannot import it"
		signature = "it needs a signature that OCI never returns, so an imported one would be replaced"
	)
	return []*Type{
		{Name: "oci_core_app_catalog_listing_resource_version_agreement", Unsupported: noImport},
		{Name: "oci_core_app_catalog_subscription", Unsupported: signature},
		{Name: "oci_marketplace_accepted_agreement", Unsupported: signature},
		{Name: "oci_marketplace_listing_package_agreement", Unsupported: noImport},
	}
}

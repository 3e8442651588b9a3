package ocisim

import (
	"fmt"

	"github.com/oracle/oci-go-sdk/v65/core"
)

func summarizePool(model any) any {
	p := model.(*core.InstancePool)
	summary := core.InstancePoolSummary{
		Id: p.Id, CompartmentId: p.CompartmentId, InstanceConfigurationId: p.InstanceConfigurationId, DisplayName: p.DisplayName,
		LifecycleState: core.InstancePoolSummaryLifecycleStateEnum(p.LifecycleState), Size: p.Size, TimeCreated: p.TimeCreated,
		DefinedTags: p.DefinedTags, FreeformTags: p.FreeformTags,
	}
	for _, placement := range p.PlacementConfigurations {
		summary.AvailabilityDomains = append(summary.AvailabilityDomains, *placement.AvailabilityDomain)
	}
	return summary
}

// createPool adds an instance configuration, a pool and the members that the pool owns.
func (c Console) createPool(name string, subnet *core.Subnet, size int) {
	configuration := Add(c, &core.InstanceConfiguration{DisplayName: &name, InstanceDetails: core.ComputeInstanceDetails{
		LaunchDetails: &core.InstanceConfigurationLaunchInstanceDetails{
			CompartmentId: &c.compartment, Shape: new("VM.Standard.E4.Flex"),
			ShapeConfig:       &core.InstanceConfigurationLaunchInstanceShapeConfigDetails{Ocpus: new(float32(1)), MemoryInGBs: new(float32(16))},
			SourceDetails:     core.InstanceConfigurationInstanceSourceViaImageDetails{ImageId: c.PlatformImage().Id},
			CreateVnicDetails: &core.InstanceConfigurationCreateVnicDetails{SubnetId: subnet.Id, AssignPublicIp: new(false), AssignPrivateDnsRecord: new(true)},
		},
	}})
	pool := Add(c, &core.InstancePool{
		DisplayName: &name, InstanceConfigurationId: configuration.Id, Size: &size,
		PlacementConfigurations: []core.InstancePoolPlacementConfiguration{{AvailabilityDomain: new(c.AD(1)), PrimarySubnetId: subnet.Id}},
	})
	for n := range size {
		member := c.Launch(Server{Name: fmt.Sprintf("inst-%d-%s", n, name), Subnet: subnet, Instance: core.Instance{
			InstanceConfigurationId: configuration.Id,
			FreeformTags:            map[string]string{"oci:compute:instancepool": *pool.Id, "oci:compute:instanceconfiguration": *configuration.Id},
		}})
		AddUnder(c, pool, &core.InstanceSummary{
			Id: member.Id, DisplayName: member.DisplayName, InstanceConfigurationId: configuration.Id,
			Region: member.Region, Shape: member.Shape, State: new("Running"),
		})
	}
}

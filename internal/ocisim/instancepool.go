package ocisim

import (
	"fmt"

	"github.com/oracle/oci-go-sdk/v65/autoscaling"
	"github.com/oracle/oci-go-sdk/v65/core"
)

func autoscalingService() Service {
	return Service{
		Host: "autoscaling", Base: "/20181001",
		Kinds: []Kind{{
			Model: autoscaling.AutoScalingConfiguration{}, Path: "/autoScalingConfigurations",
			OCID:    "autoscalingconfiguration",
			Summary: autoscaling.AutoScalingConfigurationSummary{}, Search: "AutoScalingConfiguration",
		}},
		Acme: func(a *AcmeTenancy) { a.Prod.Autoscale(Find[core.InstancePool](a.Prod, "batch")) },
	}
}

// Autoscale hands a pool's size to a schedule.
func (c Console) Autoscale(pool *core.InstancePool) *autoscaling.AutoScalingConfiguration {
	return Add(c.Beside(pool), &autoscaling.AutoScalingConfiguration{
		DisplayName: pool.DisplayName, IsEnabled: new(true), CoolDownInSeconds: new(300),
		Resource: autoscaling.InstancePoolResource{Id: pool.Id},
		Policies: []autoscaling.AutoScalingPolicy{autoscaling.ScheduledPolicy{
			Id: new(c.OCID("autoscalingpolicy")), DisplayName: new("nightly"), IsEnabled: new(true),
			TimeCreated:       pool.TimeCreated,
			Capacity:          &autoscaling.Capacity{Initial: new(4)},
			ExecutionSchedule: autoscaling.CronExecutionSchedule{Expression: new("0 0 1 ? * * *"), Timezone: "UTC"},
		}},
	})
}

func dedicatedHostService() Service {
	s := coreService(Kind{
		Model: core.DedicatedVmHost{}, Path: "/dedicatedVmHosts", OCID: "dedicatedvmhost", Live: "ACTIVE",
		Gone:    "DELETED",
		Summary: core.DedicatedVmHostSummary{}, Search: "DedicatedVmHost",
	})
	s.Acme = func(a *AcmeTenancy) {
		host := Add(a.Prod, &core.DedicatedVmHost{
			DisplayName: new("licensed"), DedicatedVmHostShape: new("DVH.Standard.E4.128"),
			FaultDomain: new("FAULT-DOMAIN-1"), TotalOcpus: new(float32(124)), RemainingOcpus: new(float32(123)),
			TotalMemoryInGBs: new(float32(1912)), RemainingMemoryInGBs: new(float32(1896)),
		})
		a.Prod.Launch(Server{Name: "erp", Subnet: a.AppSubnet, Instance: core.Instance{DedicatedVmHostId: host.Id}})
	}
	return s
}

func summarizePool(model any) any {
	p := model.(*core.InstancePool)
	summary := core.InstancePoolSummary{
		Id: p.Id, CompartmentId: p.CompartmentId, InstanceConfigurationId: p.InstanceConfigurationId,
		DisplayName:    p.DisplayName,
		LifecycleState: core.InstancePoolSummaryLifecycleStateEnum(p.LifecycleState), Size: p.Size,
		TimeCreated: p.TimeCreated,
		DefinedTags: p.DefinedTags, FreeformTags: p.FreeformTags,
	}
	for _, placement := range p.PlacementConfigurations {
		summary.AvailabilityDomains = append(summary.AvailabilityDomains, *placement.AvailabilityDomain)
	}
	return summary
}

// createPool adds an instance configuration, a pool and the members that the pool owns.
func (c Console) createPool(name string, subnet *core.Subnet, size int) {
	configuration := Add(c,
		&core.InstanceConfiguration{DisplayName: &name, InstanceDetails: core.ComputeInstanceDetails{
			LaunchDetails: &core.InstanceConfigurationLaunchInstanceDetails{
				CompartmentId: &c.compartment, Shape: new("VM.Standard.E4.Flex"),
				Metadata:    map[string]string{"ssh_authorized_keys": SSHKey, "user_data": UserData()},
				DefinedTags: Tags("Oracle-Tags", "CreatedBy", "default/ops@example.com"),
				ShapeConfig: &core.InstanceConfigurationLaunchInstanceShapeConfigDetails{
					Ocpus: new(float32(1)), MemoryInGBs: new(float32(16)),
				},
				SourceDetails: core.InstanceConfigurationInstanceSourceViaImageDetails{ImageId: c.PlatformImage().Id},
				CreateVnicDetails: &core.InstanceConfigurationCreateVnicDetails{
					SubnetId: subnet.Id, AssignPublicIp: new(false), AssignPrivateDnsRecord: new(true),
				},
			},
		}})
	pool := Add(c, &core.InstancePool{
		DisplayName: &name, InstanceConfigurationId: configuration.Id, Size: &size,
		PlacementConfigurations: []core.InstancePoolPlacementConfiguration{
			{AvailabilityDomain: new(c.AD(1)), PrimarySubnetId: subnet.Id},
		},
	})
	for n := range size {
		member := c.Launch(Server{Name: fmt.Sprintf("inst-%d-%s", n, name), Subnet: subnet, Instance: core.Instance{
			InstanceConfigurationId: configuration.Id,
			FreeformTags: map[string]string{
				"oci:compute:instancepool": *pool.Id, "oci:compute:instanceconfiguration": *configuration.Id,
			},
		}})
		AddUnder(c, pool, &core.InstanceSummary{
			Id: member.Id, DisplayName: member.DisplayName, InstanceConfigurationId: configuration.Id,
			Region: member.Region, Shape: member.Shape, State: new("Running"),
		})
	}
}

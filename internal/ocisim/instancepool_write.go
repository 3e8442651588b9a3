package ocisim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/oracle/oci-go-sdk/v65/autoscaling"
	"github.com/oracle/oci-go-sdk/v65/core"
	lb "github.com/oracle/oci-go-sdk/v65/loadbalancer"
)

func instancePoolWrites() []writable {
	return []writable{
		{
			model: core.InstanceConfiguration{}, held: true, loose: true,
			create: forms{core.CreateInstanceConfigurationDetails{}},
			update: forms{core.UpdateInstanceConfigurationDetails{}},
		},
		{
			model: core.InstancePool{}, prepare: checks(preparePool), created: does(resizePool),
			updated: does(resizePool), create: forms{core.CreateInstancePoolDetails{}},
			update:  forms{core.UpdateInstancePoolDetails{}},
			deleted: does(func(w *write, pool *core.InstancePool) { w.setBackends(pool.LoadBalancers, nil) }),
			more: []operation{
				action("AttachLoadBalancer", "attachLoadBalancer", attachBalancer),
				action("DetachLoadBalancer", "detachLoadBalancer", detachBalancer),
				setter("StartInstancePool", "start", stateField, "RUNNING"),
				setter("StopInstancePool", "stop", stateField, "STOPPED"),
			},
		},
		{model: core.InstanceSummary{}, parts: []related{namedBy("id")}},
		{
			model: autoscaling.AutoScalingConfiguration{}, created: does(assignPolicyIDs),
			create:   forms{autoscaling.CreateAutoScalingConfigurationDetails{}},
			update:   forms{autoscaling.UpdateAutoScalingConfigurationDetails{}},
			defaults: autoscaling.AutoScalingConfiguration{IsEnabled: new(true), CoolDownInSeconds: new(300)},
		},
	}
}

func assignPolicyIDs(w *write, configuration *autoscaling.AutoScalingConfiguration) {
	fields := treeOf(configuration)
	for _, policy := range fields["policies"].([]any) {
		policy.(tree).fillFrom(tree{"id": w.OCID("autoscalingpolicy"), "timeCreated": fields["timeCreated"]})
	}
	*configuration = *convert[autoscaling.AutoScalingConfiguration](fields)
}

func placementSubnet(w *write, placement core.InstancePoolPlacementConfiguration) *core.Subnet {
	if placement.PrimaryVnicSubnets != nil {
		return linked[core.Subnet](w, placement.PrimaryVnicSubnets.SubnetId)
	}
	return linked[core.Subnet](w, placement.PrimarySubnetId)
}

func preparePool(w *write, pool *core.InstancePool) error {
	if len(pool.PlacementConfigurations) == 0 || placementSubnet(w, pool.PlacementConfigurations[0]) == nil {
		return missing("a placement with a subnet")
	}
	for i := range pool.LoadBalancers {
		attachment := &pool.LoadBalancers[i]
		if attachment.LifecycleState == "DETACHED" {
			continue
		}
		attachment.LifecycleState = "ATTACHED"
		balancer := linked[lb.LoadBalancer](w, attachment.LoadBalancerId)
		if balancer == nil {
			return notSimulated("a pool behind a network load balancer")
		}
		if _, ok := balancer.BackendSets[*attachment.BackendSetName]; !ok {
			return absent("the load balancer has no backend set %s", *attachment.BackendSetName)
		}
	}
	return nil
}

// launchFor starts a server that a service owns.
func (w *write) launchFor(server Server, domain *string) *core.Instance {
	server.AD = domainNumber(*domain)
	server.VNIC.PrivateIp = w.freeAddress(server.Subnet)
	return w.Launch(server)
}

// resizePool launches or ends members until the pool has its size, and tells its load balancers.
func resizePool(w *write, pool *core.InstancePool) {
	members := Under[core.InstanceSummary](w.Console, pool)
	for _, extra := range members[min(*pool.Size, len(members)):] {
		w.remove(w.objectOf(extra))
	}
	for n := len(members); n < *pool.Size; n++ {
		launchMember(w, pool, n)
	}
	for i := range pool.LoadBalancers {
		attachment := &pool.LoadBalancers[i]
		attachment.InstancePoolId = pool.Id
		attachment.Id = cmp.Or(attachment.Id, new(w.OCID("loadbalancerattachment")))
	}
	w.setBackends(pool.LoadBalancers, Under[core.InstanceSummary](w.Console, pool))
}

func launchMember(w *write, pool *core.InstancePool, n int) {
	placement := pool.PlacementConfigurations[n%len(pool.PlacementConfigurations)]
	template := treeOf(linked[core.InstanceConfiguration](w, pool.InstanceConfigurationId))
	member := w.launchFor(Server{
		Name: fmt.Sprintf("inst-%d-%s", n, *pool.DisplayName), Subnet: placementSubnet(w, placement),
		Shape: template.text("instanceDetails.launchDetails.shape"),
		Instance: core.Instance{InstanceConfigurationId: pool.InstanceConfigurationId, FreeformTags: map[string]string{
			"oci:compute:instancepool": *pool.Id, "oci:compute:instanceconfiguration": *pool.InstanceConfigurationId,
		}},
	}, placement.AvailabilityDomain)
	AddUnder(w.Console, pool, &core.InstanceSummary{
		Id: member.Id, DisplayName: member.DisplayName, InstanceConfigurationId: pool.InstanceConfigurationId,
		AvailabilityDomain: member.AvailabilityDomain, Region: member.Region, Shape: member.Shape,
		State: new("Running"),
	})
}

// setBackends makes a pool's members the backends of the sets that it is attached to.
func (w *write) setBackends(attachments []core.InstancePoolLoadBalancerAttachment, members []*core.InstanceSummary) {
	for _, member := range members {
		member.LoadBalancerBackends = nil
	}
	for _, attachment := range attachments {
		balancer := linked[lb.LoadBalancer](w, attachment.LoadBalancerId)
		if balancer == nil || attachment.LifecycleState == "DETACHED" {
			continue
		}
		set := balancer.BackendSets[*attachment.BackendSetName]
		set.Backends = []lb.Backend{}
		for _, member := range members {
			backend := BackendSet("", *attachment.Port, w.addressOf(*member.Id)).Backends[0]
			set.Backends = append(set.Backends, backend)
			entry := core.InstancePoolInstanceLoadBalancerBackend{
				LoadBalancerId: balancer.Id, BackendSetName: set.Name, BackendName: backend.Name,
				BackendHealthStatus: "OK",
			}
			member.LoadBalancerBackends = append(member.LoadBalancerBackends, entry)
		}
		if set.Name != nil {
			balancer.BackendSets[*set.Name] = set
			w.Save(balancer)
		}
	}
	for _, member := range members {
		w.Save(member)
	}
}

func attachBalancer(w *write, pool *core.InstancePool, _ *core.AttachLoadBalancerDetails) error {
	attachments, _ := treeOf(pool)["loadBalancers"].([]any)
	attachments = slices.DeleteFunc(attachments, func(a any) bool { return a.(tree)[stateField] == "DETACHED" })
	return w.change(tree{"loadBalancers": append(attachments, w.body)})
}

func detachBalancer(w *write, pool *core.InstancePool, from *core.DetachLoadBalancerDetails) error {
	at := slices.IndexFunc(pool.LoadBalancers, func(a core.InstancePoolLoadBalancerAttachment) bool {
		return *a.LoadBalancerId == *from.LoadBalancerId && *a.BackendSetName == *from.BackendSetName
	})
	if at < 0 {
		return absent("the pool is not attached to the backend set %s", *from.BackendSetName)
	}
	w.setBackends(pool.LoadBalancers[at:at+1], nil)
	// The provider waits to see it in this state.
	pool.LoadBalancers[at].LifecycleState = "DETACHED"
	return w.change(nil)
}

package ocisim

import (
	"github.com/oracle/oci-go-sdk/v65/core"
	nlb "github.com/oracle/oci-go-sdk/v65/networkloadbalancer"
)

func networkLoadBalancerService() Service {
	const one = "/networkLoadBalancers/{id}"
	type balancer = nlb.NetworkLoadBalancer
	return Service{
		Host: "network-load-balancer-api", Base: "/20200501",
		Kinds: []Kind{
			{
				Model: balancer{}, Path: "/networkLoadBalancers", OCID: "networkloadbalancer", Wrapper: "items",
				Search: "NetworkLoadBalancer",
			},
		},
		Routes: []Route{
			partRoute[balancer]("GetBackendSet", one+"/backendSets"),
			partRoute[balancer]("GetListener", one+"/listeners"),
			partRoute[balancer]("GetBackend", one+"/backendSets/{set}/backends"),
		},
		Acme: acmeNetworkLoadBalancer,
	}
}

func acmeNetworkLoadBalancer(a *AcmeTenancy) {
	c := a.Network
	ip := a.Network.reserveFor("gateway", a.PublicSubnet)
	backend := func(name, address string, port int, target *string) nlb.Backend {
		return nlb.Backend{
			Name: &name, IpAddress: &address, Port: &port, TargetId: target, Weight: new(1), IsDrain: new(false),
			IsBackup: new(false), IsOffline: new(false),
		}
	}
	set := func(name string, check nlb.HealthChecker, backends ...nlb.Backend) nlb.BackendSet {
		check.Port = new(0)
		check.Retries = new(3)
		check.TimeoutInMillis = new(3000)
		check.IntervalInMillis = new(10000)
		return nlb.BackendSet{
			Name: &name, Policy: "FIVE_TUPLE", IpVersion: "IPV4", HealthChecker: &check, Backends: backends,
			IsPreserveSource: new(backends[0].TargetId != nil), IsFailOpen: new(false),
			IsInstantFailoverEnabled: new(false),
		}
	}
	jump := Find[core.Instance](c, "jump-host")
	Add(c, &nlb.NetworkLoadBalancer{
		DisplayName: new("gateway"), SubnetId: a.PublicSubnet.Id, NlbIpVersion: "IPV4",
		NetworkSecurityGroupIds: []string{}, IsPrivate: new(false),
		IsPreserveSourceDestination: new(false), IsSymmetricHashEnabled: new(false),
		SystemTags: map[string]map[string]any{}, SecurityAttributes: map[string]map[string]any{},
		IpAddresses: []nlb.IpAddress{
			{IpAddress: ip.IpAddress, IsPublic: new(true), IpVersion: "IPV4", ReservedIp: &nlb.ReservedIp{Id: ip.Id}},
			{IpAddress: Find[core.PrivateIp](c, *ip.PrivateIpId).IpAddress, IsPublic: new(false), IpVersion: "IPV4"},
		},
		BackendSets: byName(
			set("ssh", nlb.HealthChecker{Protocol: "TCP"},
				backend(*jump.Id+":22", c.addressOf("jump-host"), 22, jump.Id)),
			set("dns", nlb.HealthChecker{Protocol: "DNS", Dns: &nlb.DnsHealthCheckerDetails{
				DomainName: new("acme.internal"), TransportProtocol: "UDP", QueryClass: "IN", QueryType: "A",
				Rcodes: []nlb.DnsHealthCheckRCodesEnum{"NOERROR"},
			}}, backend("10.0.0.53:53", "10.0.0.53", 53, nil), backend("second", "10.0.0.54", 53, nil)),
		),
		Listeners: byName(
			nlb.Listener{
				Name: new("ssh"), DefaultBackendSetName: new("ssh"), Port: new(22), Protocol: "TCP",
				IpVersion: "IPV4", IsPpv2Enabled: new(false), TcpIdleTimeout: new(360),
			},
			nlb.Listener{
				Name: new("dns"), DefaultBackendSetName: new("dns"), Port: new(53), Protocol: "TCP_AND_UDP",
				IpVersion: "IPV4", IsPpv2Enabled: new(false),
			},
		),
	})
}

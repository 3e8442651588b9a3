package ocisim

import "github.com/oracle/oci-go-sdk/v65/healthchecks"

// Every region lists all monitors, and Search shows none.
func healthCheckService() Service {
	return Service{
		Host: "healthchecks", Base: "/20180501", Gone: Vanishes,
		Kinds: []Kind{
			{
				Model: healthchecks.HttpMonitor{}, Path: "/httpMonitors", OCID: "httpmonitor",
				Global: true, Summary: healthchecks.HttpMonitorSummary{},
			},
			{
				Model: healthchecks.PingMonitor{}, Path: "/pingMonitors", OCID: "pingmonitor",
				Global: true, Summary: healthchecks.PingMonitorSummary{},
			},
		},
		Acme: acmeHealthChecks,
	}
}

func acmeHealthChecks(a *AcmeTenancy) {
	c := a.Network
	Add(c, &healthchecks.HttpMonitor{
		DisplayName: new("shop-up"), HomeRegion: &c.region, IsEnabled: new(true), Targets: []string{"203.0.113.10"},
		Protocol: "HTTPS", Port: new(443), Method: "GET", Path: new("/health"),
		IntervalInSeconds: new(60), TimeoutInSeconds: new(30), VantagePointNames: []string{"aws-fra"},
	})
	Add(c, &healthchecks.PingMonitor{
		DisplayName: new("office-up"), HomeRegion: &c.region, IsEnabled: new(true), Targets: []string{"198.51.100.7"},
		Protocol: "ICMP", IntervalInSeconds: new(60), TimeoutInSeconds: new(30), VantagePointNames: []string{"aws-fra"},
	})
}

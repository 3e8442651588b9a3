package catalog

import (
	"slices"

	"github.com/oracle/oci-go-sdk/v65/dns"
	"github.com/oracle/oci-go-sdk/v65/healthchecks"

	"github.com/tfsync/tfsync/internal/model"
)

// steeringTypes are DNS traffic management and the health checks that drive it.
// Search shows none of them.
func steeringTypes() []*Type {
	type names = dns.DnsClient
	type checks = healthchecks.HealthChecksClient
	dnsAPI := dns.NewDnsClientWithConfigurationProvider
	checksAPI := healthchecks.NewHealthChecksClientWithConfigurationProvider
	policies := inCompartments(call(dnsAPI, names.ListSteeringPolicies)).global().
		get(call(dnsAPI, names.GetSteeringPolicy, "SteeringPolicyId={id}"))
	// Every region lists a monitor, but only its home region can change it.
	atHome := func(_ Scan, o *Object) bool {
		return o.Text("homeRegion") == "" || o.Text("homeRegion") == o.Region
	}

	return []*Type{{
		Name:   "oci_dns_steering_policy",
		List:   policies,
		Adjust: adjustSteeringRules,
	}, {
		Name:    "oci_dns_steering_policy_attachment",
		List:    inCompartments(call(dnsAPI, names.ListSteeringPolicyAttachments)).global().ifAny(policies, nil),
		Within:  "{zoneId}",
		KnownBy: []string{"zone_id", "domain_name"},
	}, {
		Name:    "oci_health_checks_http_monitor",
		Service: "monitoring",
		Is:      atHome,
		List: inCompartments(call(checksAPI, checks.ListHttpMonitors)).
			get(call(checksAPI, checks.GetHttpMonitor, "MonitorId={id}")),
	}, {
		Name:    "oci_health_checks_ping_monitor",
		Service: "monitoring",
		Is:      atHome,
		List: inCompartments(call(checksAPI, checks.ListPingMonitors)).
			get(call(checksAPI, checks.GetPingMonitor, "MonitorId={id}")),
	}}
}

// adjustSteeringRules leaves out the 0 and false that the provider fills in for
// the arguments of other types of rule.
func adjustSteeringRules(d *Draft) {
	usedBy := map[string][]string{
		"count": {"LIMIT"}, "default_count": {"LIMIT"}, "should_keep": {"FILTER"}, "value": {"WEIGHTED", "PRIORITY"},
	}
	model.Walk(d.Config, func(at model.Path, _ any) {
		name, _ := at[len(at)-1].(string)
		if at[0] != "rules" || usedBy[name] == nil {
			return
		}
		ruleType, _ := model.Path{"rules", at[1], "rule_type"}.Get(d.Config).(string)
		if !slices.Contains(usedBy[name], ruleType) {
			d.Config = at.Set(d.Config, nil)
		}
	})
}

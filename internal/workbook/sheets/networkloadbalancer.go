package sheets

import (
	"github.com/tfsync/tfsync/internal/model"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func networkBalancer() container {
	return container{
		Target: t.Target{
			Noun:  "network load balancer",
			Types: []string{"oci_network_load_balancer_network_load_balancer"},
			Kind:  "networkloadbalancer",
		},
		header: "NLB Name",
		link:   "network_load_balancer_id",
		prefix: "oci_network_load_balancer_",
	}
}

func networkBalancersSheet() *t.Sheet {
	nlb := networkBalancer()
	return &t.Sheet{
		Name:     "NLB-Listeners",
		FillDown: []string{t.RegionHeader},
		Prepare:  sameAsAbove(nlb.header),
		Help:     "Network load balancers, with one row for each listener.",
		Parts: []*t.Part{{
			Noun:      nlb.Noun,
			Type:      nlb.Types[0],
			Key:       []string{"Compartment Name", nlb.header},
			Continues: true,
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName(nlb.header),
				networkDetails("subnet_id"),
				t.Col("Is Preserve Source Destination(True|False)", "is_preserve_source_destination", t.Bool()),
				t.Col("NSGs", "network_security_group_ids", nsgs("subnet_id")),
				t.Col("Is Private(True|False)", "is_private", t.Bool()),
				t.Col("IP Address", "assigned_private_ipv4", t.IP()),
				reservedIP("Reserved IP(Y|N|OCID)"),
			),
			Finish: ignoreAssignedAddress,
			Parts: []*t.Part{{
				Noun:   "listener",
				Type:   nlb.prefix + "listener",
				Link:   nlb.link,
				Key:    []string{"Listener Name"},
				Unique: true,
				Columns: []t.Column{
					nameColumn("Listener Name"),
					t.Col("Backend Set Name", "default_backend_set_name", nlb.backendSet()).Must(),
					t.Col("Listener Protocol(UDP|TCP|UDP/TCP|Any)", "protocol",
						t.Enum("TCP", "UDP", "UDP/TCP=TCP_AND_UDP", "Any=ANY", "L3IP")).Must(),
					t.Col("Listener Port", "port", t.Between("a port", 0, 65535)).Must().Note("0 means any."),
				},
			}},
		}},
	}
}

func networkBackendSetsSheet() *t.Sheet {
	nlb := networkBalancer()
	policies := t.Enum("FIVE_TUPLE", "THREE_TUPLE", "TWO_TUPLE")
	protocols := t.Enum("HTTP", "HTTPS", "TCP", "UDP", "DNS")
	columns := []t.Column{
		t.Col("Backend Policy(FIVE_TUPLE|THREE_TUPLE|TWO_TUPLE)", "policy", policies).Must().Or("FIVE_TUPLE"),
		t.Col("Is Preserve Source(True|False)", "is_preserve_source", t.Bool()),
		t.Col("Backend HealthCheck Protocol(HTTP|HTTPS|TCP|UDP|DNS)", healthCheck+"protocol", protocols).
			Must().Or("HTTP").Formerly("Backend HealthCheck Protocol(HTTP|HTTPS|TCP|UDP)"),
		t.Col("Domain Name", healthCheck+"dns.0.domain_name", t.Text()).Note("For a DNS health check."),
	}
	columns = append(columns, healthColumns("interval_in_millis")...)
	backends := nlb.backends("backend_set_name", serverLookup{"target_id", instanceTarget().FindIn})
	return &t.Sheet{
		Name: "NLB-BackendSets-BackendServers",
		Help: "Backend sets of network load balancers, one a row. " +
			"A backend is ip:port, or [compartment@]instance:port.",
		FillDown: []string{t.RegionHeader, "Compartment Name", nlb.header},
		Parts:    []*t.Part{nlb.backendSetPart(columns, backends)},
	}
}

// ignoreAssignedAddress lets a balancer that exists already be imported without being replaced.
func ignoreAssignedAddress(c *t.Ctx) {
	if c.Get("assigned_private_ipv4") != nil {
		c.Ignore("assigned_private_ipv4", model.AtCreation)
	}
}

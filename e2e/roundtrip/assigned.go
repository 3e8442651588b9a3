package roundtrip

import (
	"slices"
	"strings"

	oke "github.com/oracle/oci-go-sdk/v65/containerengine"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"
	lb "github.com/oracle/oci-go-sdk/v65/loadbalancer"
	"github.com/oracle/oci-go-sdk/v65/ocvp"
	"github.com/oracle/oci-go-sdk/v65/ons"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// This file holds all that the comparison leaves out. A field that a create or
// update request can set does not belong here.

// identifyingFields are those that OCI makes up, and that other objects repeat.
func identifyingFields(model any) []string {
	fields := []string{"id", "ocid", "url", "managementEndpoint", "cryptoEndpoint"}
	switch model.(type) {
	case *core.PublicIp:
		return append(fields, "ipAddress")
	case *core.Service:
		return append(fields, "cidrBlock", "name")
	case *ons.NotificationTopic:
		return append(fields, "topicId")
	}
	return fields
}

// isAssigned reports whether OCI alone decides a field, at any depth of an object of some kind.
func isAssigned(kind, field string) bool {
	everywhere := []string{
		"timeCreated", "timeUpdated", "timeModified", "createdTime", "createdBy", "etag", "idcsLastModifiedBy",
	}
	return slices.Contains(everywhere, field) || slices.Contains(map[string][]string{
		"Addon":                 {"currentInstalledVersion"},
		"Bastion":               {"privateEndpointIpAddress"},
		"Budget":                {"actualSpend"},
		"DedicatedVmHost":       {"totalOcpus", "remainingOcpus", "totalMemoryInGBs", "remainingMemoryInGBs"},
		"DetectorRecipe":        {"serviceType", "resourceType"},
		"Domain":                {"homeRegionUrl"},
		"EsxiHost":              {"billingContractEndDate"},
		"ReplicationPolicy":     {"timeLastSync"},
		"Resolver":              {"endpoints"}, // compared as objects of their own
		"IPSecConnectionTunnel": {"vpnIp"},
		"Instance":              {"region"},
		"InstancePoolInstance":  {"region"},
		"Topic":                 {"apiEndpoint"},
		"Vault":                 {"replicationId"},
		"Vnic":                  {"macAddress"},
		"ZoneRecord":            {"recordHash"},
	}[kind], field)
}

// isUnordered names the lists whose order means nothing, and which the provider holds as sets.
func isUnordered(field string) bool {
	return slices.Contains([]string{
		"routeRules", "ingressSecurityRules", "egressSecurityRules", "options", "nsgIds", "securityListIds",
		"backends", "items", "emails", "members", "dbServers", "whitelistedIps", "dbToolsDetails",
	}, field)
}

// assignedAddresses finds the private addresses that no request can choose: those
// of the servers that a service launches, and of the services' own endpoints.
func assignedAddresses(c ocisim.Console) map[string]bool {
	addresses := map[string]bool{}
	ofPrivateIP := func(id string) { addresses[*ocisim.Find[core.PrivateIp](c, id).IpAddress] = true }
	ofServer := func(id *string) { addresses[*c.PrimaryVNIC(ocisim.Find[core.Instance](c, *id)).PrivateIp] = true }
	for _, member := range ocisim.Where[core.InstanceSummary](c) {
		ofServer(member.Id)
	}
	for _, host := range ocisim.Where[ocvp.EsxiHost](c) {
		ofServer(host.ComputeInstanceId)
	}
	for _, pool := range ocisim.Where[oke.NodePool](c) {
		for _, node := range pool.Nodes {
			ofServer(node.Id)
		}
	}
	for _, cluster := range ocisim.Where[oke.Cluster](c) {
		if cluster.Endpoints != nil && cluster.Endpoints.PrivateEndpoint != nil {
			host, _, _ := strings.Cut(*cluster.Endpoints.PrivateEndpoint, ":")
			addresses[host] = true
		}
	}
	for _, system := range ocisim.Where[database.DbSystem](c) {
		for _, id := range slices.Concat(system.ScanIpIds, system.VipIds) {
			ofPrivateIP(id)
		}
	}
	for _, balancer := range ocisim.Where[lb.LoadBalancer](c) {
		for _, entry := range balancer.IpAddresses {
			if entry.ReservedIp == nil {
				addresses[*entry.IpAddress] = true
			} else if id := ocisim.Find[core.PublicIp](c, *entry.ReservedIp.Id).PrivateIpId; id != nil {
				ofPrivateIP(*id)
			}
		}
	}
	return addresses
}

package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/networkfirewall"

	"github.com/tfsync/tfsync/internal/model"
)

func firewallTypes() []*Type {
	type client = networkfirewall.NetworkFirewallClient
	fw := networkfirewall.NewNetworkFirewallClientWithConfigurationProvider
	policies := inCompartments(call(fw, client.ListNetworkFirewallPolicies))
	types := []*Type{{
		Name: "oci_network_firewall_network_firewall",
		List: inCompartments(call(fw, client.ListNetworkFirewalls)).ifAny(policies, nil).
			get(call(fw, client.GetNetworkFirewall, "NetworkFirewallId={id}")),
	}, {
		Name: "oci_network_firewall_network_firewall_policy", List: policies, Volatile: []string{"timeUpdated"},
	}}

	// A part's list holds only summaries. Its links map a pattern to a collection of the same policy.
	part := func(noun, collection string, list, get Call, nameField string, links map[string]string) *Type {
		list.Args = []string{"NetworkFirewallPolicyId={id}"}
		get.Args = []string{"NetworkFirewallPolicyId={^id}", nameField + "={name}"}
		t := &Type{
			Name: "oci_network_firewall_network_firewall_policy_" + noun, List: under(policies, list).get(get),
			ImportID: "networkFirewallPolicies/{^id}/" + collection + "/{name}", ByName: map[string]string{},
			KnownBy: []string{"network_firewall_policy_id", "name"},
		}
		for pattern, to := range links {
			t.ByName[pattern] = "networkFirewallPolicies/{network_firewall_policy_id}/" + to + "/{}"
		}
		types = append(types, t)
		return t
	}
	rule := func(noun, collection string, list, get Call, nameField string, links map[string]string) {
		links["condition.source_address"], links["condition.destination_address"] = "addressLists", "addressLists"
		t := part(noun, collection, list, get, nameField, links)
		t.Volatile, t.Mend = []string{"priorityOrder"}, keepPredecessor
	}

	part("address_list", "addressLists", call(fw, client.ListAddressLists), call(fw, client.GetAddressList), "AddressListName", nil)
	part("application", "applications", call(fw, client.ListApplications), call(fw, client.GetApplication), "ApplicationName", nil)
	part("application_group", "applicationGroups", call(fw, client.ListApplicationGroups), call(fw, client.GetApplicationGroup),
		"ApplicationGroupName", map[string]string{"apps": "applications"})
	part("decryption_profile", "decryptionProfiles", call(fw, client.ListDecryptionProfiles), call(fw, client.GetDecryptionProfile), "DecryptionProfileName", nil)
	part("mapped_secret", "mappedSecrets", call(fw, client.ListMappedSecrets), call(fw, client.GetMappedSecret), "MappedSecretName", nil)
	part("service", "services", call(fw, client.ListServices), call(fw, client.GetService), "ServiceName", nil).
		Mend = func(d *Draft) { d.OmitZeros("port_ranges.maximum_port") }
	part("service_list", "serviceLists", call(fw, client.ListServiceLists), call(fw, client.GetServiceList),
		"ServiceListName", map[string]string{"services": "services"})
	part("url_list", "urlLists", call(fw, client.ListUrlLists), call(fw, client.GetUrlList), "UrlListName", nil)
	rule("decryption_rule", "decryptionRules", call(fw, client.ListDecryptionRules), call(fw, client.GetDecryptionRule),
		"DecryptionRuleName", map[string]string{"decryption_profile": "decryptionProfiles", "secret": "mappedSecrets"})
	rule("nat_rule", "natRules", call(fw, client.ListNatRules), call(fw, client.GetNatRule),
		"NatRuleName", map[string]string{"condition.service": "services"})
	rule("security_rule", "securityRules", call(fw, client.ListSecurityRules), call(fw, client.GetSecurityRule),
		"SecurityRuleName", map[string]string{"condition.application": "applicationGroups", "condition.service": "serviceLists", "condition.url": "urlLists"})
	rule("tunnel_inspection_rule", "tunnelInspectionRules", call(fw, client.ListTunnelInspectionRules), call(fw, client.GetTunnelInspectionRule),
		"TunnelInspectionRuleName", map[string]string{})
	return types
}

// keepPredecessor states a rule's place once: the API reports both neighbours
// and takes only one. The name stays text, because a chain of references would
// need a for_each block for every rule.
func keepPredecessor(d *Draft) {
	d.Set("position", nil)
	if after := model.Text(d.State, "position.0.after_rule"); after != "" {
		d.Set("position.0.after_rule", after)
	}
}

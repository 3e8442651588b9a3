package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/networkfirewall"

	"github.com/tfsync/tfsync/internal/model"
)

func firewallTypes() []*Type {
	type sdk = networkfirewall.NetworkFirewallClient
	fw := networkfirewall.NewNetworkFirewallClientWithConfigurationProvider
	policies := inCompartments(call(fw, sdk.ListNetworkFirewallPolicies))
	types := []*Type{{
		Name: "oci_network_firewall_network_firewall",
		List: inCompartments(call(fw, sdk.ListNetworkFirewalls)).ifAny(policies, nil).
			get(call(fw, sdk.GetNetworkFirewall, "NetworkFirewallId={id}")),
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

	part("address_list", "addressLists", call(fw, sdk.ListAddressLists), call(fw, sdk.GetAddressList), "AddressListName", nil)
	part("application", "applications", call(fw, sdk.ListApplications), call(fw, sdk.GetApplication), "ApplicationName", nil)
	part("application_group", "applicationGroups", call(fw, sdk.ListApplicationGroups), call(fw, sdk.GetApplicationGroup),
		"ApplicationGroupName", map[string]string{"apps": "applications"})
	part("decryption_profile", "decryptionProfiles", call(fw, sdk.ListDecryptionProfiles), call(fw, sdk.GetDecryptionProfile), "DecryptionProfileName", nil)
	part("mapped_secret", "mappedSecrets", call(fw, sdk.ListMappedSecrets), call(fw, sdk.GetMappedSecret), "MappedSecretName", nil)
	part("service", "services", call(fw, sdk.ListServices), call(fw, sdk.GetService), "ServiceName", nil).
		Mend = func(d *Draft) { d.OmitZeros("port_ranges.maximum_port") }
	part("service_list", "serviceLists", call(fw, sdk.ListServiceLists), call(fw, sdk.GetServiceList),
		"ServiceListName", map[string]string{"services": "services"})
	part("url_list", "urlLists", call(fw, sdk.ListUrlLists), call(fw, sdk.GetUrlList), "UrlListName", nil)
	rule("decryption_rule", "decryptionRules", call(fw, sdk.ListDecryptionRules), call(fw, sdk.GetDecryptionRule),
		"DecryptionRuleName", map[string]string{"decryption_profile": "decryptionProfiles", "secret": "mappedSecrets"})
	rule("nat_rule", "natRules", call(fw, sdk.ListNatRules), call(fw, sdk.GetNatRule),
		"NatRuleName", map[string]string{"condition.service": "services"})
	rule("security_rule", "securityRules", call(fw, sdk.ListSecurityRules), call(fw, sdk.GetSecurityRule),
		"SecurityRuleName", map[string]string{"condition.application": "applicationGroups", "condition.service": "serviceLists", "condition.url": "urlLists"})
	rule("tunnel_inspection_rule", "tunnelInspectionRules", call(fw, sdk.ListTunnelInspectionRules), call(fw, sdk.GetTunnelInspectionRule),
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

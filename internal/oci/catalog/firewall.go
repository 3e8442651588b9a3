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
		Name:     "oci_network_firewall_network_firewall_policy",
		List:     policies,
		Volatile: []string{"timeUpdated"},
	}}
	for _, part := range policyParts() {
		types = append(types, part.typeUnder(policies))
	}
	for _, rule := range policyRules() {
		t := rule.typeUnder(policies)
		t.ByName["condition.source_address"] = inSamePolicy("addressLists")
		t.ByName["condition.destination_address"] = inSamePolicy("addressLists")
		t.Volatile = []string{"priorityOrder"}
		t.Adjust = keepPredecessor
		types = append(types, t)
	}
	return types
}

// policyPart is a type whose objects lie in a firewall policy, and are known there by name.
type policyPart struct {
	// noun ends the type's name, and collection is its segment of the import ID.
	noun, collection string
	// The list holds only summaries. The request of get has the name in nameField.
	list, get Call
	nameField string
	// links maps a pattern to the collection whose objects it names.
	links  map[string]string
	adjust func(*Draft)
}

func (p policyPart) typeUnder(policies *List) *Type {
	p.list.Args = []string{"NetworkFirewallPolicyId={id}"}
	p.get.Args = []string{"NetworkFirewallPolicyId={^id}", p.nameField + "={name}"}
	byName := map[string]string{}
	for pattern, collection := range p.links {
		byName[pattern] = inSamePolicy(collection)
	}
	return &Type{
		Name:     "oci_network_firewall_network_firewall_policy_" + p.noun,
		List:     under(policies, p.list).get(p.get),
		ImportID: "networkFirewallPolicies/{^id}/" + p.collection + "/{name}",
		KnownBy:  []string{"network_firewall_policy_id", "name"},
		Adjust:   p.adjust,
		ByName:   byName,
	}
}

// inSamePolicy is the ByName template for a collection.
func inSamePolicy(collection string) string {
	return "networkFirewallPolicies/{network_firewall_policy_id}/" + collection + "/{}"
}

func policyParts() []policyPart {
	type sdk = networkfirewall.NetworkFirewallClient
	fw := networkfirewall.NewNetworkFirewallClientWithConfigurationProvider
	return []policyPart{{
		noun:       "address_list",
		collection: "addressLists",
		list:       call(fw, sdk.ListAddressLists),
		get:        call(fw, sdk.GetAddressList),
		nameField:  "AddressListName",
	}, {
		noun:       "application",
		collection: "applications",
		list:       call(fw, sdk.ListApplications),
		get:        call(fw, sdk.GetApplication),
		nameField:  "ApplicationName",
	}, {
		noun:       "application_group",
		collection: "applicationGroups",
		list:       call(fw, sdk.ListApplicationGroups),
		get:        call(fw, sdk.GetApplicationGroup),
		nameField:  "ApplicationGroupName",
		links:      map[string]string{"apps": "applications"},
	}, {
		noun:       "decryption_profile",
		collection: "decryptionProfiles",
		list:       call(fw, sdk.ListDecryptionProfiles),
		get:        call(fw, sdk.GetDecryptionProfile),
		nameField:  "DecryptionProfileName",
	}, {
		noun:       "mapped_secret",
		collection: "mappedSecrets",
		list:       call(fw, sdk.ListMappedSecrets),
		get:        call(fw, sdk.GetMappedSecret),
		nameField:  "MappedSecretName",
	}, {
		noun:       "service",
		collection: "services",
		list:       call(fw, sdk.ListServices),
		get:        call(fw, sdk.GetService),
		nameField:  "ServiceName",
		adjust:     func(d *Draft) { d.OmitZeros("port_ranges.maximum_port") },
	}, {
		noun:       "service_list",
		collection: "serviceLists",
		list:       call(fw, sdk.ListServiceLists),
		get:        call(fw, sdk.GetServiceList),
		nameField:  "ServiceListName",
		links:      map[string]string{"services": "services"},
	}, {
		noun:       "url_list",
		collection: "urlLists",
		list:       call(fw, sdk.ListUrlLists),
		get:        call(fw, sdk.GetUrlList),
		nameField:  "UrlListName",
	}}
}

func policyRules() []policyPart {
	type sdk = networkfirewall.NetworkFirewallClient
	fw := networkfirewall.NewNetworkFirewallClientWithConfigurationProvider
	return []policyPart{{
		noun:       "decryption_rule",
		collection: "decryptionRules",
		list:       call(fw, sdk.ListDecryptionRules),
		get:        call(fw, sdk.GetDecryptionRule),
		nameField:  "DecryptionRuleName",
		links: map[string]string{
			"decryption_profile": "decryptionProfiles",
			"secret":             "mappedSecrets",
		},
	}, {
		noun:       "nat_rule",
		collection: "natRules",
		list:       call(fw, sdk.ListNatRules),
		get:        call(fw, sdk.GetNatRule),
		nameField:  "NatRuleName",
		links:      map[string]string{"condition.service": "services"},
	}, {
		noun:       "security_rule",
		collection: "securityRules",
		list:       call(fw, sdk.ListSecurityRules),
		get:        call(fw, sdk.GetSecurityRule),
		nameField:  "SecurityRuleName",
		links: map[string]string{
			"condition.application": "applicationGroups",
			"condition.service":     "serviceLists",
			"condition.url":         "urlLists",
		},
	}, {
		noun:       "tunnel_inspection_rule",
		collection: "tunnelInspectionRules",
		list:       call(fw, sdk.ListTunnelInspectionRules),
		get:        call(fw, sdk.GetTunnelInspectionRule),
		nameField:  "TunnelInspectionRuleName",
	}}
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

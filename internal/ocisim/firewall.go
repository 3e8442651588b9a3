package ocisim

import (
	"reflect"

	"github.com/oracle/oci-go-sdk/v65/core"
	fw "github.com/oracle/oci-go-sdk/v65/networkfirewall"
)

func firewallService() Service {
	part := func(name, collection string, model, summary any, variants ...any) Kind {
		return Kind{
			Model: model, Variants: variants, Summary: summary, Name: name,
			Path: "/networkFirewallPolicies/{parentResourceId}/" + collection, Key: "name", Wrapper: "items",
		}
	}
	return Service{
		Host: "network-firewall", Base: "/20230501",
		Kinds: []Kind{
			{
				Model: fw.NetworkFirewall{}, Path: "/networkFirewalls", OCID: "networkfirewall", Wrapper: "items",
				Summary: fw.NetworkFirewallSummary{}, Search: "NetworkFirewall",
			},
			{
				Model: fw.NetworkFirewallPolicy{}, Path: "/networkFirewallPolicies", OCID: "networkfirewallpolicy",
				Wrapper: "items",
				Summary: fw.NetworkFirewallPolicySummary{}, Search: "NetworkFirewallPolicy",
			},
			part("AddressList", "addressLists", fw.AddressList{}, fw.AddressListSummary{}),
			part("Application", "applications", fw.IcmpApplication{}, fw.IcmpApplicationSummary{},
				fw.Icmp6Application{}),
			part("ApplicationGroup", "applicationGroups", fw.ApplicationGroup{}, fw.ApplicationGroupSummary{}),
			part("DecryptionProfile", "decryptionProfiles", fw.SslForwardProxyProfile{},
				fw.DecryptionProfileSummary{}, fw.SslInboundInspectionProfile{}),
			part("DecryptionRule", "decryptionRules", fw.DecryptionRule{}, fw.DecryptionRuleSummary{}),
			part("MappedSecret", "mappedSecrets", fw.VaultMappedSecret{}, fw.MappedSecretSummary{}),
			part("NatRule", "natRules", fw.NatV4NatRule{}, fw.NatV4NatSummary{}),
			part("SecurityRule", "securityRules", fw.SecurityRule{}, fw.SecurityRuleSummary{}),
			part("Service", "services", fw.TcpService{}, fw.ServiceSummary{}, fw.UdpService{}),
			part("ServiceList", "serviceLists", fw.ServiceList{}, fw.ServiceListSummary{}),
			part("TunnelInspectionRule", "tunnelInspectionRules", fw.VxlanInspectionRule{},
				fw.VxlanInspectionRuleSummary{}),
			part("UrlList", "urlLists", fw.UrlList{}, fw.UrlListSummary{}),
		},
		Acme: acmeFirewall,
	}
}

// AppendRule adds a firewall rule after a policy's others of its kind, and
// gives it and its neighbour their positions.
func AppendRule[Rule any](c Console, policy *fw.NetworkFirewallPolicy, rule *Rule) *Rule {
	position := &fw.RulePosition{}
	others := Under[Rule](c, policy)
	if len(others) > 0 {
		last := others[len(others)-1]
		position.AfterRule = new(text(field(last, "name")))
		field(last, "position").Interface().(*fw.RulePosition).BeforeRule = new(text(field(rule, "name")))
		c.Save(last)
	}
	field(rule, "position").Set(reflect.ValueOf(position))
	if order := field(rule, "priorityOrder"); order.IsValid() {
		order.Set(reflect.ValueOf(new(int64(len(others) + 1))))
	}
	return AddUnder(c, policy, rule)
}

func acmeFirewall(a *AcmeTenancy) {
	c := a.Security
	policy := Add(c, &fw.NetworkFirewallPolicy{
		DisplayName: new("perimeter"), AttachedNetworkFirewallCount: new(1), SystemTags: map[string]map[string]any{},
	})
	subnet := a.Network.CreateSubnet(a.HubVCN, &core.Subnet{
		DisplayName: new("hub-firewall"), CidrBlock: new("10.0.1.0/24"), ProhibitPublicIpOnVnic: new(true),
	})
	Add(c, &fw.NetworkFirewall{
		DisplayName: new("perimeter"), NetworkFirewallPolicyId: policy.Id, SubnetId: subnet.Id,
		AvailabilityDomain: new(c.AD(1)), Ipv4Address: c.nextAddress(subnet),
		NetworkSecurityGroupIds: []string{}, SystemTags: map[string]map[string]any{},
		NatConfiguration: &fw.NatConfigurationResponse{MustEnablePrivateNat: new(true)},
	})

	AddUnder(c, policy, &fw.AddressList{
		Name: new("internal"), Type: "IP", Addresses: []string{"10.1.0.0/16", "10.0.0.0/16"}, TotalAddresses: new(2),
	})
	AddUnder(c, policy, &fw.AddressList{
		Name: new("partners"), Type: "FQDN", Addresses: []string{"api.example.org"}, TotalAddresses: new(1),
		Description: new("Payment providers"),
	})
	AddUnder(c, policy, &fw.IcmpApplication{Name: new("ping"), IcmpType: new(8), IcmpCode: new(0)})
	AddUnder(c, policy, &fw.Icmp6Application{Name: new("ping6"), IcmpType: new(128)})
	AddUnder(c, policy, &fw.ApplicationGroup{
		Name: new("diagnostics"), Apps: []string{"ping", "ping6"}, TotalApps: new(2),
	})
	AddUnder(c, policy, &fw.TcpService{
		Name:       new("https"),
		PortRanges: []fw.PortRange{{MinimumPort: new(443), MaximumPort: new(443)}, {MinimumPort: new(8443)}},
	})
	AddUnder(c, policy, &fw.UdpService{
		Name: new("ntp"), PortRanges: []fw.PortRange{{MinimumPort: new(123), MaximumPort: new(123)}},
	})
	AddUnder(c, policy, &fw.ServiceList{Name: new("web"), Services: []string{"https"}, TotalServices: new(1)})
	AddUnder(c, policy, &fw.UrlList{Name: new("updates"), TotalUrls: new(2), Urls: []fw.UrlPattern{
		fw.SimpleUrlPattern{Pattern: new("*.example.net")}, fw.SimpleUrlPattern{Pattern: new("example.org/packages")},
	}})
	AddUnder(c, policy, &fw.VaultMappedSecret{
		Name: new("proxy-ca"), Type: "SSL_FORWARD_PROXY", VaultSecretId: new(c.OCID("vaultsecret")),
		VersionNumber: new(1),
	})
	yes := new(true)
	no := new(false)
	AddUnder(c, policy, &fw.SslInboundInspectionProfile{
		Name: new("inbound"), IsUnsupportedVersionBlocked: yes, IsUnsupportedCipherBlocked: yes,
		IsOutOfCapacityBlocked: no,
	})
	AddUnder(c, policy, &fw.SslForwardProxyProfile{
		Name: new("outbound"), IsExpiredCertificateBlocked: yes, IsUntrustedIssuerBlocked: yes,
		IsRevocationStatusTimeoutBlocked: no, IsUnsupportedVersionBlocked: yes, IsUnsupportedCipherBlocked: yes,
		IsUnknownRevocationStatusBlocked: no, AreCertificateExtensionsRestricted: no, IsAutoIncludeAltName: no,
		IsOutOfCapacityBlocked: no,
	})
	acmeFirewallRules(c, policy)
}

func acmeFirewallRules(c Console, policy *fw.NetworkFirewallPolicy) {
	internal := []string{"internal"}
	partners := []string{"partners"}
	AppendRule(c, policy, &fw.SecurityRule{
		Name: new("ping"), Action: "ALLOW",
		Condition: &fw.SecurityRuleMatchCriteria{SourceAddress: internal, Application: []string{"diagnostics"}},
	})
	AppendRule(c, policy, &fw.SecurityRule{
		Name: new("updates"), Action: "INSPECT", Inspection: "INTRUSION_PREVENTION",
		Condition: &fw.SecurityRuleMatchCriteria{
			SourceAddress: internal, Service: []string{"web"}, Url: []string{"updates"},
		},
	})
	AppendRule(c, policy, &fw.SecurityRule{
		Name: new("deny-the-rest"), Action: "DROP", Condition: &fw.SecurityRuleMatchCriteria{},
	})
	AppendRule(c, policy, &fw.DecryptionRule{
		Name: new("spare-partners"), Action: "NO_DECRYPT",
		Condition: &fw.DecryptionRuleMatchCriteria{DestinationAddress: partners},
	})
	AppendRule(c, policy, &fw.DecryptionRule{
		Name: new("outbound"), Action: "DECRYPT", DecryptionProfile: new("outbound"), Secret: new("proxy-ca"),
		Condition: &fw.DecryptionRuleMatchCriteria{SourceAddress: internal},
	})
	AppendRule(c, policy, &fw.NatV4NatRule{
		Name: new("hide"), Action: "DIPP_SRC_NAT",
		Condition: &fw.NatRuleMatchCriteria{SourceAddress: internal, Service: new("https")},
	})
	AppendRule(c, policy, &fw.VxlanInspectionRule{
		Name: new("mirror"), Action: "INSPECT",
		Condition: &fw.VxlanInspectionRuleMatchCriteria{SourceAddress: internal},
		Profile:   &fw.VxlanInspectionRuleProfile{MustReturnTrafficToSource: new(false)},
	})
}

package ocisim

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/oracle/oci-go-sdk/v65/core"
	fw "github.com/oracle/oci-go-sdk/v65/networkfirewall"
)

func firewallWrites() []writable {
	part := func(model any, create, update forms) writable {
		return writable{
			model: model, create: create, update: update, replaces: true, prepare: preparePart, deleting: mustBeUnused,
		}
	}
	rule := func(model, create, update any) writable {
		row := part(model, forms{create}, forms{update})
		row.created = placeRule
		row.updated = placeRule
		row.deleted = func(w *write) { w.setPositions(w.rulesInOrder()) }
		return row
	}
	return []writable{
		{
			model: fw.NetworkFirewall{}, prepare: checks(prepareFirewall),
			create: forms{fw.CreateNetworkFirewallDetails{}}, update: forms{fw.UpdateNetworkFirewallDetails{}},
			created: countFirewalls, updated: countFirewalls, deleted: countFirewalls,
		},
		{
			model: fw.NetworkFirewallPolicy{}, held: true,
			create:   forms{fw.CreateNetworkFirewallPolicyDetails{}},
			update:   forms{fw.UpdateNetworkFirewallPolicyDetails{}},
			defaults: fw.NetworkFirewallPolicy{AttachedNetworkFirewallCount: new(0)},
		},
		part(fw.AddressList{}, forms{fw.CreateAddressListDetails{}},
			forms{fw.UpdateIpAddressListDetails{}, fw.UpdateFqdnAddressListDetails{}}),
		part(fw.IcmpApplication{}, forms{fw.CreateIcmpApplicationDetails{}, fw.CreateIcmp6ApplicationDetails{}},
			forms{fw.UpdateIcmpApplicationDetails{}, fw.UpdateIcmp6ApplicationDetails{}}),
		part(fw.ApplicationGroup{}, forms{fw.CreateApplicationGroupDetails{}},
			forms{fw.UpdateApplicationGroupDetails{}}),
		part(fw.SslForwardProxyProfile{},
			forms{fw.CreateSslForwardProxyProfileDetails{}, fw.CreateSslInboundInspectionProfileDetails{}},
			forms{fw.UpdateSslForwardProxyProfileDetails{}, fw.UpdateSslInboundInspectionProfileDetails{}}),
		part(fw.VaultMappedSecret{}, forms{fw.CreateVaultMappedSecretDetails{}},
			forms{fw.UpdateVaultMappedSecretDetails{}}),
		part(fw.TcpService{}, forms{fw.CreateTcpServiceDetails{}, fw.CreateUdpServiceDetails{}},
			forms{fw.UpdateTcpServiceDetails{}, fw.UpdateUdpServiceDetails{}}),
		part(fw.ServiceList{}, forms{fw.CreateServiceListDetails{}}, forms{fw.UpdateServiceListDetails{}}),
		part(fw.UrlList{}, forms{fw.CreateUrlListDetails{}}, forms{fw.UpdateUrlListDetails{}}),
		rule(fw.SecurityRule{}, fw.CreateSecurityRuleDetails{}, fw.UpdateSecurityRuleDetails{}),
		rule(fw.DecryptionRule{}, fw.CreateDecryptionRuleDetails{}, fw.UpdateDecryptionRuleDetails{}),
		rule(fw.NatV4NatRule{}, fw.CreateNatV4RuleDetails{}, fw.UpdateNatV4RuleDetails{}),
		rule(fw.VxlanInspectionRule{}, fw.CreateVxlanInspectionRuleDetails{}, fw.UpdateVxlanInspectionRuleDetails{}),
	}
}

func prepareFirewall(w *write, firewall *fw.NetworkFirewall) error {
	if !w.isNew() {
		return nil
	}
	subnet := linked[core.Subnet](w, firewall.SubnetId)
	if err := w.checkAddress(subnet, firewall.Ipv4Address); err != nil {
		return err
	}
	firewall.Ipv4Address = cmp.Or(firewall.Ipv4Address, w.freeAddress(subnet))
	return nil
}

func countFirewalls(w *write) {
	for _, policy := range Where[fw.NetworkFirewallPolicy](w.Console) {
		count := len(Where[fw.NetworkFirewall](w.Console, "networkFirewallPolicyId", *policy.Id))
		policy.AttachedNetworkFirewallCount = &count
		w.Save(policy)
	}
}

// namedKinds says which of a policy's parts a field names.
func namedKinds(field string, from *Kind) []string {
	if field == "afterRule" || field == "beforeRule" {
		return []string{from.Name}
	}
	return map[string][]string{
		"sourceAddress": {"AddressList"}, "destinationAddress": {"AddressList"}, "url": {"UrlList"},
		"application": {"ApplicationGroup"}, "apps": {"Application"},
		"service": {"ServiceList", "Service"}, "services": {"Service"},
		"decryptionProfile": {"DecryptionProfile"}, "secret": {"MappedSecret"},
	}[field]
}

// preparePart checks the names in a policy's part, and counts its list.
func preparePart(w *write) (err error) {
	parts := w.children(w.parent)
	walk("", w.body, nil, func(field, name string) {
		kinds := namedKinds(field, w.kind)
		named := func(o *Object) bool { return o.Name() == name && slices.Contains(kinds, o.Kind.Name) }
		if kinds != nil && name != "" && !slices.ContainsFunc(parts, named) {
			err = invalid("%s leads to nothing: %s", field, name)
		}
	})
	for list, total := range map[string]string{
		"addresses": "totalAddresses", "apps": "totalApps", "services": "totalServices", "urls": "totalUrls",
	} {
		if w.kind.fields[total] {
			setValue(w.model, total, new(field(w.model, list).Len()))
		}
	}
	return err
}

func mustBeUnused(w *write) (err error) {
	position := func(field string) bool { return field == "position" }
	for _, other := range w.children(w.parent) {
		walk("", treeOf(other.Model), position, func(field, name string) {
			if name == w.name() && slices.Contains(namedKinds(field, other.Kind), w.kind.Name) {
				err = conflict("%s %q is in use by %s %q", w.kind.Name, name, other.Kind.Name, other.Name())
			}
		})
	}
	return err
}

// rulesInOrder returns the policy's other rules of this one's kind, first to last.
func (w *write) rulesInOrder() []*Object {
	next := map[string]*Object{}
	for _, rule := range w.live(w.object.Kind, w.object.parent, nil) {
		if rule != w.object {
			next[treeOf(rule.Model).text("position.afterRule")] = rule
		}
	}
	// The chain is broken where this rule was, and goes on from its name.
	var rules []*Object
	for _, start := range []string{"", w.object.Name()} {
		for rule := next[start]; rule != nil; rule = next[rule.Name()] {
			rules = append(rules, rule)
		}
	}
	return rules
}

// placeRule puts a rule where its request says. Without a position a new rule comes last, and an old one stays.
func placeRule(w *write) {
	rules := w.rulesInOrder()
	indexOf := func(name string) int {
		return slices.IndexFunc(rules, func(o *Object) bool { return o.Name() == name })
	}
	at := len(rules)
	after := w.body.text("position.afterRule")
	before := w.body.text("position.beforeRule")
	switch {
	case after != "":
		at = indexOf(after) + 1
	case before != "":
		at = max(indexOf(before), 0)
	case w.old != nil:
		at = indexOf(treeOf(w.old).text("position.afterRule")) + 1
	}
	w.setPositions(slices.Insert(rules, at, w.object))
}

// setPositions records in each rule its priority, and the rules before and after it.
func (w *write) setPositions(rules []*Object) {
	for i, rule := range rules {
		position := &fw.RulePosition{}
		if i > 0 {
			position.AfterRule = new(rules[i-1].Name())
		}
		if i+1 < len(rules) {
			position.BeforeRule = new(rules[i+1].Name())
		}
		setValue(rule.Model, "position", position)
		if order := field(rule.Model, "priorityOrder"); order.IsValid() {
			order.Set(reflect.ValueOf(new(int64(i + 1))))
		}
		w.Save(rule.Model)
	}
}

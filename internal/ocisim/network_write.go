package ocisim

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/dns"
)

func networkWrites() []writable {
	no := new(false)
	return []writable{
		vcnWrites(),
		subnetWrites(),
		{
			model: core.Vlan{}, held: true, prepare: checks(prepareVLAN),
			create: forms{core.CreateVlanDetails{}}, update: forms{core.UpdateVlanDetails{}},
		},
		{
			model: core.RouteTable{}, held: true, prepare: checks(prepareRouteTable),
			create: forms{core.CreateRouteTableDetails{}}, update: forms{core.UpdateRouteTableDetails{}},
			defaults: core.RouteTable{
				RouteRules: []core.RouteRule{{DestinationType: "CIDR_BLOCK", RouteType: "STATIC"}},
			},
		},
		{
			model: core.SecurityList{}, held: true,
			create: forms{core.CreateSecurityListDetails{}}, update: forms{core.UpdateSecurityListDetails{}},
			defaults: core.SecurityList{
				IngressSecurityRules: []core.IngressSecurityRule{{SourceType: "CIDR_BLOCK", IsStateless: no}},
				EgressSecurityRules:  []core.EgressSecurityRule{{DestinationType: "CIDR_BLOCK", IsStateless: no}},
			},
		},
		{
			model: core.DhcpOptions{}, held: true, defaults: core.DhcpOptions{DomainNameType: "CUSTOM_DOMAIN"},
			create: forms{core.CreateDhcpDetails{}}, update: forms{core.UpdateDhcpDetails{}},
		},
		{
			model: core.NetworkSecurityGroup{}, held: true,
			create: forms{core.CreateNetworkSecurityGroupDetails{}},
			update: forms{core.UpdateNetworkSecurityGroupDetails{}},
			more: batches{
				child: core.SecurityRule{}, name: "NetworkSecurityGroupSecurityRules", verb: "SecurityRules",
				list: "securityRules", ids: "securityRuleIds", wrapped: true,
				add:    core.AddNetworkSecurityGroupSecurityRulesDetails{},
				update: core.UpdateNetworkSecurityGroupSecurityRulesDetails{},
				remove: core.RemoveNetworkSecurityGroupSecurityRulesDetails{},
			}.operations(),
		},
		{
			model: core.SecurityRule{}, loose: true, replaces: true, prepare: checks(prepareSecurityRule),
			defaults: core.SecurityRule{IsStateless: no, IsValid: new(true)},
		},
	}
}

func vcnWrites() writable {
	resolver := pointingAt(dns.Resolver{}, "attachedVcnId")
	view := resolver.then(namedBy("defaultViewId"))
	return writable{
		model: core.Vcn{}, held: true, prepare: checks(prepareVCN), created: does(completeVCN),
		create: forms{core.CreateVcnDetails{}}, update: forms{core.UpdateVcnDetails{}},
		parts: []related{
			namedBy("defaultRouteTableId", "defaultSecurityListId", "defaultDhcpOptionsId"),
			resolver, view, view.then(pointingAt(dns.Zone{}, "viewId")),
		},
		followers: []related{pointingAt(core.DrgAttachment{}, "vcnId")},
		more: []operation{
			listEditor("AddVcnCidr", "addCidr", core.AddVcnCidrDetails{}, "cidrBlocks", "", "cidrBlock"),
			listEditor("RemoveVcnCidr", "removeCidr", core.RemoveVcnCidrDetails{}, "cidrBlocks", "cidrBlock", ""),
			listEditor("ModifyVcnCidr", "modifyCidr", core.ModifyVcnCidrDetails{},
				"cidrBlocks", "originalCidrBlock", "newCidrBlock"),
			action("AddIpv6VcnCidr", "addIpv6Cidr", addIPv6Prefix),
		},
	}
}

func subnetWrites() writable {
	editor := func(verb string, body any, out, in string) operation {
		op := listEditor(verb+"Ipv4SubnetCidr", lowerFirst(verb)+"Ipv4Cidr", body, "ipv4CidrBlocks", out, in)
		return op.reporting("IN_PROGRESS")
	}
	return writable{
		model: core.Subnet{}, held: true, prepare: checks(prepareSubnet),
		create: forms{core.CreateSubnetDetails{}}, update: forms{core.UpdateSubnetDetails{}},
		defaults:  core.Subnet{VirtualRouterMac: new("00:00:17:5A:3C:01")},
		followers: []related{pointingAt(core.Vnic{}, "subnetId"), pointingAt(core.PrivateIp{}, "subnetId")},
		more: []operation{
			editor("Add", core.AddIpv4SubnetCidrDetails{}, "", "ipv4CidrBlock"),
			editor("Remove", core.RemoveIpv4SubnetCidrDetails{}, "ipv4CidrBlock", ""),
			editor("Modify", core.ModifyIpv4SubnetCidrDetails{}, "ipv4CidrBlock", "updatedIpv4CidrBlock"),
		},
	}
}

func prepareVCN(w *write, vcn *core.Vcn) error {
	if w.isNew() && vcn.CidrBlock != nil {
		if len(vcn.CidrBlocks) > 0 {
			return invalid("give cidrBlock or cidrBlocks, not both")
		}
		vcn.CidrBlocks = []string{*vcn.CidrBlock}
	}
	if len(vcn.CidrBlocks) == 0 {
		return missing("cidrBlocks")
	}
	for _, block := range vcn.CidrBlocks {
		if _, err := parseBlock(block); err != nil {
			return err
		}
	}
	vcn.CidrBlock = new(vcn.CidrBlocks[0])
	if vcn.DnsLabel != nil {
		vcn.VcnDomainName = new(*vcn.DnsLabel + ".oraclevcn.com")
	}
	if w.body["isIpv6Enabled"] == true && w.body["isOracleGuaAllocationEnabled"] != false {
		vcn.Ipv6CidrBlocks = []string{w.publicPrefix()}
	}
	return nil
}

// publicPrefix takes the next /56 from the block reserved for documentation.
func (w *write) publicPrefix() string {
	return fmt.Sprintf("2001:db8:%x::/56", 0x8000+w.next("public prefix"))
}

func addIPv6Prefix(w *write, vcn *core.Vcn, prefix *core.AddVcnIpv6CidrDetails) error {
	if prefix.Ipv6PrivateCidrBlock != nil {
		vcn.Ipv6PrivateCidrBlocks = append(vcn.Ipv6PrivateCidrBlocks, *prefix.Ipv6PrivateCidrBlock)
	} else {
		vcn.Ipv6CidrBlocks = append(vcn.Ipv6CidrBlocks, w.publicPrefix())
	}
	w.Save(vcn)
	return nil
}

func completeVCN(w *write, vcn *core.Vcn) {
	w.addVCNDefaults(vcn)
	w.createResolver(vcn)
}

func parseBlock(cidr string) (netip.Prefix, error) {
	block, err := netip.ParsePrefix(cidr)
	if err != nil || block != block.Masked() {
		return block, invalid("%q is not a CIDR block", cidr)
	}
	return block, nil
}

// checkBlock wants a subnet's or VLAN's block inside its VCN, and apart from the others there.
func (w *write) checkBlock(vcn *core.Vcn, cidr string) error {
	block, err := parseBlock(cidr)
	if err != nil {
		return err
	}
	containsBlock := func(outer string) bool {
		whole := netip.MustParsePrefix(outer)
		return whole.Contains(block.Addr()) && whole.Bits() <= block.Bits()
	}
	if !slices.ContainsFunc(vcn.CidrBlocks, containsBlock) {
		return invalid("%s is not within the VCN's blocks", cidr)
	}
	for _, model := range (forms{core.Subnet{}, core.Vlan{}}) {
		for _, other := range pointingAt(model, "vcnId")(w, w.objectOf(vcn)) {
			taken, _ := netip.ParsePrefix(other.Fields["cidrBlock"])
			if other != w.object && taken.Overlaps(block) {
				return invalid("%s overlaps %s %q", cidr, other.Kind.Name, other.Name())
			}
		}
	}
	return nil
}

// checkSameVCN refuses links to things in another VCN.
func (w *write) checkSameVCN(vcnID string, ids ...string) error {
	for _, id := range ids {
		if o := w.byID(id); o != nil && o.Fields["vcnId"] != "" && o.Fields["vcnId"] != vcnID {
			return invalid("%s %q is in another VCN", o.Kind.Name, o.Name())
		}
	}
	return nil
}

func prepareSubnet(w *write, subnet *core.Subnet) error {
	vcn := linked[core.Vcn](w, subnet.VcnId)
	if cidr := w.body.text("cidrBlock"); cidr != "" && !slices.Contains(subnet.Ipv4CidrBlocks, cidr) {
		// The older field cidrBlock stands for the first of the blocks.
		others := subnet.Ipv4CidrBlocks[min(1, len(subnet.Ipv4CidrBlocks)):]
		subnet.Ipv4CidrBlocks = append([]string{cidr}, others...)
	}
	if len(subnet.Ipv4CidrBlocks) == 0 {
		return missing("cidrBlock")
	}
	for _, block := range subnet.Ipv4CidrBlocks {
		if err := w.checkBlock(vcn, block); err != nil {
			return err
		}
	}
	subnet.CidrBlock = new(subnet.Ipv4CidrBlocks[0])
	subnet.VirtualRouterIp = new(address(*subnet.CidrBlock, 1))
	subnet.RouteTableId = cmp.Or(subnet.RouteTableId, vcn.DefaultRouteTableId)
	subnet.DhcpOptionsId = cmp.Or(subnet.DhcpOptionsId, vcn.DefaultDhcpOptionsId)
	if len(subnet.SecurityListIds) == 0 {
		subnet.SecurityListIds = []string{*vcn.DefaultSecurityListId}
	}
	private := cmp.Or(subnet.ProhibitPublicIpOnVnic, subnet.ProhibitInternetIngress, new(false))
	subnet.ProhibitPublicIpOnVnic = private
	subnet.ProhibitInternetIngress = cmp.Or(subnet.ProhibitInternetIngress, private)
	if subnet.DnsLabel != nil {
		if vcn.VcnDomainName == nil {
			return invalid("a subnet can have a DNS label only if its VCN has one")
		}
		subnet.SubnetDomainName = new(*subnet.DnsLabel + "." + *vcn.VcnDomainName)
	}
	links := append([]string{*subnet.RouteTableId, *subnet.DhcpOptionsId}, subnet.SecurityListIds...)
	return w.checkSameVCN(*vcn.Id, links...)
}

func prepareVLAN(w *write, vlan *core.Vlan) error {
	vcn := linked[core.Vcn](w, vlan.VcnId)
	vlan.RouteTableId = cmp.Or(vlan.RouteTableId, vcn.DefaultRouteTableId)
	if vlan.VlanTag == nil {
		vlan.VlanTag = new(3000 + w.next("vlan tag"))
	}
	return w.checkBlock(vcn, *vlan.CidrBlock)
}

func prepareRouteTable(w *write, table *core.RouteTable) error {
	for i := range table.RouteRules {
		rule := &table.RouteRules[i]
		rule.Destination = cmp.Or(rule.Destination, rule.CidrBlock)
		if rule.Destination == nil {
			return missing("a route rule's destination")
		}
		if rule.DestinationType == "SERVICE_CIDR_BLOCK" {
			if err := w.checkServiceLabel(*rule.Destination); err != nil {
				return err
			}
		}
		if err := w.checkSameVCN(*table.VcnId, *rule.NetworkEntityId); err != nil {
			return err
		}
	}
	return nil
}

func (w *write) checkServiceLabel(label string) error {
	for _, service := range Where[core.Service](w.Console, "cidrBlock", label) {
		if w.Beside(service).region == w.region {
			return nil
		}
	}
	return invalid("%s has no service with the label %s", w.region, label)
}

func prepareSecurityRule(w *write, rule *core.SecurityRule) error {
	var other *string
	var otherType string
	if rule.Direction == "INGRESS" {
		rule.SourceType = cmp.Or(rule.SourceType, "CIDR_BLOCK")
		other = rule.Source
		otherType = string(rule.SourceType)
	} else {
		rule.DestinationType = cmp.Or(rule.DestinationType, "CIDR_BLOCK")
		other = rule.Destination
		otherType = string(rule.DestinationType)
	}
	if other == nil {
		return missing("an ingress rule's source, or an egress rule's destination,")
	}
	if otherType == "SERVICE_CIDR_BLOCK" {
		return w.checkServiceLabel(*other)
	}
	return nil
}

package sheets

import (
	"net/netip"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

// Check reports what is wrong between rows. It looks only at what the workbook
// adds or edits: what the tenancy already has is not the workbook's fault.
func Check(c *t.Ctx) {
	checkRuleOrder(c)
	checkNesting(c)
	checkVolumes(c)
	checkTags(c)
	checkTaken(c.All(subnetType), "vcn_id", "dns_label", "DNS label")
	checkTaken(c.All(instanceType), vnic+"subnet_id", vnic+"private_ip", "address")
	checkTaken(c.All(instanceType), vnic+"subnet_id", vnic+"hostname_label", "hostname")
	checkRanges(c)
}

func checkRanges(c *t.Ctx) {
	var all []cidrRange
	for _, vcn := range c.All(vcnType) {
		own := rangesOf(vcn, "cidr_blocks", "cidr_block")
		eachOverlap(own, func(a, b cidrRange) {
			vcn.Report("cidr_blocks", t.Error, a.String()+" overlaps "+b.String(),
				"give the VCN ranges that do not overlap")
		})
		all = append(all, own...)
		checkSubnets(vcn, own)
	}
	eachOverlap(all, reportOverlapOfVCNs)
	for _, instance := range c.All(instanceType) {
		checkAddress(instance)
	}
}

// reportOverlapOfVCNs gives an error only where OCI would refuse, which is to peer the two.
func reportOverlapOfVCNs(a, b cidrRange) {
	const connectedFix = "connected VCNs need ranges that do not overlap"
	cause := a.String() + " overlaps " + b.String() + " of the VCN " + b.node.Name()
	switch {
	case a.node == b.node:
	case peered(a.node, b.node):
		a.node.Report("cidr_blocks", t.Error, cause, connectedFix)
	case shareDRG(a.node, b.node):
		a.node.Report("cidr_blocks", t.Warning, cause, connectedFix)
	default:
		a.node.Report("cidr_blocks", t.Warning, cause, "choose another range if the two will ever be connected")
	}
}

// checkAddress warns of a private IP that is outside its instance's subnet.
func checkAddress(instance *t.Node) {
	ip, err := netip.ParseAddr(instance.Text(vnic + "private_ip"))
	subnet := instance.Follow(vnic + "subnet_id")
	if err != nil || subnet == nil {
		return
	}
	edited := instance.Differs(vnic+"private_ip", vnic+"subnet_id") || subnet.Differs("cidr_block")
	ranges := subnetRanges(subnet)
	if edited && len(ranges) > 0 && !slices.ContainsFunc(ranges, func(r cidrRange) bool { return r.Contains(ip) }) {
		instance.Report(vnic+"private_ip", t.Warning, ip.String()+" is outside the subnet "+subnet.Name(),
			"choose an address in "+ranges[0].String()+", or clear the cell")
	}
}

// cidrRange is one of a resource's ranges.
type cidrRange struct {
	netip.Prefix
	node *t.Node
}

func rangesOf(n *t.Node, paths ...string) []cidrRange {
	var blocks []cidrRange
	for _, path := range paths {
		for _, v := range append(slices.Clone(model.List(n.Config, path)), n.Get(path)) {
			text, _ := v.(string)
			if prefix, err := netip.ParsePrefix(text); err == nil {
				blocks = append(blocks, cidrRange{prefix, n})
			}
		}
	}
	return blocks
}

func subnetRanges(n *t.Node) []cidrRange { return rangesOf(n, "cidr_block", "ipv4cidr_blocks") }

// eachOverlap calls report for a changed resource's range that overlaps another.
// Ranges nest or are apart, so one pass over them in order finds all.
func eachOverlap(blocks []cidrRange, report func(changed, other cidrRange)) {
	sorted := slices.Clone(blocks)
	slices.SortStableFunc(sorted, func(a, b cidrRange) int {
		if c := a.Addr().Compare(b.Addr()); c != 0 {
			return c
		}
		return a.Bits() - b.Bits()
	})
	var outer cidrRange
	for _, b := range sorted {
		switch {
		case outer.node == nil || !outer.Overlaps(b.Prefix):
			outer = b
		case b.node.Differs("cidr_block", "cidr_blocks", "ipv4cidr_blocks"):
			report(b, outer)
		case outer.node.Differs("cidr_block", "cidr_blocks", "ipv4cidr_blocks"):
			report(outer, b)
		}
	}
}

func checkSubnets(vcn *t.Node, own []cidrRange) {
	var all []cidrRange
	for _, subnet := range slices.Concat(vcn.Linked(subnetType, "vcn_id"), vcn.Linked("oci_core_vlan", "vcn_id")) {
		for _, b := range subnetRanges(subnet) {
			all = append(all, b)
			inside := slices.ContainsFunc(own, func(o cidrRange) bool {
				return o.Contains(b.Addr()) && o.Bits() <= b.Bits()
			})
			edited := subnet.Differs("cidr_block", "ipv4cidr_blocks", "vcn_id") || vcn.Differs("cidr_blocks")
			if edited && !inside && len(own) > 0 && !vcn.Failed() {
				subnet.Report("cidr_block", t.Error, b.String()+" is outside the VCN "+vcn.Name(),
					"choose a range in "+own[0].String()+", or widen the VCN")
			}
		}
	}
	eachOverlap(all, func(a, b cidrRange) {
		a.node.Report("cidr_block", t.Error, a.String()+" overlaps "+b.String()+" of "+b.node.Name(),
			"choose a free range")
	})
}

func peered(a, b *t.Node) bool {
	return slices.ContainsFunc(a.Linked(lpgType, "vcn_id"), func(lpg *t.Node) bool {
		return peerOf(lpg).Follow("vcn_id") == b
	})
}

func shareDRG(a, b *t.Node) bool {
	drg := attachmentOf(a).Follow("drg_id")
	return drg != nil && drg == attachmentOf(b).Follow("drg_id")
}

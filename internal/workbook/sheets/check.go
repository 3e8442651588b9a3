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
	var ranges []block
	for _, vcn := range c.All(vcnType) {
		own := blocksOf(vcn, "cidr_blocks", "cidr_block")
		overlaps(own, func(a, b block) {
			vcn.Report("cidr_blocks", false, a.String()+" overlaps "+b.String(), "give the VCN ranges that do not overlap")
		})
		ranges = append(ranges, own...)
		checkSubnets(vcn, own)
	}
	overlaps(ranges, func(a, b block) {
		if a.node != b.node && connected(a.node, b.node) {
			a.node.Report("cidr_blocks", !peered(a.node, b.node), a.String()+" overlaps "+b.String()+" of the VCN "+b.node.Name(), "connected VCNs need ranges that do not overlap")
		} else if a.node != b.node {
			a.node.Report("cidr_blocks", true, a.String()+" overlaps "+b.String()+" of the VCN "+b.node.Name(), "choose another range if the two will ever be connected")
		}
	})
	for _, instance := range c.All(instanceType) {
		ip, err := netip.ParseAddr(instance.Text(vnic + "private_ip"))
		subnet := instance.Follow(vnic + "subnet_id")
		if err != nil || subnet == nil || !instance.Differs(vnic+"private_ip", vnic+"subnet_id") && !subnet.Differs("cidr_block") {
			continue
		}
		if own := subnetBlocks(subnet); len(own) > 0 && !slices.ContainsFunc(own, func(b block) bool { return b.Contains(ip) }) {
			instance.Report(vnic+"private_ip", true, ip.String()+" is outside the subnet "+subnet.Name(), "choose an address in "+own[0].String()+", or clear the cell")
		}
	}
}

// block is one of a resource's ranges.
type block struct {
	netip.Prefix
	node *t.Node
}

func blocksOf(n *t.Node, paths ...string) []block {
	var blocks []block
	for _, path := range paths {
		for _, v := range append(slices.Clone(model.List(n.Config, path)), n.Get(path)) {
			text, _ := v.(string)
			if prefix, err := netip.ParsePrefix(text); err == nil {
				blocks = append(blocks, block{prefix, n})
			}
		}
	}
	return blocks
}

func subnetBlocks(n *t.Node) []block { return blocksOf(n, "cidr_block", "ipv4cidr_blocks") }

// overlaps calls report for a changed resource's range that overlaps another.
// Ranges nest or are apart, so one pass over them in order finds all.
func overlaps(blocks []block, report func(changed, other block)) {
	sorted := slices.Clone(blocks)
	slices.SortStableFunc(sorted, func(a, b block) int {
		if c := a.Addr().Compare(b.Addr()); c != 0 {
			return c
		}
		return a.Bits() - b.Bits()
	})
	var outer block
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

func checkSubnets(vcn *t.Node, own []block) {
	var all []block
	for _, subnet := range slices.Concat(vcn.Linked(subnetType, "vcn_id"), vcn.Linked("oci_core_vlan", "vcn_id")) {
		for _, b := range subnetBlocks(subnet) {
			all = append(all, b)
			inside := slices.ContainsFunc(own, func(o block) bool { return o.Contains(b.Addr()) && o.Bits() <= b.Bits() })
			if !inside && len(own) > 0 && !vcn.Failed() && (subnet.Differs("cidr_block", "ipv4cidr_blocks", "vcn_id") || vcn.Differs("cidr_blocks")) {
				subnet.Report("cidr_block", false, b.String()+" is outside the VCN "+vcn.Name(), "choose a range in "+own[0].String()+", or widen the VCN")
			}
		}
	}
	overlaps(all, func(a, b block) {
		a.node.Report("cidr_block", false, a.String()+" overlaps "+b.String()+" of "+b.node.Name(), "choose a free range")
	})
}

func peered(a, b *t.Node) bool {
	return slices.ContainsFunc(a.Linked(lpgType, "vcn_id"), func(lpg *t.Node) bool { return peerOf(lpg).Follow("vcn_id") == b })
}

func connected(a, b *t.Node) bool {
	drg := attachmentOf(a).Follow("drg_id")
	return peered(a, b) || drg != nil && drg == attachmentOf(b).Follow("drg_id")
}

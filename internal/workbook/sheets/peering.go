package sheets

import (
	"cmp"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

// This file peers VCNs by their local peering gateways (LPGs).

// peerOf returns the LPG at the other end, whichever of the two holds the link.
func peerOf(side *t.Node) *t.Node {
	if others := side.Linked(side.Address.Type, "peer_id"); len(others) > 0 {
		return others[0]
	}
	return side.Follow("peer_id")
}

func peeringColumn() t.Column {
	return t.Column{
		Header: peeringHeader,
		Stage:  t.Last,
		Format: t.Format{Syntax: "`hub`, `spoke:<hub>`, `peer:<vcn>[,<vcn>]`, `none` or `exported`"},
		Doc:    "Pairs the next free LPG of each side, once. `LPG Peer` then shows the link.",
		Get: func(c *t.Ctx) string {
			if len(c.Linked(lpgType, "vcn_id")) > 0 {
				return "exported"
			}
			return "none"
		},
		Set: func(c *t.Ctx, text string) error {
			fields := cell.Fields(text, ":", 2)
			role, err := t.Enum("hub", "spoke", "peer", "none", "exported").Value(c, fields[0], nil)
			if role != "spoke" && role != "peer" {
				return err
			}
			if fields[1] == "" {
				return t.Bad(text+" names no VCN", "write spoke:<hub> or peer:<vcn>")
			}
			for _, other := range cell.Split(strings.TrimPrefix(fields[1], ":"), ",") {
				v, err := vcnTarget().Find(c, other)
				if vcn := c.Resolve(v); vcn == nil {
					c.Fail(cmp.Or(err, t.Bad(other+" is not on this sheet", "put the other LPG's OCID under LPG Peer")))
				} else if role == "spoke" {
					lpg, err := peerVCNs(c, vcn, c.Node)
					c.Fail(err)
					if lpg != nil {
						deriveTransit(c, vcn, c.Node, lpg)
					}
				} else {
					_, err := peerVCNs(c, c.Node, vcn)
					c.Fail(err)
				}
			}
			return nil
		},
	}
}

// peerVCNs links two VCNs by their next free LPGs. It returns the first one's, which
// holds the link, or nil if the two are peered already.
func peerVCNs(c *t.Ctx, from, to *t.Node) (*t.Node, error) {
	if peered(from, to) {
		return nil, nil
	}
	near, err := freeLPG(from)
	if err != nil {
		return nil, err
	}
	far, err := freeLPG(to)
	if err != nil {
		return nil, err
	}
	near.Set("peer_id", far.Ref("id"))
	c.Relink(lpgType, "peer_id")
	return near, nil
}

func freeLPG(vcn *t.Node) (*t.Node, error) {
	for _, lpg := range vcn.Linked(lpgType, "vcn_id") {
		if peerOf(lpg) == nil && lpg.Get("peer_id") == nil {
			return lpg, nil
		}
	}
	return nil, t.Bad("the VCN "+vcn.Name()+" has no free LPG for this peering", "add one to its LPG Required")
}

// deriveTransit routes between a spoke and the hub's DRG.
func deriveTransit(c *t.Ctx, hub, spoke, lpg *t.Node) {
	drg := gatewayOf(hub, drgType)
	if drg == nil {
		return
	}
	if lpg.Get("route_table_id") == nil {
		at := c.Of(hub)
		tableName := "Route Table associated with LPG-" + lpg.Name()
		routeTables().ensure(at, at.Show(tableName))
		if tables := routeTables().target().Candidates(at, tableName); len(tables) > 0 {
			lpg.Set("route_table_id", tables[0].Ref("id"))
		}
	}
	addRoutes(c, lpg.Follow("route_table_id"), routesTo(c, "onprem_destinations", drg))
	addRoutes(c, attachmentOf(hub).Follow("network_details.0.route_table_id"), routesToVCN(spoke, lpg.Ref("id")))
}

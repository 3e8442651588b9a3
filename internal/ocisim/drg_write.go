package ocisim

import (
	"cmp"

	"github.com/oracle/oci-go-sdk/v65/core"
)

func drgWrites() []writable {
	inside := []related{pointingAt(core.DrgRouteTable{}, "drgId"), pointingAt(core.DrgRouteDistribution{}, "drgId")}
	return []writable{
		{
			model: core.Drg{}, held: true, created: does(completeDRG), parts: inside, followers: inside,
			create: forms{core.CreateDrgDetails{}}, update: forms{core.UpdateDrgDetails{}},
		},
		{
			model: core.DrgAttachment{}, prepare: checks(prepareDRGAttachment), created: does(learnRoutes),
			create: forms{core.CreateDrgAttachmentDetails{}}, update: forms{core.UpdateDrgAttachmentDetails{}},
			parts: []related{pointingAt(core.DrgRouteRule{}, "nextHopDrgAttachmentId", "routeType", "DYNAMIC")},
			more: []operation{setter("RemoveExportDrgRouteDistribution", "removeExportDrgRouteDistribution",
				"exportDrgRouteDistributionId", "")},
		},
		{
			model: core.DrgRouteTable{}, held: true, prepare: besideOwner("drgId"),
			create: forms{core.CreateDrgRouteTableDetails{}}, update: forms{core.UpdateDrgRouteTableDetails{}},
			more: append(batches{
				child: core.DrgRouteRule{}, name: "DrgRouteRules", verb: "DrgRouteRules",
				list: "routeRules", ids: "routeRuleIds", add: core.AddDrgRouteRulesDetails{},
				update: core.UpdateDrgRouteRulesDetails{}, remove: core.RemoveDrgRouteRulesDetails{},
			}.operations(), setter("RemoveImportDrgRouteDistribution", "removeImportDrgRouteDistribution",
				"importDrgRouteDistributionId", "")),
		},
		{model: core.DrgRouteRule{}, defaults: core.DrgRouteRule{
			RouteType: "STATIC", RouteProvenance: "STATIC", IsConflict: new(false), IsBlackhole: new(false),
		}},
		{
			model: core.DrgRouteDistribution{}, held: true, prepare: besideOwner("drgId"),
			create: forms{core.CreateDrgRouteDistributionDetails{}},
			update: forms{core.UpdateDrgRouteDistributionDetails{}},
			more: batches{
				child: core.DrgRouteDistributionStatement{}, name: "DrgRouteDistributionStatements",
				verb: "DrgRouteDistributionStatements", list: "statements", ids: "statementIds",
				add:    core.AddDrgRouteDistributionStatementsDetails{},
				update: core.UpdateDrgRouteDistributionStatementsDetails{},
				remove: core.RemoveDrgRouteDistributionStatementsDetails{},
			}.operations(),
		},
	}
}

func connectivityWrites() []writable {
	attachment := pointingAt(core.DrgAttachment{}, "networkDetails.id")
	return []writable{
		{
			model: core.RemotePeeringConnection{}, defaults: core.RemotePeeringConnection{PeeringStatus: "NEW"},
			create:  forms{core.CreateRemotePeeringConnectionDetails{}},
			update:  forms{core.UpdateRemotePeeringConnectionDetails{}},
			created: does(completePeering), deleted: revokePeer, parts: []related{attachment}, remote: "peerId",
			more: []operation{action("ConnectRemotePeeringConnections", "connect", connectRegions)},
		},
		{
			model: core.Cpe{}, held: true,
			create: forms{core.CreateCpeDetails{}}, update: forms{core.UpdateCpeDetails{}},
		},
		{
			model: core.IpSecConnection{}, created: does(completeVPN),
			create: forms{core.CreateIpSecConnectionDetails{}}, update: forms{core.UpdateIpSecConnectionDetails{}},
			defaults: core.IpSecConnection{CpeLocalIdentifierType: "IP_ADDRESS", TransportType: "INTERNET"},
		},
		{model: core.IpSecConnectionTunnel{}, parts: []related{attachment}},
		{
			model: core.PublicIpPool{}, held: true, defaults: core.PublicIpPool{CidrBlocks: []string{}},
			create: forms{core.CreatePublicIpPoolDetails{}}, update: forms{core.UpdatePublicIpPoolDetails{}},
		},
	}
}

// besideOwner puts a new object in the compartment of its owner, whose ID is in a field of the request.
func besideOwner(path string) hook {
	return func(w *write) error {
		if w.isNew() {
			w.beside(new(w.body.text(path)))
		}
		return nil
	}
}

func completeDRG(w *write, drg *core.Drg) { w.generateTables(drg) }

func prepareDRGAttachment(w *write, attachment *core.DrgAttachment) error {
	drg := linked[core.Drg](w, attachment.DrgId)
	network, isVCN := attachment.NetworkDetails.(core.VcnDrgAttachmentNetworkDetails)
	if !isVCN && attachment.NetworkDetails != nil {
		if w.isNew() {
			return invalid("only a VCN is attached by this call")
		}
		return nil
	}
	vcn := linked[core.Vcn](w, cmp.Or(network.Id, attachment.VcnId))
	if vcn == nil {
		return missing("networkDetails.id or vcnId")
	}
	if w.isNew() && len(Where[core.DrgAttachment](w.Console, "vcnId", *vcn.Id)) > 0 {
		return conflict("the VCN %q is attached to a DRG already", *vcn.DisplayName)
	}
	network.Id = vcn.Id
	network.VcnRouteType = cmp.Or(network.VcnRouteType, "SUBNET_CIDRS")
	network.RouteTableId = cmp.Or(network.RouteTableId, attachment.RouteTableId)
	attachment.NetworkDetails = network
	attachment.VcnId = vcn.Id
	attachment.RouteTableId = network.RouteTableId
	attachment.DrgRouteTableId = cmp.Or(attachment.DrgRouteTableId, drg.DefaultDrgRouteTables.Vcn)
	attachment.IsCrossTenancy = new(false)
	w.beside(vcn.Id)
	return nil
}

func learnRoutes(w *write, attachment *core.DrgAttachment) {
	drg := linked[core.Drg](w, attachment.DrgId)
	table := linked[core.DrgRouteTable](w, drg.DefaultDrgRouteTables.Vcn)
	w.addDRGRoute(table, *linked[core.Vcn](w, attachment.VcnId).CidrBlock, attachment, "DYNAMIC", "VCN")
}

func completePeering(w *write, rpc *core.RemotePeeringConnection) {
	w.attachPeering(linked[core.Drg](w, rpc.DrgId), rpc)
}

func connectRegions(
	w *write, here *core.RemotePeeringConnection, to *core.ConnectRemotePeeringConnectionsDetails,
) error {
	there := linked[core.RemotePeeringConnection](w, to.PeerId)
	if there == nil || w.Beside(there).region != *to.PeerRegionName {
		return absent("peerId leads to no remote peering connection in %s", *to.PeerRegionName)
	}
	if cmp.Or(here.PeerId, there.PeerId) != nil {
		return conflict("one of the connections has a peer already")
	}
	connect := func(rpc, peer *core.RemotePeeringConnection) {
		rpc.PeerId = peer.Id
		rpc.PeeringStatus = "PEERED"
		rpc.PeerRegionName = new(w.Beside(peer).region)
		rpc.PeerTenancyId = &w.sim.tenancy
		w.Save(rpc)
	}
	connect(here, there)
	connect(there, here)
	return nil
}

func completeVPN(w *write, vpn *core.IpSecConnection) {
	drg := linked[core.Drg](w, vpn.DrgId)
	cpe := linked[core.Cpe](w, vpn.CpeId)
	vpn.CpeLocalIdentifier = cmp.Or(vpn.CpeLocalIdentifier, cpe.IpAddress)
	w.addTunnels(vpn, drg, cpe)
}

package ocisim

import (
	"cmp"

	"github.com/oracle/oci-go-sdk/v65/core"
)

func gatewayWrites() []writable {
	return []writable{
		{
			model: core.InternetGateway{}, held: true, prepare: onePerVCN,
			create: forms{core.CreateInternetGatewayDetails{}}, update: forms{core.UpdateInternetGatewayDetails{}},
		},
		{
			model: core.NatGateway{}, held: true, created: does(assignNATAddress),
			create: forms{core.CreateNatGatewayDetails{}}, update: forms{core.UpdateNatGatewayDetails{}},
			parts:   []related{pointingAt(core.PublicIp{}, "assignedEntityId", "lifetime", "EPHEMERAL")},
			deleted: func(w *write) { w.releasePublicIPs(w.object.ID()) },
		},
		{
			model: core.ServiceGateway{}, held: true, prepare: checks(nameServices),
			create: forms{core.CreateServiceGatewayDetails{}}, update: forms{core.UpdateServiceGatewayDetails{}},
		},
		{
			model: core.LocalPeeringGateway{}, held: true, deleted: revokePeer,
			create:   forms{core.CreateLocalPeeringGatewayDetails{}},
			update:   forms{core.UpdateLocalPeeringGatewayDetails{}},
			defaults: core.LocalPeeringGateway{PeeringStatus: "NEW"},
			more:     []operation{action("ConnectLocalPeeringGateways", "connect", connectGateways)},
		},
	}
}

func onePerVCN(w *write) error {
	if w.isNew() && len(w.live(w.kind, nil, map[string]string{"vcnId": w.body.text("vcnId")})) > 0 {
		return invalid("a VCN can have only one %s", w.kind.Name)
	}
	return nil
}

func assignNATAddress(w *write, gateway *core.NatGateway) {
	ip := linked[core.PublicIp](w, gateway.PublicIpId)
	if ip == nil {
		ip = w.addPublicIP(&core.PublicIp{
			DisplayName: new("IP for NAT gateway " + *gateway.DisplayName), Lifetime: "EPHEMERAL", Scope: "REGION",
		}, nil)
	}
	ip.AssignedEntityId = gateway.Id
	ip.AssignedEntityType = "NAT_GATEWAY"
	ip.LifecycleState = "ASSIGNED"
	w.Save(ip)
	gateway.PublicIpId = ip.Id
	gateway.NatIp = ip.IpAddress
}

func nameServices(w *write, gateway *core.ServiceGateway) error {
	for i, entry := range gateway.Services {
		gateway.Services[i].ServiceName = linked[core.Service](w, entry.ServiceId).Name
	}
	return nil
}

func connectGateways(w *write, here *core.LocalPeeringGateway, to *core.ConnectLocalPeeringGatewaysDetails) error {
	there := linked[core.LocalPeeringGateway](w, to.PeerId)
	if there == nil {
		return absent("peerId leads to no local peering gateway")
	}
	if cmp.Or(here.PeerId, there.PeerId) != nil {
		return conflict("one of the gateways has a peer already")
	}
	connect := func(gateway, peer *core.LocalPeeringGateway) {
		vcn := linked[core.Vcn](w, peer.VcnId)
		gateway.PeerId = peer.Id
		gateway.PeeringStatus = "PEERED"
		gateway.PeeringStatusDetails = new("Connected to a peer.")
		gateway.PeerAdvertisedCidr = vcn.CidrBlock
		gateway.PeerAdvertisedCidrDetails = vcn.CidrBlocks
		w.Save(gateway)
	}
	connect(here, there)
	connect(there, here)
	return nil
}

func revokePeer(w *write) {
	if peer := w.byID(w.object.Fields["peerId"]); peer != nil {
		setText(field(peer.Model, "peeringStatus"), "REVOKED")
		w.Save(peer.Model)
	}
}

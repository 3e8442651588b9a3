package ocisim

import (
	"fmt"

	"github.com/oracle/oci-go-sdk/v65/bastion"
	"github.com/oracle/oci-go-sdk/v65/core"
)

func connectivityService() Service {
	s := coreService(
		Kind{
			Model: core.RemotePeeringConnection{}, Path: "/remotePeeringConnections",
			OCID: "remotepeeringconnection", Search: "RemotePeeringConnection",
		},
		Kind{Model: core.Cpe{}, Path: "/cpes", OCID: "cpe", Search: "Cpe"},
		Kind{
			Model: core.IpSecConnection{}, Name: "IPSecConnection", Path: "/ipsecConnections",
			OCID: "ipsecconnection", Search: "IPSecConnection",
		},
		Kind{
			Model: core.IpSecConnectionTunnel{}, Name: "IPSecConnectionTunnel",
			Path: "/ipsecConnections/{ipscId}/tunnels", OCID: "ipsectunnel",
		},
		Kind{
			Model: core.PublicIpPool{}, Path: "/publicIpPools", OCID: "publicippool", Live: "ACTIVE",
			Gone: "DELETED", Wrapper: "items", Summary: core.PublicIpPoolSummary{},
		},
	)
	s.Acme = acmeConnectivity
	return s
}

// attachConnection adds the attachment that OCI makes for a peering or a tunnel.
func (c Console) attachConnection(drg *core.Drg, name string, table *string, details core.DrgAttachmentNetworkDetails) {
	Add(c.Beside(drg), &core.DrgAttachment{
		DrgId: drg.Id, DisplayName: &name, DrgRouteTableId: table, NetworkDetails: details,
		ExportDrgRouteDistributionId: drg.DefaultExportDrgRouteDistributionId, IsCrossTenancy: new(false),
	})
}

func (c Console) attachPeering(drg *core.Drg, rpc *core.RemotePeeringConnection) {
	c.attachConnection(drg, "DRG Attachment for RPC: "+*rpc.DisplayName,
		drg.DefaultDrgRouteTables.RemotePeeringConnection,
		core.RemotePeeringConnectionDrgAttachmentNetworkDetails{Id: rpc.Id})
}

// PeerRegions connects two DRGs through a new remote peering connection on each.
func (c Console) PeerRegions(a, b *core.Drg) (onA, onB *core.RemotePeeringConnection) {
	connection := func(from, to *core.Drg) *core.RemotePeeringConnection {
		rpc := Add(c.Beside(from), &core.RemotePeeringConnection{
			DrgId: from.Id, DisplayName: new("to-" + *to.DisplayName), PeeringStatus: "PEERED",
			PeerRegionName: new(c.Beside(to).region), PeerTenancyId: &c.sim.tenancy,
		})
		c.attachPeering(from, rpc)
		return rpc
	}
	onA = connection(a, b)
	onB = connection(b, a)
	onA.PeerId = onB.Id
	onB.PeerId = onA.Id
	c.Save(onA, onB)
	return onA, onB
}

// AttachmentOf returns the DRG attachment of a remote peering connection.
func (c Console) AttachmentOf(rpc *core.RemotePeeringConnection) *core.DrgAttachment {
	return Where[core.DrgAttachment](c, "networkDetails.id", *rpc.Id)[0]
}

// CreateVPN adds a site-to-site VPN with its two tunnels.
func (c Console) CreateVPN(name string, drg *core.Drg, cpe *core.Cpe, routes ...string) *core.IpSecConnection {
	vpn := Add(c, &core.IpSecConnection{
		DisplayName: &name, DrgId: drg.Id, CpeId: cpe.Id, StaticRoutes: append([]string{}, routes...),
		CpeLocalIdentifier: cpe.IpAddress, CpeLocalIdentifierType: "IP_ADDRESS", TransportType: "INTERNET",
	})
	c.addTunnels(vpn, drg, cpe)
	return vpn
}

func (c Console) addTunnels(vpn *core.IpSecConnection, drg *core.Drg, cpe *core.Cpe) {
	for n := 1; n <= 2; n++ {
		tunnel := AddUnder(c, vpn, &core.IpSecConnectionTunnel{
			DisplayName: new(fmt.Sprintf("%s-%d", *vpn.DisplayName, n)), CpeIp: cpe.IpAddress,
			VpnIp: c.publicAddress(), Status: "UP", IkeVersion: "V2", Routing: "STATIC",
		})
		c.attachConnection(drg, "DRG Attachment for IPSec Tunnel: "+*tunnel.DisplayName,
			drg.DefaultDrgRouteTables.IpsecTunnel,
			core.IpsecTunnelDrgAttachmentNetworkDetails{Id: tunnel.Id, IpsecConnectionId: vpn.Id})
	}
}

func acmeConnectivity(a *AcmeTenancy) {
	c := a.Network
	drg := Find[core.Drg](c, "transit")
	router := Add(c, &core.Cpe{
		DisplayName: new("office-router"), IpAddress: new("203.0.113.10"), IsPrivate: new(false),
	})
	c.CreateVPN("office", drg, router, "192.168.0.0/16")
	Add(c, &core.PublicIpPool{DisplayName: new("own-addresses"), CidrBlocks: []string{"198.51.100.0/24"}})
	if regions := c.sim.regions; len(regions) > 1 {
		rpc, _ := c.PeerRegions(drg, c.InRegion(regions[1]).CreateDRG("recovery"))
		attachment := c.AttachmentOf(rpc)
		attachment.DrgRouteTableId = Find[core.DrgRouteTable](c, "spokes").Id
		c.Save(attachment)
	}
}

func bastionService() Service {
	return Service{
		Host: "bastion", Base: "/20210331",
		Kinds: []Kind{
			{
				Model: bastion.Bastion{}, Path: "/bastions", OCID: "bastion", Summary: bastion.BastionSummary{},
				Search: "Bastion",
			},
		},
		Acme: func(a *AcmeTenancy) {
			Add(a.Security, &bastion.Bastion{
				Name: new("operators"), BastionType: new("STANDARD"), TargetVcnId: a.ProdVCN.Id,
				TargetSubnetId: a.AppSubnet.Id, ClientCidrBlockAllowList: []string{"203.0.113.0/24"},
				MaxSessionTtlInSeconds: new(10800), MaxSessionsAllowed: new(20), DnsProxyStatus: "DISABLED",
				PrivateEndpointIpAddress: a.Security.nextAddress(a.AppSubnet), SystemTags: map[string]map[string]any{},
				SecurityAttributes: map[string]map[string]any{},
			})
		},
	}
}

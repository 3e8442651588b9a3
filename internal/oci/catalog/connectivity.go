package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/bastion"
	"github.com/oracle/oci-go-sdk/v65/core"
)

// connectivityTypes are the ways into a network from outside it.
func connectivityTypes(l *shared) []*Type {
	type sdk = core.VirtualNetworkClient
	vn := core.NewVirtualNetworkClientWithConfigurationProvider
	bastions := bastion.NewBastionClientWithConfigurationProvider
	cpes := inCompartments(call(vn, sdk.ListCpes))
	vpns := inCompartments(call(vn, sdk.ListIPSecConnections)).ifAny(cpes, nil)

	return []*Type{{
		Name:   "oci_core_remote_peering_connection",
		List:   inCompartments(call(vn, sdk.ListRemotePeeringConnections)).ifAny(l.drgs, nil),
		Within: "{drgId}",
		Mutual: []string{"peer_id", "peer_region_name"},
	}, {
		Name: "oci_core_cpe",
		List: cpes,
	}, {
		Name: "oci_core_ipsec",
		List: vpns,
	}, {
		Name:        "oci_core_ipsec_connection_tunnel_management",
		List:        under(vpns, call(vn, sdk.ListIPSecConnectionTunnels, "IpscId={id}")),
		Unsupported: "the provider cannot import it, and creating it would reconfigure the live tunnel",
	}, {
		Name: "oci_core_public_ip_pool",
		List: inCompartments(call(vn, sdk.ListPublicIpPools)),
	}, {
		Name:    "oci_bastion_bastion",
		Service: "bastion",
		List: inCompartments(call(bastions, bastion.BastionClient.ListBastions)).
			get(call(bastions, bastion.BastionClient.GetBastion, "BastionId={id}")),
	}}
}

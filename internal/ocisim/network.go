package ocisim

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"
)

// coreService is the core API with some of its kinds. Several files each serve a part of it.
func coreService(kinds ...Kind) Service {
	return Service{Host: "iaas", Base: "/20160918", Live: "AVAILABLE", Gone: "TERMINATED", Kinds: kinds}
}

func networkService() Service {
	s := coreService(
		Kind{Model: core.Vcn{}, Path: "/vcns", OCID: "vcn", Search: "Vcn"},
		Kind{Model: core.VcnDnsResolverAssociation{}, Path: "/vcns/{vcnId}/dnsResolverAssociation", Singleton: true},
		Kind{Model: core.Subnet{}, Path: "/subnets", OCID: "subnet", Search: "Subnet"},
		Kind{Model: core.Vlan{}, Path: "/vlans", OCID: "vlan", Search: "Vlan"},
		Kind{Model: core.RouteTable{}, Path: "/routeTables", OCID: "routetable", Search: "RouteTable"},
		Kind{Model: core.SecurityList{}, Path: "/securityLists", OCID: "securitylist", Search: "SecurityList"},
		Kind{Model: core.DhcpOptions{}, Path: "/dhcps", OCID: "dhcpoptions", Search: "DHCPOptions"},
		Kind{
			Model: core.InternetGateway{}, Path: "/internetGateways", OCID: "internetgateway",
			Search: "InternetGateway",
		},
		Kind{Model: core.NatGateway{}, Path: "/natGateways", OCID: "natgateway", Search: "NatGateway"},
		Kind{Model: core.ServiceGateway{}, Path: "/serviceGateways", OCID: "servicegateway", Search: "ServiceGateway"},
		Kind{
			Model: core.LocalPeeringGateway{}, Path: "/localPeeringGateways", OCID: "localpeeringgateway",
			Search: "LocalPeeringGateway",
		},
		Kind{
			Model: core.NetworkSecurityGroup{}, Path: "/networkSecurityGroups", OCID: "networksecuritygroup",
			Need: []string{"compartmentId|vlanId"}, Search: "NetworkSecurityGroup",
		},
		Kind{
			Model: core.SecurityRule{}, Name: "NetworkSecurityGroupSecurityRule",
			Path: "/networkSecurityGroups/{nsgId}/securityRules", NoGet: true,
		},
		Kind{Model: core.Service{}, Path: "/services", OCID: "service", Need: []string{}},
		Kind{Model: core.Vnic{}, Path: "/vnics", OCID: "vnic", Gone: Vanishes, NoList: true, Search: "Vnic"},
		Kind{
			Model: core.PrivateIp{}, Path: "/privateIps", OCID: "privateip",
			Need: []string{"subnetId|vnicId|vlanId"}, Search: "PrivateIp",
		},
		Kind{
			Model: core.PublicIp{}, Path: "/publicIps", OCID: "publicip", Gone: Vanishes,
			Need: []string{compartmentField, "scope"}, Match: matchPublicIP, Search: "PublicIp",
		},
	)
	s.Provide = provideServices
	s.Acme = acmeNetwork
	return s
}

// matchPublicIP lists addresses that belong to an availability domain only when one is named.
func matchPublicIP(query url.Values, fields map[string]string) bool {
	return fields["availabilityDomain"] == query.Get("availabilityDomain")
}

func provideServices(root Console) {
	for _, region := range root.sim.regions {
		c := root.InRegion(region).In("")
		key := regionKey(region)
		for _, name := range []string{allServicesName(region), "OCI " + key + " Object Storage"} {
			label := strings.NewReplacer("object storage", "objectstorage", " ", "-").Replace(strings.ToLower(name))
			Add(c, &core.Service{Name: &name, Description: &name, CidrBlock: &label})
		}
	}
}

// AllServices returns the current region's entry for the whole Oracle Services Network.
func (c Console) AllServices() *core.Service {
	return Find[core.Service](c, allServicesName(c.region))
}

func allServicesName(region string) string {
	return "All " + regionKey(region) + " Services In Oracle Services Network"
}

// CreateVCN creates a VCN with its default route table, security list and DHCP
// options, and its DNS resolver. An empty DNS label turns host names off.
func (c Console) CreateVCN(name, cidr, dnsLabel string) *core.Vcn {
	vcn := &core.Vcn{DisplayName: &name, CidrBlock: &cidr, CidrBlocks: []string{cidr}}
	if dnsLabel != "" {
		vcn.DnsLabel = &dnsLabel
		vcn.VcnDomainName = new(dnsLabel + ".oraclevcn.com")
	}
	Add(c, vcn)
	c.addVCNDefaults(vcn)
	c.Save(vcn)
	c.createResolver(vcn)
	return vcn
}

// addVCNDefaults adds a VCN's default route table, security list and DHCP options.
func (c Console) addVCNDefaults(vcn *core.Vcn) {
	name := *vcn.DisplayName
	options := []core.DhcpOption{core.DhcpDnsOption{ServerType: "VcnLocalPlusInternet", CustomDnsServers: []string{}}}
	if vcn.VcnDomainName != nil {
		options = append(options, core.DhcpSearchDomainOption{SearchDomainNames: []string{*vcn.VcnDomainName}})
	}
	vcn.DefaultRouteTableId = c.CreateRouteTable(vcn, "Default Route Table for "+name).Id
	vcn.DefaultSecurityListId = c.CreateSecurityList(vcn, "Default Security List for "+name,
		IngressTCP(Anywhere, 22), IngressICMP(Anywhere, 3, new(4)), IngressICMP(*vcn.CidrBlock, 3, nil)).Id
	vcn.DefaultDhcpOptionsId = Add(c, &core.DhcpOptions{
		VcnId: vcn.Id, DisplayName: new("Default DHCP Options for " + name),
		Options: options, DomainNameType: "CUSTOM_DOMAIN",
	}).Id
}

// DeleteVCN deletes a VCN and the network objects in it. Terminate its servers first.
func (c Console) DeleteVCN(vcn *core.Vcn) {
	for _, o := range c.Objects() {
		if o.Fields["vcnId"] == *vcn.Id && o.parent == nil && !o.Gone() {
			c.Delete(o.Model)
		}
	}
	c.deleteResolver(vcn)
	c.Delete(vcn)
}

// CreateSubnet adds a regional subnet, with the VCN's defaults for what is unset.
func (c Console) CreateSubnet(vcn *core.Vcn, subnet *core.Subnet) *core.Subnet {
	subnet.VcnId = vcn.Id
	subnet.RouteTableId = cmp.Or(subnet.RouteTableId, vcn.DefaultRouteTableId)
	subnet.DhcpOptionsId = cmp.Or(subnet.DhcpOptionsId, vcn.DefaultDhcpOptionsId)
	if subnet.SecurityListIds == nil {
		subnet.SecurityListIds = []string{*vcn.DefaultSecurityListId}
	}
	subnet.ProhibitPublicIpOnVnic = cmp.Or(subnet.ProhibitPublicIpOnVnic, new(false))
	subnet.ProhibitInternetIngress = subnet.ProhibitPublicIpOnVnic
	subnet.Ipv4CidrBlocks = []string{*subnet.CidrBlock}
	subnet.VirtualRouterIp = new(address(*subnet.CidrBlock, 1))
	subnet.VirtualRouterMac = new("00:00:17:5A:3C:01")
	if subnet.DnsLabel != nil && vcn.VcnDomainName != nil {
		subnet.SubnetDomainName = new(*subnet.DnsLabel + "." + *vcn.VcnDomainName)
	}
	return Add(c, subnet)
}

// address returns the nth address of an IPv4 block.
func address(cidr string, n int) string {
	b := netip.MustParsePrefix(cidr).Addr().As4()
	n += int(b[2])<<8 + int(b[3])
	return fmt.Sprintf("%d.%d.%d.%d", b[0], b[1], n>>8, n&255)
}

// Anywhere is the CIDR block of all IPv4 addresses.
const Anywhere = "0.0.0.0/0"

// RouteTo is a route rule for a CIDR block.
func RouteTo(cidr string, target *string) core.RouteRule {
	return core.RouteRule{
		Destination: &cidr, DestinationType: "CIDR_BLOCK", NetworkEntityId: target, RouteType: "STATIC",
	}
}

// CreateRouteTable adds a route table to a VCN.
func (c Console) CreateRouteTable(vcn *core.Vcn, name string, rules ...core.RouteRule) *core.RouteTable {
	return Add(c, &core.RouteTable{VcnId: vcn.Id, DisplayName: &name, RouteRules: rules})
}

func tcpPort(port int) *core.TcpOptions {
	return &core.TcpOptions{DestinationPortRange: &core.PortRange{Min: &port, Max: &port}}
}

// IngressTCP is a stateful security list rule for one port.
func IngressTCP(source string, port int) core.IngressSecurityRule {
	return core.IngressSecurityRule{
		Protocol: new("6"), Source: &source, SourceType: "CIDR_BLOCK", IsStateless: new(false),
		TcpOptions: tcpPort(port),
	}
}

// IngressICMP is a stateful security list rule for one ICMP type. A nil code means any.
func IngressICMP(source string, icmpType int, code *int) core.IngressSecurityRule {
	return core.IngressSecurityRule{
		Protocol: new("1"), Source: &source, SourceType: "CIDR_BLOCK", IsStateless: new(false),
		IcmpOptions: &core.IcmpOptions{Type: &icmpType, Code: code},
	}
}

// CreateSecurityList adds a security list that lets all traffic out.
func (c Console) CreateSecurityList(
	vcn *core.Vcn, name string, ingress ...core.IngressSecurityRule,
) *core.SecurityList {
	return Add(c, &core.SecurityList{
		VcnId: vcn.Id, DisplayName: &name, IngressSecurityRules: ingress,
		EgressSecurityRules: []core.EgressSecurityRule{
			{Protocol: new("all"), Destination: new(Anywhere), DestinationType: "CIDR_BLOCK", IsStateless: new(false)},
		},
	})
}

// CreateNSG adds a network security group to a VCN.
func (c Console) CreateNSG(vcn *core.Vcn, name string) *core.NetworkSecurityGroup {
	return Add(c, &core.NetworkSecurityGroup{VcnId: vcn.Id, DisplayName: &name})
}

// AllowTCP adds an ingress rule to an NSG. The source is a CIDR block or another NSG's ID.
func (c Console) AllowTCP(
	nsg *core.NetworkSecurityGroup, source string, port int, description string,
) *core.SecurityRule {
	rule := &core.SecurityRule{
		Direction: "INGRESS", Protocol: new("6"), Source: &source, SourceType: "CIDR_BLOCK",
		IsStateless: new(false), IsValid: new(true), TcpOptions: tcpPort(port),
	}
	if strings.HasPrefix(source, "ocid1.") {
		rule.SourceType = "NETWORK_SECURITY_GROUP"
	}
	if description != "" {
		rule.Description = &description
	}
	return AddUnder(c, nsg, rule)
}

// publicAddress takes the next address from the block reserved for benchmarks.
func (c Console) publicAddress() *string {
	return new(address("198.18.0.0/16", c.next("public address")))
}

// CreateNATGateway adds a NAT gateway with the public IP that it owns.
func (c Console) CreateNATGateway(vcn *core.Vcn, name string) *core.NatGateway {
	gateway := Add(c, &core.NatGateway{VcnId: vcn.Id, DisplayName: &name, NatIp: c.publicAddress()})
	gateway.PublicIpId = Add(c, &core.PublicIp{
		DisplayName: new("IP for NAT gateway " + name), IpAddress: gateway.NatIp, Lifetime: "EPHEMERAL",
		Scope:            "REGION",
		AssignedEntityId: gateway.Id, AssignedEntityType: "NAT_GATEWAY", LifecycleState: "ASSIGNED",
	}).Id
	c.Save(gateway)
	return gateway
}

// CreateServiceGateway adds a gateway to all of Oracle's services, and returns it with the route to it.
func (c Console) CreateServiceGateway(vcn *core.Vcn, name string) (*core.ServiceGateway, core.RouteRule) {
	all := c.AllServices()
	gateway := Add(c, &core.ServiceGateway{
		VcnId: vcn.Id, DisplayName: &name,
		Services: []core.ServiceIdResponseDetails{{ServiceId: all.Id, ServiceName: all.Name}},
	})
	route := RouteTo(*all.CidrBlock, gateway.Id)
	route.DestinationType = "SERVICE_CIDR_BLOCK"
	return gateway, route
}

// Peer connects two VCNs through a new local peering gateway in each.
func (c Console) Peer(a, b *core.Vcn) (inA, inB *core.LocalPeeringGateway) {
	gateway := func(from, to *core.Vcn) *core.LocalPeeringGateway {
		return Add(c.Beside(from), &core.LocalPeeringGateway{
			VcnId: from.Id, DisplayName: new(*from.DisplayName + "-to-" + *to.DisplayName), PeeringStatus: "PEERED",
			PeeringStatusDetails: new("Connected to a peer."), PeerAdvertisedCidr: to.CidrBlock,
			PeerAdvertisedCidrDetails: to.CidrBlocks,
		})
	}
	inA = gateway(a, b)
	inB = gateway(b, a)
	inA.PeerId = inB.Id
	inB.PeerId = inA.Id
	c.Save(inA, inB)
	return inA, inB
}

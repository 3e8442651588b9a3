package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

func networkTypes(l *shared) []*Type {
	type sdk = core.VirtualNetworkClient
	vn := core.NewVirtualNetworkClientWithConfigurationProvider
	vcns := inCompartments(call(vn, sdk.ListVcns))
	nsgs := inCompartments(call(vn, sdk.ListNetworkSecurityGroups))

	types := []*Type{{
		Name:    "oci_core_vcn",
		List:    vcns,
		Drop:    []string{"cidr_block"},
		Exposes: []string{"default_route_table_id", "default_security_list_id", "default_dhcp_options_id"},
		Adjust:  adjustVCN,
	}, {
		Name:   "oci_core_subnet",
		List:   l.subnets,
		Unique: [][]string{{"vcn_id", "cidr_block"}, {"vcn_id", "dns_label"}},
		Adjust: func(d *Draft) {
			oneOrMany(d, "cidr_block", "ipv4cidr_blocks")
			oneOrMany(d, "ipv6cidr_block", "ipv6cidr_blocks")
		},
	}, {
		Name:   "oci_core_vlan",
		List:   l.vlans,
		Unique: [][]string{{"vcn_id", "cidr_block"}},
	}, {
		Name:  "oci_core_network_security_group",
		List:  nsgs,
		Owner: ownedByOKE,
	}, {
		Name:      "oci_core_network_security_group_security_rule",
		List:      under(nsgs, call(vn, sdk.ListNetworkSecurityGroupSecurityRules, "NetworkSecurityGroupId={id}")),
		ImportID:  "networkSecurityGroups/{^id}/securityRules/{id}",
		ReadLists: true,
		KnownBy: []string{
			"network_security_group_id", "direction", "protocol", "source|destination",
			"tcp_options", "udp_options", "icmp_options",
		},
		Owner:    partOfOKE,
		Describe: func(s Scan, o *Object) []string { return ruleName(o.Item, peerName(s, nsgs, o)) },
	}}

	routeTables := withDefaultType(vcns, "defaultRouteTableId", Type{
		Name:          "oci_core_route_table",
		List:          inCompartments(call(vn, sdk.ListRouteTables)),
		Adjust:        func(d *Draft) { d.Omit("route_rules.route_type", "STATIC") },
		UnlinkInCycle: []string{"route_rules.network_entity_id"},
	})
	securityLists := withDefaultType(vcns, "defaultSecurityListId", Type{
		Name:   "oci_core_security_list",
		List:   inCompartments(call(vn, sdk.ListSecurityLists)),
		Adjust: omitAnyPort,
	})
	dhcpOptions := withDefaultType(vcns, "defaultDhcpOptionsId", Type{
		Name: "oci_core_dhcp_options",
		List: inCompartments(call(vn, sdk.ListDhcpOptions)),
	})
	return slices.Concat(types, routeTables, securityLists, dhcpOptions)
}

func gatewayTypes(l *shared) []*Type {
	type sdk = core.VirtualNetworkClient
	vn := core.NewVirtualNetworkClientWithConfigurationProvider
	return []*Type{{
		Name:          "oci_core_internet_gateway",
		List:          inCompartments(call(vn, sdk.ListInternetGateways)),
		Unique:        [][]string{{"vcn_id"}},
		UnlinkInCycle: []string{"route_table_id"},
	}, {
		Name:          "oci_core_nat_gateway",
		List:          l.natGateways,
		OnlyLinked:    []string{"public_ip_id"},
		UnlinkInCycle: []string{"route_table_id"},
	}, {
		Name:          "oci_core_service_gateway",
		List:          inCompartments(call(vn, sdk.ListServiceGateways)),
		Unique:        [][]string{{"vcn_id"}},
		UnlinkInCycle: []string{"route_table_id"},
		AlsoRead: func(s Scan, o *Object) []any {
			for _, service := range model.List(o.Doc, "services") {
				s.Name(model.Text(service, "serviceId"), ServiceTitle(model.Text(service, "serviceName")))
			}
			return nil
		},
	}, {
		Name:          "oci_core_local_peering_gateway",
		List:          inCompartments(call(vn, sdk.ListLocalPeeringGateways)),
		Mutual:        []string{"peer_id"},
		UnlinkInCycle: []string{"route_table_id"},
	}}
}

// withDefaultType returns a type, and the oci_core_default_ type that shares its list. That one has the objects
// which a field of their VCN names.
func withDefaultType(vcns *List, field string, t Type) []*Type {
	vn := core.NewVirtualNetworkClientWithConfigurationProvider
	getVCN := call(vn, core.VirtualNetworkClient.GetVcn, "VcnId={vcnId}")
	isDefault := func(s Scan, o *Object) bool {
		if vcn := first(s.Where(vcns, "id", o.Text("vcnId"))); vcn != nil {
			return vcn.Text(field) == o.ID
		}
		if o.Ended {
			// Its VCN may be gone too.
			return strings.HasPrefix(o.Name, "Default ")
		}
		return s.Get(getVCN, o.Item)[field] == o.ID
	}
	custom := t
	custom.Is = func(s Scan, o *Object) bool { return !isDefault(s, o) }
	defaults := t
	defaults.Name = strings.Replace(t.Name, "oci_core_", "oci_core_default_", 1)
	defaults.Is = isDefault
	return []*Type{&custom, &defaults}
}

func adjustVCN(d *Draft) {
	if len(model.List(d.State, "cidr_blocks")) == 0 {
		d.Set("cidr_block", d.State["cidr_block"])
	}
	// Unless told, OCI adds a public prefix to the user's own.
	if d.State["is_ipv6enabled"] == true && len(model.List(d.State, "ipv6cidr_blocks")) == 0 {
		d.SeedForCreation("is_oracle_gua_allocation_enabled", false)
	}
}

// oneOrMany keeps one of two arguments that the provider fills with the same thing.
func oneOrMany(d *Draft, one, many string) {
	if len(model.List(d.Config, many)) > 1 || d.Config[one] == nil {
		d.Set(one, nil)
	} else {
		d.Set(many, nil)
	}
}

// omitAnyPort drops the zeros and the -1 by which state says "any".
func omitAnyPort(d *Draft) {
	for _, rules := range []string{"ingress_security_rules", "egress_security_rules"} {
		d.Omit(rules+".icmp_options.code", model.Number("-1"))
		for _, options := range []string{"tcp_options", "udp_options"} {
			d.OmitZeros(rules+"."+options+".min", rules+"."+options+".max")
			spellOutEmptyOptions(d, rules, options)
		}
	}
}

// spellOutEmptyOptions puts the zeros back into options with no port at all, which match the
// provider's hash only with them.
func spellOutEmptyOptions(d *Draft, rules, options string) {
	for i, rule := range model.List(d.State, rules) {
		at := model.Path{rules, i, options}
		if len(model.List(rule, options)) > 0 && model.IsEmpty(at.With(0).Get(d.Config)) {
			d.Config = at.Set(d.Config, []any{model.Object{"min": model.Number("0"), "max": model.Number("0")}})
		}
	}
}

// peerName names the source or destination of a security group's rule.
func peerName(s Scan, nsgs *List, rule *Object) string {
	peer := cmp.Or(rule.Text("source"), rule.Text("destination"))
	if peer == rule.Field("^id") {
		return "self"
	}
	if strings.HasPrefix(peer, "ocid1.") {
		peer = nameOf(s, nsgs, peer)
	}
	return ServiceTitle(peer)
}

// ruleName names a rule for what it does, so that its address does not depend
// on its place among the others: "web ingress tcp 443 10.0.0.0/16".
func ruleName(rule *Item, peer string) []string {
	protocols := map[string]string{"1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}
	port := cmp.Or(
		rule.Text("tcpOptions.destinationPortRange.min"),
		rule.Text("udpOptions.destinationPortRange.min"),
		rule.Text("icmpOptions.type"),
	)
	if peer == "0.0.0.0/0" {
		peer = "any"
	}
	protocol := rule.Text("protocol")
	direction := strings.ToLower(rule.Text("direction"))
	return []string{rule.Field("^displayName"), direction, cmp.Or(protocols[protocol], protocol), port, peer}
}

// ServiceTitle names one of Oracle's regional services, given its name or its
// CIDR label, without the region. Other text comes back as it is.
func ServiceTitle(name string) string {
	slug := model.Slug(name)
	endsInStorage := strings.HasSuffix(slug, "_objectstorage") || strings.HasSuffix(slug, "_object_storage")
	switch {
	case strings.HasSuffix(slug, "_services_in_oracle_services_network"):
		return "all services"
	case strings.HasPrefix(slug, "oci_") && endsInStorage:
		return "object storage"
	}
	return name
}

// tagged reports whether the user has put a tag on something.
func tagged(doc client.Doc) bool {
	defined, _ := doc["definedTags"].(client.Doc)
	onlyAutomatic := len(defined) == 0 || len(defined) == 1 && defined["Oracle-Tags"] != nil
	return !model.IsEmpty(doc["freeformTags"]) || !onlyAutomatic
}

// needVCN are types that a region without a VCN cannot have. Subnets and security groups are not among them: a
// scan would wait longer for all that is listed under those.
const needVCN = `core_internet_gateway core_nat_gateway core_service_gateway core_local_peering_gateway core_vlan
core_route_table core_security_list core_dhcp_options dns_resolver bastion_bastion file_storage_mount_target`

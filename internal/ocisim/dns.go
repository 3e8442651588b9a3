package ocisim

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/dns"
)

func dnsService() Service {
	return Service{
		Host: "dns", Base: "/20180115",
		Kinds: []Kind{
			{Model: dns.View{}, Path: "/views", OCID: "dnsview", Search: "DnsView"},
			{
				Model: dns.Zone{}, Path: "/zones", AltKey: "name", OCID: "dns-zone", Summary: dns.ZoneSummary{},
				Match: matchZoneScope, Implied: map[string]string{"scope": "GLOBAL"}, Search: "CustomerDnsZone",
			},
			{Model: dns.Record{}, Name: "ZoneRecord", Path: "/zones/{zone}/records", Wrapper: "items", NoGet: true, NoList: true},
			{Model: dns.Resolver{}, Path: "/resolvers", OCID: "dnsresolver", Summary: dns.ResolverSummary{}, Search: "DnsResolver"},
			{Model: dns.ResolverVnicEndpoint{}, Name: "ResolverEndpoint", Path: "/resolvers/{resolverId}/endpoints", Key: "name", OCID: "dnsresolverendpoint", Summary: dns.ResolverVnicEndpointSummary{}},
			{
				Model: dns.SteeringPolicy{}, Path: "/steeringPolicies", OCID: "dnspolicy",
				Global: true, Summary: dns.SteeringPolicySummary{},
			},
			{
				Model: dns.SteeringPolicyAttachment{}, Path: "/steeringPolicyAttachments", OCID: "dnsattachment",
				Global: true, Gone: Vanishes,
			},
		},
		Routes: []Route{
			{Op: "GetZoneRecords", Path: "/zones/{zone}/records", Handle: func(r *Request) Reply { return r.list(kindFor[dns.Record](r.sim)) }},
			{Op: "GetRRSet", Path: "/zones/{zone}/records/{domain}/{rtype}", Handle: getRRSet},
		},
		Acme: acmeDNS,
	}
}

// matchZoneScope lists private zones only on request.
func matchZoneScope(query url.Values, fields map[string]string) bool {
	return fields["scope"] == cmp.Or(query.Get("scope"), "GLOBAL")
}

// getRRSet answers in one page, and with no items for a set that does not exist.
func getRRSet(r *Request) Reply {
	zone := r.find(kindFor[dns.Zone](r.sim), nil, r.HTTP.PathValue("zone"))
	if zone == nil || zone.Gone() {
		return NotFound()
	}
	items := []json.RawMessage{}
	for _, o := range r.ordered(Select[dns.Record](r, zone.Model, "domain", r.HTTP.PathValue("domain"), "rtype", r.HTTP.PathValue("rtype"))) {
		items = append(items, o.body)
	}
	return JSON(map[string]any{"items": items})
}

// createResolver adds what comes with a VCN: a resolver, its default view and
// the zone for the VCN's host names.
func (c Console) createResolver(vcn *core.Vcn) {
	view := Add(c, &dns.View{DisplayName: vcn.DisplayName, IsProtected: new(true)})
	resolver := Add(c, &dns.Resolver{DisplayName: vcn.DisplayName, IsProtected: new(true), AttachedVcnId: vcn.Id, DefaultViewId: view.Id})
	AddUnder(c, vcn, &core.VcnDnsResolverAssociation{DnsResolverId: resolver.Id})
	if vcn.VcnDomainName != nil {
		c.createZone(&dns.Zone{Name: vcn.VcnDomainName, Scope: "PRIVATE", ViewId: view.Id, IsProtected: new(true)})
	}
}

func (c Console) deleteResolver(vcn *core.Vcn) {
	resolver := c.ResolverOf(vcn)
	deleteAll(c, Where[dns.Zone](c, "viewId", *resolver.DefaultViewId))
	c.Delete(Find[dns.View](c, *resolver.DefaultViewId))
	c.Delete(resolver)
}

// ResolverOf returns the DNS resolver that came with a VCN.
func (c Console) ResolverOf(vcn *core.Vcn) *dns.Resolver {
	return Where[dns.Resolver](c, "attachedVcnId", *vcn.Id)[0]
}

// CreateZone creates a zone with its SOA and NS records: a private zone in a
// view, or with a nil view a public one.
func (c Console) CreateZone(name string, view *dns.View) *dns.Zone {
	if view == nil {
		return c.createZone(&dns.Zone{Name: &name, Scope: "GLOBAL"})
	}
	return c.createZone(&dns.Zone{Name: &name, Scope: "PRIVATE", ViewId: view.Id})
}

func (c Console) createZone(zone *dns.Zone) *dns.Zone {
	const server = "vcn-dns.oraclevcn.com."
	zone.ZoneType, zone.DnssecState, zone.ResolutionMode = "PRIMARY", "DISABLED", "STATIC"
	zone.Version, zone.Serial, zone.Nameservers = new("1"), new(int64(1)), []dns.Nameserver{{Hostname: new(server)}}
	Add(c, zone)
	c.addRecord(zone, *zone.Name, "NS", server, 86400, true)
	c.addRecord(zone, *zone.Name, "SOA", server+" hostmaster.oracle.com. 1 3600 3600 3600 10", 86400, true)
	return zone
}

// AddRecords adds one record for each rdata. The host is relative to the zone; empty means its apex.
func (c Console) AddRecords(zone *dns.Zone, host, rtype string, rdata ...string) {
	for _, data := range rdata {
		c.addRecord(zone, strings.TrimPrefix(host+"."+*zone.Name, "."), rtype, data, 300, false)
	}
}

func (c Console) addRecord(zone *dns.Zone, domain, rtype, rdata string, ttl int, protected bool) {
	hash := c.OCID("record")
	AddUnder(c, zone, &dns.Record{
		Domain: &domain, Rtype: &rtype, Rdata: &rdata, Ttl: &ttl, IsProtected: &protected,
		RrsetVersion: new("1"), RecordHash: new(hash[len(hash)-32:]),
	})
}

// CreateResolverEndpoint adds a listening or a forwarding endpoint, with the VNIC that it owns.
func (c Console) CreateResolverEndpoint(resolver *dns.Resolver, subnet *core.Subnet, name string, forwarding bool) *dns.ResolverVnicEndpoint {
	vnic := c.Beside(resolver).createVNIC(subnet, &core.Vnic{DisplayName: &name, IsPrimary: new(true)})
	e := &dns.ResolverVnicEndpoint{Name: &name, SubnetId: subnet.Id, VnicId: vnic.Id, IsForwarding: &forwarding, IsListening: new(!forwarding)}
	if forwarding {
		e.ForwardingAddress = vnic.PrivateIp
	} else {
		e.ListeningAddress = vnic.PrivateIp
	}
	AddUnder(c, resolver, e)
	resolver.Endpoints = append(resolver.Endpoints, dns.ResolverVnicEndpointSummary{
		Id: e.Id, ResolverId: e.ResolverId, Name: e.Name, SubnetId: e.SubnetId, CompartmentId: e.CompartmentId, Self: e.Self,
		IsForwarding: e.IsForwarding, IsListening: e.IsListening, ForwardingAddress: e.ForwardingAddress, ListeningAddress: e.ListeningAddress,
		TimeCreated: e.TimeCreated, TimeUpdated: e.TimeUpdated, LifecycleState: "ACTIVE",
	})
	c.Save(resolver)
	return e
}

// acmeSteering answers for one name of a public zone with the first of two addresses.
func acmeSteering(c Console) {
	answer := func(name, address string) dns.SteeringPolicyAnswer {
		return dns.SteeringPolicyAnswer{Name: &name, Rtype: new("A"), Rdata: &address, IsDisabled: new(false)}
	}
	policy := Add(c, &dns.SteeringPolicy{
		DisplayName: new("shop-failover"), Template: "CUSTOM", Ttl: new(30),
		Answers: []dns.SteeringPolicyAnswer{answer("main", "203.0.113.10"), answer("spare", "203.0.113.11")},
		Rules:   []dns.SteeringPolicyRule{dns.SteeringPolicyLimitRule{DefaultCount: new(1)}},
	})
	Add(c, &dns.SteeringPolicyAttachment{
		DisplayName: new("shop"), SteeringPolicyId: policy.Id, ZoneId: c.CreateZone("acme.example", nil).Id,
		DomainName: new("shop.acme.example"), Rtypes: []string{"A"},
	})
}

func acmeDNS(a *AcmeTenancy) {
	c := a.Network
	acmeSteering(c)
	view := Add(c, &dns.View{DisplayName: new("internal")})
	zone := c.CreateZone("acme.internal", view)
	c.AddRecords(zone, "web", "A", "10.1.1.2", "10.1.1.3")
	c.AddRecords(zone, "shop", "CNAME", "web.acme.internal.")
	c.AddRecords(zone, "", "TXT", `"owner=platform"`)

	resolver := c.ResolverOf(a.HubVCN)
	c.CreateResolverEndpoint(resolver, a.PublicSubnet, "inbound", false)
	outbound := c.CreateResolverEndpoint(resolver, a.PublicSubnet, "outbound", true)
	resolver.AttachedViews = []dns.AttachedView{{ViewId: view.Id}}
	resolver.Rules = []dns.ResolverRule{dns.ResolverForwardRule{
		QnameCoverConditions: []string{"corp.example.com"}, ClientAddressConditions: []string{},
		DestinationAddresses: []string{"192.168.0.53"}, SourceEndpointName: outbound.Name,
	}}
	c.Save(resolver)
}

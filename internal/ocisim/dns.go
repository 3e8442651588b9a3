package ocisim

import (
	"cmp"
	"encoding/base64"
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
			{
				Model: dns.Record{}, Name: "ZoneRecord", Path: "/zones/{zone}/records", Wrapper: "items",
				NoGet: true, NoList: true,
			},
			{
				Model: dns.Resolver{}, Path: "/resolvers", OCID: "dnsresolver",
				Summary: dns.ResolverSummary{}, Search: "DnsResolver",
			},
			{
				Model: dns.ResolverVnicEndpoint{}, Name: "ResolverEndpoint", Path: "/resolvers/{resolverId}/endpoints",
				Key: "name", OCID: "dnsresolverendpoint", Summary: dns.ResolverVnicEndpointSummary{},
			},
			{Model: dns.TsigKey{}, Path: "/tsigKeys", OCID: "dnstsigkey", Global: true, Summary: dns.TsigKeySummary{}},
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
			{Op: "GetZoneRecords", Path: "/zones/{zone}/records", Handle: getZoneRecords},
			{Op: "GetRRSet", Path: "/zones/{zone}/records/{domain}/{rtype}", Handle: getRRSet},
		},
		Acme: acmeDNS,
	}
}

// matchZoneScope lists private zones only on request.
func matchZoneScope(query url.Values, fields map[string]string) bool {
	return fields["scope"] == cmp.Or(query.Get("scope"), "GLOBAL")
}

func getZoneRecords(r *Request) Reply { return r.list(kindFor[dns.Record](r.sim)) }

// getRRSet answers in one page, and with no items for a set that does not exist.
func getRRSet(r *Request) Reply {
	zone := r.find(kindFor[dns.Zone](r.sim), nil, r.HTTP.PathValue("zone"))
	if zone == nil || zone.Gone() {
		return NotFound()
	}
	items := []json.RawMessage{}
	records := Select[dns.Record](r, zone.Model,
		"domain", r.HTTP.PathValue("domain"), "rtype", r.HTTP.PathValue("rtype"))
	for _, o := range r.ordered(records) {
		items = append(items, o.body)
	}
	return JSON(map[string]any{"items": items})
}

// createResolver adds what comes with a VCN: a resolver, its default view and
// the zone for the VCN's host names.
func (c Console) createResolver(vcn *core.Vcn) {
	view := Add(c, &dns.View{DisplayName: vcn.DisplayName, IsProtected: new(true)})
	resolver := Add(c, &dns.Resolver{
		DisplayName: vcn.DisplayName, IsProtected: new(true), AttachedVcnId: vcn.Id, DefaultViewId: view.Id,
	})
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

const nameServer = "vcn-dns.oraclevcn.com."

func (c Console) createZone(zone *dns.Zone) *dns.Zone {
	zone.ZoneType = "PRIMARY"
	zone.DnssecState = "DISABLED"
	zone.ResolutionMode = "STATIC"
	zone.Version = new("1")
	zone.Serial = new(int64(1))
	zone.Nameservers = []dns.Nameserver{{Hostname: new(nameServer)}}
	Add(c, zone)
	c.addZonesOwnRecords(zone)
	return zone
}

// addZonesOwnRecords adds the protected records that each zone starts with.
func (c Console) addZonesOwnRecords(zone *dns.Zone) {
	add := func(rtype, rdata string) {
		c.addRecord(zone, dns.Record{
			Domain: zone.Name, Rtype: &rtype, Rdata: &rdata, Ttl: new(86400), IsProtected: new(true),
		})
	}
	add("NS", nameServer)
	add("SOA", nameServer+" hostmaster.oracle.com. 1 3600 3600 3600 10")
}

// AddRecords adds one record for each rdata. The host is relative to the zone; empty means its apex.
func (c Console) AddRecords(zone *dns.Zone, host, rtype string, rdata ...string) {
	domain := strings.TrimPrefix(host+"."+*zone.Name, ".")
	for _, data := range rdata {
		c.addRecord(zone, dns.Record{Domain: &domain, Rtype: &rtype, Rdata: &data, Ttl: new(300)})
	}
}

func (c Console) addRecord(zone *dns.Zone, record dns.Record) {
	unique := c.OCID("record")
	record.RecordHash = new(unique[len(unique)-32:])
	record.RrsetVersion = new("1")
	record.IsProtected = cmp.Or(record.IsProtected, new(false))
	AddUnder(c, zone, &record)
}

// EndpointRole says what a resolver's endpoint does with queries.
type EndpointRole int

// An endpoint takes queries from outside its VCN, or sends them there.
const (
	Listening EndpointRole = iota
	Forwarding
)

// CreateResolverEndpoint adds an endpoint, with the VNIC that it owns.
func (c Console) CreateResolverEndpoint(
	resolver *dns.Resolver, subnet *core.Subnet, name string, role EndpointRole,
) *dns.ResolverVnicEndpoint {
	vnic := c.Beside(resolver).createVNIC(subnet, &core.Vnic{DisplayName: &name, IsPrimary: new(true)})
	endpoint := &dns.ResolverVnicEndpoint{
		Name: &name, SubnetId: subnet.Id, IsForwarding: new(role == Forwarding), IsListening: new(role == Listening),
	}
	putEndpointOn(vnic, endpoint)
	AddUnder(c, resolver, endpoint)
	c.relistEndpoints(resolver)
	return endpoint
}

func putEndpointOn(vnic *core.Vnic, endpoint *dns.ResolverVnicEndpoint) {
	endpoint.VnicId = vnic.Id
	if *endpoint.IsForwarding {
		endpoint.ForwardingAddress = vnic.PrivateIp
	} else {
		endpoint.ListeningAddress = vnic.PrivateIp
	}
}

// relistEndpoints keeps a resolver's own list of its endpoints true.
func (c Console) relistEndpoints(resolver *dns.Resolver) {
	resolver.Endpoints = nil
	for _, endpoint := range Under[dns.ResolverVnicEndpoint](c, resolver) {
		resolver.Endpoints = append(resolver.Endpoints, *convert[dns.ResolverVnicEndpointSummary](endpoint))
	}
	c.Save(resolver)
}

// acmePublicZone is copied to a name server outside OCI, in transfers that a key signs.
func acmePublicZone(c Console) *dns.Zone {
	key := Add(c, &dns.TsigKey{
		Name: new("transfers"), Algorithm: new("hmac-sha256"),
		Secret: new(base64.StdEncoding.EncodeToString([]byte(SecretMarker))),
	})
	return c.createZone(&dns.Zone{
		Name: new("acme.example"), Scope: "GLOBAL",
		ExternalDownstreams: []dns.ExternalDownstream{
			{Address: new("198.51.100.53"), Port: new(53), TsigKeyId: key.Id},
		},
	})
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
		DisplayName: new("shop"), SteeringPolicyId: policy.Id, ZoneId: acmePublicZone(c).Id,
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
	c.CreateResolverEndpoint(resolver, a.PublicSubnet, "inbound", Listening)
	outbound := c.CreateResolverEndpoint(resolver, a.PublicSubnet, "outbound", Forwarding)
	resolver.AttachedViews = []dns.AttachedView{{ViewId: view.Id}}
	resolver.Rules = []dns.ResolverRule{dns.ResolverForwardRule{
		QnameCoverConditions: []string{"corp.example.com"}, ClientAddressConditions: []string{},
		DestinationAddresses: []string{"192.168.0.53"}, SourceEndpointName: outbound.Name,
	}}
	c.Save(resolver)
}

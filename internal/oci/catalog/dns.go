package catalog

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/dns"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

func dnsTypes() []*Type { return slices.Concat(zoneTypes(), resolverTypes()) }

// ownedIfProtected is the Owner of the views and zones that come with a VCN.
func ownedIfProtected(_ Scan, o *Object) string { return ownedIf(o.True("isProtected"), "its VCN") }

func zoneTypes() []*Type {
	type sdk = dns.DnsClient
	api := dns.NewDnsClientWithConfigurationProvider
	private := inCompartments(call(api, sdk.ListZones, "Scope=PRIVATE"))
	// The summary of a public zone lacks its external masters and downstreams.
	public := inCompartments(call(api, sdk.ListZones, "Scope=GLOBAL")).global().
		get(call(api, sdk.GetZone, "ZoneNameOrId={id}", "Scope={scope}"))
	zones := private.also(public)
	records := under(zones, call(api, sdk.GetZoneRecords, "ZoneNameOrId={id}", "Scope={scope}")).shape(recordSets).
		when(func(_ Scan, zone *Item) bool {
			return !zone.True("isProtected") && zone.Text("zoneType") != "SECONDARY"
		})

	return []*Type{{
		Name:  "oci_dns_view",
		List:  inCompartments(call(api, sdk.ListViews, "Scope=PRIVATE")),
		Owner: ownedIfProtected,
	}, {
		Name:           "oci_dns_zone",
		List:           zones,
		Within:         "{viewId}",
		Owner:          ownedIfProtected,
		WhyUnsupported: func(o *Object) string { return refusedZone(o.Text("name")) },
		Volatile:       []string{"serial", "version", "dnssecConfig"},
	}, {
		Name:           "oci_dns_rrset",
		List:           records,
		ImportID:       "zoneNameOrId/{^id}/domain/{domain}/rtype/{rtype}",
		Title:          "{domain} {rtype}",
		Owner:          recordSetOwner,
		WhyUnsupported: refusedRecordSet,
		CheckRead:      checkRecordSetRead,
	}, {
		Name: "oci_dns_tsig_key",
		List: inCompartments(call(api, sdk.ListTsigKeys)).global().get(call(api, sdk.GetTsigKey, "TsigKeyId={id}")).
			onHints(Hint{List: public, Counts: isTransferred}),
		Unique: [][]string{{"name"}},
		// The secret cannot change, and nothing that is made from it belongs in the lock file.
		Volatile: []string{"secret"},
	}}
}

// isTransferred reports whether a zone is copied from or to other name servers, which is what TSIG keys sign.
func isTransferred(zone *Item) bool {
	return !model.IsEmpty(zone.Doc["externalMasters"]) || !model.IsEmpty(zone.Doc["externalDownstreams"])
}

func resolverTypes() []*Type {
	type sdk = dns.DnsClient
	api := dns.NewDnsClientWithConfigurationProvider
	resolvers := inCompartments(call(api, sdk.ListResolvers, "Scope=PRIVATE")).
		get(call(api, sdk.GetResolver, "ResolverId={id}", "Scope=PRIVATE"))
	endpoints := under(resolvers, call(api, sdk.ListResolverEndpoints, "ResolverId={id}", "Scope=PRIVATE")).
		get(call(api, sdk.GetResolverEndpoint, "ResolverId={^id}", "ResolverEndpointName={name}", "Scope=PRIVATE"))

	return []*Type{{
		Name:    "oci_dns_resolver",
		List:    resolvers,
		KnownBy: []string{"attached_vcn_id"},
		// A plan that creates one knows only this.
		Unique: [][]string{{"resolver_id"}},
		Within: "{attachedVcnId}",
		Owner: func(s Scan, o *Object) string {
			used := !model.IsEmpty(o.Doc["rules"]) || !model.IsEmpty(o.Doc["attachedViews"]) || tagged(o.Doc) ||
				!model.IsEmpty(o.Doc["endpoints"]) || len(s.Where(endpoints, "^id", o.ID)) > 0
			return ownedIf(!used, "its VCN")
		},
		Exposes: []string{"default_view_id"},
		ComesWith: func(o *Object) map[string]string {
			return map[string]string{model.Resolver: o.ID, model.DefaultView: o.Text("defaultViewId")}
		},
		// Its rules need its endpoints, so those must not wait for it.
		TakesOver: true,
	}, {
		Name:     "oci_dns_resolver_endpoint",
		List:     endpoints,
		ImportID: "resolverId/{^id}/name/{name}",
	}}
}

func recordSetOwner(_ Scan, o *Object) string {
	domain := strings.TrimSuffix(o.Text("domain"), ".")
	zone := strings.TrimSuffix(o.Field("^name"), ".")
	isZonesOwn := o.Text("rtype") == "SOA" || o.Text("rtype") == "NS" && strings.EqualFold(domain, zone)
	return ownedIf(isZonesOwn || o.True("items.0.isProtected"), "its zone")
}

func refusedRecordSet(o *Object) string {
	if strings.Contains(o.Text("domain"), "/") {
		return "the provider cannot address a record whose name has a slash"
	}
	return refusedZone(o.Field("^name"))
}

// checkRecordSetRead counts the records. The provider reads one page, and an apply would delete the rest.
func checkRecordSetRead(o *Object, state model.Object) error {
	read := len(model.List(state, "items"))
	listed := len(model.List(o.Doc, "items"))
	if read >= smallestRecordPage && read < listed {
		return fmt.Errorf("%w: it reads only the first %d records of a set", ErrUnsupported, read)
	}
	return unreadIf(read < listed, "all its records")
}

// smallestRecordPage tells a set that was cut at the end of a page from one that lost a record during the run.
const smallestRecordPage = 50

// zoneName is a host name, which is all that the provider takes as the name of a zone.
var zoneName = regexp.MustCompile(`(?i)^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+$`)

// refusedZone says why a zone and its records cannot be written, or "".
func refusedZone(name string) string {
	if zoneName.MatchString(strings.TrimSuffix(name, ".") + ".") {
		return ""
	}
	return "the provider refuses the zone name " + name + ": it takes only letters, digits and hyphens"
}

// recordSets groups a zone's records by domain and type.
func recordSets(_ *Item, records []client.Doc) []client.Doc {
	key := func(r client.Doc) string { return model.Text(r, "domain") + " " + model.Text(r, "rtype") }
	records = slices.SortedFunc(slices.Values(records), func(a, b client.Doc) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(model.Text(a, "rdata"), model.Text(b, "rdata")))
	})
	var sets []client.Doc
	for i, r := range records {
		if i == 0 || key(r) != key(records[i-1]) {
			sets = append(sets, client.Doc{"domain": r["domain"], "rtype": r["rtype"]})
		}
		set := sets[len(sets)-1]
		set["items"] = append(model.List(set, "items"), r)
	}
	return sets
}

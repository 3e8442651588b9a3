package catalog

import (
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/loadbalancer"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// balancers is one kind of load balancer. Its list holds all the parts, so they
// cost no call.
type balancers struct {
	*shared
	list *List
	// collection starts the import IDs, and argument is how a part names its balancer.
	collection, argument string
}

// part completes the entry for the objects in one of a balancer's maps.
func (b balancers) part(field string, t Type) *Type {
	t.List = under(b.list, Call{}).shape(members(field))
	t.ImportID = b.collection + "/{^id}/" + field + "/{name}"
	if t.Owner == nil {
		t.Owner = partOfOKE
	}
	return &t
}

// backends completes the entry for the servers in backend sets.
func (b balancers) backends(sets *Type, t Type) *Type {
	t.List = under(sets.List, Call{}).shape(members("backends"))
	t.ImportID = b.collection + "/{^id}/backendSets/{^name}/backends/{name}"
	t.Describe = func(s Scan, o *Object) []string {
		if target := nameOf(s, b.instances, o.Text("targetId")); target != "" {
			return []string{o.Field("^name"), target, o.Field("port")}
		}
		return o.expandEach("{^name}", "{ipAddress}", "{port}")
	}
	t.Owner = func(s Scan, o *Object) string {
		if owner := partOfOKE(s, o); owner != "" {
			return owner
		}
		return ownedIf(b.isPoolBackend(s, o), "an instance pool")
	}
	return &t
}

// isPoolBackend reports whether an instance pool registered a backend for one of its servers.
func (b balancers) isPoolBackend(s Scan, o *Object) bool {
	for _, member := range s.Where(b.poolMembers, "loadBalancerBackends.*.backendName", o.Text("name")) {
		for _, backend := range model.List(member.Doc, "loadBalancerBackends") {
			onSameBalancer := model.Text(backend, "loadBalancerId") == o.Within
			if onSameBalancer && model.Text(backend, "backendSetName") == o.Field("^name") {
				return true
			}
		}
	}
	return false
}

// named is the ByName template for a part of the same balancer.
func (b balancers) named(field string) string {
	return b.collection + "/{" + b.argument + "}/" + field + "/{}"
}

// withTLS adds the links of an ssl_configuration block.
func (b balancers) withTLS(links map[string]string) map[string]string {
	links["ssl_configuration.certificate_name"] = b.named("certificates")
	links["ssl_configuration.cipher_suite_name"] = b.named("sslCipherSuites")
	return links
}

// members takes items from a list or a map inside their parent.
func members(field string) func(*Item, []client.Doc) []client.Doc {
	return func(parent *Item, _ []client.Doc) (found []client.Doc) {
		values := model.List(parent.Doc, field)
		byName, _ := parent.Doc[field].(client.Doc)
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			values = append(values, byName[name])
		}
		for _, v := range values {
			if doc, ok := v.(client.Doc); ok {
				found = append(found, doc)
			}
		}
		return found
	}
}

func partOfOKE(_ Scan, o *Object) string {
	for item := o.Parent; item != nil; item = item.Parent {
		if madeByOKE(item) {
			return "an OKE cluster"
		}
	}
	return ""
}

func loadBalancerTypes(l *shared) []*Type {
	b := balancers{
		shared:     l,
		list:       l.loadBalancers,
		collection: "loadBalancers",
		argument:   "load_balancer_id",
	}
	sets := b.part("backendSets", Type{
		Name:     "oci_load_balancer_backend_set",
		ByName:   b.withTLS(map[string]string{}),
		Volatile: []string{"backends"},
		Adjust: func(d *Draft) {
			omitCustomizedSuite(d)
			d.OmitZeros("lb_cookie_session_persistence_configuration.max_age_in_seconds")
		},
	})
	certificates := b.part("certificates", Type{
		Name:    "oci_load_balancer_certificate",
		Title:   "{certificateName}",
		NamedBy: "certificate_name",
		KnownBy: []string{"load_balancer_id", "certificate_name"},
		Adjust: func(d *Draft) {
			// A bundle with only a CA certificate has no key.
			if d.Config["public_certificate"] != nil {
				d.Set("private_key", "")
			}
		},
	})
	certificates.ImportID = "loadBalancers/{^id}/certificates/{certificateName}"

	types := []*Type{{
		Name:  "oci_load_balancer_load_balancer",
		List:  b.list,
		Owner: ownedByOKE,
		Volatile: []string{
			"backendSets", "certificates", "hostnames", "listeners", "pathRouteSets", "routingPolicies", "ruleSets",
			"sslCipherSuites",
		},
		Adjust: seedReservedIPs("ip_address_details"),
	}, sets, certificates, b.backends(sets, Type{
		Name:    "oci_load_balancer_backend",
		ByName:  map[string]string{"backendset_name": b.named("backendSets")},
		KnownBy: []string{"load_balancer_id", "backendset_name", "ip_address", "port"},
	})}
	return append(types, listenerTypes(b)...)
}

// listenerTypes are the listeners of a load balancer, and the parts that they name.
func listenerTypes(b balancers) []*Type {
	toSet := b.named("backendSets")
	return []*Type{b.part("listeners", Type{
		Name:          "oci_load_balancer_listener",
		Adjust:        adjustListener,
		GetReply:      getListener,
		SeedsFromList: true,
		ByName: b.withTLS(map[string]string{
			"default_backend_set_name": toSet,
			"hostname_names":           b.named("hostnames"),
			"rule_set_names":           b.named("ruleSets"),
			"path_route_set_name":      b.named("pathRouteSets"),
			"routing_policy_name":      b.named("routingPolicies"),
		}),
	}), b.part("hostnames", Type{
		Name: "oci_load_balancer_hostname",
	}), b.part("pathRouteSets", Type{
		Name:   "oci_load_balancer_path_route_set",
		ByName: map[string]string{"path_routes.backend_set_name": toSet},
	}), b.part("routingPolicies", Type{
		Name:   "oci_load_balancer_load_balancer_routing_policy",
		ByName: map[string]string{"rules.actions.backend_set_name": toSet},
	}), b.part("ruleSets", Type{
		Name:   "oci_load_balancer_rule_set",
		Adjust: adjustRuleSet,
	}), b.part("sslCipherSuites", Type{
		Name: "oci_load_balancer_ssl_cipher_suite",
		Owner: func(s Scan, o *Object) string {
			if reservedSuite.MatchString(o.Name) {
				return "OCI"
			}
			return partOfOKE(s, o)
		},
	})}
}

var reservedSuite = regexp.MustCompile(`^oci-.*ssl-cipher-suite(-v\d+)?$`)

// omitCustomizedSuite leaves out a name that the API reports but refuses as input.
func omitCustomizedSuite(d *Draft) {
	d.Omit("ssl_configuration.cipher_suite_name", "oci-customized-ssl-cipher-suite")
}

func getListener(importID string) (Call, model.Path) {
	id, escaped, _ := strings.Cut(strings.TrimPrefix(importID, "loadBalancers/"), "/listeners/")
	name, _ := url.PathUnescape(escaped)
	lb := loadbalancer.NewLoadBalancerClientWithConfigurationProvider
	get := call(lb, loadbalancer.LoadBalancerClient.GetLoadBalancer, "LoadBalancerId="+id)
	return get, model.Path{"listeners", name}
}

func adjustListener(d *Draft) {
	omitCustomizedSuite(d)
	d.OmitZeros("connection_configuration.backend_tcp_proxy_protocol_version")
	// The provider never reads the policy, and each update sends the one it knows.
	// Ignoring it would therefore make the next update detach it.
	if policy := d.Object.Text("routingPolicyName"); policy != "" {
		d.Seed("routing_policy_name", policy)
	}
}

// adjustRuleSet leaves each rule with the arguments of its own action. In state,
// those of all the other actions are zero.
func adjustRuleSet(d *Draft) {
	d.OmitZeros("items.default_max_connections", "items.http_large_header_size_in_kb")
	d.OmitZeros("items.response_code", "items.status_code", "items.redirect_uri.port")
	for i, item := range model.List(d.Config, "items") {
		at := model.Path{"items", i}
		if model.Text(item, "action") != "HTTP_HEADER" {
			d.Config = at.With("are_invalid_characters_allowed").Set(d.Config, nil)
		}
		// Left out, the query would default to that of the request.
		if len(model.List(item, "redirect_uri")) > 0 && model.Get(item, "redirect_uri.0.query") == nil {
			d.Config = at.With("redirect_uri", 0, "query").Set(d.Config, "")
		}
	}
}

// seedReservedIPs writes the reserved addresses, which the provider only reports
// among the computed ones.
func seedReservedIPs(addresses string) func(*Draft) {
	return func(d *Draft) {
		var reserved []any
		for _, address := range model.List(d.State, addresses) {
			if id := model.Text(address, "reserved_ip.0.id"); id != "" {
				reserved = append(reserved, model.Object{"id": id})
			}
		}
		if reserved != nil {
			d.SeedAndIgnore("reserved_ips", reserved)
		}
	}
}

func networkLoadBalancerTypes(l *shared) []*Type {
	b := balancers{
		shared:     l,
		list:       l.networkLoadBalancers,
		collection: "networkLoadBalancers",
		argument:   "network_load_balancer_id",
	}
	sets := b.part("backendSets", Type{
		Name:     "oci_network_load_balancer_backend_set",
		Volatile: []string{"backends"},
		Adjust:   func(d *Draft) { d.OmitZeros("health_checker.return_code") },
	})
	return []*Type{{
		Name:     "oci_network_load_balancer_network_load_balancer",
		List:     b.list,
		Owner:    ownedByOKE,
		Volatile: []string{"backendSets", "listeners", "timeUpdated"},
		Adjust:   adjustNetworkBalancer,
	}, sets, b.backends(sets, Type{
		Name:    "oci_network_load_balancer_backend",
		ByName:  map[string]string{"backend_set_name": b.named("backendSets")},
		KnownBy: []string{"network_load_balancer_id", "backend_set_name", "target_id|ip_address", "port"},
		Adjust:  adjustNetworkBackend,
	}), b.part("listeners", Type{
		Name:   "oci_network_load_balancer_listener",
		ByName: map[string]string{"default_backend_set_name": b.named("backendSets")},
		// Newer providers read the timeouts of the other protocols as 0, which means not set.
		Adjust: func(d *Draft) { d.OmitZeros("l3ip_idle_timeout", "tcp_idle_timeout", "udp_idle_timeout") },
	})}
}

// adjustNetworkBackend leaves out what OCI works out from the target, so that the
// backend follows a server that is replaced.
func adjustNetworkBackend(d *Draft) {
	target := model.Text(d.State, "target_id")
	// OCI's own name for a backend is its target or its address, one character, and the port.
	for _, server := range []string{target, model.Text(d.State, "ip_address")} {
		rest, found := strings.CutPrefix(model.Text(d.State, "name"), server)
		if found && server != "" && rest != "" && rest[1:] == fmt.Sprint(d.State["port"]) {
			d.Set("name", nil)
		}
	}
	if target != "" {
		d.Set("ip_address", nil)
	}
}

// adjustNetworkBalancer keeps the private addresses, which routes and clients rely on.
func adjustNetworkBalancer(d *Draft) {
	seedReservedIPs("ip_addresses")(d)
	for _, entry := range model.List(d.State, "ip_addresses") {
		address, err := netip.ParseAddr(model.Text(entry, "ip_address"))
		switch {
		case err != nil:
		case address.Is4() && model.Get(entry, "is_public") == false:
			d.SeedForCreation("assigned_private_ipv4", address.String())
		case address.Is6() && address.IsPrivate():
			// A public prefix is OCI's choice, so a new VCN would not have the address.
			d.SeedForCreation("assigned_ipv6", address.String())
		}
	}
}

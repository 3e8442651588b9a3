package ocisim

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	oke "github.com/oracle/oci-go-sdk/v65/containerengine"
	"github.com/oracle/oci-go-sdk/v65/core"
	lb "github.com/oracle/oci-go-sdk/v65/loadbalancer"
)

// A load balancer's parts live in its maps: edit them there and save the balancer.
func loadBalancerService() Service {
	const one = "/loadBalancers/{id}"
	type balancer = lb.LoadBalancer
	return Service{
		Host: "iaas", Base: "/20170115",
		Kinds: []Kind{{Model: lb.LoadBalancer{}, Path: "/loadBalancers", OCID: "loadbalancer", Search: "LoadBalancer"}},
		Routes: []Route{
			partRoute[balancer]("GetBackendSet", one+"/backendSets"),
			partRoute[balancer]("GetHostname", one+"/hostnames"),
			partRoute[balancer]("GetPathRouteSet", one+"/pathRouteSets"),
			partRoute[balancer]("GetRoutingPolicy", one+"/routingPolicies"),
			partRoute[balancer]("GetRuleSet", one+"/ruleSets"),
			partRoute[balancer]("GetSSLCipherSuite", one+"/sslCipherSuites"),
			partRoute[balancer]("GetBackend", one+"/backendSets/{set}/backends"),
			{Op: "ListCertificates", Path: one + "/certificates", Handle: func(r *Request) Reply {
				parts, found := partsOf[balancer](r, "certificates")
				if !found {
					return NotFound()
				}
				certificates := []json.RawMessage{}
				for _, name := range slices.Sorted(maps.Keys(parts)) {
					certificates = append(certificates, parts[name])
				}
				return JSON(certificates)
			}},
		},
		Acme: acmeLoadBalancer,
	}
}

// partRoute serves, by name, the parts that the object at {id} holds.
func partRoute[Whole any](op, collection string) Route {
	return Route{Op: op, Path: collection + "/{name}", Handle: func(r *Request) Reply {
		parts, _ := partsOf[Whole](r, path.Base(collection))
		if part, ok := parts[r.HTTP.PathValue("name")]; ok {
			return JSON(part)
		}
		return NotFound()
	}}
}

// partsOf takes one of its maps, or the backends of {set}, from the reply for the live object at {id}.
func partsOf[Whole any](r *Request, name string) (parts map[string]json.RawMessage, found bool) {
	wholes := Select[Whole](r, nil, "id", r.HTTP.PathValue("id"))
	if len(wholes) == 0 || wholes[0].Gone() {
		return nil, false
	}
	fields := decode[map[string]json.RawMessage](wholes[0].body)
	if name != "backends" {
		return decode[map[string]json.RawMessage](fields[name]), true
	}
	parts = map[string]json.RawMessage{}
	sets := decode[map[string]struct{ Backends []json.RawMessage }](fields["backendSets"])
	for _, backend := range sets[r.HTTP.PathValue("set")].Backends {
		parts[decode[struct{ Name string }](backend).Name] = backend
	}
	return parts, true
}

// decode returns the zero value for a field that is absent.
func decode[T any](raw []byte) (value T) {
	_ = json.Unmarshal(raw, &value)
	return value
}

func byName[Part any](parts ...Part) map[string]Part {
	named := map[string]Part{}
	for _, part := range parts {
		named[text(field(&part, "name"))] = part
	}
	return named
}

// CreateLoadBalancer creates a flexible, private load balancer that passes port 80 to a backend set.
func (c Console) CreateLoadBalancer(name string, subnet *core.Subnet, set lb.BackendSet) *lb.LoadBalancer {
	return Add(c, &lb.LoadBalancer{
		DisplayName:               &name,
		ShapeName:                 new("flexible"),
		ShapeDetails:              &lb.ShapeDetails{MinimumBandwidthInMbps: new(10), MaximumBandwidthInMbps: new(100)},
		SubnetIds:                 []string{*subnet.Id},
		NetworkSecurityGroupIds:   []string{},
		IsPrivate:                 new(true),
		IpMode:                    "IPV4",
		IpAddresses:               []lb.IpAddress{{IpAddress: c.nextAddress(subnet), IsPublic: new(false)}},
		IsDeleteProtectionEnabled: new(false),
		IsRequestIdEnabled:        new(true),
		RequestIdHeader:           new("X-Request-Id"),
		SystemTags:                map[string]map[string]any{},
		SecurityAttributes:        map[string]map[string]any{},
		BackendSets:               byName(set),
		Listeners: byName(lb.Listener{
			Name: new("http"), Port: new(80), Protocol: new("HTTP"), DefaultBackendSetName: set.Name,
			RuleSetNames:            []string{},
			ConnectionConfiguration: &lb.ConnectionConfiguration{IdleTimeout: new(int64(60))},
		}),
	})
}

// BackendSet spreads requests over one port of some addresses.
func BackendSet(name string, port int, addresses ...string) lb.BackendSet {
	set := lb.BackendSet{Name: &name, Policy: new("ROUND_ROBIN"), Backends: []lb.Backend{}}
	set.HealthChecker = &lb.HealthChecker{
		Protocol: new("HTTP"), Port: new(0), UrlPath: new("/health"), ReturnCode: new(200), ResponseBodyRegex: new(""),
		Retries: new(3), TimeoutInMillis: new(3000), IntervalInMillis: new(10000), IsForcePlainText: new(false),
	}
	for _, address := range addresses {
		set.Backends = append(set.Backends, lb.Backend{
			Name: new(fmt.Sprintf("%s:%d", address, port)), IpAddress: &address, Port: &port, Weight: new(1),
			Drain: new(false), Backup: new(false), Offline: new(false),
		})
	}
	return set
}

func (c Console) addressOf(server string) string {
	return *c.PrimaryVNIC(Find[core.Instance](c, server)).PrivateIp
}

// reserveFor assigns a new reserved public IP to a service's own VNIC.
func (c Console) reserveFor(name string, subnet *core.Subnet) *core.PublicIp {
	vnic := c.createVNIC(subnet, &core.Vnic{DisplayName: new("VNIC for " + name), IsPrimary: new(true)})
	return c.ReservePublicIP(name, c.PrimaryIP(vnic))
}

const certificatePEM = "-----BEGIN CERTIFICATE-----\nc2ltdWxhdGVkIGNlcnRpZmljYXRl\n-----END CERTIFICATE-----\n"

func acmeLoadBalancer(a *AcmeTenancy) {
	c := a.Prod
	web := BackendSet("web", 8080, c.addressOf("web-1"), c.addressOf("web-2"))
	web.Backends[1].Backup = new(true)
	web.LbCookieSessionPersistenceConfiguration = &lb.LbCookieSessionPersistenceConfigurationDetails{
		CookieName: new("X-Oracle-BMC-LBS-Route"), Path: new("/"), DisableFallback: new(false), IsSecure: new(true),
		IsHttpOnly: new(true),
	}
	api := BackendSet("api", 8443, c.addressOf("app-1"))
	api.SessionPersistenceConfiguration = &lb.SessionPersistenceConfigurationDetails{
		CookieName: new("session"), DisableFallback: new(false),
	}
	api.SslConfiguration = &lb.SslConfiguration{
		CertificateName: new("internal-ca"), VerifyDepth: new(1), VerifyPeerCertificate: new(true),
		CipherSuiteName: new("oci-default-ssl-cipher-suite-v1"), Protocols: []string{"TLSv1.2"},
	}

	shop := c.CreateLoadBalancer("shop", a.PublicSubnet, web)
	ip := a.Network.reserveFor("shop", a.PublicSubnet)
	shop.IsPrivate = new(false)
	shop.IpAddresses = []lb.IpAddress{
		{IpAddress: ip.IpAddress, IsPublic: new(true), ReservedIp: &lb.ReservedIp{Id: ip.Id}},
	}
	shop.BackendSets["api"] = api
	shop.BackendSets["batch"] = c.attachPool(Find[core.InstancePool](c, "batch"), shop)
	acmeRouting(shop)
	acmeHTTPS(shop)
	c.Save(shop)

	ingress := c.CreateLoadBalancer("9d2f6c1e-5b7a-4e0c-8a43-1f6d0b2c7e55", a.WebSubnet,
		BackendSet("TCP-80", 31080, "10.1.2.200"))
	ingress.SystemTags = Tags("orcl-containerengine", "Cluster", *Find[oke.Cluster](c, "shop").Id)
	c.Save(ingress)
}

// attachPool returns a backend set whose members an instance pool keeps.
func (c Console) attachPool(pool *core.InstancePool, to *lb.LoadBalancer) lb.BackendSet {
	const port = 9000
	var addresses []string
	for _, member := range Under[core.InstanceSummary](c, pool) {
		address := c.addressOf(*member.Id)
		addresses = append(addresses, address)
		member.LoadBalancerBackends = []core.InstancePoolInstanceLoadBalancerBackend{{
			LoadBalancerId: to.Id, BackendSetName: pool.DisplayName,
			BackendName: new(fmt.Sprintf("%s:%d", address, port)), BackendHealthStatus: "OK",
		}}
		c.Save(member)
	}
	pool.LoadBalancers = []core.InstancePoolLoadBalancerAttachment{{
		Id: new(c.OCID("loadbalancerattachment")), InstancePoolId: pool.Id, LoadBalancerId: to.Id,
		BackendSetName: pool.DisplayName, Port: new(port), VnicSelection: new("PrimaryVnic"),
		LifecycleState: "ATTACHED",
	}}
	c.Save(pool)
	return BackendSet(*pool.DisplayName, port, addresses...)
}

func acmeRouting(shop *lb.LoadBalancer) {
	shop.Hostnames = byName(lb.Hostname{
		Name: new("www"), Hostname: new("www.example.com"),
	}, lb.Hostname{Name: new("apex"), Hostname: new("example.com")})
	shop.PathRouteSets = byName(lb.PathRouteSet{Name: new("legacy"), PathRoutes: []lb.PathRoute{
		{Path: new("/v1"), PathMatchType: &lb.PathMatchType{MatchType: "PREFIX_MATCH"}, BackendSetName: new("api")},
		{Path: new("/jobs"), PathMatchType: &lb.PathMatchType{MatchType: "EXACT_MATCH"}, BackendSetName: new("batch")},
	}})
	rules := []lb.RoutingRule{
		{
			Name: new("api"), Condition: new("any(http.request.url.path sw (i '/api'))"),
			Actions: []lb.Action{lb.ForwardToBackendSet{BackendSetName: new("api")}},
		},
		{
			Name: new("rest"), Condition: new("http.request.url.path sw '/'"),
			Actions: []lb.Action{lb.ForwardToBackendSet{BackendSetName: new("web")}},
		},
	}
	shop.RoutingPolicies = byName(lb.RoutingPolicy{Name: new("by_path"), ConditionLanguageVersion: "V1", Rules: rules})
	shop.RuleSets = byName(lb.RuleSet{Name: new("to_https"), Items: []lb.Rule{lb.RedirectRule{
		Conditions: []lb.RuleCondition{
			lb.PathMatchCondition{AttributeValue: new("/"), Operator: "FORCE_LONGEST_PREFIX_MATCH"},
		},
		ResponseCode: new(301),
		RedirectUri: &lb.RedirectUri{
			Protocol: new("https"), Host: new("{host}"), Port: new(443), Path: new("/{path}"), Query: new("?{query}"),
		},
	}}}, lb.RuleSet{Name: new("hardening"), Items: []lb.Rule{
		lb.AddHttpResponseHeaderRule{Header: new("Strict-Transport-Security"), Value: new("max-age=31536000")},
		lb.RemoveHttpResponseHeaderRule{Header: new("Server")},
		lb.ExtendHttpRequestHeaderValueRule{Header: new("Via"), Suffix: new("-shop")},
		lb.ControlAccessUsingHttpMethodsRule{AllowedMethods: []string{"GET", "POST"}, StatusCode: new(405)},
		lb.AllowRule{
			Description: new("Everyone"),
			Conditions:  []lb.RuleCondition{lb.SourceIpAddressCondition{AttributeValue: new(Anywhere)}},
		},
		lb.HttpHeaderRule{AreInvalidCharactersAllowed: new(false), HttpLargeHeaderSizeInKB: new(16)},
		lb.IpBasedMaxConnectionsRule{
			DefaultMaxConnections: new(200),
			IpMaxConnections: []lb.IpMaxConnections{
				{IpAddresses: []string{"10.0.0.0/24"}, MaxConnections: new(1000)},
			},
		},
	}})
	http := shop.Listeners["http"]
	http.RuleSetNames = []string{"to_https"}
	http.PathRouteSetName = new("legacy")
	shop.Listeners["http"] = http
}

func acmeHTTPS(shop *lb.LoadBalancer) {
	shop.Certificates = map[string]lb.Certificate{
		"shop-2025": {
			CertificateName: new("shop-2025"), PublicCertificate: new(certificatePEM),
			CaCertificate: new(certificatePEM),
		},
		"internal-ca": {CertificateName: new("internal-ca"), CaCertificate: new(certificatePEM)},
	}
	shop.SslCipherSuites = byName(lb.SslCipherSuite{
		Name: new("strict"), Ciphers: []string{"ECDHE-RSA-AES256-GCM-SHA384", "ECDHE-RSA-AES128-GCM-SHA256"},
	})
	shop.Listeners["https"] = lb.Listener{
		Name: new("https"), Port: new(443), Protocol: new("HTTP"), DefaultBackendSetName: new("web"),
		RoutingPolicyName: new("by_path"), HostnameNames: []string{"www", "apex"},
		RuleSetNames:            []string{"hardening"},
		ConnectionConfiguration: &lb.ConnectionConfiguration{IdleTimeout: new(int64(120))},
		SslConfiguration: &lb.SslConfiguration{
			CertificateName: new("shop-2025"), CipherSuiteName: new("strict"), Protocols: []string{"TLSv1.2"},
			ServerOrderPreference: "ENABLED", VerifyDepth: new(1), VerifyPeerCertificate: new(false),
			HasSessionResumption: new(true),
		},
	}
}

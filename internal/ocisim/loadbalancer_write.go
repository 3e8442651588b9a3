package ocisim

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"
	lb "github.com/oracle/oci-go-sdk/v65/loadbalancer"
	nlb "github.com/oracle/oci-go-sdk/v65/networkloadbalancer"
)

func loadBalancerWrites() []writable {
	no := new(false)
	return []writable{{
		model: lb.LoadBalancer{}, prepare: checks(prepareBalancer), created: does(assignBalancerAddress),
		create: forms{lb.CreateLoadBalancerDetails{}}, update: forms{lb.UpdateLoadBalancerDetails{}},
		defaults: lb.LoadBalancer{
			IsPrivate: no, IpMode: "IPV4", IsDeleteProtectionEnabled: no, IsRequestIdEnabled: new(true),
			RequestIdHeader: new("X-Request-Id"), NetworkSecurityGroupIds: []string{},
		},
		deleting: checks(mustBeDeletable), parts: []related{reservedVNIC},
		more: slices.Concat(
			[]operation{
				mover("LoadBalancer").at("POST /{key}/changeCompartment"),
				updater("UpdateLoadBalancerShape", "PUT /{key}/updateShape", lb.UpdateLoadBalancerShapeDetails{}),
				updater("UpdateNetworkSecurityGroups", "PUT /{key}/networkSecurityGroups",
					lb.UpdateNetworkSecurityGroupsDetails{}),
			},
			component("BackendSet", "backendSets", lb.CreateBackendSetDetails{}, lb.UpdateBackendSetDetails{},
				lb.BackendSet{
					Backends: []lb.Backend{}, HealthChecker: &lb.HealthChecker{
						Port: new(0), ReturnCode: new(200), ResponseBodyRegex: new(""), Retries: new(3),
						TimeoutInMillis: new(3000), IntervalInMillis: new(10000), IsForcePlainText: no,
					},
				}),
			backends(lb.CreateBackendDetails{}, lb.UpdateBackendDetails{},
				lb.Backend{Weight: new(1), Drain: no, Backup: no, Offline: no}),
			component("Listener", "listeners", lb.CreateListenerDetails{}, lb.UpdateListenerDetails{},
				lb.Listener{ConnectionConfiguration: &lb.ConnectionConfiguration{IdleTimeout: new(int64(60))}}),
			component("Certificate", "certificates", lb.CreateCertificateDetails{}, nil, nil),
			component("Hostname", "hostnames", lb.CreateHostnameDetails{}, lb.UpdateHostnameDetails{}, nil),
			component("PathRouteSet", "pathRouteSets", lb.CreatePathRouteSetDetails{},
				lb.UpdatePathRouteSetDetails{}, nil),
			component("RoutingPolicy", "routingPolicies", lb.CreateRoutingPolicyDetails{},
				lb.UpdateRoutingPolicyDetails{},
				lb.RoutingPolicy{ConditionLanguageVersion: "V1"}),
			component("RuleSet", "ruleSets", lb.CreateRuleSetDetails{}, lb.UpdateRuleSetDetails{}, nil),
			component("SSLCipherSuite", "sslCipherSuites",
				lb.CreateSslCipherSuiteDetails{}, lb.UpdateSslCipherSuiteDetails{}, nil),
		),
	}}
}

func networkLoadBalancerWrites() []writable {
	no := new(false)
	return []writable{{
		model: nlb.NetworkLoadBalancer{}, prepare: checks(prepareNetworkBalancer),
		created: does(assignNetworkBalancerAddresses), create: forms{nlb.CreateNetworkLoadBalancerDetails{}},
		update: forms{nlb.UpdateNetworkLoadBalancerDetails{}},
		defaults: nlb.NetworkLoadBalancer{
			IsPrivate: new(true), NlbIpVersion: "IPV4", IsPreserveSourceDestination: no, IsSymmetricHashEnabled: no,
		},
		parts: []related{reservedVNIC},
		more: slices.Concat(
			[]operation{updater("UpdateNetworkSecurityGroups", "PUT /{key}/networkSecurityGroups",
				nlb.UpdateNetworkSecurityGroupsDetails{})},
			component("BackendSet", "backendSets", nlb.CreateBackendSetDetails{}, nlb.UpdateBackendSetDetails{},
				nlb.BackendSet{
					IpVersion: "IPV4", IsPreserveSource: new(true), IsFailOpen: no, IsInstantFailoverEnabled: no,
					HealthChecker: &nlb.HealthChecker{
						Port: new(0), Retries: new(3), TimeoutInMillis: new(3000), IntervalInMillis: new(10000),
					},
				}),
			backends(nlb.CreateBackendDetails{}, nlb.UpdateBackendDetails{},
				nlb.Backend{Weight: new(1), IsDrain: no, IsBackup: no, IsOffline: no}),
			component("Listener", "listeners", nlb.CreateListenerDetails{}, nlb.UpdateListenerDetails{},
				nlb.Listener{IpVersion: "IPV4", IsPpv2Enabled: no}),
		),
	}}
}

// componentEdit changes a balancer's components of one sort, which it gets by name.
type componentEdit func(w *write, components tree) error

// component lists the calls for one sort of component, such as listeners, which a balancer holds in a map by name.
func component(name, collection string, create, update, defaults any) []operation {
	return componentOperations(name, collection, create, update, defaults, func(w *write, edit componentEdit) error {
		components, _ := treeOf(w.model)[collection].(tree)
		if components == nil {
			components = tree{}
		}
		if err := edit(w, components); err != nil {
			return err
		}
		return w.change(tree{collection: components})
	})
}

// backends is component for the list inside a backend set.
func backends(create, update, defaults any) []operation {
	const path = "backendSets/{set}/backends"
	return componentOperations("Backend", path, create, update, defaults, func(w *write, edit componentEdit) error {
		sets, _ := treeOf(w.model)["backendSets"].(tree)
		set, ok := sets[w.request.HTTP.PathValue("set")].(tree)
		if !ok {
			return absent("nothing is at %s", w.request.Path)
		}
		list, _ := set["backends"].([]any)
		components := tree{}
		for _, backend := range list {
			components[backend.(tree).text("name")] = backend
		}
		if err := edit(w, components); err != nil {
			return err
		}
		list = []any{}
		for _, name := range slices.Sorted(maps.Keys(components)) {
			list = append(list, components[name])
		}
		set["backends"] = list
		return w.change(tree{"backendSets": sets})
	})
}

func componentOperations(
	name, path string, create, update, defaults any, within func(*write, componentEdit) error,
) []operation {
	op := func(verb, route string, body forms, reports string, edit componentEdit) operation {
		return operation{verb + name, route, body, reports, func(w *write) error { return within(w, edit) }}
	}
	one := " /{key}/" + path + "/{name}"
	all := []operation{
		op("Create", "POST /{key}/"+path, forms{create}, "CREATED", addComponent(defaults)),
		op("Delete", "DELETE"+one, nil, "DELETED", replaceComponent(nil)),
	}
	if update != nil {
		all = append(all, op("Update", "PUT"+one, forms{update}, "UPDATED", replaceComponent(defaults)))
	}
	return all
}

func addComponent(defaults any) componentEdit {
	return func(w *write, components tree) error {
		fields := w.body.clone()
		if defaults != nil {
			fields.fillFrom(treeOf(defaults))
		}
		if fields["port"] != nil && fields["name"] == nil {
			fields["name"] = backendName(fields)
		}
		if server := linked[core.Instance](w, new(fields.text("targetId"))); server != nil {
			fields["ipAddress"] = *w.PrimaryVNIC(server).PrivateIp
		}
		name := cmp.Or(fields.text("name"), fields.text("certificateName"))
		if components[name] != nil {
			return conflict("%q exists already", name)
		}
		components[name] = fields
		return nil
	}
}

func backendName(backend tree) string {
	if target := backend.text("targetId"); target != "" {
		return fmt.Sprint(target, ".", backend["port"])
	}
	return fmt.Sprint(backend["ipAddress"], ":", backend["port"])
}

// replaceComponent updates or deletes a component. An update clears the fields that it leaves out.
func replaceComponent(defaults any) componentEdit {
	return func(w *write, components tree) error {
		name := w.request.HTTP.PathValue("name")
		fields, ok := components[name].(tree)
		if !ok {
			return absent("nothing is at %s", w.request.Path)
		}
		if w.request.Method == http.MethodDelete {
			delete(components, name)
			return nil
		}
		fields.clear(w.form)
		maps.Copy(fields, w.body)
		if defaults != nil {
			fields.fillFrom(treeOf(defaults))
		}
		list, _ := fields["backends"].([]any)
		for _, backend := range list {
			backend.(tree).fillFrom(tree{"name": backendName(backend.(tree))})
		}
		return nil
	}
}

// checkNames refuses a balancer in which one component names another that is not there.
// So a component that is in use cannot be deleted.
func (w *write) checkNames() (err error) {
	collections := map[string]string{
		"defaultBackendSetName": "backendSets", "backendSetName": "backendSets", "hostnameNames": "hostnames",
		"pathRouteSetName": "pathRouteSets", "routingPolicyName": "routingPolicies", "ruleSetNames": "ruleSets",
		"certificateName": "certificates", "cipherSuiteName": "sslCipherSuites",
	}
	fields := treeOf(w.model)
	walk("", fields, nil, func(field, name string) {
		components, _ := fields[collections[field]].(tree)
		builtIn := field == "cipherSuiteName" && strings.HasPrefix(name, "oci-")
		switch {
		case collections[field] == "" || name == "" || builtIn || components[name] != nil:
		case w.request.Method == http.MethodDelete:
			err = conflict("%q is in use as a %s", name, field)
		default:
			err = invalid("%s leads to nothing: %s", field, name)
		}
	})
	return err
}

func (w *write) reservedIP() *core.PublicIp {
	var ip *core.PublicIp
	walk("", w.body["reservedIps"], nil, func(_, id string) { ip = linked[core.PublicIp](w, &id) })
	return ip
}

func (w *write) checkBalancer(subnet *core.Subnet) error {
	if !w.isNew() {
		return w.checkNames()
	}
	if ip := w.reservedIP(); ip != nil && ip.AssignedEntityId != nil {
		return conflict("the reserved IP %q is assigned already", *ip.DisplayName)
	}
	private := treeOf(w.model)["isPrivate"] == true
	if !private && *subnet.ProhibitPublicIpOnVnic {
		return invalid("a public load balancer cannot be in the private subnet %q", *subnet.DisplayName)
	}
	return w.checkNames()
}

func prepareBalancer(w *write, balancer *lb.LoadBalancer) error {
	if len(balancer.SubnetIds) == 0 {
		return missing("subnetIds")
	}
	return w.checkBalancer(linked[core.Subnet](w, &balancer.SubnetIds[0]))
}

func prepareNetworkBalancer(w *write, balancer *nlb.NetworkLoadBalancer) error {
	return w.checkBalancer(linked[core.Subnet](w, balancer.SubnetId))
}

// publicAddressOfBalancer returns a new address, or the reserved one that the request names.
// That one is assigned to a VNIC at its private address.
func (w *write) publicAddressOfBalancer(subnet *core.Subnet, private *string) (address, reservedID *string) {
	ip := w.reservedIP()
	if ip == nil {
		return w.publicAddress(), nil
	}
	vnic := w.addVNIC(subnet, &core.Vnic{
		DisplayName: new("VNIC for " + w.name()), PrivateIp: private, PublicIp: ip.IpAddress,
	})
	assign(ip, w.PrimaryIP(vnic).Id)
	w.Save(ip)
	return ip.IpAddress, ip.Id
}

func assignBalancerAddress(w *write, balancer *lb.LoadBalancer) {
	subnet := linked[core.Subnet](w, &balancer.SubnetIds[0])
	entry := lb.IpAddress{IpAddress: w.freeAddress(subnet), IsPublic: new(!*balancer.IsPrivate)}
	if !*balancer.IsPrivate {
		address, reserved := w.publicAddressOfBalancer(subnet, entry.IpAddress)
		entry.IpAddress = address
		if reserved != nil {
			entry.ReservedIp = &lb.ReservedIp{Id: reserved}
		}
	}
	balancer.IpAddresses = []lb.IpAddress{entry}
}

func assignNetworkBalancerAddresses(w *write, balancer *nlb.NetworkLoadBalancer) {
	subnet := linked[core.Subnet](w, balancer.SubnetId)
	private := cmp.Or(w.form.(*nlb.CreateNetworkLoadBalancerDetails).AssignedPrivateIpv4, w.freeAddress(subnet))
	balancer.IpAddresses = []nlb.IpAddress{{IpAddress: private, IsPublic: new(false), IpVersion: "IPV4"}}
	if *balancer.IsPrivate {
		return
	}
	address, reserved := w.publicAddressOfBalancer(subnet, private)
	entry := nlb.IpAddress{IpAddress: address, IsPublic: new(true), IpVersion: "IPV4"}
	if reserved != nil {
		entry.ReservedIp = &nlb.ReservedIp{Id: reserved}
	}
	balancer.IpAddresses = slices.Insert(balancer.IpAddresses, 0, entry)
}

func reservedVNIC(w *write, balancer *Object) []*Object {
	return namedBy("ipAddresses").then(namedBy("privateIpId")).then(namedBy("vnicId"))(w, balancer)
}

func mustBeDeletable(_ *write, balancer *lb.LoadBalancer) error {
	if protected := balancer.IsDeleteProtectionEnabled; protected != nil && *protected {
		return conflict("the load balancer %q is protected against deletion", *balancer.DisplayName)
	}
	return nil
}

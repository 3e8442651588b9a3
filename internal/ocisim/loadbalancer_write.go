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
		model: lb.LoadBalancer{}, prepare: checks(prepareBalancer), created: does(addressBalancer),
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
			piece("BackendSet", "backendSets", lb.CreateBackendSetDetails{}, lb.UpdateBackendSetDetails{},
				lb.BackendSet{
					Backends: []lb.Backend{}, HealthChecker: &lb.HealthChecker{
						Port: new(0), ReturnCode: new(200), ResponseBodyRegex: new(""), Retries: new(3),
						TimeoutInMillis: new(3000), IntervalInMillis: new(10000), IsForcePlainText: no,
					},
				}),
			backends(lb.CreateBackendDetails{}, lb.UpdateBackendDetails{},
				lb.Backend{Weight: new(1), Drain: no, Backup: no, Offline: no}),
			piece("Listener", "listeners", lb.CreateListenerDetails{}, lb.UpdateListenerDetails{},
				lb.Listener{ConnectionConfiguration: &lb.ConnectionConfiguration{IdleTimeout: new(int64(60))}}),
			piece("Certificate", "certificates", lb.CreateCertificateDetails{}, nil, nil),
			piece("Hostname", "hostnames", lb.CreateHostnameDetails{}, lb.UpdateHostnameDetails{}, nil),
			piece("PathRouteSet", "pathRouteSets", lb.CreatePathRouteSetDetails{}, lb.UpdatePathRouteSetDetails{}, nil),
			piece("RoutingPolicy", "routingPolicies", lb.CreateRoutingPolicyDetails{}, lb.UpdateRoutingPolicyDetails{},
				lb.RoutingPolicy{ConditionLanguageVersion: "V1"}),
			piece("RuleSet", "ruleSets", lb.CreateRuleSetDetails{}, lb.UpdateRuleSetDetails{}, nil),
			piece("SSLCipherSuite", "sslCipherSuites",
				lb.CreateSslCipherSuiteDetails{}, lb.UpdateSslCipherSuiteDetails{}, nil),
		),
	}}
}

func networkLoadBalancerWrites() []writable {
	no := new(false)
	return []writable{{
		model: nlb.NetworkLoadBalancer{}, prepare: checks(prepareNetworkBalancer),
		created: does(addressNetworkBalancer),
		create:  forms{nlb.CreateNetworkLoadBalancerDetails{}}, update: forms{nlb.UpdateNetworkLoadBalancerDetails{}},
		defaults: nlb.NetworkLoadBalancer{
			IsPrivate: new(true), NlbIpVersion: "IPV4", IsPreserveSourceDestination: no, IsSymmetricHashEnabled: no,
		},
		parts: []related{reservedVNIC},
		more: slices.Concat(
			[]operation{updater("UpdateNetworkSecurityGroups", "PUT /{key}/networkSecurityGroups",
				nlb.UpdateNetworkSecurityGroupsDetails{})},
			piece("BackendSet", "backendSets", nlb.CreateBackendSetDetails{}, nlb.UpdateBackendSetDetails{},
				nlb.BackendSet{
					IpVersion: "IPV4", IsPreserveSource: new(true), IsFailOpen: no, IsInstantFailoverEnabled: no,
					HealthChecker: &nlb.HealthChecker{
						Port: new(0), Retries: new(3), TimeoutInMillis: new(3000), IntervalInMillis: new(10000),
					},
				}),
			backends(nlb.CreateBackendDetails{}, nlb.UpdateBackendDetails{},
				nlb.Backend{Weight: new(1), IsDrain: no, IsBackup: no, IsOffline: no}),
			piece("Listener", "listeners", nlb.CreateListenerDetails{}, nlb.UpdateListenerDetails{},
				nlb.Listener{IpVersion: "IPV4", IsPpv2Enabled: no}),
		),
	}}
}

// pieceEdit changes a balancer's pieces of one sort, which it gets by name.
type pieceEdit func(w *write, pieces tree) error

// piece lists the calls for what a balancer holds in one of its maps.
func piece(name, collection string, create, update, defaults any) []operation {
	return pieceOperations(name, collection, create, update, defaults, func(w *write, edit pieceEdit) error {
		pieces, _ := treeOf(w.model)[collection].(tree)
		if pieces == nil {
			pieces = tree{}
		}
		if err := edit(w, pieces); err != nil {
			return err
		}
		return w.change(tree{collection: pieces})
	})
}

// backends is piece for the list inside a backend set.
func backends(create, update, defaults any) []operation {
	const path = "backendSets/{set}/backends"
	return pieceOperations("Backend", path, create, update, defaults, func(w *write, edit pieceEdit) error {
		sets, _ := treeOf(w.model)["backendSets"].(tree)
		set, ok := sets[w.request.HTTP.PathValue("set")].(tree)
		if !ok {
			return absent("nothing is at %s", w.request.Path)
		}
		list, _ := set["backends"].([]any)
		pieces := tree{}
		for _, backend := range list {
			pieces[backend.(tree).text("name")] = backend
		}
		if err := edit(w, pieces); err != nil {
			return err
		}
		list = []any{}
		for _, name := range slices.Sorted(maps.Keys(pieces)) {
			list = append(list, pieces[name])
		}
		set["backends"] = list
		return w.change(tree{"backendSets": sets})
	})
}

func pieceOperations(
	name, path string, create, update, defaults any, within func(*write, pieceEdit) error,
) []operation {
	op := func(verb, route string, body forms, reports string, edit pieceEdit) operation {
		return operation{verb + name, route, body, reports, func(w *write) error { return within(w, edit) }}
	}
	one := " /{key}/" + path + "/{name}"
	all := []operation{
		op("Create", "POST /{key}/"+path, forms{create}, "CREATED", addPiece(defaults)),
		op("Delete", "DELETE"+one, nil, "DELETED", replacePiece(nil)),
	}
	if update != nil {
		all = append(all, op("Update", "PUT"+one, forms{update}, "UPDATED", replacePiece(defaults)))
	}
	return all
}

func addPiece(defaults any) pieceEdit {
	return func(w *write, pieces tree) error {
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
		if pieces[name] != nil {
			return conflict("%q exists already", name)
		}
		pieces[name] = fields
		return nil
	}
}

func backendName(backend tree) string {
	if target := backend.text("targetId"); target != "" {
		return fmt.Sprint(target, ".", backend["port"])
	}
	return fmt.Sprint(backend["ipAddress"], ":", backend["port"])
}

// replacePiece updates a piece, in which all that the call could set is set anew, or deletes it.
func replacePiece(defaults any) pieceEdit {
	return func(w *write, pieces tree) error {
		name := w.request.HTTP.PathValue("name")
		fields, ok := pieces[name].(tree)
		if !ok {
			return absent("nothing is at %s", w.request.Path)
		}
		if w.request.Method == http.MethodDelete {
			delete(pieces, name)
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

// checkNames wants each piece that another names. A piece that is in use therefore cannot be deleted.
func (w *write) checkNames() (err error) {
	collections := map[string]string{
		"defaultBackendSetName": "backendSets", "backendSetName": "backendSets", "hostnameNames": "hostnames",
		"pathRouteSetName": "pathRouteSets", "routingPolicyName": "routingPolicies", "ruleSetNames": "ruleSets",
		"certificateName": "certificates", "cipherSuiteName": "sslCipherSuites",
	}
	fields := treeOf(w.model)
	walk("", fields, nil, func(field, name string) {
		pieces, _ := fields[collections[field]].(tree)
		builtIn := field == "cipherSuiteName" && strings.HasPrefix(name, "oci-")
		switch {
		case collections[field] == "" || name == "" || builtIn || pieces[name] != nil:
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

func (w *write) checkBalancer(subnet *core.Subnet, private bool) error {
	if !w.isNew() {
		return w.checkNames()
	}
	if ip := w.reservedIP(); ip != nil && ip.AssignedEntityId != nil {
		return conflict("the reserved IP %q is assigned already", *ip.DisplayName)
	}
	if !private && *subnet.ProhibitPublicIpOnVnic {
		return invalid("a public load balancer cannot be in the private subnet %q", *subnet.DisplayName)
	}
	return w.checkNames()
}

func prepareBalancer(w *write, balancer *lb.LoadBalancer) error {
	if len(balancer.SubnetIds) == 0 {
		return missing("subnetIds")
	}
	return w.checkBalancer(linked[core.Subnet](w, &balancer.SubnetIds[0]), *balancer.IsPrivate)
}

func prepareNetworkBalancer(w *write, balancer *nlb.NetworkLoadBalancer) error {
	return w.checkBalancer(linked[core.Subnet](w, balancer.SubnetId), *balancer.IsPrivate)
}

// publicSide returns a balancer's public address. A reserved one is assigned to a VNIC at its private address.
func (w *write) publicSide(subnet *core.Subnet, private *string) (address, reservedID *string) {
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

func addressBalancer(w *write, balancer *lb.LoadBalancer) {
	subnet := linked[core.Subnet](w, &balancer.SubnetIds[0])
	entry := lb.IpAddress{IpAddress: w.freeAddress(subnet), IsPublic: new(!*balancer.IsPrivate)}
	if !*balancer.IsPrivate {
		address, reserved := w.publicSide(subnet, entry.IpAddress)
		entry.IpAddress = address
		if reserved != nil {
			entry.ReservedIp = &lb.ReservedIp{Id: reserved}
		}
	}
	balancer.IpAddresses = []lb.IpAddress{entry}
}

func addressNetworkBalancer(w *write, balancer *nlb.NetworkLoadBalancer) {
	subnet := linked[core.Subnet](w, balancer.SubnetId)
	private := cmp.Or(w.form.(*nlb.CreateNetworkLoadBalancerDetails).AssignedPrivateIpv4, w.freeAddress(subnet))
	balancer.IpAddresses = []nlb.IpAddress{{IpAddress: private, IsPublic: new(false), IpVersion: "IPV4"}}
	if *balancer.IsPrivate {
		return
	}
	address, reserved := w.publicSide(subnet, private)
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

package ocisim

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/dns"
)

func dnsWrites() []writable {
	const set = " /{domain}/{rtype}"
	return []writable{
		{
			model: dns.View{}, held: true, deleting: refuseIfProtected,
			create: forms{dns.CreateViewDetails{}}, update: forms{dns.UpdateViewDetails{}},
		},
		{
			model: dns.Zone{}, prepare: checks(prepareZone), created: does(completeZone), deleting: refuseIfProtected,
			create: forms{dns.CreateZoneDetails{}}, update: forms{dns.UpdateZoneDetails{}},
			defaults: dns.Zone{
				ZoneType: "PRIMARY", DnssecState: "DISABLED", ResolutionMode: "STATIC", Version: new("1"),
				Serial: new(int64(1)),
			},
		},
		{model: dns.Record{}, more: []operation{
			{name: "PatchRRSet", route: "PATCH" + set, body: forms{dns.PatchRrSetDetails{}}, run: patchRRSet},
			{name: "UpdateRRSet", route: "PUT" + set, body: forms{dns.UpdateRrSetDetails{}}, run: replaceRRSet},
			{name: "DeleteRRSet", route: "DELETE" + set, run: replaceRRSet},
		}},
		{
			model: dns.SteeringPolicy{}, held: true, defaults: dns.SteeringPolicy{Ttl: new(30)},
			create: forms{dns.CreateSteeringPolicyDetails{}}, update: forms{dns.UpdateSteeringPolicyDetails{}},
		},
		{
			model: dns.SteeringPolicyAttachment{}, prepare: checks(prepareSteering),
			create: forms{dns.CreateSteeringPolicyAttachmentDetails{}},
			update: forms{dns.UpdateSteeringPolicyAttachmentDetails{}},
		},
		{
			model: dns.TsigKey{}, unique: "name", held: true,
			create: forms{dns.CreateTsigKeyDetails{}}, update: forms{dns.UpdateTsigKeyDetails{}},
		},
		{model: dns.Resolver{}, update: forms{dns.UpdateResolverDetails{}}, prepare: checks(checkResolverRules)},
		{
			model: dns.ResolverVnicEndpoint{}, prepare: checks(prepareEndpoint), deleting: checks(mustHaveNoRule),
			create:  forms{dns.CreateResolverVnicEndpointDetails{}},
			update:  forms{dns.UpdateResolverVnicEndpointDetails{}},
			created: does(connectEndpoint), updated: listEndpoints, deleted: listEndpoints,
			parts: []related{namedBy("vnicId")},
		},
	}
}

func refuseIfProtected(w *write) error {
	if treeOf(w.model)["isProtected"] == true {
		return conflict("%s %q is protected", w.kind.Name, w.name())
	}
	return nil
}

func prepareZone(w *write, zone *dns.Zone) error {
	zone.Scope = cmp.Or(zone.Scope, dns.ScopeEnum(w.request.Query.Get("scope")), "GLOBAL")
	if view := w.request.Query.Get("viewId"); view != "" {
		zone.ViewId = cmp.Or(zone.ViewId, &view)
	}
	if zone.Scope == "PRIVATE" && linked[dns.View](w, zone.ViewId) == nil {
		return missing("a private zone's viewId")
	}
	return nil
}

func completeZone(w *write, zone *dns.Zone) {
	zone.Nameservers = []dns.Nameserver{{Hostname: new(nameServer)}}
	w.addZonesOwnRecords(zone)
}

func (w *write) records() []*dns.Record {
	path := w.request.HTTP
	return Under[dns.Record](w.Console, w.parent.Model,
		"domain", path.PathValue("domain"), "rtype", path.PathValue("rtype"))
}

// changeRRSet takes some records out of the set in the path, and puts others in.
func (w *write) changeRRSet(out []*dns.Record, in []dns.RecordDetails) error {
	zone := w.parent.Model.(*dns.Zone)
	for _, record := range in {
		if !strings.HasSuffix("."+*record.Domain, "."+*zone.Name) {
			return invalid("%s is not in the zone %s", *record.Domain, *zone.Name)
		}
	}
	for _, record := range out {
		if !*record.IsProtected {
			w.Delete(record)
		}
	}
	for _, record := range in {
		w.addRecord(zone, dns.Record{Domain: record.Domain, Rtype: record.Rtype, Rdata: record.Rdata, Ttl: record.Ttl})
	}
	if w.request.Method != http.MethodDelete {
		w.result = tree{"items": w.records()}
	}
	return nil
}

func replaceRRSet(w *write) error {
	var in []dns.RecordDetails
	if form, ok := w.form.(*dns.UpdateRrSetDetails); ok {
		in = form.Items
	}
	return w.changeRRSet(w.records(), in)
}

func patchRRSet(w *write) error {
	var in []dns.RecordDetails
	for _, item := range w.form.(*dns.PatchRrSetDetails).Items {
		switch {
		case item.Operation == "PROHIBIT" && len(w.records()) > 0:
			return refuse(http.StatusPreconditionFailed, "PreconditionFailed", "the record set exists already")
		case item.Operation == "ADD":
			in = append(in, *convert[dns.RecordDetails](item))
		case item.Operation != "PROHIBIT":
			return notSimulated("the record operation %s", item.Operation)
		}
	}
	return w.changeRRSet(nil, in)
}

// prepareSteering covers the types of record that the policy has answers for.
func prepareSteering(w *write, attachment *dns.SteeringPolicyAttachment) error {
	policy := linked[dns.SteeringPolicy](w, attachment.SteeringPolicyId)
	if policy == nil {
		return absent("steeringPolicyId leads to no steering policy")
	}
	w.beside(policy.Id)
	for _, answer := range policy.Answers {
		if !slices.Contains(attachment.Rtypes, *answer.Rtype) {
			attachment.Rtypes = append(attachment.Rtypes, *answer.Rtype)
		}
	}
	return nil
}

func sourceEndpoints(resolver *dns.Resolver) (names []string) {
	for _, rule := range resolver.Rules {
		names = append(names, treeOf(rule).text("sourceEndpointName"))
	}
	return names
}

func checkResolverRules(w *write, resolver *dns.Resolver) error {
	for _, name := range sourceEndpoints(resolver) {
		if len(Under[dns.ResolverVnicEndpoint](w.Console, w.object.Model, "name", name)) == 0 {
			return invalid("a rule's sourceEndpointName leads to nothing: %s", name)
		}
	}
	return nil
}

func mustHaveNoRule(w *write, endpoint *dns.ResolverVnicEndpoint) error {
	if slices.Contains(sourceEndpoints(w.parent.Model.(*dns.Resolver)), *endpoint.Name) {
		return conflict("the endpoint %q is in use by a rule of its resolver", *endpoint.Name)
	}
	return nil
}

func prepareEndpoint(w *write, endpoint *dns.ResolverVnicEndpoint) error {
	if !w.isNew() {
		return nil
	}
	subnet := linked[core.Subnet](w, endpoint.SubnetId)
	return w.checkAddress(subnet, cmp.Or(endpoint.ListeningAddress, endpoint.ForwardingAddress))
}

func connectEndpoint(w *write, endpoint *dns.ResolverVnicEndpoint) {
	vnic := w.addVNIC(linked[core.Subnet](w, endpoint.SubnetId), &core.Vnic{
		DisplayName: endpoint.Name, PrivateIp: cmp.Or(endpoint.ListeningAddress, endpoint.ForwardingAddress),
	})
	putEndpointOn(vnic, endpoint)
	listEndpoints(w)
}

func listEndpoints(w *write) { w.relistEndpoints(w.object.parent.Model.(*dns.Resolver)) }

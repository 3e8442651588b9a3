package ocisim

import (
	"cmp"
	"slices"
	"strings"
)

// writable says how the API changes the objects of one Kind. A create is a POST
// to the kind's path, and an update or a delete goes to one object there.
//
// A request's fields become the model's fields of the same JSON name. Hooks are
// for the rest.
type writable struct {
	// model is the Kind's model.
	model any
	// create and update are the SDK's request bodies: several for a polymorphic
	// one, none where the API lacks the call.
	create, update forms
	// defaults is a model with what OCI chooses for fields that a request leaves out. The
	// one item of a list holds the defaults of each item.
	defaults any
	// unique is a field that no two live objects of a parent or compartment
	// share. A kind whose key is its name needs none.
	unique string
	// remote is a field whose link may lead to another region.
	remote string
	// replaces means that an update clears what it leaves out.
	replaces bool
	// partial is a field whose mandatory members an update may leave out.
	partial string
	// permanent means that the API has no DELETE.
	permanent bool

	// prepare completes or refuses a new or changed model. It stores nothing.
	prepare hook
	// created and updated have the side effects, and cannot refuse.
	created, updated effect
	// deleting may refuse a deletion, and deleted has its side effects.
	deleting hook
	deleted  effect

	// parts are deleted with the object, as its children are.
	parts []related
	// followers move with it to another compartment, as its children do.
	followers []related
	// held means that an object cannot be deleted while another links to it.
	held bool
	// loose means that this kind's links do not stop the deletion of what they lead to.
	loose bool

	// more are the kind's other operations.
	more []operation
}

// forms are zero values of the SDK's structs for a request body: one for each variant.
type forms []any

type (
	// hook may change or refuse a write.
	hook func(*write) error
	// effect changes other objects after a write.
	effect func(*write)
	// related finds the objects that belong to another.
	related func(*write, *Object) []*Object
)

// checks and does adapt a function that knows the model's type.
func checks[M any](f func(*write, *M) error) hook {
	return func(w *write) error { return f(w, w.model.(*M)) }
}

func does[M any](f func(*write, *M)) effect {
	return func(w *write) { f(w, w.model.(*M)) }
}

// operation is one call that changes the tenancy.
type operation struct {
	// name is what the call is counted and intercepted as.
	name string
	// route is a method and what follows the kind's path: "POST /{key}/actions/connect".
	// With {key} in it, the write starts with that object.
	route string
	body  forms
	// reports is the action type in the work request: UPDATED by default.
	reports string
	run     hook
}

// action is a POST to one object that takes a body of type D.
func action[M, D any](name, verb string, run func(*write, *M, *D) error) operation {
	var body D
	return operation{name: name, route: "POST /{key}/actions/" + verb, body: forms{body}, run: func(w *write) error {
		return run(w, w.model.(*M), w.form.(*D))
	}}
}

// setter is a POST to one object that sets one of its text fields, or with "" clears it.
func setter(name, verb, field, value string) operation {
	return operation{name: name, route: "POST /{key}/actions/" + verb, run: func(w *write) error {
		return w.change(tree{field: value})
	}}
}

// updater is a further call that works as an update does.
func updater(name, route string, body any) operation {
	return operation{name: name, route: route, body: forms{body}, run: (*write).update}
}

func (op operation) at(route string) operation {
	op.route = route
	return op
}

func (op operation) reporting(actionType string) operation {
	op.reports = actionType
	return op
}

// moveDetails has the shape of every Change...CompartmentDetails.
type moveDetails struct {
	CompartmentID *string `mandatory:"true" json:"compartmentId"`
}

func mover(name string) operation {
	return operation{
		name: "Change" + name + "Compartment", route: "POST /{key}/actions/changeCompartment",
		body: forms{moveDetails{}}, run: (*write).move,
	}
}

// operations lists a kind's calls. One in more replaces the usual one at its route.
func (row *writable) operations(k *Kind) []operation {
	var usual []operation
	if row.create != nil {
		usual = append(usual, operation{"Create" + k.Name, "POST ", row.create, "CREATED", (*write).create})
	}
	if row.update != nil {
		usual = append(usual, operation{"Update" + k.Name, "PUT /{key}", row.update, "UPDATED", (*write).update})
	}
	if row.create != nil && !row.permanent {
		usual = append(usual, operation{"Delete" + k.Name, "DELETE /{key}", nil, "DELETED", (*write).delete})
	}
	if row.update != nil && k.parent == nil {
		usual = append(usual, mover(k.Name))
	}
	usual = slices.DeleteFunc(usual, func(op operation) bool {
		return slices.ContainsFunc(row.more, func(other operation) bool { return other.route == op.route })
	})
	return append(usual, row.more...)
}

func (p *WriteProxy) register(service Service, k *Kind) {
	for _, op := range p.rows[k].operations(k) {
		method, rest, _ := strings.Cut(op.route, " ")
		op.reports = cmp.Or(op.reports, "UPDATED")
		p.handle(method+" "+service.Host+service.Base+k.Path+rest, k, op)
	}
}

func writables() []writable {
	return slices.Concat(
		identityWrites(),
		networkWrites(),
		gatewayWrites(),
		addressWrites(),
		computeWrites(),
		blockStorageWrites(),
		drgWrites(),
		connectivityWrites(),
		vtapWrites(),
		instancePoolWrites(),
		computeClusterWrites(),
		fileStorageWrites(),
		objectStorageWrites(),
		databaseWrites(),
		exadataWrites(),
		mysqlWrites(),
		dnsWrites(),
		okeWrites(),
		loadBalancerWrites(),
		networkLoadBalancerWrites(),
		firewallWrites(),
		vmwareWrites(),
		domainWrites(),
		kmsWrites(),
		governanceWrites(),
		cloudGuardWrites(),
		monitoringWrites(),
		healthCheckWrites(),
		loggingWrites(),
	)
}

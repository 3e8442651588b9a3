package ocisim

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"strings"
)

// write is one call that changes the tenancy. Its console is in the call's
// region, and in the compartment of its object.
type write struct {
	Console
	proxy   *WriteProxy
	request *Request
	kind    *Kind
	row     *writable

	// form points to the SDK's struct for the body, and body is its JSON without nulls.
	form any
	body tree
	// object is nil until a new one is stored.
	object, parent *Object
	// model is the object as it will be. In an update, old is a copy of what it was.
	model, old any
	// previousBody is the object's JSON before the call.
	previousBody []byte
	// result is the reply's body, if that is not the object.
	result any

	workRequestID string
	workRequest   Reply
}

// run carries out an operation while no other call is being answered.
func (w *write) run(op operation) (reply Reply, err error) {
	content, err := readBody(w.request.HTTP)
	if err != nil {
		return Reply{}, err
	}
	w.sim.writing.Lock()
	defer w.sim.writing.Unlock()
	defer func() {
		// A panic would drop the connection, and the client would retry without showing the cause.
		if failure := recover(); failure != nil {
			err = notSimulated("the simulator failed: %v", failure)
		}
	}()
	if err := w.begin(op, content); err != nil {
		return Reply{}, err
	}
	before := w.sim.seq
	if err := op.run(w); err != nil {
		return Reply{}, err
	}
	w.report(op, before)
	switch {
	case w.result != nil:
		return JSON(w.result), nil
	case w.request.Method == http.MethodDelete:
		return Reply{Status: http.StatusNoContent}, nil
	}
	return Reply{Status: http.StatusOK, Body: w.object.body}, nil
}

// begin makes the checks that all writes share.
func (w *write) begin(op operation, content []byte) error {
	if err := w.locate(); err != nil {
		return err
	}
	if w.request.Service == "identity" && w.region != w.sim.regions[0] {
		return refuse(http.StatusForbidden, "NotAllowed", "identity is changed only in the home region")
	}
	if op.body == nil {
		return nil
	}
	if err := w.decode(content, op.body); err != nil {
		return err
	}
	return w.checkLinks()
}

// locate finds the objects that the path names.
func (w *write) locate() error {
	w.sim.mu.RLock()
	defer w.sim.mu.RUnlock()
	r := w.request
	if !w.sim.authenticated(r.Call) {
		return refuse(http.StatusUnauthorized, "NotAuthenticated", "the request is not signed by this tenancy's user")
	}
	values := r.pathValues(w.kind)
	parent, _, ok := r.scope(w.kind, values)
	if !ok {
		return absent("nothing is at %s", r.Path)
	}
	w.parent = parent
	if parent != nil {
		w.compartment = parent.Fields[compartmentField]
	}
	key := r.HTTP.PathValue("key")
	if key == "" {
		return nil
	}
	o := r.find(w.kind, values, key)
	if o == nil || o.Gone() {
		return absent("nothing is at %s", r.Path)
	}
	w.object = o
	w.model = o.Model
	w.previousBody = o.body
	w.compartment = o.Fields[compartmentField]
	return nil
}

func (w *write) name() string {
	if w.object != nil {
		return w.object.Name()
	}
	return cmp.Or(w.body.text("displayName"), w.body.text("name"))
}

func (w *write) isNew() bool { return w.object == nil }

// with returns a write of another kind, for a side effect that follows that kind's rules.
func (w *write) with(model any, form any) *write {
	k := w.sim.kinds[reflect.TypeOf(model)]
	other := &write{Console: w.Console, proxy: w.proxy, request: w.request, kind: k, row: w.proxy.rows[k]}
	other.form = form
	other.body = treeOf(form)
	if k.parent != nil {
		other.parent = cmp.Or(w.object, w.parent)
	}
	return other
}

// also creates an object as a side effect, from a request that has been checked as part of this one.
func (w *write) also(model, form any) *write {
	other := w.with(model, form)
	if err := other.create(); err != nil {
		panic(err)
	}
	return other
}

func (w *write) create() error {
	if err := w.draft(); err != nil {
		return err
	}
	w.store()
	return nil
}

// draft builds and checks a new model, and changes nothing.
func (w *write) draft() error {
	w.compartment = cmp.Or(w.body.text(compartmentField), w.compartment)
	fields := w.body.clone()
	// A model may have a field of the discriminator's name that means something else.
	variant, _ := discriminator(reflect.ValueOf(w.form).Elem().Interface())
	delete(fields, variant)
	if w.kind.fields["displayName"] && w.kind.OCID != "" && fields.text("displayName") == "" {
		fields["displayName"] = w.kind.OCID + createdAt(w.sim.seq).Format("20060102150405")
	}
	for _, name := range []string{"systemTags", "securityAttributes"} {
		if w.kind.fields[name] && fields[name] == nil {
			fields[name] = tree{}
		}
	}
	return w.build(w.kind.modelFor(w.form), fields)
}

// store adds a drafted model to the tenancy, with all that comes with it.
func (w *write) store() {
	w.object = w.insert()
	if w.row.created != nil {
		w.row.created(w)
		w.Save(w.model)
	}
}

// insert is AddUnder for a model whose type is not known here.
func (w *write) insert() *Object {
	s := w.sim
	s.mu.Lock()
	defer s.mu.Unlock()
	o := w.newObject(w.kind, w.model)
	o.parent = w.parent
	w.fill(o)
	s.put(o)
	return o
}

// build makes the model from its fields and the kind's defaults, and checks it.
func (w *write) build(variant any, fields tree) error {
	fields.dropEmptyLinks()
	if w.row.defaults != nil {
		fields.fillFrom(treeOf(w.row.defaults))
	}
	w.model = reflect.New(reflect.Indirect(reflect.ValueOf(variant)).Type()).Interface()
	if err := fields.into(w.model); err != nil {
		return notSimulated("the request does not fit %T: %v", w.model, err)
	}
	if w.row.prepare != nil {
		if err := w.row.prepare(w); err != nil {
			return err
		}
	}
	if err := checkEnums(w.model); err != nil {
		return err
	}
	return w.checkUnique()
}

func (w *write) checkUnique() error {
	name := w.row.unique
	scope := map[string]string{compartmentField: w.compartment}
	if w.kind.Key == "name" {
		name = "name"
		scope = nil
	}
	if name == "" {
		return nil
	}
	value := text(field(w.model, name))
	for _, other := range w.live(w.kind, w.parent, scope) {
		if other != w.object && w.request.reaches(other) && strings.EqualFold(other.Fields[name], value) {
			return refuse(http.StatusConflict, w.kind.Name+"AlreadyExists", "%s %q already exists", w.kind.Name, value)
		}
	}
	return nil
}

func (w *write) update() error { return w.change(w.body) }

// change merges some fields into the object, and checks and saves the result.
func (w *write) change(changes tree) error {
	stored := w.object.Model
	fields := treeOf(stored)
	if w.row.replaces {
		fields.clear(w.form)
	}
	fields.merge(changes, reflect.ValueOf(stored).Elem())
	w.old = shallowCopy(stored)
	if err := w.build(stored, fields); err != nil {
		return err
	}
	reflect.ValueOf(stored).Elem().Set(reflect.ValueOf(w.model).Elem())
	w.model = stored
	w.Save(stored)
	if w.row.updated != nil {
		w.row.updated(w)
		w.Save(stored)
	}
	return nil
}

func shallowCopy(model any) any {
	value := reflect.ValueOf(model).Elem()
	clone := reflect.New(value.Type())
	clone.Elem().Set(value)
	return clone.Interface()
}

func (w *write) move() error {
	w.moveTo(w.body.text(compartmentField))
	return nil
}

func (w *write) moveTo(compartmentID string) {
	for _, o := range w.closure(w.object, func(row *writable) []related { return row.followers }) {
		w.Move(o.Model, compartmentID)
	}
}

func (w *write) delete() error {
	if w.row.deleting != nil {
		if err := w.row.deleting(w); err != nil {
			return err
		}
	}
	deleted := w.withParts(w.object)
	for _, o := range deleted {
		if user := w.userOf(o, deleted); user != nil {
			return conflict("%s %q is in use by %s %q", o.Kind.Name, o.Name(), user.Kind.Name, user.Name())
		}
	}
	w.remove(w.object)
	return nil
}

// remove deletes an object and its parts, whatever uses them.
func (w *write) remove(o *Object) {
	for _, part := range slices.Backward(w.withParts(o)) {
		w.Delete(part.Model)
		if deleted := w.proxy.rows[part.Kind].deleted; deleted != nil {
			ofPart := *w
			ofPart.object = part
			ofPart.model = part.Model
			deleted(&ofPart)
		}
	}
}

func (w *write) withParts(o *Object) []*Object {
	return w.closure(o, func(row *writable) []related { return row.parts })
}

// closure returns an object and all that can be reached from it through children and the given relations.
func (w *write) closure(first *Object, relations func(*writable) []related) []*Object {
	all := []*Object{first}
	for i := 0; i < len(all); i++ {
		found := w.children(all[i])
		for _, relation := range relations(w.proxy.rows[all[i].Kind]) {
			found = append(found, relation(w, all[i])...)
		}
		for _, o := range found {
			if !slices.Contains(all, o) {
				all = append(all, o)
			}
		}
	}
	return all
}

// report records the call's work request, which has succeeded already. It is
// what all services' work requests have in common, and names the call's object
// and then those that were created with it.
func (w *write) report(op operation, before uint64) {
	var resources []tree
	add := func(o *Object, actionType string) {
		resources = append(resources, tree{
			"entityType": strings.ToLower(o.Kind.Name), "actionType": actionType, "identifier": o.ID(),
		})
	}
	subject := cmp.Or(w.object, w.parent)
	if subject != nil {
		add(subject, op.reports)
	}
	for _, o := range w.createdSince(before) {
		add(o, "CREATED")
	}
	w.workRequestID = w.OCID("workrequest")
	fields := tree{
		"id": w.workRequestID, "compartmentId": w.compartment, "resources": resources,
		"status": "SUCCEEDED", "lifecycleState": "SUCCEEDED", "percentComplete": 100,
		"timeAccepted": createdAt(before), "timeFinished": createdAt(w.sim.seq),
	}
	if subject != nil && subject.Kind.OCID == "loadbalancer" {
		fields["loadBalancerId"] = subject.ID()
	}
	w.workRequest = JSON(fields)
}

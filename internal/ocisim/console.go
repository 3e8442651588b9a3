package ocisim

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Console changes the tenancy. Like the web console it has a current region and
// compartment, which is where new objects go.
//
// Objects are pointers to SDK structs and stay valid for the life of the
// simulator. A mistake in a fixture, such as an unknown name, panics.
type Console struct {
	sim                       *Sim
	region, compartment, host string
	// user is who the audit log names. inWrite is set inside a call to the API, which is logged as one.
	user    string
	inWrite bool
}

// Console returns a console at the root compartment in the home region.
func (s *Sim) Console() Console {
	return Console{sim: s, region: s.regions[0], compartment: s.tenancy}
}

// In switches to a compartment.
func (c Console) In(compartmentID string) Console {
	c.compartment = compartmentID
	return c
}

// InRegion switches to a region.
func (c Console) InRegion(region string) Console {
	c.region = region
	return c
}

// At switches to an endpoint of its own, such as a vault's, for PerHost kinds.
func (c Console) At(endpoint string) Console {
	c.host = strings.TrimSuffix(strings.TrimPrefix(endpoint, "https://"), ":443")
	return c
}

// Beside switches to the region and compartment of an object.
func (c Console) Beside(model any) Console {
	c.sim.mu.RLock()
	defer c.sim.mu.RUnlock()
	o := c.sim.object(model)
	if o.Region != "" {
		c.region = o.Region
	}
	return c.In(o.Fields[compartmentField])
}

// Sim returns the simulator that the console belongs to.
func (c Console) Sim() *Sim { return c.sim }

// CompartmentID returns the current compartment.
func (c Console) CompartmentID() string { return c.compartment }

// Region returns the current region.
func (c Console) Region() string { return c.region }

// AD returns the name of the region's availability domain 1, 2 or 3.
func (c Console) AD(n int) string {
	if n <= len(c.sim.domains) {
		return c.sim.domains[n-1]
	}
	return fmt.Sprintf("Uocm:%s-AD-%d", strings.ToUpper(strings.TrimRight(c.region, "-0123456789")), n)
}

// OCID returns a new ID in the current region, for something that is only referred to.
func (c Console) OCID(kind string) string {
	c.sim.mu.Lock()
	defer c.sim.mu.Unlock()
	return c.sim.ocid(kind, c.region, "")
}

func (c Console) next(topic string) int {
	c.sim.mu.Lock()
	defer c.sim.mu.Unlock()
	return c.sim.next(topic)
}

// Add stores a model and returns it, with its ID, compartment, state, creation
// time and other mandatory fields filled in where they were unset.
func Add[T any](c Console, model *T) *T { return AddUnder(c, nil, model) }

// AddUnder is Add for a kind whose path continues its parent's.
func AddUnder[T any](c Console, parent any, model *T) *T {
	s := c.sim
	s.mu.Lock()
	defer s.mu.Unlock()
	k := kindFor[T](s)
	if (parent == nil) != (k.parent == nil) {
		panic(fmt.Sprintf("ocisim: %T at %s: use AddUnder for a child kind, and Add for others", model, k.Path))
	}
	o := c.newObject(k, model)
	if parent != nil {
		o.parent = s.object(parent)
		o.Region = o.parent.Region
		o.Fields[compartmentField] = o.parent.Fields[compartmentField]
	}
	c.fill(o)
	s.put(o)
	c.audit("Create", o, nil)
	return model
}

// newObject places a model where the console is, without storing it. The tenancy must be locked.
func (c Console) newObject(k *Kind, model any) *Object {
	c.sim.seq++
	o := &Object{Kind: k, Model: model, seq: c.sim.seq, Fields: map[string]string{compartmentField: c.compartment}}
	if !k.Global {
		o.Region = c.region
	}
	if k.PerHost {
		o.host = c.host
	}
	return o
}

// Where returns the live objects of a type, in any region, oldest first, whose
// fields have the given values: Where[core.Subnet](c, "vcnId", id). With no
// pairs it returns all.
func Where[T any](c Console, pairs ...string) []*T { return Under[T](c, nil, pairs...) }

// Under is Where for the children of one parent.
func Under[T any](c Console, parent any, pairs ...string) []*T {
	s := c.sim
	s.mu.RLock()
	defer s.mu.RUnlock()
	var under *Object
	if parent != nil {
		under = s.object(parent)
	}
	var models []*T
	for _, o := range s.where(kindFor[T](s), under, fieldMap(pairs)) {
		if model, ok := o.Model.(*T); ok && !o.Gone() {
			models = append(models, model)
		}
	}
	return models
}

func fieldMap(pairs []string) map[string]string {
	fields := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		fields[pair[0]] = pair[1]
	}
	return fields
}

// Find returns the one live object of a type that has this name, display name or ID.
func Find[T any](c Console, name string) *T {
	found := slices.Concat(Where[T](c, "displayName", name), Where[T](c, "id", name))
	if len(found) == 0 {
		found = Where[T](c, "name", name)
	}
	if len(found) != 1 {
		panic(fmt.Sprintf("ocisim: %d live %s are named %q", len(found), reflect.TypeFor[T](), name))
	}
	return found[0]
}

// Edit finds an object as Find does, changes it and saves it.
func Edit[T any](c Console, name string, change func(*T)) *T {
	model := Find[T](c, name)
	change(model)
	c.Save(model)
	return model
}

// Save publishes changes made to stored models. Until then the API shows the old values.
func (c Console) Save(models ...any) {
	c.sim.mu.Lock()
	defer c.sim.mu.Unlock()
	for _, model := range models {
		o := c.sim.object(model)
		previous := o.body
		c.sim.put(o)
		c.audit("Update", o, previous)
	}
}

// Move puts an object in another compartment.
func (c Console) Move(model any, compartmentID string) {
	c.sim.mu.Lock()
	defer c.sim.mu.Unlock()
	o := c.sim.object(model)
	previous := o.body
	c.sim.drop(o)
	o.Fields[compartmentField] = compartmentID
	setText(field(model, compartmentField), compartmentID)
	c.sim.put(o)
	c.audit("Update", o, previous)
}

// Delete puts an object in its terminal state, in which it can still be listed
// and read. An object without such a state is purged.
func (c Console) Delete(model any) {
	c.sim.mu.Lock()
	defer c.sim.mu.Unlock()
	o := c.sim.object(model)
	c.audit("Delete", o, o.body)
	if o.Kind.Gone == Vanishes || !o.Kind.fields[stateField] {
		c.sim.drop(o)
		return
	}
	setText(field(model, stateField), o.Kind.Gone)
	c.sim.put(o)
}

// Purge removes an object without trace, as OCI does some time after deletion.
func (c Console) Purge(model any) {
	c.sim.mu.Lock()
	defer c.sim.mu.Unlock()
	c.sim.drop(c.sim.object(model))
}

// Objects returns every stored object, kind by kind and oldest first, terminated ones included.
func (c Console) Objects() []*Object {
	c.sim.mu.RLock()
	defer c.sim.mu.RUnlock()
	var all []*Object
	for _, k := range c.sim.kindOrder {
		all = append(all, c.sim.where(k, nil, nil)...)
	}
	return all
}

func deleteAll[T any](c Console, models []*T) {
	for _, model := range models {
		c.Delete(model)
	}
}

// inRegion picks the current region's copy of something that Oracle provides in each.
func inRegion[T any](c Console, models []*T) *T {
	for _, model := range models {
		if c.Beside(model).region == c.region {
			return model
		}
	}
	panic(fmt.Sprintf("ocisim: no such %s in %s", reflect.TypeFor[T](), c.region))
}

package explain

import (
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema/quirks"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// resource is one instance of a managed resource or a data source.
type resource struct {
	// secrets are those in before and after, once they have been needed.
	secrets secret.Values

	address string
	module  string // with keys
	name    string // "type.name" or "data.type.name"
	typ     string
	key     any

	// change is nil for what the plan only holds in its prior state.
	change *tfjson.ResourceChange
	// drift is what the refresh found, or nil.
	drift *tfjson.ResourceChange
	// before is the live object, and after the planned one, in which
	// model.Opaque stands for what is unknown.
	before, after model.Object
	// intended is after, less what the findings so far account for.
	intended model.Object
	// unplanned is set where a failed plan stopped before it came here.
	unplanned bool
}

func (r *resource) isData() bool { return strings.HasPrefix(r.name, "data.") }

func (r *resource) action() plan.Action { return plan.ActionOf(r.change) }

// pending reports whether an apply would act on the resource.
func (r *resource) pending() bool { return r.action() != plan.NoOp && !r.isData() }

// stays reports whether the object outlives the apply.
func (r *resource) stays() bool {
	return !r.isData() && (r.action() == plan.NoOp || r.action() == plan.Update)
}

func (r *resource) destructive() bool {
	return !r.isData() && plan.Deletes(r.change) || r.bootSource() != nil
}

// bootSource returns the path of an instance's boot source if the plan changes
// it. That shows as an update, yet it wipes the boot volume.
func (r *resource) bootSource() model.Path {
	at := quirks.OfType(r.typ).BootSource
	if at == nil || r.action() != plan.Update {
		return nil
	}
	old := at.Get(r.before)
	planned := at.Get(r.after)
	if !model.IsEmpty(old) && (unknownAt(r.after, at) || planned != nil && planned != old) {
		return at
	}
	return nil
}

// outcomeText is what the plan does to the resource, as the end of a sentence.
func (r *resource) outcomeText() string {
	switch action := r.action(); {
	case action == plan.Replace:
		return "is replaced"
	case action == plan.Delete:
		return "is destroyed"
	case action == plan.Create || r.unplanned:
		return "is created"
	case r.bootSource() != nil:
		return "gets a new boot volume"
	case action == plan.Forget:
		return "is forgotten"
	}
	return "is updated"
}

// planIndex is a plan, arranged for look-up.
type planIndex struct {
	variables map[string]*tfjson.PlanVariable
	// changes are the plan's managed resources, in its order.
	changes []*resource
	drifted []*resource
	// deferred lists the data sources that are read during apply, by module instance.
	deferred map[string][]*resource
	// byAddress leaves out deposed objects.
	byAddress map[string]*resource
	// byBlock lists instances by module instance and name, and byStatic by
	// module path and name.
	byBlock, byBlockAddress map[string][]*resource
	// byID finds a managed resource by the ID that it had in state.
	byID map[string]*resource
	// created finds new resources by type and display name.
	created map[typeAndName][]*resource
	// moduleKeys lists the instances of each module call.
	moduleKeys map[string][]any
	// paths has the path, without keys, of each module instance.
	paths map[string]string
}

type typeAndName struct{ typ, name string }

func indexPlan(planned *tfjson.Plan) *planIndex {
	p := &planIndex{
		variables:      planned.Variables,
		byAddress:      map[string]*resource{},
		byBlock:        map[string][]*resource{},
		byBlockAddress: map[string][]*resource{},
		deferred:       map[string][]*resource{},
		byID:           map[string]*resource{},
		created:        map[typeAndName][]*resource{},
		moduleKeys:     map[string][]any{},
		paths:          map[string]string{},
	}
	for _, c := range planned.ResourceChanges {
		r := newResource(c.Address, c.ModuleAddress, c.Mode, c.Type, c.Name, c.Index)
		r.change = c
		r.before, r.after = plan.Objects(c)
		if !r.isData() {
			p.changes = append(p.changes, r)
		} else if r.action() == plan.Read {
			p.deferred[r.module] = append(p.deferred[r.module], r)
		}
		if c.DeposedKey == "" {
			p.add(r)
		}
	}
	for module, s := range plan.PriorResources(planned) {
		if p.byAddress[s.Address] == nil && s.DeposedKey == "" {
			r := newResource(s.Address, module, s.Mode, s.Type, s.Name, s.Index)
			r.before = s.AttributeValues
			r.after = s.AttributeValues
			p.add(r)
		}
	}
	for _, c := range planned.ResourceDrift {
		if r := p.byAddress[c.Address]; r != nil && c.DeposedKey == "" {
			r.drift = c
			p.drifted = append(p.drifted, r)
			if id := model.Text(c.Change.Before, "id"); id != "" && p.byID[id] == nil {
				p.byID[id] = r
			}
		}
	}
	return p
}

func newResource(address, module string, mode tfjson.ResourceMode, typ, name string, key any) *resource {
	r := &resource{address: address, module: module, name: typ + "." + name, typ: typ, key: plan.Step(key)}
	if mode == tfjson.DataResourceMode {
		r.name = "data." + r.name
	}
	return r
}

func (p *planIndex) add(r *resource) {
	block := eval.Join(r.module, r.name)
	blockAddress := p.blockAddress(r)
	p.byAddress[r.address] = r
	p.byBlock[block] = append(p.byBlock[block], r)
	p.byBlockAddress[blockAddress] = append(p.byBlockAddress[blockAddress], r)
	// A default route table or an attachment shares its ID with another resource.
	if id := model.Text(r.before, "id"); id != "" && !r.isData() && p.byID[id] == nil {
		p.byID[id] = r
	}
	if name := nameOf(r.after); name != "" && r.action() == plan.Create {
		key := typeAndName{r.typ, name}
		p.created[key] = append(p.created[key], r)
	}
}

// blockAddress is the address of a resource's block, without any key.
func (p *planIndex) blockAddress(r *resource) string {
	path, ok := p.paths[r.module]
	if !ok {
		instance := ""
		for _, call := range (model.Address{Module: r.module}).Calls() {
			block := eval.Join(instance, "module."+call.Name)
			path = eval.Join(path, "module."+call.Name)
			instance = block + eval.KeyText(call.Key)
			if _, ok := p.paths[instance]; !ok {
				p.paths[instance] = path
				p.moduleKeys[block] = append(p.moduleKeys[block], call.Key)
			}
		}
	}
	return eval.Join(path, r.name)
}

func nameOf(object any) string {
	if name := model.Text(object, "display_name"); name != "" {
		return name
	}
	return model.Text(object, "name")
}

// unknownAt reports whether anything at, inside or around a path is unknown.
func unknownAt(v any, at model.Path) bool { return model.Holds(v, at, model.IsOpaque) }

package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// World supplies what the code does not say: the attributes of live objects, and the keys of instances in state.
type World interface {
	// Object returns what an instance of a resource or a data source stands for.
	Object(Site) Object
	// Keys returns those of a block's instances, by the block's address with its modules' keys.
	// It is asked where the code does not tell them, and may return none.
	Keys(block string) []any
}

// Object is what an instance stands for. With no Attributes it does not exist yet.
type Object struct {
	Attributes model.Object
	// Schema gives the attributes their types. It may be nil.
	Schema *schema.Block
	// Planned says that the attributes have the code's arguments in them already.
	Planned bool
}

// Run is one evaluation of some code. It remembers what it has worked out, and
// is not safe for concurrent use.
type Run struct {
	Code *Code
	Root *Scope
	// Variables, if not nil, are the values of the root variables, in place of the code's own.
	Variables map[string]cty.Value

	world      World
	scopes     map[string]*Scope
	references map[hclsyntax.Expression][]hcl.Traversal
	objects    map[string]*object
	contexts   map[*Folder]*hcl.EvalContext
	files      map[string]function.Function
}

// NewRun evaluates nothing yet.
func NewRun(code *Code, world World) *Run {
	r := &Run{
		Code:       code,
		world:      world,
		scopes:     map[string]*Scope{},
		references: map[hclsyntax.Expression][]hcl.Traversal{},
		objects:    map[string]*object{},
		contexts:   map[*Folder]*hcl.EvalContext{},
	}
	r.Root = r.newScope(code.Root, "", Env{})
	r.files = code.fileFunctions(code.Root.functions["templatestring"])
	return r
}

// context holds the functions that a folder's code may call.
func (r *Run) context(f *Folder) *hcl.EvalContext {
	if r.contexts[f] == nil {
		r.contexts[f] = (&hcl.EvalContext{Functions: f.functions}).NewChild()
		r.contexts[f].Functions = r.files
	}
	return r.contexts[f]
}

// References returns what an expression refers to.
func (r *Run) References(expr hclsyntax.Expression) []hcl.Traversal {
	refs, known := r.references[expr]
	if !known {
		refs = expr.Variables()
		r.references[expr] = refs
	}
	return refs
}

// Scope returns the module instance at an address, whether or not the code still
// has those keys. It is nil where the code lacks one of the calls.
func (r *Run) Scope(module string) *Scope {
	if s := r.scopes[module]; s != nil {
		return s
	}
	s := r.Root
	for _, call := range (model.Address{Module: module}).Calls() {
		s = s.Child(call.Name, call.Key)
		if s == nil {
			return nil
		}
	}
	return s
}

// Site finds the code of an instance, whether or not its block still has that key.
// The type of a data source starts with "data.".
func (r *Run) Site(addr model.Address) (Site, bool) {
	s := r.Scope(addr.Module)
	if s == nil || s.Resources[addr.Type+"."+addr.Name] == nil {
		return Site{}, false
	}
	return s.Site(addr.Type+"."+addr.Name, addr.Key), true
}

// Instances returns those of all managed resources. It also returns the addresses
// of the blocks and calls whose instances are not known.
func (r *Run) Instances() (sites []Site, unknown []string) {
	r.Root.Walk(func(s *Scope) {
		for _, name := range slices.Sorted(maps.Keys(s.Resources)) {
			if strings.HasPrefix(name, "data.") {
				continue
			}
			keys, _ := s.InstanceKeys(name)
			for _, key := range keys {
				sites = append(sites, s.Site(name, key))
			}
			if !s.Expand(s.Resources[name]).Known {
				unknown = append(unknown, Join(s.Address, name))
			}
		}
		for _, name := range slices.Sorted(maps.Keys(s.Calls)) {
			if s.Children[name] == nil || !s.Expand(s.Calls[name]).Known {
				unknown = append(unknown, Join(s.Address, "module."+name))
			}
		}
	})
	return sites, unknown
}

// Provider evaluates a root block of the OCI provider. It returns the arguments that are known to be text.
func (r *Run) Provider(alias string) map[string]string {
	for _, block := range r.Root.OCIProviders() {
		args := map[string]string{}
		for name, attr := range block.Body.Attributes {
			if text, isText := lang.Plain(r.Root.Top().Value(attr.Expr), nil).(string); isText {
				args[name] = text
			}
		}
		if args["alias"] == alias {
			return args
		}
	}
	return nil
}

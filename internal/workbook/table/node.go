package table

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// Node is a resource, or an element of a list in one.
type Node struct {
	// Address is provisional for a new resource, and empty for an element.
	Address model.Address
	Region  string
	Config  model.Object
	// Parent is the node that this one hangs under on its sheet.
	Parent *Node

	graph *graph
	field *schema.Field
	// base is the resource as the workbook was written from it.
	base  *model.Resource
	isNew bool
	// label is the one that the ID column asks for, where there is no base.
	label string
	// ignore is a new resource's ignore_changes.
	ignore []model.Ignore
	// labelWords is what a new resource's label is made from, if not its name.
	labelWords []string
	// namedAt is the header of the cell that created the resource by naming it, or "".
	namedAt string
	// outside stands for a node that a row names but does not create.
	outside any

	// scalar marks an element that is no object, and is wrapped as {"value": element}.
	scalar bool
	// lists holds a parent's elements in the base, by part.
	lists map[*part][]*Node

	// part and line are where the node first appears.
	part *part
	line *line
	// firstRow is the first row written for it.
	firstRow *Row
	// rendered says that the base gives the node cells on some sheet.
	rendered bool
	// hadRow says that the file has that sheet, and hasRow that a line is still about the node.
	hadRow, hasRow bool
	// moved says that the node has a new parent.
	moved bool
	// failed says that a cell of the node is wrong, so that what follows from it need not be reported.
	failed bool
}

// IsNew reports whether the workbook adds the node.
func (n *Node) IsNew() bool { return n.isNew }

// OnSheet reports whether the node has a row, rather than being derived.
func (n *Node) OnSheet() bool { return n.part != nil }

func (n *Node) removed() bool { return n.hadRow && !n.hasRow }

func (n *Node) exists() bool { return !n.removed() && n.outside == nil }

// Get returns the value at a dotted path, or nil.
func (n *Node) Get(path string) any {
	if n == nil {
		return nil
	}
	return model.Get(n.Config, path)
}

// Text returns the text at a dotted path, or "".
func (n *Node) Text(path string) string {
	switch v := n.Get(path).(type) {
	case string, bool, model.Number:
		return fmt.Sprint(v)
	case model.Input:
		return v.Value
	}
	return ""
}

// Name is the node's display name, or "".
func (n *Node) Name() string {
	if n == nil {
		return ""
	}
	return nameOf(n.Config)
}

func nameOf(config model.Object) string {
	display, _ := config["display_name"].(string)
	name, _ := config["name"].(string)
	if display != "" || name != "" {
		return cmp.Or(display, name)
	}
	for _, path := range []string{"user_name", "certificate_name", "pdb_name", "database.0.db_name"} {
		if text := model.Text(config, path); text != "" {
			return text
		}
	}
	return ""
}

// Ref refers to one of the resource's attributes.
func (n *Node) Ref(attr string) any {
	if n.outside != nil {
		return n.outside
	}
	return model.Ref{To: n.Address, Attr: cmp.Or(attr, "id")}
}

// Follow returns the resource that the value at a dotted path refers to, or nil.
func (n *Node) Follow(path string) *Node {
	if n == nil {
		return nil
	}
	return n.Resolve(n.Get(path))
}

// Resolve returns the resource that a value refers to, or nil.
func (n *Node) Resolve(v any) *Node {
	if ref, ok := v.(model.Ref); ok {
		return n.graph.byAddress[ref.To]
	}
	return nil
}

// Linked returns the resources of a type whose value at a path refers to n.
func (n *Node) Linked(resourceType, path string) []*Node {
	if n == nil {
		return nil
	}
	g := n.graph
	key := link{resourceType, path}
	index, ok := g.referrers[key]
	if !ok {
		index = map[model.Address][]*Node{}
		at := model.P(path)
		for _, other := range g.byType[resourceType] {
			if ref, ok := at.Get(other.Config).(model.Ref); ok && other.exists() {
				index[ref.To] = append(index[ref.To], other)
			}
		}
		g.referrers[key] = index
	}
	return slices.Clone(index[n.Address])
}

// Sharing returns the resources of a type that have n's value at a path.
func (n *Node) Sharing(resourceType, path string) []*Node {
	own := n.Get(path)
	return slices.DeleteFunc(slices.Clone(n.graph.byType[resourceType]), func(other *Node) bool {
		return own == nil || !other.exists() || !reflect.DeepEqual(other.Get(path), own)
	})
}

// Resources returns the resources of all types.
func (n *Node) Resources() []*Node {
	return slices.DeleteFunc(slices.Clone(n.graph.nodes), func(o *Node) bool { return !o.exists() })
}

// BaseValue returns the value that the base has at a dotted path, or nil for a new resource.
func (n *Node) BaseValue(path string) any {
	if n.base == nil {
		return nil
	}
	return model.Get(n.base.Config, path)
}

// All returns the resources of a type.
func (n *Node) All(resourceType string) []*Node {
	return slices.DeleteFunc(slices.Clone(n.graph.byType[resourceType]), func(o *Node) bool { return !o.exists() })
}

// Set puts a value at a dotted path, as the type that the schema has there. Nil
// removes it, and the blocks that this leaves empty. A collection that had
// entries becomes an empty one, because only that plans their removal.
func (n *Node) Set(path string, v any) {
	at := model.P(path)
	f := n.fieldAt(at)
	if model.IsEmpty(v) && v != "" {
		v = nil
		switch old := at.Get(n.Config); {
		case model.IsEmpty(old):
			return
		case f == nil || f.IsBlock:
		case f.Kind == schema.Map:
			v = model.Object{}
		case f.Kind == schema.List || f.Kind == schema.Set:
			v = []any{}
		}
	}
	n.Config = put(n.Config, at, coerce(f, v))
}

// put is Path.Set, except that it leaves no empty block behind.
func put(root model.Object, at model.Path, v any) model.Object {
	root = at.Set(root, v)
	for i := len(at) - 1; v == nil && i > 0 && model.IsEmpty(at[:i].Get(root)); i-- {
		if _, isMap := at[:i].Get(root).(model.Object); isMap && !isIndex(at[i-1]) {
			break
		}
		root = at[:i].Set(root, nil)
	}
	if root == nil {
		return model.Object{}
	}
	return root
}

func isIndex(step any) bool {
	_, ok := step.(int)
	return ok
}

// coerce bridges the provider's habit of keeping some numbers and booleans as strings.
func coerce(f *schema.Field, v any) any {
	if f == nil {
		return v
	}
	switch v := v.(type) {
	case bool, model.Number:
		if f.Kind == schema.String {
			return fmt.Sprint(v)
		}
	case []any:
		out := make([]any, len(v))
		for i, e := range v {
			out[i] = coerce(f.Elem, e)
		}
		return out
	case model.Object:
		out := make(model.Object, len(v))
		for k, e := range v {
			out[k] = coerce(f.Step(k), e)
		}
		return out
	}
	return v
}

func (n *Node) fieldAt(at model.Path) *schema.Field {
	f := n.field
	for _, step := range at {
		f = f.Step(step)
	}
	return f
}

// Field returns the schema at a dotted path, or nil.
func (n *Node) Field(path string) *schema.Field { return n.fieldAt(model.P(path)) }

// Has reports whether the node's type has a settable attribute at a dotted path.
func (n *Node) Has(path string) bool {
	f := n.fieldAt(model.P(path))
	return f != nil && f.Settable()
}

func (n *Node) sensitive(at model.Path) bool {
	f := n.fieldAt(at)
	return f != nil && f.Sensitive
}

// resource is n, or for an element the resource that holds it.
func (n *Node) resource() *Node {
	for n.Address.Type == "" {
		n = n.Parent
	}
	return n
}

// Inherited returns the value at a dotted path in the node or, failing that, in the
// nearest of its parents that has one.
func (n *Node) Inherited(path string) any {
	for ; n != nil; n = n.Parent {
		if v := n.Get(path); v != nil {
			return v
		}
	}
	return nil
}

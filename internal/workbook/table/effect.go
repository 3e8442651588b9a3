package table

import (
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// checkRequired reports what the provider demands of a new node and no cell gave.
func (c *Ctx) checkRequired(f *schema.Field, at model.Path) {
	if c.failed || f == nil || f.Block == nil || c.scalar {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(f.Block.Fields)) {
		field := f.Block.Fields[name]
		path := at.With(name)
		v := path.Get(c.Config)
		list, _ := v.([]any)
		switch {
		case field.Required && v == nil && field.Sensitive:
			c.Config = path.Set(c.Config, model.Secret{})
		case field.Required && v == nil && !c.Parent.hasFailed():
			if header := c.headerOf(path); header != "" {
				c.Fail(BadAt(header, header+" is blank", "fill it in"))
			} else {
				c.Fail(Bad("a new "+c.part.Noun+" needs "+path.Pattern()+", which no cell gives",
					"complete the row, or write it in the code"))
			}
		case field.IsBlock && !c.part.hasChildAt(path):
			for i := range list {
				c.checkRequired(field.Elem, path.With(i))
			}
		}
	}
}

// hasChildAt reports whether the elements of a list have rows, and so are checked on those.
func (p *part) hasChildAt(list model.Path) bool {
	return slices.ContainsFunc(p.children, func(child *part) bool { return child.Block == list.Pattern() })
}

func (n *Node) hasFailed() bool { return n != nil && (n.failed || n.Parent.hasFailed()) }

// headerOf returns the header of the column that holds a path of a node, or "".
func (n *Node) headerOf(at model.Path) string {
	if n.part == nil {
		return ""
	}
	for _, col := range n.part.columns {
		if path := model.P(col.Path); col.Path != "" && at.Overlaps(path) {
			return col.Header
		}
	}
	return ""
}

// warnOfEffect says so when an edit replaces the resource, or plans nothing.
func (c *Ctx) warnOfEffect(before model.Object) {
	owner := c.resource()
	eachChange(c.field, nil, before, c.Config, func(at model.Path, f *schema.Field) {
		switch {
		case c.Node == owner && owner.base.Ignores(at):
			c.Warn(owner.Address.String()+" ignores changes to "+at.String()+", so this edit plans nothing",
				"make the change in the console")
		case c.Node != owner && f.ForceNew, c.Node == owner && merge.Replaces(c.field.Block, owner.Address.Type, at):
			c.Warn("this edit forces replacement: Terraform will destroy "+owner.Address.String()+
				" and create it again ("+at.Pattern()+")",
				"undo the edit unless that is what you want")
		}
	})
}

// eachChange calls visit for each attribute or map entry that differs.
func eachChange(f *schema.Field, at model.Path, a, b any, visit func(model.Path, *schema.Field)) {
	if f == nil || f.Equal(a, b) {
		return
	}
	x, _ := a.(model.Object)
	y, _ := b.(model.Object)
	switch {
	case f.Kind == schema.Object || f.Kind == schema.Map && !f.ForceNew:
		both := maps.Clone(x)
		if both == nil {
			both = model.Object{}
		}
		maps.Copy(both, y)
		for _, name := range slices.Sorted(maps.Keys(both)) {
			eachChange(f.Step(name), at.With(name), x[name], y[name], visit)
		}
	case f.IsBlock && f.MaxItems == 1:
		eachChange(f.Elem, at.With(0), model.Path{0}.Get(a), model.Path{0}.Get(b), visit)
	default:
		visit(at, f)
	}
}

package hclgen

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// CheckRename returns the address that a resource of the code gets with a new name, or why it cannot
// have it. The warnings name the places where the user's own code will see the new name as a value.
func (c *Code) CheckRename(from model.Address, name string) (to model.Address, warnings []string, err error) {
	in := c.instances[from]
	to = from
	switch {
	case !hclsyntax.ValidIdentifier(name):
		return to, nil, fmt.Errorf("%q cannot be a name: use letters, digits, _ and -, and start with a letter", name)
	case name == from.Label():
		return to, nil, fmt.Errorf("%s has that name already", from)
	case from.Key == nil:
		to.Name = name
	case in.block.table == nil || c.entry(in) == nil:
		return to, nil, fmt.Errorf("%s: %s comes from the block's own for_each or count: "+
			"change its key there and add a moved block, which tfsync follows", lang.Location(in.block.TypeRange), from)
	default:
		to.Key = name
	}
	if err := c.checkVacant(from, to); err != nil {
		return to, nil, err
	}
	if err := c.checkJSONFiles(from); err != nil {
		return to, nil, err
	}
	if from.Key != nil {
		warnings, err = c.checkUsesOfKeys(from)
	}
	return to, warnings, err
}

// checkVacant refuses a name that something else has, or had as far as the moved blocks say.
func (c *Code) checkVacant(from, to model.Address) error {
	for _, r := range c.Estate.Resources {
		if r.Address.Type == to.Type && r.Address.Label() == to.Label() {
			return fmt.Errorf("%s: %s has that name: choose another", c.Locate(r.Address, nil), r.Address)
		}
	}
	if block := c.module.Resources[to.String()]; block != nil {
		return fmt.Errorf("%s: %s has that name: choose another", lang.Location(block.TypeRange), to)
	}
	for _, l := range c.lookupsNamedAfter(from) {
		local := l.name(to) + l.localSuffix
		if c.module.Resources[l.address(to)] != nil || c.module.Locals[local] != nil {
			return fmt.Errorf("the lookup of %s would need %s and local.%s, and the code has one of them: "+
				"choose another name", from, l.address(to), local)
		}
	}
	ends, err := c.Follow([]model.Address{to})
	if err != nil || ends[to] == from {
		return err
	}
	named := slices.Contains(c.Retired(), to)
	for _, m := range c.movedBlocks() {
		named = named || m.to == to
	}
	if named {
		return fmt.Errorf("a moved or removed block uses %s for another object: "+
			"choose another name, or delete that block once it has been applied to every state", to)
	}
	return nil
}

// checkJSONFiles refuses a resource that a file in JSON syntax may name, since those are not edited.
func (c *Code) checkJSONFiles(addr model.Address) error {
	word := func(text string) *regexp.Regexp {
		return regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(text) + `([^\w-]|$)`)
	}
	for _, name := range c.module.Unread {
		if word(addr.Type).Match(c.files[name]) && word(addr.Label()).Match(c.files[name]) {
			return fmt.Errorf("%s seems to refer to %s, and tfsync does not edit JSON syntax: "+
				"rename it by hand with a moved block, which tfsync follows", name, addr)
		}
	}
	return nil
}

// checkUsesOfKeys looks at the user's expressions that take a whole table, and so can see its keys.
// It refuses those that a new key would break, or whose own instances it would replace.
func (c *Code) checkUsesOfKeys(addr model.Address) (warnings []string, err error) {
	for _, attr := range c.keyUsers(addr.Block()) {
		place := lang.Location(attr.SrcRange)
		const byHand = "rename it by hand with a moved block, which tfsync follows"
		switch {
		case attr.Name == "for_each":
			return nil, fmt.Errorf("%s: this for_each comes from the keys of %s, "+
				"so its instances would have to move too: %s", place, addr.Block(), byHand)
		case c.hasKeyAsValue(attr.Expr, addr):
			return nil, fmt.Errorf("%s: this finds %s by a key that tfsync cannot rewrite: "+
				"write it as %[2]s there, or %s", place, addr, byHand)
		}
		warnings = append(warnings,
			fmt.Sprintf("%s: this takes all of %s, and so sees the new key and order", place, addr.Block()))
	}
	return warnings, nil
}

// keyUsers returns the arguments and locals that use a whole table, directly or through locals, in order.
// The tables' own links are not among them.
func (c *Code) keyUsers(table model.Address) (users []*hclsyntax.Attribute) {
	own := c.linkLocals()
	locals := map[any]bool{}
	seesKeys := func(steps hcl.Traversal) bool {
		path := model.PathOf(steps)
		return slices.Equal(path, reference(table)) || len(path) > 1 && path[0] == "local" && locals[path[1]]
	}
	all := c.attributes()
	// Each pass follows one more local, until none is found.
	for count := -1; count != len(users); {
		count = len(users)
		users = slices.DeleteFunc(slices.Clone(all), func(attr *hclsyntax.Attribute) bool {
			onlyOrders := attr.Name == "depends_on" || attr.Name == "replace_triggered_by"
			return own[attr] || onlyOrders || !slices.ContainsFunc(attr.Expr.Variables(), seesKeys)
		})
		for _, attr := range users {
			locals[attr.Name] = locals[attr.Name] || c.module.Locals[attr.Name] == attr
		}
	}
	return users
}

// linkLocals returns the locals that hold the tables' links.
func (c *Code) linkLocals() map[*hclsyntax.Attribute]bool {
	locals := map[*hclsyntax.Attribute]bool{}
	for _, d := range c.blocks {
		if d.table != nil {
			locals[c.module.Locals[d.table.links]] = true
		}
	}
	for _, name := range c.namedSources() {
		locals[c.module.Locals[name]] = true
	}
	return locals
}

// attributes returns the arguments of all blocks but those that only speak of addresses, in order.
func (c *Code) attributes() (all []*hclsyntax.Attribute) {
	var collect func(body *hclsyntax.Body)
	collect = func(body *hclsyntax.Body) {
		all = append(all, lang.Attributes(body)...)
		for _, block := range body.Blocks {
			if block.Type != "moved" && block.Type != "removed" {
				collect(block.Body)
			}
		}
	}
	for _, name := range sortedKeys(c.module.Files) {
		collect(c.module.Files[name].Body)
	}
	return all
}

// hasKeyAsValue reports whether an expression has an entry's key other than in a reference to that entry.
func (c *Code) hasKeyAsValue(expr hclsyntax.Expression, addr model.Address) (found bool) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		var value any
		switch e := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			if path := model.PathOf(e.Traversal); path[0] == "local" && len(path) > 2 {
				value = path[2]
			}
			if root := e.Traversal.RootName(); value != addr.Key && (root == "var" || root == "local") {
				value, _ = c.eval.Value(e, nil)
			}
		case *hclsyntax.RelativeTraversalExpr:
			value = model.StepOf(e.Traversal[0])
		case *hclsyntax.TemplateExpr:
			value, _ = c.eval.Value(e, nil)
		}
		text, _ := value.(string)
		found = found || text == addr.Key
		return nil
	})
	return found
}

package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

const (
	compartmentType = "oci_identity_compartment"
	rootName        = "root"
)

func compartments() Target {
	return Target{Noun: "compartment", Types: []string{compartmentType}, Kind: "compartment", Outside: true}
}

// Compartment is a compartment, written as its path below the root: Apps::Prod.
func Compartment() Codec {
	return Codec{
		Stage: Placing,
		Show:  showCompartment,
		Parse: parseCompartment,
		Format: Format{
			Syntax: "`root`, a compartment's path such as `Apps::Prod`, its name if unique, or an OCID",
			Free:   true,
			List:   CompartmentList,
		},
	}
}

// CompartmentName is the usual column for a resource's compartment.
func CompartmentName() Column { return Col("Compartment Name", "compartment_id", Compartment()).Must() }

// version picks the values of a resource with the workbook's edits, or without them.
type version int

const (
	current version = iota
	original
)

// maxDepth ends the walk up from a compartment that an edit has put inside itself.
const maxDepth = 32

// pathOf returns a compartment's names from the root down. The first is "" if the top is not known.
func (c *Ctx) pathOf(v any, as version) []string {
	var names []string
	for range maxDepth {
		if in, ok := v.(model.Input); ok && in.Name == model.TenancyInput {
			return append([]string{rootName}, names...)
		}
		if decl, ok := c.Variable(v); ok && decl.Title != "" {
			return slices.Concat([]string{rootName}, splitTitle(decl.Title), names)
		}
		n := c.Resolve(v)
		if n == nil {
			break
		}
		c.readParentFirst(n)
		config := n.Config
		if as == original && n.base != nil {
			config = n.base.Config
		}
		names = append([]string{nameOf(config)}, names...)
		v = config["compartment_id"]
	}
	return append([]string{""}, names...)
}

func splitTitle(title string) []string {
	return strings.Split(strings.ReplaceAll(title, "::", "/"), "/")
}

// readParentFirst reads a compartment's own parent ahead of its turn, since rows may come in any order.
func (c *Ctx) readParentFirst(n *Node) {
	if read := c.graph.unreadParents[n]; read != nil {
		delete(c.graph.unreadParents, n)
		read()
	}
}

func showCompartment(c *Ctx, v any) string {
	if in, ok := v.(model.Input); ok && in.Name == model.TenancyInput {
		return rootName
	}
	n := compartments().Named(c, v)
	if n == nil {
		if _, ok := c.Title("compartment", v); !ok {
			return c.Show(v)
		}
	}
	path := c.pathOf(v, current)[1:]
	texts := make([]string, len(path))
	inner := c.Inside("::")
	for i, name := range path {
		texts[i] = inner.Show(name)
	}
	text := strings.Join(texts, "::")
	if n == nil {
		return text
	}
	plain, known := c.graph.plainPaths[n]
	if !known {
		found := c.atPath(path, current)
		isUnique := len(found) == 1 && found[0] == n
		plain = isUnique && !strings.EqualFold(path[0], rootName) && readsAsName(text)
		c.graph.plainPaths[n] = plain
	}
	if !plain {
		return text + " [" + n.Address.Label() + "]"
	}
	return text
}

// atPath returns the compartments whose path ends in the given names. One whose
// whole path it is wins.
func (c *Ctx) atPath(names []string, as version) []*Node {
	x := c.graph.nameIndex(compartmentType)
	last := strings.ToLower(names[len(names)-1])
	candidates := x.byName[last]
	if as == original {
		candidates = slices.Concat(candidates, x.byOldName[last])
	}
	var whole, tail []*Node
	for _, n := range candidates {
		// A row cannot name its own compartment as its parent.
		if n == c.Node && c.line != nil {
			continue
		}
		path := c.pathOf(n.Ref("id"), as)
		if len(path) <= len(names) || !slices.EqualFunc(path[len(path)-len(names):], names, strings.EqualFold) {
			continue
		}
		tail = append(tail, n)
		if len(path) == len(names)+1 && path[0] == rootName {
			whole = append(whole, n)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return tail
}

func parseCompartment(c *Ctx, text string, _ any) (any, error) {
	if v, ok, err := c.Direct(text); ok {
		return v, err
	}
	if n := compartments().labelled(c, text); n != nil {
		return n.Ref("id"), nil
	}
	var names []string
	for i, name := range cell.Split(text, "::") {
		if i > 0 || !strings.EqualFold(name, rootName) {
			names = append(names, cell.Unescape(name))
		}
	}
	if len(names) == 0 {
		return c.Tenancy(), nil
	}
	found := c.atPath(names, current)
	if len(found) == 0 {
		found = c.atPath(names, original)
	}
	switch {
	case len(found) == 1 || len(found) > 1 && slices.ContainsFunc(found, func(n *Node) bool { return n.failed }):
		return found[0].Ref("id"), nil
	case len(found) > 1:
		return nil, Bad(fmt.Sprintf("%s is the name of %d compartments", quote(text), len(found)),
			"write its whole path, such as "+strings.Join(c.pathOf(found[0].Ref("id"), current)[1:], "::"))
	}
	title := strings.Join(names, "::")
	if len(names) > 1 && len(c.titled("compartment", title)) == 0 {
		nearest, isTypo := cell.Nearest(title, c.compartmentPaths())
		if isTypo || nearest != "" && !c.graph.startsFolder {
			return nil, Bad("there is no compartment "+quote(title), "the nearest name is "+quote(nearest))
		}
	}
	return compartments().Missing(c, title)
}

func (c *Ctx) compartmentPaths() []string {
	var paths []string
	for _, n := range c.All(compartmentType) {
		paths = append(paths, strings.Join(c.pathOf(n.Ref("id"), current)[1:], "::"))
	}
	return paths
}

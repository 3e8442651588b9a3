package table

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// Ctx is what a column works on: a node, on a row.
type Ctx struct {
	*Node
	// Item is a packed child's place in its cell, from 0.
	Item int

	line   *line
	header string
	// separators are those of the lists and records around the current value.
	separators []string
	// inCode is set by InCode while a cell is being written.
	inCode *bool
}

// Cell returns the escaped text of another cell of the row that is being read.
func (c *Ctx) Cell(header string) string {
	if c.line == nil {
		return ""
	}
	return c.line.Cell(header)
}

// Edited reports whether a cell of the row differs from what was written.
func (c *Ctx) Edited(header string) bool {
	i, ok := c.line.layout.byHeader[header]
	return ok && c.line.edited(i)
}

// Of returns the context of another resource on the row where it first appears.
func (c *Ctx) Of(n *Node) *Ctx { return &Ctx{Node: n, line: n.line, inCode: c.inCode} }

// Inside returns a context for text that sits between separators.
func (c *Ctx) Inside(separators ...string) *Ctx {
	inner := *c
	inner.separators = slices.Concat(c.separators, separators)
	return &inner
}

// InCode says that the value being written has no text. The whole cell then
// says that it is set in the code.
func (c *Ctx) InCode() string {
	if c.inCode != nil {
		*c.inCode = true
	}
	return ""
}

// Read parses text and sets the value at a dotted path. A blank removes it.
func (c *Ctx) Read(path string, codec Codec, text string) error {
	v, err := codec.Value(c, text, c.Get(path))
	if err != nil {
		return err
	}
	f := c.Field(path)
	clears := v == nil && !model.IsEmpty(c.Get(path)) && !c.isNew && c.Address.Type != ""
	if clears && f != nil && f.Computed && f.Elem == nil {
		c.Warn("with this cell blank, Terraform leaves "+path+" as it is in the tenancy",
			"type the value that it should have")
	}
	c.Set(path, v)
	return nil
}

// Add creates a resource that no row describes, in the current region.
func (c *Ctx) Add(resourceType string, config model.Object) *Node {
	g := c.graph
	n := g.create(resourceType, c.Region)
	n.line = c.line
	for name, v := range config {
		n.Set(name, v)
	}
	if index := g.names[resourceType]; index != nil {
		index.add(n)
	}
	for key, index := range g.referrers {
		if key.resourceType == resourceType {
			if to := n.Follow(key.path); to != nil {
				index[to.Address] = append(index[to.Address], n)
			}
		}
	}
	return n
}

// ShapesInUse returns the shapes that the resources had when the workbook was written.
func (c *Ctx) ShapesInUse() []string {
	g := c.graph
	if g.shapes == nil {
		g.shapes = map[string]bool{}
		for _, n := range g.nodes {
			if n.base == nil {
				continue
			}
			model.Walk(n.base.Config, func(at model.Path, leaf any) {
				argument := strings.TrimSuffix(at.Pattern(), "_name")
				if text, ok := leaf.(string); ok && strings.HasSuffix(argument, "shape") {
					g.shapes[text] = true
				}
			})
		}
	}
	return slices.Sorted(maps.Keys(g.shapes))
}

// Setting returns a value from a sheet of settings.
func (c *Ctx) Setting(name string) string { return c.graph.settings[name] }

// StartsFolder reports whether the workbook starts a new folder.
func (c *Ctx) StartsFolder() bool { return c.graph.startsFolder }

// Later puts off part of a Plain column's work until references can be read.
func (c *Ctx) Later(work func() error) {
	c.graph.later = append(c.graph.later, func() { c.Fail(work()) })
}

// Relink must follow a change to a path that Linked has been asked about in this stage.
func (c *Ctx) Relink(resourceType, path string) {
	delete(c.graph.referrers, link{resourceType, path})
}

// LabelFrom gives the words that a new resource's label is made from, where it has no name.
func (c *Ctx) LabelFrom(words ...string) { c.labelWords = words }

// InRegion returns a context for reading and writing what lies in another region.
func (c *Ctx) InRegion(region string) *Ctx {
	there := *c
	there.Node = &Node{graph: c.graph, Region: region}
	return &there
}

// Ignore adds a dotted path to a new resource's ignore_changes.
func (c *Ctx) Ignore(path, reason string) {
	c.ignore = append(c.ignore, model.Ignore{Path: model.P(path), Reason: reason})
}

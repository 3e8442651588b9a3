package table

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// Table is a sheet with its rows.
type Table struct {
	*Layout
	Rows []*Row
}

// Row is one written row.
type Row struct {
	// ID ties the row to its resources. It is the first resource's type and
	// label and, after "#", a digest of the child that the row is for.
	ID    string
	Cells []string
	// nodes holds the nodes on the row by part, and packs the packed ones.
	nodes []*Node
	packs map[*part][]packedChild
	// overshadowed marks the cells of a part whose column shows another part's value.
	overshadowed map[partCell]bool
	// fixedRow is one more than the row of the grid that this one must take, or 0.
	fixedRow int
}

// partCell is the index of a part and that of one of its columns.
type partCell struct{ part, column int }

// packedChild is a child in a cell, with its text in each of its part's columns.
type packedChild struct {
	node  *Node
	texts []string
}

// Group is the part of a row's ID that the rows of one resource share.
func Group(id string) string {
	group, _, _ := strings.Cut(id, "#")
	return group
}

// Render returns the tables of an estate. A sheet whose one part has no Type
// takes the resources that are left. Grids, which may be nil, are those of the
// workbook that the tables will go into.
func Render(sheets []*Sheet, estate *model.Estate, schemas schema.Source, grids []*cell.Grid) []*Table {
	return newGraph(estate, schemas, sheets).render(sheets, grids)
}

func (g *graph) render(sheets []*Sheet, grids []*cell.Grid) []*Table {
	tables := make([]*Table, len(sheets))
	for i, sheet := range sheets {
		r := renderer{
			graph:  g,
			Table:  &Table{Layout: newLayout(sheet, g, GridOf(sheet, grids))},
			placed: map[*Node]bool{},
			texts:  map[*Node][]string{},
		}
		for _, setting := range sheet.Settings {
			r.Rows = append(r.Rows, &Row{Cells: []string{setting.Name, setting.Default}})
		}
		ids := map[string]int{}
		for _, root := range r.roots {
			for _, n := range r.members(root, nil) {
				for _, row := range r.rows(root, n) {
					r.fill(row)
					ids[row.ID]++
					if ids[row.ID] > 1 {
						row.ID += "#" + strconv.Itoa(ids[row.ID])
					}
					r.Rows = append(r.Rows, row)
				}
			}
		}
		tables[i] = r.Table
	}
	return tables
}

// GridOf returns the grid that holds a sheet, or nil.
func GridOf(sheet *Sheet, grids []*cell.Grid) *cell.Grid {
	var found *cell.Grid
	for _, g := range grids {
		if g.Name == sheet.Name || found == nil && sheet.Named(g.Name) {
			found = g
		}
	}
	return found
}

type renderer struct {
	*Table
	graph *graph
	// placed marks the nodes that have a row on this sheet.
	placed map[*Node]bool
	// texts caches a parent's cells for its further rows.
	texts map[*Node][]string
}

// members returns a part's nodes under a parent, or all if it is a root.
func (r *renderer) members(p *part, parent *Node) []*Node {
	var all []*Node
	switch {
	case p.Block != "":
		all = parent.elements(p)
	case p.Type == "":
		all = slices.DeleteFunc(slices.Clone(r.graph.nodes), func(n *Node) bool { return n.rendered })
	default:
		for _, resourceType := range p.types() {
			if parent == nil {
				all = append(all, r.graph.byType[resourceType]...)
			} else {
				all = append(all, parent.Linked(resourceType, p.Link)...)
			}
			if parent != nil && p.SharesLink {
				all = append(all, parent.Sharing(resourceType, p.Link)...)
			}
		}
	}
	if p.Arrange != nil {
		all = p.Arrange(all)
	}
	return slices.DeleteFunc(all, func(n *Node) bool { return r.placed[n] || !p.shows(n) })
}

func (p *part) shows(n *Node) bool { return p.Shows == nil || p.Shows(&Ctx{Node: n}) }

// elements returns a node for each element of a part's list.
func (n *Node) elements(p *part) []*Node {
	if n.lists == nil {
		n.lists = map[*part][]*Node{}
	}
	list, _ := n.Get(p.Block).([]any)
	if p.View != nil {
		list = p.View.Get(n)
	}
	nodes := make([]*Node, len(list))
	for i, v := range list {
		nodes[i] = n.element(p, v)

	}
	n.lists[p] = nodes
	return slices.Clone(nodes)
}

const scalarKey = "value"

// element makes a node of one element of a part's list. One that is no object is wrapped in one.
func (n *Node) element(p *part, v any) *Node {
	e := &Node{graph: n.graph, Region: n.Region, Parent: n, field: n.fieldAt(model.P(p.Block)).Step(0)}
	e.Config, _ = v.(model.Object)
	if e.field == nil || e.field.Kind != schema.Object {
		wrapper := &schema.Block{Fields: map[string]*schema.Field{scalarKey: cmp.Or(e.field, &schema.Field{})}}
		e.field = wrapper.AsField()
		e.Config = model.Object{scalarKey: v}
		e.scalar = true
	}
	return e
}

// rows returns the rows of one node, with their nodes and no text yet.
func (r *renderer) rows(p *part, n *Node) []*Row {
	r.placed[n] = true
	var rows []*Row
	// Each group starts again at the first row, so that its children sit beside those of the others.
	for _, group := range exclusiveGroups(p.children) {
		at := 0
		for _, child := range group {
			for _, member := range r.members(child, n) {
				member.Parent = n
				for _, row := range r.rows(child, member) {
					if at == len(rows) {
						rows = append(rows, row)
					}
					for i, node := range row.nodes {
						rows[at].nodes[i] = cmp.Or(rows[at].nodes[i], node)
					}
					at++
				}
			}
		}
	}
	if len(rows) == 0 {
		rows = []*Row{{nodes: make([]*Node, len(r.parts))}}
	}
	for i, row := range rows {
		r.putOnRow(row, p, n)
		for _, child := range p.children {
			if child.Repeats && i > 0 && row.nodes[child.index] == nil {
				row.nodes[child.index] = rows[i-1].nodes[child.index]
			}
		}
	}
	return rows
}

// putOnRow puts a node on a row, and beside it those that it uses.
func (r *renderer) putOnRow(row *Row, p *part, n *Node) {
	row.nodes[p.index] = n
	for _, used := range r.parts {
		if used.user != p {
			continue
		}
		target := Target{Types: used.types(), Attr: used.UsedBy.Attr}
		if other := target.Named(&Ctx{Node: n}, n.Get(used.UsedBy.Path)); other != nil && used.shows(other) {
			r.placed[other] = true
			if used.parent != nil {
				other.Parent = n.Parent
			}
			r.putOnRow(row, used, other)
		}
	}
}

// exclusiveGroups groups the parts that cannot share a row: those with a common header,
// and one with the part that uses it.
func exclusiveGroups(parts []*part) [][]*part {
	var all [][]*part
	for _, p := range parts {
		if p.Packed != "" {
			continue
		}
		i := slices.IndexFunc(all, func(group []*part) bool {
			return slices.ContainsFunc(group, func(q *part) bool { return q == p.user || q.sharesColumn(p) })
		})
		if i < 0 {
			i = len(all)
			all = append(all, nil)
		}
		all[i] = append(all[i], p)
	}
	return all
}

func (p *part) sharesColumn(q *part) bool {
	return slices.ContainsFunc(p.columns, func(a partColumn) bool {
		return slices.ContainsFunc(q.columns, func(b partColumn) bool { return a.index == b.index })
	})
}

// fill writes a row's text and ID.
func (r *renderer) fill(row *Row) {
	row.Cells = make([]string, len(r.Columns))
	// The ID names the row's first node, and the child that the row was added for.
	var root, leaf *Node
	for _, p := range r.parts {
		n := row.nodes[p.index]
		switch {
		case p.Packed != "" && row.nodes[p.parent.index] != nil:
			r.pack(row, p)
		case n != nil:
			first := r.texts[n] == nil
			if root == nil {
				root = n
				if first || !p.Continues {
					row.Cells[regionIndex] = r.Columns[regionIndex].Get(&Ctx{Node: n})
				}
			} else {
				takesRow := !p.One && p.user == nil && (first || !p.Repeats) && (leaf == nil || n.Parent == leaf)
				isFurtherRow := root.firstRow != nil && root.firstRow != row
				if takesRow || leaf == nil && first && isFurtherRow {
					leaf = n
				}
			}
			r.write(row, p, n)
		}
		if p.None != "" && row.Cells[p.columns[0].index] == "" && row.nodes[p.parent.index] != nil {
			row.Cells[p.columns[0].index] = p.None
		}
	}
	row.ID = root.identity()
	if leaf != nil {
		sum := sha256.Sum256([]byte(leaf.identity()))
		row.ID += "#" + hex.EncodeToString(sum[:4])
	}
}

// identity stays the same while other nodes come and go.
func (n *Node) identity() string {
	if n.Address.Type == "" {
		return n.Parent.identity() + n.field.Key(n.Config)
	}
	return strings.TrimPrefix(n.Address.Type, "oci_") + "." + n.Address.Label()
}

// write puts a node's texts into a row.
func (r *renderer) write(row *Row, p *part, n *Node) {
	if r.texts[n] == nil {
		r.texts[n] = p.texts(&Ctx{Node: n})
		n.rendered = true
		n.part = cmp.Or(n.part, p)
		n.firstRow = cmp.Or(n.firstRow, row)
	} else if p.Continues {
		return
	}
	for i, col := range p.columns {
		switch text := r.texts[n][i]; {
		case row.Cells[col.index] == "":
			row.Cells[col.index] = text
		case row.Cells[col.index] != text:
			if row.overshadowed == nil {
				row.overshadowed = map[partCell]bool{}
			}
			row.overshadowed[partCell{p.index, col.index}] = true
		}
	}
}

// texts returns a node's text in each of its part's columns.
func (p *part) texts(c *Ctx) []string {
	texts := make([]string, len(p.columns))
	var inCode bool
	c.inCode = &inCode
	for i, col := range p.columns {
		if col.Get == nil {
			continue
		}
		inCode = false
		at := c
		if i == 0 && p.Packed != "" {
			at = c.Inside(p.Packed)
		}
		texts[i] = col.Get(at)
		switch {
		case inCode:
			texts[i] = cell.InCode
		case !cell.Fits(texts[i]):
			texts[i] = cell.TooLong
		case i == 0 && p.None != "" && strings.EqualFold(texts[i], p.None):
			// A child that is called "n" must not read as no child.
			texts[i] += cell.Empty
		}
	}
	return texts
}

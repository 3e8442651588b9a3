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
	// nodes holds the things on the row by part, and packs the packed ones.
	nodes []*Node
	packs map[*part][]packed
	// muted marks the shared columns that show another part's value.
	muted map[[2]int]bool
	// pinned is one more than the row of the grid that this one must take, or 0.
	pinned int
}

// packed is a child in a cell, with its text in each of its part's columns.
type packed struct {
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
	return newWorld(estate, schemas, sheets).render(sheets, grids)
}

func (w *World) render(sheets []*Sheet, grids []*cell.Grid) []*Table {
	tables := make([]*Table, len(sheets))
	for i, sheet := range sheets {
		r := renderer{world: w, Table: &Table{Layout: newLayout(sheet, w, GridOf(sheet, grids))}, placed: map[*Node]bool{}}
		for _, setting := range sheet.Settings {
			r.Rows = append(r.Rows, &Row{Cells: []string{setting[0], setting[1]}})
		}
		ids := map[string]int{}
		for _, root := range r.roots {
			for _, n := range r.members(root, nil) {
				for _, row := range r.rows(root, n) {
					r.fill(row)
					if ids[row.ID]++; ids[row.ID] > 1 {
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
	world *World
	// placed marks the things that have a row on this sheet.
	placed map[*Node]bool
	// texts caches a parent's cells for its further rows.
	texts map[*Node][]string
}

// members returns a part's things under a parent, or all if it is a root.
func (r *renderer) members(p *part, parent *Node) []*Node {
	var all []*Node
	switch {
	case p.Block != "":
		all = parent.elements(p)
	case p.Type == "":
		all = slices.DeleteFunc(slices.Clone(r.world.nodes), func(n *Node) bool { return n.shown })
	default:
		for _, resourceType := range p.types() {
			if parent == nil {
				all = append(all, r.world.byType[resourceType]...)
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
		nodes[i].index = i
	}
	n.lists[p] = nodes
	return slices.Clone(nodes)
}

const scalarKey = "value"

func (n *Node) element(p *part, v any) *Node {
	e := &Node{world: n.world, Region: n.Region, Parent: n, field: n.fieldAt(model.P(p.Block)).Step(0)}
	if e.Config, _ = v.(model.Object); e.field == nil || e.field.Kind != schema.Object {
		e.field = (&schema.Block{Fields: map[string]*schema.Field{scalarKey: cmp.Or(e.field, &schema.Field{})}}).AsField()
		e.Config, e.scalar = model.Object{scalarKey: v}, true
	}
	return e
}

// rows returns the rows of one thing, with their nodes and no text yet.
func (r *renderer) rows(p *part, n *Node) []*Row {
	r.placed[n] = true
	var rows []*Row
	for _, lane := range lanes(p.children) {
		at := 0
		for _, child := range lane {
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
		r.seat(row, p, n)
		for _, child := range p.children {
			if child.Repeats && i > 0 && row.nodes[child.n] == nil {
				row.nodes[child.n] = rows[i-1].nodes[child.n]
			}
		}
	}
	return rows
}

// seat puts a thing on a row, and beside it those that it uses.
func (r *renderer) seat(row *Row, p *part, n *Node) {
	row.nodes[p.n] = n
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
			r.seat(row, used, other)
		}
	}
}

// lanes groups the parts that cannot share a row: those with a common header,
// and one with the part that uses it.
func lanes(parts []*part) [][]*part {
	var all [][]*part
	for _, p := range parts {
		if p.Packed != "" {
			continue
		}
		i := slices.IndexFunc(all, func(lane []*part) bool {
			return slices.ContainsFunc(lane, func(q *part) bool { return q == p.user || q.sharesColumn(p) })
		})
		if i < 0 {
			i, all = len(all), append(all, nil)
		}
		all[i] = append(all[i], p)
	}
	return all
}

func (p *part) sharesColumn(q *part) bool {
	return slices.ContainsFunc(p.columns, func(a bound) bool {
		return slices.ContainsFunc(q.columns, func(b bound) bool { return a.at == b.at })
	})
}

// fill writes a row's text and ID.
func (r *renderer) fill(row *Row) {
	row.Cells = make([]string, len(r.Columns))
	var root, leaf *Node
	for _, p := range r.parts {
		n := row.nodes[p.n]
		switch {
		case p.Packed != "" && row.nodes[p.parent.n] != nil:
			r.pack(row, p)
		case n != nil:
			first := r.texts[n] == nil
			if root == nil {
				if root = n; first || !p.Continues {
					row.Cells[0] = r.Columns[0].Get(&Ctx{Node: n})
				}
			} else if !p.One && p.user == nil && (first || !p.Repeats) && (leaf == nil || n.Parent == leaf) || leaf == nil && first && root.head != nil && root.head != row {
				leaf = n
			}
			r.write(row, p, n, first)
		}
		if p.None != "" && row.Cells[p.columns[0].at] == "" && row.nodes[p.parent.n] != nil {
			row.Cells[p.columns[0].at] = p.None
		}
	}
	row.ID = root.identity()
	if leaf != nil {
		sum := sha256.Sum256([]byte(leaf.identity()))
		row.ID += "#" + hex.EncodeToString(sum[:4])
	}
}

// identity stays the same while other things come and go.
func (n *Node) identity() string {
	if n.Address.Type == "" {
		return n.Parent.identity() + n.field.Key(n.Config)
	}
	return strings.TrimPrefix(n.Address.Type, "oci_") + "." + n.Address.Label()
}

func (r *renderer) write(row *Row, p *part, n *Node, first bool) {
	if first {
		if r.texts == nil {
			r.texts = map[*Node][]string{}
		}
		r.texts[n] = p.texts(&Ctx{Node: n})
		n.shown, n.part, n.head = true, cmp.Or(n.part, p), cmp.Or(n.head, row)
	} else if p.Continues {
		return
	}
	for i, col := range p.columns {
		switch text := r.texts[n][i]; {
		case row.Cells[col.at] == "":
			row.Cells[col.at] = text
		case row.Cells[col.at] != text:
			if row.muted == nil {
				row.muted = map[[2]int]bool{}
			}
			row.muted[[2]int{p.n, col.at}] = true
		}
	}
}

// texts returns a thing's text in each of its part's columns.
func (p *part) texts(c *Ctx) []string {
	texts := make([]string, len(p.columns), len(p.columns)+1)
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
		if texts[i] = col.Get(at); inCode {
			texts[i] = cell.InCode
		} else if !cell.Fits(texts[i]) {
			texts[i] = cell.TooLong
		} else if i == 0 && p.None != "" && strings.EqualFold(texts[i], p.None) {
			texts[i] += cell.Empty
		}
	}
	return texts
}

// pack writes the children that share a cell, on each row of their parent.
func (r *renderer) pack(row *Row, p *part) {
	parent := row.nodes[p.parent.n]
	if p.parent.Continues && parent.head != row {
		return
	}
	var items []packed
	lists := make([][]string, len(p.columns))
	for k, n := range r.members(p, parent) {
		n.Parent = parent
		items = append(items, packed{n, p.texts(&Ctx{Node: n, Item: k})})
		for i, text := range items[k].texts {
			lists[i] = append(lists[i], text)
		}
	}
	for i, col := range p.columns {
		row.Cells[col.at] = joinPacked(lists[i], i == 0, p.Packed)
	}
	if slices.ContainsFunc(p.columns, func(col bound) bool { return !cell.Fits(row.Cells[col.at]) }) {
		// The children go to the generic sheet.
		for _, col := range p.columns {
			row.Cells[col.at] = cell.TooLong
		}
		return
	}
	for _, item := range items {
		item.node.shown, item.node.part, item.node.head = true, p, cmp.Or(item.node.head, row)
	}
	if row.packs == nil {
		row.packs = map[*part][]packed{}
	}
	row.packs[p] = items
}

// noLine holds the place of a packed child that has nothing in a further column.
const noLine = "-"

func joinPacked(texts []string, first bool, sep string) string {
	if !first && cell.Blank(texts) {
		return ""
	}
	blank := cell.Empty
	if !first {
		blank, sep = noLine, "\n"
	}
	filled := make([]string, len(texts))
	for i, text := range texts {
		filled[i] = cmp.Or(text, blank)
	}
	return strings.Join(filled, sep)
}

package table

import (
	"reflect"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// apply sets the values of all new and edited cells, stage by stage.
func (r *reader) apply() {
	active := slices.DeleteFunc(slices.Clone(r.seats), func(s *seat) bool { return !s.active() })
	stage := func(stage Stage) {
		r.forget()
		for _, s := range active {
			r.applySeat(s, stage)
		}
	}
	hook := func(run func(s *seat, c *Ctx)) {
		r.forget()
		for _, s := range active {
			if s.node.isNew && s.node.outside == nil {
				run(s, s.ctx(s.lines[0], s.nameHeader()))
			}
		}
	}
	stage(Plain)
	r.forget()
	r.placeCompartments(active)
	stage(Placing)
	r.link(active)
	stage(keyed)
	hook(func(s *seat, c *Ctx) {
		if s.part.Outside != nil {
			s.node.outside = s.part.Outside(c)
		}
		// What is listed in the cells of a thing that is not created exists already.
		if s.part.Packed != "" && s.node.Parent.outside != nil {
			s.node.outside = ""
		}
	})
	r.link(active)
	hook(func(s *seat, c *Ctx) { call(s.part.Derive, c) })
	stage(Linking)
	for len(r.later) > 0 {
		work := r.later[0]
		r.later = r.later[1:]
		work()
	}
	hook(func(s *seat, c *Ctx) { call(s.part.Finish, c) })
	r.assemble()
	stage(Last)
	hook(func(_ *seat, c *Ctx) { c.checkRequired(c.field, nil) })
}

func call(hook func(*Ctx), c *Ctx) {
	if hook != nil {
		hook(c)
	}
}

func (s *seat) active() bool {
	return s.node.isNew || s.node.moved || slices.ContainsFunc(s.lines, func(ln *line) bool {
		return ln.base == nil || !slices.Equal(ln.text, ln.base.Cells)
	})
}

func (s *seat) nameHeader() string {
	if len(s.part.Key) > 0 {
		return s.part.Key[len(s.part.Key)-1]
	}
	if len(s.part.columns) > 0 {
		return s.part.columns[0].Header
	}
	return ""
}

func (s *seat) ctx(ln *line, header string) *Ctx {
	return &Ctx{Node: s.node, Item: s.item, line: ln, header: header}
}

// placeCompartments reads the compartments' parents, each before a path needs it.
func (r *reader) placeCompartments(active []*seat) {
	r.unplaced = map[*Node]func(){}
	for _, s := range active {
		if s.node.Address.Type == compartmentType {
			r.unplaced[s.node] = func() { r.applySeat(s, Placing) }
		}
	}
	for _, s := range active {
		s.ctx(nil, "").place(s.node)
	}
}

func (r *reader) applySeat(s *seat, stage Stage) {
	if s.node.outside != nil || s.done > stage {
		return
	}
	s.done = stage + 1
	if stage == Plain {
		r.checkRegion(s)
	}
	for _, col := range s.part.columns {
		if col.Stage != stage {
			continue
		}
		switch ln := r.source(s, col); {
		case ln == nil:
		case stage == Plain && strings.Contains(ln.text[col.at], "${oci_"):
			// The resource that the text refers to may not have its name yet.
			r.later = append(r.later, func() { s.set(col, ln) })
		default:
			s.set(col, ln)
		}
	}
}

func (r *reader) checkRegion(s *seat) {
	for _, ln := range s.lines {
		if s.part.parent != nil || ln.base == nil || s.node.isNew || !ln.edited(0) || ln.text[0] == "" {
			continue
		}
		region, err := parseRegion(ln.text[0])
		if err == nil && region != s.node.Region {
			err = Bad("a resource cannot move from "+s.node.Region+" to another region", "undo the edit; to create it there, clear the row's "+IDHeader)
		}
		s.ctx(ln, RegionHeader).Fail(err)
	}
}

// source returns the line whose cell sets a column, or nil if none changes it.
func (r *reader) source(s *seat, col bound) *line {
	var found *line
	for _, ln := range s.lines {
		if !s.changes(ln, col) {
			continue
		}
		if found == nil {
			found = ln
		} else if ln.text[col.at] != found.text[col.at] {
			// CD3 takes a new parent's cells from its first row.
			r.report(ln.place(col.Header), s.node.isNew, "this differs from "+found.place(col.Header).name()+", which is about the same "+s.part.Noun,
				"make the two cells agree")
		}
	}
	if found == nil && s.node.isNew && s.node.part == s.part {
		return s.lines[0]
	}
	return found
}

func (at place) name() string { return cell.Name(max(at.row, 0), max(at.column, 0)) }

// changes reports whether a line's cell is news for a thing.
func (s *seat) changes(ln *line, col bound) bool {
	text, p := ln.text[col.at], s.part
	switch {
	case s.node.isNew:
		return text != ""
	case ln.base != nil && (p.Packed != "" || ln.base.nodes[p.n] == s.node):
		continues := text == "" && p.name() >= 0 && ln.text[p.name()] == "" && p.continues(ln.Cells)
		return ln.edited(col.at) && !continues && !ln.base.muted[[2]int{p.n, col.at}]
	}
	// The line joins a thing that other rows describe, and probably repeats their cells.
	if text == "" || !ln.edited(col.at) || slices.Contains(p.key, col.at) {
		return false
	}
	i := slices.IndexFunc(s.lines, func(other *line) bool { return other.base != nil && other.base.nodes[p.n] == s.node })
	if i < 0 {
		return true
	}
	// A row that was copied from another parent still has that one's cells.
	borrowed := ln.copy && p.parent == nil && Group(ln.id) != Group(s.lines[i].id)
	return !borrowed && text != s.lines[i].base.Cells[col.at]
}

func (s *seat) set(col bound, ln *line) {
	n, text := s.node, ln.text[col.at]
	c := s.ctx(ln, col.Header)
	if s.part.Packed != "" && col.Header == s.part.columns[0].Header {
		c = c.Inside(s.part.Packed)
	}
	if text == "" && (n.isNew || col.Mandatory) {
		text = col.Default
	}
	switch {
	case cell.IsError(text):
		n.failed = true
	case cell.IsMarker(text):
		c.Fail(Bad("the value of this cell is in the code of another resource", "type a value, or clear the cell"))
	case text == "" && col.Mandatory:
		c.Fail(Bad(col.Header+" is blank", "fill it in"))
	default:
		before := n.Config
		c.Fail(col.Set(c, text))
		if !n.resource().isNew {
			c.warnOfEffect(before)
		}
		if col.Secret && text != "" && n.base != nil && n.base.Ignores(model.P(col.Path)) {
			c.Warn("the password goes to the secrets file, but only counts when "+n.Address.String()+" is created", "change the live password in the console")
		}
	}
}

// link sets the references between the things that share a row.
func (r *reader) link(active []*seat) {
	for _, s := range active {
		n, p := s.node, s.part
		if (n.isNew || n.moved) && p.Link != "" && n.Parent != nil {
			before := n.Config
			if n.Set(p.Link, n.Parent.Ref(p.LinkAttr)); !n.isNew {
				s.ctx(s.lines[0], "").warnOfEffect(before)
			}
		}
		if n.isNew && p.parent != nil && p.Block == "" {
			inherit := p.Inherit
			if f := n.fieldAt(model.Path{"compartment_id"}); f != nil && f.Required {
				inherit = append([]string{"compartment_id"}, inherit...)
			}
			for _, name := range inherit {
				if n.Get(name) == nil {
					n.Set(name, n.Parent.Up(name))
				}
			}
		}
		for _, ln := range s.lines {
			s.linkUsed(ln)
		}
	}
}

func (s *seat) linkUsed(ln *line) {
	for _, used := range ln.layout.parts {
		if used.user != s.part {
			continue
		}
		now := ln.nodes[used.n]
		if !s.node.isNew && (ln.base == nil && now == nil || ln.base != nil && ln.base.nodes[used.n] == now) {
			continue
		}
		before := s.node.Config
		if now != nil {
			s.node.Set(used.UsedBy.Path, now.Ref(used.UsedBy.Attr))
		} else if !s.node.isNew {
			s.node.Set(used.UsedBy.Path, nil)
		}
		if !s.node.isNew {
			s.ctx(ln, used.columns[0].Header).warnOfEffect(before)
		}
	}
}

// assemble puts the elements back into their lists, the innermost first.
func (r *reader) assemble() {
	members := map[seatKey][]*Node{}
	for _, s := range r.seats {
		if s.part.Block != "" {
			key := seatKey{s.node.Parent, s.part}
			members[key] = append(members[key], s.node)
		}
	}
	for _, s := range slices.Backward(r.seats) {
		for _, p := range slices.Backward(s.part.children) {
			if p.Block != "" {
				s.node.assemble(p, members[seatKey{s.node, p}])
			}
		}
	}
}

// assemble rebuilds one list. Members are in the order of their rows.
func (n *Node) assemble(p *part, members []*Node) {
	// An element that no row shows stays, and a new one follows the row above it.
	var order []*Node
	after := map[*Node][]*Node{}
	var last *Node
	for _, e := range members {
		if e.isNew || e.moved {
			after[last] = append(after[last], e)
		} else {
			last = e
		}
	}
	order = after[nil]
	for _, e := range n.lists[p] {
		if !e.removed() && !e.moved {
			order = append(append(order, e), after[e]...)
		}
	}
	if p.Ordered && len(order) == len(members) && adjacent(members) {
		if !slices.Equal(order, members) {
			n.world.report(members[0].line.place(p.columns[0].Header), true, "the order of these rows has changed, and OCI tries each "+p.Noun+" in turn",
				"put them back unless that is what you want")
		}
		order = members
	}
	if len(order) == 0 && len(n.lists[p]) == 0 {
		return
	}
	list := make([]any, len(order))
	for i, e := range order {
		if list[i] = any(e.Config); e.scalar {
			list[i] = e.Config[scalarKey]
		}
	}
	if p.View == nil && !reflect.DeepEqual(list, n.Get(p.Block)) {
		n.Set(p.Block, list)
	} else if p.View != nil && !reflect.DeepEqual(list, p.View.Get(n)) {
		p.View.Set(n, list)
	}
}

// adjacent reports whether elements are on rows that follow one another. Rows
// that a sort has scattered say nothing about their order.
func adjacent(members []*Node) bool {
	for i := 1; i < len(members); i++ {
		if members[i].line.seq != members[i-1].line.seq+1 || members[i].line.row < 0 {
			return false
		}
	}
	return true
}

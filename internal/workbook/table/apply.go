package table

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// apply sets the values of all new and edited cells. It goes in stages, so that
// a resource has its name and its place before another one refers to it.
func (r *reader) apply() {
	active := slices.DeleteFunc(slices.Clone(r.entries), func(e *entry) bool { return !e.needsApplying() })
	runStage := func(stage Stage) {
		r.dropIndexes()
		for _, e := range active {
			r.applyEntry(e, stage)
		}
	}
	eachNew := func(run func(e *entry, c *Ctx)) {
		r.dropIndexes()
		for _, e := range active {
			if e.node.isNew && e.node.outside == nil {
				run(e, e.ctx(e.lines[0], e.nameHeader()))
			}
		}
	}
	runStage(Plain)
	r.dropIndexes()
	r.placeCompartments(active)
	runStage(Placing)
	r.link(active)
	runStage(keyed)
	eachNew((*entry).markOutside)
	// The links to what has turned out to be outside get another value.
	r.link(active)
	eachNew(func(e *entry, c *Ctx) { call(e.part.Derive, c) })
	runStage(Linking)
	for len(r.later) > 0 {
		work := r.later[0]
		r.later = r.later[1:]
		work()
	}
	eachNew(func(e *entry, c *Ctx) { call(e.part.Finish, c) })
	r.assemble()
	runStage(Last)
	eachNew(func(_ *entry, c *Ctx) { c.checkRequired(c.field, nil) })
}

// markOutside keeps a new row from creating something that exists outside the folder.
func (e *entry) markOutside(c *Ctx) {
	if e.part.Outside != nil {
		e.node.outside = e.part.Outside(c)
	}
	// The children in the cells of such a parent exist already too.
	if e.part.Packed != "" && e.node.Parent.outside != nil {
		e.node.outside = ""
	}
}

func call(hook func(*Ctx), c *Ctx) {
	if hook != nil {
		hook(c)
	}
}

func (e *entry) needsApplying() bool {
	return e.node.isNew || e.node.moved || slices.ContainsFunc(e.lines, func(ln *line) bool {
		return ln.base == nil || !slices.Equal(ln.text, ln.base.Cells)
	})
}

func (e *entry) nameHeader() string {
	if len(e.part.Key) > 0 {
		return e.part.Key[len(e.part.Key)-1]
	}
	if len(e.part.columns) > 0 {
		return e.part.columns[0].Header
	}
	return ""
}

func (e *entry) ctx(ln *line, header string) *Ctx {
	return &Ctx{Node: e.node, Item: e.item, line: ln, header: header}
}

// placeCompartments reads the compartments' parents, each before a path needs it.
func (r *reader) placeCompartments(active []*entry) {
	r.unreadParents = map[*Node]func(){}
	for _, e := range active {
		if e.node.Address.Type == compartmentType {
			r.unreadParents[e.node] = func() { r.applyEntry(e, Placing) }
		}
	}
	for _, e := range active {
		e.ctx(nil, "").readParentFirst(e.node)
	}
}

func (r *reader) applyEntry(e *entry, stage Stage) {
	if e.node.outside != nil || e.nextStage > stage {
		return
	}
	e.nextStage = stage + 1
	if stage == Plain {
		r.checkRegion(e)
	}
	for _, col := range e.part.columns {
		if col.Stage != stage {
			continue
		}
		switch ln := r.sourceLine(e, col); {
		case ln == nil:
		case stage == Plain && strings.Contains(ln.text[col.index], "${oci_"):
			// The resource that the text refers to may not have its name yet.
			r.later = append(r.later, func() { e.set(col, ln) })
		default:
			e.set(col, ln)
		}
	}
}

// checkRegion refuses an edit of the Region cell, since no resource can move there.
func (r *reader) checkRegion(e *entry) {
	for _, ln := range e.lines {
		if e.part.parent != nil || ln.base == nil || e.node.isNew || !ln.edited(regionIndex) ||
			ln.text[regionIndex] == "" {
			continue
		}
		region, err := parseRegion(ln.text[regionIndex])
		if err == nil && region != e.node.Region {
			err = Bad("a resource cannot move from "+e.node.Region+" to another region",
				"undo the edit; to create it there, clear the row's "+IDHeader)
		}
		e.ctx(ln, RegionHeader).Fail(err)
	}
}

// sourceLine returns the line whose cell sets a column, or nil if none changes it.
func (r *reader) sourceLine(e *entry, col partColumn) *line {
	var found *line
	for _, ln := range e.lines {
		if !e.isChangedBy(ln, col) {
			continue
		}
		switch {
		case found == nil:
			found = ln
		case ln.text[col.index] != found.text[col.index]:
			severity := Error
			if e.node.isNew {
				// CD3 takes a new parent's cells from its first row, and so accepts this.
				severity = Warning
			}
			first := found.place(col.Header).cellName()
			cause := "this differs from " + first + ", which is about the same " + e.part.Noun
			r.report(ln.place(col.Header), severity, cause, "make the two cells agree")
		}
	}
	if found == nil && e.node.isNew && e.node.part == e.part {
		return e.lines[0]
	}
	return found
}

// isChangedBy reports whether a line's cell gives the node a value that the base does not have.
func (e *entry) isChangedBy(ln *line, col partColumn) bool {
	p := e.part
	text := ln.text[col.index]
	wasOn := func(ln *line) bool { return ln.base != nil && ln.base.nodes[p.index] == e.node }
	switch {
	case e.node.isNew:
		return text != ""
	case wasOn(ln) || ln.base != nil && p.Packed != "":
		// A row that continues the one above leaves its parent's cells blank, which clears nothing.
		continues := text == "" && p.isNamed() && !p.hasNameOn(ln) && p.mayContinue(ln.Cells)
		return ln.edited(col.index) && !continues && !ln.base.overshadowed[partCell{p.index, col.index}]
	}
	// The line joins a node that other rows describe, and probably repeats their cells.
	if text == "" || !ln.edited(col.index) || slices.Contains(p.key, col.index) {
		return false
	}
	i := slices.IndexFunc(e.lines, wasOn)
	if i < 0 {
		return true
	}
	// A row that was copied from another parent still has that one's cells.
	fromOtherParent := ln.isCopy && p.parent == nil && Group(ln.id) != Group(e.lines[i].id)
	return !fromOtherParent && text != e.lines[i].base.Cells[col.index]
}

// set parses one cell into the node's configuration.
func (e *entry) set(col partColumn, ln *line) {
	n := e.node
	text := ln.text[col.index]
	c := e.ctx(ln, col.Header)
	if e.part.Packed != "" && col.Header == e.part.columns[0].Header {
		c = c.Inside(e.part.Packed)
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
			c.Warn("the password goes to the secrets file, but only counts when "+n.Address.String()+" is created",
				"change the live password in the console")
		}
	}
}

// link sets the references between the nodes that share a row.
func (r *reader) link(active []*entry) {
	for _, e := range active {
		n, p := e.node, e.part
		if (n.isNew || n.moved) && p.Link != "" && n.Parent != nil {
			before := n.Config
			n.Set(p.Link, n.Parent.Ref(p.LinkAttr))
			if !n.isNew {
				e.ctx(e.lines[0], "").warnOfEffect(before)
			}
		}
		if n.isNew && p.parent != nil && p.Block == "" {
			e.inherit()
		}
		for _, ln := range e.lines {
			e.linkUsed(ln)
		}
	}
}

// inherit fills the attributes that a new child takes from its parent.
func (e *entry) inherit() {
	n := e.node
	names := e.part.Inherit
	if f := n.Field("compartment_id"); f != nil && f.Required {
		names = append([]string{"compartment_id"}, names...)
	}
	for _, name := range names {
		if n.Get(name) == nil {
			n.Set(name, n.Parent.Inherited(name))
		}
	}
}

// linkUsed points the node at those beside it on a line whose part is UsedBy its own.
func (e *entry) linkUsed(ln *line) {
	for _, used := range ln.layout.parts {
		if used.user != e.part {
			continue
		}
		now := ln.nodes[used.index]
		var was *Node
		if ln.base != nil {
			was = ln.base.nodes[used.index]
		}
		if !e.node.isNew && now == was {
			continue
		}
		before := e.node.Config
		if now != nil {
			e.node.Set(used.UsedBy.Path, now.Ref(used.UsedBy.Attr))
		} else if !e.node.isNew {
			e.node.Set(used.UsedBy.Path, nil)
		}
		if !e.node.isNew {
			e.ctx(ln, used.columns[0].Header).warnOfEffect(before)
		}
	}
}

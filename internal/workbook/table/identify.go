package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// identity is what the rows about one node have in common.
type identity struct {
	part   *part
	parent *Node
	key    string
}

// entry is a node in one part, with the lines that it is on.
type entry struct {
	node  *Node
	part  *part
	lines []*line
	// item is a packed child's place in its cell.
	item int
	// nextStage keeps a stage from being applied twice.
	nextStage Stage
}

// reader holds what the sheets share while a workbook is read.
type reader struct {
	*graph
	// known finds the node that earlier lines of the same identity are about.
	known   map[identity]*Node
	entries []*entry
	entryOf map[entryKey]*entry
	// used holds the resources that others refer to. It is built when first needed.
	used map[*Node]bool
	// nameTemplate gives new resources their labels.
	nameTemplate model.NameTemplate
}

type entryKey struct {
	node *Node
	part *part
}

// addToEntry records that a node is on a line.
func (r *reader) addToEntry(n *Node, p *part, ln *line) *entry {
	e := r.entryOf[entryKey{n, p}]
	if e == nil {
		e = &entry{node: n, part: p}
		r.entryOf[entryKey{n, p}] = e
		r.entries = append(r.entries, e)
	}
	e.lines = append(e.lines, ln)
	n.hasRow = true
	if n.line == nil || n.line.row < 0 {
		n.line = ln
	}
	return e
}

// identityOf is equal for the lines that are about the same node of a part.
func (r *reader) identityOf(p *part, ln *line, parent *Node) identity {
	id := identity{part: p, parent: parent}
	texts := make([]string, 0, len(p.key)+2)
	if p.SharedKey != "" {
		id = identity{}
		texts = append(texts, p.SharedKey)
	}
	if id.parent == nil {
		region, _ := regionID(ln.text[regionIndex])
		if parent != nil {
			region = parent.Region
		}
		if !ln.layout.Sheet.Home {
			texts = append(texts, region)
		}
	}
	for _, i := range p.key {
		texts = append(texts, ln.text[i])
	}
	// Without a base, the ID column still tells namesakes apart.
	isRoot := p.parent == nil && p.user == nil
	if r.startsFolder && isRoot && ln.base == nil && !ln.isCopy && p.SharedKey == "" {
		texts = append(texts, Group(ln.id))
	}
	id.key = strings.Join(texts, "\x00")
	return id
}

func (ln *line) parentOf(p *part) *Node {
	if p.parent == nil {
		return nil
	}
	return ln.nodes[p.parent.index]
}

// reuseBaseNodes gives each matched line the nodes of its row in the base, unless an
// edit has cleared their cells. It runs for all sheets before any node is created,
// so that a new row can join a node that a later row or sheet describes.
func (r *reader) reuseBaseNodes(s *sheetReader) {
	for _, row := range s.Rows {
		for _, n := range row.nodes {
			if n != nil {
				n.hadRow = true
			}
		}
		for _, items := range row.packs {
			for _, item := range items {
				item.node.hadRow = true
			}
		}
	}
	for i, ln := range s.lines {
		ln.seq = i
		ln.nodes = make([]*Node, len(s.parts))
		if ln.base == nil {
			continue
		}
		for _, p := range s.parts {
			n := ln.base.nodes[p.index]
			if n == nil || p.parent != nil && ln.parentOf(p) == nil || p.isRemovedFrom(ln) {
				continue
			}
			ln.nodes[p.index] = n
			if p.hasNameOn(ln) && !p.isRenamedOn(ln) || p.One && !p.isNamed() {
				id := r.identityOf(p, ln, ln.parentOf(p))
				r.known[id] = cmp.Or(r.known[id], n)
			}
		}
	}
}

// identify finds or creates the nodes of each line, from the top down.
func (r *reader) identify(s *sheetReader) {
	// keepsName has the nodes that some line still calls by their old name.
	keepsName := map[*Node]bool{}
	for _, ln := range s.lines {
		for _, p := range s.parts {
			if n := ln.nodes[p.index]; n != nil && !p.isRenamedOn(ln) && p.hasNameOn(ln) {
				keepsName[n] = true
			}
		}
	}
	for _, ln := range s.lines {
		r.rename(s, ln, keepsName)
	}
	var above *line
	for _, ln := range s.lines {
		added := r.identifyLine(s, ln, above)
		if ln.base == nil && !added {
			added = r.duplicate(s, ln)
		}
		r.addToEntries(s, ln)
		r.checkUnreadCells(s, ln)
		if added || ln.base != nil {
			above = ln
		}
	}
	r.unpack(s)
}

// addToEntries records a line's nodes, and those that it gives another parent.
func (r *reader) addToEntries(s *sheetReader, ln *line) {
	for _, p := range s.parts {
		n := ln.nodes[p.index]
		if n == nil {
			continue
		}
		parent := ln.parentOf(p)
		if parent != nil && (ln.base == nil || ln.base.nodes[p.parent.index] != parent) {
			n.moved = n.moved || n.Parent != parent
			n.Parent = parent
		}
		r.addToEntry(n, p, ln)
	}
}

// rename decides what an edited name means. The name of another parent moves
// the row's child there. Any other renames the node.
func (r *reader) rename(s *sheetReader, ln *line, keepsName map[*Node]bool) {
	for _, p := range s.parts {
		n := ln.nodes[p.index]
		if n == nil || !p.isRenamedOn(ln) {
			continue
		}
		id := r.identityOf(p, ln, ln.parentOf(p))
		used := p.user != nil && ln.nodes[p.user.index] != nil
		hasChild := slices.ContainsFunc(p.children, func(q *part) bool { return !q.One && ln.nodes[q.index] != nil })
		switch other := r.known[id]; {
		case other != nil && other != n && (used || hasChild):
			ln.nodes[p.index] = other
		case used && keepsName[n]:
			// Other rows still use the old one, so this row starts a new one.
			ln.nodes[p.index] = nil
		default:
			r.known[id] = cmp.Or(other, n)
			if keepsName[n] && ln.edited(p.nameColumn()) {
				r.report(ln.place(s.Columns[p.nameColumn()].Header), Warning,
					"this renames the "+p.Noun+" on all its rows",
					"to start another "+p.Noun+" instead, clear this row's "+IDHeader)
			}
		}
	}
}

// identifyLine fills in the nodes that a line lacks, and reports whether any is new.
func (r *reader) identifyLine(s *sheetReader, ln, above *line) (added bool) {
	for _, p := range s.parts {
		parent := ln.parentOf(p)
		lacksParent := p.parent != nil && parent == nil
		isUnchanged := ln.base != nil && !p.isTreeEditedOn(ln)
		if ln.nodes[p.index] != nil || p.Packed != "" || lacksParent || isUnchanged {
			continue
		}
		filled := p.isFilled(ln.Cells)
		switch head, root := s.rootOf(ln); {
		case root == p && !slices.ContainsFunc(p.key, func(i int) bool { return ln.text[i] != head.Cells[i] }):
			// A copy of a child's row keepsName with its parent, even one that has a namesake.
			ln.nodes[p.index] = head.nodes[p.index]
		case !filled && (!p.hasFilledDescendant(ln.Cells) || p.isNamed() && !p.mayContinue(ln.Cells)):
			// The line does not have this part.
		case !filled && p.isNamed():
			ln.nodes[p.index] = p.continuedNode(ln, above)
		case !p.isNamed() && !p.One:
			ln.nodes[p.index] = r.add(s, p, ln)
			added = true
		default:
			id := r.identityOf(p, ln, parent)
			if r.known[id] == nil {
				r.known[id] = r.add(s, p, ln)
				added = true
			}
			ln.nodes[p.index] = r.known[id]
		}
	}
	return added
}

// continuedNode returns the node of the line above, if a line leaves its name blank
// and does not contradict the rest of its key.
func (p *part) continuedNode(ln, above *line) *Node {
	if above == nil || above.nodes[p.index] == nil || above.parentOf(p) != ln.parentOf(p) {
		return nil
	}
	n := above.nodes[p.index]
	for _, i := range p.key {
		if n.line.layout == ln.layout && ln.text[i] != "" && ln.text[i] != n.line.text[i] {
			return nil
		}
	}
	return n
}

// duplicate deals with a new row that adds nothing to the rows before it. If it
// is a copy, it is a second node of the same name.
func (r *reader) duplicate(s *sheetReader, ln *line) bool {
	var p *part
	for _, q := range s.parts {
		if ln.nodes[q.index] != nil && (p == nil || !q.One && q.user == nil && q.parent != nil) {
			p = q
		}
	}
	if p == nil || !p.isNamed() {
		return false
	}
	first := ln.nodes[p.index]
	// A parent may be repeated for the sake of packed children, or be declared on two sheets.
	repeats := !p.hasNameOn(ln) || p.SharedKey != "" || slices.ContainsFunc(p.children, (*part).needsOwnRow)
	if first.outside != nil || repeats && !ln.isCopy {
		return true
	}
	fix := "give it another name, or delete the row"
	where := "another row"
	if first.line != nil && first.line.row >= 0 {
		where = fmt.Sprintf("row %d", first.line.row+1)
	}
	cause := fmt.Sprintf("%s has the %s %s too", where, p.Noun, quote(ln.text[p.nameColumn()]))
	severity := Error
	if ln.isCopy && !p.Unique {
		severity = Warning
	}
	r.report(ln.place(s.Columns[p.nameColumn()].Header), severity, cause, fix)
	ln.nodes[p.index] = r.add(s, p, ln)
	ln.nodes[p.index].failed = severity == Error
	// The line's children belong to the second node, so they are identified again.
	for _, q := range s.parts[p.index+1:] {
		if q.parent != nil && q.parent.index >= p.index {
			ln.nodes[q.index] = nil
		}
	}
	r.identifyLine(s, ln, nil)
	return true
}

// add creates the node that a line describes.
func (r *reader) add(s *sheetReader, p *part, ln *line) *Node {
	parent := ln.parentOf(p)
	var n *Node
	if p.Block != "" {
		n = parent.element(p, nil)
		n.Config = model.Object{}
		n.isNew = true
	} else {
		resourceType := p.Type
		if p.TypeOf != nil {
			resourceType = p.TypeOf(ln.Cells)
		}
		n = r.create(resourceType, "")
		c := &Ctx{Node: n, line: ln, header: RegionHeader}
		switch {
		case resourceType == "":
			// The generic sheet knows too little of a resource to create one.
			n.outside = ""
			severity := Error
			if r.startsFolder {
				severity = Warning
			}
			r.report(ln.place(""), severity, "tfsync cannot create a resource from this sheet", "write it in the code")
		case parent != nil:
			n.Region = parent.Region
		default:
			n.Region = c.regionOn(s.Sheet)
		}
		// A workbook from another folder keeps the labels in its ID column.
		shortType, label, _ := strings.Cut(Group(ln.id), ".")
		if r.startsFolder && parent == nil && "oci_"+shortType == resourceType {
			n.label = label
		}
	}
	n.Parent = parent
	n.part = p
	n.line = ln
	for path, v := range p.Fixed {
		n.Set(path, v)
	}
	return n
}

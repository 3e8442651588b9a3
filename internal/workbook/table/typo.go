package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// A rule's row names its list, and creates the list if there is none of that name. So a typo in
// such a column is no unknown name: it starts a second list, to which nothing is attached.

// maxComparisons bounds the search for typos, which takes each new parent with each of its siblings.
const maxComparisons = 2_000_000

// AddNamed is Add for a resource that the current cell names. The name is checked for a typo.
func (c *Ctx) AddNamed(resourceType string, config model.Object) *Node {
	n := c.Add(resourceType, config)
	n.namedAt = c.header
	return n
}

// createdByMention reports whether a row creates one of the part's resources just by naming it.
func (p *part) createdByMention() bool {
	return p.user != nil || p.SharedKey != "" || p.hasRowsOfChildren()
}

func (p *part) hasRowsOfChildren() bool {
	return slices.ContainsFunc(p.children, func(q *part) bool { return q.needsOwnRow() || q.hasRowsOfChildren() })
}

// sibling is a resource in a group whose names are compared with each other.
type sibling struct {
	*Node
	name string
	// rows counts those that describe it, and used says that another resource, not its child, refers to it.
	rows int
	used bool
}

// checkTypos warns of each parent that is created or renamed beside one of nearly the same name.
func (r *reader) checkTypos(tables []*Table) {
	budget := maxComparisons
	seen := map[string]bool{}
	for _, t := range tables {
		for _, p := range t.parts {
			if p.Type == "" || !p.isNamed() || seen[p.Type] {
				continue
			}
			seen[p.Type] = true
			for _, group := range r.siblings(p) {
				for _, s := range group {
					if s.mayBeTypo() && budget > 0 {
						budget -= len(group)
						r.checkTypo(s, p, group)
					}
				}
			}
		}
	}
}

// siblings groups a part's resources by the rest of their key, whatever their regions. It
// returns nothing if none of them has a name that could be a typo.
func (r *reader) siblings(p *part) map[string][]sibling {
	var nodes []*Node
	for _, resourceType := range p.types() {
		nodes = append(nodes, r.byType[resourceType]...)
	}
	if !slices.ContainsFunc(nodes, (*Node).mayBeTypo) {
		return nil
	}
	groups := map[string][]sibling{}
	for _, n := range nodes {
		name := cmp.Or(n.Name(), n.Text(p.columnPath(p.nameColumn())))
		if !n.exists() || n.failed || name == "" {
			continue
		}
		s := sibling{Node: n, name: name, used: r.isUsed(n)}
		if e := r.entryOf[entryKey{n, n.part}]; e != nil {
			s.rows = len(e.lines)
		}
		scope := p.scopeOf(n)
		groups[scope] = append(groups[scope], s)
	}
	return groups
}

// columnPath returns the dotted path that one of the part's columns holds, or "".
func (p *part) columnPath(column int) string {
	if i := slices.IndexFunc(p.columns, func(col partColumn) bool { return col.index == column }); i >= 0 {
		return p.columns[i].Path
	}
	return ""
}

// scopeOf is equal for the resources that have the same parent, and the same key but for the name.
func (p *part) scopeOf(n *Node) string {
	paths := []string{p.Link}
	for _, column := range p.key[:len(p.key)-1] {
		paths = append(paths, p.columnPath(column))
	}
	var keys []string
	for _, path := range paths {
		switch {
		case path == "vcn_id" && n.Get(path) == nil:
			keys = append(keys, scopeKey(n.Get("manage_default_resource_id")))
		case path != "":
			keys = append(keys, scopeKey(n.Get(path)))
		}
	}
	return strings.Join(keys, "\x00")
}

// mayBeTypo reports whether the node is a parent whose name was typed in this edit.
func (n *Node) mayBeTypo() bool {
	switch {
	case n.line == nil || n.line.row < 0:
		return false
	case n.namedAt != "":
		return true
	case n.part == nil || !n.part.createdByMention():
		return false
	}
	return n.isNew || n.base != nil && nameOf(n.base.Config) != n.Name()
}

func (r *reader) isUsed(n *Node) bool {
	if r.used == nil {
		r.used = map[*Node]bool{}
		for _, user := range r.nodes {
			model.Walk(user.Config, func(_ model.Path, leaf any) {
				if to := user.Resolve(leaf); to != nil && to != user.Parent && user.exists() {
					r.used[to] = true
				}
			})
		}
	}
	return r.used[n]
}

// couldBeMeant reports whether another name is the likelier of the two to be right. Of two
// that are new, that is the one with more rows, or the one that is in use.
func (s sibling) couldBeMeant(other sibling) bool {
	switch {
	case !other.isNew:
		return true
	case s.rows == 0:
		return other.rows > 0
	case s.used:
		return false
	}
	return other.used || other.rows > s.rows || other.rows == s.rows && other.line.row < s.line.row
}

func (r *reader) checkTypo(s sibling, p *part, group []sibling) {
	header := s.namedAt
	if header == "" {
		header = s.part.Key[len(s.part.Key)-1]
	}
	at := s.line.place(header)
	does := "this creates the " + p.Noun + " " + quote(s.name)
	if !s.isNew {
		does = "this renames " + s.Address.String() + " to " + quote(s.name)
	}
	var elsewhere string
	for _, other := range group {
		switch {
		case other.Node == s.Node || !s.couldBeMeant(other):
		case other.Region != s.Region:
			if other.name == s.name && s.isNew && !other.isNew {
				elsewhere = other.Region
			}
		case other.name == s.name && (s.line.isCopy || other.isNew):
			// A copied row is reported as a duplicate, and an export may have namesakes.
			return
		case other.name == s.name:
			r.report(at, Warning, does+" beside another of that name",
				"if you mean that one, spell "+strings.Join(p.Key, " and ")+" as its rows do")
			return
		case cell.IsTypo(s.name, other.name):
			r.report(at, Warning, does+" beside "+quote(other.name), "check the spelling")
			return
		}
	}
	if elsewhere != "" {
		cause := fmt.Sprintf("%s in %s, and there is one of that name in %s",
			does, regionName(s.Region), regionName(elsewhere))
		r.report(at, Warning, cause, "if you mean that one, change the row's "+RegionHeader)
	}
}

package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// maxHints bounds the search for nearest names, which visits every resource.
const maxHints = 200

// Missing deals with a name that no row defines. It is a variable if the folder
// has one of that title, or if the node is likely to exist outside the
// workbook. Otherwise it is an error.
func (t Target) Missing(c *Ctx, name string) (any, error) {
	if known := c.titled(t.Kind, name); t.Kind != "" && len(known) > 0 {
		return c.input(known[0]), nil
	}
	if t.Scope != nil && t.scope(c) == "" && c.hasFailed() {
		// The cell that says where to look is wrong, and has been reported.
		return nil, nil
	}
	names := t.namesForHint(c)
	nearest, isTypo := cell.Nearest(name, names)
	elsewhere := t.otherRegion(c, name)
	if t.Kind != "" && !isTypo && t.isLikelyOutside(c) {
		if elsewhere != "" {
			c.Warn(t.inOtherRegion(c, name, elsewhere))
		}
		return c.Undefined(t.Kind, name, t.Noun), nil
	}
	if elsewhere != "" {
		return nil, Bad(t.inOtherRegion(c, name, elsewhere))
	}
	fix := "add a row for it, or write its OCID"
	if nearest != "" {
		fix = "the nearest name is " + quote(nearest)
	} else if len(names) > 0 {
		slices.Sort(names)
		fix = "name one that has a row, such as " + quote(names[0]) + ", or write an OCID"
	}
	return nil, Bad("there is no "+t.Noun+" "+quote(name), fix)
}

// namesForHint returns the names that the row could have meant, or none once maxHints is used up.
func (t Target) namesForHint(c *Ctx) (names []string) {
	c.graph.hintsSought++
	if c.graph.hintsSought > maxHints {
		return nil
	}
	scope := t.scope(c)
	for _, resourceType := range t.Types {
		for _, n := range c.graph.byType[resourceType] {
			if n.exists() && t.reaches(c, n, scope) {
				names = append(names, n.Name())
			}
		}
	}
	return names
}

// isLikelyOutside reports whether a name without a row probably stands for something that exists already.
func (t Target) isLikelyOutside(c *Ctx) bool {
	g := c.graph
	switch {
	case t.Outside && (g.startsFolder || len(t.Types) == 0):
		return true
	case !g.startsFolder:
		return false
	case t.Scope != nil && c.Resolve(t.Scope(c)) != nil:
		// The workbook creates the VCN or other scope, so nothing can be in it yet.
		return false
	}
	hasRows := slices.ContainsFunc(t.Types, func(resourceType string) bool { return len(g.byType[resourceType]) > 0 })
	return !hasRows || t.scope(c) != ""
}

// otherRegion returns where a name has a row, if only other regions than the row's have one.
func (t Target) otherRegion(c *Ctx, name string) (region string) {
	for _, resourceType := range t.Types {
		for _, n := range c.graph.nameIndex(resourceType).byName[strings.ToLower(name)] {
			if t.reaches(c, n, "") {
				return ""
			}
			region = cmp.Or(region, n.Region)
		}
	}
	return region
}

func (t Target) inOtherRegion(c *Ctx, name, region string) (cause, fix string) {
	here := regionName(c.Region)
	cause = fmt.Sprintf("there is no %s %s in %s, but there is one in %s", t.Noun, quote(name), here,
		regionName(region))
	return cause, "change the row's " + RegionHeader + ", or name one in " + here
}

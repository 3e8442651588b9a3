package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// Target says what a reference by name may point at.
type Target struct {
	Noun  string
	Types []string
	// Attr is the attribute that is referred to, "id" unless set.
	Attr string
	// Kind is the type part of the target's OCID, such as "subnet". It is the
	// kind of the variable that stands for a name which the workbook does not
	// define. Without it, such a name is an error.
	Kind string
	// Outside says that it is usual for the workbook not to define the target.
	Outside bool
	// Scope narrows the search: Scope returns what the referring row has, such
	// as its VCN, and ScopeOf the same for a candidate. See Within.
	Scope   func(c *Ctx) any
	ScopeOf func(n *Node) any
	// List is the NameList that offers the targets, or "".
	List string
	// AnyRegion lets the target be in another region.
	AnyRegion bool

	scopePath string
}

// Within narrows the search to candidates whose value at a path is what scope returns.
func (t Target) Within(path string, scope func(c *Ctx) any) Target {
	t.Scope = scope
	t.scopePath = path
	t.ScopeOf = func(n *Node) any { return n.Get(path) }
	return t
}

// scopeKey is equal for references to one resource, whichever attribute they name.
func scopeKey(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case model.Ref:
		return v.To.Type + "." + v.To.Label()
	case model.Input:
		return "var." + v.Name
	}
	return fmt.Sprint(v)
}

// scope returns the key of the row's scope, or "" if any will do.
func (t Target) scope(c *Ctx) string {
	if t.Scope == nil {
		return ""
	}
	return scopeKey(t.Scope(c))
}

// reaches reports whether a row can name a resource.
func (t Target) reaches(c *Ctx, n *Node, scope string) bool {
	sameRegion := n.Region == c.Region || c.Region == "" || n.Region == ""
	if !sameRegion && !t.AnyRegion && !c.graph.homeRegionTypes[n.Address.Type] {
		return false
	}
	// A resource whose own scope could not be read gets the benefit of the doubt.
	return scope == "" || scopeKey(t.ScopeOf(n)) == scope || t.ScopeOf(n) == nil && n.failed
}

// Candidates returns the resources that a name stands for. A name that differs
// in case, and then one that a resource had before this edit, count only when
// there is no exact one.
func (t Target) Candidates(c *Ctx, name string) []*Node {
	lower := strings.ToLower(name)
	scope := t.scope(c)
	var exact, loose, renamed []*Node
	for _, resourceType := range t.Types {
		x := c.graph.nameIndex(resourceType)
		for _, n := range x.namesakes(t, lower, scope) {
			if !t.reaches(c, n, scope) {
				continue
			}
			loose = append(loose, n)
			if n.Name() == name {
				exact = append(exact, n)
			}
		}
		for _, n := range x.byOldName[lower] {
			if t.reaches(c, n, scope) {
				renamed = append(renamed, n)
			}
		}
	}
	for _, found := range [][]*Node{exact, loose} {
		if len(found) > 0 {
			return found
		}
	}
	return renamed
}

var labelledPattern = regexp.MustCompile(`^(.*) \[([^ \[\]]+)\]$`)

// readsAsName reports whether a name would not be mistaken for one of the other forms of a reference.
func readsAsName(text string) bool { return !IsOCID(text) && !labelledPattern.MatchString(text) }

// Name returns the escaped text that names a resource. Where the name alone
// would not do, the resource's label follows it: "web [web_2]".
func (t Target) Name(c *Ctx, n *Node) string {
	name := n.Name()
	found := t.Candidates(c, name)
	if len(found) == 1 && found[0] == n && name != "" && readsAsName(name) {
		return c.Show(name)
	}
	return cmp.Or(c.Show(name), "unnamed") + " [" + n.Address.Label() + "]"
}

// labelled reads the form "web [web_2]".
func (t Target) labelled(c *Ctx, text string) *Node {
	if !strings.HasSuffix(text, "]") {
		return nil
	}
	if match := labelledPattern.FindStringSubmatch(text); match != nil {
		var first *Node
		for _, resourceType := range t.Types {
			for _, n := range c.graph.nameIndex(resourceType).byLabel[match[2]] {
				first = cmp.Or(first, n)
				if n.Name() == cell.Unescape(match[1]) {
					return n
				}
			}
		}
		return first
	}
	return nil
}

// Lookup returns the one resource that escaped text names, or nil if none does.
func (t Target) Lookup(c *Ctx, text string) (*Node, error) {
	if n := t.labelled(c, text); n != nil {
		return n, nil
	}
	found := t.Candidates(c, cell.Unescape(text))
	if len(found) > 1 && !slices.ContainsFunc(found, func(n *Node) bool { return n.failed }) {
		fix := "give them different names"
		if i := slices.IndexFunc(found, func(n *Node) bool { return !n.isNew }); i >= 0 {
			fix = "add the label from its " + IDHeader + ", as in " + quote(text+" ["+found[i].Address.Label()+"]")
		}
		return nil, Bad(fmt.Sprintf("%s is the name of %d %ss", quote(text), len(found), t.Noun), fix)
	}
	if len(found) == 0 {
		return nil, nil
	}
	return found[0], nil
}

// Find returns the value that escaped text stands for.
func (t Target) Find(c *Ctx, text string) (any, error) {
	if v, ok, err := c.Direct(text); ok {
		return v, err
	}
	n, err := t.Lookup(c, text)
	switch {
	case err != nil:
		return nil, err
	case n != nil:
		return n.Ref(t.Attr), nil
	}
	return t.Missing(c, cell.Unescape(text))
}

// Named returns the resource that a value refers to, if the target covers it.
func (t Target) Named(c *Ctx, v any) *Node {
	n := c.Resolve(v)
	if n == nil || v.(model.Ref).Attr != cmp.Or(t.Attr, "id") || !slices.Contains(t.Types, n.Address.Type) {
		return nil
	}
	return n
}

// Show returns the escaped text of a reference.
func (t Target) Show(c *Ctx, v any) string {
	if n := t.Named(c, v); n != nil {
		return t.Name(c, n)
	}
	if decl, ok := c.Variable(v); ok && len(t.Candidates(c, decl.Title)) == 0 {
		if title, ok := c.Title(t.Kind, v); ok {
			return title
		}
	}
	return c.Show(v)
}

// Ref is a reference by name.
func Ref(t Target) Codec {
	return Codec{
		Stage:  Linking,
		Format: Format{Syntax: "name of the " + t.Noun + ", or an OCID", Free: true, List: t.List},
		Show:   t.Show,
		Parse:  func(c *Ctx, text string, _ any) (any, error) { return t.Find(c, text) },
	}
}

// RefIn is a reference written [compartment@]name. The compartment only tells
// namesakes apart, and is the row's own unless given.
func RefIn(t Target) Codec {
	return Codec{
		Stage:  Linking,
		Format: Format{Syntax: "`[compartment@]name` of the " + t.Noun + ", or an OCID"},
		Show: func(c *Ctx, v any) string {
			c = c.Inside("@")
			n := t.Named(c, v)
			if n == nil || n.Get("compartment_id") == nil {
				return t.Show(c, v)
			}
			home := n.Get("compartment_id")
			return Compartment().Text(c, home) + "@" + t.In(home).Name(c, n)
		},
		Parse: func(c *Ctx, text string, _ any) (any, error) {
			path, name := cell.CutLast(text, "@")
			return t.FindIn(c, path, name)
		},
	}
}

// In narrows the search to a compartment.
func (t Target) In(compartment any) Target {
	return t.Within("compartment_id", func(*Ctx) any { return compartment })
}

// FindIn is Find, with a compartment's escaped path to tell namesakes apart.
// A blank path means the row's compartment.
func (t Target) FindIn(c *Ctx, path, text string) (any, error) {
	if len(t.Candidates(c, cell.Unescape(text))) < 2 {
		return t.Find(c, text)
	}
	home, err := Compartment().Value(c, path, nil)
	if err != nil {
		return nil, err
	}
	if home == nil {
		home = c.Inherited("compartment_id")
	}
	if narrow := t.In(home); len(narrow.Candidates(c, cell.Unescape(text))) > 0 {
		t = narrow
	}
	return t.Find(c, text)
}

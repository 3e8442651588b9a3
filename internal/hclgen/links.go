package hclgen

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// maxMerge is the longest merge of links that is written on one line.
const maxMerge = 100

// linkKey is how a tfvars file names a Ref or an Input.
func linkKey(leaf any) string {
	if ref, ok := leaf.(model.Ref); ok {
		return shortName(ref.To) + attrSuffix(ref)
	}
	return valueText(nil, leaf)
}

func attrSuffix(ref model.Ref) string {
	if ref.Attr == "id" {
		return ""
	}
	return "." + ref.Attr
}

// source is a map that gives links their values. Resources index these maps and never
// each other: Terraform decodes a whole for_each block each time that an expression names it.
type source struct {
	text string
	// table is the block whose every resource the map has. It is zero for the map of one link.
	table model.Address
	attr  string
}

// sourcePattern matches the text, without spaces, of a whole table's source.
var sourcePattern = regexp.MustCompile(`^\{fork,rinoci_[^:]+:"\w+\.\$\{k}.*"=>(try\()?r\.`)

func sourceOf(leaf any) source {
	ref, isRef := leaf.(model.Ref)
	if _, keyed := ref.To.Key.(string); !isRef || !keyed || lookupFor(ref) != nil {
		return source{text: "{ " + model.Quote(linkKey(leaf)) + " = " + valueText(nil, leaf) + " }"}
	}
	value := "r." + ref.Attr
	if strings.Contains(ref.Attr, "[") {
		// The block's other resources may lack the element.
		value = "try(" + value + ", null)"
	}
	key := templateText(model.Template{shortType(ref.To.Type) + ".", model.Opaque{Source: "k"}, attrSuffix(ref)})
	text := "{ for k, r in " + ref.To.Block().String() + " : " + key + " => " + value + " }"
	return source{text: text, table: ref.To.Block(), attr: ref.Attr}
}

// sourcesOf returns the maps that some resources' links need, sorted.
func sourcesOf(resources []*model.Resource) []source {
	links := map[any]bool{}
	for _, r := range resources {
		model.Walk(r.Config, func(_ model.Path, leaf any) {
			switch leaf.(type) {
			case model.Ref, model.Input:
				links[leaf] = true
			}
		})
	}
	sources := map[source]bool{}
	for leaf := range links {
		sources[sourceOf(leaf)] = true
	}
	return slices.SortedFunc(maps.Keys(sources), func(a, b source) int { return cmp.Compare(a.text, b.text) })
}

// namedSource is a source that has a local of its own, such as vcn_ids.
type namedSource struct {
	source
	name string
}

// sourceText returns what a table merges for a source. That of a whole table gets a local, which all its users share.
func (w *writer) sourceText(t *table, s source) string {
	if t.typed || s.table == (model.Address{}) {
		return s.text
	}
	key := withoutSpaces(s.text)
	if w.sourceNames[key] == "" {
		name := shortType(s.table.Type) + tableSuffix(s.table) + "_" + plural(model.Slug(s.attr))
		w.sourceNames[key] = w.claim(name)
		w.newSources = append(w.newSources, namedSource{s, w.sourceNames[key]})
	}
	return "local." + w.sourceNames[key]
}

// linkLines are the locals that hold what a table may link to.
func (w *writer) linkLines(t *table, sources []source) lines {
	var parts []string
	for _, s := range sources {
		parts = append(parts, w.sourceText(t, s))
	}
	var out lines
	if t.typed {
		out.attr(t.links, onePerLine("merge(", parts, ")"))
	} else {
		out.attr(t.links, mergeText(parts))
	}
	if t.shape.usesLinkNames() {
		out.attr(t.linkNames(), t.linkNamesValue())
	}
	return out
}

// mergeText merges the literal links and some sources. Those that have names sort first.
func mergeText(sources []string) string {
	parts := append([]string{"local." + literalLinks}, slices.Sorted(slices.Values(sources))...)
	if text := "merge(" + strings.Join(parts, ", ") + ")"; len(text) <= maxMerge {
		return text
	}
	return onePerLine("merge(", parts, ")")
}

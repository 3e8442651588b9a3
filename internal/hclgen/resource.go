package hclgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

func header(kind, blockType, name string) string {
	return kind + " " + model.Quote(blockType) + " " + model.Quote(name) + " "
}

// resourceText writes a resource block around its arguments.
func resourceText(addr model.Address, alias, forEach string, arguments lines, meta lines) string {
	var out lines
	if alias != "" {
		out.attr("provider", "oci."+alias)
	}
	if forEach != "" {
		out.attr("for_each", forEach)
	}
	out.gap()
	out = append(out, arguments...)
	if len(meta) > 0 {
		out.paragraph(meta.String())
	}
	return header("resource", addr.Type, addr.Name) + out.braces()
}

// argumentLines writes a configuration as attributes and nested blocks.
func argumentLines(b *schema.Block, config model.Object) lines {
	var out lines
	for _, name := range ordered(b, config) {
		f, v := b.Fields[name], config[name]
		switch {
		case v == nil:
		case f.IsBlock:
			for _, element := range elements(v) {
				out.paragraph(nestedText(name, f, element))
			}
		default:
			out.argument(name, f, valueText(f, v))
		}
	}
	return out
}

// argument adds an attribute, and sets the tags apart from what is above them.
func (l *lines) argument(name string, f *schema.Field, text string) {
	if n := len(*l); n > 0 && rank(name, f) == rankTags && rank((*l)[n-1].name, f) != rankTags {
		l.gap()
	}
	l.attr(name, text)
}

func nestedText(name string, f *schema.Field, element any) string {
	return name + " " + argumentLines(f.Elem.Block, fields(element)).braces()
}

func elements(v any) []any {
	list, _ := v.([]any)
	return list
}

func fields(v any) model.Object {
	object, _ := v.(model.Object)
	return object
}

func ignoreText(ignore []model.Ignore) string {
	rows := make([]string, len(ignore))
	for i, entry := range ignore {
		if len(entry.Path) == 0 {
			return "all"
		}
		rows[i] = ignoreEntryText(entry)
	}
	return onePerLine("[", rows, "]")
}

func ignoreEntryText(entry model.Ignore) string {
	if entry.Reason == "" {
		return ignorePathText(entry.Path)
	}
	return comment(entry.Reason) + "\n" + ignorePathText(entry.Path)
}

// ignorePathText writes a map's key in brackets, which is how the provider's
// documentation and most people write it.
func ignorePathText(path model.Path) string {
	for i := 1; i < len(path); i++ {
		_, afterName := path[i-1].(string)
		if key, ok := path[i].(string); ok && afterName {
			return path[:i].String() + "[" + model.Quote(key) + "]"
		}
	}
	return path.String()
}

// ignoresOf returns what a block must ignore for all its resources.
func ignoresOf(resources []*model.Resource) []model.Ignore {
	var all []model.Ignore
	for _, r := range resources {
		for _, entry := range r.Ignore {
			if !hasIgnore(all, entry.Path) {
				all = append(all, entry)
			}
		}
	}
	slices.SortFunc(all, func(a, b model.Ignore) int { return comparePaths(a.Path, b.Path) })
	return all
}

func hasIgnore(all []model.Ignore, at model.Path) bool { return indexOfIgnore(all, at) >= 0 }

func indexOfIgnore(all []model.Ignore, at model.Path) int {
	return slices.IndexFunc(all, func(entry model.Ignore) bool { return slices.Equal(entry.Path, at) })
}

func comparePaths(a, b model.Path) int { return cmp.Compare(a.String(), b.String()) }

// checkArguments finds what the code could not express: an argument that the schema
// lacks, or nested blocks that are not a list of objects.
func checkArguments(b *schema.Block, config model.Object, at model.Path) error {
	for name, v := range config {
		f := b.Fields[name]
		if v == nil || f != nil && !f.IsBlock {
			continue
		}
		if f == nil {
			return fmt.Errorf("the provider has no argument %s", at.With(name))
		}
		blocks, ok := v.([]any)
		if !ok || f.MaxItems == 1 && len(blocks) > 1 {
			return fmt.Errorf("%s does not hold the blocks that the provider allows", at.With(name))
		}
		for i, element := range blocks {
			if err := checkArguments(f.Elem.Block, fields(element), at.With(name, i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// shortType is a resource type without the prefix that most types share.
func shortType(resourceType string) string {
	for _, prefix := range typePrefixes {
		if short, ok := strings.CutPrefix(resourceType, prefix); ok {
			return short
		}
	}
	return resourceType
}

var typePrefixes = []string{"oci_core_", "oci_identity_", "oci_"}

// shortName names a resource in a way that a move between tables leaves alone.
func shortName(addr model.Address) string {
	name := shortType(addr.Type) + "." + addr.Label()
	if n, ok := addr.Key.(int); ok {
		return fmt.Sprintf("%s[%d]", name, n)
	}
	return name
}

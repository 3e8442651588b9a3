package explain

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// edit is a change to a file, which is made when a diff or a patch is drawn.
type edit struct {
	file *lang.File
	key  editKey
	do   func(*splice.Set)
}

// editKey is the same for the edits that many instances of one block ask for.
type editKey struct {
	at   hcl.Range
	text string
}

// codeFix holds the edits that fix a finding.
type codeFix struct {
	edits []edit
	// ignores become edits last, because a block takes only one ignore_changes
	// however many findings add to it.
	ignores []ignore
	// expectations say what a plan of the edited code is to show.
	expectations []expectation
	// inInstalledModule names a file that needs an edit, but belongs to an installed module.
	inInstalledModule string
}

// ignore is an entry of a resource's ignore_changes, or of a provider's ignore_defined_tags.
type ignore struct {
	in    *eval.Folder
	block *hclsyntax.Block
	entry string
}

func (c *codeFix) add(in *eval.Folder, edits []edit) {
	if len(edits) > 0 && in.Installed {
		c.inInstalledModule = edits[0].file.Name
		return
	}
	c.edits = append(c.edits, edits...)
}

func (c *codeFix) ignore(s eval.Site, entry string) {
	if s.Installed {
		c.inInstalledModule = s.Block.TypeRange.Filename
		return
	}
	c.ignores = append(c.ignores, ignore{s.Folder, s.Block, entry})
}

// resolved returns all edits, with those for ignore_changes.
func (c codeFix) resolved() []edit {
	edits := slices.Clone(c.edits)
	entries := map[hcl.Range][]string{}
	for _, i := range c.ignores {
		entries[i.block.TypeRange] = append(entries[i.block.TypeRange], i.entry)
	}
	for _, i := range c.ignores {
		if list := entries[i.block.TypeRange]; list != nil {
			edits = append(edits, editor{i.in}.ignoreChanges(i.block, sortedSet(list))...)
			delete(entries, i.block.TypeRange)
		}
	}
	return edits
}

// editor makes edits to the code in one directory.
type editor struct{ *eval.Folder }

func (f editor) ignoreDefinedTags(provider *hclsyntax.Block, entries []string) []edit {
	if attr := provider.Body.Attributes["ignore_defined_tags"]; attr != nil {
		return f.extendList(attr, entries)
	}
	text := "ignore_defined_tags = [\n" + indented(strings.Join(entries, ",\n")+",", "  ") + "]"
	return f.appendTo(provider, splice.Item{Text: text, Paragraph: true})
}

func (f editor) ignoreChanges(block *hclsyntax.Block, entries []string) []edit {
	if block.Type == "provider" {
		return f.ignoreDefinedTags(block, entries)
	}
	if attr := lang.Lifecycle(block, "ignore_changes"); attr != nil {
		return f.extendList(attr, entries)
	}
	line := "ignore_changes = [" + strings.Join(entries, ", ") + "]"
	if lifecycle := lang.FirstBlock(block.Body, "lifecycle"); lifecycle != nil {
		return f.appendTo(lifecycle, splice.Item{Text: line})
	}
	return f.appendTo(block, splice.Item{Text: "lifecycle {\n  " + line + "\n}", Paragraph: true})
}

func (f editor) edit(at hcl.Range, text string, do func(*splice.Set)) []edit {
	return []edit{{f.Files[at.Filename], editKey{at, text}, do}}
}

// replace takes text that is on one line, or indented as it is to stand.
func (f editor) replace(at hcl.Range, text string) []edit {
	return f.edit(at, text, func(out *splice.Set) { out.Rewrite(at, text) })
}

// remove leaves empty lines alone: one may be all that keeps a secret out of the patch's context.
func (f editor) remove(at hcl.Range) []edit {
	return f.edit(at, "", func(out *splice.Set) { out.Cut(at) })
}

func (f editor) appendTo(block *hclsyntax.Block, item splice.Item) []edit {
	return f.edit(block.CloseBraceRange, item.Text, func(out *splice.Set) { out.Body(block).Append(item) })
}

// extendList adds elements to an argument whose value is a list.
func (f editor) extendList(attr *hclsyntax.Attribute, items []string) []edit {
	whole := attr.Expr.Range()
	row := strings.Join(items, ", ")
	list, ok := attr.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return f.replace(whole, "concat(tolist("+f.Text(whole)+"), ["+row+"])")
	}
	return f.edit(whole, row, func(out *splice.Set) { appendAll(out.Tuple(list), items) })
}

func appendAll(list *splice.List, items []string) {
	for _, text := range items {
		list.Append(splice.Item{Text: text})
	}
}

// literal is a value in HCL, on one line.
func literal(v any) string { return reportStyle().Literal(v) }

func reportStyle() lang.Style {
	unknown := func(v any) (string, bool) { return "(known after apply)", model.IsOpaque(v) }
	return lang.Style{OmitEmpty: true, Special: unknown}
}

// isWorthShowing picks the arguments of a nested block that a report spells out.
func isWorthShowing(_ string, field *schema.Field, v any) bool {
	return !model.IsOpaque(v) && (field.Required || !isZero(v))
}

// pathText is a path as ignore_changes takes it, with map keys in brackets.
func pathText(f *schema.Field, at model.Path) string {
	var b strings.Builder
	for i, step := range at {
		name, ok := step.(string)
		switch {
		case !ok || f.Is(schema.Map) || f == nil && i > 0 || !hclsyntax.ValidIdentifier(name):
			b.WriteString(eval.KeyText(step))
		case i > 0:
			b.WriteString("." + name)
		default:
			b.WriteString(name)
		}
		f = f.Step(step)
	}
	return b.String()
}

// ignorable is the narrowest entry of ignore_changes that covers a path. The
// elements of a set cannot be named, and to name one that a list lacks has no effect.
func (a *analysis) ignorable(r *resource, at model.Path) string {
	root := a.fieldOf(r)
	f := root
	for i, step := range at {
		_, isIndex := step.(int)
		if f.Is(schema.Set) || isIndex && (at[:i+1].Get(r.before) == nil || at[:i+1].Get(r.after) == nil) {
			return pathText(root, at[:i])
		}
		f = f.Step(step)
	}
	return pathText(root, at)
}

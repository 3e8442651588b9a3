package hclgen

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// editTable changes a table's entries, and grows its variable, block and links
// to carry them. Entries that leave are removed elsewhere.
func (ed *editor) editTable(d *declaration, resources []*model.Resource, edges graph) error {
	var added []*model.Resource
	touched := len(resources) != len(d.instances) || len(ed.moves) > 0
	for _, r := range resources {
		if in := ed.instanceBefore(r.Address); in == nil || in.Address != r.Address {
			added = append(added, r)
		}
		touched = touched || ed.changed[r.Address]
	}
	grown := *d.table
	if touched {
		grown.shape = grown.shape.clone()
		if err := grown.fit(resources, ed.opts.Schema); err != nil {
			return err
		}
		ed.growBlock(&grown, d.Block, ed.typeOf(d.table), d.table.schema, d.table.shape, grown.shape, "each.value")
		// A move changes the links to it, and a new shape how any value is written.
		rewritesAll := len(ed.moves) > 0 || !reflect.DeepEqual(d.table.shape, grown.shape)
		for _, r := range resources {
			in := ed.instanceBefore(r.Address)
			if in != nil && in.Address == r.Address && (rewritesAll || ed.changed[r.Address]) {
				ed.patchEntry(ed.out, in, &grown, r)
			}
		}
		ed.addEntries(&grown, added)
	}
	ed.pruneTable(d, resources)
	ed.editLinks(d, &grown, resources, edges)
	ed.editDependsOn(d, d.table.block)
	ed.editLifecycle(d, resources)
	return nil
}

// patchEntry makes an entry hold a resource's values as table t encodes them.
// If the resource moves, t is not the table that the entry is in now.
func (ed *editor) patchEntry(out *splice.Set, in *instance, t *table, r *model.Resource) {
	before := in.block.table.shape.encode(t.schema, in.Config, ed.opts.Schema)
	after := t.shape.encode(t.schema, r.Config, ed.opts.Schema)
	if entry := ed.entry(in); entry != nil {
		at := target{out: out, in: in, f: t.schema.AsField(), inEntry: true, literal: true}
		ed.patch(at, entry, before, after)
	}
}

// entryText writes a new entry, or carries one over with its comments.
func (ed *editor) entryText(t *table, r *model.Resource, style textStyle) string {
	in := ed.instanceBefore(r.Address)
	if in == nil || in.block.table == nil || ed.entry(in) == nil {
		return t.entryText(r.Config, style, ed.opts.Schema)
	}
	aside := splice.New(ed.files)
	ed.patchEntry(aside, in, t, r)
	return aside.Text(ed.entry(in).Range())
}

// growBlock brings a block and the type that feeds it from one shape to another.
func (ed *editor) growBlock(
	t *table, block *hclsyntax.Block, types *hclsyntax.ObjectConsExpr,
	b *schema.Block, have, want *shape, object string,
) {
	if types == nil && t.typed {
		return
	}
	declared := ed.items(types, nil)
	for _, name := range ordered(b, want.fields) {
		f := b.Fields[name]
		old := have.fields[name]
		field := want.fields[name]
		kind := declared[name].ValueExpr
		switch {
		case old == nil:
			if kind == nil && t.typed {
				ed.insertItem(ed.out, types, b, name, argumentType(f, field))
			}
			if f.IsBlock {
				ed.insertArgument(ed.out, block, b, name, t.dynamicText(name, f, field, object))
			} else {
				ed.insertArgument(ed.out, block, b, name, name+" = "+t.resolver(f, field.encoded, object, name))
			}
		case old.custom:
			continue
		case f.IsBlock:
			content := lang.FirstBlock(lang.FirstBlock(block.Body, name).Body, "content")
			ed.growBlock(t, content, attributeTypes(kind), f.Elem.Block, old, field, name+".value")
		case old.encoded != field.encoded:
			ed.out.Replace(block.Body.Attributes[name].Expr.Range(), t.resolver(f, field.encoded, object, name))
			if kind != nil && argumentType(f, old) != argumentType(f, field) {
				ed.out.Replace(kind.Range(), argumentType(f, field))
			}
		}
	}
}

// editLinks adds the sources of new links. The source of one link goes with it.
// That of a whole table stays for the user's next entry, unless it would make
// the blocks a cycle.
func (ed *editor) editLinks(d *declaration, t *table, resources []*model.Resource, edges graph) {
	old := make([]*model.Resource, len(d.instances))
	for i, in := range d.instances {
		old[i] = in.Resource
	}
	had, need := sourcesOf(old), sourcesOf(resources)
	add := slices.DeleteFunc(slices.Clone(need), func(s source) bool { return slices.Contains(had, s) })
	local := ed.module.Locals[t.links]
	if local == nil {
		if t.shape.usesLinks() && !d.table.shape.usesLinks() {
			ed.addLocals(d, ed.writer.linkLines(t, add))
		}
		return
	}
	if ed.module.Locals[t.linkNames()] == nil && t.shape.usesLinkNames() {
		ed.addLocalAfter(local, t.linkNames(), t.linkNamesValue())
	}
	merge, ok := local.Expr.(*hclsyntax.FunctionCallExpr)
	if !ok || merge.Name != "merge" {
		return
	}
	var removed []hclsyntax.Expression
	for _, arg := range merge.Args {
		merged := ed.behindLocal(arg)
		text := ed.compactText(merged)
		is := func(s source) bool { return withoutSpaces(s.text) == text }
		add = slices.DeleteFunc(add, is)
		if slices.ContainsFunc(need, is) {
			continue
		}
		_, whole := merged.(*hclsyntax.ForExpr)
		if !whole && slices.ContainsFunc(had, is) || !addEdges(edges, t.block, merged) {
			removed = append(removed, arg)
		}
	}
	var added []string
	for _, s := range add {
		added = append(added, ed.writer.sourceText(t, s))
	}
	ed.editMerge(merge, removed, added, had)
}

// editMerge writes a table's merge anew if it is as tfsync wrote it, so that its form
// does not depend on the order in which links arrive. The user's own keeps its form.
func (ed *editor) editMerge(
	merge *hclsyntax.FunctionCallExpr, removed []hclsyntax.Expression, added []string, had []source,
) {
	if len(removed)+len(added) == 0 {
		return
	}
	var written []string
	kept := slices.Clone(added)
	ours := len(ed.moves) == 0 && len(merge.Args) > 0
	for _, arg := range merge.Args[min(1, len(merge.Args)):] {
		text := ed.module.Text(arg.Range())
		isSingle := slices.ContainsFunc(had, func(s source) bool { return s.text == text })
		ours = ours && (isSingle || ed.behindLocal(arg) != arg)
		written = append(written, text)
		if !slices.Contains(removed, arg) {
			kept = append(kept, text)
		}
	}
	if ours && ed.compactText(merge) == withoutSpaces(mergeText(written)) {
		ed.out.Replace(merge.Range(), mergeText(kept))
		return
	}
	for _, arg := range removed {
		ed.out.Arguments(merge).Remove(arg.Range())
	}
	for _, text := range added {
		ed.out.Arguments(merge).Append(splice.Item{Text: text})
	}
}

// behindLocal returns the source that an expression names, or else the expression.
func (ed *editor) behindLocal(expr hclsyntax.Expression) hclsyntax.Expression {
	if path := pathOf(expr); len(path) == 2 && path[0] == "local" {
		if loop, ok := ed.valueOf(path).(*hclsyntax.ForExpr); ok {
			return loop
		}
	}
	return expr
}

// addLocals declares locals above a table's block.
func (ed *editor) addLocals(d *declaration, locals lines) {
	block := splice.Item{Text: "locals " + locals.braces(), Paragraph: true}
	ed.file(d.TypeRange.Filename).InsertBefore(d.Range(), block)
}

func (ed *editor) addLocalAfter(previous *hclsyntax.Attribute, name, value string) {
	ed.out.Body(ed.blockOf(previous)).InsertAfter(previous.SrcRange, splice.Item{Text: name + " = " + value})
}

// blockOf returns the block that declares a local.
func (c *Code) blockOf(local *hclsyntax.Attribute) *hclsyntax.Block {
	blocks := c.module.Files[local.SrcRange.Filename].Body.Blocks
	declares := func(b *hclsyntax.Block) bool { return b.Body.Attributes[local.Name] == local }
	return blocks[slices.IndexFunc(blocks, declares)]
}

// addSources declares the new maps of IDs, each in the file of its table and in order among the others there.
func (ed *editor) addSources() {
	declared := map[string][]slot{}
	for _, name := range ed.namedSources() {
		at := ed.module.Locals[name].SrcRange
		declared[at.Filename] = append(declared[at.Filename], slot{name: name, at: at})
	}
	slices.SortFunc(ed.writer.newSources, func(a, b namedSource) int { return strings.Compare(a.name, b.name) })
	apart := map[string]lines{}
	leading := map[*hclsyntax.Attribute]string{}
	for _, s := range ed.writer.newSources {
		file := ed.opts.stem(s.table.Type) + ".tf"
		if d := ed.blocks[s.table]; d != nil {
			file = d.TypeRange.Filename
		}
		others := inFileOrder(declared[file])
		if len(others) == 0 {
			apart[file] = append(apart[file], line{s.name, s.text})
			continue
		}
		i, before := neighbour(others, slot{name: s.name})
		beside := ed.module.Locals[others[i].name]
		if before {
			leading[beside] += s.name + " = " + s.text + "\n"
		} else {
			ed.addLocalAfter(beside, s.name, s.text)
		}
	}
	for first, text := range leading {
		// An inserted line would land above the comment that heads them all.
		ed.out.Replace(first.NameRange, text+first.Name)
	}
	for file, locals := range apart {
		ed.appendTo(file, "locals "+locals.braces())
	}
}

// addEdges adds the references of an expression, unless they make a cycle.
func addEdges(g graph, from model.Address, expr hclsyntax.Expression) bool {
	for _, steps := range expr.Variables() {
		if to, _, ok := model.AddressOf(steps); ok {
			e := edge{from, to.Block()}
			if !g.allows(e) {
				return false
			}
			g.add(e)
		}
	}
	return true
}

package hclgen

import (
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
)

// Rename gives a resource another name in place: in its block or entry, in every reference, and in
// the lookups that are named after it. It adds the moved block. CheckRename must have allowed it.
//
// Secrets keep their names, since each user has a secrets file of their own.
func (c *Code) Rename(from, to model.Address) (*Edited, error) {
	moves := map[model.Address]model.Address{from: to}
	ed := newEditor(c, moves, newProtections())
	if _, err := ed.decide(c.Estate.Renamed(moves)); err != nil {
		return nil, err
	}
	ed.renameDeclaration(from, to)
	ed.renameMentions(reference(from), to.String())
	ed.renameImports(from, to)
	ed.renameLookups(from, to)
	ed.renameLinks(from)
	ed.recordMove(from, to)

	changed, err := ed.editedFiles()
	if err != nil {
		return nil, err
	}
	edited := &Edited{Files: changed}
	files := c.storedFiles()
	maps.Copy(files, changed)
	edited.Code, err = Read(files, ed.want, c.opts)
	if err != nil {
		return nil, unsafeEdit(err)
	}
	return edited, ed.verify(edited.Code)
}

func (ed *editor) renameDeclaration(from, to model.Address) {
	if t := ed.instances[from].block.table; t != nil {
		ed.out.Replace(ed.entriesOf(t)[from.Label()].KeyExpr.Range(), keyText(to.Label()))
		return
	}
	ed.renameBlocks("resource", from.Type, from.Name, to.Name)
}

// renameBlocks also finds the blocks of that name in override files.
func (ed *editor) renameBlocks(kind, blockType, old, name string) {
	for _, file := range ed.module.Files {
		for _, block := range file.Body.Blocks {
			if block.Type == kind && slices.Equal(block.Labels, []string{blockType, old}) {
				ed.out.Replace(block.LabelRanges[1], model.Quote(name))
			}
		}
	}
}

// renameMentions rewrites the start of each reference that starts with some steps.
func (ed *editor) renameMentions(old model.Path, text string) {
	for _, m := range ed.mentionsOf(old) {
		if m.path.HasPrefix(old) {
			ed.out.Replace(m.Traversal[:len(old)].SourceRange(), text)
		}
	}
}

// renameImports covers the blocks that import the resource, and those whose ID is made from it.
func (ed *editor) renameImports(from, to model.Address) {
	old := reference(from)
	for _, block := range ed.module.Others {
		if block.Type != "import" {
			continue
		}
		for _, attr := range block.Body.Attributes {
			for _, steps := range attr.Expr.Variables() {
				if model.PathOf(steps).HasPrefix(old) {
					ed.out.Replace(steps[:len(old)].SourceRange(), to.String())
				}
			}
		}
	}
}

func (ed *editor) renameLookups(from, to model.Address) {
	for _, l := range ed.lookupsNamedAfter(from) {
		ed.renameBlocks("data", l.source, l.name(from), l.name(to))
		ed.renameMentions(model.Path{"data", l.source, l.name(from)}, l.address(to))
		old := l.name(from) + l.localSuffix
		name := l.name(to) + l.localSuffix
		if local := ed.module.Locals[old]; local != nil {
			ed.out.Replace(local.NameRange, name)
			ed.renameMentions(model.Path{"local", old}, "local."+name)
		}
	}
}

// lookupsNamedAfter returns a resource's lookups, but for those that the user has named.
func (c *Code) lookupsNamedAfter(addr model.Address) (named []*lookup) {
	for _, l := range lookups {
		if block := c.module.Resources[l.address(addr)]; block != nil {
			if found, of := c.lookupIn(block); found == l && of == addr {
				named = append(named, l)
			}
		}
	}
	return named
}

// renameLinks rewrites the strings by which the entries of tables refer to the resource.
func (ed *editor) renameLinks(from model.Address) {
	for _, d := range ed.blocks {
		if d.table == nil {
			continue
		}
		var resources []*model.Resource
		linked := false
		for _, in := range d.instances {
			r := ed.wanted[ed.addressAfter(in.Address)]
			resources = append(resources, r)
			if slices.Contains(in.References(), from) {
				ed.patchEntry(ed.out, in, d.table, r)
				linked = true
			}
		}
		if linked {
			ed.editLinks(d, d.table, resources, graph{})
		}
	}
}

// recordMove adds the moved block. For a return to an earlier name it also takes that name out of the
// chain of moves, since Terraform refuses a move from a declared address, and two moves to one.
func (ed *editor) recordMove(from, to model.Address) {
	blocks := ed.movedBlocks()
	if away, returning := blocks[to]; returning {
		ed.removeBlock(away.block)
		for _, m := range blocks {
			if m.to == to {
				ed.out.Replace(m.block.Body.Attributes["to"].Expr.Range(), away.to.String())
			}
		}
	}
	ed.appendTo(MovedFile, movedText(from, to))
}

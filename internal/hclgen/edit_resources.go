package hclgen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

func (ed *editor) editResources() error {
	names := slices.Concat(sortedKeys(ed.module.Variables), sortedKeys(ed.module.Locals), sortedKeys(ed.inputs))
	ed.writer = newWriter(ed.opts, names, orderOf(ed.want))
	ed.writer.typed = ed.module.Locals[literalLinks] == nil
	ed.writer.gathered = ed.module.Locals[allEntries] != nil
	ed.writer.sourceNames = ed.namedSources()
	ed.orderBefore = orderOf(ed.Estate)
	blocks := map[model.Address][]*model.Resource{}
	edges := graph{}
	for _, resources := range byBlock(ed.want) {
		addr := resources[0].Address.Block()
		blocks[addr] = resources
		for _, r := range resources {
			for _, to := range r.References() {
				edges.add(edge{addr, to.Block()})
			}
		}
		for _, to := range ed.writer.order.dependsOn[addr] {
			edges.add(edge{addr, to})
		}
		if err := ed.editBlock(ed.blocks[addr], resources); err != nil {
			return err
		}
	}
	for _, name := range sortedKeys(ed.module.Resources) {
		labels := ed.module.Resources[name].Labels
		addr := model.Address{Type: labels[0], Name: labels[1]}
		if d := ed.blocks[addr]; d != nil && d.table != nil && name == addr.String() {
			if err := ed.editTable(d, blocks[addr], edges); err != nil {
				return err
			}
		}
	}
	for _, r := range ed.Estate.Resources {
		if in := ed.instances[r.Address]; ed.wanted[ed.addressAfter(r.Address)] == nil {
			ed.dropped = append(ed.dropped, dropped{reference(r.Address), &r.Address})
			ed.remove(in)
		} else if to, moved := ed.moves[r.Address]; moved && !isRename(r.Address, to) {
			ed.remove(in)
		}
	}
	return nil
}

// isRename reports whether a move only changes the name of a plain block.
func isRename(from, to model.Address) bool {
	return from.Key == nil && to.Key == nil && from.Type == to.Type
}

// editBlock adds a block, or changes one that is not a table.
func (ed *editor) editBlock(d *declaration, resources []*model.Resource) error {
	first := resources[0].Address
	if in := ed.instanceBefore(first); in != nil && in.Address != first && isRename(in.Address, first) {
		d = in.block
		ed.out.Replace(d.LabelRanges[1], model.Quote(first.Name))
	}
	if d == nil {
		return ed.addBlock(resources)
	}
	if d.table != nil {
		return nil
	}
	for _, r := range resources {
		in := ed.instanceBefore(r.Address)
		if in == nil || in.block != d {
			return fmt.Errorf("%s: %s cannot be added, because this block has its name: "+
				"rename the block with a moved block", lang.Location(d.TypeRange), r.Address)
		}
		if ed.changed[r.Address] {
			at := target{out: ed.out, in: in, f: ed.opts.Schema(r.Address.Type).AsField(), shared: len(d.instances) > 1}
			ed.patchBody(at, d.Block, ed.before[r.Address].Config, r.Config)
		}
	}
	ed.editDependsOn(d, first.Block())
	ed.editLifecycle(d, resources)
	return nil
}

// remove takes out a resource's block, or its entry in a for_each map.
func (ed *editor) remove(in *instance) {
	over := exprOf(in.block.Body.Attributes["for_each"])
	if in.Address.Key == nil {
		ed.removeBlock(in.block.Block)
		return
	}
	var values *hclsyntax.ObjectConsExpr
	var item hclsyntax.ObjectConsItem
	if t := in.block.table; t != nil && ed.entry(in) != nil {
		written := t.entries[in.Address.Label()]
		values = written.in
		item = written.ObjectConsItem
	} else if over != nil {
		definition, _ := ed.definition(&target{in: in}, over)
		values, _ = definition.(*hclsyntax.ObjectConsExpr)
		item = ed.items(values, nil)[in.Address.Label()]
	}
	if item.KeyExpr == nil {
		why := cmp.Or(ed.whyEachNotEditable(in), "it comes from the block's own for_each or count: remove it by hand")
		ed.protected.keepResource(Refusal{Address: in.Address, Location: lang.Location(in.block.TypeRange), Why: why})
		return
	}
	ed.out.Object(values).Remove(itemRange(item))
}

// editLookups adds and removes the data sources for the IDs that resources do not expose.
func (ed *editor) editLookups() {
	changed := &model.Estate{}
	for _, r := range ed.want.Resources {
		if ed.changed[r.Address] || ed.instanceBefore(r.Address).Address != r.Address {
			changed.Resources = append(changed.Resources, r)
		}
	}
	needed := lookupsOf(changed)
	for _, r := range ed.want.Resources {
		for _, l := range needed[r.Address] {
			if ed.module.Resources[l.address(r.Address)] == nil {
				ed.addLookup(r, l)
			}
		}
	}
	had, need := lookupsOf(ed.Estate), lookupsOf(ed.want)
	for _, block := range ed.module.Resources {
		l, of := ed.lookupIn(block)
		if l == nil || slices.Contains(need[ed.addressAfter(of)], l) {
			continue
		}
		// One that no resource used is there for the user's own code, and stays as long as its resource.
		if !slices.Contains(had[of], l) && ed.wanted[ed.addressAfter(of)] != nil {
			continue
		}
		local := block.Labels[1] + l.localSuffix
		if ed.drop("data", l.source, block.Labels[1]) {
			ed.removeBlock(block)
			if attr := ed.module.Locals[local]; attr != nil && ed.drop("local", local) {
				ed.removeLocal(attr)
			}
		}
	}
}

func (ed *editor) removeLocal(attr *hclsyntax.Attribute) {
	if block := ed.blockOf(attr); len(block.Body.Attributes) == 1 {
		ed.removeBlock(block)
	} else {
		ed.out.Body(block).Remove(attr.SrcRange)
	}
}

// editMoves writes the moved blocks, and follows the moves in all references.
func (ed *editor) editMoves() {
	for from, m := range ed.movedBlocks() {
		// Terraform refuses a move from an address that is declared again.
		if slices.ContainsFunc(ed.want.Resources, func(r *model.Resource) bool {
			return ed.instances[r.Address] == nil && (r.Address == from || r.Address.Block() == from && m.to.Key == nil)
		}) {
			ed.removeBlock(m.block)
		}
	}
	for _, r := range ed.want.Resources {
		from, moved := ed.origin[r.Address]
		if !moved {
			continue
		}
		ed.appendTo(MovedFile, movedText(from, r.Address))
		ed.renameMentions(reference(from), r.Address.String())
	}
}

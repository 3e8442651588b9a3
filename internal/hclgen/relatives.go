package hclgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
)

// relatives finds what in the code a new resource goes beside.
type relatives struct {
	*families
	ed    *editor
	files Files
	// sharing holds the resources that the code has, by what they have in common.
	sharing map[trait][]model.Address
	// children holds the plain blocks that the code has, in its order, by their file and parent.
	children map[level][]slot
}

// level is the blocks of one file that have one parent there, or none.
type level struct {
	file   string
	parent model.Address
}

// trait is something that resources may have in common, by which they are indexed. A zero field does not count.
type trait struct {
	// compartment is set if, and only if, the files are divided by it.
	compartment string
	// kind is a type, the address of a table, or a service.
	kind string
	// link is a resource that they refer to, or the variable of their compartment.
	link any
}

func newRelatives(ed *editor) *relatives {
	k := &relatives{families: familiesOf(ed.want, ed.opts), ed: ed, files: ed.division()}
	k.sharing = map[trait][]model.Address{}
	k.children = map[level][]slot{}
	handwritten := map[model.Address]bool{}
	for _, addr := range ed.Handwritten {
		handwritten[addr] = true
	}
	for _, r := range ed.want.Resources {
		if in := k.staying(r.Address); in != nil && !handwritten[in.Address] {
			for _, t := range append(k.linkTraits(r), k.trait(r, nil), k.serviceTrait(r)) {
				k.sharing[t] = append(k.sharing[t], r.Address)
			}
			if r.Address.Key == nil {
				k.noteChild(r.Address, in.block.Block)
			}
		}
	}
	for _, blocks := range k.children {
		inFileOrder(blocks)
	}
	return k
}

func (k *relatives) noteChild(addr model.Address, block *hclsyntax.Block) {
	at := k.levelOf(addr, block.TypeRange.Filename)
	k.children[at] = append(k.children[at], slot{group: addr.Type, name: addr.Name, at: block.Range()})
}

func (k *relatives) levelOf(addr model.Address, file string) level {
	if parent, ok := k.parentAtHome(addr); ok {
		return level{file, parent}
	}
	return level{file: file}
}

// staying returns the code's instance of a resource whose text stays where it is, or nil.
func (k *relatives) staying(addr model.Address) *instance {
	if in := k.ed.instanceBefore(addr); in != nil && (in.Address == addr || isRename(in.Address, addr)) {
		return in
	}
	return nil
}

// home is the compartment whose files hold a resource, or "" where files are by service.
func (k *relatives) home(addr model.Address) string {
	if k.files == ByCompartment {
		return k.compartmentOf(addr)
	}
	return ""
}

func (k *relatives) trait(r *model.Resource, link any) trait {
	t := trait{compartment: k.home(r.Address), kind: r.Address.Type, link: link}
	if r.Address.Key != nil {
		t.kind = r.Address.Block().String()
	}
	return t
}

func (k *relatives) serviceTrait(r *model.Resource) trait {
	return trait{compartment: k.home(r.Address), kind: k.opts.stem(r.Address.Type)}
}

func (k *relatives) linkTraits(r *model.Resource) (traits []trait) {
	for _, to := range r.References() {
		traits = append(traits, k.trait(r, to))
	}
	if input, ok := r.Config["compartment_id"].(model.Input); ok {
		traits = append(traits, k.trait(r, input.Name))
	}
	return traits
}

// parentAtHome returns a resource's parent, unless that belongs in another compartment's files.
func (k *relatives) parentAtHome(addr model.Address) (model.Address, bool) {
	parent, ok := k.parent[addr]
	return parent, ok && k.home(parent) == k.home(addr)
}

// siblings returns the resources of the code that have the kind and the parent of a new one.
func (k *relatives) siblings(r *model.Resource) []model.Address {
	if parent, ok := k.parent[r.Address]; ok {
		return k.sharing[k.trait(r, parent)]
	}
	return nil
}

// peers returns those of its kind that share its rarest link, such as the servers of its subnet, or else all.
func (k *relatives) peers(r *model.Resource) []model.Address {
	peers := k.sharing[k.trait(r, nil)]
	for _, t := range k.linkTraits(r) {
		if some := k.sharing[t]; len(some) > 0 && len(some) < len(peers) {
			peers = some
		}
	}
	return peers
}

// fileOf returns the file that has a resource's values.
func (k *relatives) fileOf(addr model.Address) string {
	return k.ed.node(k.ed.instanceBefore(addr)).Range().Filename
}

// nearest picks the one that a new resource follows: in the file that has most of them, the last that sorts before it.
func (k *relatives) nearest(addr model.Address, some []model.Address) model.Address {
	byFile := map[string][]model.Address{}
	var most []model.Address
	for _, other := range some {
		file := k.fileOf(other)
		byFile[file] = append(byFile[file], other)
		if len(byFile[file]) > len(most) {
			most = byFile[file]
		}
	}
	if i, _ := slices.BinarySearchFunc(most, addr, model.Address.Compare); i > 0 {
		return most[i-1]
	}
	return most[len(most)-1]
}

// position is a place for a new block.
type position struct {
	file string
	// beside is zero for the end of the file.
	beside hcl.Range
	before bool
}

func after(block *hclsyntax.Block) position {
	return position{file: block.TypeRange.Filename, beside: block.Range()}
}

// blockPosition returns where a plain block goes.
func (k *relatives) blockPosition(r *model.Resource) position {
	parent, hasParent := k.parentAtHome(r.Address)
	if hasParent && k.staying(parent) == nil {
		return k.blockPosition(k.resources[parent])
	}
	file := k.blockFile(r)
	blocks := k.children[k.levelOf(r.Address, file)]
	switch {
	case len(blocks) == 0 && hasParent:
		return k.afterFamily(parent)
	case len(blocks) == 0:
		return position{file: file}
	}
	i, before := neighbour(blocks, slot{group: r.Address.Type, name: r.Address.Name})
	if before {
		return position{file: file, beside: blocks[i].at, before: true}
	}
	return k.afterFamily(model.Address{Type: blocks[i].group, Name: blocks[i].name})
}

// blockFile is that of a new block's siblings, parent, peers or service, whichever it has first.
func (k *relatives) blockFile(r *model.Resource) string {
	file := k.stem(r.Address, k.files) + ".tf"
	parent, hasParent := k.parentAtHome(r.Address)
	var beside model.Address
	switch others := k.sharing[k.serviceTrait(r)]; {
	case len(k.siblings(r)) > 0:
		beside = k.nearest(r.Address, k.siblings(r))
	case hasParent:
		beside = parent
	case len(k.peers(r)) > 0:
		beside = k.nearest(r.Address, k.peers(r))
	case len(others) > 0 && k.ed.module.Files[file] == nil:
		// The user may have given the service's file another name.
		beside = k.nearest(r.Address, others)
	default:
		return file
	}
	return k.ed.instanceBefore(beside).block.TypeRange.Filename
}

// afterFamily is the place after a resource's block, and after the descendants and lookups that follow it.
func (k *relatives) afterFamily(addr model.Address) position {
	last := k.ed.instanceBefore(addr).block.Block
	blocks := k.ed.module.Files[last.TypeRange.Filename].Body.Blocks
	start := slices.IndexFunc(blocks, func(b *hclsyntax.Block) bool { return b.TypeRange == last.TypeRange })
	for _, block := range blocks[start+1:] {
		// The local of a lookup comes before its data block.
		if block.Type == "locals" {
			continue
		}
		_, of := k.ed.lookupIn(block)
		if block.Type == "resource" {
			of = model.Address{Type: block.Labels[0], Name: block.Labels[1]}
		}
		of = k.ed.addressAfter(of)
		if leaves := k.ed.before[of] != nil && k.ed.wanted[of] == nil; leaves {
			continue
		}
		if of != addr && !slices.Contains(k.ancestors(of), addr) {
			break
		}
		last = block
	}
	return after(last)
}

// tableFile is that of a type's other tables, or else of its service.
func (k *relatives) tableFile(addr model.Address) string {
	file := k.opts.stem(addr.Type) + ".tf"
	exists := k.ed.module.Files[file] != nil
	for _, r := range k.ed.Estate.Resources {
		d := k.ed.blocks[r.Address.Block()]
		switch {
		case d.table == nil:
			continue
		case r.Address.Type == addr.Type:
			file = d.TypeRange.Filename
			exists = true
		case !exists && k.opts.stem(r.Address.Type) == k.opts.stem(addr.Type):
			file = d.TypeRange.Filename
		}
	}
	return file
}

// tablesOf lists the tables of a file. Each is there with its own locals too, which nothing may part from it.
func (k *relatives) tablesOf(file string) (tables []slot) {
	for _, d := range k.ed.blocks {
		if d.table == nil || d.TypeRange.Filename != file {
			continue
		}
		tables = append(tables, tableSlot(d.table, d.Range()))
		blocks := k.ed.module.Files[file].Body.Blocks
		i := slices.IndexFunc(blocks, func(b *hclsyntax.Block) bool { return b.TypeRange == d.TypeRange })
		for ; i > 0 && d.table.isDeclaredBy(blocks[i-1]); i-- {
			tables = append(tables, tableSlot(d.table, blocks[i-1].Range()))
		}
	}
	return inFileOrder(tables)
}

// tableSlot puts the types that need no parent, such as VCNs, before those that do.
func tableSlot(t *table, at hcl.Range) slot {
	parents := 0
	for name, f := range t.schema.Fields {
		if rank(name, f) == rankParent || name == "vcn_id" {
			parents++
		}
	}
	order := 1
	if strings.HasPrefix(t.block.Name, firstTable) {
		order = 0
	}
	return slot{group: fmt.Sprint(parents, " ", t.block.Type), name: fmt.Sprint(order, " ", t.block.Name), at: at}
}

// isDeclaredBy reports whether a block is a table's variable, or has its locals and no others.
func (t *table) isDeclaredBy(block *hclsyntax.Block) bool {
	if block.Type == "variable" {
		return block.Labels[0] == t.variable
	}
	own := []string{t.variable, t.links, t.linkNames()}
	isOthers := func(name string) bool { return !slices.Contains(own, name) }
	return block.Type == "locals" && !slices.ContainsFunc(sortedKeys(block.Body.Attributes), isOthers)
}

// inOrder sorts new resources for writing. Where several go to one place, each is followed by its
// children. Those that continue the family above come first, and those that precede the block below last.
func (k *relatives) inOrder(isNew func(model.Address) bool) []*model.Resource {
	added := slices.Clone(k.ed.want.Resources)
	added = slices.DeleteFunc(added, func(r *model.Resource) bool { return !isNew(r.Address) })
	groups := k.grouped(added)
	precedes := map[*model.Resource]int{}
	for _, group := range groups {
		if r := group[0]; r.Address.Key == nil && k.staying(r.Address) == nil && k.blockPosition(r).before {
			precedes[r] = 1
		}
	}
	slices.SortStableFunc(groups, func(a, b []*model.Resource) int {
		deeper := cmp.Compare(len(k.ancestors(b[0].Address)), len(k.ancestors(a[0].Address)))
		return cmp.Or(cmp.Compare(precedes[a[0]], precedes[b[0]]), deeper)
	})
	return slices.Concat(groups...)
}

package hclgen

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
)

// Place finds a table for each resource that has no key yet, and returns the
// changes of address, for Estate.Renamed. The hcl layout needs none.
//
// Terraform orders whole blocks, so a type gets a further table wherever one
// would depend on itself, and wherever its resources ignore different changes.
// A resource that has a table keeps it unless one of these forces it out.
//
// For a folder that exists, use Code.Place, which spares hand-written blocks.
func Place(layout Layout, e *model.Estate) map[model.Address]model.Address {
	if layout != TFVars {
		return map[model.Address]model.Address{}
	}
	return newPlacer(e).run()
}

// Place is the package's Place for an estate that is to replace this code's.
func (c *Code) Place(after *model.Estate) map[model.Address]model.Address {
	if c.opts.Layout != TFVars {
		return map[model.Address]model.Address{}
	}
	p := newPlacer(after)
	for addr, d := range c.blocks {
		if d.table != nil {
			p.regions[addr] = d.region
		} else {
			p.fixed[addr] = true
		}
		for _, in := range d.instances {
			for _, to := range in.References() {
				p.old[edge{addr, to.Block()}] = true
			}
		}
	}
	return p.run()
}

// edge says that one block refers to another.
type edge struct{ from, to model.Address }

// tableSettings is what the resources of one table must share.
type tableSettings struct {
	region string
	// ignores has a line for each path of ignore_changes.
	ignores        string
	preventDestroy string
}

type placer struct {
	estate *model.Estate
	// fixed holds the blocks that are no tables. Their resources stay, and no
	// others join them.
	fixed map[model.Address]bool
	// old holds the edges that the code has already. They outrank new ones.
	old map[edge]bool
	// regions holds the region of each table in the code, empty ones included.
	regions map[model.Address]string

	// secretIgnores holds, by type, the ignored paths at which there are only secrets.
	secretIgnores map[string][]model.Ignore

	// refs and referrers lead from a resource to those that it needs, and back.
	refs, referrers map[model.Address][]model.Address
	// settings holds those of each table.
	settings map[model.Address]tableSettings
	// tables holds the tables of each type, in the order to try them.
	tables map[string][]model.Address
	// blockOf holds the block of each resource that has one so far.
	blockOf map[model.Address]model.Address
	graph   graph
}

func newPlacer(e *model.Estate) *placer {
	p := &placer{
		estate:        e,
		fixed:         map[model.Address]bool{},
		old:           map[edge]bool{},
		regions:       map[model.Address]string{},
		secretIgnores: secretIgnoresOf(e),
		refs:          map[model.Address][]model.Address{},
		referrers:     map[model.Address][]model.Address{},
		settings:      map[model.Address]tableSettings{},
		tables:        map[string][]model.Address{},
		blockOf:       map[model.Address]model.Address{},
		graph:         graph{},
	}
	dependsOn := dependsOnOfNew(e)
	for _, r := range e.Resources {
		p.refs[r.Address] = append(r.References(), dependsOn[r.Address]...)
		for _, to := range p.refs[r.Address] {
			p.referrers[to] = append(p.referrers[to], r.Address)
		}
	}
	return p
}

func secretIgnoresOf(e *model.Estate) map[string][]model.Ignore {
	byType := map[string][]model.Ignore{}
	for _, r := range e.Resources {
		for _, entry := range r.Ignore {
			if model.IsSecret(entry.Path.Get(r.Config)) && !hasIgnore(byType[r.Address.Type], entry.Path) {
				byType[r.Address.Type] = append(byType[r.Address.Type], entry)
			}
		}
	}
	for _, r := range e.Resources {
		byType[r.Address.Type] = slices.DeleteFunc(byType[r.Address.Type], func(entry model.Ignore) bool {
			v := entry.Path.Get(r.Config)
			return v != nil && !model.IsSecret(v)
		})
	}
	return byType
}

// dependsOnOfNew returns what each resource without a table names in text. Its own type
// is left out, since a chain of firewall rules would need a table for each.
func dependsOnOfNew(e *model.Estate) map[model.Address][]model.Address {
	dependsOn := orderOf(e).dependsOn
	for from, named := range dependsOn {
		dependsOn[from] = slices.DeleteFunc(named, func(to model.Address) bool { return to.Type == from.Type })
	}
	return dependsOn
}

// depths counts the steps from each resource down to one that needs no other.
func (p *placer) depths() map[model.Address]int {
	depth := map[model.Address]int{}
	var visit func(model.Address) int
	visit = func(addr model.Address) int {
		if _, seen := depth[addr]; !seen {
			depth[addr] = 0
			deepest := 0
			for _, to := range p.refs[addr] {
				deepest = max(deepest, visit(to)+1)
			}
			depth[addr] = deepest
		}
		return depth[addr]
	}
	for _, r := range p.estate.Resources {
		visit(r.Address)
	}
	return depth
}

func (p *placer) run() map[model.Address]model.Address {
	p.noteTables()
	p.noteEdges()
	depth := p.depths()
	moves := map[model.Address]model.Address{}
	parentsFirst := slices.SortedFunc(slices.Values(p.estate.Resources), func(a, b *model.Resource) int {
		return cmp.Or(cmp.Compare(depth[a.Address], depth[b.Address]), a.Address.Compare(b.Address))
	})
	for _, r := range parentsFirst {
		block := p.choose(r)
		p.blockOf[r.Address] = block
		for _, to := range p.refs[r.Address] {
			if target, ok := p.blockOf[to]; ok {
				p.graph.add(edge{block, target})
			}
		}
		placed := block
		placed.Key = r.Address.Label()
		if !p.fixed[r.Address.Block()] && placed != r.Address {
			moves[r.Address] = placed
		}
	}
	return moves
}

// noteTables finds the tables that exist. Each has the settings that most of its resources need.
func (p *placer) noteTables() {
	votes := map[model.Address]map[tableSettings]int{}
	for _, r := range p.estate.Resources {
		block := r.Address.Block()
		if p.fixed[block] || r.Address.Key != nil {
			p.blockOf[r.Address] = block
		}
		if !p.fixed[block] && r.Address.Key != nil {
			if votes[block] == nil {
				votes[block] = map[tableSettings]int{}
				p.tables[block.Type] = append(p.tables[block.Type], block)
			}
			needs := p.settingsFor(r)
			votes[block][needs]++
			if votes[block][needs] > votes[block][p.settings[block]] {
				p.settings[block] = needs
			}
		}
	}
}

// noteEdges finds the references between the blocks that exist. Where those form
// a cycle, it leaves out the edge that the fewest resources need.
func (p *placer) noteEdges() {
	weight := map[edge]int{}
	for from, block := range p.blockOf {
		for _, to := range p.refs[from] {
			if target, ok := p.blockOf[to]; ok {
				e := edge{block, target}
				weight[e]++
				if p.old[e] || p.fixed[block] {
					// This outweighs any number of new references.
					weight[e] += len(p.blockOf)
				}
			}
		}
	}
	heaviestFirst := slices.SortedFunc(maps.Keys(weight), func(a, b edge) int {
		return cmp.Or(cmp.Compare(weight[b], weight[a]), a.from.Compare(b.from), a.to.Compare(b.to))
	})
	for _, e := range heaviestFirst {
		if p.graph.allows(e) {
			p.graph.add(e)
		}
	}
}

// settingsFor leaves out the entries of ignore_changes that do no harm to the other
// resources of a table: those for secrets or for creation, and those that the user wrote.
func (p *placer) settingsFor(r *model.Resource) tableSettings {
	needs := tableSettings{region: r.Region, preventDestroy: r.Guards.PreventDestroy}
	for _, entry := range ignoresOf([]*model.Resource{r}) {
		if !entry.IsUsers() && !entry.IsForCreation() && !hasIgnore(p.secretIgnores[r.Address.Type], entry.Path) {
			needs.ignores += entry.Path.String() + "\n"
		}
	}
	return needs
}

// choose returns a resource's present block if that still fits, or else another table that does, or else a new one.
func (p *placer) choose(r *model.Resource) model.Address {
	needs := p.settingsFor(r)
	fits := func(block model.Address) bool {
		return p.settings[block] == needs && !slices.ContainsFunc(p.refs[r.Address], func(to model.Address) bool {
			target, ok := p.blockOf[to]
			return ok && !p.graph.allows(edge{block, target})
		})
	}
	if block, ok := p.blockOf[r.Address]; ok && (p.fixed[block] || fits(block)) {
		return block
	}
	for _, block := range p.tables[r.Address.Type] {
		// A cycle through a resource that refers to r would force that one out of its table.
		evicts := slices.ContainsFunc(p.referrers[r.Address], func(from model.Address) bool {
			source, ok := p.blockOf[from]
			return ok && source != block && !p.graph.allows(edge{source, block})
		})
		if fits(block) && !evicts {
			return block
		}
	}
	base := cmp.Or(Alias(p.estate, r.Region), firstTable)
	block := model.Address{Type: r.Address.Type}
	block.Name = uniqueName(base, func(name string) bool {
		block.Name = name
		region, exists := p.regions[block]
		return p.fixed[block] || slices.Contains(p.tables[block.Type], block) || exists && region != r.Region
	})
	p.tables[block.Type] = append(p.tables[block.Type], block)
	p.settings[block] = needs
	return block
}

// graph holds, for each block, the blocks that it refers to.
type graph map[model.Address]map[model.Address]bool

func (g graph) add(e edge) {
	if g[e.from] == nil {
		g[e.from] = map[model.Address]bool{}
	}
	g[e.from][e.to] = true
}

// allows reports whether the edge makes no new cycle.
func (g graph) allows(e edge) bool {
	return g[e.from][e.to] || !g.reaches(e.to, e.from, map[model.Address]bool{})
}

func (g graph) reaches(from, goal model.Address, seen map[model.Address]bool) bool {
	if from == goal {
		return true
	}
	seen[from] = true
	for next := range g[from] {
		if !seen[next] && g.reaches(next, goal, seen) {
			return true
		}
	}
	return false
}

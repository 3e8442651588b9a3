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

// site is what the resources of one table must share.
type site struct {
	region, ignores string
	// irreplaceable is the reason for prevent_destroy.
	irreplaceable string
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

	// harmless holds, by type, the ignored paths at which there are only secrets.
	harmless map[string][]model.Ignore

	refs, referrers map[model.Address][]model.Address
	sites           map[model.Address]site
	tables          map[string][]model.Address // by type, in the order to try them
	home            map[model.Address]model.Address
	graph           graph
}

func newPlacer(e *model.Estate) *placer {
	p := &placer{
		estate: e, fixed: map[model.Address]bool{}, old: map[edge]bool{}, regions: map[model.Address]string{},
		refs: map[model.Address][]model.Address{}, referrers: map[model.Address][]model.Address{},
		harmless: map[string][]model.Ignore{}, sites: map[model.Address]site{}, tables: map[string][]model.Address{},
		home: map[model.Address]model.Address{}, graph: graph{},
	}
	waits := waitsOfNew(e)
	for _, r := range e.Resources {
		p.refs[r.Address] = append(r.References(), waits[r.Address]...)
		for _, to := range p.refs[r.Address] {
			p.referrers[to] = append(p.referrers[to], r.Address)
		}
		for _, entry := range r.Ignore {
			if model.IsSecret(entry.Path.Get(r.Config)) && !hasIgnore(p.harmless[r.Address.Type], entry.Path) {
				p.harmless[r.Address.Type] = append(p.harmless[r.Address.Type], entry)
			}
		}
	}
	for _, r := range e.Resources {
		p.harmless[r.Address.Type] = slices.DeleteFunc(p.harmless[r.Address.Type], func(entry model.Ignore) bool {
			v := entry.Path.Get(r.Config)
			return v != nil && !model.IsSecret(v)
		})
	}
	return p
}

// waitsOfNew returns what each resource without a table names in text. Its own type
// is left out, since a chain of firewall rules would need a table for each.
func waitsOfNew(e *model.Estate) map[model.Address][]model.Address {
	waits := orderOf(e).waits
	for from, named := range waits {
		waits[from] = slices.DeleteFunc(named, func(to model.Address) bool { return to.Type == from.Type })
	}
	return waits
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
	p.survey()
	depth := p.depths()
	moves := map[model.Address]model.Address{}
	for _, r := range slices.SortedFunc(slices.Values(p.estate.Resources), func(a, b *model.Resource) int {
		return cmp.Or(cmp.Compare(depth[a.Address], depth[b.Address]), a.Address.Compare(b.Address))
	}) {
		block := p.choose(r)
		p.home[r.Address] = block
		for _, to := range p.refs[r.Address] {
			if target, ok := p.home[to]; ok {
				p.graph.add(edge{block, target})
			}
		}
		if block.Key = r.Address.Label(); !p.fixed[r.Address.Block()] && block != r.Address {
			moves[r.Address] = block
		}
	}
	return moves
}

// survey notes the tables that exist and the edges between them. Where those
// form a cycle, it leaves out the edge that the fewest resources need.
func (p *placer) survey() {
	votes := map[model.Address]map[site]int{}
	for _, r := range p.estate.Resources {
		block := r.Address.Block()
		if p.fixed[block] || r.Address.Key != nil {
			p.home[r.Address] = block
		}
		if !p.fixed[block] && r.Address.Key != nil {
			if votes[block] == nil {
				votes[block] = map[site]int{}
				p.tables[block.Type] = append(p.tables[block.Type], block)
			}
			at := p.siteOf(r)
			if votes[block][at]++; votes[block][at] > votes[block][p.sites[block]] {
				p.sites[block] = at
			}
		}
	}
	weight := map[edge]int{}
	for from, block := range p.home {
		for _, to := range p.refs[from] {
			if target, ok := p.home[to]; ok {
				e := edge{block, target}
				if weight[e]++; p.old[e] || p.fixed[block] {
					weight[e] += len(p.home)
				}
			}
		}
	}
	for _, e := range slices.SortedFunc(maps.Keys(weight), func(a, b edge) int {
		return cmp.Or(cmp.Compare(weight[b], weight[a]), a.from.Compare(b.from), a.to.Compare(b.to))
	}) {
		if p.graph.allows(e) {
			p.graph.add(e)
		}
	}
}

// siteOf leaves out the entries of ignore_changes that do no harm to the other
// resources of a table: those for secrets or for creation, and those that the user wrote.
func (p *placer) siteOf(r *model.Resource) site {
	at := site{region: r.Region, irreplaceable: r.Guards.PreventDestroy}
	for _, entry := range ignoresOf([]*model.Resource{r}) {
		if entry.Reason != "" && !entry.IsForCreation() && !hasIgnore(p.harmless[r.Address.Type], entry.Path) {
			at.ignores += entry.Path.String() + "\n"
		}
	}
	return at
}

func (p *placer) choose(r *model.Resource) model.Address {
	at := p.siteOf(r)
	fits := func(block model.Address) bool {
		return p.sites[block] == at && !slices.ContainsFunc(p.refs[r.Address], func(to model.Address) bool {
			target, ok := p.home[to]
			return ok && !p.graph.allows(edge{block, target})
		})
	}
	if block, ok := p.home[r.Address]; ok && (p.fixed[block] || fits(block)) {
		return block
	}
	for _, block := range p.tables[r.Address.Type] {
		evicts := slices.ContainsFunc(p.referrers[r.Address], func(from model.Address) bool {
			source, ok := p.home[from]
			return ok && source != block && !p.graph.allows(edge{source, block})
		})
		if fits(block) && !evicts {
			return block
		}
	}
	base := cmp.Or(Alias(p.estate, r.Region), firstTable)
	block := model.Address{Type: r.Address.Type}
	block.Name = unused(base, func(name string) bool {
		block.Name = name
		region, exists := p.regions[block]
		return p.fixed[block] || slices.Contains(p.tables[block.Type], block) || exists && region != r.Region
	})
	p.tables[block.Type] = append(p.tables[block.Type], block)
	p.sites[block] = at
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

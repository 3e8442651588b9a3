package resync

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

// Options are the user's choices.
type Options struct {
	// Prefer settles conflicts: Theirs is the cloud.
	Prefer      merge.Side
	KeepDeleted bool
	// Binds names the object for an address whose own is gone.
	Binds map[model.Address]string
	// NoImport leaves state as it is, and the new objects to import blocks.
	NoImport bool
	// OnlyHeldBack takes the objects that the lock file holds back, and no other change.
	OnlyHeldBack bool
}

// proposal is one way to bring the cloud's changes into the code. It edits
// nothing, so that it can be dropped for a safer one. Its addresses are those
// from before the code's new resources are placed, except in edited.
type proposal struct {
	*Run
	opts Options

	// found, evidence and doubts are about the members that wanted an object.
	found    map[model.Address]*export.Live
	evidence map[model.Address][]string
	doubts   map[model.Address]merge.Doubt
	// unreadable holds, by type, the names of the unmanaged objects that could not be read.
	unreadable map[string][]string
	// lives holds what was read for each address, the new ones too.
	lives map[model.Address]*export.Live

	base, cloud map[model.Address]*model.Resource
	merged      merge.MergedEstate
	moves       map[model.Address]model.Address
	edited      *hclgen.Edited

	secrets  secretFindings
	heldBack []*export.Live
}

func (r *Run) propose(opts Options, withheld map[model.Address]hazard) (*proposal, error) {
	p := &proposal{
		Run: r, opts: opts, found: map[model.Address]*export.Live{}, evidence: map[model.Address][]string{},
		doubts: map[model.Address]merge.Doubt{}, unreadable: map[string][]string{}, lives: map[model.Address]*export.Live{},
	}
	for _, o := range r.Unreadable() {
		p.unreadable[o.Type.Name] = append(p.unreadable[o.Type.Name], o.Name)
	}
	fresh, err := p.match(opts.Binds, withheld)
	if err != nil {
		return nil, err
	}
	cloud := p.assemble(p.holdBack(fresh))
	ours := p.followOldIDs()
	p.cloud = cloud.ByAddress()
	p.settleSecrets(ours)
	base := p.agreed(cloud, ours)
	p.base = base.ByAddress()

	p.merged = merge.MergeEstates(r.Schemas, base, cloud, ours, merge.Options{Prefer: opts.Prefer, Resolve: p.resolve})
	// The cloud's estate declares the availability domains even while nothing uses them.
	for name, v := range cloud.Variables {
		if _, merged := p.merged.Estate.Variables[name]; merged {
			continue
		}
		if own, declared := ours.Variables[name]; declared {
			p.merged.Estate.Variables[name] = own
		} else if len(cloud.Regions) > len(ours.Regions) {
			p.merged.Estate.Variables[name] = v
		}
	}
	p.moves = r.Code.Place(p.merged.Estate)
	p.edited, err = r.Code.Edit(renamed(p.merged.Estate, p.moves), p.moves)
	if err != nil {
		return nil, err
	}
	p.recordAgreedSecrets()
	return p, nil
}

func renamed(e *model.Estate, moves map[model.Address]model.Address) *model.Estate {
	if len(moves) == 0 {
		return e
	}
	return e.Renamed(moves)
}

// placed is the address that a resource has in the edited code.
func (p *proposal) placed(addr model.Address) model.Address { return cmp.Or(p.moves[addr], addr) }

// unplaced is the inverse of the moves.
func (p *proposal) unplaced() map[model.Address]model.Address {
	back := map[model.Address]model.Address{}
	for from, to := range p.moves {
		back[to] = from
	}
	return back
}

// lingers reports whether a member without an object stays as it was agreed.
func (p *proposal) lingers(m *member) bool {
	_, doubted := p.doubts[m.addr]
	return m.presence == unknown || doubted || m.presence == gone && m.code != nil && (p.opts.KeepDeleted || p.blind(m))
}

// blind reports whether a gone member's successor could be an object that was not read.
func (p *proposal) blind(m *member) bool {
	names := p.unreadable[m.addr.Type]
	if len(names) == 0 {
		return false
	}
	name := export.Describe(m.typ, p.Schemas(m.addr.Type), "", m.region, cmp.Or(m.base, m.code).Config).Name
	return slices.ContainsFunc(names, func(other string) bool { return strings.Contains(other, name) })
}

// assemble returns the estate as the cloud has it, as far as that is known.
func (p *proposal) assemble(fresh []*export.Live) *model.Estate {
	known := p.Lock.Cloud()
	known.Resources = nil
	// A variable that the user has changed no longer stands for its old value.
	edited := map[string]bool{}
	for name, v := range p.Code.Estate.Variables {
		if v.Value != "" {
			edited[name] = v.Value != known.Variables[name].Value
			known.Variables[name] = v
		}
	}
	lives := slices.Clone(fresh)
	for _, m := range p.members {
		switch live := cmp.Or(p.found[m.addr], m.live); {
		case live != nil:
			r := *cmp.Or(m.base, m.code)
			r.ID = live.Object.ID
			known.Resources, lives = append(known.Resources, &r), append(lives, live)
		case m.base != nil && (m.presence == present || p.lingers(m)):
			known.Resources = append(known.Resources, m.base)
		}
	}
	taken := map[[2]string]bool{}
	for _, addr := range slices.Concat(
		slices.Collect(maps.Keys(p.Code.Estate.ByAddress())), slices.Collect(maps.Keys(p.Lock.Entries)), p.State.Addresses(),
	) {
		taken[[2]string{addr.Type, addr.Label()}] = true
	}
	cloud := export.Assemble(p.Catalog, p.inv, lives, export.Known{
		Estate: known, State: p.attributes, Edited: edited,
		Taken: func(resourceType, label string) bool { return taken[[2]string{resourceType, label}] },
	})
	for _, l := range lives {
		p.lives[l.Address] = l
	}
	return cloud
}

// resolve returns what a reference stands for in the cloud now.
func (p *proposal) resolve(ref model.Ref) any {
	m, live := p.byAddress[ref.To], p.lives[ref.To]
	switch {
	case live != nil && live.Object.Exposes[ref.Attr] != "":
		return live.Object.Exposes[ref.Attr]
	case live != nil:
		return valueOf(live.State, ref)
	case m != nil && m.object != nil && m.object.Exposes[ref.Attr] != "":
		return m.object.Exposes[ref.Attr]
	case m != nil && m.live != nil:
		return valueOf(m.live.State, ref)
	case m != nil && m.presence == gone && !p.lingers(m):
		return nil
	}
	return valueOf(p.attributes(ref.To), ref)
}

// followOldIDs returns the code's estate with a reference wherever the user
// wrote out the OCID of an object that has been recreated.
func (p *proposal) followOldIDs() *model.Estate {
	refs := map[string]model.Ref{}
	for addr := range p.found {
		if old := p.byAddress[addr].object; old != nil {
			refs[old.ID] = model.Ref{To: addr, Attr: "id"}
		}
	}
	ours := *p.Code.Estate
	if len(refs) == 0 {
		return &ours
	}
	ours.Resources = slices.Clone(ours.Resources)
	for i, r := range ours.Resources {
		m := p.byAddress[r.Address]
		if m == nil || m.base == nil {
			continue
		}
		// Only a reference that the base has too is sure to make no cycle.
		linked, followed := m.base.References(), *r
		followed.Config, _ = model.Map(r.Config, func(_ model.Path, leaf any) any {
			text, _ := leaf.(string)
			if ref, old := refs[text]; old && slices.Contains(linked, ref.To) {
				return ref
			}
			return leaf
		}).(model.Object)
		ours.Resources[i] = &followed
	}
	return &ours
}

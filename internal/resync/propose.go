package resync

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
)

// proposal is one way to bring the cloud's changes into the code. It edits
// nothing, so that it can be dropped for a safer one. Its addresses are those
// from before the code's new resources are placed, except in edited.
type proposal struct {
	*Index
	opts Options
	// source is the provider's full address.
	source string

	// found, evidence and doubts are about the resources that wanted an object.
	found    map[model.Address]*export.Live
	evidence map[model.Address][]string
	doubts   map[model.Address]bind.Doubt
	// lives holds what was read for each address, the new ones too.
	lives map[model.Address]*export.Live
	// leftOut are the findings about new objects that get no address.
	leftOut  []merge.Change
	heldBack []*export.Live
	secrets  secretFindings

	base, cloud map[model.Address]*model.Resource
	merged      merge.MergedEstate
	moves       map[model.Address]model.Address
	// set has the edits of the code, and edited is what they lead to.
	set    project.ChangeSet
	edited *hclgen.Edited
}

func (x *Index) propose(opts Options, source string, withheld map[model.Address]hazard) (*proposal, error) {
	p := &proposal{
		Index:    x,
		opts:     opts,
		source:   source,
		found:    map[model.Address]*export.Live{},
		evidence: map[model.Address][]string{},
		doubts:   map[model.Address]bind.Doubt{},
	}
	fresh, err := p.match(withheld)
	if err != nil {
		return nil, err
	}
	cloud := p.assemble(p.acceptNew(fresh))
	p.cloud = cloud.ByAddress()
	ours := p.followOldIDs()
	p.settleSecrets(ours)
	base, stored := p.currentBase(cloud, ours)
	base, ours = p.withoutStatuses(base, ours)
	p.keepRejectedCode(base, ours, stored)
	p.base = base.ByAddress()

	mergeOptions := merge.Options{Prefer: opts.Prefer, Resolve: p.resolve, Stored: stored}
	p.merged = merge.MergeEstates(x.Schemas, base, cloud, ours, mergeOptions)
	p.dropEmptiedLists()
	p.keepUnusedVariables(cloud, ours)
	p.moves = x.Code.Place(p.merged.Estate)

	p.set = x.NewChangeSet()
	p.set.Moves = p.moves
	p.set.EditCode(x.Code.Estate.Renamed(p.moves), p.merged.Estate.Renamed(p.moves))
	p.edited, err = x.EditCode(p.set)
	return p, err
}

// keepUnusedVariables is for the availability domains, which the cloud's estate declares even while nothing uses them.
func (p *proposal) keepUnusedVariables(cloud, ours *model.Estate) {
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

// keepsBase reports whether a resource keeps its base and its code although no object was found for it.
func (p *proposal) keepsBase(m *managedResource) bool {
	_, doubted := p.doubts[m.addr]
	return m.presence == unknown || doubted || m.presence == gone && m.code != nil && p.opts.KeepDeleted
}

// assemble returns the estate as the cloud has it, as far as that is known.
func (p *proposal) assemble(fresh []*export.Live) *model.Estate {
	known := p.Lock.Cloud()
	known.Resources = nil
	// A variable that the user has changed no longer stands for its old value.
	// One that a flag or TF_VAR_ sets cannot be given a new one.
	edited := map[string]bool{}
	for name, v := range p.Code.Estate.Variables {
		if v.Value != "" {
			edited[name] = v.Value != known.Variables[name].Value || p.Code.IsSetOutsideFiles(name)
			known.Variables[name] = v
		}
	}
	maps.Copy(edited, p.imagesStillWanted())
	for _, name := range p.rejectedInputs() {
		edited[name] = true
	}
	lives := slices.Clone(fresh)
	for _, m := range p.managed {
		switch live := cmp.Or(p.found[m.addr], m.live); {
		case live != nil:
			r := *cmp.Or(m.base, m.code)
			r.ID = live.Object.ID
			known.Resources = append(known.Resources, &r)
			lives = append(lives, live)
		case m.base != nil && (m.presence == present || p.keepsBase(m)):
			known.Resources = append(known.Resources, m.base)
		}
	}
	cloud, byAddress := export.Assemble(p.Catalog, p.inv, lives, export.Known{
		Estate: known, State: p.attributes, Edited: edited, Taken: p.labelTaken(), NameTemplate: known.NameTemplate,
	})
	p.lives = byAddress
	return cloud
}

// imagesStillWanted returns the variables of the images that a module, or a resource not yet created,
// uses. The next build of an image wants the same name, and would change what those are launched from.
func (p *proposal) imagesStillWanted() map[string]bool {
	names := p.Code.PassedOn()
	for _, r := range p.Code.Estate.Resources {
		if entry := p.Lock.Entries[r.Address]; entry != nil && entry.Cloud != nil {
			continue
		}
		model.Walk(r.Config, func(_ model.Path, leaf any) {
			if input, ok := leaf.(model.Input); ok {
				names[input.Name] = true
			}
		})
	}
	maps.DeleteFunc(names, func(name string, _ bool) bool { return p.Code.Estate.Variables[name].Kind != "image" })
	return names
}

// labelTaken frees the label of a resource that has left both code and state, so that its object gets it back.
func (x *Index) labelTaken() func(resourceType, label string) bool {
	taken := map[model.Address]bool{}
	for _, r := range x.Code.Estate.Resources {
		taken[model.Address{Type: r.Address.Type, Name: r.Address.Label()}] = true
	}
	for addr, entry := range x.Lock.Entries {
		if entry.Cloud == nil || x.byAddress[addr] != nil {
			taken[model.Address{Type: addr.Type, Name: addr.Label()}] = true
		}
	}
	return func(resourceType, label string) bool {
		return taken[model.Address{Type: resourceType, Name: label}] || x.Holders.LabelTaken(resourceType, label)
	}
}

// resolve returns what a reference stands for in the cloud now.
func (p *proposal) resolve(ref model.Ref) any {
	m := p.byAddress[ref.To]
	live := p.lives[ref.To]
	switch {
	case live != nil && live.Object.Exposes[ref.Attr] != "":
		return live.Object.Exposes[ref.Attr]
	case live != nil:
		return valueOf(live.State, ref)
	case m != nil && m.object != nil && m.object.Exposes[ref.Attr] != "":
		return m.object.Exposes[ref.Attr]
	case m != nil && m.live != nil:
		return valueOf(m.live.State, ref)
	case m != nil && m.presence == gone && !p.keepsBase(m):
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
		linked := m.base.References()
		followed := *r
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

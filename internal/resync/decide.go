package resync

import (
	"maps"
	"reflect"
	"slices"

	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Options are the user's choices, and what a trial plan has shown.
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
	// Unsafe says why some objects must not be bound.
	Unsafe map[catalog.Key]string
	// Verdicts are by the addresses that a decision without them has.
	Verdicts choose.Verdicts
	// CodeOnly writes no state, and leaves that to an apply or an import after the merge.
	CodeOnly bool
	// Written has the paths at which the code has been made to agree with the cloud already.
	Written map[model.Address][]model.Path
}

// Decision is what a sync would do, and what it has to say.
type Decision struct {
	Set project.ChangeSet
	// Other are the differences that belong to no one resource's values.
	Other []merge.Difference
	// NotCompared names the parts of the code that tfsync does not see into.
	NotCompared []string
	Warnings    []string
	// Unreadable are the objects that might be new, but could not be read.
	Unreadable []*catalog.Object
	// Binding has the object of each address that gets one, in state or by an import block.
	Binding map[model.Address]*catalog.Object
	// Withheld are the state entries that the code keeps from their addresses.
	Withheld []state.Entry
	// Agreed is the estate as the cloud has it. Estate holds every resource, the deleted and the planned too.
	Agreed, Estate *model.Estate
	// Refused has the paths of the changes that the code could not take. An empty one is a deletion.
	Refused map[model.Address][]model.Path
	// Needs says which findings depend on which.
	Needs choose.Needs
}

// Decide merges what was seen of the cloud into the folder.
func (x *Index) Decide(seen Seen, opts Options) (*Decision, error) {
	observed := x.with(seen)
	// A folder that is as export --no-import left it stays so.
	opts.NoImport = opts.NoImport || importer.IsBlocks(x.Files[project.ImportsFile]) && len(x.State.Addresses()) == 0
	if opts.OnlyHeldBack {
		observed.keepOnlyHeldBack()
	}
	if d := observed.inOtherRegion(); d != nil {
		return d, nil
	}
	// Until the code is merged, every checkout has older code than this.
	observed.Shared = x.Shared || opts.CodeOnly
	observed.giveLabels(x.Lock.Labels)
	if !opts.Verdicts.TakesAll() {
		return observed.decideChosen(opts, seen.ProviderSource)
	}
	_, d, err := observed.decideSafely(opts, seen.ProviderSource)
	return d, err
}

// decideSafely starts the merge again without each binding that turns out to be
// unsafe, since that changes what else can be taken.
func (x *Index) decideSafely(opts Options, source string) (*proposal, *Decision, error) {
	hazards := map[model.Address]hazard{}
	for {
		p, err := x.propose(opts, source, hazards)
		if err != nil {
			return nil, nil, err
		}
		found := p.hazards()
		matched := maps.Clone(found)
		maps.DeleteFunc(matched, func(addr model.Address, _ hazard) bool { return p.found[addr] == nil })
		if len(matched) == 0 {
			maps.Copy(hazards, found)
			return p, p.decide(hazards), nil
		}
		maps.Copy(hazards, matched)
	}
}

func (p *proposal) decide(hazards map[model.Address]hazard) *Decision {
	findings := p.findings(hazards)
	next := p.merged.Base.ByAddress()
	refused := p.noteRefusals(findings, next)
	maps.DeleteFunc(next, func(_ model.Address, r *model.Resource) bool { return r == nil })

	d := &Decision{
		Set:         p.set,
		Warnings:    slices.Concat(p.Code.Warnings, p.secretWarnings()),
		NotCompared: p.NotCompared(),
		Refused:     refused,
	}
	if len(p.edited.Files) == 0 {
		d.Set.Inputs = nil
	}
	p.editState(d, findings, next, hazards)
	p.editBase(&d.Set, findings, next)
	p.agreeOnSecrets(&d.Set)
	d.Set.CodeOnly = p.opts.CodeOnly
	d.Set.Lock.Labels = nil
	d.Set.Lock.HeldBack = p.heldBackIn(hazards)
	d.Set.Lock.Unmanaged = slices.AppendSeq(d.Set.Lock.Unmanaged, maps.Values(p.releasedObjects()))
	for _, finding := range p.list(findings) {
		change := d.Set.At(finding.Address)
		change.Findings = append(change.Findings, finding)
	}
	rows := p.editRows(&d.Set, p.edited.Code.Estate, p.opts.Prefer)
	d.Other = p.otherDifferences()
	d.Agreed = p.merged.Base.Renamed(p.moves)
	d.Estate = union(p.edited.Code.Estate, p.Lock.Cloud().Renamed(p.moves), rows, d.Agreed)
	d.Needs = choose.NeedsOf(d.Set.Findings(), p.Code.Estate.Renamed(p.moves), d.Agreed, catalog.IsLink)
	for _, o := range p.unmanaged {
		if o.Unread() {
			d.Unreadable = append(d.Unreadable, o.Object)
		}
	}
	return d
}

// editBase has the lock file record what is now agreed with the cloud.
func (p *proposal) editBase(set *project.ChangeSet, findings findingTable, next map[model.Address]*model.Resource) {
	agreed := *p.merged.Base
	agreed.Resources = slices.Collect(maps.Values(next))
	set.Lock.Remember(&agreed)

	before := p.Lock.Renamed(p.moves).Entries
	after := agreed.Renamed(p.moves).ByAddress()
	for addr := range next {
		to := p.placed(addr)
		entry := project.BaseOf(after[to])
		old := before[to]
		if old != nil && old.ID == entry.ID {
			entry.Fingerprint = old.Fingerprint
			entry.StateID = old.StateID
		}
		if l := p.lives[addr]; l != nil && l.Object.ID == entry.ID {
			entry.Fingerprint = l.Fingerprint
			entry.StateID = l.StateID()
			// What is in conflict is not in the base, so it must be read again next time.
			if findings[addr][merge.Conflict] != nil || len(p.rejected[addr].irreversible) > 0 {
				entry.Fingerprint = project.Disputed
			}
		}
		if !sameBase(old, entry) {
			set.At(to).Base = project.To(entry)
		}
	}
	for addr, old := range before {
		if after[addr] == nil && (old.Cloud != nil || old.ID != "" || old.Exposed) {
			set.At(addr).Base = project.To[project.Entry](nil)
		}
	}
}

func sameBase(old, entry *project.Entry) bool {
	if old == nil {
		return false
	}
	base := *old
	base.Workbook = nil
	base.NoRow = false
	return reflect.DeepEqual(&base, entry)
}

// releasedObjects leaves out the released resources that never had an object.
func (x *Index) releasedObjects() map[model.Address]project.Unmanaged {
	objects := maps.Clone(x.released)
	maps.DeleteFunc(objects, func(_ model.Address, u project.Unmanaged) bool { return u.ID == "" })
	return objects
}

// union takes each resource and variable from the first estate that has it.
func union(estates ...*model.Estate) *model.Estate {
	all := &model.Estate{Variables: map[string]model.Variable{}}
	resources := map[model.Address]*model.Resource{}
	for _, e := range slices.Backward(estates) {
		maps.Copy(resources, e.ByAddress())
		maps.Copy(all.Variables, e.Variables)
	}
	all.Resources = slices.Collect(maps.Values(resources))
	all.Sort()
	return all
}

// Package bind decides which live object an address holds. It has the one index of
// who holds what, the matcher, the builder of state entries, and the judge of a
// trial plan. Run joins them for any Terraform folder, whose code stays as it is.
package bind

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/plan"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Task says what to bind.
type Task struct {
	Contents *project.Contents
	// Start holds the changes that are made in any case.
	Start   project.ChangeSet
	Holders *Holders
	Locator *Locator
	// Source is the full address of the installed provider.
	Source string
	// Requests are bindings whose IDs are known.
	Requests []Request
	// CheckState looks for stale entries before the first plan. Otherwise that
	// waits until a plan shows one.
	CheckState bool
	// MatchCreates looks for whatever the plan would create. Without it, only
	// addresses whose entry or requested object is gone are matched.
	MatchCreates bool
	AllowReplace bool
}

// Planner plans a folder as a change set would leave it.
type Planner interface {
	Try(context.Context, project.ChangeSet) (Trial, error)
}

// Binding puts a live object at an address.
type Binding struct {
	Address model.Address
	Live    *export.Live
	// OldID is the id of the stale entry that it replaces.
	OldID string

	entry state.Entry
	// optional means that it is dropped without a finding if the code has no such address.
	optional bool
}

// Result is what was decided.
type Result struct {
	Set project.ChangeSet
	// Bindings are in an order in which they could be made one by one.
	Bindings []Binding
	// Trial is the plan under just these bindings.
	Trial Trial
	// Evidence is the first trial that showed why a binding is withheld, or nil.
	Evidence *Trial
	// Creates are the resources that the plan still creates, and that no finding is about.
	Creates []Create
	// MayCreateDuplicate says that one of them was to be looked for, and could not be.
	MayCreateDuplicate bool
	// Held counts the requests that the state met already.
	Held int
}

// binder gathers what a run finds out, from one plan to the next.
type binder struct {
	task     Task
	observer *live.Observer
	// objects are what the state claims to hold.
	objects map[model.Address]*catalog.Object
	// taken are the objects that this run has bound, even if it withheld them later.
	taken    map[catalog.Key]Holder
	bindings []Binding
	// findings has the last word on each address. Only Deleted may yet be matched.
	findings map[model.Address]merge.Change
	// lost are the requests whose objects are gone.
	lost         map[model.Address]Request
	checkedState bool
	result       Result
}

// Run works out the bindings, and takes back each under which Terraform would destroy the object.
func Run(ctx context.Context, observer *live.Observer, planner Planner, task Task) (*Result, error) {
	b := &binder{
		task:     task,
		observer: observer,
		objects:  map[model.Address]*catalog.Object{},
		taken:    map[catalog.Key]Holder{},
		findings: map[model.Address]merge.Change{},
		lost:     map[model.Address]Request{},
	}
	for _, addr := range task.Contents.State.Addresses() {
		if state.IsOCI(addr) {
			entry, _ := task.Contents.State.Get(addr)
			b.objects[addr] = task.Locator.Object(entry)
		}
	}
	if err := observer.CheckTenancy(slices.Collect(maps.Values(b.objects))); err != nil {
		return nil, err
	}
	if err := b.meetRequests(ctx); err != nil {
		return nil, err
	}
	if task.CheckState {
		if err := b.followStale(ctx); err != nil {
			return nil, err
		}
	}
	if err := b.settle(ctx, planner); err != nil {
		return nil, err
	}
	return b.finish(), nil
}

// settle plans until no more can be bound and nothing bound is in danger. It
// takes several rounds because a child can only be matched once the plan knows
// its parent's ID, and a parent's absence would make the child look replaced.
func (b *binder) settle(ctx context.Context, planner Planner) error {
	for {
		trial, err := planner.Try(ctx, b.changeSet())
		if err != nil {
			return err
		}
		b.result.Trial = trial
		before := len(b.bindings)
		if !b.checkedState && b.suggestsStaleEntries(trial) {
			if err := b.followStale(ctx); err != nil {
				return err
			}
		}
		if len(b.bindings) == before {
			if err := b.matchCreates(ctx, trial); err != nil {
				return err
			}
		}
		if len(b.bindings) == before {
			b.withholdUnsafe(trial)
		}
		if len(b.bindings) == before {
			return nil
		}
	}
}

func (b *binder) suggestsStaleEntries(trial Trial) bool {
	isInState := func(c create) bool { return b.objects[c.address] != nil }
	return trial.Failure != nil || slices.ContainsFunc(createsIn(trial.Plan), isInState)
}

func (b *binder) holders() *Holders { return b.task.Holders.with(b.taken) }

// bind takes a binding that has just its address, its object and whether it is optional. Any provider
// configuration will do for the entry, since Terraform plans with the one in the code; finish records that.
func (b *binder) bind(binding Binding, evidence ...string) {
	addr := binding.Address
	l := binding.Live
	contents := b.task.Contents
	old, held := contents.State.Get(addr)
	provider := cmp.Or(contents.State.Provider(addr), state.ProviderConfig(b.task.Source, ""))
	slot := Slot{Address: addr, Old: old, Provider: provider}
	if contents.Code != nil && contents.Code.Resource(addr) != nil {
		slot.Code = contents.Code
		slot.Resource = contents.Code.Resource(addr)
	}
	binding.OldID = model.Text(old.Attributes, "id")
	binding.entry = Entry(l, slot)
	b.bindings = append(b.bindings, binding)
	b.taken[l.Object.Key()] = Holder{Holding: InState, Address: addr}

	finding := b.finding(merge.New, addr, l.Object.ID, "")
	finding.Standing = merge.Settled
	finding.Compartment = b.observer.Tenancy.Path(cmp.Or(model.Text(l.State, "compartment_id"), l.Object.Compartment))
	finding.Evidence = evidence
	if request, wasLost := b.lost[addr]; wasLost {
		finding.Kind = merge.Recreated
		finding.OldID = request.ID
	}
	if held {
		finding.Kind = merge.Recreated
		finding.OldID = b.objects[addr].ID
		finding.Attributes = differences(old, l)
	}
	b.findings[addr] = finding
}

func (b *binder) finding(kind merge.Kind, addr model.Address, id, note string) merge.Change {
	c := merge.Change{Kind: kind, Address: addr, Type: addr.Type, ID: id, Note: note}
	if o := b.objects[addr]; o != nil {
		c.Compartment = b.observer.Tenancy.Path(o.Compartment)
		c.ID = cmp.Or(id, o.ID)
	}
	return c
}

func (b *binder) report(kind merge.Kind, addr model.Address, id, note string) {
	b.findings[addr] = b.finding(kind, addr, id, note)
}

// withholdUnsafe takes back the bindings that a trial objects to.
func (b *binder) withholdUnsafe(trial Trial) {
	var bound []model.Address
	for _, binding := range b.bindings {
		bound = append(bound, binding.Address)
	}
	objections := trial.Objections(bound)
	var kept []Binding
	for _, binding := range b.bindings {
		addr := binding.Address
		switch objection := objections[addr]; {
		case objection.Risk == 0, objection.Risk == Replaced && b.task.AllowReplace:
			kept = append(kept, binding)
		case objection.Risk == NotInCode && binding.optional:
			delete(b.findings, addr)
		case objection.Risk == NotInCode:
			b.report(merge.Conflict, addr, binding.Live.Object.ID, objection.Why)
		case objection.Risk == NotFound:
			b.report(merge.Unknown, addr, binding.Live.Object.ID, objection.Why)
		default:
			b.withhold(addr, objection, trial)
		}
	}
	b.bindings = kept
}

func (b *binder) withhold(addr model.Address, objection Objection, trial Trial) {
	finding := b.findings[addr]
	finding.Standing = merge.Withheld
	finding.Note = fmt.Sprint("withheld: ", objection.Why)
	if finding.Kind == merge.New {
		finding.Kind = merge.Conflict
	}
	b.findings[addr] = finding
	if b.result.Evidence == nil && objection.Risk != NotReached {
		b.result.Evidence = &trial
	}
}

// changeSet returns the task's own changes with the bindings so far.
func (b *binder) changeSet() project.ChangeSet {
	set := b.task.Start.Clone()
	for addr := range b.lost {
		// An import block for an object that is gone fails every plan.
		set.At(addr).State.Action = project.Unbound
	}
	for _, binding := range b.bindings {
		change := set.At(binding.Address)
		change.State = project.StateEdit{Action: project.Bind, Entry: binding.entry}
		if lock := b.task.Contents.Lock; lock != nil {
			change.Base = rebound(lock.Entries[binding.Address], binding.Live)
		}
	}
	return set
}

// rebound has a tfsync folder remember a new ID. The values are left to the next sync.
func rebound(old *project.Entry, l *export.Live) project.Edit[project.Entry] {
	if old == nil || old.ID == l.Object.ID {
		return project.Edit[project.Entry]{}
	}
	entry := *old
	entry.ID = l.Object.ID
	entry.StateID = l.StateID()
	entry.Fingerprint = project.Rebound
	return project.To(&entry)
}

// finish gives each new entry the provider and dependencies that Terraform found in the code.
func (b *binder) finish() *Result {
	planned := b.result.Trial.Plan
	providers := b.task.Locator.providersIn(planned)
	dependencies := dependenciesIn(planned)
	changes := plan.ByAddress(planned)
	for i, binding := range b.bindings {
		entry := &b.bindings[i].entry
		if provider := providers[blockOf(binding.Address)]; provider != "" && binding.OldID == "" {
			entry.Provider = provider
		}
		if on := dependencies[binding.Address.String()]; len(on) > 0 {
			entry.Dependencies = on
		}
		if b.task.Contents.Code == nil {
			// Nothing else would later tell these differences from the user's own edits.
			*entry = entry.WithUnapplied(plan.Updated(changes[binding.Address]))
		}
	}
	b.result.Bindings = b.bindings
	b.result.Creates = b.unmatchedCreates(providers)
	wasNotSearched := func(c Create) bool { return c.Fate == NotSearched }
	b.result.MayCreateDuplicate = b.task.MatchCreates && slices.ContainsFunc(b.result.Creates, wasNotSearched)
	b.result.Set = b.changeSet()

	for addr, finding := range b.findings {
		// A gone object that the code no longer has either does no harm, unless it was asked for.
		request, asked := b.lost[addr]
		isCreated := plan.ActionOf(changes[addr]) == plan.Create
		harmless := b.result.Trial.Failure == nil && !isCreated && (!asked || request.Optional)
		if finding.Kind != merge.Deleted || !harmless {
			b.result.Set.At(addr).Findings = []merge.Change{finding}
		}
	}
	return &b.result
}

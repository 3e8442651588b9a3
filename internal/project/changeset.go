package project

import (
	"maps"
	"reflect"
	"slices"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// ChangeSet is all that a command would do to a folder. Deciding builds one,
// Prepare turns it into files and a state, and Commit writes those.
type ChangeSet struct {
	// Changes are by the address that a resource has afterwards.
	Changes map[model.Address]*Change
	// Moves are the addresses that the code must change to make room, from old to new.
	// Where Inputs is nil, there is at most one, which the user asked for.
	Moves map[model.Address]model.Address
	// Inputs holds the regions and variables that the code is to have, and no
	// resources. It is nil if the code stays as it is.
	Inputs *model.Estate
	// Lock is what the lock file is to say besides its entries. It is nil in a folder that is not tfsync's.
	Lock *Lock
	// Workbook says whether and how the workbook is written.
	Workbook WorkbookMode
	// Start is set for a folder that has no code yet.
	Start *Start
	// CodeOnly says that the edited state is for a trial plan alone, and is never pushed.
	CodeOnly bool
	// Files holds the new content of the user's own inputs, by name. Contents.Code must be read from these.
	Files map[string][]byte
	// Vacated are the addresses whose entries go before any other edit of state, since another may move into one.
	Vacated []model.Address
	// Outputs are the new values of outputs that follow from the state edits. They are only pushed with those.
	Outputs map[string]state.Output
}

// WorkbookMode is a way to write the workbook.
type WorkbookMode int

// The modes.
const (
	// KeepWorkbook leaves the file alone.
	KeepWorkbook WorkbookMode = iota
	// UpdateCells brings it up to date around the cells that the user has edited.
	UpdateCells
	// ReplaceCells writes every cell, since the user's edits are in the rows now.
	ReplaceCells
)

// Start is what the first write of a folder needs.
type Start struct {
	Code hclgen.Options
	// Script asks for import.sh.
	Script bool
	// Files are further ones, by name.
	Files map[string][]byte
	// HasCode says that the code is among Files, so that none is rendered.
	HasCode bool
}

// Change is all that happens to one resource. It needs no other change, but for
// those of the resources that its values refer to.
type Change struct {
	// Findings are what the user is told.
	Findings []merge.Change
	Code     Edit[model.Resource]
	// Base is the lock file's record of what was agreed with the cloud. Its Workbook and NoRow are not used.
	Base Edit[Entry]
	// Other is the same record for a resource in code that tfsync did not write: see Lock.Others.
	Other Edit[Entry]
	// AgreedRow is what the lock file records of the workbook, and ShownRow is that with the user's own edits.
	AgreedRow, ShownRow Edit[model.Resource]
	State               StateEdit
	// AgreedSecrets holds, by name, the values on which the secrets file and the cloud now agree.
	AgreedSecrets map[string]string
}

// AgreeOn notes the value on which the secrets file and the cloud now agree.
func (c *Change) AgreeOn(name, value string) {
	agreed := map[string]string{name: value}
	maps.Copy(agreed, c.AgreedSecrets)
	c.AgreedSecrets = agreed
}

// Edit is a new value for one side of a resource. The zero Edit leaves that side as it is.
type Edit[T any] struct {
	Made bool
	// To is nil to take the resource away.
	To *T
}

// To makes an edit.
func To[T any](value *T) Edit[T] { return Edit[T]{Made: true, To: value} }

// StateAction is what happens to a resource in state and in the import files.
type StateAction int

// The actions.
const (
	// Keep leaves the entry, or the import block, as it is.
	Keep StateAction = iota
	// Refresh stores the current values of the object that state holds.
	Refresh
	// Bind puts an object into state. Until the push, an import block stands in.
	Bind
	// Wait leaves the object to an import block, which needs a stale entry out of its way.
	Wait
	// Unbound has no object that could be imported. A stale entry stays.
	Unbound
	// Remove drops an entry that the code no longer has, or whose object is gone.
	Remove
	// Release drops an entry whose object the old code manages, and so must reach state before the code does.
	Release
	// Stage puts into state an object that gets no code, so that the next apply destroys it.
	Stage
)

// StateEdit is the part of a change that concerns state.
type StateEdit struct {
	Action StateAction
	// Held is the address of the entry that state has now. It is zero if there is none, or none to touch.
	Held model.Address
	// Entry is for Refresh, Bind and Stage.
	Entry state.Entry
	// Move takes the entry from Held to the resource's address.
	Move bool
}

// At returns the change at an address, which it adds if need be.
func (s *ChangeSet) At(addr model.Address) *Change {
	if s.Changes == nil {
		s.Changes = map[model.Address]*Change{}
	}
	if s.Changes[addr] == nil {
		s.Changes[addr] = &Change{}
	}
	return s.Changes[addr]
}

// Clone returns a copy whose changes can be edited.
func (s ChangeSet) Clone() ChangeSet {
	changes := make(map[model.Address]*Change, len(s.Changes))
	for addr, change := range s.Changes {
		changes[addr] = new(*change)
	}
	s.Changes = changes
	return s
}

// EditCode adds the edits that turn one version of the code into another.
func (s *ChangeSet) EditCode(before, after *model.Estate) {
	for addr, edit := range editsBetween(before, after) {
		s.At(addr).Code = edit
	}
	s.Inputs = &model.Estate{Regions: after.Regions, HomeRegion: after.HomeRegion, Variables: after.Variables}
}

// Rows are a workbook's resources as agreed with the lock file, and as it shows them. Either may be nil.
type Rows struct{ Agreed, Shown *model.Estate }

// EditRows adds the edits that turn one version of the workbook's rows into another.
func (s *ChangeSet) EditRows(before, after Rows, mode WorkbookMode) {
	for addr, edit := range editsBetween(before.Agreed, after.Agreed) {
		s.At(addr).AgreedRow = edit
	}
	for addr, edit := range editsBetween(before.Shown, after.Shown) {
		s.At(addr).ShownRow = edit
	}
	s.Lock.Remember(after.Agreed)
	s.Workbook = mode
}

func editsBetween(before, after *model.Estate) map[model.Address]Edit[model.Resource] {
	edits := map[model.Address]Edit[model.Resource]{}
	if after == nil {
		return edits
	}
	old := map[model.Address]*model.Resource{}
	if before != nil {
		old = before.ByAddress()
	}
	for _, r := range after.Resources {
		if !reflect.DeepEqual(old[r.Address], r) {
			edits[r.Address] = To(r)
		}
		delete(old, r.Address)
	}
	for addr := range old {
		edits[addr] = To[model.Resource](nil)
	}
	return edits
}

// edited returns an estate with one side's edits made.
func (s ChangeSet) edited(e *model.Estate, side func(*Change) Edit[model.Resource]) *model.Estate {
	resources := e.ByAddress()
	for addr, change := range s.Changes {
		if edit := side(change); edit.To != nil {
			resources[addr] = edit.To
		} else if edit.Made {
			delete(resources, addr)
		}
	}
	out := *e
	out.Resources = slices.Collect(maps.Values(resources))
	out.Sort()
	return &out
}

// Findings lists what the user is told, in address order.
func (s ChangeSet) Findings() []merge.Change {
	findings := []merge.Change{}
	for _, change := range s.Changes {
		findings = append(findings, change.Findings...)
	}
	merge.Sort(findings)
	return findings
}

// With returns, sorted, the addresses whose state edit is one of some actions.
func (s ChangeSet) With(actions ...StateAction) []model.Address {
	addresses := []model.Address{}
	for addr, change := range s.Changes {
		if slices.Contains(actions, change.State.Action) {
			addresses = append(addresses, addr)
		}
	}
	slices.SortFunc(addresses, model.Address.Compare)
	return addresses
}

// EditedState returns a copy of a state with the state edits made.
func (s ChangeSet) EditedState(before *state.State) (*state.State, error) {
	after := before.Clone()
	for _, addr := range s.Vacated {
		after.Remove(addr)
	}
	for _, addr := range model.SortedAddresses(s.Changes) {
		edit := s.Changes[addr].State
		switch edit.Action {
		case Refresh, Bind, Stage:
			if err := after.Put(edit.Entry); err != nil {
				return nil, err
			}
		case Wait, Remove, Release:
			after.Remove(edit.Held)
		}
		if edit.Move && after.Has(edit.Held) {
			if err := after.Move(edit.Held, addr); err != nil {
				return nil, err
			}
		}
	}
	if len(s.Outputs) == 0 {
		return after, nil
	}
	return after, after.SetOutputs(s.Outputs)
}

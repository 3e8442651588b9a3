package bind

import (
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Slot is the place in state that a live object goes to.
type Slot struct {
	Address model.Address
	// Provider is the provider configuration, as state names it.
	Provider string
	// Old is the entry that is there now, or zero.
	Old state.Entry
	// Resource is the code at that address. It is nil for code that tfsync does not evaluate.
	Resource *model.Resource
	// Code is the folder that holds Resource. It is nil for code that was just derived from the object.
	Code *hclgen.Code
	// Base is what the lock file has for the resource, or nil.
	Base *model.Resource
	// Carried are the paths whose old values stay.
	Carried []model.Path
	// Resolve may be nil.
	Resolve merge.Resolver
}

// Entry builds the state entry of a live object. No other code does.
func Entry(l *export.Live, slot Slot) state.Entry {
	entry := state.Entry{
		Address:       slot.Address,
		Provider:      slot.Provider,
		SchemaVersion: l.Schema.Version,
		Attributes:    l.StateFor(slot.Resource),
		Private:       l.Private,
		Dependencies:  slot.Old.Dependencies,
	}
	if slot.Resource != nil {
		entry.Dependencies = state.DependenciesOf(slot.Resource)
	}
	for _, at := range slot.Carried {
		entry.Attributes = at.Set(entry.Attributes, at.Get(slot.Old.Attributes))
	}
	entry.Tainted = slot.Old.Tainted && slot.Old.Attributes["id"] == l.State["id"]
	entry.Sensitive = slot.marks(l, entry.Attributes)
	return entry
}

// marks returns the paths that an entry marks as sensitive. They follow the code,
// and not all that the schema marks: Terraform plans an update where the state's
// marks differ from its own, and in 1.5 its own are only the code's.
func (s Slot) marks(l *export.Live, attributes model.Object) (marks []model.Path) {
	add := func(at model.Path) {
		if !slices.ContainsFunc(marks, at.HasPrefix) {
			marks = append(marks, at)
		}
	}
	for _, at := range secret.Marks(l.Schema, l.Config) {
		if s.marksSecret(l.Schema, at, attributes) {
			add(at)
		}
	}
	if s.Code != nil {
		for _, at := range s.Code.Marked(s.Resource.Address) {
			at = secret.Addressable(l.Schema, at)
			if !model.IsEmpty(at.Get(attributes)) {
				add(at)
			}
		}
	}
	for _, at := range s.Old.Sensitive {
		// Any mark that is not tfsync's comes from an expression of the user's.
		wasSecret := s.Code != nil && s.Base != nil && secret.IgnoredAt(s.Base, at)
		lapsed := wasSecret && !s.Code.Marks(s.Resource.Address, at)
		if at.Get(attributes) != nil && !lapsed {
			add(at)
		}
	}
	return marks
}

// marksSecret reports whether state is to mark one of the object's secrets.
func (s Slot) marksSecret(block *schema.Block, at model.Path, attributes model.Object) bool {
	switch {
	case s.Resource == nil:
		return block.At(at).Sensitive
	case s.Code == nil || s.Code.Marks(s.Resource.Address, at):
		return true
	}
	// The next apply may put a literal in the secret's place. Without a mark, its plan would print the secret.
	written := merge.Text(at.Get(s.Resource.Config), s.Resolve)
	if own, isOwn := s.Code.OwnSecret(s.Resource.Address, at); isOwn {
		written = own.Value
	}
	return written != "" && written != at.Get(attributes)
}

package merge

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// Stored is what state holds for a resource, as a configuration.
type Stored struct {
	Config model.Object
	// Disputed says that a conflict was reported before, which a refresh does not settle.
	Disputed bool
}

// storedEdits are the edits by which state differs from the base. The zero value has none.
type storedEdits struct {
	root     *schema.Field
	comparer comparer
	keys     map[editKey]bool
	disputed bool
}

// editKey leaves out indexes, since state and cloud may order a set differently.
type editKey struct{ pattern, before, after string }

func (c comparer) editsIn(root *schema.Field, base model.Object, stored Stored) storedEdits {
	s := storedEdits{root: root, comparer: c, keys: map[editKey]bool{}, disputed: stored.Disputed}
	for _, edit := range c.diff(root, nil, base, stored.Config) {
		s.keys[s.keyOf(edit)] = true
	}
	return s
}

func (s storedEdits) keyOf(edit Attribute) editKey {
	f := s.root
	for _, step := range edit.Path {
		f = f.Step(step)
	}
	// An element that joins or leaves a set has the set's path.
	if f.Is(schema.Set) {
		f = f.Elem
	}
	return editKey{edit.Path.Pattern(), f.Key(s.comparer.resolved(edit.Old)), f.Key(s.comparer.resolved(edit.New))}
}

func (s storedEdits) has(edit Attribute) bool { return len(s.keys) > 0 && s.keys[s.keyOf(edit)] }

func (s storedEdits) hasAll(edits []Attribute) bool {
	return !slices.ContainsFunc(edits, func(edit Attribute) bool { return !s.has(edit) })
}

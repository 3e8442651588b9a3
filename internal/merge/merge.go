package merge

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// Side is one of the two that are merged. Theirs is where edits come from (the
// tenancy for sync, the workbook for generate), and ours is what takes them.
type Side int

// The sides.
const (
	Neither Side = iota
	Theirs
	Ours
)

// Options steer a merge.
type Options struct {
	// Prefer settles conflicts. With Neither, ours stays and they are reported.
	Prefer Side
	// Resolve may be nil.
	Resolve Resolver
	// Literal says that ours is not code: what it omits it has removed, and it
	// ignores nothing.
	Literal bool
	// Stored holds what state has for a resource, where that may be the trace of
	// an apply that the base has not seen.
	Stored map[model.Address]Stored
}

// Merged is the outcome for one resource.
type Merged struct {
	// Resource is ours with their edits.
	Resource *model.Resource
	// Base is the base for the next merge: theirs, except that a value in
	// conflict stays as it was, so that the conflict is found again.
	Base *model.Resource
	// Taken are their edits that ours lacked, and Pending are ours that they lack.
	Taken, Pending, Conflicts []Attribute
}

// Merge brings into ours what theirs changed since base: maps by key, sets by
// element, lists by position. What the user ignores stays as it is. An expression
// of unknown value is never overwritten unless Prefer says so. Base is nil
// where the two have no common past.
func Merge(block *schema.Block, base, theirs, ours *model.Resource, opts Options) Merged {
	if base == nil {
		base = &model.Resource{}
	}
	kept, added := mergeIgnores(base.Ignore, theirs.Ignore, ours.Ignore)
	m := newMerger(opts, hidingDrift(kept))
	if stored, ok := opts.Stored[ours.Address]; ok {
		m.stored = m.exact.editsIn(fieldOf(block), base.Config, stored)
	}
	config, agreed := m.value(fieldOf(block), nil, base.Config, theirs.Config, ours.Config)

	resource := *ours
	next := *theirs
	resource.ID = cmp.Or(theirs.ID, ours.ID)
	resource.Ignore = slices.Concat(kept, added)
	resource.Guards = ours.Guards.Gained(base.Guards, theirs.Guards)
	resource.Config, _ = config.(model.Object)
	next.Config, _ = agreed.(model.Object)
	// Where tfsync ignores what the other side does not report, ours cannot differ from it.
	pending := slices.DeleteFunc(m.pending, func(a Attribute) bool {
		return !opts.Literal && slices.ContainsFunc(kept, func(entry model.Ignore) bool {
			unreported := !secret.IsReason(entry) || model.IsSecret(a.New)
			return unreported && a.Path.HasPrefix(entry.Path) && model.IsEmpty(entry.Path.Get(theirs.Config))
		})
	})
	mask := func(attrs []Attribute) []Attribute {
		return masked(block, attrs, base.Config, theirs.Config, ours.Config)
	}
	taken := slices.DeleteFunc(m.taken, func(a Attribute) bool { return onlyAffectsCreation(theirs, added, a) })
	return Merged{&resource, &next, mask(taken), mask(pending), mask(m.conflicts)}
}

// onlyAffectsCreation reports whether an edit changes only how the code would create the
// object. The code takes it, and it is no difference from what exists.
func onlyAffectsCreation(theirs *model.Resource, added []model.Ignore, a Attribute) bool {
	forCreation := func(entry model.Ignore) bool { return entry.IsForCreation() && a.Path.HasPrefix(entry.Path) }
	givenUp := func(entry model.Ignore) bool { return entry.IsSetByOthers() && a.Path.HasPrefix(entry.Path) }
	return slices.ContainsFunc(theirs.Ignore, forCreation) || a.New == nil && slices.ContainsFunc(added, givenUp)
}

// hidingDrift returns the entries of ignore_changes under which a change is no
// difference. The others only keep the plan empty, and must hide no drift.
func hidingDrift(ignore []model.Ignore) []model.Ignore {
	return slices.DeleteFunc(slices.Clone(ignore), func(entry model.Ignore) bool {
		return !entry.IsUsers() && !entry.IsSetByOthers()
	})
}

// Applied returns base with those edits of ours that state holds too. They
// reached the tenancy, so a later change there does not conflict with them.
func Applied(block *schema.Block, base, state model.Object, ours *model.Resource, resolve Resolver) model.Object {
	m := newMerger(Options{Resolve: resolve}, nil)
	m.observe = true
	_, agreed := m.value(fieldOf(block), nil, base, state, ours.Config)
	config, _ := agreed.(model.Object)
	return config
}

// mergeIgnores returns the entries of ours that theirs has not dropped, and
// those that theirs has gained.
func mergeIgnores(base, theirs, ours []model.Ignore) (kept, added []model.Ignore) {
	has := func(list []model.Ignore, entry model.Ignore) bool {
		return slices.ContainsFunc(list, func(i model.Ignore) bool { return slices.Equal(i.Path, entry.Path) })
	}
	for _, entry := range ours {
		if !has(base, entry) || has(theirs, entry) {
			kept = append(kept, entry)
		}
	}
	for _, entry := range theirs {
		if !has(base, entry) && !(comparer{ignore: kept}).ignores(entry.Path) {
			added = append(added, entry)
		}
	}
	return kept, added
}

type merger struct {
	prefer Side
	// exact compares base with theirs, and local either of them with ours.
	exact, local comparer
	// observe is set by Applied. It takes nothing from theirs, so the base moves only where ours has moved with it.
	observe bool
	stored  storedEdits

	taken, pending, conflicts []Attribute
}

func newMerger(opts Options, ignore []model.Ignore) *merger {
	if opts.Literal {
		ignore = nil
	}
	return &merger{
		prefer: opts.Prefer,
		exact:  comparer{resolve: opts.Resolve, ignore: ignore},
		local:  comparer{resolve: opts.Resolve, ignore: ignore, code: !opts.Literal},
	}
}

// value returns what ours becomes, and what the base becomes.
func (m *merger) value(f *schema.Field, at model.Path, base, theirs, ours any) (merged, agreed any) {
	switch {
	case f.Equal(base, theirs) || m.exact.ignores(at):
		m.pending = append(m.pending, m.local.diff(f, at, theirs, ours)...)
		return ours, theirs
	case ours == nil && m.local.code && (model.IsEmpty(base) || omissible(f, base)):
		// Half a map would plan the removal of the rest, so all of theirs is written.
		edits := m.exact.diff(f, at, base, theirs)
		switch {
		case len(edits) == 0:
			return nil, theirs
		case f == nil || !f.Computed:
			// To leave such an argument out is to say that it is empty.
			return m.overrule(edits, Attribute{Path: at, Old: base, New: theirs}, asRemoval(f, theirs, ours))
		}
		return m.take(edits, Attribute{Path: at, Old: base, New: theirs}, asRemoval(f, theirs, ours))
	}
	if objects, ok := all[model.Object](base, theirs, ours); ok {
		merged, agreed = m.object(f, at, objects[0], objects[1], objects[2])
	} else if lists, ok := all[[]any](base, theirs, ours); ok && f.Is(schema.Set) {
		merged, agreed = m.set(f, at, lists[0], lists[1], lists[2])
	} else if ok {
		merged, agreed = m.list(f, at, lists[0], lists[1], lists[2])
	} else {
		merged, agreed = m.leaf(f, at, base, theirs, ours)
	}
	// The next merge finds theirs unchanged and takes it whole, so another form of it would not last.
	if f.Equal(agreed, theirs) {
		agreed = theirs
	}
	return asRemoval(f, merged, ours), agreed
}

// asRemoval gives an empty value the form that plans its removal: nothing at all,
// or {} or [] where the provider would take an omission to mean "leave it".
func asRemoval(f *schema.Field, v, ours any) any {
	switch {
	case f == nil || !f.Optional || !model.IsEmpty(v):
		return v
	case model.IsEmpty(ours):
		return ours
	case !f.Computed || f.IsBlock:
		return nil
	case f.Is(schema.Map):
		return model.Object{}
	case f.Elem != nil:
		return []any{}
	}
	return nil
}

func (m *merger) object(f *schema.Field, at model.Path, base, theirs, ours model.Object) (merged, agreed any) {
	out := model.Object{}
	next := model.Object{}
	for _, name := range names(base, theirs, ours) {
		merge := m.value
		if f.Is(schema.Map) && (base[name] == nil || theirs[name] == nil || ours[name] == nil) {
			merge = m.whole
		}
		v, b := merge(f.Step(name), at.With(name), base[name], theirs[name], ours[name])
		if v != nil {
			out[name] = v
		}
		if b != nil {
			next[name] = b
		}
	}
	return out, next
}

func (m *merger) leaf(f *schema.Field, at model.Path, base, theirs, ours any) (merged, agreed any) {
	edits := m.exact.diff(f, at, base, theirs)
	opaque := m.local.code && model.IsOpaque(ours)
	a := Attribute{Path: at, Old: base, New: theirs, Ours: ours}
	switch {
	case opaque && (len(edits) == 0 || m.observe):
		return ours, base
	case opaque:
		return m.conflict(a)
	case len(edits) == 0 && f.Equal(base, ours):
		// The value is the same, and theirs has found a better way to name it.
		return theirs, theirs
	case m.exact.same(f, at, theirs, ours):
		return ours, theirs
	case len(edits) == 0:
		m.pending = append(m.pending, m.local.diff(f, at, theirs, ours)...)
		return ours, theirs
	case m.exact.same(f, at, base, ours):
		return m.overrule(edits, a, theirs)
	}
	return m.bothChanged(edits, a)
}

// whole merges a map key or an element that some side lacks. Here nil means
// absent, which is not the same as empty.
func (m *merger) whole(f *schema.Field, at model.Path, base, theirs, ours any) (merged, agreed any) {
	same := func(c comparer, a, b any) bool { return (a == nil) == (b == nil) && c.same(f, at, a, b) }
	switch {
	case m.exact.ignores(at) || same(m.local, theirs, ours):
		return ours, theirs
	case same(m.exact, base, theirs):
		m.pending = append(m.pending, Attribute{Path: at, Old: theirs, New: ours})
		return ours, theirs
	}
	a := Attribute{Path: at, Old: base, New: theirs, Ours: ours}
	edits := []Attribute{{Path: at, Old: base, New: theirs}}
	if same(m.local, base, ours) {
		return m.overrule(edits, a, theirs)
	}
	if base != nil && theirs != nil {
		edits = m.exact.diff(f, at, base, theirs)
	}
	return m.bothChanged(edits, a)
}

// take accepts their edits of a value, which turn ours into merged.
func (m *merger) take(edits []Attribute, a Attribute, merged any) (any, any) {
	if m.observe {
		return a.Ours, a.Old
	}
	m.taken = append(m.taken, edits...)
	return merged, a.New
}

// overrule is take for a value that ours sets. If state has their edit, that came from a
// refresh, or from an apply of code which was then taken back. Only the user knows
// which, so it is a conflict.
func (m *merger) overrule(edits []Attribute, a Attribute, merged any) (any, any) {
	if m.prefer != Theirs && slices.ContainsFunc(edits, m.stored.has) {
		a.TakenBack = true
		return m.conflict(a)
	}
	return m.take(edits, a, merged)
}

// bothChanged settles a value that both sides edited. If state has their edits,
// ours was made on top of them, as in edit, apply and edit again.
func (m *merger) bothChanged(edits []Attribute, a Attribute) (merged, agreed any) {
	if len(edits) > 0 && !m.stored.disputed && m.stored.hasAll(edits) {
		return m.keepOurs(a)
	}
	return m.conflict(a)
}

func (m *merger) keepOurs(a Attribute) (merged, agreed any) {
	if !model.IsOpaque(a.Ours) {
		m.pending = append(m.pending, Attribute{Path: a.Path, Old: a.New, New: a.Ours})
	}
	return a.Ours, a.New
}

func (m *merger) conflict(a Attribute) (merged, agreed any) {
	switch m.prefer {
	case Theirs:
		m.taken = append(m.taken, Attribute{Path: a.Path, Old: a.Ours, New: a.New})
		return a.New, a.New
	case Ours:
		return m.keepOurs(a)
	}
	a.Conflict = true
	m.conflicts = append(m.conflicts, a)
	return a.Ours, a.Old
}

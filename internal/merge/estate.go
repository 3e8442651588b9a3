package merge

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// MergedEstate is the outcome of merging whole estates.
type MergedEstate struct {
	// Estate is ours with their edits, and Base the base for the next merge.
	Estate, Base *model.Estate
	// Changes are sorted. Changed, New and Deleted are their edits that were
	// taken; Pending are ours.
	Changes []Change
}

// Notes of the changes that concern a whole resource.
const (
	NoteAdded          = "added here, and not created yet"
	NoteRemoved        = "removed here, and not destroyed yet"
	noteEditedDeleted  = "edited here, but deleted on the other side"
	noteRemovedChanged = "removed here, but changed on the other side"
)

// MergeEstates merges resources by address. One that theirs lacks is deleted,
// so the caller gives theirs the base's copy of each that it knows nothing
// about. The result never refers to a resource that the merge left out, and
// drops the variables that it left unused.
func MergeEstates(schemas schema.Source, base, theirs, ours *model.Estate, opts Options) MergedEstate {
	e := estateMerger{
		schemas: schemas, opts: opts,
		base: base.ByAddress(), theirs: theirs.ByAddress(), ours: ours.ByAddress(),
		outcomes: map[model.Address]outcome{},
	}
	for _, side := range []*model.Estate{theirs, ours} {
		for _, r := range side.Resources {
			if _, done := e.outcomes[r.Address]; !done {
				e.outcomes[r.Address] = e.merge(r.Address)
			}
		}
	}
	e.avoidDanglingReferences()

	merged := *ours
	merged.Resources = nil
	next := *theirs
	next.Resources = nil
	merged.Regions = distinctText(slices.Concat(ours.Regions, theirs.Regions))
	merged.HomeRegion = cmp.Or(ours.HomeRegion, theirs.HomeRegion)
	out := MergedEstate{Estate: &merged, Base: &next}
	for _, addr := range model.SortedAddresses(e.outcomes) {
		o := e.outcomes[addr]
		if o.resource != nil {
			merged.Resources = append(merged.Resources, o.resource)
		}
		if o.base != nil {
			next.Resources = append(next.Resources, o.base)
		}
		out.Changes = append(out.Changes, o.changes...)
	}
	merged.Variables = variables(&merged, ours, theirs, base)
	next.Variables = variables(&next, theirs, base)
	takeValues(&merged, base, theirs)
	return out
}

// takeValues gives a variable their new value where ours is still the base's,
// as when what it names was recreated. Every user of the variable follows.
func takeValues(merged, base, theirs *model.Estate) {
	taken := map[string]string{}
	for name, v := range merged.Variables {
		their, declared := theirs.Variables[name]
		unedited := v.Value != "" && v.Value == base.Variables[name].Value
		if declared && unedited && their.Value != v.Value {
			merged.Variables[name] = their
			taken[name] = their.Value
		}
	}
	for i := 0; i < len(merged.Resources) && len(taken) > 0; i++ {
		r := *merged.Resources[i]
		r.Config, _ = model.MapParts(r.Config, func(_ model.Path, leaf any) any {
			if input, ok := leaf.(model.Input); ok && taken[input.Name] != "" {
				return model.Input{Name: input.Name, Value: taken[input.Name]}
			}
			return leaf
		}).(model.Object)
		merged.Resources[i] = &r
	}
}

type estateMerger struct {
	schemas            schema.Source
	opts               Options
	base, theirs, ours map[model.Address]*model.Resource
	outcomes           map[model.Address]outcome
}

// outcome is one resource after the merge, and in the next base. Either may be nil.
type outcome struct {
	resource, base *model.Resource
	changes        []Change
}

func (e *estateMerger) change(addr model.Address, kind Kind, note string, attrs []Attribute) []Change {
	c := Change{Kind: kind, Address: addr, Type: addr.Type, Note: note, Attributes: attrs}
	for _, r := range []*model.Resource{e.theirs[addr], e.base[addr], e.ours[addr]} {
		if r != nil {
			c.ID = cmp.Or(c.ID, r.ID)
		}
	}
	return []Change{c}
}

func (e *estateMerger) merge(addr model.Address) outcome {
	base := e.base[addr]
	theirs := e.theirs[addr]
	ours := e.ours[addr]
	switch {
	case theirs != nil && ours != nil:
		m := Merge(e.schemas(addr.Type), base, theirs, ours, e.opts)
		changes := slices.Concat(
			e.change(addr, Changed, "", m.Taken),
			e.change(addr, Pending, "", m.Pending),
			e.change(addr, Conflict, "", m.Conflicts),
		)
		changes = slices.DeleteFunc(changes, func(c Change) bool { return len(c.Attributes) == 0 })
		return outcome{m.Resource, m.Base, changes}
	case base == nil && ours == nil:
		return outcome{theirs, theirs, e.change(addr, New, "", nil)}
	case base == nil:
		return outcome{ours, nil, e.change(addr, Pending, NoteAdded, nil)}
	case theirs == nil:
		edits := Merge(e.schemas(addr.Type), base, base, ours, e.opts).Pending
		if len(edits) == 0 || e.opts.Prefer == Theirs {
			return outcome{nil, nil, e.change(addr, Deleted, "", nil)}
		}
		return e.undelete(addr, noteEditedDeleted, edits)
	}
	edits := Merge(e.schemas(addr.Type), base, theirs, base, e.opts).Taken
	switch {
	case len(edits) == 0 || e.opts.Prefer == Ours:
		return outcome{nil, theirs, e.change(addr, Pending, NoteRemoved, nil)}
	case e.opts.Prefer == Theirs:
		return outcome{theirs, theirs, e.change(addr, Changed, "put back", edits)}
	}
	return outcome{nil, base, e.change(addr, Conflict, noteRemovedChanged, edits)}
}

// undelete keeps a resource that theirs deleted.
func (e *estateMerger) undelete(addr model.Address, why string, edits []Attribute) outcome {
	if e.opts.Prefer == Ours {
		unbound := *e.ours[addr]
		unbound.ID = ""
		return outcome{&unbound, nil, e.change(addr, Pending, NoteAdded, nil)}
	}
	return outcome{e.ours[addr], e.base[addr], e.change(addr, Conflict, why, edits)}
}

// avoidDanglingReferences undoes the outcomes under which a reference would dangle.
func (e *estateMerger) avoidDanglingReferences() {
	for settled := false; !settled; {
		settled = true
		for _, addr := range model.SortedAddresses(e.outcomes) {
			r := e.outcomes[addr].resource
			if r == nil {
				continue
			}
			for _, to := range r.References() {
				if o, known := e.outcomes[to]; known && o.resource == nil && e.resolveDangling(addr, to) {
					settled = false
					break
				}
			}
		}
	}
}

// resolveDangling deals with a reference to a resource that the merge left out. It reports
// false if ours was broken that way already.
func (e *estateMerger) resolveDangling(from, to model.Address) bool {
	ours := e.ours[from]
	switch {
	case e.ours[to] != nil:
		e.outcomes[to] = e.undelete(to, "deleted on the other side, but "+from.String()+" still refers to it", nil)
	case ours != nil && slices.Contains(ours.References(), to):
		return false
	case e.opts.Prefer == Theirs:
		note := "put back, because " + from.String() + " refers to it"
		e.outcomes[to] = outcome{e.theirs[to], e.theirs[to], e.change(to, Changed, note, nil)}
	default:
		note := "on the other side it refers to " + to.String() + ", which is not here"
		e.outcomes[from] = outcome{ours, e.base[from], e.change(from, Conflict, note, nil)}
	}
	return true
}

// variables declares the inputs of an estate from the first source that has
// each. Those of the first source that none of its resources used are the
// user's own, and stay.
func variables(e *model.Estate, sources ...*model.Estate) map[string]model.Variable {
	used := inputs(e)
	wasUsed := inputs(sources[0])
	out := map[string]model.Variable{}
	for i, source := range slices.Backward(sources) {
		for name, v := range source.Variables {
			if used[name] || name == model.TenancyInput || i == 0 && !wasUsed[name] {
				out[name] = v
			}
		}
	}
	return out
}

func inputs(e *model.Estate) map[string]bool {
	used := map[string]bool{}
	for _, r := range e.Resources {
		model.Walk(r.Config, func(_ model.Path, leaf any) {
			if input, ok := leaf.(model.Input); ok {
				used[input.Name] = true
			}
		})
	}
	return used
}

func distinctText(list []string) (out []string) {
	for _, text := range list {
		if !slices.Contains(out, text) {
			out = append(out, text)
		}
	}
	return out
}

package audit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

// Actor says who made a change, or is nil. The events come newest first.
//
// An event that shows the change itself counts whatever its age, since a sync can
// skip a change. Any other counts only after the last sync: the log lags, and
// until it has caught up its newest event is someone else's.
func Actor(c merge.Change, s Subject, events []Event, lastSync time.Time) *merge.Actor {
	events = s.events(events)
	switch {
	case c.Kind == merge.New || c.Kind == merge.Recreated:
		return s.actorOf(creates, events, lastSync)
	case c.IsDeletion():
		return s.actorOf(deletes, events, lastSync)
	}
	attributes := c.Attributes
	if c.Risk != "" && slices.ContainsFunc(attributes, isRisky) {
		attributes = filter(attributes, isRisky)
	}
	var shown []Event
	for _, a := range attributes {
		if e, ok := eventThatMade(a, events); ok {
			shown = append(shown, e)
		}
	}
	if len(shown) > 0 {
		slices.SortStableFunc(shown, func(a, b Event) int { return b.Actor.When.Compare(a.Actor.When) })
		return joined(shown, " and ")
	}
	possible := filter(events, func(e Event) bool {
		// Adding a part, as a bucket's retention rule, can be an edit of the whole.
		isEdit := e.verb() == edits || !s.isChild() && !s.isItself(e)
		return isEdit && e.Actor.When.After(lastSync) && !leavesAlone(e, attributes)
	})
	return joined(preferring(edits, possible), " or ")
}

func isRisky(a merge.Attribute) bool { return a.Risky }

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !keep(v) })
}

// preferring returns the events with a verb, or all if there is none.
func preferring(want verb, events []Event) []Event {
	if exact := filter(events, func(e Event) bool { return e.verb() == want }); len(exact) > 0 {
		return exact
	}
	return events
}

// actorOf finds who created or deleted an object.
func (s Subject) actorOf(want verb, events []Event, lastSync time.Time) *merge.Actor {
	if !s.isChild() {
		i := slices.IndexFunc(events, func(e Event) bool { return e.verb() == want && s.isItself(e) })
		if i < 0 {
			return nil
		}
		return &events[i].Actor
	}
	// Some children come and go by an update or a patch.
	events = preferring(want, filter(events, func(e Event) bool { return e.verb() == want || e.verb() == edits }))
	// The log does not say which child a call added, but the child says when.
	const slack = 10 * time.Second
	atCreation := filter(events, func(e Event) bool {
		return want == creates && e.Actor.When.Sub(s.Created).Abs() < slack
	})
	if len(atCreation) > 0 {
		return joined(atCreation, " or ")
	}
	return joined(filter(events, func(e Event) bool { return e.Actor.When.After(lastSync) }), " or ")
}

// joined names everyone behind some events, with the time of the first.
func joined(events []Event, word string) *merge.Actor {
	if len(events) == 0 {
		return nil
	}
	var people, channels []string
	for _, e := range events {
		if !slices.Contains(people, e.Actor.Who) {
			people = append(people, e.Actor.Who)
		}
		if !slices.Contains(channels, e.Actor.How) {
			channels = append(channels, e.Actor.How)
		}
	}
	return &merge.Actor{Who: strings.Join(people, word), When: events[0].Actor.When, How: strings.Join(channels, word)}
}

// Creator reads the tags that OCI gives a new object, or is nil. They are those of the namespace Oracle-Tags.
func Creator(tags model.Object) *merge.Actor {
	who := model.Text(tags, "CreatedBy")
	if who == "" {
		return nil
	}
	when, _ := time.Parse(time.RFC3339, model.Text(tags, "CreatedOn"))
	return &merge.Actor{Who: who, When: when.UTC()}
}

// eventThatMade goes back through the events that report an attribute, to the one that gave it its new value.
func eventThatMade(a merge.Attribute, events []Event) (made Event, found bool) {
	for _, e := range events {
		current, reported := fieldOf(e.current, a.Path)
		if !reported {
			continue
		}
		if !isAfter(current, a) {
			break
		}
		previous, reported := fieldOf(e.previous, a.Path)
		if reported && !isAfter(previous, a) {
			return e, true
		}
		// With no previous value, only an older event can tell whether this one changed anything.
		made = e
		found = !reported && e.verb() != creates
	}
	return made, found
}

// leavesAlone reports whether an event shows that it changed none of some attributes.
func leavesAlone(e Event, attributes []merge.Attribute) bool {
	return len(attributes) > 0 && !slices.ContainsFunc(attributes, func(a merge.Attribute) bool {
		previous, reported := fieldOf(e.previous, a.Path)
		current, _ := fieldOf(e.current, a.Path)
		return !reported || !slices.Equal(leaves(previous), leaves(current))
	})
}

// fieldOf finds an attribute among the API's fields, where access_type is publicAccessType,
// and create_vnic_details.nsg_ids is the nsgIds of the VNIC.
func fieldOf(fields model.Object, at model.Path) (value any, found bool) {
	steps := strings.Split(strings.TrimPrefix(at.Pattern(), "create_vnic_details."), ".")
	name := strings.ReplaceAll(steps[0], "_", "")
	for _, prefix := range []string{"", "is", "public"} {
		for field, v := range fields {
			if strings.EqualFold(field, prefix+name) {
				return v, true
			}
		}
	}
	return nil, false
}

// isAfter reports whether a field's value is as a change leaves it. The API and the
// provider nest values differently, so it goes by the leaves.
func isAfter(value any, a merge.Attribute) bool {
	if a.New == nil {
		return len(leaves(a.Old)) > 0 && !holds(value, a.Old)
	}
	return holds(value, a.New)
}

// holds reports whether a value, or an element of it, has all the leaves of the wanted one.
func holds(value, wanted any) bool {
	if list, ok := value.([]any); ok && !isList(wanted) {
		return slices.ContainsFunc(list, func(element any) bool { return holds(element, wanted) })
	}
	has := leaves(value)
	needs := leaves(wanted)
	if _, nested := wanted.(model.Object); nested {
		// State spells out what the API omits.
		needs = filter(needs, func(leaf string) bool { return !slices.Contains([]string{"false", "0", "-1"}, leaf) })
	}
	return len(needs) > 0 && !slices.ContainsFunc(needs, func(leaf string) bool { return !slices.Contains(has, leaf) })
}

func isList(v any) bool {
	_, ok := v.([]any)
	return ok
}

// leaves returns, sorted, the literal values in a tree.
func leaves(v any) (texts []string) {
	model.Walk(v, func(_ model.Path, leaf any) {
		switch leaf := leaf.(type) {
		case string, bool, model.Number, float64:
			texts = append(texts, model.Sprint(leaf))
		case model.Input:
			texts = append(texts, leaf.Value)
		}
	})
	slices.SortFunc(texts, cmp.Compare)
	return filter(texts, func(text string) bool { return text != "" })
}

// Package risk says which changes in the cloud weaken a tenancy, and why. It does no I/O.
package risk

import (
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
)

// mostReasons keeps a new policy of fifty statements to a line that can be read.
const mostReasons = 5

// rule is one row of the table.
type rule struct {
	// types are resource types without "oci_", parted by spaces. Each may have a "*" in it.
	types string
	// arguments are dotted paths without indexes, parted by spaces. "" is the whole resource.
	arguments string
	when      check
	// reason has "%s" where what the check found belongs.
	reason string
}

// check returns what it found, or nil. A check that has nothing to add to the reason returns one "".
type check func(edit) []string

// edit is what happened to one argument of a resource.
type edit struct {
	// before and after hold the values that are set, with a list's elements one by one.
	before, after    []any
	created, deleted bool
	// resource is all of the resource's values afterwards.
	resource model.Object
	around   *Surroundings
}

// Mark returns a change with its Risk, and with the attributes marked that are to blame.
// Its Before and After may be configuration or state attributes.
func Mark(c merge.Change, around *Surroundings) merge.Change {
	c.Risk = reasonsFor(c, around)
	if c.Risk == "" || c.IsDeletion() {
		return c
	}
	c.Attributes = slices.Clone(c.Attributes)
	for i, a := range c.Attributes {
		c.Attributes[i].Risky = reasonsFor(alone(c, a), around) != ""
	}
	return c
}

// alone returns a change as it would be with just one of its attributes.
func alone(c merge.Change, a merge.Attribute) merge.Change {
	c.Attributes = []merge.Attribute{a}
	argument := a.Path[:min(1, len(a.Path))]
	list, isList := argument.Get(c.After).([]any)
	if _, whole := a.New.([]any); !isList || whole || len(a.Path) == 0 {
		return c
	}
	// Of a list of rules or statements, only the element that the attribute is about stays new.
	elements := slices.Clone(valuesAt(c.Before, argument.Pattern()))
	switch {
	case len(a.Path) == 1 && a.New != nil:
		elements = append(elements, a.New)
	case a.New == nil && len(a.Path) <= 2:
		elements = slices.DeleteFunc(elements, func(v any) bool { return reflect.DeepEqual(v, a.Old) })
	case len(list) > 1:
		elements = append(elements, a.Path[:2].Get(c.After))
	default:
		return c
	}
	c.After = argument.Set(c.After, elements)
	return c
}

func reasonsFor(c merge.Change, around *Surroundings) string {
	if !c.Kind.IsDrift() || c.After == nil && !c.IsDeletion() {
		return ""
	}
	var reasons []string
	for _, r := range rules() {
		if !r.isFor(c.Address.Type) {
			continue
		}
		for argument := range strings.SplitSeq(r.arguments, " ") {
			if !concerns(c, argument) {
				continue
			}
			for _, found := range r.when(editOf(c, argument, around)) {
				reason := strings.Replace(r.reason, "%s", found, 1)
				if !slices.Contains(reasons, reason) {
					reasons = append(reasons, reason)
				}
			}
		}
	}
	if more := len(reasons) - mostReasons; more > 1 {
		reasons = append(reasons[:mostReasons], "and "+strconv.Itoa(more)+" more")
	}
	return secret.Redact(strings.Join(reasons, "; "))
}

func (r rule) isFor(resourceType string) bool {
	return slices.ContainsFunc(strings.Fields(r.types), func(pattern string) bool {
		matches, _ := path.Match("oci_"+pattern, resourceType)
		return matches
	})
}

// concerns reports whether a change is about an argument. A resource's values can
// also differ where the code ignores them, or in what another of its changes reports.
func concerns(c merge.Change, argument string) bool {
	if argument == "" || c.Before == nil || c.IsDeletion() {
		return true
	}
	return slices.ContainsFunc(c.Attributes, func(a merge.Attribute) bool {
		changed := a.Path.Pattern()
		return strings.HasPrefix(changed+".", argument+".") || strings.HasPrefix(argument, changed+".")
	})
}

func editOf(c merge.Change, argument string, around *Surroundings) edit {
	e := edit{
		before:   valuesAt(c.Before, argument),
		created:  !c.IsDeletion() && c.Before == nil,
		deleted:  c.IsDeletion(),
		resource: c.After,
		around:   around,
	}
	if !e.deleted {
		e.after = valuesAt(c.After, argument)
	}
	return e
}

// valuesAt returns what is set at a dotted path, in every element of the lists on the way.
func valuesAt(v any, dotted string) (values []any) {
	if list, ok := v.([]any); ok {
		for _, element := range list {
			values = append(values, valuesAt(element, dotted)...)
		}
		return values
	}
	if model.IsEmpty(v) {
		return nil
	}
	if dotted == "" {
		return []any{v}
	}
	name, rest, _ := strings.Cut(dotted, ".")
	object, _ := v.(model.Object)
	return valuesAt(object[name], rest)
}

// text spells a value one way, whether it is a bool, a number, a string or symbolic.
func text(v any) string {
	if v == nil {
		return ""
	}
	return model.Sprint(merge.Plain(v))
}

func texts(values []any) []string {
	out := make([]string, len(values))
	for i, v := range values {
		out[i] = text(v)
	}
	return out
}

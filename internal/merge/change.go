// Package merge says what differs between two versions of a resource or an estate,
// and merges the edits that two sides have made since a common base. It does no I/O.
package merge

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tfsync/tfsync/internal/model"
)

// Kind says how a resource differs.
type Kind string

// The kinds of difference.
const (
	Recreated Kind = "recreated" // its object is gone, and another has taken its place
	Deleted   Kind = "deleted"   // its object is gone
	Changed   Kind = "changed"   // its object was edited
	New       Kind = "new"       // nothing manages the object yet
	Unknown   Kind = "unknown"   // its object could not be read
	Ambiguous Kind = "ambiguous" // more than one binding is possible
	Pending   Kind = "pending"   // a local edit is not applied yet
	Conflict  Kind = "conflict"  // two sides changed it differently
)

// Kinds lists every kind, in the order of reports.
func Kinds() []Kind {
	return []Kind{Recreated, Deleted, Changed, New, Unknown, Ambiguous, Pending, Conflict}
}

// IsDrift reports whether someone has done something in the cloud that the folder does not say yet.
func (k Kind) IsDrift() bool {
	return slices.Contains([]Kind{Recreated, Deleted, Changed, New, Conflict}, k)
}

// Change is one kind of difference in one resource. A resource can have
// several: one attribute changed in the cloud, and another pending.
type Change struct {
	Kind       Kind          `json:"kind"`
	Address    model.Address `json:"address"`
	Type       string        `json:"type"`
	ID         string        `json:"id"`
	OldID      string        `json:"old_id"`
	Attributes []Attribute   `json:"attributes"`

	// Compartment is the path of the compartment that holds the resource.
	Compartment string `json:"compartment,omitempty"`
	// Note says what the kind alone does not: the cause, or what to do next.
	Note string `json:"note,omitempty"`
	// Evidence is why the object with ID stands for the one with OldID.
	Evidence []string `json:"evidence,omitempty"`
	// Candidates are the IDs that an ambiguous resource could be bound to.
	Candidates []string `json:"candidates,omitempty"`
	// Standing decides the exit code of a command that writes.
	Standing Standing `json:"-"`

	// Risk says in words how the change weakens the tenancy, or is "".
	Risk string `json:"risk,omitempty"`
	// By is nil where nothing says who made the change.
	By *Actor `json:"by,omitempty"`
	// Before and After are the object's values as last agreed and as they are in the cloud now, either as
	// configuration or as state attributes. Each is nil where there was no object. They may hold secrets in clear.
	Before model.Object `json:"-"`
	After  model.Object `json:"-"`
}

// IsDeletion reports whether the object is gone from the cloud, also where that is in conflict with the code.
func (c Change) IsDeletion() bool {
	return c.Kind == Deleted || c.Kind == Conflict && c.Before != nil && c.After == nil
}

// Actor is who made a change. It is for reports, and never goes into a folder.
type Actor struct {
	Who  string    `json:"who"`
	When time.Time `json:"when,omitzero"`
	// How is the channel: console, CLI, Terraform, service or API. It is "" if a tag is all that tells of the actor.
	How string `json:"how,omitempty"`
}

// Standing says what a command that writes does about a change.
type Standing int

// The standings.
const (
	// Unsettled is left for the user.
	Unsettled Standing = iota
	// Settled needs nothing more from the user.
	Settled
	// Withheld is a binding under which the code would harm the live object.
	Withheld
)

// MarshalJSON keeps "attributes" a list, so that scripts need not test for null.
func (c Change) MarshalJSON() ([]byte, error) {
	type plain Change
	if c.Attributes == nil {
		c.Attributes = []Attribute{}
	}
	return json.Marshal(plain(c))
}

// Sort puts changes in address order, and those of one resource by kind.
func Sort(changes []Change) {
	kinds := Kinds()
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(a.Address.Compare(b.Address), slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind))
	})
}

// RiskyFirst moves the risky changes to the front, and keeps the order otherwise.
func RiskyFirst(changes []Change) {
	slices.SortStableFunc(changes, func(a, b Change) int { return min(len(b.Risk), 1) - min(len(a.Risk), 1) })
}

// Attribute is one value that differs. Old is nil where it was added, and New
// where it was removed. An element that joins or leaves a set has the set's path.
type Attribute struct {
	Path     model.Path
	Old, New any
	// Conflict is set where our side changed Old as well, to Ours.
	Conflict bool
	Ours     any
	// TakenBack marks a conflict in which ours is still Old, and state has New.
	TakenBack bool
	// Risky marks what its change's Risk is about.
	Risky bool
}

// PathList names the paths of some attributes for a message, each once: "a and b".
func PathList(attributes []Attribute) string {
	var paths []string
	for _, a := range attributes {
		paths = append(paths, a.Path.String())
	}
	return strings.Join(distinctText(paths), " and ")
}

// MarshalJSON writes the path and any reference as they read in HCL.
func (a Attribute) MarshalJSON() ([]byte, error) {
	out := struct {
		Path  string `json:"path"`
		Old   any    `json:"old"`
		New   any    `json:"new"`
		Local *any   `json:"local,omitempty"`
	}{Path: a.Path.String(), Old: Plain(a.Old), New: Plain(a.New)}
	if a.Conflict {
		out.Local = new(Plain(a.Ours))
	}
	return json.Marshal(out)
}

// Masked returns a copy without the values at the paths that secret names, nor
// those that are compared with a Secret.
func (a Attribute) Masked(secret func(model.Path) bool) Attribute {
	return a.masked(func(at model.Path, _ any) bool { return secret(at) })
}

func (a Attribute) masked(secret func(at model.Path, leaf any) bool) Attribute {
	whole := model.IsSecret(a.Old) || model.IsSecret(a.New) || model.IsSecret(a.Ours)
	mask := func(v any) any {
		return model.Map(v, func(at model.Path, leaf any) any {
			if !model.IsEmpty(leaf) && (whole || model.IsSecret(leaf) || secret(a.Path.With(at...), leaf)) {
				return model.Secret{}
			}
			return leaf
		})
	}
	a.Old = mask(a.Old)
	a.New = mask(a.New)
	a.Ours = mask(a.Ours)
	return a
}

// Plain returns v with each symbolic value as the text that stands for it.
func Plain(v any) any {
	return model.Map(v, func(_ model.Path, leaf any) any {
		switch leaf := leaf.(type) {
		case model.Ref:
			return leaf.To.String() + "." + leaf.Attr
		case model.Input:
			return cmp.Or(leaf.Value, "var."+leaf.Name)
		case model.Secret:
			return leaf.String()
		case model.Opaque:
			return leaf.Source
		case model.Template:
			var b strings.Builder
			for _, part := range leaf {
				text, _ := Plain(part).(string)
				if _, ok := part.(model.Ref); ok {
					text = "${" + text + "}"
				}
				b.WriteString(text)
			}
			return b.String()
		}
		return leaf
	})
}

// Text is a value as the provider has it, or "" if that is not known. The resolver may be nil.
func Text(leaf any, resolve Resolver) string {
	switch leaf := leaf.(type) {
	case string:
		return leaf
	case model.Secret:
		return leaf.Value
	case model.Input:
		return leaf.Value
	case model.Ref:
		if resolve != nil {
			return Text(resolve(leaf), nil)
		}
	case model.Template:
		var b strings.Builder
		for _, part := range leaf {
			b.WriteString(Text(part, resolve))
		}
		return b.String()
	}
	return ""
}

package model

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Path leads into a value. Each step is a string (an attribute or a map key)
// or an int (a list index).
type Path []any

// P builds a path from dotted text, such as "create_vnic_details.0.subnet_id".
// Add a map key that may hold a dot with With.
func P(dotted string) Path {
	var path Path
	for step := range strings.SplitSeq(dotted, ".") {
		if i, err := strconv.Atoi(step); err == nil {
			path = append(path, i)
		} else {
			path = append(path, step)
		}
	}
	return path
}

// PathOf returns the steps of a traversal as a path.
func PathOf(steps hcl.Traversal) Path {
	path := make(Path, len(steps))
	for i, step := range steps {
		path[i] = StepOf(step)
	}
	return path
}

// With returns a longer path that shares nothing with p.
func (p Path) With(steps ...any) Path { return append(slices.Clip(p), steps...) }

// HasPrefix reports whether p is prefix, or lies inside it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// Overlaps reports whether one of two paths lies within the other.
func (p Path) Overlaps(other Path) bool { return p.HasPrefix(other) || other.HasPrefix(p) }

// Pattern is the dotted path without its indexes. It names the attribute in
// every element: "route_rules.network_entity_id".
func (p Path) Pattern() string {
	var names []string
	for _, step := range p {
		if name, ok := step.(string); ok {
			names = append(names, name)
		}
	}
	return strings.Join(names, ".")
}

// String is the path in HCL: create_vnic_details[0].defined_tags["Ops.Team"].
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		name, ok := step.(string)
		switch {
		case !ok || !hclsyntax.ValidIdentifier(name):
			b.WriteString(bracketed(step))
		case i > 0:
			b.WriteString("." + name)
		default:
			b.WriteString(name)
		}
	}
	return b.String()
}

// Get returns the value at p, or nil.
func (p Path) Get(v any) any {
	for _, step := range p {
		switch step := step.(type) {
		case string:
			object, _ := v.(Object)
			v = object[step]
		case int:
			list, _ := v.([]any)
			if step >= len(list) {
				return nil
			}
			v = list[step]
		}
	}
	return v
}

// Set returns a copy of root with v at p, making what is missing on the way.
// A nil v removes the attribute, key or element.
func (p Path) Set(root Object, v any) Object {
	out, _ := p.set(root, v).(Object)
	return out
}

func (p Path) set(in, v any) any {
	if len(p) == 0 {
		return v
	}
	if v == nil && in == nil {
		return nil
	}
	if name, ok := p[0].(string); ok {
		old, _ := in.(Object)
		out := make(Object, len(old)+1)
		maps.Copy(out, old)
		out[name] = p[1:].set(old[name], v)
		if out[name] == nil {
			delete(out, name)
		}
		return out
	}
	i, _ := p[0].(int)
	old, _ := in.([]any)
	if i >= len(old) && v == nil {
		return in
	}
	out := make([]any, max(len(old), i+1))
	copy(out, old)
	out[i] = p[1:].set(out[i], v)
	if out[i] == nil {
		return slices.Delete(out, i, i+1)
	}
	return out
}

// Get returns the value at a dotted path, or nil.
func Get(v any, dotted string) any { return P(dotted).Get(v) }

// Text returns the string at a dotted path, or "".
func Text(v any, dotted string) string {
	text, _ := Get(v, dotted).(string)
	return text
}

// List returns the list at a dotted path, or nil.
func List(v any, dotted string) []any {
	list, _ := Get(v, dotted).([]any)
	return list
}

// SortPaths puts paths in the order of their text.
func SortPaths(paths []Path) {
	slices.SortFunc(paths, func(a, b Path) int { return strings.Compare(a.String(), b.String()) })
}

// Holds reports whether a leaf on the way down a path, or below it, passes a test.
// A step that is neither a key nor an index stands for every element.
func Holds(v any, at Path, test func(leaf any) bool) bool {
	var step any
	if len(at) > 0 {
		step = at[0]
		at = at[1:]
	}
	switch v := v.(type) {
	case Object:
		if key, ok := step.(string); ok {
			return Holds(v[key], at, test)
		}
		for _, e := range v {
			if Holds(e, at, test) {
				return true
			}
		}
		return false
	case []any:
		if i, ok := step.(int); ok {
			return i >= 0 && i < len(v) && Holds(v[i], at, test)
		}
		return slices.ContainsFunc(v, func(e any) bool { return Holds(e, at, test) })
	}
	return test(v)
}

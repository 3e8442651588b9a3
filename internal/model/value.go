package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Object is a block or a map, shaped as in Terraform's state JSON: a nested
// block is a list of objects, even where only one is allowed.
//
// A value is nil, bool, string, Number, []any or Object. A configuration may
// also hold the symbolic values Ref, Input, Secret, Template and Opaque.
// Values are shared freely, so they are never changed in place: use Set or Map.
type Object = map[string]any

// Number keeps a number's digits, so that nothing is rounded.
type Number = json.Number

// Ref is an attribute of another resource in the same folder.
type Ref struct {
	To   Address
	Attr string // as in HCL: "id", "default_route_table_id", "db_home[0].id"
}

// A Ref to an instance, a VCN or a DRG may name these, although the provider has no such
// attributes. The code looks them up through a data source.
const (
	PrimaryVNIC = "primary_vnic_id"
	PrimaryIP   = "primary_private_ip_id"
	Resolver    = "dns_resolver_id"
	DefaultView = "default_view_id"
	AllRoutes   = "all_routes_distribution_id"
	VCNRoutes   = "vcn_routes_distribution_id"
)

// Input is a string variable that is set in terraform.tfvars: the tenancy, an
// availability domain, or the OCID of something outside the folder.
type Input struct {
	Name  string
	Value string // "" until the user supplies one
}

// Secret is a value that only the git-ignored secrets file and state may hold.
type Secret struct {
	Name  string // its key in the secrets file; "" until the code gives it one
	Value string // "" where it is not known
}

// String keeps the value out of anything that is printed.
func (Secret) String() string { return "(sensitive)" }

// GoString does the same for %#v.
func (s Secret) GoString() string { return s.String() }

// MarshalJSON does the same for JSON output.
func (s Secret) MarshalJSON() ([]byte, error) { return json.Marshal(s.String()) }

// Template is a string with references in it. Each part is a string, a Ref or
// an Input.
type Template []any

// Opaque is a user's expression whose value only Terraform can work out.
type Opaque struct{ Source string }

// IsOpaque reports whether v is an Opaque, or a Template with one in it.
func IsOpaque(v any) bool {
	if t, ok := v.(Template); ok {
		return slices.ContainsFunc(t, IsOpaque)
	}
	_, ok := v.(Opaque)
	return ok
}

// IsSecret reports whether v is a Secret.
func IsSecret(v any) bool {
	_, ok := v.(Secret)
	return ok
}

// Map rebuilds v with f applied to each leaf, that is, to all but lists and
// objects. A Template is one leaf.
func Map(v any, f func(at Path, leaf any) any) any { return mapAt(nil, v, f) }

func mapAt(at Path, v any, f func(Path, any) any) any {
	switch v := v.(type) {
	case Object:
		out := make(Object, len(v))
		for k, e := range v {
			out[k] = mapAt(at.With(k), e, f)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, e := range v {
			out[i] = mapAt(at.With(i), e, f)
		}
		return out
	}
	return f(at, v)
}

// MapParts is Map, except that f also sees each part of a Template. A Template
// that is left with only text becomes a string.
func MapParts(v any, f func(at Path, leaf any) any) any {
	return Map(v, func(at Path, leaf any) any {
		t, ok := leaf.(Template)
		if !ok {
			return f(at, leaf)
		}
		parts := make([]any, len(t))
		for i, part := range t {
			parts[i] = f(at, part)
		}
		return Join(parts...)
	})
}

// Join makes the simplest value that stands for the parts one after another.
func Join(parts ...any) any {
	var out Template
	var text strings.Builder
	flush := func() {
		if text.Len() > 0 {
			out = append(out, text.String())
			text.Reset()
		}
	}
	for _, part := range parts {
		if s, ok := part.(string); ok {
			text.WriteString(s)
			continue
		}
		flush()
		out = append(out, part)
	}
	flush()
	switch len(out) {
	case 0:
		return ""
	case 1:
		return out[0]
	}
	return out
}

// Walk calls f for each leaf of v and each part of a Template, in no set order.
func Walk(v any, f func(at Path, leaf any)) { walkAt(nil, v, f) }

func walkAt(at Path, v any, f func(Path, any)) {
	switch v := v.(type) {
	case Object:
		for k, e := range v {
			walkAt(at.With(k), e, f)
		}
	case []any:
		for i, e := range v {
			walkAt(at.With(i), e, f)
		}
	case Template:
		for _, part := range v {
			f(at, part)
		}
	default:
		f(at, v)
	}
}

// IsEmpty reports whether v is null, "" or a collection with nothing in it.
// The provider uses them all to mean "not set".
func IsEmpty(v any) bool {
	switch v := v.(type) {
	case nil:
		return true
	case string:
		return v == ""
	case []any:
		return len(v) == 0
	case Object:
		return len(v) == 0
	}
	return false
}

// Sprint is fmt.Sprint, except that the float64 of decoded JSON has the digits of a Number.
func Sprint(v any) string {
	if n, ok := v.(float64); ok {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return fmt.Sprint(v)
}

// AsWritten drops the values of variables and secrets, and keeps their names, which is all that the code has.
func AsWritten(v any) any {
	return MapParts(v, func(_ Path, leaf any) any {
		switch leaf := leaf.(type) {
		case Input:
			return Input{Name: leaf.Name}
		case Secret:
			return Secret{Name: leaf.Name}
		}
		return leaf
	})
}

// Revealed returns a value with the text of each Secret in its place.
func Revealed(v any) any {
	return Map(v, func(_ Path, leaf any) any {
		if hidden, isSecret := leaf.(Secret); isSecret {
			return hidden.Value
		}
		return leaf
	})
}

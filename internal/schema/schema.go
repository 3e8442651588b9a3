// Package schema describes the provider's resource types, and compares values
// by those descriptions.
package schema

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
)

// Source finds the schema of a resource type, or nil if there is none. A
// running provider is one source, and the embedded copy another.
type Source func(resourceType string) *Block

// Block is a resource type or a nested block.
type Block struct {
	// Version is the schema version that state records. Nested blocks have none.
	Version int64             `json:"version,omitempty"`
	Fields  map[string]*Field `json:"fields"`
}

// Kind is the shape of a field's value.
type Kind string

// The kinds of value.
const (
	String Kind = "string"
	Number Kind = "number"
	Bool   Kind = "bool"
	List   Kind = "list"
	Set    Kind = "set"
	Map    Kind = "map"
	Object Kind = "object"
)

// Field is an attribute, a nested block, or the element of either. A nested
// block is a List or Set of Object with IsBlock set.
type Field struct {
	Kind Kind `json:"kind"`
	// Elem is the element of a List, Set or Map.
	Elem *Field `json:"elem,omitempty"`
	// Block holds the fields of an Object.
	Block *Block `json:"block,omitempty"`

	IsBlock  bool `json:"is_block,omitempty"`
	MaxItems int  `json:"max_items,omitempty"`

	// The protocol does not say whether a block is computed, so only the
	// embedded copy does.
	Required   bool `json:"required,omitempty"`
	Optional   bool `json:"optional,omitempty"`
	Computed   bool `json:"computed,omitempty"`
	Sensitive  bool `json:"sensitive,omitempty"`
	Deprecated bool `json:"deprecated,omitempty"`
	// Dropped means that the installed provider no longer takes it: see Combine.
	Dropped bool `json:"-"`
	// ForceNew means that a change replaces the resource. The protocol omits
	// it, so only the embedded copy has it.
	ForceNew bool `json:"force_new,omitempty"`
	// Default is, as text, what the provider plans for an omitted argument.
	// Only the embedded copy has it.
	Default string `json:"default,omitempty"`
	// Spelling is how two texts may differ while the provider plans nothing.
	// Only the embedded copy has it.
	Spelling Spelling `json:"spelling,omitempty"`
}

// Spelling names a freedom in how a text is written.
type Spelling string

// The spellings.
const (
	AnyCase Spelling = "case"
	AnyJSON Spelling = "json"
	AnyTime Spelling = "time"
)

// Settable reports whether a configuration may set the field.
func (f *Field) Settable() bool { return f.Required || f.Optional }

// AsField wraps the block, so that it can be handled like any other value.
func (b *Block) AsField() *Field { return &Field{Kind: Object, Block: b} }

// Is reports whether a field, which may be nil, is of a kind.
func (f *Field) Is(kind Kind) bool { return f != nil && f.Kind == kind }

// Step returns the field that one step of a path leads to, or nil.
func (f *Field) Step(step any) *Field {
	if f == nil {
		return nil
	}
	if name, ok := step.(string); ok && f.Kind == Object {
		return f.Block.Fields[name]
	}
	return f.Elem
}

// At returns the field at a path, or nil.
func (b *Block) At(path model.Path) *Field {
	f := b.AsField()
	for _, step := range path {
		f = f.Step(step)
	}
	return f
}

// Any reports whether test holds for a field on the way down a path. Flags such
// as Sensitive and ForceNew cover all that lies inside their field.
func (b *Block) Any(path model.Path, test func(*Field) bool) bool {
	f := b.AsField()
	for _, step := range path {
		f = f.Step(step)
		if f == nil {
			return false
		}
		if test(f) {
			return true
		}
	}
	return false
}

// FieldOf describes a value of the given type.
func FieldOf(t cty.Type) *Field {
	switch {
	case t == cty.Number:
		return &Field{Kind: Number}
	case t == cty.Bool:
		return &Field{Kind: Bool}
	case t.IsListType():
		return &Field{Kind: List, Elem: FieldOf(t.ElementType())}
	case t.IsSetType():
		return &Field{Kind: Set, Elem: FieldOf(t.ElementType())}
	case t.IsMapType():
		return &Field{Kind: Map, Elem: FieldOf(t.ElementType())}
	case t.IsObjectType():
		block := &Block{Fields: map[string]*Field{}}
		for name, attr := range t.AttributeTypes() {
			block.Fields[name] = FieldOf(attr)
		}
		return block.AsField()
	}
	return &Field{Kind: String}
}

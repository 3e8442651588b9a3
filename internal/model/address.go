// Package model holds resources, addresses and values as plain data. It does
// no I/O and knows no resource type.
package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Address names one instance of a managed resource, exactly as Terraform does.
type Address struct {
	Module string // `module.a["x"].module.b`, or "" in the root module
	Type   string
	Name   string
	Key    any // nil, a string under for_each, or an int under count
}

// ParseAddress reads an address in Terraform's syntax.
func ParseAddress(text string) (Address, error) {
	steps, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return Address{}, notAnAddress(text)
	}
	addr, rest, ok := AddressOf(steps)
	if !ok || len(rest) > 0 {
		return Address{}, notAnAddress(text)
	}
	return addr, nil
}

func notAnAddress(text string) error {
	const examples = `oci_core_vcn.main or module.net.oci_core_vcn.this["main"]`
	return fmt.Errorf("%q is not a resource address: write it as %s", text, examples)
}

// AddressOf reads the address that a traversal starts with, and returns the
// steps after it.
func AddressOf(steps hcl.Traversal) (addr Address, rest hcl.Traversal, ok bool) {
	var modules []string
	for len(steps) >= 2 {
		addr, steps = cutAddress(steps)
		if addr.Type == "" || addr.Type == "data" || addr.Name == "" {
			break
		}
		if addr.Type != "module" {
			addr.Module = strings.Join(modules, ".")
			return addr, steps, true
		}
		modules = append(modules, addr.String())
	}
	return Address{}, nil, false
}

// cutAddress reads two names, and the key after them if there is one.
func cutAddress(steps hcl.Traversal) (addr Address, rest hcl.Traversal) {
	addr = Address{Type: stepName(steps[0]), Name: stepName(steps[1])}
	if len(steps) > 2 && stepName(steps[2]) == "" && !IsOpaque(StepOf(steps[2])) {
		addr.Key = StepOf(steps[2])
		return addr, steps[3:]
	}
	return addr, steps[2:]
}

func stepName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	}
	return ""
}

// StepOf returns a name or a key as a string, an index as an int, and an Opaque for anything else.
func StepOf(step hcl.Traverser) any {
	switch at, ok := step.(hcl.TraverseIndex); {
	case !ok:
		return stepName(step)
	case at.Key.Type() == cty.String:
		return at.Key.AsString()
	case at.Key.Type() == cty.Number && at.Key.AsBigFloat().IsInt():
		n, _ := at.Key.AsBigFloat().Int64()
		return int(n)
	}
	return Opaque{}
}

// bracketed writes an instance key or a path step as HCL indexes by it. Anything else gives "".
func bracketed(key any) string {
	switch key := key.(type) {
	case string:
		return "[" + Quote(key) + "]"
	case int:
		return "[" + strconv.Itoa(key) + "]"
	}
	return ""
}

// Quote returns text as an HCL string literal.
func Quote(text string) string {
	// hclwrite lexes and formats its result, which is too slow for the common case.
	mayNeedEscape := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\$%`, r) }
	if !strings.ContainsFunc(text, mayNeedEscape) {
		return `"` + text + `"`
	}
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}

func (a Address) String() string {
	text := a.Type + "." + a.Name + bracketed(a.Key)
	if a.Module != "" {
		return a.Module + "." + text
	}
	return text
}

// Calls returns the module calls that lead to a, outermost first, each with its
// Name and Key.
func (a Address) Calls() (calls []Address) {
	if a.Module == "" {
		return nil
	}
	steps, _ := hclsyntax.ParseTraversalAbs([]byte(a.Module), "", hcl.InitialPos)
	for len(steps) >= 2 {
		var call Address
		call, steps = cutAddress(steps)
		calls = append(calls, call)
	}
	return calls
}

// Block is the address of the resource block that declares a.
func (a Address) Block() Address {
	a.Key = nil
	return a
}

// Label is the part that tells a from the others of its type in a tfsync
// folder: the for_each key in the tfvars layout, else the block's name.
func (a Address) Label() string {
	if key, ok := a.Key.(string); ok {
		return key
	}
	return a.Name
}

// Compare orders addresses for output.
func (a Address) Compare(b Address) int {
	if c := cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name)); c != 0 {
		return c
	}
	x, xok := a.Key.(int)
	y, yok := b.Key.(int)
	if xok && yok {
		return cmp.Compare(x, y)
	}
	if c := cmp.Compare(a.Label(), b.Label()); c != 0 || a == b {
		return c
	}
	return cmp.Compare(a.String(), b.String())
}

// MarshalText lets an address be a JSON string or object key.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (a *Address) UnmarshalText(text []byte) (err error) {
	*a, err = ParseAddress(string(text))
	return err
}

// SortedAddresses returns the keys of a map in the order of Compare.
func SortedAddresses[V any](m map[Address]V) []Address {
	return slices.SortedFunc(maps.Keys(m), Address.Compare)
}

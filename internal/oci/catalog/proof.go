package catalog

import (
	"slices"
	"strings"
)

// Proof is a way in which the tests take a type through the real provider to an empty plan.
type Proof string

// The proofs, strongest first.
const (
	// Recording is by replies that were recorded from OCI itself.
	Recording Proof = "real recording"
	// RoundTrip is by a simulated object that is exported, and created again from its code.
	RoundTrip Proof = "round trip"
	// Generated is by an object that is filled from the SDK's model, and then edited and deleted.
	Generated Proof = "generated object"
)

// recordedTypes are those of which the recordings hold an object that is exported. A test checks the list.
const recordedTypes = ``

// Proofs says how a type was proven. It has none if it is not exported.
func (t *Type) Proofs() (proofs []Proof) {
	if t.List == nil || t.Unsupported != "" {
		return nil
	}
	isIn := func(names string) bool {
		return slices.Contains(strings.Fields(names), strings.TrimPrefix(t.Name, "oci_"))
	}
	if isIn(recordedTypes) {
		proofs = append(proofs, Recording)
	}
	if t.LongTail {
		return append(proofs, Generated)
	}
	return append(proofs, RoundTrip)
}

package state

import (
	"bytes"
	"maps"

	"github.com/tfsync/tfsync/internal/model"
)

// WithObjectsOf returns a copy that has the managed objects of a refreshed state. Outputs stay
// as they were, so that a plan still shows their changes. It returns nil if the refresh has also
// moved or imported something, which a plan of the copy would hide.
func (s *State) WithObjectsOf(refreshed *State) *State {
	for addr := range refreshed.current {
		if !s.Has(addr) {
			return nil
		}
	}
	merged := s.Clone()
	merged.current = maps.Clone(refreshed.current)
	return merged
}

// HasProvidersOf reports whether each address that two states share has the same provider configuration in both.
func (s *State) HasProvidersOf(other *State) bool {
	for addr := range other.current {
		if s.Has(addr) && s.Provider(addr) != other.Provider(addr) {
			return false
		}
	}
	return true
}

// HasAttributesOf reports whether an address has the same attributes in two states, whatever their
// indentation. It is several times cheaper than decoding both entries.
func (s *State) HasAttributesOf(other *State, addr model.Address) bool {
	compact := func(in *State) []byte { return encode(in.current[addr]["attributes"]) }
	return bytes.Equal(compact(s), compact(other))
}

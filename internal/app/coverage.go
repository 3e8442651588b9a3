package app

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Coverage says how much of what the filters take is in some state already.
type Coverage struct {
	Share
	// Services divide the whole by service.
	Services map[string]*Share `json:"services"`
	States   []StateShare      `json:"states"`
	// Resources are those that a state holds.
	Resources []Managed `json:"resources"`
	// HeldTwice are those that have more than one address, whatever their fate.
	HeldTwice []Managed `json:"held_twice"`
}

// Share counts objects that could be exported.
type Share struct {
	Total     int `json:"total"`
	Managed   int `json:"managed"`
	Unmanaged int `json:"unmanaged"`
}

// Percent rounds down, so that 100 means all.
func (s Share) Percent() int {
	if s.Total == 0 {
		return 100
	}
	return 100 * s.Managed / s.Total
}

func (s *Share) count(object Managed) {
	s.Total++
	if len(object.Holders) > 0 {
		s.Managed++
	} else {
		s.Unmanaged++
	}
}

// StateShare counts those that one state holds.
type StateShare struct {
	State   string `json:"state"`
	Managed int    `json:"managed"`
}

// Managed is an object with its places in states.
type Managed struct {
	Type        string   `json:"type"`
	Name        string   `json:"name,omitempty"`
	ID          string   `json:"id"`
	Region      string   `json:"region"`
	Compartment string   `json:"compartment"`
	Holders     []Holder `json:"holders"`
}

// Holder is an address in a state.
type Holder struct {
	State   string `json:"state"`
	Address string `json:"address"`
}

// namedState is a state under the path that the user gave.
type namedState struct {
	path string
	// file is "" for a state in a backend.
	file string
	// region is that of the entries that do not tell.
	region string
	state  *state.State
}

// distinct drops a state that was named twice, as by its folder and by its file.
func distinct(states []namedState) (kept []namedState) {
	seen := map[string]bool{}
	for _, s := range states {
		place := cmp.Or(s.file, s.path)
		if absolute, err := filepath.Abs(place); err == nil {
			place = absolute
		}
		if !seen[place] {
			kept = append(kept, s)
		}
		seen[place] = true
	}
	return kept
}

// coverage is nil unless this is a dry run with --skip-state.
func (s *session) coverage(inv *discover.Inventory, own ...namedState) *Coverage {
	if !s.opts.DryRun || len(s.skipped) == 0 {
		return nil
	}
	c := &Coverage{Services: map[string]*Share{}, Resources: []Managed{}, HeldTwice: []Managed{}}
	var indexes []*bind.Holders
	for _, named := range distinct(slices.Concat(own, s.skipped)) {
		locator := bind.NewLocator(s.catalog, named.state, nil, "", cmp.Or(named.region, s.credentials.Region))
		indexes = append(indexes, bind.NewHolders(bind.Claims{State: named.state, Locator: locator}))
		c.States = append(c.States, StateShare{State: named.path})
	}
	for _, o := range inv.Objects {
		if o.Fate != catalog.Terminated {
			c.add(seenOf(inv.Tenancy, o), o, indexes)
		}
	}
	return c
}

// add counts one object. The indexes are in the order of States.
func (c *Coverage) add(seen Seen, o *catalog.Object, indexes []*bind.Holders) {
	counts := isInScope(o)
	m := Managed{Type: seen.Type, Name: seen.Name, ID: seen.ID, Region: seen.Region, Compartment: seen.Compartment}
	for i, index := range indexes {
		holder, held := index.Of(o)
		if held {
			m.Holders = append(m.Holders, Holder{State: c.States[i].State, Address: holder.Address.String()})
		}
		if held && counts {
			c.States[i].Managed++
		}
	}
	if len(m.Holders) > 1 {
		c.HeldTwice = append(c.HeldTwice, m)
	}
	if !counts {
		return
	}
	if c.Services[seen.Service] == nil {
		c.Services[seen.Service] = &Share{}
	}
	c.count(m)
	c.Services[seen.Service].count(m)
	if len(m.Holders) > 0 {
		c.Resources = append(c.Resources, m)
	}
}

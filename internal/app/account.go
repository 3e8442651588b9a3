package app

import (
	"errors"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/secret"
)

// Account says what became of everything that a run saw.
type Account struct {
	Counts    map[catalog.Fate]int `json:"counts"`
	Resources []Seen               `json:"resources"`
	// Unlisted are the places that could not be looked into.
	Unlisted []Unlisted `json:"unlisted"`
	// Absent are the services that a region seems to lack.
	Absent []Absent `json:"absent"`
	// OtherRegions are subscribed, but outside the filters.
	OtherRegions []string `json:"other_regions"`
	// NotLookedFor counts the types that Search does not index, and that no filter or hint asked for.
	NotLookedFor int `json:"types_not_looked_for"`
}

// Absent are the types that a region cannot list, for one reason that the user can do nothing about.
type Absent struct {
	Region string   `json:"region"`
	Types  []string `json:"types"`
	Reason string   `json:"reason"`
}

// Seen is one object and its fate.
type Seen struct {
	Fate        catalog.Fate `json:"fate"`
	Reason      string       `json:"reason,omitempty"`
	Address     string       `json:"address,omitempty"`
	Type        string       `json:"type"`
	Service     string       `json:"service"`
	Name        string       `json:"name,omitempty"`
	ID          string       `json:"id"`
	Region      string       `json:"region"`
	Compartment string       `json:"compartment"`
	// Irreplaceable says why its code could not make it again.
	Irreplaceable string `json:"irreplaceable,omitempty"`
	// Lost names the settings that it has in OCI, and that its code lacks.
	Lost []string `json:"lost,omitempty"`
}

// Unlisted is a compartment in which some types could not be listed, for one cause.
type Unlisted struct {
	Compartment string   `json:"compartment"`
	Region      string   `json:"region"`
	Types       []string `json:"types"`
	Cause       string   `json:"cause"`
}

// Outcome is Partial if anything could not be read.
func (a Account) Outcome() Outcome {
	if a.Counts[catalog.Unreadable]+len(a.Unlisted) > 0 {
		return Partial
	}
	return Done
}

// accountOf takes the addresses from an estate. leftOut says why an object in scope gets none. Both may be nil.
func accountOf(inv *discover.Inventory, e *model.Estate, leftOut func(*catalog.Object) string) Account {
	resources := map[catalog.Key]*model.Resource{}
	if e != nil {
		for _, r := range e.Resources {
			resources[catalog.KeyOf(r.Address.Type, r.Region, r.ID)] = r
		}
	}
	a := Account{
		Counts:       map[catalog.Fate]int{},
		Resources:    []Seen{},
		Unlisted:     unlisted(inv),
		Absent:       absent(inv),
		OtherRegions: otherRegions(inv),
		NotLookedFor: inv.NotLookedFor,
	}
	for _, o := range slices.Concat(inv.Objects, inv.SearchOnly) {
		seen := seenOf(inv.Tenancy, o)
		if r := resources[o.Key()]; r != nil {
			seen.Address = r.Address.String()
			seen.Irreplaceable = r.Guards.PreventDestroy
		}
		if isInScope(o) && leftOut != nil && leftOut(o) != "" {
			seen.Fate = catalog.Filtered
			seen.Reason = leftOut(o)
		}
		a.Counts[seen.Fate]++
		a.Resources = append(a.Resources, seen)
	}
	return a
}

// isInScope reports whether the filters take an object, even if it could not be read.
func isInScope(o *catalog.Object) bool {
	return o.Fate == catalog.Wanted || o.Fate == catalog.Unreadable
}

func seenOf(tenancy *discover.Tenancy, o *catalog.Object) Seen {
	return Seen{
		Fate:        o.Fate,
		Reason:      o.Why,
		Type:        o.Type.Name,
		Service:     o.Type.Service,
		Name:        secret.Redact(o.Name),
		ID:          secret.Redact(o.ID),
		Region:      o.Region,
		Compartment: tenancy.Path(o.Compartment),
		Lost:        o.Lost,
	}
}

// unlisted groups failures, since one missing policy fails dozens of lists.
func unlisted(inv *discover.Inventory) []Unlisted {
	type group struct{ compartment, region, cause string }
	all := []Unlisted{}
	index := map[group]int{}
	for _, f := range inv.Failures {
		key := group{f.Compartment, f.Region, causeOfFailedList(f.Err)}
		if _, ok := index[key]; !ok {
			index[key] = len(all)
			place := inv.Tenancy.Path(f.Compartment)
			all = append(all, Unlisted{Compartment: place, Region: f.Region, Cause: key.cause})
		}
		if u := &all[index[key]]; !slices.Contains(u.Types, f.Type) {
			u.Types = append(u.Types, f.Type)
		}
	}
	return all
}

func causeOfFailedList(err error) string {
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Op == "SearchResources" {
		return "the Search service, which alone finds them, refused (" + refusal.Error() +
			"): try again, or use --type to choose only types that have a list of their own"
	}
	if client.Denied(err) {
		return "not authorised (404 NotAuthorizedOrNotFound): leave it out with --exclude, or " + client.CallNeeds(err)
	}
	return err.Error()
}

func absent(inv *discover.Inventory) []Absent {
	all := []Absent{}
	for _, absence := range inv.Absences {
		i := slices.IndexFunc(all, func(a Absent) bool { return a.Region == absence.Region && a.Reason == absence.Why })
		if i < 0 {
			i = len(all)
			all = append(all, Absent{Region: absence.Region, Reason: absence.Why})
		}
		all[i].Types = append(all[i].Types, absence.Type)
	}
	return all
}

func otherRegions(inv *discover.Inventory) []string {
	others := []string{}
	for _, region := range inv.Tenancy.Subscribed {
		if !slices.Contains(inv.Regions, region) {
			others = append(others, region)
		}
	}
	return others
}

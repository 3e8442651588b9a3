package discover

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// scan is one run over all regions.
type scan struct {
	ctx     context.Context
	fail    context.CancelCauseFunc
	tenancy *Tenancy
	catalog *catalog.Catalog
	filter  *filter
	found   func(*catalog.Object)
	regions memo[string, *region]

	roots     []*root
	narrowing *narrowing
	// inUse is nil unless the scan is a quick one.
	inUse *inUse

	mu        sync.Mutex
	inventory *Inventory
}

// Scan lists everything in scope. It calls found, from many goroutines, for
// each wanted object as soon as that has its fingerprint, so that reading can
// overlap listing. The fingerprint is then never newer than what is read.
func (t *Tenancy) Scan(
	ctx context.Context, cat *catalog.Catalog, scope Scope, found func(*catalog.Object),
) (*Inventory, error) {
	return t.ScanQuickly(ctx, cat, scope, found, nil)
}

// ScanQuickly lists a type only in the compartments where Search or the managed objects show it. managed is called
// once Search has answered, so that it may take a while. With nil, everything is listed.
func (t *Tenancy) ScanQuickly(
	ctx context.Context, cat *catalog.Catalog, scope Scope, found func(*catalog.Object), managed Managed,
) (*Inventory, error) {
	f, err := newFilter(t, cat, scope)
	if err != nil {
		return nil, err
	}
	s := &scan{tenancy: t, catalog: cat, filter: f, found: found, inventory: newInventory(t, scope.Regions)}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	defer s.fail(nil)
	if err := s.findRoots(scope.Resources); err != nil {
		return nil, t.api.Credentials().Explain(cmp.Or(context.Cause(s.ctx), err))
	}

	if managed != nil {
		s.inUse = s.findInUse(managed)
	}

	var wait sync.WaitGroup
	for _, name := range scope.Regions {
		// Any type may hold a domain's name, and the code takes those from variables.
		wait.Go(func() { _, _ = s.region(name).domains() })
		if f.broad {
			wait.Go(func() { s.region(name).scanType(cat.Leftovers) })
		}
	}
	for _, typ := range cat.Types {
		for _, name := range s.regionNames() {
			if f.types[typ] {
				wait.Go(func() { s.region(name).scanType(typ) })
			}
		}
	}
	wait.Wait()
	s.noteHiddenCompartments()
	s.accountForSearchOnly()
	s.pinRoots()
	if err := context.Cause(s.ctx); err != nil {
		return nil, t.api.Credentials().Explain(err)
	}
	inv := s.inventory
	inv.Unmatched = append(inv.Unmatched, f.unmatched()...)
	inv.Quick = s.inUse != nil
	inv.NotLookedFor = s.notLookedFor()
	inv.dropCounted(cat.Leftovers)
	inv.sort()
	inv.exposeGenerated()
	return inv, nil
}

// regionNames are those of the scope, and the home region for the types that are listed there alone.
func (s *scan) regionNames() []string {
	return slices.Compact(slices.Sorted(slices.Values(append([]string{s.tenancy.HomeRegion}, s.filter.regions...))))
}

// noteHiddenCompartments reports the compartments in scope whose children could not be listed. Those could hold any
// type, so it does not matter whether compartments were asked for.
func (s *scan) noteHiddenCompartments() {
	for _, c := range s.tenancy.places() {
		if c.unlisted != nil && s.filter.covers(c.ID) {
			failure := Failure{
				Type: catalog.CompartmentType, Region: s.tenancy.HomeRegion, Compartment: c.ID, Err: c.unlisted,
			}
			s.record(func(inv *Inventory) { inv.Failures = append(inv.Failures, failure) })
		}
	}
}

func (s *scan) record(change func(*Inventory)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(s.inventory)
}

// check ends the scan on an error that every other call would meet too.
func (s *scan) check(err error) {
	if client.Status(err) == http.StatusUnauthorized {
		s.fail(err)
	}
}

package discover

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// Inventory is what a scan saw.
type Inventory struct {
	Tenancy *Tenancy
	// Regions are those of the scope.
	Regions []string
	// Objects are sorted by type, region and ID.
	Objects []*catalog.Object
	// Sighted are the objects of listed types that only Search shows. Search lags, so they
	// are for the account alone, and prove nothing about a resource. They are sorted too.
	Sighted []*catalog.Object
	// Absences are the types whose service a region seems to lack, sorted.
	Absences []Absence
	// Failures are the lists that could not be read, sorted.
	Failures []Failure
	// NotLookedFor counts the types in scope that Search does not index, and that nobody asked for.
	NotLookedFor int
	// Unmatched are the --tag, --exclude and --resource filters that matched nothing.
	Unmatched []string
	// Chosen are the scope's Resources, as the scan found them.
	Chosen []model.Choice

	// Domains holds each region's availability domains, in OCI's order.
	Domains map[string][]string
	// Namespace is the tenancy's Object Storage namespace, if anything needed it.
	Namespace string
	// Titles names OCIDs that are no object of the scan, such as images.
	Titles map[string]string
	// Glimpsed names all else that a reply mentioned, in or out of scope.
	Glimpsed map[string]string

	// Listed has each type that the scan looked for. The value says whether it was listed
	// without error in every compartment. Only then does an object's absence say anything.
	Listed map[TypeIn]bool

	indexOnce sync.Once
	byOCID    map[string]*catalog.Object
}

// TypeIn is a type in a region.
type TypeIn struct{ Type, Region string }

// Failure is a list of one type that could not be read in one compartment.
type Failure struct {
	Type, Region, Compartment string
	Err                       error
	// under is the item whose children could not be listed.
	under *catalog.Item
}

// Absence is a type that was not listed, for a cause that no user can cure.
type Absence struct{ Type, Region, Why string }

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

	mu        sync.Mutex
	inventory *Inventory
}

// Scan lists everything in scope. It calls found, from many goroutines, for
// each wanted object as soon as that has its fingerprint, so that reading can
// overlap listing. The fingerprint is then never newer than what is read.
func (t *Tenancy) Scan(ctx context.Context, cat *catalog.Catalog, scope Scope, found func(*catalog.Object)) (*Inventory, error) {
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
	s.accountForSighted()
	s.pinRoots()
	if err := context.Cause(s.ctx); err != nil {
		return nil, t.api.Credentials().Explain(err)
	}
	inv := s.inventory
	inv.Unmatched = append(inv.Unmatched, f.unmatched()...)
	inv.NotLookedFor = f.notLookedFor()
	inv.dropCounted(cat.Leftovers)
	inv.sort()
	inv.exposeGenerated()
	return inv, nil
}

func newInventory(t *Tenancy, regions []string) *Inventory {
	return &Inventory{
		Tenancy:  t,
		Regions:  regions,
		Domains:  map[string][]string{},
		Titles:   map[string]string{},
		Glimpsed: map[string]string{},
		Listed:   map[TypeIn]bool{},
	}
}

// regionNames are those of the scope, and the home region for the types that are listed there alone.
func (s *scan) regionNames() []string {
	return slices.Compact(slices.Sorted(slices.Values(append([]string{s.tenancy.HomeRegion}, s.filter.regions...))))
}

func (inv *Inventory) sort() {
	slices.SortFunc(inv.Objects, catalog.Compare)
	slices.SortFunc(inv.Sighted, catalog.Compare)
	slices.SortFunc(inv.Absences, func(a, b Absence) int {
		return cmp.Or(cmp.Compare(a.Region, b.Region), cmp.Compare(a.Type, b.Type))
	})
	path := inv.Tenancy.Path
	slices.SortFunc(inv.Failures, func(a, b Failure) int {
		return cmp.Or(cmp.Compare(path(a.Compartment), path(b.Compartment)), cmp.Compare(a.Region, b.Region),
			cmp.Compare(a.Type, b.Type), cmp.Compare(a.Err.Error(), b.Err.Error()))
	})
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

// dropCounted removes the leftovers that a list has accounted for after all.
func (inv *Inventory) dropCounted(leftovers *catalog.Type) {
	counted := map[string]bool{}
	for _, o := range inv.Objects {
		counted[o.OCID] = counted[o.OCID] || o.Type != leftovers
	}
	inv.Objects = slices.DeleteFunc(inv.Objects, func(o *catalog.Object) bool { return o.Type == leftovers && counted[o.OCID] })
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

func (r *region) scanType(t *catalog.Type) {
	listed := r.list(t.List)
	var wait sync.WaitGroup
	seen, siblings := map[string]bool{}, map[*catalog.Item]int{}
	for _, item := range listed.items {
		siblings[item.Parent]++
	}
	for _, item := range listed.items {
		o := t.Listed(r.name, item)
		o.Siblings = siblings[item.Parent]
		if r.narrowing != nil && !r.chosenOf(t).ids[o.ID] {
			continue
		}
		// An item can come twice when a list changes between its pages.
		if !seen[o.ID] {
			seen[o.ID] = true
			wait.Go(func() { r.settle(o) })
		}
	}
	wait.Wait()
	r.record(func(inv *Inventory) {
		inv.Listed[TypeIn{t.Name, r.name}] = listed.whole() && r.narrowing == nil
		if listed.absent != nil {
			inv.Absences = append(inv.Absences, Absence{Type: t.Name, Region: r.name, Why: listed.absent.Error()})
		}
		// If Search failed, the long-tail types say so, or else the filters ask for none of them.
		if t == r.catalog.Leftovers {
			return
		}
		for _, f := range listed.failures {
			if f.Compartment = cmp.Or(f.Compartment, r.anyPlace()); r.filter.covers(f.Compartment) {
				inv.Failures = append(inv.Failures, Failure{Type: t.Name, Region: r.name, Compartment: f.Compartment, Err: f.Err})
			}
		}
	})
}

// settle gives an object its fate.
func (r *region) settle(o *catalog.Object) {
	t, view := o.Type, &hookView{region: r, err: o.Err}
	if t.Is != nil && !t.Is(view, o) {
		return
	}
	if o.Ended {
		o.Fate, o.Why = catalog.Terminated, whyEnded(o)
	} else if t.Describe != nil {
		o.SetName(t.Describe(view, o))
	}
	if o.Fate == catalog.Wanted && t.Owner != nil {
		if owner := t.Owner(view, o); owner != "" {
			o.Fate, o.Why = catalog.Owned, owner
		}
	}
	if o.Fate == catalog.Wanted {
		if why := r.filter.rejects(o, r.chosenOf(t).ids[o.ID]); why != "" {
			o.Fate, o.Why = catalog.Filtered, why
		}
	}
	if o.Fate == catalog.Wanted && t.Unsupported != "" {
		o.Fate, o.Why = catalog.Unsupported, o.Expand(t.Unsupported)
	}
	if o.Fate == catalog.Wanted && t.Beyond != nil && t.Beyond(o) != "" {
		o.Fate, o.Why = catalog.Unsupported, t.Beyond(o)
	}
	if state := o.Text("lifecycleState"); o.Fate == catalog.Wanted && slices.Contains(t.Unready, state) {
		o.Fate, o.Why = catalog.Unreadable, "it is still "+state+": run `tfsync sync` once it is ready"
	}
	if o.Fate == catalog.Wanted && t.LongTail {
		o.Fingerprint = r.longTailFingerprint(o)
	} else if o.Fate == catalog.Wanted {
		parts := []any{o.Doc}
		if t.Covers != nil {
			parts = append(parts, t.Covers(view, o)...)
		}
		o.Replies = parts
		if o.Fingerprint = fingerprint(parts, t.Volatile); view.err != nil {
			o.Fate, o.Why, o.Fingerprint = catalog.Unreadable, client.Describe(view.err), ""
		}
	}
	r.record(func(inv *Inventory) { inv.Objects = append(inv.Objects, o) })
	if o.Fate == catalog.Wanted && r.found != nil {
		r.found(o)
	}
}

func whyEnded(o *catalog.Object) string { return cmp.Or(o.ScheduledForDeletion(), o.State()) }

// memo computes each key's value once, while other callers wait for it.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	stored, ok := m.values.Load(key)
	if !ok {
		stored, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	value, _ := stored.(func() V)
	return value()
}

package app

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/inputs"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// maxScanAge is how long a scan stands in for a refresh. A prompt may wait for hours.
const maxScanAge = 2 * time.Minute

// stateScan is a listing of the tenancy, with the indexes that tell which objects have not changed.
type stateScan struct {
	ended   time.Time
	catalog *catalog.Catalog
	reader  *live.Reader
	stored  *state.State
	schemas schema.Source
	// generated is for tfsync's code, and users for the user's. Either may be nil.
	generated *resync.Index
	users     *inputs.Index
	// generatedObserver and usersObserver have listed their objects.
	generatedObserver, usersObserver *live.Observer
	// refreshes says that usersObserver reads an object from its state entry, as a plan does, and not by import.
	refreshes bool

	once   sync.Once
	result *bind.Checked
}

func (s *session) newStateScan(stored *state.State, schemas schema.Source) *stateScan {
	return &stateScan{ended: time.Now(), catalog: s.catalog, reader: s.reader, stored: stored, schemas: schemas}
}

// checked returns nil if there is no scan, or if it is too old.
func (scan *stateScan) checked() *bind.Checked {
	if scan == nil || time.Since(scan.ended) > maxScanAge {
		return nil
	}
	scan.once.Do(func() {
		scan.check()
		scan.release()
	})
	return scan.result
}

// release lets go of the code and the listing, which would else be in memory beside a large plan.
func (scan *stateScan) release() {
	scan.generated = nil
	scan.users = nil
	scan.generatedObserver = nil
	scan.usersObserver = nil
}

func (scan *stateScan) check() {
	scan.result = &bind.Checked{
		State:     scan.stored,
		Unchanged: map[model.Address]bool{},
		Refreshed: map[model.Address]model.Object{},
		Schemas:   scan.schemaOf,
	}
	if scan.generated != nil {
		unchanged, confirmed := scan.generated.Unchanged(scan.generatedObserver.Seen)
		scan.noteUnchanged(unchanged)
		for _, addr := range confirmed {
			scan.result.Unchanged[addr] = true
		}
	}
	if scan.users == nil {
		return
	}
	unchanged := map[model.Address]*catalog.Object{}
	for _, claim := range scan.users.Claims() {
		entry, _ := scan.users.EntryOf(claim)
		seen := scan.usersObserver.Seen(claim)
		switch {
		case seen.Presence != live.Present || seen.Unread() || seen.Object.Type.Name != claim.Type.Name:
		case seen.Live != nil && !scan.refreshes:
		case seen.Live != nil:
			scan.result.Refreshed[entry.Address] = seen.Live.State
		case !scan.users.WorthReading(seen.Object) && seen.Object.Type == claim.Type:
			unchanged[entry.Address] = seen.Object
		}
	}
	scan.noteUnchanged(unchanged)
}

// noteUnchanged takes the objects that have the lock file's fingerprint, and whose entries have its arguments.
func (scan *stateScan) noteUnchanged(objects map[model.Address]*catalog.Object) {
	for addr, o := range objects {
		entry, _ := scan.stored.Get(addr)
		if scan.hasCurrentAttributes(o, entry) {
			scan.result.Unchanged[addr] = true
		}
	}
}

func (scan *stateScan) hasCurrentAttributes(o *catalog.Object, entry state.Entry) bool {
	if o.Type.LongTail {
		return scan.reader.HasJustRead(o, entry.Attributes)
	}
	block := scan.schemaOf(entry.Address.Type)
	return block != nil && live.HasCurrentAttributes(o, block, entry.Attributes)
}

// schemaOf knows the old names of types too.
func (scan *stateScan) schemaOf(resourceType string) *schema.Block {
	if t := scan.catalog.Type(resourceType); t != nil {
		return scan.schemas(t.Name)
	}
	return nil
}

// scanState lists the objects of a large state, for the commands that have not compared the
// folder with its tenancy. Where it cannot, the session stays without a scan, and plans refresh everything.
func (s *session) scanState(ctx context.Context, folder *project.Folder, stored *state.State) {
	lock := s.lockToScanWith(folder, stored)
	if lock == nil {
		return
	}
	observer, err := s.observer(ctx, lock.Settings.Scope.Compartments, s.readForState)
	if err != nil {
		return
	}
	scope, worthIt := scopeOfState(stored, s.locator(stored, lock, observer.Tenancy), observer)
	if !worthIt {
		return
	}
	s.checkListing(ctx, folder, lock, stored, observer, func() error {
		_, err := observer.Scan(ctx, scope, nil)
		return err
	})
}

// checkListing gives the session a scan. It reads the code while list has the observer list the state's objects.
func (s *session) checkListing(
	ctx context.Context, folder *project.Folder, lock *project.Lock, stored *state.State,
	observer *live.Observer, list func() error,
) {
	f := &openFolder{session: s, folder: folder, lock: lock, schemas: newSchemas()}
	locator := s.locator(stored, lock, observer.Tenancy)
	indexed := inBackground(func() (*stateScan, error) { return f.indexState(ctx, stored, locator) })
	listErr := list()
	scan, err := indexed()
	if err != nil || listErr != nil {
		return
	}
	scan.ended = time.Now()
	scan.generatedObserver = observer
	scan.usersObserver = observer
	s.scan = scan
}

// lockToScanWith returns the folder's lock file, if its fingerprints could spare a plan enough reads.
func (s *session) lockToScanWith(folder *project.Folder, stored *state.State) *project.Lock {
	if len(stored.Addresses()) < minFresh || !s.maySkipRefresh() {
		return nil
	}
	lock, err := folder.AnyLock()
	if err != nil || len(lock.Entries)+len(lock.Others) < minFresh {
		return nil
	}
	// Another version of the provider may read the same replies differently.
	installed, err := s.tool.Provider()
	if err != nil || installed.Version != lock.Settings.ProviderVersion {
		return nil
	}
	return lock
}

func (f *openFolder) indexState(ctx context.Context, stored *state.State, locator *bind.Locator) (*stateScan, error) {
	s := f.session
	if f.lock.Settings.ProviderVersion != schema.EmbeddedVersion {
		if err := f.loadSchemas(ctx); err != nil {
			return nil, err
		}
	}
	scan := s.newStateScan(stored, f.schemas.of)
	if len(f.lock.Entries) > 0 {
		code, err := f.reread(nil)
		if err != nil {
			return nil, err
		}
		contents := &project.Contents{Lock: f.lock, Code: code, State: stored}
		folder := resync.Folder{Contents: contents, Catalog: s.catalog, Schemas: f.schemas.of}
		scan.generated, err = resync.NewIndex(folder)
		if err != nil {
			return nil, err
		}
	}
	if len(f.lock.Others) > 0 {
		code, err := s.loadTree(ctx)
		if err != nil {
			return nil, err
		}
		scan.users = inputs.NewIndex(inputs.Folder{
			Code:    code,
			State:   stored,
			Base:    f.lock.Others,
			Catalog: s.catalog,
			Schemas: f.schemas.of,
			Locator: locator,
		})
	}
	return scan, nil
}

// scopeOfState covers the types, regions and compartments of a state's objects. It
// reports false if to list those would take more calls than to refresh the objects.
func scopeOfState(stored *state.State, locator *bind.Locator, observer *live.Observer) (discover.Scope, bool) {
	regions := map[string]bool{}
	types := map[string]bool{}
	compartments := map[string]bool{}
	objects := listableIn(stored, locator)
	for _, o := range objects {
		regions[o.Region] = true
		types[o.Type.Name] = true
		if compartment := observer.Tenancy.Compartments[o.Compartment]; compartment != nil && !compartment.Ended {
			compartments[compartment.ID] = true
		}
	}
	scope := discover.Scope{
		Regions:      slices.Sorted(maps.Keys(regions)),
		Types:        slices.Sorted(maps.Keys(types)),
		Compartments: project.ScopeAround(nil, compartments, observer.Tenancy.ID).Compartments,
	}
	places := len(compartments)
	if len(scope.Compartments) == 0 {
		places = len(observer.Tenancy.Compartments)
	}
	lists := len(regions) * len(types) * places
	return scope, len(objects) >= minFresh && lists <= len(objects) && observer.CheckTenancy(objects) == nil
}

// listableIn returns those objects of a state that a list gives a fingerprint.
func listableIn(stored *state.State, locator *bind.Locator) (objects []*catalog.Object) {
	for _, entry := range stored.Entries() {
		if o := locator.Object(entry); o.Type.List != nil && !o.Type.LongTail {
			objects = append(objects, o)
		}
	}
	return objects
}

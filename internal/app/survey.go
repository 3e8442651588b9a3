package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
)

// survey lists a scope, and reads what it finds while the listing goes on.
func (s *session) survey(ctx context.Context, filters project.Scope, skipped map[catalog.Key]bool) (*discover.Inventory, []*export.Live, error) {
	if err := discover.CheckScope(s.catalog, discover.Scope(filters)); err != nil {
		return nil, nil, err
	}
	listing := s.Progress.Start("Listing the tenancy")
	defer listing.End()
	tenancy, scope, err := s.open(ctx, filters)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// If this fails, so does the first read, which reports it.
	go func() { _ = s.reader.Warm(ctx, scope.Regions[0]) }()
	batch, reading := s.newBatch(ctx, s.reader.Read)
	defer reading.End()
	inv, err := tenancy.Scan(batch.Context, s.catalog, scope, func(o *catalog.Object) {
		if listing.Advance(1); skipped[o.Key()] {
			o.Fate, o.Why = catalog.Filtered, "managed by a state that --skip-state names"
		} else {
			batch.Add(o)
		}
	})
	if listing.End(); err == nil && len(inv.Unmatched) > 0 {
		err = fmt.Errorf("%s matches nothing in the tenancy: check its spelling", strings.Join(inv.Unmatched, " and "))
	}
	if err != nil {
		cancel(err)
	}
	lives, _, err := batch.Wait()
	if err != nil {
		return nil, nil, err
	}
	return inv, lives, s.recheck(ctx, scope, inv)
}

// recheck lists again the types with unreadable objects, to tell those that
// were deleted during the run, which are no loss.
func (s *session) recheck(ctx context.Context, scope discover.Scope, inv *discover.Inventory) error {
	scope.Services, scope.Types = nil, nil
	for _, o := range inv.Objects {
		if o.Fate == catalog.Unreadable && !slices.Contains(scope.Types, o.Type.Name) {
			scope.Types = append(scope.Types, o.Type.Name)
		}
	}
	if len(scope.Types) == 0 {
		return nil
	}
	again, err := inv.Tenancy.Scan(ctx, s.catalog, scope, nil)
	if err != nil {
		return err
	}
	present := map[[2]string]bool{}
	for _, o := range again.Objects {
		present[[2]string{o.Type.Name, o.ID}] = o.Fate != catalog.Terminated
	}
	for _, o := range inv.Objects {
		failed := slices.ContainsFunc(again.Failures, func(f discover.Failure) bool { return f.Type == o.Type.Name })
		if o.Fate == catalog.Unreadable && !failed && !present[[2]string{o.Type.Name, o.ID}] {
			o.Fate, o.Why = catalog.Terminated, "deleted during the run"
		}
	}
	return nil
}

// errNothingFound is the error for filters that together let nothing through.
var errNothingFound = errors.New("the filters match nothing that can be exported: widen them, or run `tfsync types` to see what is supported")

package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/report"
	"github.com/tfsync/tfsync/internal/resync"
)

// observe lists the tenancy while the folder is still being read, and asks the
// provider only about what has changed. With nothing to ask, it never starts.
func (f *openFolder) observe(
	ctx context.Context, observer *live.Observer, scope discover.Scope, reviewer *reviewer,
) (*loaded, resync.Seen, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		if _, err := f.loaded(); err != nil {
			cancel(err)
		}
	}()
	if f.session.opts.Quick {
		observer.Quick = f.claims
	}
	inv, scanErr := observer.Scan(ctx, scope, func(o *catalog.Object) bool {
		folder, err := f.loaded()
		worth := err == nil && folder.index.WorthReading(o)
		if worth {
			reviewer.expect(o)
		}
		return worth
	})
	folder, err := f.loaded()
	if err := cmp.Or(err, scanErr); err != nil {
		return nil, resync.Seen{}, err
	}

	index := folder.index
	changed := index.Changed(inv)
	reviewer.expectGone(changed, inv)
	seen, err := readAndCheck(ctx, observer, index, inv, changed)
	if err != nil {
		return nil, seen, err
	}
	if referrers := index.Referrers(seen); len(referrers) > 0 {
		if seen, err = readAndCheck(ctx, observer, index, inv, referrers); err != nil {
			return nil, seen, err
		}
	}
	lives := observer.Lives()
	for _, l := range lives {
		f.schemas.learn(l.Object.Type.Name, l.Schema)
	}
	if len(lives) > 0 {
		installed, err := f.session.provider(ctx)
		seen.ProviderSource = installed.Source
		return folder, seen, err
	}
	return folder, seen, nil
}

// claims waits until the folder is read. It has none if that fails, which ends the scan in any case.
func (f *openFolder) claims() []*catalog.Object {
	folder, err := f.loaded()
	if err != nil {
		return nil
	}
	return folder.index.Claims()
}

func readAndCheck(
	ctx context.Context, observer *live.Observer, index *resync.Index,
	inv *discover.Inventory, objects []*catalog.Object,
) (resync.Seen, error) {
	seen := resync.Seen{Inventory: inv}
	err := observer.Read(ctx, objects)
	if err != nil {
		return seen, err
	}
	seen.Claimed, err = observer.Check(ctx, index.Claims())
	for _, o := range inv.Objects {
		seen.Listed = append(seen.Listed, observer.Seen(o))
	}
	return seen, err
}

// followRenames puts a compartment's OCID in place of a path that it no longer has.
func followRenames(tenancy *discover.Tenancy, names []string, agreed *model.Estate) []string {
	followed := slices.Clone(names)
	for i, name := range names {
		if _, err := tenancy.Find(name); err == nil {
			continue
		}
		path := "::" + strings.ToLower(strings.ReplaceAll(strings.Trim(name, "/ "), "/", "::"))
		parents := report.Compartments(agreed)
		for _, r := range agreed.Resources {
			had := strings.ToLower("::" + parents[r.Address] + "::" + model.Text(r.Config, "name"))
			exists := r.Address.Type == catalog.CompartmentType && tenancy.Compartments[r.ID] != nil
			if exists && strings.HasSuffix(had, path) {
				followed[i] = r.ID
			}
		}
	}
	return followed
}

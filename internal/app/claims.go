package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tfsync/tfsync/internal/adopt"
	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/stacks"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// claims reads the states and lock files, besides the folder's own, that may hold an object.
func (s *session) claims(
	ctx context.Context, contents *project.Contents, locator *bind.Locator,
) (claims bind.Claims, warnings []string, err error) {
	claims = bind.Claims{State: contents.State, Locator: locator}
	store, err := s.store()
	if err != nil {
		return claims, nil, err
	}
	// Teams often may not read each other's workspaces, so this is no error.
	claims.Workspaces, err = store.OtherWorkspaces(ctx)
	if err != nil {
		warnings = append(warnings, "what the other workspaces hold could not all be read, "+
			"so check that nothing new here is theirs: "+err.Error())
	}
	if contents.Lock == nil {
		return claims, warnings, ctx.Err()
	}
	claims.Unmanaged = contents.Lock.Unmanaged
	claims.Parts, err = otherParts(s.tool.Dir, contents.Lock.Settings)
	return claims, warnings, err
}

// otherParts returns the lock files of a split export's other parts. An object
// that moves to another part's compartment stays with the state that it is in.
func otherParts(dir string, settings project.Settings) (map[string]*project.Lock, error) {
	if settings.Split == "" {
		return nil, nil
	}
	parts, err := project.Parts(filepath.Dir(dir))
	locks := map[string]*project.Lock{}
	for _, part := range parts {
		if part.Dir != dir {
			locks[filepath.Base(part.Dir)] = part.Lock
		}
	}
	return locks, err
}

// skipStates records in a lock what the states that --skip-state names manage, and their
// paths from the folder, under which later runs read them again.
func (s *session) skipStates(ctx context.Context, lock *project.Lock, paths []string) error {
	found, err := adopt.Find(ctx, s.api, paths, s.toolOptions)
	if err != nil {
		return fmt.Errorf("--skip-state: %w", err)
	}
	for _, source := range found.Sources {
		if err := s.rememberSkipped(lock, source); err != nil {
			return err
		}
		region := source.Region(s.credentials.Region)
		named := namedState{path: source.Path, file: source.File, region: region, state: source.State}
		s.skipped = append(s.skipped, named)
		held := s.heldIn(source.State, region)
		holders := bind.NewHolders(bind.Claims{Unmanaged: held})
		for _, r := range lock.Cloud().Resources {
			t := s.catalog.Type(r.Address.Type)
			if t == nil {
				continue
			}
			if _, both := holders.Of(t.Unlisted(r.Region, r.ID)); both {
				return fmt.Errorf("%s manages the object of %s too: "+
					"give it up here with `tfsync forget`, or there with `state rm`", source.Path, r.Address)
			}
		}
		if source.Stack != nil {
			lock.LeaveToStack(source.Stack.ID, held)
		} else {
			lock.Unmanaged = append(lock.Unmanaged, held...)
		}
	}
	return nil
}

func (s *session) rememberSkipped(lock *project.Lock, source *adopt.Source) error {
	if source.File == "" {
		return nil
	}
	way, err := project.Way(s.opts.Dir, source.File)
	if way == "terraform.tfstate" {
		return fmt.Errorf("--skip-state %s is this folder's own state: name another", source.Path)
	}
	if !slices.Contains(lock.Settings.SkipStates, way) {
		lock.Settings.SkipStates = append(lock.Settings.SkipStates, way)
	}
	return err
}

// rereadSkipped adds to a lock what the skipped states have come to manage since.
// Where a file is not at hand, the IDs that were recorded from it still hold.
func (s *session) rereadSkipped(lock *project.Lock) error {
	for _, way := range lock.Settings.SkipStates {
		if stacks.IsID(way) {
			continue
		}
		path := filepath.FromSlash(way)
		if !filepath.IsAbs(path) {
			path = filepath.Join(s.tool.Dir, path)
		}
		data, err := project.ReadIfThere(path)
		other, parseErr := state.Parse(data)
		if err := errors.Join(err, parseErr); err != nil {
			return fmt.Errorf("%s, which --skip-state named: %w", path, err)
		}
		lock.Unmanaged = append(lock.Unmanaged, s.heldIn(other, s.credentials.Region)...)
	}
	return nil
}

// heldIn lists the objects of another state. The region is for those whose entries do not tell.
func (s *session) heldIn(other *state.State, region string) []project.Unmanaged {
	return bind.Unmanaged(other, bind.NewLocator(s.catalog, other, nil, "", region))
}

// compartmentsIn returns the compartments that a state's resources lie in.
func compartmentsIn(s *state.State) []string {
	ids := map[string]bool{}
	for _, entry := range s.Entries() {
		ids[model.Text(entry.Attributes, "compartment_id")] = true
	}
	return slices.Sorted(maps.Keys(ids))
}

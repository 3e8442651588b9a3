package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfsync/tfsync/internal/adopt"
	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// readSkipped reads the states that --skip-state names. It returns them with
// their paths from the folder, under which later runs read them again.
func (s *session) readSkipped(ctx context.Context, paths []string) (sources []*adopt.Source, ways []string, err error) {
	found, err := adopt.Find(ctx, paths, s.toolOptions)
	if err != nil {
		return nil, nil, fmt.Errorf("--skip-state: %w", err)
	}
	for _, source := range found.Sources {
		if source.File == "" {
			continue
		}
		way, err := project.Way(s.Dir, source.File)
		if err != nil {
			return nil, nil, err
		}
		if way == "terraform.tfstate" {
			return nil, nil, fmt.Errorf("--skip-state %s is this folder's own state: name another", source.Path)
		}
		ways = append(ways, way)
	}
	return found.Sources, ways, nil
}

// rereadSkipped adds to a lock what the skipped states have come to manage since.
// Where a file is not at hand, the IDs that were recorded from it still hold.
func (s *session) rereadSkipped(lock *project.Lock) error {
	for _, way := range lock.Settings.SkipStates {
		path := filepath.FromSlash(way)
		if !filepath.IsAbs(path) {
			path = filepath.Join(s.tool.Dir, path)
		}
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		other, parseErr := state.Parse(data)
		if err := errors.Join(err, parseErr); err != nil {
			return fmt.Errorf("%s, which --skip-state named: %w", path, err)
		}
		lock.Unmanaged = append(lock.Unmanaged, s.heldIn(other)...)
	}
	return nil
}

// heldIn lists the objects in another state that tfsync could otherwise export.
func (s *session) heldIn(other *state.State) (held []project.Unmanaged) {
	locator := bind.NewLocator(s.catalog, other, "", s.credentials.Region)
	for _, entry := range other.Entries() {
		if t := s.catalog.Type(entry.Address.Type); t != nil && t.List != nil {
			o := locator.Object(entry)
			held = append(held, project.Unmanaged{Type: t.Name, Region: o.Key().Region, ID: o.ID, Reason: project.Skipped})
			// A user or group of the default domain is listed under its classic type.
			if twin := s.catalog.ClassicTwin(t.Name); twin != nil && model.Text(entry.Attributes, "ocid") != "" {
				held = append(held, project.Unmanaged{Type: twin.Name, ID: model.Text(entry.Attributes, "ocid"), Reason: project.Skipped})
			}
		}
	}
	return held
}

// skippedIn returns the objects that are left to other states.
func skippedIn(unmanaged []project.Unmanaged) map[catalog.Key]bool {
	keys := map[catalog.Key]bool{}
	for _, u := range unmanaged {
		if u.Reason == project.Skipped {
			keys[catalog.KeyOf(u.Type, u.Region, u.ID)] = true
		}
	}
	return keys
}

// skip records in a lock what the states that --skip-state names manage.
func (s *session) skip(ctx context.Context, lock *project.Lock, paths []string) error {
	sources, ways, err := s.readSkipped(ctx, paths)
	if err != nil {
		return err
	}
	for _, source := range sources {
		held := s.heldIn(source.State)
		keys := skippedIn(held)
		for _, r := range lock.Cloud().Resources {
			if keys[catalog.KeyOf(r.Address.Type, r.Region, r.ID)] {
				return fmt.Errorf("%s manages the object of %s too: give it up here with `tfsync forget`, or there with `state rm`", source.Path, r.Address)
			}
		}
		lock.Unmanaged = append(lock.Unmanaged, held...)
	}
	lock.Settings.SkipStates = joined(lock.Settings.SkipStates, ways)
	return nil
}

// compartmentsIn returns the compartments that a state's resources lie in.
func compartmentsIn(s *state.State) []string {
	ids := map[string]bool{}
	for _, entry := range s.Entries() {
		ids[model.Text(entry.Attributes, "compartment_id")] = true
	}
	return slices.Sorted(maps.Keys(ids))
}

package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// providerWish is what a folder's files say about the OCI provider.
type providerWish struct {
	lang.Requirement
	lockFile []byte
}

func readProviderWish(folder *project.Folder) (providerWish, error) {
	files, err := folder.Code()
	if err != nil {
		return providerWish{}, err
	}
	// Not through the folder, which would refuse to write once init has changed the file.
	lockFile, err := project.ReadIfThere(filepath.Join(folder.Dir, lang.LockFile))
	return providerWish{Requirement: lang.RequiredOCI(files), lockFile: lockFile}, err
}

// forNewFolder returns the version or constraint to install, given --provider-version.
func (w providerWish) forNewFolder(chosen string) (string, error) {
	if w.Block != "" && w.At == "" {
		return "", fmt.Errorf("%s: a module has one required_providers: "+
			`add oci = { source = "oracle/oci" } there`, w.Block)
	}
	return w.Choose(chosen, w.lockFile, schema.EmbeddedVersion)
}

// checkSameProvider refuses a --provider-version that would upgrade a folder.
func checkSameProvider(folder *project.Folder, lock *project.Lock, chosen string) error {
	if chosen == "" {
		return nil
	}
	wish, err := readProviderWish(folder)
	if err != nil {
		return err
	}
	locked, err := wish.LockedVersion(wish.lockFile)
	if have := cmp.Or(locked, lock.Settings.ProviderVersion); err == nil && have != chosen {
		return fmt.Errorf("%s has version %s of the OCI provider: for %s, change the version in required_providers, "+
			"run `init -upgrade`, then `tfsync sync`", folder.Dir, have, chosen)
	}
	return err
}

// followProvider brings a workspace in line with the provider that its folder has now.
func (w *workspace) followProvider(ctx context.Context) error {
	if err := checkSameProvider(w.folder, w.lock, w.ProviderVersion); err != nil {
		return err
	}
	now, err := w.providerVersion()
	if err != nil {
		return err
	}
	before := w.lock.Settings.ProviderVersion
	if w.lock.UseProvider(now) {
		w.upgrade = fmt.Sprintf("the OCI provider is now %s and was %s, so every resource was read again; "+
			"a change may be the provider's, and `tfsync sync` brings the code along", now, before)
	}
	if now == schema.EmbeddedVersion && w.upgrade == "" {
		return nil
	}
	return w.loadSchemas(ctx)
}

// providerVersion runs init only if the folder's files leave the version open.
func (w *workspace) providerVersion() (string, error) {
	wish, err := readProviderWish(w.folder)
	if err != nil {
		return "", err
	}
	locked, err := wish.LockedVersion(wish.lockFile)
	if locked != "" || err != nil {
		return locked, err
	}
	if recorded := w.lock.Settings.ProviderVersion; recorded != "" && wish.Versions == recorded {
		return recorded, nil
	}
	installed, err := w.provider()
	return installed.Version, err
}

// loadSchemas asks the provider about each type in the folder. The code cannot
// be read without: the embedded schema would hide the newer arguments.
func (w *workspace) loadSchemas(ctx context.Context) error {
	for _, r := range w.lock.Known().Resources {
		name := r.Address.Type
		t := w.catalog.Type(name)
		if t != nil && w.installed[name] == nil {
			plugin, err := w.reader.Client(t, cmp.Or(r.Region, w.credentials.Region))
			if err != nil {
				return err
			}
			block, err := plugin.Schema(ctx, name)
			// Reading such a resource reports it.
			if errors.Is(err, provider.ErrNoSuchType) {
				continue
			} else if err != nil {
				return err
			}
			w.installed[name] = schema.Combine(block, w.schemas(name))
		}
		if block := w.installed[name]; block != nil {
			block.AddDropped(r.Config)
		}
	}
	return nil
}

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

// followProvider brings the lock in line with the provider that the folder has now.
func (f *openFolder) followProvider(ctx context.Context) error {
	if err := checkSameProvider(f.folder, f.lock, f.session.opts.ProviderVersion); err != nil {
		return err
	}
	now, err := f.providerVersion(ctx)
	if err != nil {
		return err
	}
	before := f.lock.Settings.ProviderVersion
	if f.lock.UseProvider(now) {
		f.upgrade = fmt.Sprintf("the OCI provider is now %s and was %s, so every resource was read again; "+
			"a change may be the provider's, and `tfsync sync` brings the code along", now, before)
	}
	if now == schema.EmbeddedVersion && f.upgrade == "" {
		return nil
	}
	return f.loadSchemas(ctx)
}

// providerVersion runs init only if the folder's files leave the version open.
func (f *openFolder) providerVersion(ctx context.Context) (string, error) {
	wish, err := readProviderWish(f.folder)
	if err != nil {
		return "", err
	}
	locked, err := wish.LockedVersion(wish.lockFile)
	if locked != "" || err != nil {
		return locked, err
	}
	if recorded := f.lock.Settings.ProviderVersion; recorded != "" && wish.Versions == recorded {
		return recorded, nil
	}
	installed, err := f.session.provider(ctx)
	return installed.Version, err
}

// loadSchemas asks the provider about each type in the folder. The code cannot
// be read without: the embedded schema would hide the newer arguments.
func (f *openFolder) loadSchemas(ctx context.Context) error {
	for _, r := range f.lock.Known().Resources {
		name := r.Address.Type
		t := f.session.catalog.Type(name)
		if t != nil && f.schemas.installed[name] == nil {
			plugin, err := f.session.reader.Client(ctx, t, cmp.Or(r.Region, f.session.credentials.Region))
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
			f.schemas.learn(name, block)
		}
		if block := f.schemas.installed[name]; block != nil {
			block.AddDropped(r.Config)
		}
	}
	return nil
}

package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// installation gets the provider for a folder that has no code yet. It runs init
// in a private folder, beside the listing, so that a run which fails or is
// stopped leaves nothing among the user's files.
type installation struct {
	scratch string
	cancel  context.CancelFunc
	wait    func() (exec.Provider, error)
}

// install starts at once, and becomes the session's source of the provider.
func (s *session) install(ctx context.Context, folder *project.Folder) (*installation, error) {
	wish, err := readProviderWish(folder)
	if err != nil {
		return nil, err
	}
	versions, err := wish.forNewFolder(s.ProviderVersion)
	if err != nil {
		return nil, err
	}
	// The private folder and the parts of a split export have no .tofu file to go by.
	s.toolOptions.Prefer = s.tool.Name()
	in := &installation{scratch: filepath.Join(s.tool.Dir, project.PrivateDir, "init")}
	ctx, in.cancel = context.WithCancel(ctx)
	in.wait = inBackground(func() (exec.Provider, error) {
		if installed, err := s.tool.Provider(); err == nil {
			return installed, nil
		}
		defer s.Progress.Start("Installing the provider").End()
		return in.run(ctx, s.toolOptions, hclgen.Providers(wish.Source, versions))
	})
	s.provider = in.wait
	return in, nil
}

func (in *installation) run(ctx context.Context, opts exec.Options, code []byte) (exec.Provider, error) {
	if err := os.RemoveAll(in.scratch); err != nil {
		return exec.Provider{}, err
	}
	if err := os.MkdirAll(in.scratch, 0o700); err != nil {
		return exec.Provider{}, err
	}
	if err := os.WriteFile(filepath.Join(in.scratch, hclgen.ProvidersFile), code, 0o600); err != nil {
		return exec.Provider{}, err
	}
	tool, err := exec.Find(in.scratch, opts)
	if err != nil {
		return exec.Provider{}, err
	}
	if err := tool.Init(ctx); err != nil {
		return exec.Provider{}, err
	}
	return tool.Provider()
}

// handOver gives a folder that has its code the provider that was installed,
// which saves a second init. A folder with providers of its own is left to Terraform.
func (in *installation) handOver(ctx context.Context, tool *exec.Tool) error {
	if _, err := os.Lstat(filepath.Join(tool.Dir, lang.LockFile)); errors.Is(err, fs.ErrNotExist) {
		providers := filepath.Join(".terraform", "providers")
		lock, err := os.ReadFile(filepath.Join(in.scratch, lang.LockFile))
		if err == nil && linkTree(filepath.Join(in.scratch, providers), filepath.Join(tool.Dir, providers)) == nil {
			// If this fails, init does the work.
			_ = os.WriteFile(filepath.Join(tool.Dir, lang.LockFile), lock, 0o644)
		}
	}
	return tool.Init(ctx)
}

// linkTree copies a folder by links, since the provider's binary is 400 MB.
func linkTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		target := to + strings.TrimPrefix(path, from)
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(target, 0o755)
		case entry.Type() != fs.ModeSymlink:
			return os.Link(path, target)
		}
		source, err := filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
		return os.Symlink(source, target)
	})
}

func (in *installation) close() {
	in.cancel()
	_, _ = in.wait()
	_ = os.RemoveAll(in.scratch)
}

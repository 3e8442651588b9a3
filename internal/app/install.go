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
func (s *session) install(ctx context.Context) *installation {
	in := &installation{scratch: filepath.Join(s.tool.Dir, project.PrivateDir, "init")}
	ctx, in.cancel = context.WithCancel(ctx)
	in.wait = inBackground(func() (exec.Provider, error) {
		if installed, err := s.tool.Provider(); err == nil {
			return installed, nil
		}
		defer s.Progress.Start("Installing the provider").End()
		tool, err := exec.Find(in.scratch, s.toolOptions)
		err = errors.Join(err, os.RemoveAll(in.scratch), os.MkdirAll(in.scratch, 0o700),
			os.WriteFile(filepath.Join(in.scratch, hclgen.ProvidersFile), hclgen.Providers(hclgen.Options{}), 0o600))
		if err == nil {
			err = tool.Init(ctx)
		}
		if err != nil {
			return exec.Provider{}, err
		}
		return tool.Provider()
	})
	s.provider = in.wait
	return in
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

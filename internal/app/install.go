package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/terraform"
)

// installation gets the provider for a folder that has no code yet. It runs init
// in a private folder, beside the listing, so that a run which fails or is
// stopped leaves nothing among the user's files.
type installation struct {
	scratch string
	cancel  context.CancelFunc
	wait    func() (terraform.Provider, error)
}

// install starts at once, and becomes the session's source of the provider.
func (s *session) install(ctx context.Context) *installation {
	in := &installation{scratch: filepath.Join(s.tool.Dir, project.PrivateDir, "init")}
	ctx, in.cancel = context.WithCancel(ctx)
	in.wait = sync.OnceValues(func() (terraform.Provider, error) {
		if installed, err := s.tool.Provider(); err == nil {
			return installed, nil
		}
		defer s.Progress.Start("Installing the provider").End()
		tool, err := terraform.Find(in.scratch, s.toolOptions)
		err = errors.Join(err, os.RemoveAll(in.scratch), os.MkdirAll(in.scratch, 0o700),
			os.WriteFile(filepath.Join(in.scratch, hclgen.ProvidersFile), hclgen.Providers(hclgen.Options{}), 0o600))
		if err == nil {
			err = tool.Init(ctx)
		}
		if err != nil {
			return terraform.Provider{}, err
		}
		return tool.Provider()
	})
	s.provider = in.wait
	go func() { _, _ = in.wait() }()
	return in
}

// handOver moves the installed provider into the folder, which saves a second
// init. A folder that has been initialised before is left to Terraform.
func (in *installation) handOver(dir string) {
	names := []string{".terraform", ".terraform.lock.hcl"}
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return
		}
	}
	for _, name := range names {
		// If this fails, the next command that needs the provider runs init.
		_ = os.Rename(filepath.Join(in.scratch, name), filepath.Join(dir, name))
	}
}

func (in *installation) close() {
	in.cancel()
	_, _ = in.wait()
	_ = os.RemoveAll(in.scratch)
}

package exec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tfsync/tfsync/internal/tf/lang"
)

// ErrNoProvider means that the folder has no OCI provider installed.
var ErrNoProvider = errors.New("the OCI provider is not installed")

// ErrInit marks a failure of init, which a command may run on its way to something else.
var ErrInit = errors.New("then try again")

// Provider is an installed OCI provider.
type Provider struct {
	// Source is the full source address, with its host, as state records it.
	Source  string
	Version string
	// Path is the plugin's binary.
	Path string
}

// Init installs the folder's providers and modules and connects its backend. It
// does nothing where the OCI provider is installed: if more is missing, the
// command that finds out runs init then.
func (t *Tool) Init(ctx context.Context) error {
	if _, err := t.Provider(); err == nil {
		return nil
	}
	return t.runInit(ctx)
}

func (t *Tool) runInit(ctx context.Context) error {
	t.ranInit.Store(true)
	_, err := t.run(ctx, nil, "init", "-input=false", "-no-color")
	failed, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	fix := "put that right"
	switch text := strings.ToLower(failed.stderr); {
	case strings.Contains(text, "-upgrade"):
		fix = "add -upgrade"
	case strings.Contains(text, "migrat"):
		fix = "add -migrate-state or -reconfigure"
	case strings.Contains(text, "provider"):
		fix = "check the network, HTTPS_PROXY and any mirror in TF_CLI_CONFIG_FILE"
	case strings.Contains(text, "backend"):
		fix = "give the backend its credentials and any -backend-config"
	}
	return fmt.Errorf("%w\nRun `%s init` in %s (%s), %w", err, t.Name(), cmp.Or(t.standsFor, t.Dir), fix, ErrInit)
}

// Provider returns the folder's oracle/oci, or else its hashicorp/oci.
func (t *Tool) Provider() (Provider, error) {
	lock, _ := os.ReadFile(filepath.Join(t.Dir, lang.LockFile)) // init writes one that is missing
	for _, p := range lang.LockedOCI(lock) {
		if path := binaryIn(filepath.Join(t.dataDir(), "providers", p.Source, p.Version)); path != "" {
			return Provider{Source: p.Source, Version: p.Version, Path: path}, nil
		}
	}
	return Provider{}, fmt.Errorf("%w in %s: name oracle/oci in required_providers and run `%s init`",
		ErrNoProvider, t.Dir, t.Name())
}

func binaryIn(release string) string {
	// An Intel build of Terraform on an ARM Mac installs Intel providers.
	for _, arch := range []string{runtime.GOARCH, "amd64"} {
		dir := filepath.Join(release, runtime.GOOS+"_"+arch)
		files, _ := os.ReadDir(dir)
		for _, f := range files {
			if strings.HasPrefix(f.Name(), "terraform-provider-oci") && !f.IsDir() {
				return filepath.Join(dir, f.Name())
			}
		}
	}
	return ""
}

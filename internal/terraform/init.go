package terraform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// ErrNoProvider means that the folder has no OCI provider installed.
var ErrNoProvider = errors.New("the OCI provider is not installed")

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
	var failed *Error
	if !errors.As(err, &failed) {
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
	return fmt.Errorf("%w\nRun `%s init` in %s (%s), then try again", err, t.Name(), cmp.Or(t.standsFor, t.Dir), fix)
}

// Provider returns the folder's oracle/oci, or else its hashicorp/oci.
func (t *Tool) Provider() (Provider, error) {
	all, err := t.Providers()
	if err != nil {
		return Provider{}, err
	}
	return all[0], nil
}

// Providers returns each OCI provider that the folder has installed, oracle/oci
// first.
func (t *Tool) Providers() ([]Provider, error) {
	var lock struct {
		Providers []struct {
			Source  string   `hcl:"source,label"`
			Version string   `hcl:"version"`
			Rest    hcl.Body `hcl:",remain"`
		} `hcl:"provider,block"`
		Rest hcl.Body `hcl:",remain"`
	}
	// A dependency lock file that is missing or broken is for init to report.
	src, _ := os.ReadFile(filepath.Join(t.Dir, ".terraform.lock.hcl"))
	file, _ := hclsyntax.ParseConfig(src, "", hcl.InitialPos)
	_ = gohcl.DecodeBody(file.Body, nil, &lock)

	var found []Provider
	for _, suffix := range []string{"/oracle/oci", "/hashicorp/oci"} {
		for _, p := range lock.Providers {
			if !strings.HasSuffix(p.Source, suffix) {
				continue
			}
			if path := binaryIn(filepath.Join(t.dataDir(), "providers", p.Source, p.Version)); path != "" {
				found = append(found, Provider{Source: p.Source, Version: p.Version, Path: path})
			}
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%w in %s: name oracle/oci in required_providers and run `%s init`", ErrNoProvider, t.Dir, t.Name())
	}
	return found, nil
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

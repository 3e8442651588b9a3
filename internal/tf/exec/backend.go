package exec

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/state"
)

const (
	stateFile        = "terraform.tfstate"
	defaultWorkspace = "default"
	localBackend     = "local"
)

// savedBackend is the part of the data folder's terraform.tfstate that names the
// backend which init connected.
type savedBackend struct {
	Version int `json:"version"`
	Backend struct {
		Type   string         `json:"type"`
		Config map[string]any `json:"config"`
		Hash   uint64         `json:"hash"`
	} `json:"backend"`
}

func (t *Tool) savedBackend() (saved savedBackend, err error) {
	path := filepath.Join(t.dataDir(), stateFile)
	data, err := project.ReadIfThere(path)
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &saved)
	}
	if err != nil {
		return saved, fmt.Errorf("cannot read %s (%w): run `%s init -reconfigure`", path, err, t.Name())
	}
	return saved, nil
}

// Backend names the backend and the workspace from the folder's files alone.
func (t *Tool) Backend() (state.Backend, error) {
	config, err := t.backendConfig()
	if err != nil {
		return state.Backend{}, err
	}
	selected, err := project.ReadIfThere(filepath.Join(t.dataDir(), "environment"))
	if err != nil {
		return state.Backend{}, err
	}
	b := state.Backend{
		Type:      config.kind,
		Workspace: cmp.Or(t.getenv("TF_WORKSPACE"), string(bytes.TrimSpace(selected)), defaultWorkspace),
	}
	file := t.resolve(config.local.file(b.Workspace))
	b.Shared = b.Type != localBackend || !liesIn(t.Dir, file)
	if config.implicit || b.Type == localBackend && !config.connected && t.noInit {
		b.File = file
	}
	return b, nil
}

// backendConfig is what the code and the last init say about the backend.
type backendConfig struct {
	kind string
	// implicit means that neither names a backend.
	implicit bool
	// connected means that init has run for one.
	connected bool
	local     localSettings
}

type localSettings struct {
	Path         string `hcl:"path,optional"`
	WorkspaceDir string `hcl:"workspace_dir,optional"`
}

func (l localSettings) file(workspace string) string {
	if workspace == defaultWorkspace {
		return l.Path
	}
	return filepath.Join(l.WorkspaceDir, workspace, stateFile)
}

func (t *Tool) backendConfig() (backendConfig, error) {
	saved, err := t.savedBackend()
	if err != nil {
		return backendConfig{}, err
	}
	declared, settings, err := declaredBackend(t.Dir)
	if err != nil {
		return backendConfig{}, err
	}
	var local localSettings
	if declared == localBackend {
		_ = gohcl.DecodeBody(settings, nil, &local) // what Terraform would refuse keeps its default
	}
	// Only init knows what -backend-config has set.
	local.Path = cmp.Or(model.Text(saved.Backend.Config, "path"), local.Path, stateFile)
	local.WorkspaceDir = cmp.Or(model.Text(saved.Backend.Config, "workspace_dir"), local.WorkspaceDir, stateFile+".d")
	return backendConfig{
		kind:      cmp.Or(declared, saved.Backend.Type, localBackend),
		implicit:  declared == "" && saved.Backend.Type == "",
		connected: saved.Backend.Type != "",
		local:     local,
	}, nil
}

// liesIn reports whether a file, which need not exist, is in a folder once all links are followed.
func liesIn(dir, file string) bool {
	way, err := filepath.Rel(resolved(dir), resolved(file))
	return err == nil && filepath.IsLocal(way)
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

// declaredBackend returns the type of backend that the code asks for, or "".
func declaredBackend(dir string) (kind string, settings hcl.Body, err error) {
	names, err := fileNames(dir)
	// A dry run does not make its folder.
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", nil, err
	}
	sources := map[string][]byte{}
	for _, name := range lang.CodeFiles(names) {
		if sources[name], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
			return "", nil, err
		}
	}
	blocks := lang.Settings(sources,
		hcl.BlockHeaderSchema{Type: "backend", LabelNames: []string{"type"}},
		hcl.BlockHeaderSchema{Type: "state_store", LabelNames: []string{"type"}},
		hcl.BlockHeaderSchema{Type: "cloud"},
	)
	if len(blocks) == 0 {
		return "", nil, nil
	}
	last := blocks[len(blocks)-1]
	return append(last.Labels, last.Type)[0], last.Body, nil
}

// Pull returns the state, or nothing if there is none yet. A plain local state
// is read without Terraform, so the folder need not pass init.
func (t *Tool) Pull(ctx context.Context) (data []byte, err error) {
	b, err := t.Backend()
	if err != nil {
		return nil, err
	}
	if b.File != "" {
		return project.ReadIfThere(b.File)
	}
	err = t.initOnDemand(ctx, func() (err error) {
		data, err = t.run(ctx, nil, "state pull", "-no-color")
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the state from %s: %w", b, err)
	}
	return data, nil
}

// Push replaces the state under the backend's lock. Terraform refuses unless the
// lineage is the same and the serial is higher.
func (t *Tool) Push(ctx context.Context, data []byte) error {
	b, err := t.Backend()
	if err != nil {
		return err
	}
	_, statErr := os.Stat(b.File)
	isFirstLocalState := b.File != "" && statErr != nil
	if isFirstLocalState && createState(b.File, data) == nil {
		return nil
	}
	// Terraform needs about a gigabyte to push 10,000 entries.
	debug.FreeOSMemory()
	err = inPrivateDir(func(dir string) error {
		path := filepath.Join(dir, stateFile)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return err
		}
		return t.initOnDemand(ctx, func() error {
			_, err := t.run(ctx, nil, "state push", "-no-color", "-lock=true", path)
			return err
		})
	})
	if err == nil && isFirstLocalState {
		// Terraform lets everyone read a new state file, and it holds secrets.
		return os.Chmod(b.File, 0o600)
	}
	return err
}

// createState writes a folder's first local state, which saves a run of
// Terraform that would take a sixth of an export. No lock is needed: the link
// fails if the file is there, and Terraform creates it before it locks it.
func createState(path string, data []byte) error {
	// The name is one that .gitignore covers, in case a kill leaves it behind.
	file, err := os.CreateTemp(filepath.Dir(path), stateFile+".*.new")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Link(file.Name(), path)
}

// inPrivateDir lends do a folder that only this user can read.
func inPrivateDir(do func(dir string) error) error {
	dir, err := os.MkdirTemp("", "tfsync-")
	if err != nil {
		return err
	}
	return errors.Join(do(dir), os.RemoveAll(dir))
}

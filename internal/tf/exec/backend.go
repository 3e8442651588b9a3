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

	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

const (
	stateFile        = "terraform.tfstate"
	defaultWorkspace = "default"
)

// Backend says where a folder's state is kept.
type Backend struct {
	Type      string `json:"type"` // "local", "s3", "http", "cloud", ...
	Workspace string `json:"workspace"`
	// File is the state's path where it can be read without Terraform.
	File string `json:"-"`
}

// Remote reports whether other checkouts may share the state.
func (b Backend) Remote() bool { return b.Type != "local" }

func (b Backend) String() string {
	return fmt.Sprintf("the %s backend, workspace %s", b.Type, b.Workspace)
}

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
func (t *Tool) Backend() (Backend, error) {
	saved, err := t.savedBackend()
	if err != nil {
		return Backend{}, err
	}
	declared, settings, err := declaredBackend(t.Dir)
	if err != nil {
		return Backend{}, err
	}
	selected, err := project.ReadIfThere(filepath.Join(t.dataDir(), "environment"))
	if err != nil {
		return Backend{}, err
	}
	b := Backend{
		Type:      cmp.Or(declared, saved.Backend.Type),
		Workspace: cmp.Or(t.getenv("TF_WORKSPACE"), string(bytes.TrimSpace(selected)), defaultWorkspace),
	}
	switch {
	case b.Type == "":
		b.Type, b.File = "local", t.localFile(b.Workspace, nil)
	case declared == "local" && saved.Backend.Type == "" && t.noInit:
		b.File = t.localFile(b.Workspace, settings)
	}
	return b, nil
}

// localFile is where the local backend keeps a workspace's state.
func (t *Tool) localFile(workspace string, settings hcl.Body) string {
	local := struct {
		Path         string `hcl:"path,optional"`
		WorkspaceDir string `hcl:"workspace_dir,optional"`
	}{stateFile, stateFile + ".d"}
	if settings != nil {
		_ = gohcl.DecodeBody(settings, nil, &local) // what Terraform would refuse keeps its default
	}
	if workspace != defaultWorkspace {
		local.Path = filepath.Join(local.WorkspaceDir, workspace, stateFile)
	}
	return t.resolve(local.Path)
}

// declaredBackend returns the type of backend that the code asks for, or "".
func declaredBackend(dir string) (kind string, settings hcl.Body, err error) {
	names, err := fileNames(dir)
	if err != nil {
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
	_, missing := os.Stat(b.File)
	if b.File != "" && missing != nil && createState(b.File, data) == nil {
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
	if err == nil && b.File != "" && missing != nil {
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

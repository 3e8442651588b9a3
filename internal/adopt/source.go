// Package adopt works out what a tfsync folder takes over from other Terraform
// states, what to call it, and how to retire those states. It never writes to
// their folders.
package adopt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/stacks"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Source is one old state.
type Source struct {
	// Path is its folder, or the file or stack that the user named.
	Path  string
	State *state.State
	// Tool runs in its folder, and is nil for a file.
	Tool *exec.Tool
	// File is the state's own file, or "" if a backend holds it.
	File string
	// Workspace is the one that its folder had selected.
	Workspace string
	// Stack is nil unless Resource Manager holds the state.
	Stack *stacks.Stack
}

// Region is that of an object whose state does not tell. A stack's provider has the stack's own.
func (s *Source) Region(fallback string) string {
	if s.Stack != nil {
		return s.Stack.Region
	}
	return fallback
}

// Way returns the path from a folder to the state, or the OCID of its stack.
func (s *Source) Way(dir string) (string, error) {
	if s.Stack != nil {
		return s.Stack.ID, nil
	}
	return project.Way(dir, s.Path)
}

// Found is all that lies under some paths.
type Found struct {
	Sources   []*Source
	Workbooks []string
	// Passed are the states of workspaces that are not selected.
	Passed []string
}

// Find reads the states at or below each path: one for a plain Terraform folder,
// one for each region or service of a CD3 outdir. The OCID of a stack stands for its state.
func Find(ctx context.Context, api *client.API, paths []string, opts exec.Options) (*Found, error) {
	found := &Found{}
	opts.NoInit = true
	for _, top := range paths {
		if stacks.IsID(top) {
			stack, err := stacks.Read(ctx, api, top)
			if err != nil {
				return nil, fmt.Errorf("stack %s: %w", top, api.Credentials().Explain(err))
			}
			found.Sources = append(found.Sources, &Source{Path: top, State: stack.State, Stack: stack})
			continue
		}
		before := len(found.Sources)
		if err := found.under(ctx, top, opts); err != nil {
			return nil, err
		}
		if len(found.Sources) == before {
			return nil, fmt.Errorf("%s has no state with resources in it: name a folder in which Terraform was run, "+
				"or the output of `terraform state pull`", top)
		}
	}
	return found, nil
}

func (f *Found) under(ctx context.Context, top string, opts exec.Options) error {
	info, err := os.Stat(top)
	if err != nil && strings.HasPrefix(top, "ocid1.") {
		return fmt.Errorf("%s is neither a file nor the OCID of a stack, which starts with ocid1.ormstack", top)
	} else if err != nil {
		return err
	}
	if !info.IsDir() {
		data, err := os.ReadFile(top)
		if err != nil {
			return err
		}
		if len(data) == 0 {
			return fmt.Errorf("%s is empty: if `terraform state pull` wrote it, that failed", top)
		}
		return f.add(&Source{Path: top, File: top}, data)
	}
	return fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(top, name)
		switch base := filepath.Base(name); {
		case err != nil:
			return fmt.Errorf("%s: %w", top, err)
		case !entry.IsDir():
			if strings.EqualFold(filepath.Ext(base), ".xlsx") && !strings.HasPrefix(base, "~$") {
				f.Workbooks = append(f.Workbooks, path)
			}
			return nil
		// CD3 moves old files to backup_*.
		case name != "." && (base[0] == '.' || strings.HasPrefix(base, "backup_") || base == "terraform.tfstate.d"):
			return fs.SkipDir
		}
		return f.inFolder(ctx, path, opts)
	})
}

func (f *Found) inFolder(ctx context.Context, dir string, opts exec.Options) error {
	if lock, _ := os.ReadFile(filepath.Join(dir, lang.LockFile)); strings.Contains(string(lock), "tofu init") {
		opts.Prefer = "tofu"
	}
	tool, err := exec.Find(dir, opts)
	if err != nil {
		return err
	}
	backend, err := tool.Backend()
	if err != nil {
		return err
	}
	data, err := tool.Pull(ctx)
	if err != nil {
		return errors.Join(fmt.Errorf("%s: %w", dir, err),
			fmt.Errorf("tfsync leaves that folder as it is: run `%s init` there yourself, or name the output of "+
				"`state pull` in its place", tool.Name()))
	}
	// Skipping a unit as a folder without state would silently leave its objects behind.
	if unit, hasCode := exec.TerragruntUnit(dir); unit && !hasCode && len(data) == 0 {
		return fmt.Errorf("%s is a Terragrunt unit, so Terragrunt has its state: in it, run "+
			"`terragrunt exec --in-download-dir -- tfsync adopt /NEW/FOLDER --from .`, "+
			"or give --from the output of `terragrunt state pull`", dir)
	}
	workspaces, _ := os.ReadDir(filepath.Join(dir, "terraform.tfstate.d"))
	for _, w := range workspaces {
		if w.Name() != backend.Workspace {
			f.Passed = append(f.Passed, filepath.Join(dir, "terraform.tfstate.d", w.Name(), "terraform.tfstate"))
		}
	}
	return f.add(&Source{Path: dir, Tool: tool, File: backend.File, Workspace: backend.Workspace}, data)
}

func (f *Found) add(s *Source, data []byte) (err error) {
	if s.State, err = state.Parse(data); err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	if s.Tool == nil || len(s.State.Addresses()) > 0 {
		f.Sources = append(f.Sources, s)
	}
	return nil
}

package exec

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// OtherWorkspaces returns the states of the backend's other workspaces, by name.
// Those that cannot be read are in the error, and the rest are returned with it.
func (t *Tool) OtherWorkspaces(ctx context.Context) (map[string]*state.State, error) {
	backend, err := t.Backend()
	if err != nil {
		return nil, err
	}
	config, err := t.backendConfig()
	if err != nil {
		return nil, err
	}
	names, err := t.workspaceNames(ctx, config)
	if err != nil {
		return nil, err
	}
	states := map[string]*state.State{}
	var failures []error
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == backend.Workspace }) {
		if other, err := t.pullWorkspace(ctx, config, name); err != nil {
			failures = append(failures, fmt.Errorf("workspace %s: %w", name, err))
		} else {
			states[name] = other
		}
	}
	return states, errors.Join(failures...)
}

func (t *Tool) workspaceNames(ctx context.Context, config backendConfig) (names []string, err error) {
	switch config.kind {
	case "http":
		// It has no workspaces.
		return nil, nil
	case localBackend:
		entries, _ := os.ReadDir(t.resolve(config.local.WorkspaceDir)) // most folders have none
		for _, entry := range entries {
			if entry.IsDir() {
				names = append(names, entry.Name())
			}
		}
		return append(names, defaultWorkspace), nil
	}
	out, err := t.run(ctx, nil, "workspace list", "-no-color")
	for line := range strings.Lines(string(out)) {
		// Names are indented or starred. Any other line is a remark.
		if strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "* ") {
			names = append(names, strings.TrimSpace(line[2:]))
		}
	}
	return names, err
}

func (t *Tool) pullWorkspace(ctx context.Context, config backendConfig, name string) (*state.State, error) {
	var data []byte
	var err error
	if config.kind == localBackend {
		data, err = project.ReadIfThere(t.resolve(config.local.file(name)))
	} else {
		data, err = t.run(ctx, []string{"TF_WORKSPACE=" + name}, "state pull", "-no-color")
	}
	if err != nil {
		return nil, err
	}
	return state.Parse(data)
}

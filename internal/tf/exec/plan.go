package exec

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/plan"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// exitChanges is the status of a plan that succeeded and is not empty, if the
// user has added -detailed-exitcode.
const exitChanges = 2

// PlanOptions shape one plan.
type PlanOptions struct {
	// Args are added to the command: "-refresh=false", "-parallelism=64".
	Args []string
	// State, if not nil, is planned against in place of the folder's own state.
	State []byte
	// OnlyChanges lets a plan without changes come back with nothing in it,
	// which saves a run of Terraform.
	OnlyChanges bool
}

// SavedPlan is a plan file, which only a further run of Terraform can turn into JSON.
type SavedPlan struct {
	// Empty means that the plan has succeeded, and has no changes.
	Empty bool

	tool    *Tool
	content []byte
	// detached means that it was made against a copy of the state.
	detached bool
	// tuning is the environment that has made the plan faster.
	tuning tuning
}

// Plan plans without taking the state's lock. When it fails the error is an
// *Error with the diagnostics, and the plan holds as much as Terraform had
// worked out, or is nil.
func (t *Tool) Plan(ctx context.Context, opts PlanOptions) (*tfjson.Plan, error) {
	saved, err := t.SavePlan(ctx, opts)
	switch {
	case saved == nil:
		return nil, err
	case err != nil:
		partial, _ := saved.Show(ctx) // the plan's own error is the one to report
		return partial, err
	case saved.Empty && opts.OnlyChanges:
		return &tfjson.Plan{}, nil
	}
	return saved.Show(ctx)
}

// SavePlan is the first half of Plan. A plan that fails may have been saved too.
func (t *Tool) SavePlan(ctx context.Context, opts PlanOptions) (saved *SavedPlan, err error) {
	once := func() (err error) {
		tuned := t.tune(opts.State)
		saved, err = t.savePlan(ctx, opts, tuned)
		if len(tuned.services) > 0 && lacksService(err) {
			tuned.services = nil
			saved, err = t.savePlan(ctx, opts, tuned)
		}
		return err
	}
	err = t.initOnDemand(ctx, func() error {
		if t.retryPlan == nil {
			return once()
		}
		return t.retryPlan(ctx, once)
	})
	return saved, err
}

// planCommand returns the arguments of a plan that is saved in a private folder.
func planCommand(dir string, opts PlanOptions) []string {
	own := []string{"-json", "-no-color", "-input=false", "-lock=false", "-out=" + filepath.Join(dir, planFile)}
	args := slices.Concat(own, opts.Args)
	if opts.State != nil {
		args = append(args, "-state="+filepath.Join(dir, stateFile))
	}
	return args
}

const planFile = "plan"

func (t *Tool) savePlan(ctx context.Context, opts PlanOptions, tuned tuning) (*SavedPlan, error) {
	saved := &SavedPlan{tool: t, detached: opts.State != nil, tuning: tuned}
	var output []byte
	err := inPrivateDir(func(dir string) error {
		env, err := saved.environment(dir)
		if err != nil {
			return err
		}
		if saved.detached {
			if err := os.WriteFile(filepath.Join(dir, stateFile), opts.State, 0o600); err != nil {
				return err
			}
		}
		var argsEnv []string
		opts.Args, argsEnv = t.planArgs(opts.Args)
		var planErr error
		output, planErr = t.run(ctx, slices.Concat(env, argsEnv), "plan", planCommand(dir, opts)...)
		saved.content, err = project.ReadIfThere(filepath.Join(dir, planFile))
		return errors.Join(planErr, err)
	})
	log := plan.ReadLog(output)
	failed, exited := errors.AsType[*Error](err)
	switch {
	case err == nil:
		saved.Empty = log.Empty
		return saved, nil
	case !exited:
		return nil, err
	case failed.exit.ExitCode() == exitChanges:
		return saved, nil
	}
	failed.Diagnostics = log.Errors
	if saved.content == nil {
		return nil, failed
	}
	return saved, failed
}

// environment writes, in a private folder, the files that its variables name.
func (p *SavedPlan) environment(dir string) ([]string, error) {
	env, err := p.tuning.environment(dir)
	if err != nil || !p.detached {
		return env, err
	}
	detached, err := p.tool.detachBackend(dir)
	return append(env, detached...), err
}

// Show reads the plan.
func (p *SavedPlan) Show(ctx context.Context) (shown *tfjson.Plan, err error) {
	err = inPrivateDir(func(dir string) error {
		env, err := p.environment(dir)
		if err != nil {
			return err
		}
		path := filepath.Join(dir, planFile)
		if err := os.WriteFile(path, p.content, 0o600); err != nil {
			return err
		}
		shown, err = p.tool.show(ctx, env, path)
		return err
	})
	return shown, err
}

// PriorState returns the state as the plan has refreshed it. A plan file is a zip archive that
// holds this state, but no release promises that, so a caller must be able to do without.
func (p *SavedPlan) PriorState() (*state.State, error) {
	archive, err := zip.NewReader(bytes.NewReader(p.content), int64(len(p.content)))
	if err != nil {
		return nil, fmt.Errorf("cannot open the plan file: %w", err)
	}
	data, err := fs.ReadFile(archive, "tfstate")
	if err != nil {
		return nil, fmt.Errorf("cannot read the state in the plan file: %w", err)
	}
	return state.Parse(data)
}

// detachBackend returns the environment under which Terraform honours -state,
// which remote backends ignore. It points to a private data folder whose saved
// backend is local but has the real one's hash, so the code is accepted as it
// is. The real backend's settings are not there, so it cannot be reached.
func (t *Tool) detachBackend(dir string) ([]string, error) {
	b, err := t.Backend()
	if err != nil {
		return nil, err
	}
	saved, err := t.savedBackend()
	if err != nil || saved.Backend.Type == "" {
		return nil, err
	}
	data := filepath.Join(dir, "data")
	if err := os.Mkdir(data, 0o700); err != nil {
		return nil, err
	}
	for _, name := range []string{"providers", "modules"} {
		if err := link(filepath.Join(t.dataDir(), name), filepath.Join(data, name)); err != nil {
			return nil, err
		}
	}
	saved.Backend.Type = localBackend
	saved.Backend.Config = map[string]any{
		"path":          filepath.Join(dir, stateFile),
		"workspace_dir": filepath.Join(dir, "workspaces"),
	}
	text, err := json.Marshal(saved)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(data, stateFile), text, 0o600); err != nil {
		return nil, err
	}
	return []string{"TF_DATA_DIR=" + data, "TF_WORKSPACE=" + b.Workspace}, nil
}

// Show reads a plan that the user has saved in this folder.
func (t *Tool) Show(ctx context.Context, file string) (shown *tfjson.Plan, err error) {
	file, err = filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	err = t.initOnDemand(ctx, func() (err error) {
		shown, err = t.show(ctx, nil, file)
		return err
	})
	return shown, err
}

func (t *Tool) show(ctx context.Context, env []string, file string) (*tfjson.Plan, error) {
	out, err := t.run(ctx, env, "show", "-json", "-no-color", file)
	if err != nil {
		return nil, err
	}
	return plan.Parse(out)
}

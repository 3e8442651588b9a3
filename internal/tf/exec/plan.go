package exec

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

// exitChanges is the status of a plan that succeeded and is not empty.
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

// Plan plans without taking the state's lock. When it fails the error is an
// *Error with the diagnostics, and the plan holds as much as Terraform had
// worked out, or is nil.
func (t *Tool) Plan(ctx context.Context, opts PlanOptions) (plan *tfjson.Plan, err error) {
	err = t.initOnDemand(ctx, func() error {
		return inPrivateDir(func(dir string) (err error) {
			plan, err = t.planIn(ctx, dir, opts)
			return err
		})
	})
	return plan, err
}

func (t *Tool) planIn(ctx context.Context, dir string, opts PlanOptions) (*tfjson.Plan, error) {
	saved := filepath.Join(dir, "plan")
	args := slices.Concat([]string{"-json", "-no-color", "-input=false", "-lock=false", "-detailed-exitcode", "-out=" + saved}, opts.Args)
	var env []string
	if opts.State != nil {
		path := filepath.Join(dir, stateFile)
		err := os.WriteFile(path, opts.State, 0o600)
		if err != nil {
			return nil, err
		}
		if env, err = t.detachBackend(dir); err != nil {
			return nil, err
		}
		args = append(args, "-state="+path)
	}

	log, err := t.run(ctx, env, "plan", args...)
	var failed *Error
	switch {
	case err == nil && opts.OnlyChanges:
		return &tfjson.Plan{}, nil
	case err == nil, errors.As(err, &failed) && failed.exit.ExitCode() == exitChanges:
		return t.show(ctx, env, saved)
	case failed == nil:
		return nil, err
	}
	failed.Diagnostics = errorsIn(log)
	if _, err := os.Stat(saved); err != nil {
		return nil, failed
	}
	partial, _ := t.show(ctx, env, saved) // the plan's own error is the one to report
	return partial, failed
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
		from, to := filepath.Join(t.dataDir(), name), filepath.Join(data, name)
		if _, err := os.Stat(from); errors.Is(err, fs.ErrNotExist) || os.Symlink(from, to) == nil {
			continue
		}
		// Windows lets few accounts make links.
		if err := os.CopyFS(to, os.DirFS(from)); err != nil {
			return nil, err
		}
	}
	saved.Backend.Type = "local"
	saved.Backend.Config = map[string]any{"path": filepath.Join(dir, stateFile), "workspace_dir": filepath.Join(dir, "workspaces")}
	text, err := json.Marshal(saved)
	if err != nil {
		return nil, err
	}
	return []string{"TF_DATA_DIR=" + data, "TF_WORKSPACE=" + b.Workspace}, os.WriteFile(filepath.Join(data, stateFile), text, 0o600)
}

// errorsIn picks the errors from the lines that `plan -json` prints.
func errorsIn(log []byte) (found []tfjson.Diagnostic) {
	for line := range bytes.Lines(log) {
		var message struct{ Diagnostic tfjson.Diagnostic }
		if json.Unmarshal(line, &message) == nil && message.Diagnostic.Severity == tfjson.DiagnosticSeverityError {
			found = append(found, message.Diagnostic)
		}
	}
	return found
}

// Show reads a plan that was saved in this folder.
func (t *Tool) Show(ctx context.Context, planFile string) (plan *tfjson.Plan, err error) {
	if planFile, err = filepath.Abs(planFile); err != nil {
		return nil, err
	}
	err = t.initOnDemand(ctx, func() (err error) {
		plan, err = t.show(ctx, nil, planFile)
		return err
	})
	return plan, err
}

func (t *Tool) show(ctx context.Context, env []string, planFile string) (*tfjson.Plan, error) {
	out, err := t.run(ctx, env, "show", "-json", "-no-color", planFile)
	if err != nil {
		return nil, err
	}
	return ParsePlan(out)
}

// ErrPartialPlan comes with a plan that was saved by a run which failed.
var ErrPartialPlan = errors.New("the plan is of a run that failed")

// ParsePlan reads the output of `terraform show -json`, with numbers as
// json.Number.
func ParsePlan(data []byte) (*tfjson.Plan, error) {
	type fields tfjson.Plan // without its UnmarshalJSON, which drops "errored"
	var read struct {
		fields
		Errored bool `json:"errored"`
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(&read)
	plan := tfjson.Plan(read.fields)
	if err := cmp.Or(err, plan.Validate()); err != nil {
		return nil, fmt.Errorf("cannot read the plan: %w", err)
	}
	if read.Errored {
		return &plan, ErrPartialPlan
	}
	return &plan, nil
}

package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/project"
)

// RepairOptions are the flags of repair.
type RepairOptions struct {
	BindOptions
	DryRun bool
	// Emit names a file for the steps, as a script.
	Emit string
	// Confirm sees the bindings, if there are any, and says whether to push them.
	Confirm func(*Bound) (bool, error)
}

// Repair rebinds the stale entries in any Terraform folder's state, and binds
// what the plan would create although it exists.
func Repair(ctx context.Context, opts RepairOptions) (*Bound, error) {
	if old, err := os.ReadFile(opts.Emit); err == nil && len(old) > 0 && (!importer.IsScript(old) || filepath.Base(opts.Emit) == project.ScriptFile) {
		return nil, fmt.Errorf("--emit: %s exists and is no earlier repair script: name another file", opts.Emit)
	}
	open := project.Acquire
	if opts.DryRun {
		open = project.Open
	}
	return withBinding(ctx, opts.BindOptions, open, func(b *binding) error {
		if opts.Emit != "" && len(b.planFlags.Vars) > 0 {
			return errors.New("--emit does not write -var into a script, since it may be secret: use -var-file, or TF_VAR_ variables")
		}
		if err := b.decide(ctx, bind.Options{CheckState: true, Twins: true}); err != nil {
			return err
		}
		if opts.Emit != "" {
			if err := b.emit(opts.Emit); err != nil {
				return fmt.Errorf("--emit: %w", err)
			}
		}
		if opts.DryRun || len(b.decided.Bindings) == 0 {
			return nil
		}
		if yes, err := opts.Confirm(b.result); err != nil || !yes {
			return err
		}
		return b.commit(ctx)
	})
}

func (b *binding) emit(file string) error {
	steps := make([]importer.Step, len(b.decided.Bindings))
	for i, binding := range b.decided.Bindings {
		steps[i] = importer.Step{Address: binding.Address, ID: binding.Live.Object.ID, StateID: binding.Live.StateID(), OldID: binding.OldID}
	}
	way, err := project.Way(filepath.Dir(file), b.tool.Dir)
	if err != nil {
		return err
	}
	b.result.Script = file
	return os.WriteFile(file, importer.ScriptOf(steps, importer.Setting{
		Tool: b.tool.Name(), Dir: way, Workspace: b.tx.Backend.Workspace, VarFiles: b.planFlags.VarFiles,
	}), 0o755)
}

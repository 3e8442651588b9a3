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
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// RepairOptions are the flags of repair.
type RepairOptions struct {
	BindOptions
	// Emit names a file for the steps, as a script.
	Emit string
	// Confirm sees the bindings, if there are any, and says whether to push them.
	Confirm func(*Bound) (bool, error)
}

// Repair rebinds the stale entries in any Terraform folder's state, and binds
// what the plan would create although it exists.
func Repair(ctx context.Context, opts RepairOptions) (*Bound, error) {
	old, _ := os.ReadFile(opts.Emit) // a file that cannot be read is reported when it is to be written
	if len(old) > 0 && (!importer.IsScript(old) || filepath.Base(opts.Emit) == project.ScriptFile) {
		return nil, fmt.Errorf("--emit: %s exists and is no earlier repair script: name another file", opts.Emit)
	}
	flags, err := lang.ParseFlags(opts.PlanArgs)
	if err != nil {
		return nil, err
	}
	if opts.Emit != "" && flags.HasVars() {
		return nil, errors.New("--emit does not write -var into a script, since it may be secret: " +
			"use -var-file, or TF_VAR_ variables")
	}
	return withBinding(ctx, opts.BindOptions, func(b *binding) (*Bound, error) {
		b.scanState(ctx)
		decided, err := b.decide(ctx, bind.Task{Start: b.contents.NewChangeSet(), CheckState: true, MatchCreates: true})
		if err != nil {
			return nil, err
		}
		update, err := b.contents.Prepare(decided.Set)
		if err != nil {
			return nil, err
		}
		result, err := b.describe(ctx, decided, update)
		if err != nil {
			return nil, err
		}
		if opts.Emit != "" {
			if err := b.emit(opts.Emit, decided.Bindings, flags.VarFiles()); err != nil {
				return nil, fmt.Errorf("--emit: %w", err)
			}
			result.Script = opts.Emit
		}
		if opts.DryRun || len(decided.Bindings) == 0 {
			return result, nil
		}
		if yes, err := opts.Confirm(result); err != nil || !yes {
			return result, err
		}
		written, err := b.session.commit(ctx, b.folder, update, b.tx, "repair")
		result.State = written.State
		return result, err
	})
}

// scanState lists what the search for stale entries is about to, so that the plans need not refresh it.
func (b *binding) scanState(ctx context.Context) {
	s := b.session
	stored := b.tx.State
	lock := s.lockToScanWith(b.folder, stored)
	if lock == nil {
		return
	}
	s.checkListing(ctx, b.folder, lock, stored, b.observer, func() error {
		objects := listableIn(stored, s.locator(stored, lock, b.observer.Tenancy))
		if err := b.observer.CheckTenancy(objects); err != nil {
			return err
		}
		return b.observer.List(ctx, objects)
	})
}

func (b *binding) emit(file string, bindings []bind.Binding, varFiles []string) error {
	var steps []importer.Step
	for _, binding := range bindings {
		steps = append(steps, importer.Step{
			Address: binding.Address,
			ID:      binding.Live.Object.ID,
			StateID: binding.Live.StateID(),
			OldID:   binding.OldID,
		})
	}
	tool := b.session.tool
	way, err := project.Way(filepath.Dir(file), tool.Dir)
	if err != nil {
		return err
	}
	setting := importer.Setting{Tool: tool.Name(), Dir: way, Workspace: b.tx.Backend.Workspace, VarFiles: varFiles}
	return os.WriteFile(file, importer.ScriptOf(steps, setting), 0o755)
}

// Package importer puts cloud objects into Terraform's state: by one
// transaction, or through a script or import blocks that the user runs.
package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// ErrRaced means that someone else wrote the state during a transaction.
var ErrRaced = errors.New("the state changed while tfsync was working, so nothing was pushed: run the command again")

// Transaction is one change to a folder's state. Nothing is written, and no
// lock is held, until Commit.
type Transaction struct {
	// Backend is where Commit will push. Tell the user before it does.
	Backend exec.Backend
	// Before is the state as it was pulled. It must not be edited.
	Before *state.State
	// State is the copy to edit.
	State *state.State

	tool   *exec.Tool
	pulled []byte
}

// Receipt says what a transaction did.
type Receipt struct {
	Backend exec.Backend `json:"backend"`
	// Changed counts the addresses. With none, nothing was pushed.
	Changed int `json:"changed"`
	// Backup is the path of the old state, or "" if there was none.
	Backup string `json:"backup,omitempty"`
}

// Begin pulls the state.
func Begin(ctx context.Context, tool *exec.Tool) (*Transaction, error) {
	tx := &Transaction{tool: tool}
	var err error
	if tx.Backend, err = tool.Backend(); err != nil {
		return nil, err
	}
	if tx.pulled, err = tool.Pull(ctx); err != nil {
		return nil, err
	}
	if tx.Before, err = state.Parse(tx.pulled); err != nil {
		return nil, fmt.Errorf("%s (%s): %w", tool.Dir, tx.Backend, err)
	}
	tx.State = tx.Before.Clone()
	return tx, nil
}

// Plan plans against the edited copy.
func (tx *Transaction) Plan(ctx context.Context, opts exec.PlanOptions) (plan *tfjson.Plan, err error) {
	if opts.State, err = tx.State.Bytes(); err != nil {
		return nil, err
	}
	return tx.tool.Plan(ctx, opts)
}

// Commit pushes the copy if it differs, and reads it back. It ends the transaction.
func (tx *Transaction) Commit(ctx context.Context) (Receipt, error) {
	receipt := Receipt{Backend: tx.Backend}
	changed := tx.State.Changes(tx.Before)
	if len(changed) == 0 {
		return receipt, nil
	}
	if err := tx.checkOneAddress(changed); err != nil {
		return receipt, err
	}
	// A writer that gets in after the pull below has used this serial, and
	// Terraform refuses a second state with the same one.
	tx.State.Serial = tx.Before.Serial + 1
	data, err := tx.State.Bytes()
	if err != nil {
		return receipt, err
	}
	if err := tx.checkUnchanged(ctx); err != nil {
		return receipt, err
	}
	if len(bytes.TrimSpace(tx.pulled)) > 0 {
		if receipt.Backup, err = project.BackUpState(tx.tool.Dir, tx.pulled); err != nil {
			return receipt, fmt.Errorf("cannot back up the state, so nothing was pushed: %w", err)
		}
	}
	if err := tx.tool.Push(ctx, data); err != nil {
		return receipt, tx.explainPush(ctx, err, receipt)
	}
	if err := tx.readBack(ctx, changed); err != nil {
		return receipt, fmt.Errorf("the push to %s cannot be confirmed: %w%s", tx.Backend, err, restoreHint(receipt))
	}
	receipt.Changed = len(changed)
	return receipt, nil
}

// checkOneAddress refuses a new binding of an object that another address holds:
// removing either from the code would destroy it under the other.
func (tx *Transaction) checkOneAddress(changed []model.Address) error {
	bound := map[model.Address]bool{}
	for _, addr := range changed {
		bound[addr] = tx.State.ID(addr) != tx.Before.ID(addr)
	}
	byID := map[string][]model.Address{}
	for _, addr := range tx.State.Addresses() {
		id := tx.State.ID(addr)
		if id != "" && state.IsOCI(addr) {
			byID[id] = append(byID[id], addr)
		}
	}
	for _, addr := range changed {
		id := tx.State.ID(addr)
		sharing := byID[id]
		if len(sharing) < 2 {
			continue
		}
		delete(byID, id)
		holder := map[string]model.Address{}
		for _, addr := range sharing {
			entry, _ := tx.State.Get(addr)
			if other, ok := holder[entry.Object()]; ok && (bound[addr] || bound[other]) {
				return fmt.Errorf("%s and %s would both hold %s, so nothing was pushed: keep one of them in the code, with a moved block if it was renamed", other, addr, id)
			}
			holder[entry.Object()] = addr
		}
	}
	return nil
}

func (tx *Transaction) checkUnchanged(ctx context.Context) error {
	backend, err := tx.tool.Backend()
	if err != nil {
		return err
	}
	now, err := tx.tool.Pull(ctx)
	switch {
	case err != nil:
		return err
	case backend != tx.Backend:
		return ErrRaced
	case bytes.Equal(now, tx.pulled):
		return nil
	}
	// A backend with no state yet can invent another empty one for each pull.
	if s, err := state.Parse(now); err == nil && s.Serial == 0 && tx.Before.Serial == 0 && len(s.Changes(tx.Before)) == 0 {
		return nil
	}
	return ErrRaced
}

func (tx *Transaction) explainPush(ctx context.Context, pushErr error, receipt Receipt) error {
	if strings.Contains(pushErr.Error(), "acquiring the state lock") {
		return fmt.Errorf("the state in %s is locked, so nothing was pushed: wait for the other run to end, then try again: %w", tx.Backend, pushErr)
	}
	if tx.checkUnchanged(ctx) == nil {
		return fmt.Errorf("cannot write to %s; the state is as it was: %w", tx.Backend, pushErr)
	}
	if strings.Contains(pushErr.Error(), "cannot import state") || strings.Contains(pushErr.Error(), "cannot overwrite existing state") {
		return ErrRaced
	}
	return fmt.Errorf("cannot write to %s: %w%s", tx.Backend, pushErr, restoreHint(receipt))
}

func (tx *Transaction) readBack(ctx context.Context, changed []model.Address) error {
	data, err := tx.tool.Pull(ctx)
	if err != nil {
		return err
	}
	now, err := state.Parse(data)
	if err != nil {
		return err
	}
	for _, addr := range changed {
		if now.Has(addr) != tx.State.Has(addr) || now.ID(addr) != tx.State.ID(addr) {
			return fmt.Errorf("%s does not read back as it was written", addr)
		}
	}
	if now.Serial < tx.State.Serial {
		return errors.New("the old state reads back")
	}
	return nil
}

func restoreHint(receipt Receipt) string {
	if receipt.Backup == "" {
		return "\nRun the command again"
	}
	return "\nRun the command again. The state from before is in " + receipt.Backup
}

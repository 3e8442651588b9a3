package state

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// ErrRaced means that someone else wrote the state during a transaction.
var ErrRaced = errors.New("the state changed while tfsync was working, so nothing was pushed: run the command again")

// Backend says where a folder's state is kept.
type Backend struct {
	Type      string `json:"type"` // "local", "s3", "http", "cloud", ...
	Workspace string `json:"workspace"`
	// File is the state's path where it can be read without Terraform.
	File string `json:"-"`
	// Shared means that the state lies outside the folder, where other checkouts may use it.
	Shared bool `json:"-"`
}

func (b Backend) String() string {
	return fmt.Sprintf("the %s backend, workspace %s", b.Type, b.Workspace)
}

// Store holds a folder's state.
type Store interface {
	Backend() (Backend, error)
	// Pull returns nothing if there is no state yet.
	Pull(ctx context.Context) ([]byte, error)
	Push(ctx context.Context, data []byte) error
}

// Transaction is one change to a folder's state. Nothing is written, and no
// lock is held, until Commit.
type Transaction struct {
	Backend Backend
	// State is as it was pulled. Edit a clone of it.
	State *State

	store  Store
	pulled []byte
}

// Receipt says what a transaction did.
type Receipt struct {
	Backend Backend `json:"backend"`
	// Changed counts the addresses. With none, nothing was pushed.
	Changed int `json:"changed"`
	// Backup is the path of the old state, or "" if there was none.
	Backup string `json:"backup,omitempty"`
}

// Begin pulls the state.
func Begin(ctx context.Context, store Store) (*Transaction, error) {
	tx := &Transaction{store: store}
	var err error
	if tx.Backend, err = store.Backend(); err != nil {
		return nil, err
	}
	if tx.pulled, err = store.Pull(ctx); err != nil {
		return nil, err
	}
	if tx.State, err = Parse(tx.pulled); err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(tx.Backend.File, tx.Backend.String()), err)
	}
	return tx, nil
}

// Commit pushes an edited clone of the state if it differs, and reads it back.
// backUp stores the old state, and returns the path. It ends the transaction.
func (tx *Transaction) Commit(
	ctx context.Context, edited *State, backUp func([]byte) (string, error),
) (Receipt, error) {
	receipt := Receipt{Backend: tx.Backend}
	changed := edited.Changes(tx.State)
	if len(changed) == 0 {
		return receipt, nil
	}
	if err := checkOneAddress(tx.State, edited, changed); err != nil {
		return receipt, err
	}
	// A writer that gets in after the pull below has used this serial, and
	// Terraform refuses a second state with the same one.
	next := *edited
	next.Serial = tx.State.Serial + 1
	data, err := next.Bytes()
	if err != nil {
		return receipt, err
	}
	if err := tx.checkUnchanged(ctx); err != nil {
		return receipt, err
	}
	if len(bytes.TrimSpace(tx.pulled)) > 0 {
		if receipt.Backup, err = backUp(tx.pulled); err != nil {
			return receipt, fmt.Errorf("cannot back up the state, so nothing was pushed: %w", err)
		}
	}
	if err := tx.store.Push(ctx, data); err != nil {
		return receipt, tx.explainPush(ctx, err, receipt)
	}
	if err := tx.readBack(ctx, &next, changed); err != nil {
		return receipt, fmt.Errorf("the push to %s cannot be confirmed: %w%s", tx.Backend, err, restoreHint(receipt))
	}
	receipt.Changed = len(changed)
	return receipt, nil
}

// checkOneAddress refuses a new binding of an object that another address holds:
// removing either from the code would destroy it under the other. No
// decision should get this far, so it relies on nothing but the two states.
func checkOneAddress(before, edited *State, changed []model.Address) error {
	bound := map[model.Address]bool{}
	for _, addr := range changed {
		bound[addr] = edited.ID(addr) != before.ID(addr)
	}
	byID := map[string][]model.Address{}
	for _, addr := range edited.Addresses() {
		id := edited.ID(addr)
		if id != "" && IsOCI(addr) {
			byID[id] = append(byID[id], addr)
		}
	}
	for _, addr := range changed {
		id := edited.ID(addr)
		sharing := byID[id]
		if len(sharing) < 2 {
			continue
		}
		delete(byID, id)
		holder := map[string]model.Address{}
		for _, addr := range sharing {
			entry, _ := edited.Get(addr)
			if other, ok := holder[entry.object()]; ok && (bound[addr] || bound[other]) {
				return fmt.Errorf("%s and %s would both hold %s, so nothing was pushed: "+
					"keep one of them in the code, with a moved block if it was renamed", other, addr, id)
			}
			holder[entry.object()] = addr
		}
	}
	return nil
}

func (tx *Transaction) checkUnchanged(ctx context.Context) error {
	backend, err := tx.store.Backend()
	if err != nil {
		return err
	}
	now, err := tx.store.Pull(ctx)
	switch {
	case err != nil:
		return err
	case backend != tx.Backend:
		return ErrRaced
	case bytes.Equal(now, tx.pulled):
		return nil
	}
	// A backend with no state yet can invent another empty one for each pull.
	if s, err := Parse(now); err == nil && s.Serial == 0 && tx.State.Serial == 0 && len(s.Changes(tx.State)) == 0 {
		return nil
	}
	return ErrRaced
}

func (tx *Transaction) explainPush(ctx context.Context, pushErr error, receipt Receipt) error {
	if strings.Contains(pushErr.Error(), "acquiring the state lock") {
		return fmt.Errorf("the state in %s is locked, so nothing was pushed: "+
			"wait for the other run to end, then try again: %w", tx.Backend, pushErr)
	}
	if tx.checkUnchanged(ctx) == nil {
		return fmt.Errorf("cannot write to %s; the state is as it was: %w", tx.Backend, pushErr)
	}
	message := pushErr.Error()
	isOutdated := strings.Contains(message, "cannot import state") ||
		strings.Contains(message, "cannot overwrite existing state")
	if isOutdated {
		return ErrRaced
	}
	return fmt.Errorf("cannot write to %s: %w%s", tx.Backend, pushErr, restoreHint(receipt))
}

func (tx *Transaction) readBack(ctx context.Context, pushed *State, changed []model.Address) error {
	data, err := tx.store.Pull(ctx)
	if err != nil {
		return err
	}
	now, err := Parse(data)
	if err != nil {
		return err
	}
	for _, addr := range changed {
		if now.Has(addr) != pushed.Has(addr) || now.ID(addr) != pushed.ID(addr) {
			return fmt.Errorf("%s does not read back as it was written", addr)
		}
	}
	if now.Serial < pushed.Serial {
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

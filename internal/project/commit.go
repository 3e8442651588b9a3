package project

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/tfsync/tfsync/internal/tf/state"
)

// Committed is what Commit wrote.
type Committed struct {
	// Files are the names of those that changed.
	Files []string
	// State is nil if the command does without.
	State *state.Receipt
}

// Unfinished is the error of a commit that wrote a part. Running the command again finishes it.
type Unfinished struct {
	// Written says which part, and Cause why not the rest.
	Written string
	Cause   error
}

func (e *Unfinished) Error() string {
	cause := e.Cause
	// The folder's own message would say that nothing was changed.
	if disk, ok := errors.AsType[*diskError](cause); ok {
		cause = fmt.Errorf("cannot write in %s (check its permissions and the free space): %w", disk.dir, disk.cause)
	}
	if errors.Is(cause, context.Canceled) {
		cause = errors.New("interrupted")
	}
	return e.Written + ": " + cause.Error()
}

func (e *Unfinished) Unwrap() error { return e.Cause }

// Commit writes an update, in the order under which a failure in between does no
// harm. The transaction is nil for a command that does without state.
//
// Files go first, with an import block for each object that is about to be bound.
// The other way round, a failure would leave a state whose new objects the next
// apply destroys. Only what is released goes from state first, for the same reason.
func (f *Folder) Commit(ctx context.Context, u *Update, tx *state.Transaction) (Committed, error) {
	done := Committed{Files: u.Names()}
	if tx != nil {
		done.State = &state.Receipt{Backend: tx.Backend}
	}
	if !u.Pushes {
		_, err := f.write(u.Files)
		return done, err
	}

	first := maps.Clone(u.Files)
	last := map[string][]byte{}
	if u.stateFirst {
		first, last = last, first
		// Find out now what would stop the files later.
		if _, err := f.changes(last); err != nil {
			return done, err
		}
	} else if u.importsUntilPush != nil {
		first[ImportsFile] = u.importsUntilPush
		last[ImportsFile] = u.importsAfterPush
	}

	written, err := f.write(first)
	if err != nil {
		return done, err
	}
	receipt, err := tx.Commit(ctx, u.State, func(old []byte) (string, error) { return backUpState(f.Dir, old) })
	if err != nil && len(written) > 0 {
		return done, &Unfinished{Written: "the code is written, but the state is not", Cause: err}
	} else if err != nil {
		return done, err
	}
	done.State = &receipt
	if _, err := f.write(last); err != nil {
		return done, &Unfinished{Written: stateWritten(receipt, u), Cause: err}
	}
	return done, nil
}

func stateWritten(receipt state.Receipt, u *Update) string {
	text := "the state is written"
	if receipt.Backup != "" {
		text += " (the old one is in " + receipt.Backup + ")"
	}
	if u.stateFirst {
		return text + ", but the code is not"
	}
	return text + " and so is the code, but " + ImportsFile + " still has blocks that are done"
}

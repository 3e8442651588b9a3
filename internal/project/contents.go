package project

import (
	"maps"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
	"github.com/tfsync/tfsync/internal/workbook"
)

// Contents is a folder as a run read it. Nothing edits it.
type Contents struct {
	// Lock has the addresses that the code's moved blocks give. It is nil in a
	// folder that is not tfsync's, or not yet.
	Lock *Lock
	// Code is nil if the folder has none yet, or none that tfsync evaluates.
	Code *hclgen.Code
	// State is nil for a command that does without.
	State *state.State
	// Files holds the workbook and the files that Prepare derives, by name. One that does not exist is nil.
	Files map[string][]byte
	Book  Book

	// names lists the files and directories at the top of the folder.
	names []string
}

// Book is the workbook that a change set's rows are written into.
type Book struct {
	// Data is the folder's own or a template, or nil.
	Data []byte
	// Agreed is what it last agreed on, under the addresses that it had then.
	Agreed *model.Estate
	// Read is nil unless its cells were read.
	Read *workbook.Result
}

// Contents reads the files that every change set may touch. The lock and the code may be nil.
func (f *Folder) Contents(lock *Lock, code *hclgen.Code) (*Contents, error) {
	c := &Contents{Lock: lock, Code: code, Files: map[string][]byte{}}
	var err error
	if c.names, err = f.names(); err != nil {
		return nil, err
	}
	for _, name := range []string{LockFile, WorkbookFile, ScriptFile, ImportsFile, IgnoreFile, AttributesFile} {
		if c.Files[name], err = f.Read(name); err != nil {
			return nil, err
		}
	}
	if lock == nil {
		return c, nil
	}
	c.Book = Book{Data: c.Files[WorkbookFile], Agreed: lock.Workbook()}
	if code != nil {
		c.Lock = lock.Renamed(code.Moves)
	}
	return c, nil
}

// NewChangeSet returns a set that changes nothing but to follow the code's moved blocks.
func (c *Contents) NewChangeSet() ChangeSet {
	var set ChangeSet
	if c.Lock != nil {
		set.Lock = c.Lock.withoutEntries()
	}
	if c.Code != nil && len(c.Code.Moves) > 0 {
		set.Workbook = UpdateCells
	}
	return set
}

// Rows returns the workbook's resources under the addresses that they have after
// some moves. Shown is nil unless its cells were read and have no error.
func (c *Contents) Rows(moves map[model.Address]model.Address) Rows {
	moves = c.movesSinceLock(moves)
	var rows Rows
	if c.Book.Agreed != nil {
		rows.Agreed = c.Book.Agreed.Renamed(moves)
	}
	if read := c.Book.Read; read != nil && len(read.Errors()) == 0 {
		rows.Shown = read.Estate.Renamed(moves)
	}
	return rows
}

// movesSinceLock chains the code's moved blocks with further moves, so that each leads from the lock file's address.
func (c *Contents) movesSinceLock(further map[model.Address]model.Address) map[model.Address]model.Address {
	moves := map[model.Address]model.Address{}
	maps.Copy(moves, further)
	if c.Code == nil {
		return moves
	}
	for from, to := range c.Code.Moves {
		if last, movedAgain := further[to]; movedAgain {
			to = last
		}
		moves[from] = to
	}
	return moves
}

// workbookAfter returns the workbook's new content, given the rows that the lock file will record.
func (c *Contents) workbookAfter(set ChangeSet, agreed *model.Estate) ([]byte, error) {
	opts := workbook.Options{Schemas: schema.Embedded(), Into: c.Book.Data}
	var shown *model.Estate
	if before := c.Rows(set.Moves).Shown; before != nil {
		shown = set.edited(before, func(change *Change) Edit[model.Resource] { return change.ShownRow })
		shown = shown.WithInputsOf(agreed)
	}
	switch {
	case set.Workbook == UpdateCells:
		opts.Edits = &workbook.Edits{From: c.Book.Agreed, Moves: c.movesSinceLock(set.Moves), Merged: shown}
	case shown != nil:
		opts.Base = agreed
		return workbook.Write(shown, opts)
	}
	return workbook.Write(agreed, opts)
}

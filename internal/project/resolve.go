package project

import (
	"errors"
	"fmt"
	"maps"

	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook"
)

// Conflict is the versions of a file that git could not merge. One that does not exist is nil.
type Conflict struct{ Base, Ours, Theirs []byte }

// GeneratedFiles names the files whose git conflicts Resolve can merge.
func GeneratedFiles() []string { return []string{LockFile, WorkbookFile, ScriptFile, ImportsFile} }

// Resolution is the outcome of merging the conflicts in a folder's generated files.
type Resolution struct {
	Update *Update
	// Mended names the files that are no longer in conflict.
	Mended []string
	// Clashes are the edits of which only one side's could stay.
	Clashes []string
}

// Resolve merges the conflicts in generated files, and passes over the others. Conflicts are by file name.
// The contents need neither a lock nor code, since the code may be in conflict too.
func (c *Contents) Resolve(conflicts map[string]Conflict, prefer merge.Side) (*Resolution, error) {
	r := &Resolution{}
	lock, err := r.mergeLock(c.Files[LockFile], conflicts, prefer)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", LockFile, err)
	}
	merged := &Contents{Lock: lock, Files: maps.Clone(c.Files)}
	merged.Book = Book{Data: c.Files[WorkbookFile], Agreed: lock.Workbook()}
	if conflict, inConflict := conflicts[WorkbookFile]; inConflict {
		if merged.Book.Data, err = r.mergeWorkbook(conflict, lock, prefer); err != nil {
			return nil, fmt.Errorf("%s: %w", WorkbookFile, err)
		}
	}
	set := merged.NewChangeSet()
	if merged.Book.Data != nil {
		set.Workbook = UpdateCells
	}
	if conflict, inConflict := conflicts[ScriptFile]; inConflict && importer.IsScript(conflict.Ours) {
		r.Mended = append(r.Mended, ScriptFile)
	}
	imports, importsInConflict := conflicts[ImportsFile]
	mergesImports := importsInConflict && onlyImportsOf(lock, imports.Ours) && onlyImportsOf(lock, imports.Theirs)
	if importsInConflict {
		merged.Files[ImportsFile] = nil
	}
	if mergesImports {
		r.Mended = append(r.Mended, ImportsFile)
		for addr := range stillWaiting(imports) {
			set.At(addr).State.Action = Wait
		}
	}

	if r.Update, err = merged.Prepare(set); err != nil {
		return nil, err
	}
	if mergesImports {
		r.Update.Files[ImportsFile] = r.Update.importsAfterPush
	}
	if _, inConflict := conflicts[WorkbookFile]; inConflict && lock.Settings.NoWorkbook {
		r.Update.Files[WorkbookFile] = nil
	}
	return r, nil
}

func (r *Resolution) mergeLock(onDisk []byte, conflicts map[string]Conflict, prefer merge.Side) (*Lock, error) {
	conflict, inConflict := conflicts[LockFile]
	if !inConflict {
		return ParseLock(onDisk)
	}
	var locks []*Lock
	for _, version := range [][]byte{conflict.Base, conflict.Ours, conflict.Theirs} {
		lock := NewLock(Settings{})
		if version != nil {
			var err error
			if lock, err = ParseLock(version); err != nil {
				return nil, err
			}
		}
		locks = append(locks, lock)
	}
	if conflict.Ours == nil || conflict.Theirs == nil {
		return nil, errors.New("one side has deleted it: keep it with git add, or let it go with git rm")
	}
	merged, clashes, err := MergeLocks(locks[0], locks[1], locks[2], prefer)
	r.Mended = append(r.Mended, LockFile)
	r.Clashes = append(r.Clashes, clashes...)
	return merged, err
}

func (r *Resolution) mergeWorkbook(conflict Conflict, lock *Lock, prefer merge.Side) ([]byte, error) {
	r.Mended = append(r.Mended, WorkbookFile)
	if conflict.Ours == nil {
		return conflict.Theirs, nil
	} else if conflict.Theirs == nil {
		return conflict.Ours, nil
	}
	versions := workbook.Versions(conflict)
	data, clashes, err := workbook.Merge(versions, lock.Workbook(), schema.Embedded(), prefer)
	r.Clashes = append(r.Clashes, clashes...)
	return data, err
}

// onlyImportsOf reports whether an imports.tf, which may be nil, has nothing that the user added.
func onlyImportsOf(lock *Lock, file []byte) bool {
	isManaged := func(addr model.Address) bool { return lock.Entries[addr] != nil }
	rest, err := importer.Blocks(&model.Estate{}, file, isManaged)
	return file == nil || err == nil && rest == nil && importer.IsBlocks(file)
}

// stillWaiting returns the addresses that either side added, and those that neither has imported since.
func stillWaiting(imports Conflict) map[model.Address]bool {
	base := importer.Waiting(imports.Base)
	ours := importer.Waiting(imports.Ours)
	theirs := importer.Waiting(imports.Theirs)
	waiting := map[model.Address]bool{}
	maps.Copy(waiting, ours)
	maps.Copy(waiting, theirs)
	maps.DeleteFunc(waiting, func(addr model.Address, _ bool) bool {
		return base[addr] && (!ours[addr] || !theirs[addr])
	})
	return waiting
}

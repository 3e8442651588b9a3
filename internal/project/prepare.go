package project

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Update is a change set made ready to be planned or committed.
type Update struct {
	// Files holds the new content of each file that changes, and nil for one that goes.
	Files map[string][]byte
	// State is the state afterwards, or nil for a command that does without.
	State *state.State
	// Pushes reports whether that differs from the state before.
	Pushes bool
	// Waiting holds the addresses that have a block in tfsync's imports.tf afterwards.
	Waiting map[model.Address]bool

	// importsUntilPush is imports.tf with blocks for what the push binds too. It is nil if there are none.
	importsUntilPush []byte
	importsAfterPush []byte
	stateFirst       bool
}

// Names returns the names of the files that change, sorted. It is never nil.
func (u *Update) Names() []string { return append([]string{}, slices.Sorted(maps.Keys(u.Files))...) }

// Planned returns the changed files that a plan may read: all but those that tfsync derives for itself.
func (u *Update) Planned() map[string][]byte {
	files := maps.Clone(u.Files)
	for _, name := range []string{LockFile, WorkbookFile, ScriptFile, IgnoreFile, AttributesFile} {
		delete(files, name)
	}
	return files
}

// Binding returns the addresses that get an object, in state or by one of tfsync's import blocks.
func (u *Update) Binding(set ChangeSet) []model.Address {
	return slices.DeleteFunc(set.With(Bind, Wait), func(addr model.Address) bool {
		return set.Changes[addr].State.Action == Wait && !u.Waiting[addr]
	})
}

// Prepare works out the files and the state that a change set leads to. It is the
// one place where the lock file, import.sh and imports.tf are derived.
func (c *Contents) Prepare(set ChangeSet) (*Update, error) {
	u := &Update{Files: map[string][]byte{}, stateFirst: len(set.With(Release)) > 0}
	maps.Copy(u.Files, set.Files)
	if c.State != nil {
		var err error
		if u.State, err = set.EditedState(c.State); err != nil {
			return nil, err
		}
		u.Pushes = !set.CodeOnly && len(u.State.Changes(c.State)) > 0
	}
	if set.Lock == nil {
		return u, nil
	}

	lock := c.lockAfter(set)
	var book []byte
	var writing errgroup.Group
	if set.Workbook != KeepWorkbook && !lock.Settings.NoWorkbook {
		agreed := lock.Workbook()
		writing.Go(func() (err error) {
			book, err = c.workbookAfter(set, agreed)
			return err
		})
	}
	code, err := c.codeAfter(set, lock, u.Files)
	if waitErr := writing.Wait(); err != nil || waitErr != nil {
		return nil, cmp.Or(err, waitErr)
	}
	if book != nil {
		u.Files[WorkbookFile] = book
	}
	if err := c.deriveFiles(u, set, lock, code); err != nil {
		return nil, err
	}
	maps.DeleteFunc(u.Files, c.unchanged)
	return u, nil
}

// unchanged disregards the line ends and byte-order mark that git or an editor gave a derived file.
func (c *Contents) unchanged(name string, content []byte) bool {
	old, derived := c.Files[name]
	if !derived || name == WorkbookFile {
		return derived && bytes.Equal(old, content)
	}
	plain := bytes.ReplaceAll(bytes.TrimPrefix(old, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	return bytes.Equal(old, content) || bytes.Equal(plain, content)
}

func (c *Contents) lockAfter(set ChangeSet) *Lock {
	lock := set.Lock.withoutEntries()
	if c.Lock != nil {
		maps.Copy(lock.Entries, c.Lock.Renamed(set.Moves).Entries)
	}
	for addr, change := range set.Changes {
		if change.Base.Made || change.AgreedRow.Made {
			lock.edit(addr, change.Base, change.AgreedRow)
		}
		if change.Other.To != nil {
			lock.Others[addr] = change.Other.To
		} else if change.Other.Made {
			delete(lock.Others, addr)
		}
	}
	if lock.Settings.NoWorkbook {
		lock.dropRows()
	}
	return lock
}

// EditCode returns the code as a change set would leave it, and what it could not take.
func (c *Contents) EditCode(set ChangeSet) (*hclgen.Edited, error) {
	if set.Inputs == nil {
		for from, to := range set.Moves {
			return c.Code.Rename(from, to)
		}
		return &hclgen.Edited{Files: map[string][]byte{}, Code: c.Code}, nil
	}
	before := *set.Inputs
	before.Resources = c.Code.Estate.Renamed(set.Moves).Resources
	after := set.edited(&before, func(change *Change) Edit[model.Resource] { return change.Code })

	// The editor spares a hand-written block that an estate merely lacks. Here a change has removed it.
	code := *c.Code
	code.Handwritten = slices.DeleteFunc(slices.Clone(code.Handwritten), func(addr model.Address) bool {
		change := set.Changes[addr]
		return change != nil && change.Code.Made && change.Code.To == nil
	})
	return code.Edit(after, set.Moves)
}

// codeAfter adds the code's files, and returns its estate, or nil if that is not known.
func (c *Contents) codeAfter(set ChangeSet, lock *Lock, files map[string][]byte) (*model.Estate, error) {
	if set.Start != nil {
		estate := set.edited(set.Inputs, func(change *Change) Edit[model.Resource] { return change.Code })
		if set.Start.HasCode {
			maps.Copy(files, set.Start.Files)
			return estate, nil
		}
		rendered, err := hclgen.Render(estate, set.Start.Code)
		maps.Copy(files, rendered)
		maps.Copy(files, set.Start.Files)
		lock.Settings.Files = ""
		if set.Start.Code.Files == hclgen.ByCompartment || hclgen.IsByCompartment(rendered) {
			lock.Settings.Files = string(hclgen.ByCompartment)
		}
		return estate, cmp.Or(err, c.checkNamesAreFree(rendered))
	}
	if c.Code == nil {
		return nil, nil
	}
	edited, err := c.EditCode(set)
	if err != nil {
		return nil, err
	}
	agreed := map[string]string{}
	for _, change := range set.Changes {
		maps.Copy(agreed, change.AgreedSecrets)
	}
	edited.Agree(agreed)
	maps.Copy(files, edited.Files)
	return edited.Code.Estate, nil
}

func (c *Contents) deriveFiles(u *Update, set ChangeSet, lock *Lock, code *model.Estate) (err error) {
	importable := importableIn(lock, code, set)
	if importer.IsScript(c.Files[ScriptFile]) || set.Start != nil && set.Start.Script {
		u.Files[ScriptFile] = importer.Script(importable, lock.StateIDs(), lock.Settings.Tool)
	}
	for _, addr := range model.SortedAddresses(lock.Others) {
		importable.Resources = append(importable.Resources, &model.Resource{Address: addr, ID: lock.Others[addr].ID})
	}
	if err := c.deriveImports(u, set, importable); err != nil {
		return err
	}
	if set.Start != nil || u.Files[SecretsFile] != nil {
		u.Files[IgnoreFile] = GitIgnore(slices.Concat(c.Files[IgnoreFile], u.Files[IgnoreFile]))
	}
	c.pinLineEndings(u.Files)
	if set.Start != nil {
		if err := c.addReadme(u.Files, lock.Settings); err != nil {
			return err
		}
		c.markGenerated(u.Files)
		lock.Files = slices.Sorted(maps.Keys(u.Files))
	} else if code != nil {
		lock.dropUnusedVariables(code.Variables)
	}
	if u.Files[LockFile], err = lock.Bytes(); err != nil {
		return err
	}
	// A folder of an earlier release gets the file once, when its lock file changes anyway.
	lacksAttributes := len(lock.Files) > 0 && !slices.Contains(lock.Files, AttributesFile)
	if lacksAttributes && !c.unchanged(LockFile, u.Files[LockFile]) {
		c.markGenerated(u.Files)
		lock.Files = append(lock.Files, AttributesFile)
		u.Files[LockFile], err = lock.Bytes()
	}
	return err
}

// importableIn returns the resources that have both code and an object.
func importableIn(lock *Lock, code *model.Estate, set ChangeSet) *model.Estate {
	var inCode map[model.Address]*model.Resource
	if code != nil {
		inCode = code.ByAddress()
	}
	importable := lock.Known()
	importable.Resources = slices.DeleteFunc(importable.Resources, func(r *model.Resource) bool {
		change := set.Changes[r.Address]
		unbound := change != nil && (change.State.Action == Unbound || change.State.Action == Remove)
		return r.ID == "" || unbound || code != nil && inCode[r.Address] == nil
	})
	return importable
}

// deriveImports gives an import block to each object that state lacks, so that no plan would create a duplicate.
func (c *Contents) deriveImports(u *Update, set ChangeSet, importable *model.Estate) (err error) {
	old := c.Files[ImportsFile]
	moves := c.movesSinceLock(set.Moves)
	waiting := map[model.Address]bool{}
	for addr := range importer.Waiting(old) {
		if to, moved := moves[addr]; moved {
			addr = to
		}
		waiting[addr] = u.State == nil || !u.State.Has(addr)
	}
	for _, addr := range set.With(Wait) {
		waiting[addr] = true
	}

	if old != nil && !importer.IsBlocks(old) {
		if len(c.needingBlocks(importable, waiting).Resources) > 0 {
			return fmt.Errorf("%s is not tfsync's, and it needs that name for the imports that must wait: "+
				"rename the file", ImportsFile)
		}
		return nil
	}
	// Any other block is the user's, and stays until state has its address.
	done := func(addr model.Address) bool {
		_, moved := moves[addr]
		isOurs := c.Lock != nil && cmp.Or(c.Lock.Entries[addr], c.Lock.Others[addr]) != nil
		return moved || isOurs || u.State != nil && u.State.Has(addr)
	}
	if u.importsAfterPush, err = importer.Blocks(c.needingBlocks(importable, waiting), old, done); err != nil {
		return err
	}
	u.Files[ImportsFile] = u.importsAfterPush
	u.Waiting = importer.Waiting(u.importsAfterPush)
	if bound := set.With(Bind); len(bound) > 0 {
		for _, addr := range bound {
			waiting[addr] = true
		}
		u.importsUntilPush, err = importer.Blocks(c.needingBlocks(importable, waiting), old, done)
	}
	return err
}

// needingBlocks leaves out what the user imports already, since Terraform refuses a second block.
func (c *Contents) needingBlocks(importable *model.Estate, waiting map[model.Address]bool) *model.Estate {
	var written map[model.Address]hclgen.Import
	if c.Code != nil {
		written = c.Code.Imports()
	}
	part := &model.Estate{}
	for _, r := range importable.Resources {
		block, hasBlock := written[r.Address]
		usersOwn := hasBlock && (block.File != ImportsFile || !importer.IsBlocks(c.Files[ImportsFile]))
		if waiting[r.Address] && !usersOwn {
			part.Resources = append(part.Resources, r)
		}
	}
	return part
}

package app

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/workbook"
)

// revision is a decision about code and state, with what follows for the other files.
type revision struct {
	*workspace
	decision *resync.Decision
	// before is the lock file's estate from before the run, at today's addresses.
	before *model.Estate
	sheets resync.Sheets
	edits  *workbook.Edits
	// warnings say why the workbook's edits are not known.
	warnings []string
}

func (w *workspace) revise(d *resync.Decision, prefer merge.Side) (*revision, error) {
	run, _ := w.run()
	book, err := w.book()
	if err != nil {
		return nil, err
	}
	moves := maps.Clone(d.Moves)
	if moves == nil {
		moves = map[model.Address]model.Address{}
	}
	for from, to := range run.Code.Moves {
		moves[from] = cmp.Or(d.Moves[to], to)
	}
	r := &revision{workspace: w, decision: d, before: w.agreed.Renamed(moves), edits: &workbook.Edits{From: w.rows, Moves: moves}}
	rows := w.rows.Renamed(moves)
	edited, readable := rows, book.data != nil && len(book.Errors()) == 0
	if readable {
		edited = book.Estate.Renamed(moves)
	} else if book.data != nil {
		r.warnings = []string{project.WorkbookFile + " has errors, so its edits stay but are not listed: run `tfsync validate` on it"}
	}
	r.sheets = resync.MergeWorkbook(w.schemas, rows, edited, d.Code.Code.Estate, prefer)
	r.sheets.Moved = r.sheets.Moved || book.data == nil || book.Stale || len(run.Code.Moves) > 0
	if readable {
		r.edits.Merged = r.sheets.Estate
	}
	return r, nil
}

// files returns each file whose content is to change, nil for one to remove.
func (r *revision) files() (map[string][]byte, error) {
	var sheets []byte
	var group errgroup.Group
	if r.sheets.Moved {
		book, _ := r.book()
		group.Go(func() (err error) {
			sheets, err = workbook.Write(r.sheets.Base, workbook.Options{Schemas: r.schemas, Into: book.data, Edits: r.edits})
			return err
		})
	}
	files, err := r.textFiles()
	if err := errors.Join(err, group.Wait()); err != nil {
		return nil, err
	}
	if sheets != nil {
		files[project.WorkbookFile] = sheets
	}
	for name, data := range files {
		old, err := r.folder.Read(name)
		if err != nil {
			return nil, err
		}
		// The line ends and byte-order mark that git or an editor gave a file are no reason to write it.
		plain := bytes.ReplaceAll(bytes.TrimPrefix(old, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
		if bytes.Equal(old, data) || name != project.WorkbookFile && bytes.Equal(plain, data) {
			delete(files, name)
		}
	}
	return files, nil
}

func (r *revision) textFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	maps.Copy(files, r.decision.Code.Files)
	script, scriptErr := r.folder.Read(project.ScriptFile)
	ignore, err := r.folder.Read(project.IgnoreFile)
	if err := errors.Join(scriptErr, err); err != nil {
		return nil, err
	}
	if importer.IsScript(script) {
		files[project.ScriptFile] = importer.Script(r.decision.Importable, r.lock.StateIDs(), r.lock.Settings.Tool)
	}
	if files[project.SecretsFile] != nil {
		files[project.IgnoreFile] = project.GitIgnore(ignore)
	}
	if blocks := r.blocks(r.decision.Waiting); r.ownsImports() {
		files[project.ImportsFile] = blocks
	} else if blocks != nil {
		return nil, fmt.Errorf("%s is not tfsync's, and it needs that name for the imports that must wait: rename the file", project.ImportsFile)
	}
	if r.sheets.Moved {
		r.lock.SetWorkbook(r.sheets.Base)
	}
	r.dropUnusedVariables()
	files[project.LockFile], err = r.lock.Bytes()
	return files, err
}

func (r *revision) ownsImports() bool { return r.imports == nil || importer.IsBlocks(r.imports) }

func (r *revision) blocks(addresses []model.Address) []byte {
	importable, part := r.decision.Importable.ByAddress(), &model.Estate{}
	written := r.decision.Code.Code.Imports()
	for _, addr := range addresses {
		// Terraform refuses a second block beside the user's own.
		if block, ok := written[addr]; !ok || block.File == project.ImportsFile && r.ownsImports() {
			part.Resources = append(part.Resources, importable[addr])
		}
	}
	part.Sort()
	return importer.Blocks(part)
}

func (r *revision) dropUnusedVariables() {
	unused := map[string]bool{}
	for name := range r.lock.Variables {
		if _, declared := r.decision.Code.Code.Estate.Variables[name]; !declared {
			unused[name] = true
		}
	}
	for _, entry := range r.lock.Entries {
		if len(unused) == 0 {
			return
		}
		model.Walk([]any{entry.Cloud, entry.Workbook}, func(_ model.Path, leaf any) {
			if input, ok := leaf.(model.Input); ok {
				delete(unused, input.Name)
			}
		})
	}
	maps.DeleteFunc(r.lock.Variables, func(name string, _ model.Variable) bool { return unused[name] })
}

// changesState reports whether there is anything to push.
func (r *revision) changesState() bool { return len(r.tx.State.Changes(r.tx.Before)) > 0 }

// unfinished returns files as they must be until state is written: the new
// objects have import blocks, so that no plan would create them, and the lock
// file leaves the next run to do what is left.
func (r *revision) unfinished(files map[string][]byte) (map[string][]byte, error) {
	interim, lock := maps.Clone(files), *r.lock
	lock.Entries = maps.Clone(lock.Entries)
	maps.Copy(lock.Entries, r.decision.Unfinished)
	if r.ownsImports() {
		interim[project.ImportsFile] = r.blocks(slices.Concat(r.decision.Waiting, r.decision.Bound))
	}
	var err error
	interim[project.LockFile], err = lock.Bytes()
	return interim, err
}

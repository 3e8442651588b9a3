package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// ImportOptions are the flags of import.
type ImportOptions struct {
	BindOptions
	// Scripts are import scripts, or folders of them.
	Scripts []string
}

// Import puts into state whatever the code has and the state lacks.
func Import(ctx context.Context, opts ImportOptions) (*Bound, error) {
	requests, err := readScripts(opts.Scripts)
	if err != nil {
		return nil, err
	}
	held, err := writeHeldBack(ctx, opts.Options)
	if err != nil {
		return nil, err
	}
	return withBinding(ctx, opts.BindOptions, func(b *binding) (*Bound, error) {
		b.warnings = append(b.warnings, held...)
		task := bind.Task{Start: b.contents.NewChangeSet(), Requests: requests, MatchCreates: len(opts.Scripts) == 0}
		if lock := b.contents.Lock; lock != nil {
			task.Requests = append(task.Requests, requestsIn(lock)...)
		} else if lock, err := b.folder.AnyLock(); err == nil {
			// A sync has left it, with the objects that wait in imports.tf.
			task.Requests = append(task.Requests, requestsIn(lock)...)
			task.Start.Lock = lock
		}
		b.session.scanState(ctx, b.folder, b.tx.State)
		decide := b.decide
		if b.contents.Code != nil {
			decide = b.decideInTfsyncFolder
		}
		decided, err := decide(ctx, task)
		if err != nil {
			return nil, err
		}
		// What explains the plan reads the code, so that is written first.
		update, written, err := b.commit(ctx, decided.Set, "import")
		if err != nil {
			return nil, err
		}
		result, err := b.describe(ctx, decided, update)
		if err == nil {
			result.State = written.State
		}
		return result, err
	})
}

func requestsIn(lock *project.Lock) (requests []bind.Request) {
	entries := maps.Clone(lock.Others)
	maps.Copy(entries, lock.Entries)
	for _, addr := range model.SortedAddresses(entries) {
		e := entries[addr]
		if e.ID == "" {
			continue
		}
		request := bind.Request{Address: addr, ID: e.ID, Region: e.Region, From: project.LockFile, Optional: true}
		requests = append(requests, request)
	}
	return requests
}

// decideInTfsyncFolder is decide for a tfsync folder, whose variables and secrets import also fills in.
func (b *binding) decideInTfsyncFolder(ctx context.Context, task bind.Task) (*bind.Result, error) {
	d := &fromWorkbook{contents: b.contents, code: b.contents.Code.Estate, rows: b.contents.Lock.Workbook()}
	if err := b.answerVariables(ctx, d, &task.Start); err != nil {
		return nil, err
	}
	if err := b.checkAnswered(d.code); err != nil {
		// The user need not look up again what has an answer.
		_, _, commitErr := b.commit(ctx, task.Start, "import")
		return nil, errors.Join(err, commitErr)
	}
	if err := b.dropDeleted(ctx, &task.Start); err != nil {
		return nil, err
	}
	task.Requests = append(task.Requests, d.requestsByID()...)
	decided, err := b.decide(ctx, task)
	if err != nil {
		return nil, err
	}
	if decided.Trial.Failure == nil {
		if err := b.orderPlugins(ctx, d, decided); err != nil {
			return nil, err
		}
		d.notePending(decided)
	}
	after, err := decided.Set.EditedState(b.tx.State)
	if err != nil {
		return nil, err
	}
	restored := resync.RestoreSecrets(b.session.catalog, b.contents, &decided.Set, d.code, after)
	if len(restored) > 0 {
		b.warnings = append(b.warnings, "restored to "+project.SecretsFile+":\n    "+strings.Join(restored, "\n    "))
	}
	return decided, nil
}

// dropDeleted removes the state entries that `sync --code-only` leaves behind: the code
// and the lock file lack them, and their objects are gone.
func (b *binding) dropDeleted(ctx context.Context, set *project.ChangeSet) error {
	addresses := b.tx.State.Addresses()
	moves, err := b.contents.Code.Follow(addresses)
	if err != nil {
		return err
	}
	locator := b.session.locator(b.tx.State, b.contents.Lock, b.observer.Tenancy)
	orphans := map[model.Address]*catalog.Object{}
	for _, addr := range addresses {
		_, moved := moves[addr]
		if !moved && state.IsOCI(addr) && b.contents.Code.Lacks(addr) && b.contents.Lock.Entries[addr] == nil {
			entry, _ := b.tx.State.Get(addr)
			orphans[addr] = locator.Object(entry)
		}
	}
	if len(orphans) == 0 {
		return nil
	}
	seen, err := b.observer.Check(ctx, slices.Collect(maps.Values(orphans)))
	if err != nil {
		return err
	}
	for addr, object := range orphans {
		if seen.Of(object).Presence == live.Gone {
			change := set.At(addr)
			change.State = project.StateEdit{Action: project.Remove, Held: addr}
			change.Findings = []merge.Change{
				{Kind: merge.Deleted, Standing: merge.Settled, Address: addr, Type: addr.Type, ID: object.ID},
			}
		}
	}
	return nil
}

func (b *binding) commit(ctx context.Context, set project.ChangeSet, finish string) (*project.Update, Written, error) {
	update, err := b.contents.Prepare(set)
	if err != nil {
		return nil, Written{}, err
	}
	written, err := b.session.commit(ctx, b.folder, update, b.tx, finish)
	return update, written, err
}

func readScripts(paths []string) (requests []bind.Request, err error) {
	for _, path := range paths {
		files, err := scriptsAt(path)
		if err != nil {
			return nil, fmt.Errorf("--script: %w", err)
		}
		for _, file := range files {
			src, err := os.ReadFile(file)
			if err != nil {
				return nil, fmt.Errorf("--script: %w", err)
			}
			if importer.IsScript(src) {
				return nil, fmt.Errorf("%s is tfsync's own script: "+
					"run it with sh, or run `tfsync import` without --script", file)
			}
			lines, err := importer.ParseScript(file, src)
			if err != nil {
				return nil, err
			}
			for _, line := range lines {
				requests = append(requests, bind.Request{Address: line.Address, ID: line.ID, From: line.Location})
			}
		}
	}
	if len(paths) > 0 && len(requests) == 0 {
		return nil, fmt.Errorf("--script %s: no line there reads `terraform import ADDRESS ID`; "+
			"if the state has them all, `tfsync repair` finds what was recreated", strings.Join(paths, ", "))
	}
	return requests, nil
}

// scriptsAt returns a file itself, or the scripts in a folder that have "import"
// in their names, as those of every CD3 release do.
func scriptsAt(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if strings.Contains(name, "import") && strings.HasSuffix(name, ".sh") && !entry.IsDir() {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, err
}

package app

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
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
	return withBinding(ctx, opts.BindOptions, project.Acquire, func(b *binding) error {
		flow := bind.Options{Requests: requests, Twins: len(opts.Scripts) == 0}
		if b.lock != nil {
			if err := b.answerVariables(ctx); err != nil {
				return err
			}
			for _, addr := range slices.SortedFunc(maps.Keys(b.lock.Entries), model.Address.Compare) {
				if e := b.lock.Entries[addr]; e.ID != "" {
					flow.Requests = append(flow.Requests, bind.Request{Address: addr, ID: e.ID, Region: e.Region, From: project.LockFile, Optional: true})
				}
			}
			flow.Requests = append(flow.Requests, b.namedResolvers()...)
			flow.Gone = func(gone map[model.Address]bool) error {
				// An import block for an object that is gone fails every plan.
				return b.trimImports(map[string][]byte{}, func(addr model.Address) bool { return gone[addr] })
			}
		}
		if err := b.decide(ctx, flow); err != nil {
			return err
		}
		if b.lock != nil && b.decided.Failure == nil {
			if err := b.orderPlugins(ctx); err != nil {
				return err
			}
			b.listPending()
		}
		if err := b.commit(ctx); err != nil {
			return err
		}
		b.result.Warnings = held
		return b.restoreSecrets()
	})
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
				return nil, fmt.Errorf("%s is tfsync's own script: run it with sh, or run `tfsync import` without --script", file)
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
		return nil, fmt.Errorf("--script %s: no line there reads `terraform import ADDRESS ID`; if the state has them all, `tfsync repair` finds what was recreated", strings.Join(paths, ", "))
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
		if name := strings.ToLower(entry.Name()); strings.Contains(name, "import") && strings.HasSuffix(name, ".sh") && !entry.IsDir() {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, err
}

package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/git"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/project"
)

// Resolved is the result of resolve. Its paths lead from the directory that was named.
type Resolved struct {
	Mended []string `json:"mended"`
	// Clashes are the edits of which --prefer kept one side's.
	Clashes []string `json:"clashes"`
	// Left are the files that are still in conflict.
	Left []string `json:"left"`
}

// Outcome is Differences while conflicts remain.
func (r *Resolved) Outcome() Outcome {
	if len(r.Left) > 0 {
		return Differences
	}
	return Done
}

// Resolve ends the git conflicts in the generated files of each tfsync folder at or
// below a directory. It needs neither the cloud nor Terraform.
func Resolve(ctx context.Context, opts Options, prefer merge.Side) (*Resolved, error) {
	unmerged, err := git.Unmerged(ctx, opts.Dir)
	if err != nil {
		return nil, fmt.Errorf("resolve is for a git checkout in the middle of a merge or rebase: %w", err)
	}
	folders := map[string]bool{}
	for name := range unmerged {
		_, err := os.Stat(filepath.Join(opts.Dir, path.Dir(name), project.LockFile))
		if err == nil && slices.Contains(project.GeneratedFiles(), path.Base(name)) {
			folders[path.Dir(name)] = true
		}
	}
	result := &Resolved{Mended: []string{}, Clashes: []string{}, Left: []string{}}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		inner := opts
		inner.Dir = filepath.Join(opts.Dir, dir)
		resolution, err := inFolder(inner, func(folder *project.Folder) (*project.Resolution, error) {
			return resolveIn(ctx, folder, prefer, opts)
		})
		if err != nil {
			return nil, err
		}
		for _, name := range resolution.Mended {
			result.Mended = append(result.Mended, path.Join(dir, name))
			delete(unmerged, path.Join(dir, name))
		}
		result.Clashes = append(result.Clashes, resolution.Clashes...)
	}
	result.Left = append(result.Left, slices.Sorted(maps.Keys(unmerged))...)
	return result, nil
}

func resolveIn(
	ctx context.Context, folder *project.Folder, prefer merge.Side, opts Options,
) (*project.Resolution, error) {
	conflicts, err := readConflicts(ctx, folder.Dir)
	if err != nil {
		return nil, err
	}
	contents, err := folder.Contents(nil, nil)
	if err != nil {
		return nil, err
	}
	resolution, err := contents.Resolve(conflicts, prefer)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", folder.Dir, err)
	case len(resolution.Clashes) > 0 && prefer == merge.Neither:
		return nil, fmt.Errorf("nothing was written in %s, because both sides changed these:\n  %s\n"+
			"Say which to keep there with --prefer ours or --prefer theirs. All other edits of both sides stay",
			folder.Dir, strings.Join(resolution.Clashes, "\n  "))
	case opts.DryRun:
		return resolution, nil
	}
	written, err := folder.Commit(ctx, resolution.Update, nil)
	if err != nil {
		return nil, err
	}
	return resolution, git.Add(ctx, folder.Dir, slices.Concat(resolution.Mended, written.Files))
}

func readConflicts(ctx context.Context, dir string) (map[string]project.Conflict, error) {
	unmerged, err := git.Unmerged(ctx, dir)
	conflicts := map[string]project.Conflict{}
	for _, name := range project.GeneratedFiles() {
		read := func(blob string) []byte {
			data, readErr := git.Read(ctx, dir, name, blob)
			err = errors.Join(err, readErr)
			return data
		}
		if stages, inConflict := unmerged[name]; inConflict {
			conflicts[name] = project.Conflict{
				Base:   read(stages.Base),
				Ours:   read(stages.Ours),
				Theirs: read(stages.Theirs),
			}
		}
	}
	return conflicts, err
}

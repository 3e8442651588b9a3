package exec

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Scratch is a temporary mirror of a folder. Terraform can run init there, or
// plan code that is not written yet, while the folder stays as it is.
type Scratch struct {
	*Tool
	root string
}

// Scratch mirrors the folder by links, among the system's temporary files. The given
// files take the place of the real ones, and a nil one is left out. Their names lead from
// the folder, with slashes, also into its subfolders and out of it. Close it after use.
func (t *Tool) Scratch(files map[string][]byte) (*Scratch, error) {
	root, err := os.MkdirTemp("", "tfsync-")
	if err != nil {
		return nil, err
	}
	m := newMirror(root, t.Dir, files)
	s := t.scratchAt(root, under(root, m.dir))
	s.mirrorRoot = root
	return s.ready(m.build(t.dataDir(), s.dataDir()))
}

// Alone is a Scratch in a given place, with just the given files.
func (t *Tool) Alone(dir string, files map[string][]byte) (*Scratch, error) {
	err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700))
	for name, content := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o600)
		}
	}
	return t.scratchAt(dir, dir).ready(err)
}

func (t *Tool) scratchAt(root, dir string) *Scratch {
	return &Scratch{root: root, Tool: &Tool{
		Dir:        dir,
		path:       t.path,
		env:        append(slices.Clone(t.env), "TF_DATA_DIR="+defaultDataDir),
		retryPlan:  t.retryPlan,
		servicesOf: t.servicesOf,
		version:    t.version,
		standsFor:  cmp.Or(t.standsFor, t.Dir),
	}}
}

// ready returns the scratch folder, unless making it has failed.
func (s *Scratch) ready(err error) (*Scratch, error) {
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot prepare a temporary copy of %s for %s: %w", s.standsFor, s.Name(), err)
	}
	return s, nil
}

// Close removes the scratch folder. A nil Scratch has none.
func (s *Scratch) Close() {
	if s != nil {
		_ = os.RemoveAll(s.root) // the system clears what is left
	}
}

// link does nothing if there is no such source, or if the target exists.
func link(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o700)); err != nil {
		return err
	}
	if _, err := os.Lstat(to); err == nil {
		return nil
	}
	if err := os.Symlink(from, to); err == nil {
		return nil
	}
	// Windows lets few accounts make links.
	if info.IsDir() {
		return os.CopyFS(to, os.DirFS(from))
	}
	return copyIfThere(from, to)
}

func copyIfThere(from, to string) error {
	content, err := project.ReadIfThere(from)
	if err != nil || content == nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o644)
}

// HandOver gives a folder the providers that init installed in the scratch folder, which
// saves a second download. A folder with providers of its own is left to init, and
// so is one where this fails.
func (s *Scratch) HandOver(to *Tool) {
	lockFile := filepath.Join(to.Dir, lang.LockFile)
	if _, err := os.Lstat(lockFile); !errors.Is(err, fs.ErrNotExist) {
		return
	}
	if hardLinkTree(filepath.Join(s.dataDir(), "providers"), filepath.Join(to.dataDir(), "providers")) == nil {
		_ = copyIfThere(filepath.Join(s.Dir, lang.LockFile), lockFile)
	}
}

// hardLinkTree copies a folder that is about to go. The provider's binary is 400 MB.
func hardLinkTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		target := to + strings.TrimPrefix(path, from)
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(target, 0o755)
		case entry.Type() != fs.ModeSymlink:
			return os.Link(path, target)
		}
		return os.Symlink(resolved(path), target)
	})
}

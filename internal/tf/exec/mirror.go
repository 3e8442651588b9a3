package exec

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

const modulesFile = "modules/modules.json"

// mirror repeats the whole file system under a root. Only the directories on the way
// to a folder and to its replaced files are its own, and all else is a link.
// Its fields hold real paths, with no link in them.
type mirror struct {
	root, dir string
	// files holds the content of each replaced file, and nil for one that is left out.
	files   map[string][]byte
	ownDirs map[string]bool
}

// newMirror takes the files by their names from the folder.
func newMirror(root, dir string, files map[string][]byte) *mirror {
	m := &mirror{root: root, dir: resolved(dir), files: map[string][]byte{}, ownDirs: map[string]bool{}}
	m.own(m.dir)
	for name, content := range files {
		path := filepath.FromSlash(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(m.dir, path)
		}
		m.files[resolved(path)] = content
		m.own(filepath.Dir(path))
		m.own(filepath.Dir(resolved(path)))
	}
	return m
}

// own adds each directory on the way to one, wherever links on that way lead.
func (m *mirror) own(dir string) {
	target := resolved(dir)
	if target != dir {
		m.own(target)
	}
	m.ownDirs[target] = true
	if parent := filepath.Dir(dir); parent != dir {
		m.own(parent)
	}
}

// under returns the place of a real path in the mirror at a root.
func under(root, path string) string {
	return filepath.Join(root, strings.TrimPrefix(path, filepath.VolumeName(path)))
}

// build writes every file before it makes the first link, so no write can go through one.
func (m *mirror) build(fromData, toData string) error {
	if err := m.copyWhatInitWrites(fromData, toData); err != nil {
		return err
	}
	if err := m.writeFiles(); err != nil {
		return err
	}
	if err := m.moveModules(filepath.Join(toData, modulesFile)); err != nil {
		return err
	}
	// What init adds to is linked piece by piece.
	for _, pattern := range []string{"providers/*/*/*/*/*", "modules/*"} {
		names, _ := fs.Glob(os.DirFS(fromData), pattern) // the patterns are valid
		for _, name := range names {
			if err := link(filepath.Join(fromData, name), filepath.Join(toData, name)); err != nil {
				return err
			}
		}
	}
	for dir := range m.ownDirs {
		if err := m.linkEntries(dir); err != nil {
			return err
		}
	}
	return nil
}

func (m *mirror) copyWhatInitWrites(fromData, toData string) error {
	if err := os.MkdirAll(toData, 0o700); err != nil {
		return err
	}
	for _, name := range []string{stateFile, "environment", modulesFile} {
		if err := copyIfThere(filepath.Join(fromData, name), filepath.Join(toData, name)); err != nil {
			return err
		}
	}
	lockFile := filepath.Join(m.dir, lang.LockFile)
	return copyIfThere(lockFile, under(m.root, lockFile))
}

func (m *mirror) writeFiles() error {
	for dir := range m.ownDirs {
		if err := os.MkdirAll(under(m.root, dir), 0o700); err != nil {
			return err
		}
	}
	for path, content := range m.files {
		if content == nil {
			continue
		}
		if err := os.WriteFile(under(m.root, path), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// moveModules points the list of modules into the mirror. Init records an absolute
// path for a local module that it reached through a link, as it does in any scratch folder.
func (m *mirror) moveModules(file string) error {
	text, err := project.ReadIfThere(file)
	if err != nil || len(m.files) == 0 {
		return err
	}
	var list struct{ Modules []map[string]any }
	_ = json.Unmarshal(text, &list) // Terraform reports a damaged list
	if len(list.Modules) == 0 {
		return nil
	}
	for _, module := range list.Modules {
		if dir, _ := module["Dir"].(string); filepath.IsAbs(dir) {
			module["Dir"] = under(m.root, resolved(dir))
		}
	}
	if text, err = json.Marshal(list); err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o600)
}

// linkEntries fills one of the mirror's own directories. Outside the folder,
// Terraform reports what could not be linked if the code needs it.
func (m *mirror) linkEntries(dir string) error {
	inFolder := dir == m.dir || strings.HasPrefix(dir, m.dir+string(filepath.Separator))
	entries, err := os.ReadDir(dir)
	if err != nil && dir == m.dir {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		target := path
		if entry.Type() == fs.ModeSymlink {
			target = resolved(path)
		}
		content, replaced := m.files[target]
		switch {
		case replaced && content == nil, entry.Name() == project.PrivateDir:
		case replaced || m.ownDirs[target]:
			// The user's own link must lead to the mirror's file.
			err = link(under(m.root, target), under(m.root, path))
		case inFolder:
			err = link(path, under(m.root, path))
		default:
			_ = os.Symlink(path, under(m.root, path))
		}
		if err != nil && inFolder && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// planArgs returns the user's flags for a plan, and what to add to the environment.
// In a scratch folder, an absolute -var-file must name the scratch folder's file.
func (t *Tool) planArgs(args []string) (moved, env []string) {
	if t.mirrorRoot == "" {
		return args, nil
	}
	given := slices.Concat(lang.PlanArgsIn(t.env), args)
	moved = slices.Clone(given)
	for i, arg := range given {
		flag, path, _ := strings.Cut(arg, "=")
		if isVarFile(flag) && filepath.IsAbs(path) {
			moved[i] = flag + "=" + t.mirrored(path)
		} else if i > 0 && isVarFile(given[i-1]) && filepath.IsAbs(arg) {
			moved[i] = t.mirrored(arg)
		}
	}
	if slices.Equal(moved, given) {
		return args, nil
	}
	return moved, []string{"TF_CLI_ARGS=", "TF_CLI_ARGS_plan="}
}

func isVarFile(flag string) bool { return flag == "-var-file" || flag == "--var-file" }

// mirrored returns the scratch folder's own file for a real one, if it has one.
func (t *Tool) mirrored(path string) string {
	own := under(t.mirrorRoot, resolved(path))
	if resolved(own) == resolved(path) {
		return path
	}
	if _, err := os.Stat(own); err != nil {
		return path
	}
	return own
}

package project

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

const (
	journalFile    = "journal.json"
	journalVersion = 1
	stageDir       = "stage"
)

// journal exists from before the first file is replaced until after the last.
// Whoever finds one puts the old files back.
type journal struct {
	Version int          `json:"version"`
	Backup  string       `json:"backup"`
	Files   []fileChange `json:"files"`
}

// wrote reports whether a file's content is what the interrupted write put there.
func (j journal) wrote(name string, data []byte) bool {
	return slices.ContainsFunc(j.Files, func(c fileChange) bool { return c.Name == name && c.New == digest(data) })
}

// fileChange holds a file's digest before and after.
type fileChange struct {
	Name string `json:"name"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// write gives each file its content, or removes it where that is nil, and
// returns the names that changed. All change or none, and the old files are
// kept as a backup. It refuses to replace a file that was edited since this run
// read it, or one that the run has not read and tfsync did not write.
//
// A file keeps its mode. A new script is executable, and only its owner can
// read SecretsFile.
func (f *Folder) write(files map[string][]byte) ([]string, error) {
	if f.runLock == nil {
		return nil, fmt.Errorf("%s was opened only for reading", f.Dir)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	changes, err := f.changes(files)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	if err := f.apply(changes, files); err != nil {
		if undoErr := f.undo(); undoErr != nil {
			return nil, fmt.Errorf("a write in %s failed (%w), and the next run will finish undoing it: %w",
				f.Dir, err, undoErr)
		}
		return nil, f.unwritable(err)
	}
	names := make([]string, len(changes))
	for i, c := range changes {
		names[i] = c.Name
		f.seen[c.Name] = c.New
	}
	return names, nil
}

// changes lists the files whose content would change, and fails if one of them must not be written.
func (f *Folder) changes(files map[string][]byte) ([]fileChange, error) {
	var changes []fileChange
	for _, name := range slices.Sorted(maps.Keys(files)) {
		old, err := ReadIfThere(f.path(name))
		if err != nil {
			return nil, err
		}
		c := fileChange{Name: name, Old: digest(old), New: digest(files[name])}
		switch seen, read := f.seen[name]; {
		case c.Old == c.New:
			f.seen[name] = c.Old
			continue
		case read && seen != c.Old:
			return nil, fmt.Errorf("%s changed while tfsync was running, so no file was written: "+
				"run the command again", name)
		case !read && old != nil && !slices.Contains(f.ours, name):
			return nil, fmt.Errorf("%s exists and tfsync did not write it: move it away, or use another folder",
				filepath.Join(f.Dir, name))
		}
		if err := c.checkInside(f.Dir); err != nil {
			return nil, err
		}
		if err := f.CheckClosed(name); err != nil {
			return nil, err
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// apply does all that needs disk space before it touches the first real file.
func (f *Folder) apply(changes []fileChange, files map[string][]byte) error {
	j := journal{Version: journalVersion, Backup: backupName("files"), Files: changes}
	var steps []func() error
	for i, c := range changes {
		steps = append(steps, func() error { return f.stage(j, i, files[c.Name]) })
	}
	steps = append(steps, func() error { return f.writeJournal(j) })
	for i := range changes {
		steps = append(steps, func() error { return f.install(j, i) })
	}
	steps = append(steps, func() error {
		f.syncDirs(j)
		return os.Remove(f.private(journalFile))
	})
	for _, do := range steps {
		if err := f.beforeStep(); err != nil {
			return err
		}
		if err := do(); err != nil {
			return err
		}
	}
	_ = os.RemoveAll(f.private(stageDir)) // the next run clears it otherwise
	pruneBackups(f.Dir, "files")
	return nil
}

func (f *Folder) staged(i int) string { return f.private(stageDir, strconv.Itoa(i)) }

// stage backs up the old file and writes the new one beside the journal.
func (f *Folder) stage(j journal, i int, data []byte) error {
	c := j.Files[i]
	mode := fs.FileMode(0o644)
	if filepath.Ext(c.Name) == ".sh" {
		mode = 0o755
	}
	if c.Old != "" {
		info, err := os.Stat(f.path(c.Name))
		if err != nil {
			return err
		}
		old, err := os.ReadFile(f.path(c.Name))
		if err != nil {
			return err
		}
		mode = info.Mode().Perm()
		if err := writeSynced(f.backupPath(j, c.Name), old, mode); err != nil {
			return err
		}
	}
	if filepath.Base(c.Name) == SecretsFile {
		mode = 0o600
	}
	if data == nil {
		return nil
	}
	if err := writeSynced(f.staged(i), data, mode); err != nil || c.Old == "" {
		return err
	}
	return os.Chmod(f.staged(i), mode) // the umask is for new files only
}

func (f *Folder) install(j journal, i int) error {
	path := f.path(j.Files[i].Name)
	if j.Files[i].New == "" {
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return move(f.staged(i), path)
}

func (f *Folder) writeJournal(j journal) error {
	data, err := json.Marshal(j)
	if err != nil {
		return err
	}
	if err := writeSynced(f.private(stageDir, journalFile), data, 0o600); err != nil {
		return err
	}
	defer syncDir(f.private())
	return os.Rename(f.private(stageDir, journalFile), f.private(journalFile))
}

func (f *Folder) readJournal() (*journal, error) {
	data, err := ReadIfThere(f.private(journalFile))
	if err != nil || data == nil {
		return nil, err
	}
	var j journal
	if json.Unmarshal(data, &j) != nil || j.Version != journalVersion || !filepath.IsLocal(j.Backup) ||
		slices.ContainsFunc(j.Files, func(c fileChange) bool { return c.checkInside(f.Dir) != nil }) {
		return nil, fmt.Errorf("%s is damaged or from a newer tfsync: compare the folder with the last backup in %s, "+
			"then delete it", f.private(journalFile), f.private(backupsDir))
	}
	return &j, nil
}

// undo reverses the write that the journal describes, if any. Within one file system
// it only renames and removes, so it works on a full disk. It can itself be interrupted.
func (f *Folder) undo() error {
	j, err := f.readJournal()
	if err != nil {
		return err
	}
	if j != nil {
		replaced, err := f.replaced(*j)
		if err != nil {
			return err
		}
		for _, c := range replaced {
			if err := f.beforeStep(); err != nil {
				return err
			}
			if c.Old == "" {
				err = os.Remove(f.path(c.Name))
			} else {
				err = move(f.backupPath(*j, c.Name), f.path(c.Name))
			}
			if err != nil {
				return err
			}
		}
		f.syncDirs(*j)
		if err := os.Remove(f.private(journalFile)); err != nil {
			return err
		}
	}
	return os.RemoveAll(f.private(stageDir))
}

// replaced returns the files that an interrupted write had reached.
func (f *Folder) replaced(j journal) (replaced []fileChange, err error) {
	for i, c := range j.Files {
		data, err := ReadIfThere(f.path(c.Name))
		if err != nil {
			return nil, err
		}
		_, err = os.Stat(f.staged(i))
		reached := c.New != "" && errors.Is(err, fs.ErrNotExist)
		switch now := digest(data); {
		case now == c.Old, data == nil && !filepath.IsLocal(c.Name):
		case now == c.New, reached && data == nil:
			replaced = append(replaced, c)
		case reached:
			return nil, fmt.Errorf("an interrupted run must be undone, but %s was edited since: "+
				"move it out of the folder, run this again, then redo the edit", filepath.Join(f.Dir, c.Name))
		}
	}
	return replaced, nil
}

// writeSynced creates a file, and waits until it is on disk.
func writeSynced(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(path) // half a backup is worse than none
	}
	return err
}

// syncDir makes renames last through a power cut, where the system allows it.
func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

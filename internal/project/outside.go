package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// parentInBackup stands for ".." in a backup, which keeps all its files in one directory.
const parentInBackup = "__parent__"

// Name returns the name under which the folder reads and writes a file, given its
// path as Terraform takes it: absolute, or from the folder.
func (f *Folder) Name(path string) string {
	dir := f.realDir()
	if filepath.IsAbs(path) {
		path = filepath.Join(followLinks(filepath.Dir(path)), filepath.Base(path))
	} else {
		path = filepath.Join(dir, path)
	}
	name, _ := Way(dir, path) // both are absolute, so it cannot fail
	return name
}

// realDir is the directory that ".." starts from, also where Dir is a link.
func (f *Folder) realDir() string {
	dir := followLinks(f.Dir)
	if filepath.IsAbs(dir) {
		return dir
	}
	workingDir, _ := os.Getwd()
	return filepath.Join(followLinks(workingDir), dir)
}

// path follows a link, so that a write does not replace it with a plain file.
func (f *Folder) path(name string) string {
	switch {
	case filepath.IsLocal(name):
		return followLinks(filepath.Join(f.Dir, name))
	case filepath.IsAbs(name):
		return followLinks(name)
	}
	return followLinks(filepath.Join(f.realDir(), name))
}

func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// checkInside lets a write edit a file outside the folder, but neither make nor remove one there.
func (c fileChange) checkInside(dir string) error {
	if !filepath.IsLocal(c.Name) && (c.Old == "" || c.New == "") {
		return fmt.Errorf("cannot make or remove %s: it lies outside %s", c.Name, dir)
	}
	return nil
}

// backupPath returns where a write keeps the old content of a file.
func (f *Folder) backupPath(j journal, name string) string {
	steps := strings.Split(filepath.ToSlash(filepath.Clean(name)), "/")
	for i, step := range steps {
		if step == ".." {
			steps[i] = parentInBackup
		} else if step == filepath.VolumeName(name) {
			steps[i] = strings.TrimSuffix(step, ":")
		}
	}
	return f.private(backupsDir, j.Backup, filepath.Join(steps...))
}

// move renames a file. To another file system, it renames a copy that it makes there.
func move(from, to string) error {
	renameErr := os.Rename(from, to)
	if renameErr == nil {
		return nil
	}
	if err := moveByCopy(from, to); err != nil {
		return errors.Join(renameErr, err)
	}
	return nil
}

func moveByCopy(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	beside := filepath.Join(filepath.Dir(to), "."+filepath.Base(to)+PrivateDir)
	_ = os.Remove(beside) // a run that was killed may have left one
	defer func() { _ = os.Remove(beside) }()
	if err := writeSynced(beside, data, info.Mode().Perm()); err != nil {
		return err
	}
	if err := os.Chmod(beside, info.Mode().Perm()); err != nil {
		return err
	}
	if err := os.Rename(beside, to); err != nil {
		return err
	}
	return os.Remove(from)
}

// syncDirs makes the renames of a write last, in each directory that it touched.
func (f *Folder) syncDirs(j journal) {
	dirs := map[string]bool{}
	for _, c := range j.Files {
		dirs[filepath.Dir(f.path(c.Name))] = true
	}
	for dir := range dirs {
		syncDir(dir)
	}
}

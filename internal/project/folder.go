// Package project owns a tfsync folder: its lock file, the change sets that
// commands make, and the one Commit that writes them.
package project

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/tfsync/tfsync/internal/tf/lang"
)

// The files that have the same name in every folder.
const (
	LockFile     = "tfsync.lock.json"
	WorkbookFile = "tenancy.xlsx"
	SecretsFile  = "secrets.auto.tfvars"
	ScriptFile   = "import.sh"
	ImportsFile  = "imports.tf"
	IgnoreFile   = ".gitignore"
	// PrivateDir holds backups, the run lock and the journal. Git ignores it.
	PrivateDir = ".tfsync"
)

const runLockFile = "run.lock"

// Folder is a directory as one run sees it. Names are relative, with slashes.
// They may lead into a subfolder, or out of the folder to a file that the run has read.
type Folder struct {
	Dir string

	runLock *flock.Flock // nil when only reading
	created []string     // the directories that Acquire made, innermost first
	// unfinished is an interrupted write that a reader must see as undone.
	unfinished *journal
	// beforeStep is called before each change to the disk, so that tests can stop there.
	beforeStep func() error

	mu   sync.Mutex
	seen map[string]string // the digest of each file when it was read
	ours []string          // the files that the lock file says tfsync wrote
}

// Open returns a folder for reading. It writes nothing, and the directory need
// not exist.
func Open(dir string) (*Folder, error) {
	f := &Folder{Dir: dir, seen: map[string]string{}, beforeStep: func() error { return nil }}
	var err error
	f.unfinished, err = f.readJournal()
	return f, err
}

// Acquire returns a folder for writing, which it creates if need be. It keeps
// other runs out until Close, and first undoes any write that was interrupted.
func Acquire(dir string) (*Folder, error) {
	f, err := Open(dir)
	if err != nil {
		return nil, err
	}
	for _, path := range []string{f.private(), dir} {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			f.created = append(f.created, path)
		}
	}
	if err := makePrivateDir(dir); err != nil {
		return nil, f.unwritable(err)
	}
	lock := flock.New(f.private(runLockFile))
	got, err := lock.TryLock()
	if err != nil {
		return nil, f.unwritable(err)
	}
	if !got || !isStillOnDisk(lock) {
		return nil, errors.Join(fmt.Errorf("another tfsync is running in %s: wait for it to end", dir), lock.Close())
	}
	f.runLock = lock
	f.unfinished = nil
	if err := f.undo(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// isStillOnDisk guards against a lock on a file that Close has just removed.
func isStillOnDisk(lock *flock.Flock) bool {
	held, err := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return err == nil && namedErr == nil && os.SameFile(held, named)
}

// Close lets other runs in. A run that stored nothing leaves no trace.
func (f *Folder) Close() error {
	if f.runLock == nil {
		return nil
	}
	ownFiles := []string{f.private(IgnoreFile), f.private(runLockFile)}
	if files, _ := os.ReadDir(f.private()); len(f.created) > 0 && len(files) <= len(ownFiles) {
		// Remove refuses a directory that has anything else in it, as it should.
		for _, path := range slices.Concat(ownFiles, f.created) {
			_ = os.Remove(path)
		}
	}
	lock := f.runLock
	f.runLock = nil
	return lock.Close()
}

// diskError is a write that failed, and was undone.
type diskError struct {
	dir   string
	cause error
}

func (e *diskError) Error() string {
	return fmt.Sprintf("cannot write in %s, so no file was changed (check its permissions and the free space): %v",
		e.dir, e.cause)
}

func (e *diskError) Unwrap() error { return e.cause }

func (f *Folder) unwritable(err error) error { return &diskError{dir: f.Dir, cause: err} }

func (f *Folder) private(names ...string) string {
	return filepath.Join(append([]string{f.Dir, PrivateDir}, names...)...)
}

// Read returns a file's content, or nil if there is no such file. A commit refuses
// if the file has changed since.
func (f *Folder) Read(name string) ([]byte, error) {
	data, err := ReadIfThere(f.path(name))
	if err == nil && f.unfinished != nil && f.unfinished.wrote(name, data) {
		data, err = ReadIfThere(f.backupPath(*f.unfinished, name))
	}
	if err != nil {
		return nil, err
	}
	f.Saw(name, data)
	return data, nil
}

// Saw notes what a file held when this run first read it, by whatever means.
func (f *Folder) Saw(name string, data []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, ok := f.seen[name]; !ok {
		f.seen[name] = digest(data)
	}
}

// Code returns the configuration and variable files in the folder itself.
func (f *Folder) Code() (map[string][]byte, error) {
	entries, err := os.ReadDir(f.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	if f.unfinished != nil {
		for _, c := range f.unfinished.Files {
			names = append(names, c.Name)
		}
	}
	files := map[string][]byte{}
	for _, name := range names {
		if !lang.IsInput(name) || strings.Contains(name, "/") {
			continue
		}
		data, err := f.Read(name)
		if err != nil {
			return nil, err
		}
		if data != nil {
			files[name] = data
		}
	}
	return files, nil
}

// CheckClosed fails if Excel or LibreOffice has a workbook open. Both would
// write their old copy over ours at the next save.
func (f *Folder) CheckClosed(name string) error {
	dir, base := filepath.Split(f.path(name))
	for _, marker := range []string{"~$" + base, ".~lock." + base + "#"} {
		if _, err := os.Lstat(dir + marker); err == nil {
			return fmt.Errorf("%s is open in Excel or LibreOffice: save and close it, then run this again "+
				"(if it is closed, delete %s)", name, dir+marker)
		}
	}
	return nil
}

// ReadIfThere returns nil for a file that does not exist.
func ReadIfThere(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// digest is "" for a file that does not exist.
func digest(data []byte) string {
	if data == nil {
		return ""
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Way returns the relative path from a folder to a file, with slashes.
func Way(dir, path string) (string, error) {
	from, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	to, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(from, to)
	if err != nil {
		// They are on different drives.
		return filepath.ToSlash(to), nil
	}
	return filepath.ToSlash(relative), nil
}

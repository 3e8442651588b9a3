package project

import (
	"errors"
	"os"
	"path/filepath"
)

// Part is one folder of a split export.
type Part struct {
	Dir  string
	Lock *Lock
}

// Parts returns the folders of the split export in dir, by name, or none if dir
// holds no such thing. The top has no file of its own: each part's lock file says
// that it is one.
func Parts(dir string) ([]Part, error) {
	if _, err := os.Stat(filepath.Join(dir, LockFile)); err == nil {
		return nil, nil
	}
	entries, _ := os.ReadDir(dir)
	var parts []Part
	for _, entry := range entries {
		part := Part{Dir: filepath.Join(dir, entry.Name())}
		if _, err := os.Stat(filepath.Join(part.Dir, LockFile)); err != nil {
			continue
		}
		folder, err := Open(part.Dir)
		if err == nil {
			part.Lock, err = folder.Lock()
		}
		if err != nil && !errors.Is(err, ErrNoLock) {
			return nil, err
		}
		if err == nil && part.Lock.Settings.Split != "" {
			parts = append(parts, part)
		}
	}
	return parts, nil
}

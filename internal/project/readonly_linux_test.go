package project

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
)

func TestReadOnlyFolder(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Chmod(dir, 0o555))
	if os.Geteuid() == 0 {
		// Modes do not bind root, so this thread uses files as another user for a while.
		const nobody = 65534
		must(t, os.Chmod(filepath.Dir(dir), 0o755))
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		must(t, syscall.Setfsuid(nobody))
		defer func() { must(t, syscall.Setfsuid(0)) }()
	}
	_, err := Acquire(dir)
	wantError(t, err, "check its permissions")
}

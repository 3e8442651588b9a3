// Package sample finds the files that tests read. Unlike package testbed it does
// not link the OCI SDK, so a unit test can use it and still build quickly.
package sample

import (
	"os"
	"path/filepath"
	"testing"
)

// Root returns the repository's top folder.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test does not run inside the repository")
	return ""
}

// Path returns the absolute path of a file or folder in the top-level testdata.
func Path(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(Root(t), "testdata", name)
}

// Real returns the absolute path of a file or folder that CD3 or OCI wrote. These
// are not ours to distribute, so they are in the folder "shared" beside the
// repository. Without them the test is skipped, or fails if CI is set.
//
// Whatever such a test checks must also be checked on a file in testdata.
func Real(t testing.TB, name string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the extra run on real files")
	}
	path := filepath.Join(Root(t), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("the extra run on real files is required in CI: %v", err)
		}
		t.Skipf("the extra run on real files needs %s", path)
	}
	return path
}

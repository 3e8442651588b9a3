package testbed

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/testbed/sample"
)

// Path resolves a name against the working folder.
func (b *Bed) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(b.Dir, name)
}

// Read returns a file's content.
func (b *Bed) Read(name string) string {
	b.T.Helper()
	content, err := os.ReadFile(b.Path(name))
	must(b.T, err)
	return string(content)
}

// Write creates or replaces a file, and the folders above it.
func (b *Bed) Write(name, content string) {
	b.T.Helper()
	path := b.Path(name)
	must(b.T, os.MkdirAll(filepath.Dir(path), 0o755))
	must(b.T, os.WriteFile(path, []byte(content), 0o644))
}

// CopySample copies the content of a folder in the top-level testdata to the working folder.
func (b *Bed) CopySample(name string) {
	b.T.Helper()
	must(b.T, os.CopyFS(b.Dir, os.DirFS(sample.Path(b.T, name))))
}

// Replace changes the first occurrence of some text in a file, which must hold it.
func (b *Bed) Replace(name, old, replacement string) {
	b.T.Helper()
	content := b.Read(name)
	if !strings.Contains(content, old) {
		b.T.Fatalf("%s does not contain %q:\n%s", name, old, content)
	}
	b.Write(name, strings.Replace(content, old, replacement, 1))
}

// Files returns the content of the working folder by slash-separated path,
// without the private folders .terraform and .tfsync.
func (b *Bed) Files() map[string]string {
	b.T.Helper()
	files := map[string]string{}
	must(b.T, fs.WalkDir(os.DirFS(b.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".terraform" || entry.Name() == ".tfsync"):
			return fs.SkipDir
		case !entry.IsDir():
			files[path] = b.Read(path)
		}
		return nil
	}))
	return files
}

// WantUnchangedBy ends the test if a step changes a byte of the folder, the state
// included, outside the named files.
func (b *Bed) WantUnchangedBy(step func(), except ...string) {
	b.T.Helper()
	before := b.Files()
	step()
	after := b.Files()
	for _, name := range except {
		delete(before, name)
		delete(after, name)
	}
	if diff := cmp.Diff(before, after); diff != "" {
		b.T.Fatalf("the folder changed:\n%.3000s", diff)
	}
}

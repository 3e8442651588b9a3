package project

import (
	"os"
	"path/filepath"
	"testing"
)

// withNeighbours returns a folder, opened through a link, that has read a file beside it and one in a subfolder.
func withNeighbours(t *testing.T) (f *Folder, top string, files map[string][]byte) {
	top = t.TempDir()
	must(t, os.MkdirAll(filepath.Join(top, "live/envs"), 0o755))
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(filepath.Join(top, "live"), link))
	f = acquire(t, link)
	files = map[string][]byte{}
	for _, name := range []string{"prod.tfvars", "live/prod.tfvars", "live/envs/prod.tfvars"} {
		path := filepath.Join(top, name)
		must(t, os.WriteFile(path, []byte("old "+name), 0o644))
		_, err := f.Read(f.Name(path))
		must(t, err)
		files[f.Name(path)] = []byte("new")
	}
	return f, top, files
}

func TestWriteOutsideTheFolder(t *testing.T) {
	f, top, files := withNeighbours(t)
	_, err := f.write(files)
	must(t, err)
	for _, name := range []string{"../prod.tfvars", "prod.tfvars", "envs/prod.tfvars"} {
		if got, _ := os.ReadFile(filepath.Join(top, "live", name)); string(got) != "new" || files[name] == nil {
			t.Errorf("%s holds %q", name, got)
		}
	}
	backups, _ := filepath.Glob(f.private(backupsDir, "*"))
	wantFiles(t, backups[0], texts{
		"__parent__/prod.tfvars": "old prod.tfvars",
		"prod.tfvars":            "old live/prod.tfvars",
		"envs/prod.tfvars":       "old live/envs/prod.tfvars",
	})
	_, err = f.write(map[string][]byte{"../prod.tfvars": nil})
	wantError(t, err, "outside")
}

func TestKilledWriteOutsideTheFolderIsUndone(t *testing.T) {
	for n := 0; ; n++ {
		f, top, files := withNeighbours(t)
		if !killedAt(f, n, func() { _, _ = f.write(files) }) {
			return
		}
		must(t, f.Close())
		reader, err := Open(f.Dir)
		must(t, err)
		if got, _ := reader.Read("../prod.tfvars"); string(got) != "old prod.tfvars" {
			t.Errorf("step %d: a reader sees %q", n, got)
		}
		acquire(t, f.Dir)
		for _, name := range []string{"prod.tfvars", "live/prod.tfvars", "live/envs/prod.tfvars"} {
			if got, _ := os.ReadFile(filepath.Join(top, name)); string(got) != "old "+name {
				t.Errorf("step %d: %s holds %q", n, name, got)
			}
		}
	}
}

func TestMoveByCopyLeavesOneFile(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "from"), []byte("new"), 0o640))
	must(t, os.WriteFile(filepath.Join(dir, "to"), []byte("old"), 0o640))
	must(t, moveByCopy(filepath.Join(dir, "from"), filepath.Join(dir, "to")))
	wantFiles(t, dir, texts{"to": "new"})
}

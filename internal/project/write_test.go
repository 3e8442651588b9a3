package project

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type texts = map[string]string

var (
	before = texts{"a.tf": "old a", "gone.tf": "old gone", "same.tf": "same", SecretsFile: "old secret"}
	after  = texts{
		"a.tf": "new a", "same.tf": "same", SecretsFile: "new secret", "new.tf": "", "sub/" + ScriptFile: "script",
	}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func acquire(t *testing.T, dir string) *Folder {
	t.Helper()
	f, err := Acquire(dir)
	must(t, err)
	t.Cleanup(func() { must(t, f.Close()) })
	return f
}

// prepared returns a folder that holds before, and the write that makes it after.
func prepared(t *testing.T) (*Folder, map[string][]byte) {
	dir := filepath.Join(t.TempDir(), "a folder")
	f := acquire(t, dir)
	for name, text := range before {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o640))
	}
	_, err := f.Code()
	must(t, err)
	files := map[string][]byte{"gone.tf": nil}
	for name, text := range after {
		files[name] = []byte(text)
	}
	return f, files
}

func onDisk(t *testing.T, dir string) texts {
	found := texts{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			data, _ := os.ReadFile(filepath.Join(dir, name))
			found[name] = string(data)
		}
		return err
	}))
	return found
}

// usersFiles leaves out tfsync's private directory.
func usersFiles(t *testing.T, dir string) texts {
	files := onDisk(t, dir)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, PrivateDir) })
	return files
}

func wantFiles(t *testing.T, dir string, want texts) {
	t.Helper()
	if diff := cmp.Diff(want, usersFiles(t, dir)); diff != "" {
		t.Error(diff)
	}
}

// killedAt runs do, stops it dead before its nth step, and reports whether it
// got that far. No error path runs, as with SIGKILL.
func killedAt(f *Folder, n int, do func()) (killed bool) {
	f.beforeStep = func() error {
		n--
		if n < 0 {
			killed = true
			runtime.Goexit()
		}
		return nil
	}
	done := make(chan struct{})
	go func() { defer close(done); do() }()
	<-done
	return killed
}

func TestWrite(t *testing.T) {
	f, files := prepared(t)
	changed, err := f.write(files)
	must(t, err)
	wantFiles(t, f.Dir, after)
	if diff := cmp.Diff([]string{"a.tf", "gone.tf", "new.tf", SecretsFile, "sub/import.sh"}, changed); diff != "" {
		t.Error(diff)
	}
	for name, want := range map[string]fs.FileMode{"a.tf": 0o640, SecretsFile: 0o600, PrivateDir: 0o700} {
		if info, _ := os.Stat(filepath.Join(f.Dir, name)); runtime.GOOS != "windows" && info.Mode().Perm() != want {
			t.Errorf("%s has mode %v, want %v", name, info.Mode(), want)
		}
	}
	backups, _ := filepath.Glob(f.private(backupsDir, "*"))
	wantFiles(t, backups[0], texts{"a.tf": "old a", "gone.tf": "old gone", SecretsFile: "old secret"})

	all := onDisk(t, f.Dir)
	changed, err = f.write(files)
	if err != nil || changed != nil || !cmp.Equal(all, onDisk(t, f.Dir)) {
		t.Errorf("a second write changed %v, %v", changed, err)
	}
}

func TestKillAtEachStepOfWriteAndUndo(t *testing.T) {
	for n := 0; ; n++ {
		f, files := prepared(t)
		if !killedAt(f, n, func() { _, _ = f.write(files) }) {
			if n < 10 {
				t.Errorf("the write took only %d steps", n)
			}
			return
		}
		killedAt(f, 1, func() { _ = f.undo() })
		must(t, f.Close())

		left := onDisk(t, f.Dir)
		reader, err := Open(f.Dir)
		must(t, err)
		code, err := reader.Code()
		must(t, err)
		seen := texts{}
		for name, data := range code {
			seen[name] = string(data)
		}
		if diff := cmp.Diff(before, seen) + cmp.Diff(left, onDisk(t, f.Dir)); diff != "" {
			t.Errorf("killed at step %d, a reader saw or made a change: %s", n, diff)
		}

		f = acquire(t, f.Dir)
		wantFiles(t, f.Dir, before)
		_, err = f.Code()
		must(t, err)
		_, err = f.write(files)
		must(t, err)
		wantFiles(t, f.Dir, after)
	}
}

func TestFullDiskAtEachStep(t *testing.T) {
	for n := 0; ; n++ {
		f, files := prepared(t)
		left := n
		f.beforeStep = func() error {
			left--
			if left == -1 {
				return syscall.ENOSPC
			}
			return nil
		}
		_, err := f.write(files)
		if err == nil {
			return
		}
		wantError(t, err, "no file was changed")
		wantFiles(t, f.Dir, before)
	}
}

func TestEditsAfterAKillSurvive(t *testing.T) {
	f, files := prepared(t)
	killedAt(f, 7, func() { _, _ = f.write(files) }) // a.tf is replaced, the rest not yet
	must(t, f.Close())
	must(t, os.WriteFile(f.path(SecretsFile), []byte("mine"), 0o600))
	must(t, os.WriteFile(f.path("a.tf"), []byte("mine"), 0o600))
	_, err := Acquire(f.Dir)
	wantError(t, err, "a.tf was edited since")

	must(t, os.Remove(f.path("a.tf")))
	acquire(t, f.Dir)
	wantFiles(t, f.Dir, texts{"a.tf": "old a", "gone.tf": "old gone", "same.tf": "same", SecretsFile: "mine"})
}

func TestWriteRefuses(t *testing.T) {
	for name, want := range map[string]string{
		"a.tf":                      "changed while tfsync was running",
		WorkbookFile:                "tfsync did not write it",
		"~$" + WorkbookFile:         "open in Excel",
		".~lock.tenancy.xlsx#":      "open in Excel",
		PrivateDir + "/" + stageDir: "no file was changed",
	} {
		f, files := prepared(t)
		files[WorkbookFile] = []byte("book")
		must(t, os.WriteFile(filepath.Join(f.Dir, name), []byte("theirs"), 0o600))
		was := usersFiles(t, f.Dir)
		_, err := f.write(files)
		wantError(t, err, want)
		wantFiles(t, f.Dir, was)
	}
	f, _ := prepared(t)
	_, err := f.write(map[string][]byte{"../out.tf": {}})
	wantError(t, err, "outside")
}

func TestRunsExcludeEachOtherAndLeaveNoTrace(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	first := acquire(t, dir)
	_, err := Acquire(dir)
	wantError(t, err, "another tfsync is running")
	must(t, first.Close())
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) && runtime.GOOS != "windows" {
		t.Errorf("a run that wrote nothing left its folder: %v", err)
	}
	acquire(t, dir)
}

func TestGitIgnoreKeepsTheUsersLines(t *testing.T) {
	mine := "# mine\r\n/.terraform\r\n*.log"
	got := string(GitIgnore([]byte(mine)))
	if !strings.HasPrefix(got, mine+"\r\n") || strings.Count(got, ".terraform") != 1 ||
		!strings.Contains(got, "\r\n"+SecretsFile+"\r\n") {
		t.Errorf("got %q", got)
	}
	if again := string(GitIgnore([]byte(got))); again != got {
		t.Errorf("a second merge gave %q", again)
	}
}

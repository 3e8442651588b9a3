package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestLastSyncOutlivesACheckout(t *testing.T) {
	dir := t.TempDir()
	if got := LastSync(t.Context(), dir); !got.IsZero() {
		t.Errorf("without a lock file: %s", got)
	}
	write := func(content string) {
		if err := os.WriteFile(filepath.Join(dir, LockFile), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := LastSync(t.Context(), dir); time.Since(got).Abs() > time.Minute {
			t.Errorf("just after a sync: %s", got)
		}
	}
	write("first")

	const committed = "2020-01-02T03:04:05Z"
	commit := []string{"commit", "--no-gpg-sign", "-m", "Sync", "--date", committed}
	options := []string{"-C", dir, "-c", "user.name=a", "-c", "user.email=a@b"}
	for _, args := range [][]string{{"init"}, {"add", "."}, commit} {
		git := exec.CommandContext(t.Context(), "git", slices.Concat(options, args)...)
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	if got := LastSync(t.Context(), dir).UTC().Format(time.RFC3339); got != committed {
		t.Errorf("in a checkout: %s", got)
	}
	write("second")
}

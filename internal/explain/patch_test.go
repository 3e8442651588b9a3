package explain

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestPatchWithManyEditsQuotesNoSecret(t *testing.T) {
	const servers = 150
	report := Analyze(lostTags(t, servers, "    password = \"hush\"\n\n"))
	patch := patchOf(report)
	if n := strings.Count(patch, "+    tags"); n != servers || strings.Contains(patch+text(report), "hush") {
		t.Errorf("%d edits, and %d secrets in the patch", n, strings.Count(patch, "hush"))
	}
	// Each entry has five lines. Its tag goes before the last.
	for i := range servers {
		wantIn(t, report.Findings[0].Diff,
			fmt.Sprintf("@@ -%d +%[1]d @@\n+    tags = { name = \"server%d\" }", 5*i+6, i))
	}
}

// Git must turn any file into any other with the patch, and a secret that stays is not quoted before a change.
func FuzzFilePatch(f *testing.F) {
	if _, err := exec.LookPath("git"); err != nil {
		f.Skip("git is not installed")
	}
	f.Add("a\nb\nc\n", "a\nb\nx\nc\n", uint8(2))
	f.Add("a\r\nb", "a\r\nb\r\nc", uint8(1))
	f.Add("a\nb\n", "a\nb\nx\nc\n", uint8(2))
	f.Add("a\n", "a\nb\n", uint8(1))
	f.Add("a\nb\n", "a\n", uint8(1))
	f.Add("", "a\n", uint8(0))
	f.Add("-- a\n\n\\ b\n", "\n++ a\n", uint8(0))
	f.Add(strings.Repeat("{\n}\n", 120), strings.Repeat("{\nx\n}\n", 120), uint8(1))

	f.Fuzz(func(t *testing.T, before, after string, secretLine uint8) {
		if before == after {
			return
		}
		secret := map[int]bool{}
		if secretLine > 0 {
			secret[int(secretLine)] = true
		}
		patch := filePatch("main.tf", []byte(before), []byte(after), secret)

		dir := write(t, map[string]string{"main.tf": before})
		git := exec.CommandContext(t.Context(), "git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn", "-")
		git.Dir = dir
		git.Stdin = strings.NewReader(patch)
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git apply: %v\n%s\n%q", err, out, patch)
		}
		if got, err := os.ReadFile(filepath.Join(dir, "main.tf")); err != nil || string(got) != after {
			t.Errorf("the patch %q gives %q (%v)", patch, got, err)
		}
		for _, hunk := range strings.Split(patch, fmt.Sprintf("\n@@ -%d,", secretLine))[1:] {
			if _, lines, _ := strings.Cut(hunk, "\n"); secretLine > 0 && strings.HasPrefix(lines, " ") {
				t.Errorf("a hunk starts with the secret: %q", patch)
			}
		}
	})
}

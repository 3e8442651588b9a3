package testbed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/testbed/sample"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// toolsDir holds programs in bin and the provider mirror in mirror.
func toolsDir(t testing.TB) string {
	if dir := os.Getenv("TFSYNC_TOOLS"); dir != "" {
		return dir
	}
	return filepath.Join(sample.Root(t), ".tools")
}

// Tool returns the path of a program, from the tools folder or else from PATH.
// Without it the test is skipped, or fails if CI is set.
func Tool(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{filepath.Join(toolsDir(t), "bin", name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	missing(t, name)
	return ""
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing: run scripts/tools", what)
	}
	t.Skipf("%s is missing: run scripts/tools", what)
}

// toolEnv puts tfsync and the chosen tool on PATH, and makes init offline.
func (b *Bed) toolEnv(wrapper Wrapper) []string {
	b.T.Helper()
	mirror := filepath.Join(toolsDir(b.T), "mirror")
	if !exists(mirror) {
		missing(b.T, "the provider mirror")
	}
	config := filepath.Join(b.Home, "terraform.rc")
	b.Write(config, fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror))

	self, err := os.Executable()
	must(b.T, err)
	must(b.T, os.MkdirAll(b.bin(""), 0o755))
	must(b.T, os.Symlink(self, b.bin("tfsync")))
	b.installTool(wrapper)

	// tfsync prefers terraform, so one on the machine's PATH would stand in for tofu.
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return b.Tool == "tofu" && exists(filepath.Join(dir, "terraform")) && !exists(filepath.Join(dir, "sh"))
	})
	return []string{
		"PATH=" + strings.Join(slices.Insert(path, 0, b.bin("")), string(filepath.ListSeparator)),
		"HOME=" + b.Home,
		"TF_CLI_CONFIG_FILE=" + config,
		"TF_PLUGIN_CACHE_DIR=",
		"TF_IN_AUTOMATION=1",
		"TF_INPUT=0",
		"CHECKPOINT_DISABLE=1",
		"NO_COLOR=1",
	}
}

func (b *Bed) bin(name string) string { return filepath.Join(b.Home, "bin", name) }

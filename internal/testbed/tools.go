package testbed

import (
	"cmp"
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
	Missing(t, name+": run `make tools`")
	return ""
}

// Provider returns the path of the OCI provider's binary in the mirror. Without it the test ends as with Tool.
func Provider(t testing.TB) string {
	t.Helper()
	// The folders after the name are version and platform.
	pattern := filepath.Join(toolsDir(t), "mirror", "registry.terraform.io/oracle/oci/*/*/terraform-provider-*")
	binaries, _ := filepath.Glob(pattern)
	if len(binaries) == 0 {
		Missing(t, "the provider mirror: run `make tools`")
	}
	return binaries[0]
}

// Missing skips a test for something that the machine lacks, or fails it if CI is set.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("the test needs %s", what)
	}
	t.Skipf("the test needs %s", what)
}

const mirrorConfig = `provider_installation {
  filesystem_mirror {
    path = %q
  }
}
`

// installTools fills the bed's home, and returns the variables that put tfsync
// and the chosen tool on PATH and make init offline.
func (b *Bed) installTools(s settings) []string {
	b.T.Helper()
	mirror := filepath.Join(toolsDir(b.T), "mirror")
	if !exists(mirror) {
		Missing(b.T, "the provider mirror: run `make tools`")
	}
	var env []string
	if s.shortcuts {
		mirror = b.launcherMirror(mirror)
		// Otherwise Terraform and the provider each make a P-521 certificate at every start.
		env = append(env, "TF_DISABLE_PLUGIN_TLS=1")
		// Each of the many connections to the simulator is then spared a post-quantum key exchange.
		env = append(env, "GODEBUG=tlsmlkem=0")
	}
	config := filepath.Join(b.Home, "terraform.rc")
	b.Write(config, fmt.Sprintf(mirrorConfig, mirror))

	self, err := os.Executable()
	must(b.T, err)
	must(b.T, os.MkdirAll(b.bin(""), 0o755))
	must(b.T, os.Symlink(self, b.bin("tfsync")))
	b.installTerraform(s)

	// tfsync prefers terraform, so one on the machine's PATH would stand in for tofu.
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return b.Tool == "tofu" && exists(filepath.Join(dir, "terraform")) && !exists(filepath.Join(dir, "sh"))
	})
	return append(env,
		"PATH="+strings.Join(slices.Insert(path, 0, b.bin("")), string(filepath.ListSeparator)),
		"HOME="+b.Home,
		"TF_CLI_CONFIG_FILE="+config,
		"TF_PLUGIN_CACHE_DIR=",
		"TF_IN_AUTOMATION=1",
		"TF_INPUT=0",
		"CHECKPOINT_DISABLE=1",
		"NO_COLOR=1",
	)
}

// installTerraform puts the bed's tool on the commands' PATH.
func (b *Bed) installTerraform(s settings) {
	b.T.Helper()
	binary := Tool(b.T, b.Release)
	if s.wrapper == "" && !s.shortcuts {
		must(b.T, os.Symlink(binary, b.bin(b.Tool)))
		return
	}
	script := cmp.Or(string(s.wrapper), launcher)
	if s.shortcuts {
		script = strings.Replace(script, "\n", "\n"+trimProviderLine, 1)
	}
	b.writeScript(b.bin(b.Tool), script, binary)
}

// writeScript writes a shell script in which TOOL stands for a program.
func (b *Bed) writeScript(path, script, program string) {
	b.T.Helper()
	quoted := "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
	must(b.T, os.MkdirAll(filepath.Dir(path), 0o755))
	must(b.T, os.WriteFile(path, []byte(strings.Replace(script, "TOOL ", quoted+" ", 1)), 0o755))
}

func (b *Bed) bin(name string) string { return filepath.Join(b.Home, "bin", name) }

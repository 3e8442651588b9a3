// Package testbed runs end-to-end tests: the tfsync command, the real Terraform
// or OpenTofu and the real OCI provider, against a simulated tenancy.
//
//	func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }
//
//	func TestExport(t *testing.T) {
//		bed := testbed.New(t, ocisim.Tiny)
//		bed.Tfsync("export", "--no-verify").Want(0)
//		bed.WantEmptyPlan()
//	}
package testbed

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// Main runs the tests, or, when the test binary was started under the name
// tfsync, the command itself. That spares a second link of the OCI SDK.
func Main(m *testing.M, run func() int) {
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == "tfsync" {
		os.Exit(run())
	}
	os.Exit(m.Run())
}

// Bed is one test's tenancy, working folder and environment.
type Bed struct {
	T   testing.TB
	Sim *ocisim.Sim
	// Console is at the root compartment in the home region.
	Console ocisim.Console
	// Dir is where commands run. It starts empty.
	Dir string
	// Home is the commands' home folder, with the credentials in .oci.
	Home string
	// Tool is "terraform" or "tofu". Only that one is on the commands' PATH.
	Tool string
	// Release is the program in the tools folder that the bed runs as Tool.
	Release string
	// Env is the commands' whole environment. Later entries win.
	Env []string
}

type settings struct {
	tool     string
	wrapper  Wrapper
	services []string
	sim      ocisim.Options
}

// Option changes how New sets up a bed.
type Option func(*settings)

// WithTool chooses "terraform", the default, "tofu", or the oldest supported
// release of one: "terraform-oldest" or "tofu-oldest".
func WithTool(tool string) Option { return func(s *settings) { s.tool = tool } }

// WithSim sets the tenancy's name, regions or further services.
func WithSim(options ocisim.Options) Option { return func(s *settings) { s.sim = options } }

// WithProviderServices enables more of the provider's services, by SDK package
// name, in the test's own runs of Terraform. Core, identity and those of the
// fixture's objects are always enabled.
func WithProviderServices(services ...string) Option {
	return func(s *settings) { s.services = append(s.services, services...) }
}

// New starts a simulator and fills it with a fixture, which may be nil. The
// test fails if anything tries to change the tenancy through the API.
func New(t testing.TB, fixture ocisim.Fixture, options ...Option) *Bed {
	t.Helper()
	s := settings{tool: "terraform"}
	for _, option := range options {
		option(&s)
	}
	sim, err := ocisim.New(s.sim)
	must(t, err)
	t.Cleanup(func() {
		sim.Close()
		if writes := sim.Writes(); len(writes) > 0 {
			t.Errorf("calls tried to change the tenancy:\n%s", strings.Join(writes, "\n"))
		}
		if unknown := sim.Unknown(); t.Failed() && len(unknown) > 0 {
			t.Logf("calls that the simulator does not serve:\n%s", strings.Join(unknown[:min(len(unknown), 20)], "\n"))
		}
	})
	if fixture != nil {
		fixture(sim)
	}
	b := &Bed{T: t, Sim: sim, Console: sim.Console(), Dir: t.TempDir(), Home: t.TempDir(), Release: s.tool}
	b.Tool = strings.TrimSuffix(s.tool, "-oldest")
	credentials, err := sim.WriteCredentials(b.Home)
	must(t, err)
	b.Env = slices.Concat(ocisim.Isolate(os.Environ()), credentials, b.toolEnv(s.wrapper))
	b.Write(b.servicesFile(), providerServices(t, sim, s.services))
	return b
}

func (b *Bed) servicesFile() string { return filepath.Join(b.Home, "provider-services.json") }

// TrimProvider also trims the provider in the runs of Terraform that tfsync
// starts. tfsync itself can then call no other service, so export would fail.
func (b *Bed) TrimProvider() {
	b.Setenv("OCI_DEVELOPER_TOOL_CONFIGURATION_FILE_PATH", b.servicesFile())
}

// providerServices trims the provider to the services in use, which cuts each
// of its starts from a second to a third of that.
func providerServices(t testing.TB, sim *ocisim.Sim, more []string) string {
	services := slices.Concat(sim.Packages(), more, []string{"core", "identity", "workrequests"})
	if slices.Contains(services, "keymanagement") {
		services = append(services, "kms")
	}
	content, err := json.Marshal(map[string][]string{"services": services})
	must(t, err)
	return string(content)
}

// In returns a bed on the same tenancy whose commands run in another folder,
// absolute or relative to this one. The folder is created.
func (b *Bed) In(dir string) *Bed {
	b.T.Helper()
	other := *b
	other.Dir, other.Env = b.Path(dir), slices.Clone(b.Env)
	must(b.T, os.MkdirAll(other.Dir, 0o755))
	return &other
}

// For returns the same bed, reporting to a subtest.
func (b *Bed) For(t testing.TB) *Bed {
	other := b.In(b.Dir)
	other.T = t
	return other
}

// Setenv sets a variable for later commands.
func (b *Bed) Setenv(name, value string) {
	b.Unsetenv(name)
	b.Env = append(b.Env, name+"="+value)
}

// Unsetenv removes a variable for later commands.
func (b *Bed) Unsetenv(name string) {
	b.Env = slices.DeleteFunc(b.Env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

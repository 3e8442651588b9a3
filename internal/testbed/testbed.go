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

	// services are those of the provider's services that the test asked for, and those of the fixture.
	services []string
}

type settings struct {
	tool      string
	wrapper   Wrapper
	services  []string
	sim       ocisim.Options
	shortcuts bool
}

// Option changes how New sets up a bed.
type Option func(*settings)

// WithTool chooses "terraform", the default, "tofu", or the oldest supported
// release of one: "terraform-oldest" or "tofu-oldest".
func WithTool(tool string) Option { return func(s *settings) { s.tool = tool } }

// WithSim sets the tenancy's name, regions or further services.
func WithSim(options ocisim.Options) Option { return func(s *settings) { s.sim = options } }

// WithProviderServices enables more of the provider's services, by SDK package
// name, in runs of Terraform. Core, identity and those of the tenancy's objects
// are always enabled.
func WithProviderServices(services ...string) Option {
	return func(s *settings) { s.services = append(s.services, services...) }
}

// WithoutShortcuts runs tfsync as a user's machine does, at about twice the cost:
// init installs the provider's own binary, the Terraform that tfsync starts loads
// all of its services, and the API key has full length. A benchmark always runs so.
func WithoutShortcuts() Option { return func(s *settings) { s.shortcuts = false } }

// New starts a simulator and fills it with a fixture, which may be nil. The
// test fails if anything tries to change the tenancy through the API.
// Under -short the test is skipped.
func New(t testing.TB, fixture ocisim.Fixture, options ...Option) *Bed {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the end-to-end tests")
	}
	_, isBenchmark := t.(*testing.B)
	s := settings{tool: "terraform", shortcuts: !isBenchmark}
	for _, option := range options {
		option(&s)
	}
	s.sim.ShortKey = s.shortcuts
	sim := startSimulator(t, s.sim)
	if fixture != nil {
		fixture(sim)
	}
	b := &Bed{
		T:        t,
		Sim:      sim,
		Console:  sim.Console(),
		Dir:      t.TempDir(),
		Home:     t.TempDir(),
		Tool:     strings.TrimSuffix(s.tool, "-oldest"),
		Release:  s.tool,
		services: slices.Concat(s.services, sim.Packages()),
	}
	credentials, err := sim.WriteCredentials(b.Home)
	must(t, err)
	b.Env = slices.Concat(ocisim.Isolate(os.Environ()), credentials, b.installTools(s))
	return b
}

func startSimulator(t testing.TB, options ocisim.Options) *ocisim.Sim {
	t.Helper()
	sim, err := ocisim.New(options)
	must(t, err)
	t.Cleanup(func() {
		sim.Close()
		if writes := sim.Writes(); len(writes) > 0 {
			t.Errorf("calls tried to change the tenancy:\n%s", strings.Join(writes, "\n"))
		}
		if unknown := sim.Unknown(); t.Failed() && len(unknown) > 0 {
			shown := unknown[:min(len(unknown), 20)]
			t.Logf("calls that the simulator does not serve:\n%s", strings.Join(shown, "\n"))
		}
	})
	return sim
}

// In returns a bed on the same tenancy whose commands run in another folder,
// absolute or relative to this one. The folder is created.
func (b *Bed) In(dir string) *Bed {
	b.T.Helper()
	other := *b
	other.Dir = b.Path(dir)
	other.Env = slices.Clone(b.Env)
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

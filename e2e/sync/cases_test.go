package sync

import (
	"encoding/json"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

const (
	lockFile  = "tfsync.lock.json"
	stateFile = "terraform.tfstate"
	logsAt    = "oci_core_volume.logs"
	serverAt  = "oci_core_instance.web_1"
)

// withVolume is Tiny with the volume "logs", which nothing refers to.
func withVolume(s *ocisim.Sim) {
	ocisim.Tiny(s)
	inApp(s.Console()).CreateVolume("logs", 1, 50)
}

// withServer is Tiny with the server "web-1", which nothing is attached to.
func withServer(s *ocisim.Sim) {
	ocisim.Tiny(s)
	c := inApp(s.Console())
	c.Launch(ocisim.Server{Name: "web-1", Subnet: ocisim.Find[core.Subnet](c, "web")})
}

// inApp returns a console in the compartment of Tiny's network.
func inApp(c ocisim.Console) ocisim.Console { return c.Beside(ocisim.Find[core.Subnet](c, "web")) }

// origin is one export from which several cases start.
type origin struct {
	t       *testing.T
	fixture ocisim.Fixture
	dir     string
}

func exportOnce(t *testing.T, fixture ocisim.Fixture, flags ...string) origin {
	t.Helper()
	return origin{t: t, fixture: fixture, dir: exported(t, fixture, "terraform", flags...).Dir}
}

// run gives a case its own copy of the folder and of the tenancy. A fixture gives the same IDs each time.
func (o origin) run(name string, test func(t *testing.T, f folder)) {
	o.t.Run(name, func(t *testing.T) {
		f := folder{testbed.New(t, o.fixture)}
		must(t, os.CopyFS(f.Dir, os.DirFS(o.dir)))
		test(t, f)
	})
}

func (f folder) refresh() {
	f.T.Helper()
	f.Terraform("apply", "-refresh-only", "-auto-approve").Want(0)
}

func (f folder) remove(name string) {
	f.T.Helper()
	must(f.T, os.RemoveAll(f.Path(name)))
}

func (f folder) renameVCN(from, to string) {
	ocisim.Edit(f.Console, from, func(v *core.Vcn) { v.DisplayName = &to })
}

// recreateLogs deletes the volume "logs", and returns the one that is made in its place.
func (f folder) recreateLogs() *core.Volume {
	c := inApp(f.Console)
	c.DeleteVolume(ocisim.Find[core.Volume](c, "logs"))
	return c.CreateVolume("logs", 1, 50)
}

// wantNone fails the test for each change of these kinds.
func (all changes) wantNone(t testing.TB, kinds ...string) {
	t.Helper()
	for _, c := range all {
		if slices.Contains(kinds, c.Kind) {
			t.Errorf("want nothing %s, got %+v", c.Kind, c)
		}
	}
}

// wantOtherDifference checks that status exits 2, with a sentence about what is no resource.
func (f folder) wantOtherDifference(about string) {
	f.T.Helper()
	var out struct {
		Other []string `json:"other_differences"`
	}
	result := f.Tfsync("status", "--json").Want(2)
	result.JSON(&out)
	if !strings.Contains(strings.Join(out.Other, "\n"), about) {
		f.T.Errorf("want %q among the other differences of\n%s", about, result)
	}
}

// editInstances replaces the list of a resource's instances in the state.
func (f folder) editInstances(address string, edit func(instances []any) []any) {
	f.T.Helper()
	var document map[string]any
	must(f.T, json.Unmarshal([]byte(f.Read(stateFile)), &document))
	resources, _ := document["resources"].([]any)
	for _, item := range resources {
		resource, _ := item.(map[string]any)
		resourceType, name, _ := strings.Cut(address, ".")
		if resource["type"] == resourceType && resource["name"] == name {
			instances, _ := resource["instances"].([]any)
			resource["instances"] = edit(instances)
		}
	}
	text, err := json.Marshal(document)
	must(f.T, err)
	f.Write(stateFile, string(text))
}

// beforeRead makes a console change when the provider is about to read an object, which
// is after tfsync has listed it. The function that it returns checks that this happened.
func (f folder) beforeRead(id string, change func()) (check func()) {
	var once sync.Once
	remove := f.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		byProvider := strings.Contains(strings.ToLower(call.Header.Get("User-Agent")), "terraform")
		if byProvider && path.Base(call.Path) == id {
			once.Do(change)
		}
		return ocisim.Pass
	})
	return func() {
		f.T.Helper()
		remove()
		once.Do(func() { f.T.Fatalf("the provider never read %s", id) })
	}
}

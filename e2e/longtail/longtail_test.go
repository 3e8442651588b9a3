// Package longtail_test covers the types that only the Search service finds.
package longtail_test

import (
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/apigateway"
	"github.com/oracle/oci-go-sdk/v65/queue"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/tf/exec"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

func newBed(t *testing.T) *testbed.Bed {
	return testbed.New(t, tail, testbed.WithSim(ocisim.Options{Services: services()}))
}

func TestEachTypeMarkedTestedPlansEmpty(t *testing.T) {
	t.Parallel()
	var marked []string
	for _, typ := range catalog.New().Types {
		if typ.Searched && !typ.Untested {
			marked = append(marked, typ.Name)
		}
	}
	if len(marked) < 25 {
		t.Fatalf("only %d long-tail types are tested", len(marked))
	}
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			bed := newBed(t)
			var result struct {
				app.Account
				Plan app.Verdict
			}
			bed.Tfsync("export", "--json", "--layout", layout).Want(0).JSON(&result)
			var exported, unsupported []string
			for _, seen := range result.Resources {
				if seen.Fate == catalog.Wanted && slices.Contains(marked, seen.Type) {
					exported = append(exported, seen.Type)
				} else if seen.Fate == catalog.Unsupported {
					unsupported = append(unsupported, seen.Name+": "+seen.Reason)
				}
			}
			if diff := cmp.Diff(marked, exported); diff != "" || !result.Plan.Empty {
				t.Errorf("the plan is %+v, and the exported types differ from those marked:\n%s", result.Plan, diff)
			}
			if diff := cmp.Diff([]string{"landing zone: the type OrmTemplate"}, unsupported); diff != "" {
				t.Errorf("unsupported:\n%s", diff)
			}
			for name, content := range bed.Files() {
				if strings.Contains(content, ocisim.SecretMarker) && name != "terraform.tfstate" && name != "secrets.auto.tfvars" {
					t.Errorf("%s holds a function's password", name)
				}
			}
		})
	}
}

func TestUnfitResourceIsLeftOut(t *testing.T) {
	t.Parallel()
	bed := newBed(t)
	// The API returns nothing for an argument that the provider requires.
	ocisim.Edit(bed.Console, "edge", func(g *apigateway.Gateway) { g.SubnetId = nil })
	bed.Tfsync("export", "--service", "apigateway,messaging").Want(0).WantOutput("unsupported: no configuration plans empty", "subnet_id", "No changes")
	if files := bed.Files(); files["apigateway.tf"] != "" || files["messaging.tf"] == "" {
		t.Error("want the queue and stream written, and not the gateway")
	}
}

func TestSearchNeverProvesAnAbsence(t *testing.T) {
	t.Parallel()
	bed := newBed(t)
	bed.Tfsync("export", "--no-verify", "--type", "oci_queue_queue").Want(0)
	// Search's summary does not show this.
	orders := ocisim.Edit(bed.Console, "orders", func(q *queue.Queue) { q.VisibilityInSeconds = new(90) })
	bed.Tfsync("sync", "--yes").Want(0).WantOutput("visibility_in_seconds", "No changes")

	bed.Console.Purge(orders)
	bed.Tfsync("sync", "--yes", "--no-verify").Want(3)
	if !strings.Contains(bed.Read("messaging.tf"), "orders") {
		t.Error("a queue that Search no longer shows was taken for deleted")
	}
}

// Each row claims that its type imports by OCID alone. So, given one, the real
// provider must ask its service for a path that ends in it.
func TestEachRowImportsByOCID(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	bed.Tfsync("export", "--no-verify", "--type", "oci_core_vcn").Want(0)
	tool, err := exec.Find(bed.Dir, exec.Options{Path: testbed.Tool(t, "terraform")})
	if err != nil {
		t.Fatal(err)
	}
	installed, err := tool.Provider()
	if err != nil {
		t.Fatal(err)
	}
	client := provider.New(provider.Config{Binary: installed.Path, Env: bed.Env, Settings: model.Object{"region": ocisim.Ashburn}})
	defer client.Close()

	var served sync.Map
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		served.Store(path.Base(call.Path), true)
		return ocisim.Pass
	})

	types := catalog.New().Types
	if len(types) < 300 {
		t.Errorf("the catalog has %d types, want 300 or more", len(types))
	}
	for _, typ := range types {
		if !typ.Searched {
			continue
		}
		id := "ocid1.example.oc1.iad." + strings.ReplaceAll(typ.Name, "_", "")
		instance, err := client.Import(t.Context(), typ.Name, id)
		if err == nil {
			instance, err = client.Read(t.Context(), instance)
		}
		_, asked := served.Load(id)
		asked = asked || slices.ContainsFunc(bed.Sim.Unknown(), func(call string) bool { return strings.HasSuffix(call, "/"+id) })
		if !asked || err != nil || instance.State != nil {
			t.Errorf("%s: asked for its OCID: %v; error: %v", typ.Name, asked, err)
		}
	}
}

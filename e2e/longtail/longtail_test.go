// Package longtail_test covers the types that only the Search service finds.
package longtail_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/apigateway"
	"github.com/oracle/oci-go-sdk/v65/queue"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

func newBed(t *testing.T) *testbed.Bed {
	return testbed.New(t, tail, testbed.WithSim(ocisim.Options{Services: services()}))
}

func TestWhatSearchShowsPlansEmpty(t *testing.T) {
	t.Parallel()
	cat := catalog.New()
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
				if seen.Fate == catalog.Wanted && cat.Type(seen.Type).LongTail {
					exported = append(exported, seen.Type)
				} else if seen.Fate == catalog.Unsupported {
					unsupported = append(unsupported, seen.Name+": "+seen.Reason)
				}
			}
			if len(exported) != 35 || !result.Plan.Empty {
				t.Errorf("the plan is %+v, and the exported types are %q", result.Plan, exported)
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

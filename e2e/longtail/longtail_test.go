// Package longtail_test covers the types that the provider lists, on objects as users have them.
package longtail_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

// namespace is the tenancy's, in Object Storage, Log Analytics and the container registry.
const namespace = "acmeshop"

func newBed(t *testing.T, fixture ocisim.Fixture) *testbed.Bed {
	options := ocisim.Options{Namespace: namespace, Services: slices.Concat(landingZoneServices(), workloadServices())}
	return testbed.New(t, fixture, testbed.WithSim(options), testbed.WithProviderServices("loganalytics"))
}

// export runs an export that must succeed, without its closing plan.
func export(bed *testbed.Bed, args ...string) (account app.Account) {
	bed.T.Helper()
	bed.Tfsync(append([]string{"export", "--no-verify", "--json"}, args...)...).Want(0).JSON(&account)
	return account
}

// inApp switches to the compartment of the tiny tenancy.
func inApp(c ocisim.Console) ocisim.Console { return c.Beside(ocisim.Find[core.Subnet](c, "web")) }

// wantChanges wants just these changes in a command's JSON, each as its kind and address.
func wantChanges(t *testing.T, run testbed.Result, want ...string) {
	t.Helper()
	var result struct {
		Changes []struct {
			Kind    merge.Kind
			Address string
		}
	}
	run.JSON(&result)
	var got []string
	for _, change := range result.Changes {
		got = append(got, string(change.Kind)+" "+change.Address)
	}
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("changes (-want +got):\n%s\n%s", diff, run)
	}
}

// codeOf returns a resource's block on one line, with single spaces, or "".
func codeOf(bed *testbed.Bed, address string) string {
	resourceType, label, _ := strings.Cut(address, ".")
	block := regexp.MustCompile(`(?ms)^resource "` + resourceType + `" "` + label + `" \{$.*?^\}`)
	for name, content := range bed.Files() {
		if code := block.FindString(content); code != "" && strings.HasSuffix(name, ".tf") {
			return strings.Join(strings.Fields(code), " ")
		}
	}
	return ""
}

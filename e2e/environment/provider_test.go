package environment

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/testbed"
)

const newest = "99.0.0"

// offerNewest makes the mirror offer the real provider under a later version too.
func offerNewest(bed *testbed.Bed) {
	config := filepath.Join(bed.Home, "terraform.rc")
	mirror := regexp.MustCompile(`path = "(.*)"`).FindStringSubmatch(bed.Read(config))[1]
	platform := runtime.GOOS + "_" + runtime.GOARCH
	found, _ := filepath.Glob(filepath.Join(mirror, "*", "oracle", "oci", schema.EmbeddedVersion, platform))
	second := bed.T.TempDir()
	for _, tested := range found {
		link := strings.Replace(second+strings.TrimPrefix(tested, mirror),
			"/oci/"+schema.EmbeddedVersion, "/oci/"+newest, 1)
		must(bed.T, os.MkdirAll(filepath.Dir(link), 0o755))
		must(bed.T, os.Symlink(tested, link))
	}
	bed.Replace(config, "{\n", fmt.Sprintf("{\n  filesystem_mirror {\n    path = %q\n  }\n", second))
}

func TestWhichProviderANewFolderGets(t *testing.T) {
	t.Parallel()
	top := testbed.New(t, ocisim.Tiny)
	offerNewest(top)
	wantVersion := func(bed *testbed.Bed, version string, flags ...string) {
		t.Helper()
		bed.Tfsync(append([]string{"export", "--no-verify", "--type", "oci_core_vcn"}, flags...)...).Want(0)
		if lock := bed.Read(".terraform.lock.hcl"); !strings.Contains(lock, `"`+version+`"`) {
			t.Errorf("want version %s in:\n%s", version, lock)
		}
	}
	wantVersion(top.In("default"), schema.EmbeddedVersion)
	wantVersion(top.In("flag"), newest, "--provider-version", newest)
	top.In("default").Tfsync("export", "--provider-version", newest).Want(1).WantOutput("init -upgrade")
	top.Tfsync("export", "bad", "--provider-version", "latest").Want(1).WantOutput("one whole version")

	own := top.In("own")
	own.Write("versions.tf", `terraform {
  required_providers {
    oci = { source = "oracle/oci", version = ">= 9.0" }
  }
}
`)
	wantVersion(own, newest)
	own.WantEmptyPlan()

	top.Tfsync("generate", "designed", "--workbook", "default/tenancy.xlsx", "--provider-version", newest).Want(0)
	if code := top.Read("designed/providers.tf"); !strings.Contains(code, newest) {
		t.Errorf("generate wrote:\n%s", code)
	}
	top.Tfsync("adopt", "adopted", "--from", "flag/terraform.tfstate", "--no-verify").Want(0)
	if code := top.Read("adopted/providers.tf"); !strings.Contains(code, schema.EmbeddedVersion) {
		t.Errorf("adopt wrote:\n%s", code)
	}
}

// asIfByAnOlderProvider leaves the folder as a provider would have that called a
// subnet's dns_label by another name.
func asIfByAnOlderProvider(bed *testbed.Bed) {
	folder, err := project.Open(bed.Dir)
	must(bed.T, err)
	lock, err := folder.Lock()
	must(bed.T, err)
	for _, entry := range lock.Entries {
		if label := entry.Cloud["dns_label"]; label != nil {
			entry.Cloud = model.P("old_label").Set(entry.Cloud, label)
			delete(entry.Cloud, "dns_label")
		}
	}
	data, err := lock.Bytes()
	must(bed.T, err)
	bed.Write(project.LockFile, string(data))
	must(bed.T, os.Remove(bed.Path(project.WorkbookFile)))
	for name, text := range bed.Files() {
		if strings.HasPrefix(name, "network.") {
			bed.Write(name, strings.ReplaceAll(text, "dns_label", "old_label"))
		}
	}
}

func TestSyncAfterAnUpgradeBringsTheCodeAlong(t *testing.T) {
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, ocisim.Tiny)
			offerNewest(bed)
			bed.Tfsync("export", "--no-verify", "--layout", layout, "--type", "oci_core_subnet").Want(0)
			asIfByAnOlderProvider(bed)

			bed.Replace("providers.tf", schema.EmbeddedVersion, newest)
			bed.Tfsync("status").Want(1).WantOutput("providers.tf", "init -upgrade")
			bed.Terraform("init", "-upgrade").Want(0)
			bed.Tfsync("status").Want(2).WantOutput("is now "+newest, "old_label", "dns_label")
			bed.Tfsync("sync", "--yes").Want(0).WantOutput("No changes")
			code := bed.Read("network.tf")
			if strings.Contains(code, "old_label") || !strings.Contains(code, "dns_label") {
				t.Errorf("the code was not brought along:\n%s", code)
			}
			if again := bed.Tfsync("status").Want(0); strings.Contains(again.Stdout, "is now") {
				t.Errorf("the upgrade was not recorded:\n%s", again)
			}
		})
	}
}

// The SDK's circuit breaker opens once most of ten calls have been throttled.
func TestClosingPlanOutlastsThrottling(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, func(s *ocisim.Sim) {
		for i := range 30 {
			s.Console().CreateVolume(fmt.Sprint("disk-", i), 1, 50)
		}
	})
	bed.Tfsync("export", "--no-verify", "--type", "oci_core_volume").Want(0)
	var throttled sync.Map
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		if call.Op != "GetVolume" || !strings.Contains(call.Header.Get("User-Agent"), "TerraformProvider") {
			return ocisim.Pass
		}
		if _, again := throttled.LoadOrStore(call.Path, true); again {
			return ocisim.Pass
		}
		return ocisim.Fault(429)
	})
	bed.Tfsync("sync", "--yes").Want(0).WantOutput("No changes")
}

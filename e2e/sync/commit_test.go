//go:build unix

package sync

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// cannotPlan returns a Terraform that does all but plan.
func (f folder) cannotPlan() string {
	path := filepath.Join(f.T.TempDir(), "terraform")
	const wrapper = "#!/bin/sh\n[ \"$1\" = plan ] || exec %q \"$@\"\necho 'Error: no plan today' >&2\nexit 1\n"
	must(f.T, os.WriteFile(path, fmt.Appendf(nil, wrapper, testbed.Tool(f.T, "terraform")), 0o755))
	return path
}

func wantNoOutput(t *testing.T, result testbed.Result, text string) {
	t.Helper()
	if strings.Contains(result.Stdout+result.Stderr, text) {
		t.Errorf("want no %q in the output of\n%s", text, result)
	}
}

func wantFailure(t *testing.T, result testbed.Result) {
	t.Helper()
	if result.Code == 0 {
		t.Errorf("want a failure from\n%s", result)
	}
}

func TestUnfinishedSyncSaysWhatItWrote(t *testing.T) {
	o := exportOnce(t, ocisim.Tiny)
	o.run("Ctrl-C between code and state", func(t *testing.T, f folder) {
		inApp(f.Console).CreateVolume("logs", 1, 50)
		interrupted := f.atPush(`kill -INT $PPID; exec sleep 5`)
		result := f.Tfsync("sync", "--yes", "--no-verify", "--terraform", interrupted)
		result.Want(1).WantOutput("do not apply before that")
		wantNoOutput(t, result, "safe to run")
		f.run(0, "sync", "--yes")
		f.settled()
	})
	fullAfterPush := func(f folder) string {
		return f.atPush(fmt.Sprintf(`push "$@" && %q --pid $PPID --fsize=1024`, testbed.Tool(f.T, "prlimit")))
	}
	o.run("a sync has nothing left to write after the push", func(t *testing.T, f folder) {
		inApp(f.Console).CreateVolume("logs", 1, 50)
		f.Tfsync("sync", "--yes", "--no-verify", "--terraform", fullAfterPush(f)).Want(0)
		f.settled()
	})
	o.run("a full disk after the push of a forget", func(t *testing.T, f folder) {
		forget := []string{"forget", "--address", "oci_core_subnet.web", "--no-verify"}
		result := f.Tfsync(append(forget, "--terraform", fullAfterPush(f))...)
		if strings.Contains(f.Read(stateFile), `"type": "oci_core_subnet"`) {
			t.Fatalf("the state was not pushed:\n%s", result)
		}
		result.Want(1).WantOutput("file too large", "the state is written", "tfsync forget")
		wantNoOutput(t, result, "no file was changed")
		f.Tfsync(forget...).Want(0)
		f.settled()
	})
	backup := regexp.MustCompile(`\.tfsync/backups/[\w.]+\.tfstate`)
	for name, flags := range map[string][]string{"as text": nil, "as JSON": {"--json"}} {
		o.run("a failed closing plan "+name, func(t *testing.T, f folder) {
			f.renameVCN("main", "shop")
			result := f.Tfsync(append([]string{"sync", "--yes", "--terraform", f.cannotPlan()}, flags...)...)
			wantFailure(t, result)
			f.wantCode(`"shop"`)
			result.WantOutput("no plan today", "network.tf", lockFile)
			if path := backup.FindString(result.Stdout); path == "" || strings.Contains(f.Read(path), `"shop"`) {
				t.Errorf("want the path of the old state in the output of\n%s", result)
			}
		})
	}
}

// paths lists all that lies in the folder, private folders too.
func (f folder) paths() (paths []string) {
	must(f.T, fs.WalkDir(os.DirFS(f.Dir), ".", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	return paths
}

func TestDryRunWritesNothingInAFreshClone(t *testing.T) {
	o := exportOnce(t, withVolume)
	for _, command := range []string{"sync", "repair"} {
		o.run(command, func(t *testing.T, f folder) {
			for _, name := range []string{".terraform", ".terraform.lock.hcl", ".tfsync"} {
				f.remove(name)
			}
			f.recreateLogs()
			before := f.paths()
			result := f.Tfsync(command, "--dry-run").Want(2).WantOutput("recreated")
			if diff := cmp.Diff(before, f.paths()); diff != "" {
				t.Errorf("the dry run wrote:\n%s\n%s", diff, result)
			}
		})
	}
}

func TestNothingIsBoundWithoutATrialPlan(t *testing.T) {
	o := exportOnce(t, withVolume)
	for _, command := range []string{"sync --yes", "export", "repair --yes --no-verify", "import --no-verify"} {
		o.run(command, func(t *testing.T, f folder) {
			f.recreateLogs()
			args := append(strings.Fields(command), "--terraform", f.cannotPlan())
			f.WantUnchangedBy(func() { wantFailure(t, f.Tfsync(args...).WantOutput("no plan today")) })
		})
	}
	for _, command := range []string{"sync --yes", "export"} {
		o.run("unless "+command+" has --no-verify", func(t *testing.T, f folder) {
			volume := f.recreateLogs()
			f.run(0, append(strings.Fields(command), "--terraform", f.cannotPlan())...)
			if got := f.stateID(logsAt); got != *volume.Id {
				t.Errorf("%s holds %s", logsAt, got)
			}
		})
	}
}

func TestBindingThatOnlyThePlanShowsToBeReplacedIsWithheld(t *testing.T) {
	o := exportOnce(t, withVolume)
	for name, edit := range map[string]func(folder){
		"replace_triggered_by": func(f folder) {
			f.Write("mine.tf", "resource \"terraform_data\" \"release\" {\n  input = 1\n}\n")
			f.Terraform("apply", "-auto-approve", "-target=terraform_data.release").Want(0)
			f.Replace("mine.tf", "input = 1", "input = 2")
			const lifecycle = "\n  lifecycle {\n    replace_triggered_by = [terraform_data.release]\n  }"
			f.set("storage.tf", "vpus_per_gb", `"10"`, `"10"`+lifecycle)
		},
		"an override file": func(f folder) {
			f.Write("override.tf", "resource \"oci_core_volume\" \"logs\" {\n  availability_domain = var.ad2\n}\n")
		},
		"a function of a data source": func(f folder) {
			f.Write("mine.tf", `data "oci_identity_availability_domains" "all" { compartment_id = var.tenancy_ocid }`)
			const second = "element(data.oci_identity_availability_domains.all.availability_domains, 1).name"
			f.set("storage.tf", "availability_domain", "var.ad1", second)
		},
	} {
		o.run(name, func(t *testing.T, f folder) {
			edit(f)
			volume := f.recreateLogs()
			other := inApp(f.Console).CreateVolume("other", 1, 50)
			var out struct{ Changes changes }
			f.Tfsync("sync", "--yes", "--json").Want(2).JSON(&out)
			if strings.Contains(f.Read(stateFile), *volume.Id) {
				t.Error("the state holds a volume that the next apply would replace")
			}
			if f.stateID("oci_core_volume.other") != *other.Id {
				t.Error("the safe binding beside it did not go ahead")
			}
			out.Changes.get(t, "conflict volume.logs")
		})
	}
}

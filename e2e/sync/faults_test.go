//go:build unix

package sync

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// atPush returns a Terraform that runs a piece of shell in place of `state push`.
// There $PPID is tfsync, and push does the real thing.
func (f folder) atPush(script string) string {
	path := filepath.Join(f.T.TempDir(), "terraform")
	wrapper := fmt.Sprintf(`#!/bin/sh
real=%q
[ "$2" = push ] || exec "$real" "$@"
push() { "$real" "$@"; }
%s
`, testbed.Tool(f.T, "terraform"), script)
	must(f.T, os.WriteFile(path, []byte(wrapper), 0o755))
	return path
}

func TestKilledAndConcurrentSyncs(t *testing.T) {
	f := exported(t, ocisim.Small, "terraform")
	c := f.Console.Beside(ocisim.Find[core.Vcn](f.Console, "main"))
	c.Recreate(ocisim.Find[core.Instance](c, "web-1"), func(s *ocisim.Server) { s.Shape = "VM.Standard.E5.Flex" })
	c.Purge(ocisim.Where[core.VolumeBackupPolicyAssignment](c)[0])
	c.CreateVolume("logs", 1, 50)
	ocisim.Edit(c, "main", func(v *core.Vcn) { v.DisplayName = new("shop") })
	before := f.Files()
	restore := func() {
		for name := range f.Files() {
			must(t, os.Remove(f.Path(name)))
		}
		for name, content := range before {
			f.Write(name, content)
		}
	}
	f.WantUnchangedBy(func() {
		f.Tfsync("sync", "--yes", "--dry-run").Want(2).
			WantOutput("recreated", "Nothing was written", "compute.tf", "the state in")
	})

	t.Log("a second run is refused while the first waits to push")
	gate := filepath.Join(t.TempDir(), "gate")
	f.Sh("-c", `mkfifo "$0"`, gate).Want(0)
	first := f.Command("tfsync", "sync", "--yes", "--no-verify", "--terraform",
		f.atPush(fmt.Sprintf(`read -r _ <%q; push "$@"`, gate)))
	must(t, first.Start())
	release, err := os.OpenFile(gate, os.O_WRONLY, 0)
	must(t, err)
	f.WantUnchangedBy(func() { f.Tfsync("sync", "--yes").Want(1).WantOutput("another") })
	must(t, release.Close())
	must(t, first.Wait())
	want := f.Files()

	for _, kill := range []string{`kill -9 $PPID; exit 1`, `push "$@"; kill -9 $PPID`} {
		t.Log(kill)
		restore()
		f.Tfsync("sync", "--yes", "--no-verify", "--terraform", f.atPush(kill)).Want(-1)
		f.run(0, "sync", "--yes")
		got := f.Files()
		for name := range got {
			if !strings.HasPrefix(name, "terraform.tfstate") && name != "tenancy.xlsx" && got[name] != want[name] {
				t.Errorf("%s is not as after an unbroken run:\n%s", name, got[name])
			}
		}
		for _, address := range []string{
			"oci_core_instance.web_1", "oci_core_volume.logs", "oci_core_volume_backup_policy_assignment.data",
		} {
			if f.stateID(address) != idIn(t, want["terraform.tfstate"], address) {
				t.Errorf("the state has %q at %s", f.stateID(address), address)
			}
		}
	}
	f.settled()
}

func TestStatusWritesNothingInAFreshClone(t *testing.T) {
	server := httptest.NewServer(&backend{})
	defer server.Close()
	f := folder{testbed.New(t, ocisim.Small)}
	f.Write("backend.tf", "terraform {\n  backend \"http\" {\n    address = \""+server.URL+"\"\n  }\n}\n")
	f.Tfsync("export", "--no-verify").Want(0)
	ocisim.Edit(f.Console, "web-1", func(i *core.Instance) { i.DisplayName = new("web-01") })

	clone, temp := folder{f.In(t.TempDir())}, t.TempDir()
	clone.Setenv("TMPDIR", temp)
	var names []string
	for name, content := range f.Files() {
		if name != "secrets.auto.tfvars" && name != ".terraform.lock.hcl" {
			clone.Write(name, content)
			names = append(names, name)
		}
	}
	must(t, os.Chmod(clone.Dir, 0o555))
	t.Cleanup(func() { must(t, os.Chmod(clone.Dir, 0o755)) })
	clone.WantUnchangedBy(func() { clone.expect("status", 2, "changed instance.web_1") })
	for _, dir := range []string{clone.Dir, temp} {
		entries, err := os.ReadDir(dir)
		must(t, err)
		for _, entry := range entries {
			if !slices.Contains(names, entry.Name()) {
				t.Errorf("status left %s in %s", entry.Name(), dir)
			}
		}
	}
}

func TestBrokenFoldersAreRefused(t *testing.T) {
	f := exported(t, ocisim.Tiny, "tofu")
	ocisim.Edit(f.Console, "main", func(v *core.Vcn) { v.DisplayName = new("shop") })
	for _, broken := range []struct{ file, old, replacement, message string }{
		{"tfsync.lock.json", "{\n", "{\n<<<<<<< HEAD\n", "git conflict marker"},
		{"tfsync.lock.json", `"version": 1`, `"version": 99`, "upgrade tfsync"},
		{"network.tf", "\n}\n", "\n<<<<<<< HEAD\n}\n", "merge conflict"},
		{"terraform.tfstate", `"version":4`, `"version":9`, "format version 9"},
	} {
		whole := f.Read(broken.file)
		f.Replace(broken.file, broken.old, broken.replacement)
		f.WantUnchangedBy(func() { f.Tfsync("sync", "--yes").Want(1).WantOutput(broken.message) })
		f.Write(broken.file, whole)
	}

	t.Log("no file may grow past 2 kB, as on a full disk")
	full := f.Command("tfsync", "sync", "--yes")
	full.Args = append([]string{"sh", "-c", `trap '' XFSZ; ulimit -f 4; exec "$@"`, "sh", full.Path}, full.Args[1:]...)
	full.Path = "/bin/sh"
	f.WantUnchangedBy(func() { f.Run(full).Want(1).WantOutput("file too large") })

	f.Write("encryption.tf", `terraform {
  encryption {
    key_provider "pbkdf2" "main" {
      passphrase = "a passphrase for this test"
      iterations = 200000
    }
    method "aes_gcm" "main" {
      keys = key_provider.pbkdf2.main
    }
    method "unencrypted" "old" {}
    state {
      method = method.aes_gcm.main
      fallback {
        method = method.unencrypted.old
      }
    }
  }
}
`)
	f.Terraform("apply", "-refresh-only", "-auto-approve").Want(0)
	f.WantUnchangedBy(func() { t.Log(f.Tfsync("sync", "--yes").Want(1).WantOutput("encrypted")) })
}
